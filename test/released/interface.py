"""Lists the flags, JSON keys, CSV columns and Python names of the spikemine on the PATH and the PYTHONPATH.

At a release, save what it prints as VERSION/interface.json.
"""

import csv
import dataclasses
import inspect
import json
import re
import shutil
import subprocess
import tempfile
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from typing import Any

import spikemine

INPUTS = Path(__file__).parent / "0.1.0"

# Each is run with --format json and with --format csv, in a folder that has the inputs.
RESULTS = [
    "info plate.csv",
    "mine plate.csv --gap 0:5 --min-count 20",
    "count plate.csv 'a (0,5] b' --occurrences occurrences.csv",
    "analyze plate.csv --controls 1 -o one",
    "analyze plate.csv --controls 1 --layout layout.csv -o many",
    "snp run pi1.pli --steps 5 --spikes firings.csv",
    "snp run pi1.pli --steps 5 --trace",
    "snp run pi1.pli --steps 9 --runs 4",
    "snp run pi1.pli --replay witness.json",
    "snp explore pi1.pli --max-depth 3 --states states.csv",
    "snp explore pi1.pli --max-depth 9 --find halting",
    "snp numbers pi1.pli --up-to 4",
    "snp check pi1.pli --for n=1..2 --set 1=n --max-depth 9 --possible 'step == 1'",
    "snp language pi1.pli --up-to-length 6",
    "snp matrix pi1.pli",
    "bench life --size 40 --generations 2 --runs 1 --device cpu",
    "bench split --size 2e4 --runs 1 --device cpu",
    "bench snp --workload sorter-16 --runs 1 --device cpu",
    "devices",
]
FILES = ["convert plate.csv -o converted.csv", "generate sym26 -o sym26.csv"]


def program(words: str, folder: str | None = None) -> str:
    return subprocess.run(
        f"spikemine {words}", shell=True, cwd=folder, check=True, capture_output=True, text=True
    ).stdout


def flags() -> dict[str, list[str]]:
    """For each command its flags, and each choice of a value as --flag=choice."""
    found = {}
    for command in re.findall(r"^  (\w+(?: \w+)?)  +[A-Z]", program("--help"), re.MULTILINE):
        names = found[command] = []
        for short, name, value in re.findall(
            r"^  (?:(-\w) \[ )?(--[\w-]+)(?: \])?( \S+)?", program(f"{command} --help"), re.MULTILINE
        ):
            names += [name, *([short] if short else [])]
            names += [f"{name}={choice}" for choice in value.strip().split("|") if "|" in value]
    return found


def keys_of(value: Any, path: str = "") -> set[str]:
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, path + "[]")}
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in {f"{path}.{name}", *keys_of(item, f"{path}.{name}")}}
    return set()


def header_of(text: str) -> list[str]:
    return next(csv.reader(text.splitlines()), [])


def outputs() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The keys and the columns of what the commands print and write."""
    keys, columns = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        inputs = {
            Path(shutil.copy(INPUTS / name, folder)) for name in ("plate.csv", "layout.csv", "pi1.pli", "witness.json")
        }
        for words in RESULTS:
            keys[words] = sorted(keys_of(json.loads(program(f"{words} --format json", folder))))
            columns[words] = header_of(program(f"{words} --format csv", folder))
        for words in FILES:
            program(words, folder)
        for file in sorted({*Path(folder).rglob("*.*")} - inputs):
            name = str(file.relative_to(folder))
            if file.suffix == ".csv":
                columns[name] = header_of(file.read_text())
            elif file.suffix == ".json":
                keys[name] = sorted(keys_of(json.loads(file.read_text())))
            elif file.suffix == ".graphml":
                keys[name] = [key.attrib["id"] for key in ElementTree.parse(file).iterfind("{*}key")]
    return keys, columns


def python_names(owner: Any, path: str) -> set[str]:
    """Functions, classes and members, and each parameter with its place or as a keyword."""
    names = {path}
    if inspect.isfunction(owner):
        for place, parameter in enumerate(inspect.signature(owner).parameters.values()):
            is_placed = parameter.kind == parameter.POSITIONAL_OR_KEYWORD
            default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
            names.add(f"{path}({f'{place}: ' if is_placed else ''}{parameter.name}{default})")
    elif inspect.ismodule(owner):
        names |= {name for member in owner.__all__ for name in python_names(getattr(owner, member), f"{path}.{member}")}
    elif inspect.isclass(owner):
        fields = [field.name for field in dataclasses.fields(owner)] if dataclasses.is_dataclass(owner) else []
        for member in {*vars(owner), *inspect.get_annotations(owner), *fields}:
            if not member.startswith("_"):
                names |= python_names(vars(owner).get(member), f"{path}.{member}")
    return names


def python_results() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The keys of `run`, and the columns of frames with their types."""
    plate = spikemine.read(INPUTS / "plate.csv")
    found = spikemine.analyze(plate, exclude_after_triggers_ms=1)
    frames = {
        f"Analysis.{name}": getattr(found, name) for name in ("sequences", "links", "artefacts", "controls", "wells")
    }
    frames |= {
        "Recording.channels": plate.channels,
        "Recording.to_frame": plate.to_frame(),
        "mine": spikemine.mine(plate, gaps_ms=[(0, 5)], min_count=20),
        "count": spikemine.count(plate, "a (0,5] b"),
        "occurrences": spikemine.occurrences(plate, "a (0,5] b"),
    }
    runs = {
        "Analysis.run": found.run,
        "mine.run": frames["mine"].attrs["run"],
        "snp.run": spikemine.snp.run(spikemine.snp.generate("pi1")).run,
    }
    return (
        {name: sorted(keys_of(run)) for name, run in runs.items()},
        {name: [f"{column}: {dtype}" for column, dtype in frame.dtypes.items()] for name, frame in frames.items()},
    )


def interface() -> dict[str, dict[str, list[str]]]:
    (keys, columns), (python_keys, python_columns) = outputs(), python_results()
    names = {"spikemine": sorted(python_names(spikemine, "spikemine"))}
    return {"flags": flags(), "keys": keys | python_keys, "columns": columns | python_columns, "python": names}


if __name__ == "__main__":
    print(json.dumps(interface(), indent=1))
