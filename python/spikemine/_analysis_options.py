"""The keywords of `analyze`. Their defaults and their bounds are the library's."""

import numbers
from typing import Any

from spikemine import _core
from spikemine._arguments import labels, real, whole
from spikemine._errors import InputError

_RULES = _core.analysis_options()


def _default(kind: str, text: str) -> Any:
    if kind == "flag":
        return bool(text)
    if not text or kind == "text":
        return text or None
    return int(text) if text.isdigit() else float(text)


DEFAULTS: dict[str, Any] = {name: _default(kind, text) for name, (kind, text) in _RULES.items()}


def plain_value(name: str, value: Any) -> Any:
    """A keyword's value in one of Python's own types. None stands for the default."""
    kind, _ = _RULES[name]
    if value is None:
        return None
    if kind == "flag":
        return bool(value) or None
    if kind == "text":
        if not (items := labels(value)):
            raise InputError(f"{name} is empty; name at least one, or leave it out")
        return ",".join(items)
    if kind == "duration":  # through its decimal text, which a float32 has too
        return (
            _default(kind, str(value))
            if isinstance(value, numbers.Real) and not isinstance(value, bool)
            else str(value)
        )
    return whole(name, value) if kind == "whole" else real(name, value)
