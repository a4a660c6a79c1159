"""The package is held to the command line, which the C++ tests hold to references."""

import io
import json
import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import spikemine

os.environ["MPLBACKEND"] = "agg"


class CommandLine:
    def run(self, *words):
        return subprocess.run([os.environ["SPIKEMINE"], *map(str, words)], capture_output=True, text=True)

    def output(self, *words):
        done = self.run(*words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *words):
        return json.loads(self.output(*words, "--format", "json"))

    @staticmethod
    def check_table(frame, csv):
        """The CSV text has the frame's columns and values."""
        written = pd.read_csv(io.StringIO(csv), dtype=str, keep_default_na=False)
        assert list(frame.columns) == list(written.columns)
        for name, column in frame.items():
            parse = {"i": float, "f": float, "b": json.loads}.get(column.dtype.kind)
            missing = "" if parse is None else None
            cells = [cell if parse is None else parse(cell) if cell else None for cell in written[name]]
            assert [missing if pd.isna(cell) else cell for cell in column] == cells, name


@pytest.fixture(scope="session")
def cli():
    return CommandLine()


@pytest.fixture(scope="session")
def sym26():
    return spikemine.generate("sym26")


@pytest.fixture(scope="session")
def sym26_file(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("recordings") / "sym26.csv"
    cli.output("generate", "sym26", "-o", path)
    return path


@pytest.fixture(scope="session")
def plate(sym26):
    """The same spikes in the wells A1 and B2."""
    spikes = sym26.to_frame()
    return spikemine.read(pd.concat([spikes.assign(well="A1"), spikes.assign(well="B2")]))


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("SPIKEMINE_SHARED", ""), "mining-answers.tsv")
    if not folder.exists():
        pytest.skip("the public recordings are not beside the checkout")
    return folder.parent
