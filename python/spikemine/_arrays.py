"""Takes spikes that are in memory apart into labels and arrays. The library converts, checks and sorts the times.

Neo and SpikeInterface objects are known by their attributes, so neither package is imported.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from spikemine import _core
from spikemine._arguments import choice, label
from spikemine._errors import InputError

UNITS = ("s", "ms", "us", "ns")
UNIT_OF_NANOSECONDS = {10**9: "s", 10**6: "ms", 10**3: "us", 1: "ns"}
USUAL_COLUMNS = {
    "time": (*(f"time_{unit}" for unit in UNITS), "time"),
    "channel": ("channel", "unit"),
    "well": ("well",),
}


class Channel(NamedTuple):
    label: str
    well: str = ""
    quality: str = ""


class Part(NamedTuple):
    times: NDArray[Any]
    places: NDArray[np.int64]
    """Each spike's place in the list of channels, or else one place for all."""
    unit: str | None
    """None for bare numbers."""


class Arrays(NamedTuple):
    name: str
    channels: list[Channel]
    parts: list[Part]
    states_wells: bool = False
    """Whether the source says which wells there are, if any, so that labels do not."""
    warnings: tuple[str, ...] = ()


def is_sorting(source: Any) -> bool:
    return hasattr(source, "get_unit_spike_train")


def take_apart(source: Any, columns: Mapping[str, Hashable], segment: str, groups: str) -> Arrays:
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, columns)
    if is_sorting(source):
        return _from_sorting(source, segment, groups)
    if isinstance(source, Mapping):
        return _from_dict(source)
    if isinstance(source, Iterable) and not isinstance(source, np.ndarray | bytes):
        items = list(source)
        if all(hasattr(item, "t_stop") and hasattr(item, "dimensionality") for item in items):
            return _from_neo(items)
        if isinstance(source, tuple) and len(source) == 2:
            return _from_pair(*source)
    raise TypeError(
        "a recording is a path, a dict of channel to times, a tuple (times, channels), a pandas frame, a list of Neo "
        f"SpikeTrains or a SpikeInterface sorting; this {type(source).__name__} is none of them"
    )


def _from_dict(trains: Mapping[Any, Any]) -> Arrays:
    if any(pd.isna(key) is True for key in trains):
        raise InputError("a key of the dict is missing; give each channel a label")
    roles = {_core.role_of(key): key for key in trains if isinstance(key, str)}
    if "time" in roles and "channel" in roles and np.shape(trains[roles["time"]]) == np.shape(trains[roles["channel"]]):
        raise InputError(
            f"the dict holds columns, not a train for each channel; give the tuple (d[{roles['time']!r}], "
            f"d[{roles['channel']!r}])"
        )
    return _from_trains("the dict", [Channel(label(key)) for key in trains], trains.values())


def _from_pair(times: Any, channels: Any) -> Arrays:
    arrays = _from_columns("the arrays", times, channels)
    most_are_distinct = 2 * len(arrays.channels) > len(arrays.parts[0].times)
    if most_are_distinct and np.asarray(channels).dtype.kind == "f" and (np.asarray(channels) % 1 != 0).any():
        raise InputError(
            "the channels look like times; give the tuple (times, channels), or a dict of channel to times"
        )
    return arrays


def _from_trains(name: str, channels: list[Channel], trains: Iterable[Any]) -> Arrays:
    if repeated := [each for (each, _), times in Counter(channel[:2] for channel in channels).items() if times > 1]:
        raise InputError(f"{name} has two channels labelled {repeated[0]!r}; give each its own label")
    return Arrays(name, channels, [_part(train, np.array([place], np.int64)) for place, train in enumerate(trains)])


def _neo_labels(trains: list[Any]) -> list[str] | None:
    """The first that tell the trains apart: their names, or the annotations that Neo's readers leave."""

    def annotated(key: str) -> list[Any]:
        return [train.annotations.get(key) for train in trains]

    for columns in (
        [[train.name for train in trains]],
        [annotated("channel_id")],
        [annotated("channel_id"), annotated("unit_id")],
        [annotated("unit_id")],
    ):
        rows = [["" if value is None else label(value) for value in row] for row in zip(*columns, strict=True)]
        names = ["_".join(row) for row in rows if all(row)]
        if len(set(names)) == len(trains):
            return names
    return None


def _from_neo(trains: list[Any]) -> Arrays:
    names = _neo_labels(trains)
    doubts = []
    if names is None and any("channel_id" in train.annotations for train in trains):
        doubts.append("channel_id does not tell the spike trains apart, so they are numbered; give each a name")
    if len({id(train.segment) for train in trains if train.segment is not None}) > 1:
        doubts.append(
            "the spike trains come from several segments, which are laid over one another if the clock starts again "
            "with each; read one segment's spiketrains at a time"
        )
    elif len({round(float(train.t_start.rescale("s")), 6) for train in trains}) > 1:
        doubts.append(
            "the spike trains differ in t_start, but rates are over the whole time; keep to the time that all share "
            "with from_s"
        )
    channels = [
        Channel(name, quality=label(train.annotations.get("quality", "")))
        for name, train in zip(names or map(str, range(len(trains))), trains, strict=True)
    ]
    return _from_trains("the spike trains", channels, trains)._replace(warnings=tuple(doubts))


def _chosen_segments(count: int, segment: str) -> list[int]:
    if segment == "apart" or (not segment and count == 1):
        return list(range(count))
    if segment.isdecimal() and int(segment) < count:
        return [int(segment)]
    raise InputError(
        f"the sorting has {count} segment{'s' * (count != 1)}, each with its own clock; pass segment='apart' for a "
        f"well each, or the number of one from 0 to {count - 1}"
    )


def _from_sorting(sorting: Any, segment: str, groups: str) -> Arrays:
    units = sorting.get_unit_ids()

    def values_of(*keys: str) -> list[str]:
        known = [key for key in keys if key in sorting.get_property_keys()]
        return [label(each) for each in sorting.get_property(known[0])] if known else [""] * len(units)

    in_groups = values_of("group")
    if groups:
        choice("groups", groups, ("wells", "together"))
        if not any(in_groups):
            raise InputError("groups is for a sorting with the property 'group', which this lacks; leave it out")
    wells = [group or "none" if groups == "wells" else "" for group in in_groups]
    doubts = []
    if not groups and len(set(in_groups)) > 1:
        doubts.append(
            f"the sorting's units are in {len(set(in_groups))} groups, which are taken as one culture; pass "
            "groups='wells' if they are separate ones, or groups='together' if not"
        )
    segments = _chosen_segments(sorting.get_num_segments(), segment)
    channels, trains = [], []
    for number in segments:
        for unit, well, quality in zip(units, wells, values_of("quality", "KSLabel"), strict=True):
            place = well if len(segments) == 1 else f"{well}_{number}" if well else str(number)
            channels.append(Channel(label(unit), place, quality))
            trains.append(sorting.get_unit_spike_train(unit, segment_index=number, return_times=True))
    arrays = _from_trains("the sorting", channels, trains)
    return arrays._replace(parts=[part._replace(unit="s") for part in arrays.parts], warnings=tuple(doubts))


def _from_frame(frame: pd.DataFrame, chosen: Mapping[str, Hashable]) -> Arrays:
    if unknown := chosen.keys() - USUAL_COLUMNS.keys():
        raise InputError(f"columns has the role {min(unknown)!r}; the roles are time, channel and well")
    names: dict[str, Hashable] = {}
    for role, usual in USUAL_COLUMNS.items():
        found = [name for name in frame.columns if name in ([chosen[role]] if role in chosen else usual)]
        if len(found) == 1:
            names[role] = found[0]
        elif found or role != "well" or role in chosen:
            raise InputError(
                f"the frame has {'more than one' if found else 'no'} {role} column among {list(frame.columns)[:10]}; "
                "name it, as in spikemine.read(frame, columns={'time': 't', 'channel': 'cell'})"
            )
    arrays = _from_columns("the frame", *(frame[name] for name in names.values()))
    stated = UNIT_OF_NANOSECONDS.get(_core.nanoseconds_in_unit_of(label(names["time"])))
    merged = tuple(
        f"the frame's column {name!r} is left out, so spikes that differ only in it are taken together; make it "
        "part of the channel, or name it as the well"
        for name, column in frame.items()
        if name not in names.values() and _core.role_of(label(name)) == "division" and column.nunique() > 1
    )
    part = arrays.parts[0]
    return arrays._replace(
        parts=[part._replace(unit=part.unit or stated)], states_wells="well" in names, warnings=merged
    )


def _from_columns(name: str, times: Any, channels: Any, wells: Any = None) -> Arrays:
    places, labels = _numbered(channels)
    if (places < 0).any():
        raise InputError(f"the channel at index {np.argmin(places)} is missing")
    listed = [Channel(each) for each in labels]
    if wells is not None:
        in_well, well_names = _numbered(wells)
        if len(well_names) > 0 and (in_well < 0).any():
            raise InputError(f"the well at index {np.argmin(in_well)} is missing")
        if any(well_names):
            places, pairs = pd.factorize(in_well * len(labels) + places)
            listed = [Channel(labels[pair % len(labels)], well_names[pair // len(labels)]) for pair in pairs]
    part = _part(times, places)
    if len(part.times) != len(places):
        raise InputError(
            f"{len(part.times):,} times came with {len(places):,} channels; give one channel for each time"
        )
    return Arrays(name, listed, [part])


def _numbered(values: Any) -> tuple[NDArray[np.int64], list[str]]:
    """For each value its place among the distinct ones, or -1 if it is missing; and their labels."""
    if not isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        # NumPy would write None and NaN among a list's strings as text.
        values = np.asanyarray(values, dtype=None if hasattr(values, "dtype") else object)
        if np.ma.is_masked(values):
            values = np.where(values.mask, np.array(None), values)
        if values.ndim != 1:
            raise InputError(f"the channels have {values.ndim} dimensions; give one channel for each time")
        if values.dtype.kind in "SU":
            rows = np.ascontiguousarray(values).view(np.uint8).reshape(len(values), values.itemsize)
            places, firsts = _core.number_rows(rows)
            return places, [label(each) for each in values[firsts]]
        values = np.asarray(values, values.dtype.newbyteorder("="))
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iu" and len(values) > 0:
        numbers = np.asarray(values)
        if numbers.min() >= 0 and (largest := int(numbers.max())) < len(numbers):  # quicker than hashing
            used = np.zeros(largest + 1, bool)
            used[numbers] = True
            places = np.ascontiguousarray(numbers, np.int64) if used.all() else (used.cumsum() - 1)[numbers]
            return places, [str(number) for number in np.flatnonzero(used)]
    codes, distinct = pd.factorize(values)
    return np.asarray(codes, np.int64), [label(each) for each in distinct]


def _with_one_unit(times: list[Any]) -> Any:
    """A list of quantities as one array of them. NumPy alone would drop each one's unit."""
    kinds = set(map(type, times))
    if not any(hasattr(kind, "units") or hasattr(kind, "unit") for kind in kinds):
        return times
    if all(issubclass(kind, pd.Timedelta) for kind in kinds):
        return pd.to_timedelta(times)
    try:
        return [float(time.rescale(times[0].units)) for time in times] * times[0].units
    except (AttributeError, TypeError, ValueError):
        raise InputError("the times carry units that spikemine cannot read; give them as bare seconds") from None


def _from_time_deltas(array: NDArray[Any]) -> tuple[NDArray[Any], str]:
    """Numbers and their unit. A type such as timedelta64[40us] counts in steps of several."""
    unit, step = np.datetime_data(array.dtype)
    if unit not in UNITS:
        return array / np.timedelta64(1, "s"), "s"
    counts = array.astype(np.int64)
    fits = max(int(counts.max(initial=0)), -int(counts.min(initial=0))) * step < 2**63
    return counts * (step if fits else float(step)), unit


def _part(times: Any, places: NDArray[np.int64]) -> Part:
    unit = None
    if isinstance(times, Iterable) and getattr(times, "dtype", np.dtype(object)) == np.dtype(object):
        times = _with_one_unit(list(times))
    if hasattr(times, "dimensionality"):
        unit = times.dimensionality.string
        if unit not in UNITS:
            try:
                times, unit = np.asarray(times, np.float64) * float(times.units.rescale("s")), "s"
            except ValueError:
                raise InputError(f"the times are in {unit}, which is no unit of time") from None
    elif isinstance(times, np.ndarray) and (hasattr(times, "unit") or hasattr(times, "units")):
        raise InputError("the times carry units that spikemine cannot read; give them as bare seconds")
    if np.ma.is_masked(times):
        raise InputError("some times are masked; leave them out")
    try:
        array = np.asarray(times)
        if array.dtype.kind == "O":
            array = array.astype(np.float64)
    except (TypeError, ValueError):
        raise InputError("the times must be a flat list of numbers") from None
    if array.ndim != 1:
        raise InputError(f"the times have {array.ndim} dimensions, but must be a flat list of numbers")
    if array.dtype.kind == "m":
        if np.isnat(array).any():
            raise InputError(f"the time at index {np.argmax(np.isnat(array))} is NaT; times must be finite")
        array, unit = _from_time_deltas(array)
    if array.dtype.kind not in "fiu":
        raise InputError(f"the times are of type {array.dtype}, but must be numbers or time deltas")
    if array.dtype.kind == "f":
        return Part(np.ascontiguousarray(array, np.float32 if array.itemsize <= 4 else np.float64), places, unit)
    fits = array.dtype.kind == "i" or array.max(initial=0) < 2**63
    return Part(np.ascontiguousarray(array, np.int64 if fits else np.float64), places, unit)
