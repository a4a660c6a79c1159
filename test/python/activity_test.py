import neo
import networkx as nx
import numpy as np
import pytest
import quantities
from elephant.spike_train_correlation import spike_time_tiling_coefficient
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from order_test import CHANNELS, simulated_well

import spikemine


def test_the_sttc_is_elephants():
    # Elephant widens its window by a hundred thousandth of the time, so no interval here is just over 50 ms.
    random = np.random.default_rng(0)
    trains = {str(count): np.unique(random.integers(0, 4000, count)) * 0.007 for count in (3, 20, 100, 400)}
    pairs = spikemine.analyze(trains, only="measures", span_s=(0, 28)).pairs
    as_neo = {name: neo.SpikeTrain(times, t_stop=28, units="s") for name, times in trains.items()}
    theirs = [
        spike_time_tiling_coefficient(as_neo[first], as_neo[second], dt=0.05 * quantities.s)
        for first, second in pairs[["first", "second"]].values
    ]
    assert len(theirs) == 6
    assert_allclose(pairs["sttc"], theirs, atol=1e-9)


@pytest.mark.parametrize(("channels", "groups"), [(5, 5), (12, 2), (40, 3), (70, 20)])
def test_the_graphs_measures_are_those_of_networkx(channels, groups):
    random = np.random.default_rng(channels)
    events = random.uniform(0, 300, (groups, 60))
    trains = {}
    for channel in range(channels):
        joined = events[channel % groups][random.random(60) < random.uniform(0.3, 1)]
        trains[str(channel)] = np.sort([*random.normal(joined, 0.01), *random.uniform(0, 300, 30)])
    found = spikemine.analyze({**trains, "inactive": events[0][:3]}, only="measures")
    nodes, well = found.channels.query("is_active").set_index("channel"), found.measures.iloc[0]
    graph = nx.empty_graph(nodes.index)
    graph.add_weighted_edges_from(
        found.pairs.query("is_edge and second != 'inactive'")[["first", "second", "sttc"]].values
    )

    assert list(nodes["degree"]) == [degree for _, degree in graph.degree]
    assert_allclose(nodes["strength"], [strength for _, strength in graph.degree(weight="weight")])
    assert_allclose(nodes["clustering"], list(nx.clustering(graph, weight="weight").values()))
    assert well["edge_density"] == pytest.approx(nx.density(graph))
    distances = nx.all_pairs_dijkstra_path_length(graph, weight=lambda a, b, edge: 1 / edge["weight"])
    inverses = [1 / distance for _, onwards in distances for distance in onwards.values() if distance > 0]
    assert well["efficiency"] == pytest.approx(sum(inverses) / (channels * (channels - 1)))
    if graph.number_of_edges() > 0:
        modules = [set(members.index) for _, members in nodes.groupby("module")]
        assert well["modularity"] == pytest.approx(nx.community.modularity(graph, modules))
        assert (
            well["modularity"] > nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=1)) - 0.01
        )


@pytest.fixture(scope="module")
def two_wells():
    random = np.random.default_rng(1)
    wave = np.linspace(0, 40, CHANNELS)
    trains = {}
    for well, orders in ("A1", [wave]), ("B2", [wave, wave[::-1]]):
        for channel, times in enumerate(simulated_well(random, orders, bursts=40)[0].values()):
            trains[f"{well}_{channel // 4 + 1}{channel % 4 + 1}"] = times
    return spikemine.analyze(trains, only=["measures", "order"])


def new_axes():
    return Figure().add_subplot()


def test_the_plots_show_the_tables(two_wells):
    def of_well(table):
        return table.query("well == 'B2'")

    raster = two_wells.plot_bursts(new_axes(), well="B2")
    assert len(raster.lines[0].get_xdata()) == of_well(two_wells.channels)["spikes"].sum()
    assert len(raster.collections[0].get_paths()) == len(of_well(two_wells.bursts).query("channel == ''")) > 30
    mean = two_wells.plot_mean_burst(new_axes(), well="B2")
    assert_allclose(mean.lines[0].get_ydata(), of_well(two_wells.mean_burst)["rate_hz"])
    matrix = two_wells.plot_sttc(new_axes(), well="B2").images[0].get_array()
    assert matrix.mean() == pytest.approx(of_well(two_wells.measures)["sttc"].item())
    first, second = (two_wells.plot_latencies(new_axes(), well="B2", order=order).collections[1] for order in (1, 2))
    assert_allclose(first.get_array(), of_well(two_wells.channels)["latency_ms"])
    assert np.corrcoef(first.get_array(), second.get_array())[0, 1] < -0.9
    plate = two_wells.plot_plate(new_axes(), measure="orders").images[0].get_array()
    assert plate.tolist() == [[1, None], [None, 2]]


def test_a_plot_names_what_it_lacks(two_wells):
    with pytest.raises(spikemine.InputError, match="name one of A1, B2"):
        two_wells.plot_sttc()
    with pytest.raises(spikemine.InputError, match="the well has 1"):
        two_wells.plot_latencies(well="A1", order=2)
    with pytest.raises(spikemine.InputError, match="must be one of active_electrodes"):
        two_wells.plot_plate(measure="leaders")
