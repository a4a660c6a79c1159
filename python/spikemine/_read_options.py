"""The keywords of `read`, as the library takes them."""

from collections.abc import Mapping
from typing import Any

from spikemine._arguments import Labels, label, labels, real
from spikemine._errors import InputError


def read_options(keywords: Mapping[str, Any]) -> dict[str, Any]:
    given = dict(keywords)

    def take(name: str) -> Any:
        return given.pop(name, None)

    def text(name: str) -> str:
        return "" if (value := take(name)) is None else label(value)

    columns, rate, excluded = take("columns"), take("sample_rate"), take("exclude_channels")
    options = {
        "format": text("format"),
        "columns": [f"{role}={name}" for role, name in columns.items()]
        if isinstance(columns, Mapping)
        else labels(columns or ()),
        "variables": labels(take("variables") or ()),
        "time_unit": take("time_unit"),
        "sample_rate": None if rate is None else real("sample_rate", rate),
        "encoding": text("encoding"),
        "pool_units": bool(take("pool_units")),
        "segment": text("segment"),
        "groups": text("groups"),
        "channels": _wanted("channels", take("channels")),
        "exclude_channels": labels(() if excluded is None else excluded),
        "wells": _wanted("wells", take("wells")),
        "units": _wanted("units", take("units")),
        "from_s": take("from_s"),
        "to_s": take("to_s"),
    }
    if given:
        raise InputError(f"reading has {next(iter(given))!r}, but takes only {', '.join(options)}")
    return options


def _wanted(name: str, values: Labels | None) -> list[str]:
    """To the library an empty list means everything, which is not what an empty selection in a script should give."""
    wanted = [] if values is None else labels(values)
    if values is not None and not wanted:
        raise InputError(f"{name} is empty; name at least one, or leave it out")
    return wanted
