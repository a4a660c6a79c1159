import dataclasses
import re

import pandas as pd
import pytest

import spikemine
from spikemine import snp


@pytest.fixture(scope="module")
def pi1(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "pi1.pli"
    cli.output("snp", "generate", "pi1", "-o", path)
    return path


def check_fields(result, expected, *names):
    fields = {each.name: getattr(result, each.name) for each in dataclasses.fields(result)}
    assert {name: fields[name] for name in names} == {name: expected[name] for name in names}


@pytest.mark.parametrize("seed", range(3))
def test_a_run_is_the_command_lines(cli, pi1, seed, tmp_path):
    expected = cli.json("snp", "run", pi1, "--seed", seed, "--steps", 9, "--trace", "--spikes", tmp_path / "fired.csv")
    result = snp.run(pi1, seed=seed, steps=9, trace=True, firings=True)
    check_fields(result, expected, "halted", "steps", "spikes", "outputs", "lost_spikes")
    assert list(result.trace["state"]) == [step["state"] for step in expected["trace"]]
    assert list(result.trace["rules"]) == [step["rule_texts"] for step in expected["trace"]]
    assert result.firings == spikemine.read(tmp_path / "fired.csv")


def test_replace_changes_a_copy(cli, pi1):
    model = snp.load(pi1)
    expected = cli.json("snp", "run", pi1, "--steps", 9, "--set", "1=1", "--input", "2=0101", "--output-neuron", 1)
    for train in "0101", [0, 1, 0, 1]:
        changed = model.replace(spikes={1: 1}, inputs={"2": train}, outputs=1)
        check_fields(snp.run(changed, steps=9), expected, "halted", "steps", "spikes", "outputs")
    assert (model.spikes, model.outputs) == ({"1": 2, "2": 1, "3": 1}, ["3"])
    for changes in {"spikes": {"4": 1}}, {"spikes": {"1": -1}}, {"inputs": {"1": "01x"}}:
        with pytest.raises(spikemine.InputError):
            model.replace(**changes)


def test_modes_parameters_and_anti_spikes_are_the_command_lines(cli, pi1, tmp_path):
    bounded = snp.load(pi1).replace(mode="bounded", bound=3)
    assert bounded.mode == "bounded"
    expected = cli.json("snp", "explore", pi1, "--mode", "bounded", "--bound", 3, "--max-depth", 5)
    check_fields(snp.explore(bounded, max_depth=5), expected, "states", "edges")
    assert snp.explore(bounded.replace(mode="locally-synchronous", local_sets=[[1, 2, 3]])).states == 8
    (path := tmp_path / "m.pli").write_text('@mu = x, y; @ms(x) = a*n; @mout = x; [a --> _a]\'x "a+";')
    result = snp.run(snp.load(path, params={"n": 2}).replace(spikes={"y": -3}), trace=True)
    assert (result.outputs, result.spikes) == ({"x": [-1, -1]}, {"x": 0, "y": -3})
    assert result.trace["counts"][1] == {"x": 1, "y": -3}
    with pytest.raises(spikemine.InputError, match="not a mode"):
        bounded.replace(mode="async")


def test_replace_warns_when_an_output_loses_its_starting_spikes(tmp_path):
    (path := tmp_path / "model.json").write_text('{"neurons": [{"id": "store", "content": 3}], "synapses": []}')
    with pytest.warns(spikemine.SpikemineWarning, match="store"):
        snp.load(path).replace(outputs="store")


@pytest.mark.parametrize("bounds", [{}, {"max_depth": 2}, {"max_states": 4}])
def test_a_search_is_the_command_lines(cli, pi1, bounds):
    words = [word for name, value in bounds.items() for word in ("--" + name.replace("_", "-"), value)]
    expected = cli.json("snp", "explore", pi1, *words)
    assert expected["complete"] == (not bounds)
    check_fields(
        snp.explore(pi1, **bounds), expected, "states", "edges", "halting", "complete", "end", "new_states_per_level"
    )
    check_fields(
        snp.numbers(pi1, up_to=7, **bounds),
        cli.json("snp", "numbers", pi1, "--up-to", 7, *words),
        "numbers",
        "complete",
        "end",
    )


def test_numbers_takes_its_conditions(cli, pi1):
    assert snp.numbers(pi1, up_to=6).numbers == [2, 3, 4, 5, 6]
    for name in "exactly_two", "require_halting":
        expected = cli.json("snp", "numbers", pi1, "--up-to", 6, "--" + name.replace("_", "-"))
        check_fields(snp.numbers(pi1, up_to=6, **{name: True}), expected, "numbers", "end")


@pytest.mark.parametrize(("target", "answer"), [(8, "found"), (4, "none")])
def test_find_answers_with_a_witness(target, answer):
    result = snp.explore(snp.generate("subset-sum", values=[3, 5, 9], target=target), find="fires(out)")
    assert result.answer == answer
    assert result.witness is None if answer == "none" else list(result.witness["step"]) == [0, 1, 2, 3, 4]


def test_check_gives_the_least_counterexample():
    adder = snp.generate("adder")
    claim = {"ranges": {"a": range(8), "b": range(8)}, "inputs": {"x": "binary(a)", "y": "binary(b)"}}
    assert snp.check(adder, **claim, expect="binary(out) == 2*(a+b)")
    result = snp.check(adder, **claim, always="add < 3")
    assert (bool(result), result.answer, result.cases) == (False, "fails", 64)
    assert (result.counterexample.values, result.counterexample.broken) == ({"a": 3, "b": 3}, "always")
    assert result.counterexample.witness["counts"].iloc[-1] == {"add": 3}
    assert snp.run(result.counterexample.model).outputs == {"out": [0, 0, 1, 1]}
    assert snp.check(adder, **claim, expect="add == 0", max_depth=2).first_unknown == {"a": 0, "b": 2}
    with pytest.raises(spikemine.InputError, match="steps of 1"):
        snp.check(adder, ranges={"a": range(0, 8, 2)}, expect="halting")


def test_the_other_functions_are_the_command_lines(cli, pi1):
    expected = cli.json("snp", "language", pi1, "--up-to-length", 7)
    check_fields(snp.language(pi1, up_to_length=7), expected, "words", "complete")
    assert snp.language(pi1, words=["1", expected["words"][0]]).words == expected["words"][:1]
    expected = cli.json("snp", "accepts", pi1, "--input", 2, "--up-to", 4)
    check_fields(snp.accepts(pi1, input=2, up_to=4), expected, "accepted", "unknown")
    assert snp.accepts(pi1, input=2, words=["00"]).accepted == ["00"]
    assert snp.matrix(pi1).to_numpy().tolist() == cli.json("snp", "matrix", pi1)["M"]
    assert snp.convert(pi1, "plingua") == pi1.read_text()
    rows = cli.json("snp", "run", pi1, "--runs", 50)["distribution"]
    assert snp.run_many(pi1, 50).numbers == {row["number"]: row["runs"] for row in rows}
    assert len(snp.numbers(pi1, up_to=5, witness=4).witness) == 6


def test_running_out_of_memory_warns_and_keeps_the_finished_levels():
    with pytest.warns(spikemine.SpikemineWarning, match="ran out of memory"):
        result = snp.explore(snp.generate("ring", size=40), memory_limit=4 << 20)
    assert (result.end, result.complete) == ("memory", False)
    assert result.states == sum(result.new_states_per_level) > 0


def test_the_graph_and_the_predecessors_are_the_command_lines(cli, pi1, tmp_path):
    files = "--states", tmp_path / "states.csv", "--graph", tmp_path / "graph.dot"
    expected = cli.json("snp", "explore", pi1, "--predecessors", "2,1,2", *files)["predecessors"]
    result = snp.explore(pi1, predecessors="2,1,2", graph=True)
    rows = [[each[key] for key in ("level", "state", "rule_texts", "rules")] for each in expected]
    assert result.predecessors.to_numpy().tolist() == rows != []
    states = pd.read_csv(tmp_path / "states.csv")
    assert result.state_table.iloc[:, :4].equals(states.iloc[:, :4])
    counts = pd.DataFrame(list(result.state_table["counts"]), columns=states.columns[4:]).fillna(0)
    assert counts.to_numpy().tolist() == states.iloc[:, 4:].to_numpy().tolist()
    drawn = re.findall(r's(\d+) -> s(\d+) \[label=" (.*) / (.*)"', (tmp_path / "graph.dot").read_text())
    edges = [(int(a), int(b), [*map(int, rules.split())], [int(shown)]) for a, b, rules, shown in drawn]
    assert list(result.edge_table.drop(columns="rules").itertuples(index=False, name=None)) == edges != []
    plain = snp.explore(pi1)
    assert plain.predecessors is plain.state_table is plain.edge_table is None


@pytest.mark.parametrize("find", ["halting", "nonhalting"])
def test_a_witness_is_replayed_from_its_file_and_from_its_frame(cli, pi1, tmp_path, find):
    cli.output("snp", "explore", pi1, "--find", find, "-o", path := tmp_path / "witness.json")
    expected = cli.json("snp", "run", pi1, "--replay", path, "--trace")
    witness = snp.explore(pi1, find=find).witness
    for source in path, witness:
        result = snp.run(pi1, replay=source, trace=True)
        check_fields(result, expected, "halted", "steps", "spikes", "outputs", "lost_spikes")
        assert list(result.trace["rule_numbers"]) == [step["rules"] for step in expected["trace"]]
    with pytest.raises(spikemine.InputError, match="does not hold"):
        snp.run(snp.load(pi1).replace(spikes={1: 1}), replay=witness)
    witness.attrs["find"] = "step > 99"
    with pytest.raises(spikemine.InputError, match="does not meet"):
        snp.run(pi1, replay=witness)
    for bad in {"replay": witness[["state"]]}, {"replay": 5}, {"replay": path, "seed": 1}:
        with pytest.raises(spikemine.InputError, match="replay"):
            snp.run(pi1, **bad)


def test_a_counterexample_and_a_numbers_witness_are_replayed(cli, pi1, tmp_path):
    assert snp.run(pi1, replay=snp.numbers(pi1, up_to=5, witness=4).witness).outputs == {"3": [1, 0, 0, 0, 1]}
    cli.output("snp", "generate", "adder", "-o", adder := tmp_path / "adder.json")
    claim = "--for=a=0..3", "--input=x=binary(a)", "--input=y=11", "--always=add < 3"
    assert cli.run("snp", "check", adder, *claim, "-o", tmp_path / "case.json").returncode == 4
    model = snp.load(adder)
    case = snp.check(model, ranges={"a": range(4)}, inputs={"x": "binary(a)", "y": "11"}, always="add < 3")
    case = case.counterexample
    assert snp.run(case.model, replay=case.witness).spikes["add"] == 3
    assert snp.run(model, replay=tmp_path / "case.json").spikes["add"] == 3
    assert snp.convert(model, "dot") == snp.convert(adder, "dot")


def test_a_sparse_matrix_is_the_command_lines(cli, pi1):
    lines = [line for line in cli.output("snp", "matrix", pi1, "--format=mtx").splitlines() if line[0] != "%"]
    entries = [[int(word) for word in line.split()] for line in lines[1:]]
    assert (snp.matrix(pi1, sparse=True) + [1, 1, 0]).to_numpy().tolist() == entries
