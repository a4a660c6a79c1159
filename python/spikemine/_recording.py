"""Recordings, and the ways to get one."""

import numbers
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from spikemine import _core, _plots
from spikemine._arguments import MOST_32, Labels, choice, labels, whole, whole_or_none
from spikemine._arrays import is_sorting, take_apart
from spikemine._call import Call, Execution, Progress
from spikemine._errors import InputError
from spikemine._pickles import Pickled
from spikemine._read_options import read_options

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Recording(Pickled, module="spikemine"):
    """Spikes on labelled channels, in whole nanoseconds. `read` and `generate` make one, and it never changes."""

    _spikes: _core.Spikes
    _name: str
    _files: list[str]
    _warnings: list[str]
    _read_as: dict[str, str]

    def __init__(
        self,
        spikes: _core.Spikes,
        name: str,
        files: Iterable[str | Path] = (),
        warnings: Iterable[str] = (),
        read_as: Mapping[str, str] | None = None,
    ) -> None:
        self._spikes = spikes
        self._name = name
        self._files = [str(file) for file in files]
        self._warnings = list(warnings)
        self._read_as = dict(read_as or {})

    def __len__(self) -> int:
        """The number of spikes."""
        return len(self._spikes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recording) and self._spikes.equals(other._spikes)

    def __repr__(self) -> str:
        times = self._spikes.times_ns()
        wells = f" in {len(self.wells)} wells" if len(self.wells) > 1 else ""
        span = f", from {times[0] / 1e9:g} to {times[-1] / 1e9:g} s" if len(self) > 0 else ""
        return f"<Recording: {len(self):,} spikes on {len(self.channels):,} channels{wells}{span}>"

    @property
    def info(self) -> dict[str, Any]:
        """The figures of `spikemine info`, under its JSON keys; for a file, also its format, columns and time unit."""
        return self._read_as | self._spikes.summary()

    @property
    def channels(self) -> pd.DataFrame:
        """A row for each channel, silent ones too: well, channel, spikes, x_um, y_um, quality and rate_hz."""
        types = {"spikes": "int64", "x_um": "float64", "y_um": "float64", "rate_hz": "float64"}
        return pd.DataFrame(self._spikes.channels()).astype(types)

    @property
    def wells(self) -> list[str]:
        """The wells of a plate; none when the recording is one culture."""
        return self._spikes.wells()

    @property
    def plate_map(self) -> pd.DataFrame:
        """What the file says of its wells: a row for each, with `well` and then texts such as treatment and dose."""
        facts: dict[str, dict[str, str]] = {}
        for well, name, value in self._spikes.plate_map():
            facts.setdefault(well, {"well": well}).setdefault(name, value)
        return pd.DataFrame(list(facts.values()) or {"well": []})

    @property
    def invalid_times(self) -> pd.DataFrame:
        """A row for each interval that the file marks as invalid or unobserved: start_s and end_s."""
        return pd.DataFrame(self._spikes.invalid_times(), columns=["start_s", "end_s"], dtype="float64")

    def to_frame(self) -> pd.DataFrame:
        """A row for each spike, in order of time: time_s, channel and well."""
        channels, ids = self.channels, self._spikes.channel_ids()
        texts = {name: pd.Categorical(channels[name], channels[name].unique())[ids] for name in ("channel", "well")}
        return pd.DataFrame({"time_s": self._spikes.times_ns() / 1e9, **texts})

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the CSV of `spikemine convert`, which reads back as exactly this recording."""
        if Path(path).suffix.lower() != ".csv":
            raise InputError(f"a recording is written as plain CSV; name the file .csv, not {Path(path).name!r}")
        with Call() as call:
            self._spikes.write(path, self._files, call)

    def plot_raster(
        self,
        ax: "Axes | None" = None,
        *,
        from_s: float | None = None,
        to_s: float | None = None,
        episode: str | None = None,
    ) -> "Axes":
        """Draws a tick for each spike, on new Matplotlib axes if none are given, and joins those of `episode`."""
        shown = read(self, from_s=from_s, to_s=to_s)._spikes
        with Call() as call:
            found = _core.occurrences(self._spikes, [] if episode is None else labels(episode), call)
        return _plots.raster(ax, shown, found, from_s, to_s)


class GeneratedRecording(Recording, module="spikemine"):
    """A recording from `generate`."""

    planted: pd.DataFrame
    """The chains that were planted: each `episode` has a count of at least its `occurrences`."""


class Sorting(Protocol):
    """A SpikeInterface sorting."""

    def get_unit_spike_train(self, *args: Any, **kwargs: Any) -> Any: ...


RecordingLike = (
    Recording
    | str
    | os.PathLike[str]
    | Mapping[Any, ArrayLike]
    | tuple[ArrayLike, ArrayLike]
    | pd.DataFrame
    | Iterable[np.ndarray[Any, Any]]
    | Sorting
)
"""What `read` takes, and every function that needs a recording."""


def read(
    source: RecordingLike,
    *,
    format: str | None = None,
    columns: Mapping[str, Hashable] | Sequence[str] | None = None,
    variables: str | Sequence[str] | None = None,
    time_unit: Literal["s", "ms", "us", "ns"] | None = None,
    sample_rate: float | None = None,
    encoding: str | None = None,
    pool_units: bool = False,
    segment: str | int | None = None,
    groups: Literal["wells", "together"] | None = None,
    channels: Labels | None = None,
    exclude_channels: Labels | None = None,
    wells: Labels | None = None,
    units: Labels | None = None,
    from_s: float | None = None,
    to_s: float | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Recording:
    """Makes a recording, or picks a part of one.

    `source` is the path of a file or a folder, a dict of channel to times, a tuple (times, channels), a pandas frame, a
    list of Neo SpikeTrains, a SpikeInterface sorting or a `Recording`. Bare numbers in memory are seconds, unless
    `time_unit` or `sample_rate` says otherwise.

    `columns` names those of a table, as {"time": "t", "channel": "cell"}; `format`, `variables`, `encoding` (of
    text) and `pool_units` (an electrode's sorted units stay one train) are for files.
    Where the clock starts again, `segment` is the trial or recording to read, or "apart" for a well each. `groups` says
    whether electrode groups are separate cultures. Both are for files and sortings.
    The rest select: by channel, by well, by a sorter's label such as "good" (`units`), and from_s <= time < to_s.
    """
    options = read_options(
        {name: value for name, value in locals().items() if name not in ("source", "threads", "progress")}
    )

    def is_number(value: object) -> bool:
        return isinstance(value, numbers.Real) and not isinstance(value, bool)

    def given(names: Iterable[str]) -> list[str]:
        # A time of 0 is a choice too.
        return [name for name in names if options[name] or is_number(options[name])]

    def refuse(names: Iterable[str], reason: str) -> None:
        if refused := given(names):
            raise InputError(f"{refused[0]} {reason}; leave it out")

    with Call({"threads": threads, "progress": progress}) as call:
        if isinstance(source, str | os.PathLike):
            spikes, files, read_as = _core.read_file(source, options, call)
            return Recording(spikes, str(Path(source).absolute()), files, call.warnings, read_as)
        refuse(["format", "variables", "encoding", "pool_units"], "is for files")
        if not is_sorting(source):
            refuse(["segment", "groups"], "is for files and sortings")
        if not isinstance(source, pd.DataFrame):
            refuse(["columns"], "is for files and frames")
        elif columns is not None and not isinstance(columns, Mapping):
            raise InputError("for a frame, columns must be a dict such as {'time': 't', 'channel': 'cell'}")
        if isinstance(source, Recording):
            refuse(["time_unit", "sample_rate"], "cannot change a recording that has been read")
            if not given(options):
                return source
            part = source._spikes.select(options, call)
            return Recording(part, source._name, source._files, source._warnings, source._read_as)
        name, listed, parts, states_wells, doubts = take_apart(
            source, columns if isinstance(columns, Mapping) else {}, str(options["segment"]), str(options["groups"])
        )
        if any(each.unit for each in parts):
            refuse(["time_unit", "sample_rate"], f"is for bare numbers, and the times of {name} have a unit")
        for doubt in doubts:
            call.warn(doubt)
        spikes = _core.read_arrays(name, listed, parts, states_wells, options | {"segment": "", "groups": ""}, call)
        return Recording(spikes, "Spikes from Python", (), call.warnings)


def as_recording(source: RecordingLike, how: Execution) -> Recording:
    if isinstance(source, Recording):
        return source
    return read(source, threads=how.get("threads"), progress=how.get("progress"))


def generate(
    kind: Literal["sym26", "culture"], *, seed: int = 1, channels: int | None = None, duration_s: float | None = None
) -> GeneratedRecording:
    """Makes a recording with chains of spikes planted in it; the same seed gives the same one.

    "sym26" has 26 channels and lasts a minute. A "culture" bursts, and by default has 60 channels for 30 minutes.
    """
    choice("kind", kind, ("sym26", "culture"))
    if kind == "sym26" and (channels is not None or duration_s is not None):
        raise InputError("sym26 always has 26 channels and lasts 60 s; channels and duration_s are for culture")
    options = {
        "seed": whole("seed", seed),
        "channels": whole_or_none("channels", channels, 0, MOST_32),
        "duration_s": duration_s,
    }
    with Call() as call:
        spikes, chains = _core.generate(kind, options, call)
    made = GeneratedRecording(spikes, f"{kind}, seed {seed}")
    made.planted = pd.DataFrame(
        [(" (0,5] ".join(chain), occurrences) for chain, occurrences in chains], columns=["episode", "occurrences"]
    )
    return made
