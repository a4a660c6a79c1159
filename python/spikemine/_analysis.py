"""Significant sequences and the network."""

import html
import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack, cast

import pandas as pd

from spikemine import _core, _plots
from spikemine._analysis_options import DEFAULTS, plain_value
from spikemine._arguments import intervals, label
from spikemine._call import Call, Execution
from spikemine._errors import InputError
from spikemine._recording import RecordingLike, as_recording

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes

# The pandas type of each kind of column, and the one that also holds missing values.
DTYPES: dict[str, tuple[Any, Any]] = {
    "text": (str, str),
    "whole": ("int64", "Int64"),
    "real": ("float64", "float64"),
    "flag": ("bool", "boolean"),
}


class Analysis:
    """What `analyze` found. A notebook shows it as the report. It has the tables of the steps that ran."""

    sequences: pd.DataFrame
    """The rows of sequences.csv, strongest first."""
    links: pd.DataFrame
    """The rows of links.csv, strongest first."""
    artefacts: pd.DataFrame
    """The rows of artefacts.csv: channels that fire at the same instant far too often."""
    controls: pd.DataFrame
    """The rows of controls.csv: how much each repeat with shifted channels found."""
    measures: pd.DataFrame
    """The rows of measures.csv, one for each well."""
    wells: pd.DataFrame
    """A row for each well, as in summary.csv."""
    warnings: list[str]
    run: dict[str, Any]
    """What the analysis ran on, and how long it took."""

    def __init__(self, findings: _core.Findings, how: Execution) -> None:
        self._findings = findings
        self._how = how
        for name, (types, columns) in findings.tables().items():
            setattr(self, name, _frame(types, columns))
        self.warnings = findings.warnings()
        self.run = findings.run()

    def __repr__(self) -> str:
        found = [f"{len(vars(self)[name]):,} {name}" for name in ("sequences", "links") if name in vars(self)]
        return f"<Analysis: {' and '.join(found) or f'{len(self.wells):,} wells'}>"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            hint = "; its step was not among `only`" if name in Analysis.__annotations__ else ""
            raise AttributeError(f"this Analysis has no attribute {name!r}{hint}")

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


def _frame(types: dict[str, str], columns: dict[str, list[Any]]) -> pd.DataFrame:
    """A column has its type even when it has no rows."""
    return pd.DataFrame(
        {name: pd.Series(cells, dtype=DTYPES[types[name]][None in cells]) for name, cells in columns.items()}
    )


def analyze(
    recording: RecordingLike,
    *,
    min_delay_ms: float = DEFAULTS["min_delay_ms"],
    max_delay_ms: float = DEFAULTS["max_delay_ms"],
    alpha: float = DEFAULTS["alpha"],
    min_effect: float = DEFAULTS["min_effect"],
    beam: int = DEFAULTS["beam"],
    exclude_times_s: Iterable[tuple[float, float]] = (),
    exclude_after_triggers_ms: float = DEFAULTS["exclude_after_triggers_ms"],
    controls: int = DEFAULTS["controls"],
    match_spikes: int | None = None,
    seed: int = DEFAULTS["seed"],
    only: str | Iterable[str] | None = None,
    min_spikes_per_min: float = DEFAULTS["min_spikes_per_min"],
    **how: Unpack[Execution],
) -> Analysis:
    """Each well's measures, its significant sequences, its network and its suspected artefacts.

    The keywords are the options of `spikemine analyze`, which docs/analyze-reference.md lists.
    """
    options = {name: plain_value(name, value) for name, value in locals().items() if name in DEFAULTS}
    texts = {name: str(value) for name, value in options.items() if value is not None}
    excluded = options["exclude_times_s"] = intervals("exclude_times_s", exclude_times_s, "[(10, 10.25)]")
    keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
    with Call(how) as call:
        recording = as_recording(recording, how)
        about = {
            "name": recording._name,
            "files": recording._files,
            "warnings": recording._warnings,
            "options_json": json.dumps(options, default=str),
            "command": f"spikemine.analyze(recording, {keywords})",
        }
        return Analysis(_core.analyze(recording._spikes, texts, excluded, about, call), how)
