"""Each well's measures, its significant sequences and its network."""

import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack, cast

import pandas as pd

from spikemine import _activity_plots, _core, _plots
from spikemine._analysis_options import DEFAULTS, plain_value
from spikemine._arguments import choice, intervals, label
from spikemine._batch import Batch, FilePath, also_for_batches, analyze_batch, is_batch
from spikemine._call import Call, Execution
from spikemine._errors import InputError
from spikemine._frames import framed_page, typed_frame
from spikemine._pickles import Pickled
from spikemine._read_options import read_options
from spikemine._recording import RecordingLike, read

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes


class Analysis(Pickled, module="spikemine"):
    """What `analyze` found. A notebook shows it as the report. It has the tables of the steps that ran."""

    sequences: pd.DataFrame
    """The rows of sequences.csv, strongest first."""
    links: pd.DataFrame
    """The rows of links.csv, strongest first."""
    artefacts: pd.DataFrame
    """The rows of artefacts.csv: channels that fire at the same instant far too often."""
    controls: pd.DataFrame
    """The rows of controls.csv: how much each repeat with shifted channels found."""
    wiring: pd.DataFrame
    """The rows of wiring.csv: each well's link method, its shared modes, and how its links repeat between halves."""
    measures: pd.DataFrame
    """The rows of measures.csv, one for each well."""
    channels: pd.DataFrame
    """The rows of channels.csv: each channel's rate, bursts, synchrony and latency."""
    bursts: pd.DataFrame
    """The rows of bursts.csv. Those of the network have an empty `channel`."""
    network_spikes: pd.DataFrame
    """The rows of network_spikes.csv."""
    pairs: pd.DataFrame
    """The rows of pairs.csv: the STTC of each pair of channels."""
    orders: pd.DataFrame
    """The rows of orders.csv: each channel's place in each order of its well."""
    mean_burst: pd.DataFrame
    """The rows of mean_burst.csv: the rate in each well's mean network burst."""
    excluded: pd.DataFrame
    """The rows of excluded.csv: the times that were left out, and why."""
    wells: pd.DataFrame
    """A row for each well, as in summary.csv."""
    warnings: list[str]
    run: dict[str, Any]
    """What the analysis ran on, and how long it took."""
    _tables: list[str]
    _spikes: _core.Spikes
    _inputs: list[str]
    """The files that were read, which no result may replace."""
    _headings: dict[str, str]
    """Of the measures that are numbers."""
    _files: dict[str, bytes]
    """What `save` writes. Only an unpickled analysis has these, in place of the library's findings."""

    def __init__(self, findings: _core.Findings, inputs: list[str], how: Execution) -> None:
        self._findings: _core.Findings | None = findings
        self._how = how
        self._tables = findings.table_names()
        self._spikes = findings.spikes()
        self._inputs = inputs
        types, headings, _ = findings.table("measures") if "measures" in self._tables else ({}, {}, {})
        self._headings = {name: headings[name] for name, kind in types.items() if kind != "text"}
        self.warnings = findings.warnings()
        self.run = findings.run()

    def _kept(self) -> dict[str, Any]:
        """All that it can serve. `_how` stays behind, as it may hold a function and is about this machine."""
        frames = {name: getattr(self, name) for name in self._tables}
        kept: dict[str, Any] = vars(self) | frames | {"_findings": None, "_how": {}}
        if self._findings is not None:
            with tempfile.TemporaryDirectory() as folder:
                self.save(folder)
                kept["_files"] = {file.name: file.read_bytes() for file in sorted(Path(folder).iterdir())}
        return kept

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        self._findings, self._how = None, {}
        if "report.html" not in self._files or not all(isinstance(text, bytes) for text in self._files.values()):
            raise InputError("the pickled Analysis is damaged: one of its files is not there")

    def _needed(self) -> Iterable[str]:
        return ["warnings", "run", "_tables", "_spikes", "_inputs", "_headings", "_files", *self._tables]

    def __repr__(self) -> str:
        found = [f"{len(getattr(self, name)):,} {name}" for name in ("sequences", "links") if name in self._tables]
        return f"<Analysis: {' and '.join(found) or f'{len(self.wells):,} wells'}>"

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *self._tables}

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            # A table may have millions of rows, so it becomes a frame when it is first asked for.
            if name in vars(self).get("_tables", ()):
                types, _, columns = self._findings.table(name)
                return vars(self).setdefault(name, typed_frame(types, columns))
            hint = "; its step was not among `only`" if name in Analysis.__annotations__ else ""
            raise AttributeError(f"this Analysis has no attribute {name!r}{hint}")

    def _repr_html_(self) -> str:
        return framed_page("report", self.to_html())

    def to_html(self) -> str:
        """The text of report.html."""
        if self._findings is None:
            return self._files["report.html"].decode(errors="backslashreplace")
        with Call(self._how) as call:
            return self._findings.html(call)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the files of `spikemine analyze` into `folder`, which is made if need be."""
        with Call(self._how) as call:
            if self._findings is None:
                _core.save_result_files(self._files, folder, self._inputs, call)
            else:
                self._findings.save(folder, call)

    def to_networkx(self) -> "nx.DiGraph[str]":
        """The graph of network.graphml: a node for each channel, and an edge for each link."""
        import networkx as nx

        if self._findings is not None:
            text = self._findings.graphml()
        elif "network.graphml" in self._files:
            text = self._files["network.graphml"].decode(errors="backslashreplace")
        else:
            raise InputError("the network needs the step links, which did not run")
        return cast("nx.DiGraph[str]", nx.parse_graphml(text))

    def plot_network(self, ax: "Axes | None" = None, *, well: str | None = None) -> "Axes":
        """Draws the links, dotted if in doubt, on new Matplotlib axes if none are given; of a plate, one `well`."""
        chosen = self._well(well)
        graph = self.to_networkx()
        graph.remove_nodes_from([node for node, data in graph.nodes(data=True) if data.get("well", "") != chosen])
        return _plots.network(ax, graph)

    def plot_bursts(
        self,
        ax: "Axes | None" = None,
        *,
        well: str | None = None,
        from_s: float | None = None,
        to_s: float | None = None,
    ) -> "Axes":
        """Draws the raster, with the network bursts shaded."""
        bursts = self._rows(self.bursts, well)
        ax = _plots.raster(ax, self._spikes, [], from_s, to_s, self._well(well))
        return _activity_plots.shade(ax, bursts[bursts["channel"] == ""])

    def plot_mean_burst(self, ax: "Axes | None" = None, *, well: str | None = None) -> "Axes":
        """Draws the rate in the mean network burst, with a band of one SD."""
        return _activity_plots.mean_burst(ax, self._rows(self.mean_burst, well))

    def plot_sttc(self, ax: "Axes | None" = None, *, well: str | None = None) -> "Axes":
        """Draws the STTC of every pair of channels."""
        pairs, channels = self._rows(self.pairs, well), self._rows(self.channels, well)
        if pairs.empty and channels["sttc"].notna().any():
            raise InputError("the pairs of so many channels are listed only with all_pairs=True")
        return _activity_plots.sttc(ax, list(channels["channel"][channels["spikes"] > 0]), pairs)

    def plot_latencies(self, ax: "Axes | None" = None, *, well: str | None = None, order: int = 1) -> "Axes":
        """Draws when each electrode joins the bursts of one `order`: on the array if its places are known."""
        orders, channels = self._rows(self.orders, well), self._rows(self.channels, well)
        if order != 1:
            if order not in set(orders["order"]):
                raise InputError(f"order is {order!r}, but the well has {orders['order'].nunique()}")
            channels = channels[["well", "channel", "x_um", "y_um"]].merge(orders[orders["order"] == order], how="left")
        return _activity_plots.latencies(ax, channels)

    def plot_plate(self, ax: "Axes | None" = None, *, measure: str = "sttc") -> "Axes":
        """Draws one column of `measures` on the plate."""
        if not self._headings:
            raise InputError("the plate map needs the step measures, which did not run")
        choice("measure", measure, list(self._headings))
        values = self.measures.set_index("well")[measure].astype(float)
        return _activity_plots.plate(ax, values, self._headings[measure])

    def _well(self, well: str | None) -> str:
        wells = list(self.wells["well"])
        chosen = label(well) if well is not None else wells[0] if len(wells) == 1 else None
        if chosen is None or chosen not in wells:
            known = f"name one of {', '.join(wells)}" if any(wells) else "the recording has no wells"
            raise InputError(f"well is {well!r}; {known}")
        return chosen

    def _rows(self, table: pd.DataFrame, well: str | None) -> pd.DataFrame:
        return table[table["well"] == self._well(well)]


@also_for_batches
def analyze(
    recording: RecordingLike,
    *,
    min_delay_ms: float = DEFAULTS["min_delay_ms"],
    max_delay_ms: float = DEFAULTS["max_delay_ms"],
    alpha: float = DEFAULTS["alpha"],
    min_effect: float = DEFAULTS["min_effect"],
    beam: int = DEFAULTS["beam"],
    exclude_times_s: Iterable[tuple[float, float]] | FilePath = (),
    exclude_after_triggers_ms: float = DEFAULTS["exclude_after_triggers_ms"],
    controls: int = DEFAULTS["controls"],
    match_spikes: int | None = None,
    seed: int = DEFAULTS["seed"],
    only: str | Iterable[str] | None = None,
    min_spikes_per_min: float = DEFAULTS["min_spikes_per_min"],
    span_s: tuple[float, float] | None = None,
    keep_noise: bool = False,
    burst_method: Literal["max-gap", "max-interval"] | None = None,
    burst_gap_ms: float = DEFAULTS["burst_gap_ms"],
    burst_spikes: int = DEFAULTS["burst_spikes"],
    max_interval: tuple[float, float, float, float, int] | None = None,
    network_burst_method: Literal["max-gap", "rate"] | None = None,
    network_burst_gap_ms: float = DEFAULTS["network_burst_gap_ms"],
    network_burst_spikes: int | None = None,
    network_burst_percent: float | None = None,
    network_burst_ratio: float = DEFAULTS["network_burst_ratio"],
    network_burst_smoothing_ms: float = DEFAULTS["network_burst_smoothing_ms"],
    network_spike_bin_ms: float = DEFAULTS["network_spike_bin_ms"],
    network_spike_electrodes: int | None = None,
    sttc_window_ms: float = DEFAULTS["sttc_window_ms"],
    sttc_shifts: int | None = None,
    sttc_alpha: float = DEFAULTS["sttc_alpha"],
    all_pairs: bool = False,
    order_min_sd_ms: float = DEFAULTS["order_min_sd_ms"],
    link_method: Literal["model", "window"] | None = None,
    reading: Mapping[str, Any] | None = None,
    output: FilePath | None = None,
    layout: FilePath | None = None,
    **how: Unpack[Execution],
) -> Analysis | Batch:
    """Each well's measures, its significant sequences, its network and its suspected artefacts.

    The keywords are the options of `spikemine analyze`, which docs/analyze-reference.md lists.
    With `output`, a folder or a list of files is analysed as a `Batch` into that folder, and `layout` names a file.
    So may `exclude_times_s`, whose rows can then name recordings. `reading` has keywords of `read`, for them all.
    """
    options = {name: plain_value(name, value) for name, value in locals().items() if name in DEFAULTS}
    texts = {name: str(value) for name, value in options.items() if value is not None}
    if isinstance(exclude_times_s, str | os.PathLike):
        excluded, times_file = [], os.fspath(exclude_times_s)
    else:
        excluded, times_file = intervals("exclude_times_s", exclude_times_s, "[(10, 10.25)]"), None
    options["exclude_times_s"] = excluded if times_file is None else times_file
    if reading is not None and not isinstance(reading, Mapping):
        raise InputError("reading must be a dict of the keywords of read, such as {'sample_rate': 20000}")
    checked_reading = read_options(reading or {})
    if reading:
        options["reading"] = dict(reading)
    keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
    with Call(how) as call:
        if is_batch(recording, output, layout):
            about: dict[str, Any] = {
                "options_json": json.dumps(options, default=str),
                "command": f"spikemine.analyze(paths, {keywords})",
                "reading": checked_reading,
                "exclude_times": times_file,
            }
            return analyze_batch(recording, output, layout, texts, excluded, about, call)
        if times_file is not None:
            raise InputError("exclude_times_s must be a list of pairs, such as [(10, 10.25)]; a file is for a batch")
        recording = read(recording, **(reading or {}), threads=how.get("threads"), progress=how.get("progress"))
        about = {
            "name": recording._name,
            "files": recording._files,
            "warnings": recording._warnings,
            "options_json": json.dumps(options, default=str),
            "command": f"spikemine.analyze(recording, {keywords})",
        }
        return Analysis(_core.analyze(recording._spikes, texts, excluded, about, call), recording._files, how)
