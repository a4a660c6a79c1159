import copy
import dataclasses
import io
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import spikemine
from spikemine import snp

pytestmark = pytest.mark.filterwarnings("ignore::spikemine.SpikemineWarning")

# States of format version 1, which must stay readable.
RECORDING_1 = {
    "channels": [(b"a\xff", b"A1", (1.5, -2.0), b"good"), (b"b", b"B1", None, b"")],
    "times_ns": np.array([1, 2, 3, 8, 9]) * 10**9,
    "channel_ids": np.array([0, 1, 1, 1, 0], dtype=np.uint32),
    "wells": [b"A1", b"B1", b"C1"],
    "triggers_ns": [1_900_000_000, 7_900_000_000],
    "invalid_times_ns": [(4_000_000_000, 5_000_000_000)],
    "plate_map": [(b"A1", b"treatment", b"TTX \xb5M"), (b"Z9", b"treatment", b"none")],
    "chosen_channels": [0, 1],
    "chosen_wells": [b"A1", b"B1", b"C1"],
    "chosen_times_ns": (-(2**61), 2**61 + 1),
}
MODEL_1 = {
    "names": [b"x", b"y"],
    "counts": np.array([3, -1], dtype=np.int32),
    "has_anti_spikes": True,
    "mode": "synchronous",
    "bound": 0,
    "local_sets": [],
    "guards": [(b"a+", "java")],
    "rule_lists": [[], [(1, 1, -1, 0)]],
    "list_of": np.array([1, 0], dtype=np.uint32),
    "inputs": [(b"in", np.array([0, 1], dtype=np.uint32))],
    "synapse_starts": np.array([0, 1, 1, 2], dtype=np.uint32),
    "targets": np.array([1, 0], dtype=np.uint32),
    "weights": np.array([2, 1], dtype=np.uint32),
    "outputs": [0],
}


def restored(kind, attributes, version=1):
    made = kind.__new__(kind)
    made.__setstate__({"version": version, "attributes": attributes})
    return made


def recording_of(state):
    rest = {"_name": "plate", "_files": [], "_warnings": [], "_read_as": {}}
    attributes = {name: ("value", value) for name, value in rest.items()}
    return restored(spikemine.Recording, attributes | {"_spikes": ("spikes", state)})


def model_of(state):
    return restored(snp.Model, {"_system": ("system", state)})


class PlainUnpickler(pickle.Unpickler):
    def find_class(self, module, name):
        assert module in ("spikemine", "spikemine.snp") or module.startswith("numpy"), (module, name)
        return super().find_class(module, name)


def round_trip(value):
    return PlainUnpickler(io.BytesIO(pickle.dumps(value))).load()


def check_same(before, after):
    assert type(before) is type(after)
    if isinstance(before, pd.DataFrame):
        pd.testing.assert_frame_equal(before, after, check_exact=True)
        assert before.attrs == after.attrs
    elif dataclasses.is_dataclass(before) or isinstance(before, spikemine.Batch):
        for name, value in vars(before).items():
            check_same(value, getattr(after, name))
    elif isinstance(before, snp.Model):
        np.testing.assert_equal(before.__getstate__(), after.__getstate__())
        assert snp.convert(before, "dot") == snp.convert(after, "dot")
    else:
        assert before == after


def files_of(result, folder):
    result.save(folder)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_states_of_version_1_are_read_and_written_alike():
    recording, model = recording_of(RECORDING_1), model_of(MODEL_1)
    assert list(recording.channels.iloc[0]) == ["A1", "a\\xff", 2, 1.5, -2.0, "good", 0.25]
    assert (recording.wells, recording.info["triggers_s"]) == (["A1", "B1", "C1"], [1.9, 7.9])
    assert recording.invalid_times.to_numpy().tolist() == [[4, 5]]
    assert snp.run(model).spikes == {"x": 0, "y": -9}
    np.testing.assert_equal(round_trip(recording).__getstate__()["attributes"]["_spikes"][1], RECORDING_1)
    np.testing.assert_equal(round_trip(model).__getstate__()["attributes"]["_system"][1], MODEL_1)


@pytest.mark.parametrize(
    "choices",
    [
        [],
        [{"wells": "B1"}],
        [{"wells": "C1"}],
        [{"from_s": 2, "to_s": 8.5}, {"channels": "b"}],
        [{"from_s": 8}, {"wells": "B1"}, {"to_s": 1}],
    ],
)
def test_a_part_of_a_recording_is_analysed_as_before(choices):
    part = recording_of(RECORDING_1)
    for choice in choices:
        part = spikemine.read(part, **choice)
    again = round_trip(part)
    assert (again, again.info) == (part, part.info)
    for options in {"exclude_after_triggers_ms": 200}, {"span_s": (0, 20)}:
        before, after = (spikemine.analyze(each, only="measures", **options) for each in (part, again))
        for name in "wells", "excluded", "channels", "warnings":
            check_same(getattr(before, name), getattr(after, name))


def test_a_recording_keeps_its_chains_and_its_file(sym26, sym26_file):
    again = copy.deepcopy(sym26)
    check_same(sym26, again)
    check_same(sym26.planted, again.planted)
    again = round_trip(spikemine.read(sym26_file))
    assert again.info == spikemine.read(sym26_file).info
    with pytest.raises(spikemine.InputError, match="will not be overwritten"):
        again.write(sym26_file)


def picture(analysis, plot, **keywords):
    figure, pixels = Figure(figsize=(4, 3), dpi=50), io.BytesIO()
    getattr(analysis, plot)(figure.add_subplot(), **keywords)
    figure.savefig(pixels, format="raw")
    return pixels.getvalue()


def test_an_analysis_serves_all_that_it_did(tmp_path):
    spikes = spikemine.generate("culture", channels=12, duration_s=120).to_frame().assign(well="B2")
    before = spikemine.analyze(spikes, progress=lambda line: None)
    after = round_trip(round_trip(before))
    assert dir(before) == sorted(set(dir(after)) - {"_files"})
    for name in spikemine.Analysis.__annotations__:
        if not name.startswith("_"):
            check_same(getattr(before, name), getattr(after, name))
    assert (repr(before), before.to_html()) == (repr(after), after.to_html())
    assert list(before.to_networkx().edges(data=True)) == list(after.to_networkx().edges(data=True)) != []
    for plot in (name for name in dir(before) if name.startswith("plot_")):
        assert picture(before, plot) == picture(after, plot), plot
    files, again = files_of(before, tmp_path / "before"), files_of(after, tmp_path / "after")
    assert again | {"run.json": files["run.json"]} == files and "run.json" in again


def test_an_unpickled_analysis_saves_with_the_same_care(sym26, tmp_path):
    (path := tmp_path / "in/bursts.csv").parent.mkdir()
    spikemine.read(sym26, to_s=5).write(path)
    some = round_trip(spikemine.analyze(path, only="measures"))
    with pytest.raises(spikemine.InputError, match="will not be overwritten"):
        some.save(path.parent)
    with pytest.raises(spikemine.InputError, match="needs the step links"):
        some.to_networkx()
    assert not hasattr(some, "links")
    assert "links.csv" in files_of(spikemine.analyze(path, only="links"), tmp_path / "out")
    assert files_of(some, tmp_path / "out") == files_of(some, tmp_path / "new")


def test_a_batch_and_a_comparison_come_back(sym26, tmp_path):
    spikemine.read(sym26, to_s=5).write(tmp_path / "one.csv")
    (tmp_path / "bad.csv").write_text("time,channel\n1,A\nnever,A\n")
    batch = spikemine.analyze([tmp_path / "one.csv", tmp_path / "bad.csv"], only="measures", output=tmp_path / "out")
    check_same(batch, round_trip(batch))
    batch.summary = batch.summary.set_index("recording").astype({"status": "category"})
    check_same(batch, copy.deepcopy(batch))

    doses = np.repeat([0, 0.1, 1, 10, 100], 3)
    wells = pd.DataFrame({"drug": "=µ", "dose": doses, "rate": 9 / (1 + doses) + np.tile([0, 0.1, 0.3], 5)})
    before = spikemine.compare(wells, by="drug", dose="dose")
    after = round_trip(before)
    for name in "comparisons", "doses", "methods", "notes", "warnings":
        check_same(getattr(before, name), getattr(after, name))
    assert files_of(before, tmp_path / "before") == files_of(after, tmp_path / "after")


@pytest.mark.parametrize(
    "changes",
    [
        {"inputs": {2: "0102"}, "outputs": [1, 2]},
        {"mode": "bounded", "bound": 3},
        {"mode": "locally-synchronous", "local_sets": [[1, 3], [2]]},
        *({"mode": mode} for mode in ("asynchronous", "sequential", "max-sequential", "min-pseudo-sequential")),
    ],
)
def test_a_model_keeps_its_mode_and_its_case(changes):
    before = snp.generate("pi1").replace(**changes)
    after = round_trip(before)
    check_same(before, after)
    check_same(*(snp.explore(each, max_depth=4, graph=True).edge_table for each in (before, after)))


@pytest.mark.parametrize("family", ["adder", "subset-sum", "sat", "bitonic", "life", "ring"])
def test_each_family_runs_as_before(family):
    before = snp.generate(family, size=None if family == "adder" else 4)
    after = round_trip(before)
    check_same(before, after)
    check_same(*(snp.run(each, steps=9, trace=True).trace for each in (before, after)))


def test_the_results_of_snp_come_back():
    pi1 = snp.generate("pi1")
    for result in (
        snp.run(pi1, steps=9, trace=True, firings=True),
        snp.run_many(pi1, 9, steps=9),
        snp.explore(pi1, find="nonhalting"),
        snp.explore(pi1, predecessors="2,1,2", graph=True),
        snp.explore(pi1, predecessors="9,9,9"),
        snp.numbers(pi1, up_to=5, witness=4),
        snp.check(pi1, ranges={"n": range(3)}, spikes={1: "n"}, always="step < 2"),
        snp.language(pi1, up_to_length=7),
        snp.accepts(pi1, input=2, up_to=2),
    ):
        check_same(result, round_trip(result))


def test_they_go_to_another_process_and_back(sym26):
    part, model = spikemine.read(sym26, to_s=10, exclude_channels="A"), snp.generate("pi1")
    analyze, run = partial(spikemine.analyze, only="measures"), partial(snp.run, seed=2, trace=True)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        check_same(analyze(part).measures, pool.submit(analyze, part).result().measures)
        check_same(run(model).trace, pool.submit(run, model).result().trace)


def test_a_later_version_is_refused():
    with pytest.raises(spikemine.InputError, match="format version 2, which needs a newer spikemine"):
        restored(snp.Model, {}, version=2)
    with pytest.raises(spikemine.InputError, match="no format version"):
        restored(snp.Model, {}, version="1")


@pytest.mark.parametrize(("restore", "state"), [(recording_of, RECORDING_1), (model_of, MODEL_1)])
def test_a_part_that_is_missing_or_of_another_type_is_refused(restore, state):
    for name in state:
        for damaged in {key: state[key] for key in state if key != name}, state | {name: None}, state | {name: [...]}:
            with pytest.raises(spikemine.InputError, match="is damaged"):
                restore(damaged)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"channel_ids": np.array([0, 1, 1, 1, 7], dtype=np.uint32)}, "channel number 7"),
        ({"times_ns": np.array([1])}, "1 times came with 5"),
        ({"chosen_channels": [2]}, "chosen channel"),
        ({"triggers_ns": [2**62]}, "73 years"),
        ({"names": [b"x", b"x"]}, "one name"),
        ({"names": [b"x"]}, "differ in length"),
        ({"list_of": np.array([2, 0], dtype=np.uint32)}, "rules are not there"),
        ({"rule_lists": [[], [(2, 1, 1, 0)]]}, "guard is not there"),
        ({"rule_lists": [[], [(0, 0, 1, 0)]]}, "consumes nothing"),
        ({"targets": np.array([1, 2], dtype=np.uint32)}, "no neuron"),
        ({"synapse_starts": np.array([0, 9, 1, 2], dtype=np.uint32)}, "do not agree"),
        ({"outputs": [2]}, "not there"),
        ({"mode": "bounded"}, "needs a bound"),
    ],
)
def test_parts_that_do_not_agree_are_refused(damage, message):
    with pytest.raises(spikemine.InputError, match=f"is damaged: .*{message}"):
        model_of(MODEL_1 | damage) if damage.keys() <= MODEL_1.keys() else recording_of(RECORDING_1 | damage)


def test_a_damaged_analysis_is_refused(tmp_path):
    attributes = spikemine.analyze({"A": [1.0, 2.0]}).__getstate__()["attributes"]
    files, wells = attributes["_files"][1], attributes["wells"][1]
    for damaged in (
        {name: value for name, value in attributes.items() if name != "links"},
        attributes | {"_spikes": ("value", 1)},
        attributes | {"_files": ("value", {})},
        attributes | {"wells": ("frame", wells | {"rows": 2})},
    ):
        with pytest.raises(spikemine.InputError, match="is damaged"):
            restored(spikemine.Analysis, damaged)
    with pytest.raises(spikemine.InputError, match="not a file of an analysis"):
        restored(spikemine.Analysis, attributes | {"_files": ("value", files | {"other.csv": b""})}).save(tmp_path)
