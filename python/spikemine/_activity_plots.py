"""Drawings of bursts, synchrony and order, from the tables of one well."""

import math
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from spikemine._errors import InputError
from spikemine._plots import MOST_TICK_LABELS, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ORDER_COLOURS = ["#0072b2", "#009e73", "#cc79a7", "#e69f00"]


def _name_ticks(set_ticks: Callable[..., Any], names: Sequence[str], **style: Any) -> None:
    every = max(1, math.ceil(len(names) / MOST_TICK_LABELS))
    set_ticks(range(0, len(names), every), names[::every], parse_math=False, fontsize="small", **style)


def shade(ax: "Axes", bursts: pd.DataFrame) -> "Axes":
    colours = [ORDER_COLOURS[order - 1] for order in bursts["order"].fillna(1)]
    spans = list(zip(bursts["start_s"], bursts["duration_s"], strict=True))
    ax.broken_barh(spans, (-0.5, max(ax.get_ylim()) + 0.5), facecolors=colours, alpha=0.2, linewidth=0)
    return ax


def mean_burst(ax: "Axes | None", bins: pd.DataFrame) -> "Axes":
    ax = axes(ax)
    time, rate, sd = bins["time_ms"], bins["rate_hz"], bins["rate_sd_hz"]
    (line,) = ax.plot(time, rate)
    ax.fill_between(time, (rate - sd).clip(lower=0), rate + sd, color=line.get_color(), alpha=0.16, linewidth=0)
    ax.set(xlabel="Time from the burst's onset (ms)", ylabel="Spikes/s, all electrodes")
    return ax


def sttc(ax: "Axes | None", channels: list[str], pairs: pd.DataFrame) -> "Axes":
    ax = axes(ax)
    first, second = (pd.Index(channels).get_indexer(pd.Index(pairs[end])) for end in ("first", "second"))
    matrix = np.full((max(1, len(channels)),) * 2, np.nan)
    matrix[first, second] = matrix[second, first] = pairs["sttc"]
    ax.figure.colorbar(ax.imshow(matrix, vmin=0, interpolation="nearest"), ax=ax, label="STTC")
    _name_ticks(ax.set_xticks, channels, rotation=90)
    _name_ticks(ax.set_yticks, channels)
    return ax


def latencies(ax: "Axes | None", channels: pd.DataFrame) -> "Axes":
    ax = axes(ax)
    places, titles = channels[["x_um", "y_um"]], ("x (µm)", "y (µm)")
    if places.isna().any(axis=None):
        places = channels["channel"].str.extract(r"^[A-Z]\d+_(\d)(\d)$").astype(float)
        titles = ("Electrode column", "Electrode row")
    if places.isna().any(axis=None):
        ranked = channels.dropna(subset="latency_ms").sort_values("latency_ms")
        ax.hlines(range(len(ranked)), ranked["latency_low_ms"], ranked["latency_high_ms"], color="0.5")
        ax.plot(ranked["latency_ms"], range(len(ranked)), "o", markersize=4)
        _name_ticks(ax.set_yticks, list(ranked["channel"]))
        ax.set(xlabel="Latency (ms)", ylabel="Channel", ylim=(max(1, len(ranked)) - 0.5, -0.5))
        return ax
    x, y = places.to_numpy().T
    size = min(300, 6000 / max(1, len(channels)))
    ax.scatter(x, y, size / 3, facecolors="none", edgecolors="0.75")
    ax.figure.colorbar(ax.scatter(x, y, size, channels["latency_ms"]), ax=ax, label="Latency (ms)")
    ax.set(xlabel=titles[0], ylabel=titles[1], aspect="equal")
    ax.locator_params(integer=True)
    return ax


def plate(ax: "Axes | None", values: "pd.Series[float]", heading: str) -> "Axes":
    names = [re.fullmatch(r"([A-Z])(\d{1,2})", well) for well in values.index]
    places = [(ord(name[1]) - ord("A"), int(name[2]) - 1) for name in names if name and int(name[2]) > 0]
    if len(set(places)) < len(names):
        raise InputError("a plate map needs wells with names such as B3")
    rows, columns = np.transpose(places)
    grid = np.full((rows.max() + 1, columns.max() + 1), np.nan)
    grid[rows, columns] = values
    ax = axes(ax)
    ax.figure.colorbar(ax.imshow(grid), ax=ax, label=heading)
    _name_ticks(ax.set_xticks, [str(column + 1) for column in range(grid.shape[1])])
    _name_ticks(ax.set_yticks, [chr(ord("A") + row) for row in range(grid.shape[0])])
    return ax
