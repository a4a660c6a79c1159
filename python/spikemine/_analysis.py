"""Significant sequences and the network."""

import html
import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack, cast

import pandas as pd

from spikemine import _core, _plots
from spikemine._arguments import intervals, label, real, whole, whole_or_none
from spikemine._call import Call, Execution
from spikemine._errors import InputError
from spikemine._recording import RecordingLike, as_recording

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes

TEXT_COLUMNS = {"well", "episode", "delays_ms", "source", "target", "kind", "first", "second", "status", "message"}
REAL_COLUMNS = {"effect", "log10_p", "delay_ms", "expected", "share", "duration_s", "mean_rate_hz", "density"}


class Analysis:
    """What `analyze` found. A notebook shows it as the report."""

    sequences: pd.DataFrame
    """The rows of sequences.csv, strongest first."""
    links: pd.DataFrame
    """The rows of links.csv, strongest first."""
    artefacts: pd.DataFrame
    """The rows of artefacts.csv: channels that fire at the same instant far too often."""
    controls: pd.DataFrame
    """The rows of controls.csv: how much each repeat with shifted channels found."""
    wells: pd.DataFrame
    """A row for each well, as in summary.csv."""
    warnings: list[str]
    run: dict[str, Any]
    """What the analysis ran on, and how long it took."""

    def __init__(self, findings: _core.Findings, how: Execution) -> None:
        self._findings = findings
        self._how = how
        for name, columns in findings.tables().items():
            setattr(self, name, pd.DataFrame({column: _typed(column, cells) for column, cells in columns.items()}))
        self.warnings = findings.warnings()
        self.run = findings.run()

    def __repr__(self) -> str:
        return f"<Analysis: {len(self.sequences):,} sequences and {len(self.links):,} links>"

    def _repr_html_(self) -> str:
        # The frame keeps the report's style and scripts apart from the notebook's.
        return (
            '<iframe title="spikemine report" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: 800px; border: 0" srcdoc="{html.escape(self.to_html())}"></iframe>'
        )

    def to_html(self) -> str:
        """The text of report.html."""
        with Call(self._how) as call:
            return self._findings.html(call)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the files of `spikemine analyze` into `folder`, which is made if need be."""
        with Call(self._how) as call:
            self._findings.save(folder, call)

    def to_networkx(self) -> "nx.DiGraph[str]":
        """The graph of network.graphml: a node for each channel, and an edge for each link."""
        import networkx as nx

        return cast("nx.DiGraph[str]", nx.parse_graphml(self._findings.graphml()))

    def plot_network(self, ax: "Axes | None" = None, *, well: str | None = None) -> "Axes":
        """Draws the links, on new Matplotlib axes if none are given. Of a plate, it draws one `well`."""
        wells = list(self.wells["well"])
        chosen = label(well) if well is not None else wells[0] if len(wells) == 1 else None
        if chosen not in wells:
            known = f"name one of {', '.join(wells)}" if any(wells) else "the recording has no wells"
            raise InputError(f"well is {well!r}; {known}")
        graph = self.to_networkx()
        graph.remove_nodes_from([node for node, data in graph.nodes(data=True) if data.get("well", "") != chosen])
        return _plots.network(ax, graph)


def _typed(column: str, cells: list[Any]) -> "pd.Series[Any]":
    """A column has its type even when it has no rows."""
    return pd.Series(cells, dtype=str if column in TEXT_COLUMNS else "float64" if column in REAL_COLUMNS else "int64")


def analyze(
    recording: RecordingLike,
    *,
    min_delay_ms: float = 1,
    max_delay_ms: float = 25,
    alpha: float = 0.05,
    min_effect: float = 1.4,
    beam: int = 2048,
    exclude_times_s: Iterable[tuple[float, float]] = (),
    exclude_after_triggers_ms: float = 0,
    controls: int = 0,
    match_spikes: int | None = None,
    seed: int = 1,
    **how: Unpack[Execution],
) -> Analysis:
    """Each well's significant sequences, its network and its suspected artefacts.

    `alpha` is the chance of any false finding in a well, and a finding is at least `min_effect` times as frequent as
    expected, or as rare. `beam` sequences of each size are extended. `controls` repeats the analysis with each channel
    shifted, and `match_spikes` thins each well to that many spikes; `seed` decides both.
    """
    options = {
        "min_delay_ms": min_delay_ms,
        "max_delay_ms": max_delay_ms,
        "alpha": real("alpha", alpha),
        "min_effect": real("min_effect", min_effect),
        "beam": whole("beam", beam),
        "exclude_times_s": intervals("exclude_times_s", exclude_times_s, "[(10, 10.25)]"),
        "exclude_after_triggers_ms": exclude_after_triggers_ms,
        "controls": whole("controls", controls, 0, 10_000),
        "match_spikes": whole_or_none("match_spikes", match_spikes),
        "seed": whole("seed", seed),
    }
    with Call(how) as call:
        recording = as_recording(recording, how)
        about = {
            "name": recording._name,
            "files": recording._files,
            "warnings": recording._warnings,
            "options_json": json.dumps(options, default=str),
            "command": f"spikemine.analyze(recording, {', '.join(f'{key}={value}' for key, value in options.items())})",
        }
        return Analysis(_core.analyze(recording._spikes, options, about, call), how)
