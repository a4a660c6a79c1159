"""Mining a stream of spikes while it is being made."""

import json
import os
import threading
from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from spikemine import _core
from spikemine._arguments import Label, Labels, label, labels, real
from spikemine._call import Call, Execution
from spikemine._episodes import Engine, episode_texts, search_options
from spikemine._errors import InputError

Event = dict[str, Any]


class Watcher:
    """Takes spikes as they come, and mines the last `window_s` of them at each multiple of `every_s`.

    Each method returns the events since the last call, as the dicts that `spikemine watch` writes as JSON. An
    occurrence of one of the `episodes` is returned by the call that makes it certain. Windows are mined on another
    thread, and come with a later call.

    A spike may be up to `max_lateness_ms` behind the newest before it. Times are seconds, or sample numbers if there is
    a `sample_rate`. `record` names a new CSV file for every spike. If the mining falls behind, a `live` watcher skips
    windows and says so, and any other makes `push` wait. The remaining arguments are those of `mine`.
    """

    def __init__(
        self,
        *,
        gaps_ms: Iterable[tuple[float, float]],
        min_count: int,
        window_s: float = 60,
        every_s: float = 1,
        episodes: str | Iterable[str] = (),
        max_lateness_ms: float = 50,
        sample_rate: float | None = None,
        record: str | os.PathLike[str] | None = None,
        live: bool = True,
        max_size: int | None = None,
        repeats: bool = False,
        max_episodes: int = 100_000,
        engine: Engine = "auto",
        preelim: bool = True,
        **how: Unpack[Execution],
    ) -> None:
        options = search_options(gaps_ms, min_count, max_size, repeats, max_episodes, engine, preelim) | {
            "window_s": str(window_s),
            "every_s": str(every_s),
            "episodes": episode_texts(episodes),
            "max_lateness_ms": str(max_lateness_ms),
            "sample_rate": None if sample_rate is None else real("sample_rate", sample_rate),
            "record": record,
            "live": bool(live),
        }
        self._call = Call(how)
        self._watcher = _core.Watcher(options, self._call)
        self._ids: dict[tuple[str, str], int] = {}
        self._lock = threading.Lock()

    def push(self, times: ArrayLike, channels: Labels, well: Label = "") -> list[Event]:
        """Adds spikes of one well, with a channel for each time or one channel for all."""
        try:
            numbers = np.ascontiguousarray(times, dtype=np.float64)
        except (TypeError, ValueError):
            raise InputError("times must be numbers") from None
        if numbers.ndim != 1:
            raise InputError(f"times has the shape {numbers.shape}, but must be a list")
        names = labels(channels.tolist() if isinstance(channels, np.ndarray) else channels)
        place = label(well)
        with self._lock:
            ids = np.array([self._id_of(name, place) for name in names], dtype=np.uint32)
            self._watcher.push(numbers, ids.repeat(len(numbers)) if len(ids) == 1 else ids, self._call)
            return self.poll()

    def advance_to(self, time: float) -> list[Event]:
        """Moves the clock as a spike at `time` would, so that events come in a silence too."""
        with self._lock:
            self._watcher.advance_to(real("time", time), self._call)
            return self.poll()

    def poll(self) -> list[Event]:
        """Only returns the events."""
        return [json.loads(line) for line in self._watcher.take_lines().splitlines()]

    def finish(self) -> list[Event]:
        """Ends the stream, and waits for the windows up to the one with the last spike."""
        with self._lock:
            self._watcher.finish(self._call)
            return self.poll()

    def _id_of(self, name: str, well: str) -> int:
        if (name, well) not in self._ids:
            self._ids[name, well] = self._watcher.channel(name, well)
        return self._ids[name, well]
