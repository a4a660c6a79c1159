"""Many recordings, analysed alike into one folder."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, cast, overload

import pandas as pd

from spikemine import _core
from spikemine._call import Call
from spikemine._errors import InputError
from spikemine._frames import typed_frame
from spikemine._pickles import Pickled

if TYPE_CHECKING:
    from spikemine._analysis import Analysis

FilePath = str | os.PathLike[str]
Keywords = ParamSpec("Keywords")


class Batch(Pickled, module="spikemine"):
    """What `analyze` wrote for a folder of recordings. `compare` takes it."""

    folder: Path
    """It holds index.html, and a folder for each recording."""
    summary: pd.DataFrame
    """The rows of summary.csv. The `status` of a recording that could not be analysed is "error"."""
    measures: pd.DataFrame | None
    """The rows of measures.csv, if that step ran."""
    notes: list[str]
    """What was passed over, and how the recordings were read."""
    warnings: list[str]

    def __init__(self, folder: Path, parts: dict[str, Any], warnings: list[str]) -> None:
        self.folder = folder
        self.summary = typed_frame(*parts["summary"])
        self.measures = typed_frame(*parts["measures"]) if parts["measures"] else None
        self.notes = parts["notes"]
        self.warnings = warnings

    def __repr__(self) -> str:
        return f"<Batch: {self.summary['recording'].nunique():,} recordings in {str(self.folder)!r}>"

    def __fspath__(self) -> str:
        return str(self.folder)


class Analyzer(Protocol[Keywords]):
    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, recording: FilePath | Iterable[FilePath], *, output: FilePath, **options: Any
    ) -> Batch: ...
    @overload
    def __call__(self, *args: Keywords.args, **kwargs: Keywords.kwargs) -> "Analysis": ...


def also_for_batches(analyze: Callable[Keywords, object]) -> Analyzer[Keywords]:
    """Tells type checkers that `output` decides what `analyze` gives, without listing its keywords again."""
    return cast(Analyzer[Keywords], analyze)


def is_batch(source: object, output: FilePath | None, layout: FilePath | None) -> bool:
    is_collection = isinstance(source, str | os.PathLike) and _core.is_collection(source)
    return is_collection or output is not None or layout is not None


def analyze_batch(
    sources: object,
    output: FilePath | None,
    layout: FilePath | None,
    texts: dict[str, str],
    excluded: list[tuple[str, str]],
    about: dict[str, Any],
    call: Call,
) -> Batch:
    paths: list[Any] = (
        list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str | pd.DataFrame) else [sources]
    )
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError("output and layout are for a batch of files; for one recording, call save on the result")
    if output is None:
        raise InputError("a batch writes its results as it goes; name a folder for them, such as output='results'")
    parts = _core.analyze_batch(paths, texts, excluded, about | {"output": output, "layout": layout}, call)
    return Batch(Path(output).absolute(), parts, call.warnings)
