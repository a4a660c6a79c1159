"""Models of SN P systems, and the forms in which they are written."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from spikemine import _core
from spikemine._arguments import MOST_32, Labels, label, labels, whole, whole_or_none
from spikemine._call import Call
from spikemine._errors import LimitError
from spikemine._pickles import Pickled

MOST_SPIKES = 2**31 - 1
_MOST_DENSE_ENTRIES = 10**8


class Model(Pickled, module="spikemine.snp"):
    """A system with its starting spikes and its input trains. `load` and `generate` make one, and it never changes."""

    _system: _core.System

    def __init__(self, system: _core.System) -> None:
        self._system = system

    def __repr__(self) -> str:
        return f"<Model: {self._system.neuron_count():,} neurons and {self._system.rule_count():,} rules>"

    @property
    def spikes(self) -> dict[str, int]:
        """The starting count of each neuron. Here and in every result, anti-spikes are negative."""
        return self._system.spikes()

    @property
    def outputs(self) -> list[str]:
        return self._system.outputs()

    @property
    def mode(self) -> str:
        """Which of the neurons that can fire do, such as "synchronous" or "max-sequential"."""
        return self._system.mode()

    def replace(
        self,
        *,
        inputs: Mapping[Any, str | Iterable[int]] | None = None,
        spikes: Mapping[Any, int] | None = None,
        outputs: Labels | None = None,
        mode: str | None = None,
        bound: int | None = None,
        local_sets: Iterable[Labels] = (),
    ) -> "Model":
        """A copy with other input trains ("0110", or a count for each step), starting counts, output neurons or mode.

        The mode "bounded" takes a `bound`, and "locally-synchronous" takes `local_sets` of neurons.
        """
        changes = {
            "inputs": {label(name): train_of(train) for name, train in (inputs or {}).items()},
            "spikes": {label(name): _count(count, -MOST_SPIKES) for name, count in (spikes or {}).items()},
            "outputs": None if outputs is None else labels(outputs),
            "mode": None if mode is None else str(mode),
            "bound": whole_or_none("bound", bound, 2, MOST_SPIKES),
            "local_sets": [labels(each) for each in local_sets],
        }
        with Call() as call:
            return Model(self._system.changed(changes, call))


def load(
    path: str | os.PathLike[str], *, format: str | None = None, params: Mapping[str, float] | None = None
) -> Model:
    """Reads a model file. Without a `format`, the file shows it. `params` fills the free parameters of P-Lingua."""
    parameters = {str(name): float(value) for name, value in (params or {}).items()}
    with Call() as call:
        return Model(_core.load_system(path, "" if format is None else str(format), parameters, call))


def generate(
    family: str,
    *,
    size: int | None = None,
    values: Iterable[int] = (),
    target: int | None = None,
    clauses: int | None = None,
    seed: int | None = None,
) -> Model:
    """A member of one of the families of `spikemine snp generate`, such as "pi1"."""
    options = {
        "size": whole_or_none("size", size, 1, 10**9),
        "values": [whole("a value", value, -(2**63), 2**63 - 1) for value in values],
        "target": whole_or_none("target", target, 0, MOST_SPIKES),
        "clauses": whole_or_none("clauses", clauses, 1, 10**9),
        "seed": whole_or_none("seed", seed, 0, MOST_32),
    }
    with Call() as call:
        return Model(_core.generate_system(str(family), options, call))


def matrix(model: Model | str | os.PathLike[str], *, sparse: bool = False) -> pd.DataFrame:
    """The transition matrix M, with a row for each rule and a column for each neuron. C0 is `Model.spikes`.

    If `sparse`, the frame has a row for each entry instead: its `row` and `column`, both from 0, and its `value`.
    """
    system = system_of(model)
    neurons = list(system.spikes())
    if not sparse and system.rule_count() * len(neurons) > _MOST_DENSE_ENTRIES:
        raise LimitError("the matrix is too large to hold whole; pass sparse=True")
    with Call() as call:
        found = system.matrix(call)
    rows = np.repeat(np.arange(system.rule_count()), np.diff(found["row_starts"]))
    if sparse:
        return pd.DataFrame({"row": rows, "column": found["columns"], "value": found["values"]}, dtype="int64")
    dense = np.zeros((system.rule_count(), len(neurons)), dtype=np.int64)
    dense[rows, found["columns"]] = found["values"]
    return pd.DataFrame(dense, index=found["rules"], columns=neurons)


def convert(model: Model | str | os.PathLike[str], to: Literal["plingua", "websnapse-json", "dot"]) -> str:
    """The text of the model in another format."""
    with Call() as call:
        return system_of(model).text(str(to), call)


def system_of(model: Model | str | os.PathLike[str]) -> _core.System:
    return (model if isinstance(model, Model) else load(os.fspath(model)))._system


def train_of(train: str | Iterable[int]) -> list[int]:
    return _core.parse_train(train) if isinstance(train, str) else [_count(count) for count in train]


def _count(count: int, least: int = 0) -> int:
    return whole("a count of spikes", count, least, MOST_SPIKES)
