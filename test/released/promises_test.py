"""What worked with a release, and what it stored, keeps working. The folder of each version was written by it."""

import csv
import json
import pickle
import shutil
from pathlib import Path

import pytest
from interface import interface, program

import spikemine

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))

# The default method for links is no longer that of 0.1.0, and each method has its own least effect, which 0 stands for.
NEW_DEFAULTS = {"spikemine.analyze(min_effect=1.4)": "spikemine.analyze(min_effect=0)"}
OLD_METHOD = {"0.1.0": " --link-method window --keep-noise"}


@pytest.fixture(scope="session")
def today():
    return interface()


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def stored(request, tmp_path, monkeypatch):
    """A copy of a release's folder, as the working folder."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "stored"))
    return request.param


@pytest.mark.parametrize("kind", ["flags", "keys", "python"])
def test_no_name_is_gone(stored, today, kind):
    for owner, names in json.loads((stored / "interface.json").read_text())[kind].items():
        assert {NEW_DEFAULTS.get(name, name) for name in names} - set(today[kind][owner]) == set(), owner


def test_columns_keep_their_places(stored, today):
    for owner, columns in json.loads((stored / "interface.json").read_text())["columns"].items():
        assert today["columns"][owner][: len(columns)] == columns, owner


def test_a_converted_recording_opens_whole(stored):
    assert program("convert plate.csv") == (stored / "plate.csv").read_text()
    assert spikemine.read("plate.csv").wells == ["A1", "B1", "C1"]


def test_a_witness_is_replayed(stored):
    assert json.loads(program("snp run pi1.pli --replay witness.json --format json"))["halted"]


@pytest.mark.parametrize("stored", RELEASES[1:], indirect=True, ids=lambda folder: folder.name)
def test_the_witness_of_a_check_is_replayed(stored):
    run = json.loads(program("snp run pi1.pli --replay check.json --format json"))
    assert run["steps"] == 3


@pytest.mark.parametrize("stored", RELEASES[1:], indirect=True, ids=lambda folder: folder.name)
def test_pickles_open_whole(stored):
    opened = pickle.loads(Path("pickles.pickle").read_bytes())
    assert opened["recording"] == spikemine.read("plate.csv")
    opened["analysis"].save("saved")
    assert rows("saved/links.csv") == rows("results/plate/links.csv")
    assert list(opened["analysis"].links["source"]) == [row["source"] for row in rows("saved/links.csv")]
    assert list(opened["batch"].summary["well"]) == ["A1", "B1", "C1"]
    assert list(opened["comparison"].comparisons["difference"]) == [4]
    assert spikemine.snp.numbers(opened["model"], up_to=4).numbers == opened["numbers"].numbers == [2, 3, 4]


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_the_command_of_a_results_folder_gives_its_results_again(stored):
    record = json.loads((stored / "results/plate/run.json").read_text())
    Path("results/plate/links.csv").write_text("stale")
    if stored.name == spikemine.__version__:  # or the batch would pass over it as finished
        Path("results/plate/run.json").unlink()
    program(record["run"]["command"].removeprefix("spikemine ") + OLD_METHOD.get(stored.name, ""))
    for file in (stored / "results").rglob("*.csv"):
        before, now = rows(file), rows(file.relative_to(stored))
        assert [{name: row[name] for name in old} for old, row in zip(before, now, strict=True)] == before, file.name
    assert json.loads(Path("results/plate/run.json").read_text())["wells"] == record["wells"]


def test_a_results_folder_is_not_taken_for_recordings(stored):
    summary = json.loads(program("analyze plate.csv results -o again --format json"))["summary"]
    assert {row["recording"] for row in summary} == {"plate.csv"}
