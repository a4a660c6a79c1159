"""Mining and counting."""

from collections.abc import Iterable
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd

from spikemine import _core
from spikemine._arguments import intervals, labels, whole, whole_or_none
from spikemine._call import Call, Execution
from spikemine._recording import Recording, RecordingLike, as_recording

OCCURRENCE_COLUMNS = ["well", "episode", "occurrence", "position", "channel", "time_s"]

Engine = Literal["auto", "lists", "ptpe", "mtpe", "hybrid"]


def mine(
    recording: RecordingLike,
    *,
    gaps_ms: Iterable[tuple[float, float]],
    min_count: int,
    max_size: int | None = None,
    repeats: bool = False,
    max_episodes: int = 10_000_000,
    engine: Engine = "auto",
    preelim: bool = True,
    **how: Unpack[Execution],
) -> pd.DataFrame:
    """Every episode with at least `min_count` occurrences of which no two overlap.

    Each gap of an episode is one of the windows `gaps_ms`: (0, 5) means 0 < delay <= 5 ms. A channel appears once in
    an episode unless `repeats` is set. A search that finds more than `max_episodes` raises `LimitError`.

    The frame has the columns well, episode, size and count, and is sorted by size, then count descending, then episode.
    Its `attrs["run"]` says what the search ran on, and `attrs["levels"]` has a dict of the work for each size.
    """
    options = search_options(gaps_ms, min_count, max_size, repeats, max_episodes, engine, preelim)
    with Call(how) as call:
        recording = as_recording(recording, how)
        found = _core.mine(recording._spikes, options, call)
    frame = _episodes_frame(recording, found)
    frame.attrs["levels"] = pd.DataFrame(found["levels"]).to_dict("records")
    return frame


def count(recording: RecordingLike, episodes: str | Iterable[str], **how: Unpack[Execution]) -> pd.DataFrame:
    """Counts episodes such as "A (0,5] B (5,10] C", in each well that has their channels.

    The frame is like that of `mine`, in the order given.
    """
    with Call(how) as call:
        recording = as_recording(recording, how)
        return _episodes_frame(recording, _core.count(recording._spikes, episode_texts(episodes), call))


def occurrences(recording: RecordingLike, episodes: str | Iterable[str], **how: Unpack[Execution]) -> pd.DataFrame:
    """The spikes that make up each count.

    The frame has a row for each: well, episode, occurrence and position (both from 1), channel and time_s.
    """
    with Call(how) as call:
        recording = as_recording(recording, how)
        found = _core.occurrences(recording._spikes, episode_texts(episodes), call)
    channels = recording.channels
    wells, names = channels["well"].to_numpy(), channels["channel"].to_numpy()
    frames = []
    for episode, ids, times in found:
        occurrence, position = np.divmod(np.arange(len(times)), len(ids))
        columns = (wells[ids[0]], episode, occurrence + 1, position + 1, names[ids][position], times / 1e9)
        frames.append(pd.DataFrame(dict(zip(OCCURRENCE_COLUMNS, columns, strict=True))))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=OCCURRENCE_COLUMNS)


def search_options(
    gaps_ms: Iterable[tuple[float, float]],
    min_count: int,
    max_size: int | None,
    repeats: bool,
    max_episodes: int,
    engine: str,
    preelim: bool,
) -> dict[str, Any]:
    return {
        "gaps": [f"{low}:{high}" for low, high in intervals("gaps_ms", gaps_ms, "[(0, 5)]")],
        "min_count": whole("min_count", min_count),
        "max_size": whole_or_none("max_size", max_size),
        "repeats": bool(repeats),
        "max_episodes": whole("max_episodes", max_episodes),
        "engine": str(engine),
        "preelim": bool(preelim),
    }


def episode_texts(episodes: str | Iterable[str]) -> list[str]:
    """The frame of `mine` stands for its episodes."""
    return labels(episodes["episode"].unique() if isinstance(episodes, pd.DataFrame) else episodes)


def _episodes_frame(recording: Recording, found: dict[str, Any]) -> pd.DataFrame:
    wells = recording.channels["well"].to_numpy()[found["first_channel"]]
    texts = pd.DataFrame({"well": wells, "episode": found["episode"]}, dtype=str)
    frame = texts.assign(size=found["size"], count=found["count"])
    frame.attrs["run"] = found["run"]
    return frame
