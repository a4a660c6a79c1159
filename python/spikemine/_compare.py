"""Groups of wells, compared."""

import os
from collections.abc import Iterable, Mapping

import pandas as pd

from spikemine import _core
from spikemine._arguments import Labels, label, labels
from spikemine._call import Call, Progress
from spikemine._errors import InputError
from spikemine._frames import framed_page, typed_frame
from spikemine._pickles import Pickled


class Comparison(Pickled, module="spikemine"):
    """What `compare` found. A notebook shows it as the page study.html."""

    comparisons: pd.DataFrame
    """The rows of comparisons.csv."""
    doses: pd.DataFrame | None
    """The rows of doses.csv, if `dose` was given."""
    methods: str
    """A paragraph for a paper."""
    notes: list[str]
    """What was taken for the plates, the control and the measures."""
    warnings: list[str]
    _compared: _core.Compared

    def __init__(self, compared: _core.Compared) -> None:
        self._compared = compared
        parts = compared.parts()
        self.comparisons = typed_frame(*parts["comparisons"])
        self.doses = typed_frame(*parts["doses"]) if parts["doses"] else None
        self.methods = parts["methods"]
        self.notes = parts["notes"]
        self.warnings = parts["warnings"]

    def __repr__(self) -> str:
        return f"<Comparison: {(self.comparisons['q'] <= 0.05).sum():,} of {len(self.comparisons):,} with q <= 0.05>"

    def _repr_html_(self) -> str:
        return framed_page("study", self.to_html())

    def to_html(self) -> str:
        """The text of study.html."""
        return self._compared.html()

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the files of `spikemine compare` into `folder`, which is made if need be."""
        self._compared.save(folder)


def _columns_of(frame: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """The headings, and the text of each column. The named levels of an index are columns too."""
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    cells = []
    for _, column in frame.items():
        if pd.api.types.is_datetime64_any_dtype(column):
            column = column.astype(str).where(column.notna())
        pairs = zip(column.tolist(), column.isna().tolist(), strict=True)
        cells.append(["" if is_missing else label(value) for value, is_missing in pairs])
    return labels(map(str, frame.columns)), cells


def _conditions(where: Mapping[str, Labels] | str | Iterable[str]) -> list[str]:
    if not isinstance(where, Mapping):
        return labels(where)
    wanted = {name: labels(values) for name, values in where.items()}
    if not all(wanted.values()):
        raise InputError("where has a column with no value; name at least one, or leave it out")
    return [f"{name}={value}" for name, values in wanted.items() for value in values]


def compare(
    wells: pd.DataFrame | str | os.PathLike[str],
    *,
    by: str | None = None,
    control: str | float | None = None,
    within: Labels = (),
    block: Labels = (),
    repeated: str | None = None,
    baseline: str | float | None = None,
    dose: str | None = None,
    measures: Labels | None = None,
    where: Mapping[str, Labels] | str | Iterable[str] = (),
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Comparison:
    """Tests whether groups differ, in a frame or a file with a row for each well, or in a `Batch` or its folder.

    The keywords are the options of `spikemine compare`, which docs/compare.md explains. `where` is a dict such as
    {"day": [7, 14]}, or texts such as "plate!=3".
    """
    single = {"by": by, "control": control, "repeated": repeated, "baseline": baseline, "dose": dose}
    options: dict[str, str | list[str]] = {
        **{name: "" if value is None else label(value) for name, value in single.items()},
        "within": labels(within),
        "block": labels(block),
        "measures": [] if measures is None else labels(measures),
        "where": _conditions(where),
        "encoding": encoding or "",
    }
    if measures is not None and not options["measures"]:
        raise InputError("measures is empty; name at least one, or leave it out")
    keywords = "".join(f", {name}={value!r}" for name, value in options.items() if value)
    options["command"] = f"spikemine.compare(wells{keywords})"
    with Call({"threads": threads, "progress": progress}) as call:
        if isinstance(wells, str | os.PathLike):
            return Comparison(_core.compare_path(wells, options, call))
        if not isinstance(wells, pd.DataFrame):
            raise InputError(f"wells is a {type(wells).__name__}, but must be a frame, a Batch or a path")
        if encoding is not None:
            raise InputError("encoding is for files; leave it out")
        return Comparison(_core.compare_cells(*_columns_of(wells), options, call))
