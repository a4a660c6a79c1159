import csv
import inspect

import pytest

import spikemine


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"gaps_ms": [(0, 5)], "min_count": 150}, "--gap 0:5 --min-count 150"),
        (
            {"gaps_ms": [(0, 2.5), (2.5, 7)], "min_count": 120, "max_size": 3},
            "--gap 0:2.5 --gap 2.5:7 --min-count 120 --max-size 3",
        ),
        ({"gaps_ms": [(0, 5)], "min_count": 150, "repeats": True}, "--gap 0:5 --min-count 150 --repeats"),
    ],
)
def test_mine_gives_the_command_lines_table(cli, sym26, sym26_file, options, words):
    episodes = spikemine.mine(sym26, **options)
    assert episodes["size"].max() >= 3
    cli.check_table(episodes, cli.output("mine", sym26_file, *words.split()))


@pytest.mark.parametrize("engine", ["lists", "ptpe", "mtpe", "hybrid"])
def test_the_run_is_as_asked(sym26, engine):
    episodes = spikemine.mine(sym26, gaps_ms=[(0, 5)], min_count=1000, engine=engine, device="cpu", threads=3)
    assert episodes.attrs["run"].items() >= {"engine": engine, "device": "cpu", "threads": 3}.items()


def test_counts_and_occurrences_are_the_command_lines(cli, plate, tmp_path):
    plate.write(tmp_path / "plate.csv")
    asked = ["A (0,5] B (0,5] C", "Z", "A (0,0.000001] B"]
    counts = cli.output("count", tmp_path / "plate.csv", *asked, "--occurrences", tmp_path / "found.csv")
    cli.check_table(spikemine.count(plate, asked), counts)
    cli.check_table(spikemine.occurrences(plate, asked), (tmp_path / "found.csv").read_text())
    assert list(spikemine.count(plate, "Z")["well"]) == ["A1", "B2"]
    assert len(spikemine.count(plate, [])) == len(spikemine.occurrences(plate, [])) == 0


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"gaps_ms": (0, 5)}, spikemine.InputError, "list of pairs"),
        ({"gaps_ms": []}, spikemine.InputError, "no gap window"),
        ({"gaps_ms": [(0, float("inf"))]}, spikemine.InputError, "not a gap window"),
        ({"min_count": -1}, spikemine.InputError, "min_count is -1"),
        ({"min_count": 1.5}, spikemine.InputError, "whole number"),
        ({"max_size": 65}, spikemine.InputError, "from 1 to 64"),
        ({"preelim": False}, spikemine.InputError, "lists has no such pass"),
        ({"device": "tpu"}, spikemine.InputError, "auto, cpu, gpu, both"),
        ({"threads": 0}, spikemine.InputError, "threads is 0"),
        ({"memory_limit": 100}, spikemine.LimitError, "memory"),
        ({"max_episodes": 5}, spikemine.LimitError, "min-count"),
        ({"mincount": 5}, TypeError, "mincount"),
    ],
)
def test_bad_options_are_refused(sym26, options, error, message):
    with pytest.raises(error, match=message):
        spikemine.mine(sym26, **{"gaps_ms": [(0, 5)], "min_count": 150} | options)


@pytest.mark.parametrize(
    ("function", "command"),
    [
        (spikemine.mine, "mine"),
        (spikemine.analyze, "analyze"),
        (spikemine.generate, "generate"),
        (spikemine.snp.run, "snp run"),
    ],
)
def test_defaults_are_the_command_lines(cli, function, command):
    helps = {text.split()[0]: " ".join(text.split()) for text in cli.output(*command.split(), "--help").split("\n  --")}
    defaults = {
        name.removesuffix("_ms").replace("_", "-"): each.default
        for name, each in inspect.signature(function).parameters.items()
        if type(each.default) in (int, float, str) and name != "exclude_after_triggers_ms"
    }
    assert defaults
    for option, default in defaults.items():
        assert f"(default: {default})" in helps[option]


@pytest.mark.shared
@pytest.mark.filterwarnings("ignore::spikemine.SpikemineWarning")
def test_real_recordings_give_the_known_totals_and_the_command_lines_rows(cli, shared):
    rows = list(csv.reader((shared / "mining-answers.tsv").read_text().splitlines(), delimiter="\t"))[1:]
    assert rows
    for name, path, words, totals in rows:
        options, given = {"gaps_ms": []}, iter(words.split())
        for word in given:
            if word == "--gap":
                options["gaps_ms"].append(tuple(map(float, next(given).split(":"))))
            else:
                options[word[2:].replace("-", "_")] = word == "--repeats" or int(next(given))
        episodes = spikemine.mine(shared / "recordings" / path, **options)
        sizes = episodes.groupby("size")["count"]
        assert " ".join(f"{len(counts)}:{counts.sum()}" for _, counts in sizes) == totals, name
        cli.check_table(episodes, cli.output("mine", shared / "recordings" / path, *words.split()))


def test_the_levels_are_the_command_lines(cli, sym26, sym26_file):
    expected = cli.json("mine", sym26_file, "--gap=0:5", "--min-count=150")["levels"]
    levels = spikemine.mine(sym26, gaps_ms=[(0, 5)], min_count=150).attrs["levels"]
    assert [level | {"seconds": 0} for level in levels] == [level | {"seconds": 0} for level in expected] != []
