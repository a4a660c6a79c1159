"""The order within bursts, on simulated wells in which it is known."""

import numpy as np
import pandas as pd
import pytest

import spikemine

CHANNELS = 16


def simulated_well(random, orders_ms, *, bursts=100, dead_time=False, doublets=False, drift=False):
    """The trains, and each burst's onset and order. Electrodes differ tenfold in gain, and apart from that at rest."""
    gains = 8 * random.lognormal(0, 0.7, CHANNELS)
    slopes = random.uniform(-1, 1, CHANNELS) * drift
    onsets = np.cumsum(random.uniform(2, 6, bursts))
    followed = random.integers(len(orders_ms), size=bursts)
    sizes = random.lognormal(0, 0.3, bursts)
    trains = {}
    for channel in range(CHANNELS):
        counts = random.poisson(gains[channel] * sizes * np.exp(slopes[channel] * np.linspace(-1, 1, bursts)))
        times = np.repeat(onsets + np.asarray(orders_ms)[followed, channel] / 1000, counts)
        times += random.exponential(0.01, len(times)) + random.exponential(0.05, len(times))
        resting = random.uniform(0, onsets[-1] + 3, random.poisson(0.5 * random.lognormal() * onsets[-1]))
        times = np.concatenate([times, resting])
        if doublets:
            first = times[random.random(len(times)) < random.uniform(0, 0.6)]
            times = np.concatenate([times, first + random.uniform(0.003, 0.006, len(first))])
        times.sort()
        trains[str(channel)] = times[np.diff(times, prepend=-1) > 0.002] if dead_time else times
    return trains, onsets, followed


def order_in(trains):
    return spikemine.analyze(trains, only="order", threads=1)


def test_wells_without_an_order_seldom_get_one():
    random = np.random.default_rng(1)
    traits = [{}, {"dead_time": True}, {"doublets": True}, {"dead_time": True, "doublets": True, "drift": True}]
    wells = [simulated_well(random, np.zeros((1, CHANNELS)), **each)[0] for each in traits * 50]
    assert sum(order_in(well).measures["has_order"].item() for well in wells) <= 10


def test_an_order_is_found_whole_with_its_latencies_and_leaders():
    random = np.random.default_rng(2)
    orders, errors, covered, led = [], [], [], []
    for _ in range(100):
        planted = random.uniform(0, 20, CHANNELS)
        found = order_in(simulated_well(random, [planted])[0])
        channels = found.channels
        orders.append(found.measures["orders"].item())
        truth = planted - np.average(planted - channels["latency_ms"], weights=channels["spikes"])
        errors += list(channels["latency_ms"] - truth)
        covered += list(truth.clip(channels["latency_low_ms"], channels["latency_high_ms"]) == truth)
        led += list(planted[channels["is_leader"]] < np.median(planted))
    assert np.count_nonzero(orders) >= 95
    assert orders.count(1) >= 90
    assert np.median(np.abs(errors)) < 1.5
    assert np.mean(covered) > 0.9
    assert len(led) > 250
    assert np.mean(led) > 0.98


@pytest.mark.parametrize("are_opposite", [True, False])
def test_two_orders_are_told_apart(are_opposite):
    random = np.random.default_rng(3)
    told = 0
    for _ in range(50):
        one = random.permutation(np.linspace(0, 20 if are_opposite else 30, CHANNELS))
        trains, onsets, followed = simulated_well(random, [one, 20 - one if are_opposite else random.permutation(one)])
        found = order_in(trains)
        bursts = found.bursts.query("channel == ''").dropna(subset="order")
        counts = pd.crosstab(followed[np.searchsorted(onsets, bursts["start_s"] - 1)], bursts["order"].to_numpy())
        told += counts.shape == (2, 2) and counts.max().sum() >= 85
    assert told >= 45


def test_an_order_counts_though_most_bursts_have_none():
    random = np.random.default_rng(6)
    trains, onsets, followed = simulated_well(
        random, [np.zeros(CHANNELS), np.zeros(CHANNELS), np.linspace(0, 60, CHANNELS)]
    )
    found = order_in(trains)
    assert found.measures["orders"].item() == 1
    taken = followed[np.searchsorted(onsets, found.bursts.dropna(subset="order")["start_s"] - 1)]
    assert np.count_nonzero(taken == 2) > 0.9 * np.count_nonzero(followed == 2)
    assert np.count_nonzero(taken < 2) < 0.2 * np.count_nonzero(followed < 2)


def test_dead_time_does_not_make_busy_electrodes_early():
    random = np.random.default_rng(5)
    trains = {}
    for channel, gain in enumerate(np.geomspace(5, 100, CHANNELS)):
        kept = [0.0]
        for time in np.sort(random.normal(np.repeat(np.arange(1, 200, 2), random.poisson(gain, 100)), 0.06)):
            kept += [time] if time - kept[-1] >= 0.003 else []
        trains[str(channel)] = kept[1:]
    found = order_in(trains)
    assert not found.measures["has_order"].item()
    assert abs(found.channels["latency_ms"][-4:].mean() - found.channels["latency_ms"][:8].mean()) < 2


@pytest.mark.parametrize(("channels", "seed"), [(60, 3), (60, 6), (256, 1), (256, 4)])
def test_electrodes_that_fire_for_longer_make_no_order(channels, seed):
    assert not order_in(spikemine.generate("culture", channels=channels, seed=seed)).measures["has_order"].item()


def test_an_electrode_that_ignores_the_bursts_does_not_lead_them():
    random = np.random.default_rng(4)
    trains, onsets, _ = simulated_well(random, np.zeros((1, CHANNELS)))
    trains["0"] = np.sort(np.concatenate([trains["0"], random.uniform(0, onsets[-1], int(30 * onsets[-1]))]))
    trains["busy"] = np.sort(random.uniform(0, onsets[-1], int(20 * onsets[-1])))
    found = order_in(trains)
    channels = found.channels.set_index("channel")
    assert not found.measures["has_order"].item()
    assert channels.loc["0", "order_lag_low"] < 0 < channels.loc["0", "order_lag_high"]
    assert np.isnan(channels.loc["busy", "latency_ms"])
