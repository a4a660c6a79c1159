import subprocess
import sys

import neo
import numpy as np
import pandas as pd
import pytest
import quantities as pq
import spikeinterface.core as si

import spikemine

TRAINS = {"A": [0.001, 0.25, 1.5], "B": [0.004, 0.2505]}
TIMES = [0.25, 0.001, 0.004, 1.5, 0.2505]
CHANNELS = ["A", "A", "B", "A", "B"]
SAMPLES = {name: np.rint(np.array(times) * 30_000).astype(int) for name, times in TRAINS.items()}


def neo_train(name, unit):
    return neo.SpikeTrain((TRAINS[name] * pq.s).rescale(unit), t_stop=2 * pq.s, name=name)


def neo_segment():
    segment = neo.Segment()
    segment.spiketrains.extend([neo_train("A", "s"), neo_train("B", "s")])
    return segment


SOURCES = {
    "dict": TRAINS,
    "dict of quantities": {"A": TRAINS["A"] * pq.s, "B": [4, 250.5] * pq.ms},
    "lists of quantities": {
        "A": sorted(neo_train("A", "ms")),
        "B": pd.Series([4 * pq.ms, 0.2505 * pq.s], dtype=object),
    },
    "frame of one trial": pd.DataFrame({"time_ms": np.array(TIMES) * 1000, "channel": CHANNELS, "trial": 1}),
    "lists": (TIMES, CHANNELS),
    "text array": (np.array(TIMES), np.array(CHANNELS)),
    "long text array": (np.array(TIMES), np.array(CHANNELS, "U20")),
    "bytes array": (np.array(TIMES, ">f8"), np.array(CHANNELS, "S")),
    "strided arrays": (np.repeat(TIMES, 2)[::2], np.repeat(CHANNELS, 2)[::2]),
    "frame": pd.DataFrame({"channel": CHANNELS, "time": TIMES, "amplitude": 1}),
    "frame in ms": pd.DataFrame({"time_ms": np.array(TIMES) * 1000, "unit": pd.Categorical(CHANNELS)}),
    "frame of time deltas": pd.DataFrame({"time": pd.to_timedelta(TIMES, unit="s"), "channel": CHANNELS}),
    "neo": [neo_train("A", "ms"), neo_train("B", "us")],
    "neo tuple": (neo_train("A", "min"), neo_train("B", "s")),
    "neo segment": neo_segment().spiketrains,
    "sorting": si.NumpySorting.from_unit_dict(SAMPLES, 30_000),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_kind_of_source_gives_the_same_spikes(kind):
    frame = spikemine.read(SOURCES[kind]).to_frame()
    assert list(frame["time_s"]) == sorted(TIMES)
    assert list(frame["channel"]) == ["A", "B", "A", "B", "A"]
    assert list(spikemine.count(SOURCES[kind], ["A (0,3] B", "A (0.5,2.999] B"])["count"]) == [2, 0]


def test_bare_numbers_can_have_another_unit():
    expected = spikemine.read(TRAINS)
    assert spikemine.read(SAMPLES, sample_rate=30_000) == expected
    assert spikemine.read((np.array(TIMES) * 1000, CHANNELS), time_unit="ms") == expected
    assert spikemine.read(pd.DataFrame({0: CHANNELS, 1: TIMES}), columns={"time": 1, "channel": 0}) == expected
    assert spikemine.read(TRAINS, time_unit="ms") != expected


def test_a_sorting_is_rounded_as_its_sample_numbers_are():
    sorting = si.generate_sorting(num_units=12, durations=[200.0], sampling_frequency=30_000.0, seed=1)
    samples = {unit: sorting.get_unit_spike_train(unit) for unit in sorting.unit_ids}
    assert spikemine.read(sorting) == spikemine.read(samples, sample_rate=30_000)


def test_a_sorting_has_its_quality_labels_and_one_segment():
    sorting = si.NumpySorting.from_unit_dict(SAMPLES, 30_000)
    sorting.set_property("quality", ["mua", "good"])
    assert list(spikemine.read(sorting, units="good").channels["channel"]) == ["B"]
    with pytest.raises(spikemine.InputError, match="2 segments"):
        spikemine.read(si.NumpySorting.from_unit_dict([SAMPLES, SAMPLES], 30_000))


@pytest.mark.parametrize("names", [(None, None), ("unit", "unit"), ("unit", None)])
def test_neo_trains_without_distinct_names_are_numbered(names):
    trains = [neo.SpikeTrain([1, 2], units="s", t_stop=3, name=name) for name in names]
    assert list(spikemine.read(trains).channels["channel"]) == ["0", "1"]


def test_a_sorting_has_its_segments_and_groups_kept_apart_when_asked():
    sorting = si.NumpySorting.from_unit_dict([SAMPLES, {"A": np.array([30]), "B": np.array([60])}], 30_000)
    assert spikemine.read(sorting, segment=0) == spikemine.read(TRAINS)
    assert list(spikemine.read(sorting, segment="apart").channels["spikes"]) == [3, 1, 2, 1]
    with pytest.raises(spikemine.InputError, match="property 'group'"):
        spikemine.read(sorting, segment=0, groups="wells")
    sorting.set_property("group", [4, 5])
    with pytest.warns(spikemine.SpikemineWarning, match="2 groups"):
        assert spikemine.read(sorting, segment=1).wells == []
    assert spikemine.read(sorting, segment="apart", groups="wells").wells == ["4_0", "4_1", "5_0", "5_1"]
    with pytest.raises(spikemine.InputError, match="for files and sortings"):
        spikemine.read(TRAINS, segment=0)


def test_neo_trains_are_named_by_their_annotations():
    def labels_of(*annotations):
        trains = [neo.SpikeTrain([1, 2], units="s", t_stop=3, **each) for each in annotations]
        return list(spikemine.read(trains).channels["channel"])

    assert labels_of({"channel_id": 31}, {"channel_id": 0}) == ["0", "31"]
    assert labels_of({"channel_id": 31, "unit_id": 1}, {"channel_id": 31, "unit_id": 2}) == ["31_1", "31_2"]
    with pytest.warns(spikemine.SpikemineWarning, match="channel_id"):
        assert labels_of({"channel_id": 31}, {"channel_id": 31}) == ["0", "1"]
    with pytest.warns(spikemine.SpikemineWarning, match="t_start"):
        labels_of({}, {"t_start": 0.5})
    with pytest.warns(spikemine.SpikemineWarning, match="several segments"):
        spikemine.read([*neo_segment().spiketrains, *neo_segment().spiketrains])


@pytest.mark.parametrize(("step", "seconds"), [("40us", 0.001), ("10ms", 0.25), ("2m", 3000), ("500ps", 13e-9)])
def test_time_deltas_keep_the_length_of_their_step(step, seconds):
    frame = spikemine.read({"A": np.array([25], f"timedelta64[{step}]")}).to_frame()
    assert frame["time_s"].item() == pytest.approx(seconds, abs=1.1e-9)


def test_a_recording_has_its_plate_map_and_invalid_times(tmp_path):
    path = tmp_path / "plate.csv"
    path.write_text(
        "time_s,channel,well,not_spike,invalid_until_s,map_key,map_value\n0.5,11,A1,,,,\n0.7,11,B1,,,,\n"
        "1,,,invalid,1.5,,\n,,A1,plate_map,,dose,10\n,,A1,plate_map,,treatment,TTX\n,,B1,plate_map,,treatment,water\n"
    )
    recording = spikemine.read(path)
    assert recording.plate_map.fillna("").to_numpy().tolist() == [["A1", "10", "TTX"], ["B1", "", "water"]]
    assert list(recording.plate_map.columns) == ["well", "dose", "treatment"]
    assert recording.invalid_times.to_dict("list") == {"start_s": [1.0], "end_s": [1.5]}
    plain = spikemine.read(TRAINS)
    assert list(plain.plate_map.columns) == ["well"]
    assert plain.plate_map.empty
    assert plain.invalid_times.empty


def test_labels_are_text_in_natural_order():
    assert list(spikemine.read(([1, 2, 3], np.array([10.0, 2.0, 10.0]))).channels["channel"]) == ["2", "10"]
    assert set(spikemine.read({"06": [1], 6: [2], "é": []}).channels["channel"]) == {"06", "6", "é"}


@pytest.mark.parametrize("numbers", [range(5), [0, 3, 70], [-1, 2], [10**12, 7]])
def test_many_spikes_in_any_order_are_sorted_with_their_channels(numbers):
    random = np.random.default_rng(1)
    times = (random.pareto(1, 200_000) * 1000).astype(np.int64)
    channels = random.choice(list(numbers), len(times))
    frame = spikemine.read((times, channels), time_unit="us").to_frame()
    assert frame["time_s"].is_monotonic_increasing
    for number in numbers:
        assert np.array_equal(
            frame["time_s"][frame["channel"] == str(number)], np.sort(times[channels == number]) / 1e6
        )


def test_wells_come_from_a_column_or_from_labels(plate):
    assert plate.wells == ["A1", "B2"]
    assert spikemine.read(plate.to_frame()) == plate
    assert spikemine.read({"A1_11": [0.1], "B2_11": [0.2]}).wells == ["A1", "B2"]


@pytest.mark.parametrize("source", [{}, [], ([], []), (np.zeros(0), np.zeros(0, "U1")), {"A": []}])
def test_a_recording_may_be_empty(source):
    recording = spikemine.read(source)
    assert len(recording) == len(recording.to_frame()) == 0
    assert "0 spikes" in repr(recording)
    assert list(spikemine.mine(source, gaps_ms=[(0, 5)], min_count=1)) == ["well", "episode", "size", "count"]


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 1e300])
def test_times_must_be_finite(bad):
    times = np.array([0.5, bad])
    frame = pd.DataFrame({"time": times, "channel": "A"})
    for source in {"A": times}, (times, ["A", "A"]), frame, {"A": times * pq.ms}:
        with pytest.raises(spikemine.InputError, match='index 1, on channel "A"'):
            spikemine.read(source)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (([1, 2], ["A"]), {}, "2 times came with 1 channels"),
        (([1, 2], ["A", None]), {}, "channel at index 1 is missing"),
        (([1, 2], ["A", np.nan]), {}, "channel at index 1 is missing"),
        (([1, 2], np.ma.array([1, 2], mask=[0, 1])), {}, "channel at index 1 is missing"),
        (([1, 2], ["A", ""]), {}, "empty label"),
        ({"A": [1, None]}, {}, "must be finite"),
        ({"A": np.ma.array([1, 2], mask=[0, 1])}, {}, "masked"),
        ({"A": pd.to_timedelta([1, None], unit="s")}, {}, "NaT"),
        ({"A": np.array([2**64 - 1], np.uint64)}, {}, "73 years"),
        ({"A": pd.to_datetime(["2020-01-01"])}, {}, "numbers or time deltas"),
        ({"A": [[1, 2]]}, {}, "2 dimensions"),
        ({"A": [1] * pq.mV}, {}, "no unit of time"),
        ({"A": [1 * pq.ms, 2]}, {}, "units that spikemine cannot read"),
        ({"times": TIMES, "senders": [1, 1, 2, 1, 2]}, {}, "holds columns"),
        (([1, 1, 2, 1, 2], TIMES), {}, "channels look like times"),
        ({None: [0.1]}, {}, "key of the dict is missing"),
        ({1: [1], "1": [2]}, {}, "two channels labelled '1'"),
        (pd.DataFrame({"t": [1], "channel": [1]}), {}, "no time column"),
        (pd.DataFrame({"time": [1], "channel": [1], "unit": [1]}), {}, "more than one channel column"),
        (pd.DataFrame({"time": [1, 2], "channel": 1, "well": ["A1", None]}), {}, "well at index 1"),
        (SOURCES["neo"], {"time_unit": "ms"}, "have a unit"),
        (SOURCES["sorting"], {"sample_rate": 1000}, "have a unit"),
        (TRAINS, {"time_unit": "ms", "sample_rate": 1000}, "only one"),
        (TRAINS, {"time_unit": "weeks"}, "must be s, ms, us or ns"),
        (TRAINS, {"format": "nwb"}, "is for files"),
        (TRAINS, {"channels": []}, "channels is empty"),
        (TRAINS, {"channels": "C"}, 'no channel "C"'),
        (TRAINS, {"to_s": np.nan}, "finite number of seconds"),
    ],
)
def test_bad_input_is_refused_with_its_cause(source, options, message):
    with pytest.raises(spikemine.InputError, match=message):
        spikemine.read(source, **options)


def test_a_frame_is_read_as_its_headings_say():
    frame = pd.DataFrame({"Time (ms)": np.array(TIMES) * 1000, "channel": CHANNELS, "tetrode": [1, 1, 1, 2, 2]})
    with pytest.warns(spikemine.SpikemineWarning, match="'tetrode' is left out"):
        assert spikemine.read(frame, columns={"time": "Time (ms)"}, exclude_channels=None) == spikemine.read(TRAINS)
    one_culture = pd.DataFrame({"time": [1, 2], "channel": ["B2_11", "B3_12"], "well": ""})
    assert spikemine.read(one_culture).wells == []


def test_the_frame_of_mine_can_be_counted():
    mined = spikemine.mine(TRAINS, gaps_ms=[(0, 5)], min_count=2)
    assert spikemine.count(TRAINS, mined).equals(mined)


@pytest.mark.parametrize("source", [None, 5, np.zeros((4, 2)), [[1, 2], [3, 4]]])
def test_other_objects_are_not_guessed_at(source):
    with pytest.raises(TypeError, match="a recording is a path"):
        spikemine.read(source)


def test_warnings_name_the_callers_line():
    with pytest.warns(spikemine.SpikemineWarning, match="float32") as caught:
        spikemine.count({"A": np.array([0.1], np.float32)}, "A")
    assert [each.filename for each in caught] == [__file__]


def test_files_are_read_selected_and_written_as_the_command_line_does(cli, sym26, sym26_file, tmp_path):
    assert spikemine.read(sym26_file) == sym26
    expected = cli.output(
        "convert", sym26_file, "--channels", "A,B,C", "--exclude-channels", "B", "--from", 1.5, "--to", 9
    )
    for source in str(sym26_file), sym26, sym26.to_frame():
        spikemine.read(source, channels=["A", "B", "C"], exclude_channels="B", from_s=1.5, to_s=9).write(
            tmp_path / "a.csv"
        )
        assert (tmp_path / "a.csv").read_text() == expected
    with pytest.raises(spikemine.InputError, match="will not be overwritten"):
        spikemine.read(sym26_file, to_s=1).write(sym26_file)


def test_times_to_select_by_may_be_numpy_numbers(sym26):
    assert spikemine.read(sym26, from_s=np.float64(1.5), to_s=np.int64(9)) == spikemine.read(sym26, from_s=1.5, to_s=9)
    assert len(spikemine.read(sym26, to_s=np.float64(0))) == 0


def test_a_tables_columns_can_be_named(tmp_path):
    pd.DataFrame({"a": CHANNELS, "b": TIMES, "c": 0.5}).to_csv(tmp_path / "table.csv", index=False)
    for columns in {"time": "b", "channel": "a"}, ["channel", "time", "-"]:
        assert spikemine.read(tmp_path / "table.csv", columns=columns) == spikemine.read(TRAINS)


def test_generate_gives_the_command_lines_recording_and_its_chains(cli, tmp_path):
    cli.output("generate", "culture", "--seed", 3, "--channels", 20, "--duration", 60, "-o", tmp_path / "culture.csv")
    made = spikemine.generate("culture", seed=3, channels=20, duration_s=60)
    assert made == spikemine.read(tmp_path / "culture.csv")
    assert len(made.planted) == 1
    assert (spikemine.count(made, made.planted["episode"])["count"] >= made.planted["occurrences"]).all()


def test_optional_packages_are_not_imported():
    code = "import sys, spikemine; spikemine.analyze({'A': [1]}); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "spikemine._core" in loaded
    assert not loaded & {"matplotlib", "neo", "quantities", "spikeinterface"}


@pytest.mark.shared
def test_binary_formats_are_read_as_the_command_line_reads_them(cli, shared):
    """The module links other copies of the readers' libraries than the program does."""
    for pattern in "*.h5", "*.nwb", "*.mat", "*.bz2":
        files = sorted(shared.glob(f"recordings/**/{pattern}"), key=lambda path: path.stat().st_size)
        path = next(path for path in files if cli.run("info", path).returncode == 0)
        assert len(spikemine.read(path)) == cli.json("info", path)["spikes"] > 0


def test_info_is_the_command_lines(cli, tmp_path):
    (path := tmp_path / "plate.csv").write_text("time_ms,channel,well\n1,a,A1\n4,a,B1\n4,a,B1\n5,b,B1\n11,a,A1\n")
    expected = cli.json("info", path, "--well", "B1")
    recording = spikemine.read(spikemine.read(path), wells="B1")
    elsewhere = {"run", "per_channel", "plate_map", "invalid_times"}
    assert recording.info == {key: value for key, value in expected.items() if key not in elsewhere}
    assert list(recording.channels["rate_hz"]) == [row["rate_hz"] for row in expected["per_channel"]] == [200, 100]
    assert spikemine.read({"A": []}).info["first_spike_s"] is None
