import json

import numpy as np
import pytest

import spikemine

SEARCH = {"gaps_ms": [(0, 5)], "min_count": 30}
CHAIN = "J (0,5] X (0,5] B"


def of_type(kind, events):
    return [event for event in events if event["type"] == kind]


def test_a_watcher_gives_the_events_of_the_command(cli, sym26, sym26_file, tmp_path):
    record = tmp_path / "record.csv"
    watcher = spikemine.Watcher(**SEARCH, window_s=10, every_s=7.5, episodes=CHAIN, record=record, live=False)
    spikes = sym26.to_frame()
    events = []
    for start in range(0, len(spikes), 3001):
        part = spikes[start : start + 3001]
        events += watcher.push(part["time_s"], part["channel"])
    events += watcher.finish()

    options = ["--gap=0:5", "--min-count=30", "--window=10", "--every=7.5", "--episode", CHAIN]
    written = [json.loads(line) for line in cli.output("watch", sym26_file, "--replay=max", *options).splitlines()]
    assert len(events) == len(written)
    for kind in "window", "occurrence":
        assert of_type(kind, events) == of_type(kind, written) != []
    assert spikemine.read(record) == spikemine.read(sym26_file)


def test_an_occurrence_comes_with_the_call_that_makes_it_certain():
    watcher = spikemine.Watcher(**SEARCH, episodes="1 (0,5] 2", max_lateness_ms=10, sample_rate=20_000)
    assert watcher.push(np.array([140, 100]), np.array([2, 1]), well="B2") == []
    found = {"type": "occurrence", "episode": "1 (0,5] 2", "start_s": 0.005, "end_s": 0.007, "well": "B2"}
    assert watcher.advance_to(340) == [found]
    [warning] = watcher.push([139], 1)
    assert "late" in warning["message"]
    assert [event["spikes"] for event in watcher.finish()] == [2]


def test_bad_arguments_are_refused():
    with pytest.raises(spikemine.InputError, match="window_s"):
        spikemine.Watcher(**SEARCH, window_s=float("nan"))
    watcher = spikemine.Watcher(**SEARCH)
    for times, channels, message in ([np.nan], "A", "nan"), ([1, 2, 3], ["A", "B"], "3 times"), (["x"], "A", "numbers"):
        with pytest.raises(spikemine.InputError, match=message):
            watcher.push(times, channels)
    assert watcher.finish() == []
    with pytest.raises(spikemine.InputError, match="finished"):
        watcher.push([1.0], "A")
