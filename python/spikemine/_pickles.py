"""What a pickle of one of the package's objects holds.

Users store pickles. So the names of the classes and of their attributes, private ones too, and the states that
python/pickles.cpp makes, are a format: a change to one takes a new `VERSION`, and the old one must still be read.
"""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, get_origin

import pandas as pd

from spikemine import _core
from spikemine._errors import InputError

VERSION = 1

_PLAIN_DTYPES = {"str", "object", "int64", "Int64", "float64", "bool", "boolean"}


class Pickled:
    """Its state is {"version": 1, "attributes": {name: (kind, plain data)}}."""

    def __init_subclass__(cls, module: str | None = None) -> None:
        """A pickle names the public `module`, so that the class may move between private ones."""
        cls.__module__ = module or cls.__module__

    def __getstate__(self) -> dict[str, Any]:
        return {"version": VERSION, "attributes": {name: _plain(value) for name, value in self._kept().items()}}

    def __setstate__(self, state: Any) -> None:
        what = f"the pickled {type(self).__name__}"
        version = state.get("version") if isinstance(state, dict) else None
        if not isinstance(version, int) or version < 1:
            raise InputError(f"{what} is damaged: it has no format version")
        if version > VERSION:
            raise InputError(f"{what} has format version {version}, which needs a newer spikemine than {_core.version}")
        try:
            vars(self).update({name: _RESTORERS[kind](data) for name, (kind, data) in state["attributes"].items()})
            self._check(self._needed())
        except MemoryError:
            raise
        except Exception as cause:
            detail = cause if isinstance(cause, InputError) else f"a part is missing or of another type ({cause!r})"
            raise InputError(f"{what} is damaged: {detail}") from cause

    def _kept(self) -> dict[str, Any]:
        """The attributes to store."""
        return vars(self)

    def _needed(self) -> Iterable[str]:
        """The attributes without which a state is damaged."""
        return self._declared()

    def _declared(self) -> dict[str, Any]:
        return {name: hint for each in type(self).__mro__ for name, hint in inspect.get_annotations(each).items()}

    def _check(self, names: Iterable[str]) -> None:
        """A user may have put anything in a public attribute, so only private ones must have their types."""
        hints = self._declared()
        for name in names:
            if name not in vars(self):
                raise InputError(f"it has no {name}")
            if name.startswith("_") and not isinstance(vars(self)[name], get_origin(hints[name]) or hints[name]):
                raise InputError(f"its {name} is a {type(vars(self)[name]).__name__}")


def _plain(value: Any) -> tuple[str, Any]:
    for kind, owner in ("spikes", _core.Spikes), ("system", _core.System), ("compared", _core.Compared):
        if isinstance(value, owner):
            return kind, _core.state_of(value)
    if isinstance(value, Path):
        return "path", str(value)
    if isinstance(value, pd.DataFrame) and _is_plain(value):
        columns = {
            name: (str(cells.dtype), [None if cell is pd.NA else cell for cell in cells.tolist()])
            for name, cells in value.items()
        }
        return "frame", {"rows": len(value), "columns": columns, "attrs": value.attrs}
    return "value", value


def _is_plain(frame: pd.DataFrame) -> bool:
    """Ours are. One that a user has given an index or other types is left to pandas, whose pickles age less well."""
    is_numbered = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame)))
    is_named = frame.columns.name is None and frame.columns.is_unique and frame.columns.inferred_type == "string"
    return is_numbered and is_named and {str(dtype) for dtype in frame.dtypes} <= _PLAIN_DTYPES


def _frame(state: dict[str, Any]) -> pd.DataFrame:
    if any(len(cells) != state["rows"] for _, cells in state["columns"].values()):
        raise InputError("the columns of a table differ in length")
    frame = pd.DataFrame({name: pd.Series(cells, dtype=dtype) for name, (dtype, cells) in state["columns"].items()})
    frame.attrs = state["attrs"]
    return frame


_RESTORERS: dict[str, Callable[[Any], Any]] = {
    "value": lambda value: value,
    "path": Path,
    "frame": _frame,
    "spikes": _core.restore_spikes,
    "system": _core.restore_system,
    "compared": _core.restore_compared,
}
