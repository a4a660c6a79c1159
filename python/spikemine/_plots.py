"""Drawings on Matplotlib axes. Labels are drawn as they are, never as mathematics."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from spikemine import _core

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes

MOST_TICK_LABELS = 30
COLOURS = {"excitatory": "#d55e00", "inhibitory": "#0072b2"}


def axes(given: "Axes | None") -> "Axes":
    if given is not None:
        return given
    try:
        from matplotlib import pyplot
    except ImportError as missing:
        raise ImportError("plots need Matplotlib; run: pip install matplotlib") from missing
    return pyplot.figure(layout="constrained").add_subplot()


def raster(
    ax: "Axes | None",
    spikes: _core.Spikes,
    occurrences: list[tuple[str, list[int], NDArray[np.int64]]],
    from_s: float | None,
    to_s: float | None,
    only_well: str | None = None,
) -> "Axes":
    ax = axes(ax)
    channels = spikes.channels()
    # The channels of a well lie together.
    well_places = {well: place for place, well in enumerate(spikes.wells())}
    order = np.argsort([well_places.get(well, 0) for well in channels["well"]], kind="stable")
    if only_well is not None:
        order = order[np.array(channels["well"], dtype=object)[order] == only_well]
    row_of = np.full(len(channels["well"]), -1)
    row_of[order] = np.arange(len(order))
    spike_rows = row_of[spikes.channel_ids()]
    shown = spike_rows >= 0
    ax.plot(spikes.times_ns()[shown] / 1e9, spike_rows[shown], "|", color="0.2", markersize=3, rasterized=True)
    ax.set_xlim(*ax.get_xlim())
    ax.set_xlim(from_s, to_s)
    for _, ids, times in occurrences:
        # NaN parts each occurrence from the next.
        seconds = np.pad(times.reshape(-1, len(ids)) / 1e9, ((0, 0), (0, 1)), constant_values=np.nan)
        rows = np.resize([*row_of[ids], np.nan], seconds.size)
        ax.plot(seconds.ravel(), rows, ".-", color=COLOURS["excitatory"], linewidth=1, markersize=4)
    named = order[:: max(1, math.ceil(len(order) / MOST_TICK_LABELS))]
    ax.set_yticks(row_of[named], [channels["channel"][each] for each in named], parse_math=False, fontsize="small")
    ax.set(xlabel="Time (s)", ylabel="Channel", ylim=(max(len(order), 1) - 0.5, -0.5))
    return ax


def network(ax: "Axes | None", graph: "nx.DiGraph[str]") -> "Axes":
    """Nodes lie where their electrodes do, if each has its own place; otherwise the linked ones lie on a circle."""
    import networkx as nx

    ax = axes(ax)
    places = {node: (data["x"], data["y"]) for node, data in graph.nodes(data=True) if "x" in data}
    if len(set(places.values())) < len(graph):
        graph = graph.edge_subgraph(graph.edges) if graph.number_of_edges() > 0 else graph
        along_chains = reversed(list(nx.dfs_postorder_nodes(graph)))
        places = {node: (x, y) for node, (x, y) in nx.circular_layout(nx.path_graph(along_chains)).items()}
    size = 200
    nx.draw_networkx_nodes(graph, places, ax=ax, node_size=size, node_color="0.9")
    for node, data in graph.nodes(data=True):
        ax.text(*places[node], data["label"], ha="center", va="center", fontsize=7, parse_math=False)
    for kind, colour in COLOURS.items():
        if edges := [(source, target) for source, target, data in graph.edges(data=True) if data["kind"] == kind]:
            nx.draw_networkx_edges(
                graph,
                places,
                edges,
                ax=ax,
                edge_color=colour,
                style=["dotted" if graph.edges[edge].get("doubt") else "solid" for edge in edges],
                node_size=size,
                arrowstyle="-|>" if kind == "excitatory" else "-[",
                connectionstyle="arc3,rad=0.1",
            )
            ax.plot([], [], color=colour, label=kind)
    if graph.number_of_edges() > 0:
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False, fontsize="small")
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()
    return ax
