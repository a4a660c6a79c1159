"""Spiking Neural P systems: load or generate one, then run it or search all its computations."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd

from spikemine import _core
from spikemine._arguments import MOST_32, Labels, label, labels, whole, whole_or_none
from spikemine._call import Call, Execution
from spikemine._errors import InputError, LimitError
from spikemine._recording import Recording

__all__ = [
    "Accepted",
    "Check",
    "Counterexample",
    "Exploration",
    "Language",
    "Model",
    "Numbers",
    "Run",
    "Runs",
    "accepts",
    "check",
    "convert",
    "explore",
    "generate",
    "language",
    "load",
    "matrix",
    "numbers",
    "run",
    "run_many",
]

_End = Literal["complete", "found", "max_depth", "max_states", "memory"]
_Answer = Literal["found", "none", "unknown"]
_CheckAnswer = Literal["holds", "fails", "unknown"]
_Part = Literal["halting", "expect", "always", "possible"]

# In the order of the C++ enumerations.
_ENDS: tuple[_End, ...] = ("complete", "found", "max_depth", "max_states", "memory")
_ANSWERS: tuple[_Answer, ...] = ("found", "none", "unknown")
_CHECK_ANSWERS: tuple[_CheckAnswer, ...] = ("holds", "fails", "unknown")
_PARTS: tuple[_Part, ...] = ("halting", "expect", "always", "possible")
_MOST_SPIKES = 2**31 - 1
_MOST_DENSE_ENTRIES = 10**8


class Model:
    """A system with its starting spikes and its input trains. `load` and `generate` make one, and it never changes."""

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
            "inputs": {label(name): _train(train) for name, train in (inputs or {}).items()},
            "spikes": {label(name): _count(count, -_MOST_SPIKES) for name, count in (spikes or {}).items()},
            "outputs": None if outputs is None else labels(outputs),
            "mode": None if mode is None else str(mode),
            "bound": whole_or_none("bound", bound, 2, _MOST_SPIKES),
            "local_sets": [labels(each) for each in local_sets],
        }
        with Call() as call:
            return Model(self._system.changed(changes, call))


@dataclass(frozen=True, eq=False)
class Run:
    """One computation."""

    halted: bool
    steps: int
    spikes: dict[str, int]
    """The final count of each neuron."""
    outputs: dict[str, list[int]]
    """A count for each step."""
    lost_spikes: int
    """Those that reached a closed neuron."""
    trace: pd.DataFrame | None = field(repr=False)
    """If asked for: each step's state, the rules that the next step uses, and the counts of the busy neurons."""
    firings: Recording | None = field(repr=False)
    """If asked for: a neuron that sends spikes in step t has one spike at t milliseconds."""
    run: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Exploration:
    """All computations, as far as the search went. The counts are exact for the levels that it finished."""

    states: int
    edges: int
    halting: int
    complete: bool
    end: _End
    new_states_per_level: list[int]
    unused_rules: list[str]
    """Empty unless the search is complete."""
    answer: _Answer | None
    """To `find`, if that was asked."""
    witness: pd.DataFrame | None = field(repr=False)
    """If one was found: a shortest computation that meets `find`, like `Run.trace`."""
    run: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Numbers:
    """What a system generates."""

    numbers: list[int]
    complete: bool
    """Whether it generates no other number up to the bound."""
    end: _End
    states: int
    run: dict[str, Any] = field(repr=False)
    witness: pd.DataFrame | None = field(default=None, repr=False)
    """If asked for and found: a shortest computation that generates that number, like `Run.trace`."""


@dataclass(frozen=True, eq=False)
class Runs:
    """Many computations."""

    numbers: dict[int, int]
    """How many runs generated each number."""
    halted: int
    lost_spikes: int
    run: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Counterexample:
    """The least case in which a claim fails."""

    values: dict[str, int]
    broken: _Part
    """What fails. "halting" is the part of `expect` that every computation halts."""
    model: Model
    """With the counts and the trains of that case."""
    witness: pd.DataFrame | None = field(repr=False)
    """A shortest computation that shows it, like `Run.trace`; None for `possible`."""


@dataclass(frozen=True, eq=False)
class Check:
    """The answer to a claim. It is true only if the claim holds."""

    answer: _CheckAnswer
    cases: int
    unknown_cases: int
    """Those that met a bound; with a counterexample, of those before it."""
    first_unknown: dict[str, int] | None
    counterexample: Counterexample | None
    run: dict[str, Any] = field(repr=False)

    def __bool__(self) -> bool:
        return self.answer == "holds"


@dataclass(frozen=True, eq=False)
class Language:
    """The output trains of halting computations, shortest first."""

    words: list[str]
    complete: bool
    run: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Accepted:
    """The numbers or the words with which some computation halts, and those for which the search met a bound."""

    accepted: list[Any]
    unknown: list[Any]
    run: dict[str, Any] = field(repr=False)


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
        "target": whole_or_none("target", target, 0, _MOST_SPIKES),
        "clauses": whole_or_none("clauses", clauses, 1, 10**9),
        "seed": whole_or_none("seed", seed, 0, MOST_32),
    }
    with Call() as call:
        return Model(_core.generate_system(str(family), options, call))


def run(
    model: Model | str | os.PathLike[str],
    *,
    steps: int = 10_000,
    seed: int = 0,
    trace: bool = False,
    firings: bool = False,
    **how: Unpack[Execution],
) -> Run:
    """Follows one computation until it halts, or for `steps`. The seed decides every choice."""
    options = {
        "steps": whole("steps", steps, 0, MOST_32),
        "seed": whole("seed", seed, 0, MOST_32),
        "trace": bool(trace),
        "firings": bool(firings),
    }
    with Call(how) as call:
        system = _system(model)
        found = system.run(options, call)
    found["outputs"] = dict(zip(system.outputs(), found["outputs"], strict=True))
    found["trace"] = _steps(found["trace"])
    found["firings"] = Recording(found["firings"], "Firings of an SN P system") if firings else None
    return Run(**found)


def explore(
    model: Model | str | os.PathLike[str],
    *,
    find: str | None = None,
    max_depth: int | None = None,
    max_states: int | None = None,
    **how: Unpack[Execution],
) -> Exploration:
    """Searches every computation, breadth first, by default for up to 100,000 steps.

    `find` is a condition such as "halting and r != 42" or "fires(x) or step > 9"; or "nonhalting".
    """
    options = _bounds(max_depth, max_states) | {"find": None if find is None else str(find)}
    with Call(how) as call:
        found = _with_end(_system(model).explore(options, call), call)
    found["answer"] = _ANSWERS[found["answer"]] if "answer" in found else None
    found["witness"] = _steps(found["witness"])
    return Exploration(**found)


def numbers(
    model: Model | str | os.PathLike[str],
    *,
    up_to: int,
    require_halting: bool = False,
    exactly_two: bool = False,
    witness: int | None = None,
    max_depth: int | None = None,
    max_states: int | None = None,
    **how: Unpack[Execution],
) -> Numbers:
    """The distances between the first two spikes of the system's one output, over all computations.

    For an asynchronous system, the counts of the output's spikes at halting.
    `require_halting` counts only computations that halt, and `exactly_two` only those with no third output spike.
    `witness` is a number to show a computation for. Without a bound, the search ends at about a million states.
    """
    options = _bounds(max_depth, max_states) | {
        "up_to": whole("up_to", up_to, 1, _MOST_SPIKES),
        "require_halting": bool(require_halting),
        "exactly_two": bool(exactly_two),
        "witness": whole_or_none("witness", witness, 0, _MOST_SPIKES),
    }
    with Call(how) as call:
        found = _with_end(_system(model).numbers(options, call), call)
    found["witness"] = _steps(found["witness"])
    return Numbers(**found)


def run_many(
    model: Model | str | os.PathLike[str], runs: int, *, steps: int = 10_000, seed: int = 0, **how: Unpack[Execution]
) -> Runs:
    """Follows many computations, of which the first is that of `run`, and counts the numbers that they generate."""
    options = {
        "runs": whole("runs", runs, 1, MOST_32),
        "steps": whole("steps", steps, 0, MOST_32),
        "seed": whole("seed", seed, 0, MOST_32),
    }
    with Call(how) as call:
        return Runs(**_system(model).run_many(options, call))


def check(
    model: Model | str | os.PathLike[str],
    *,
    ranges: Mapping[str, range] | None = None,
    spikes: Mapping[Any, str | int] | None = None,
    inputs: Mapping[Any, str] | None = None,
    expect: str | None = None,
    always: str | None = None,
    possible: str | None = None,
    max_depth: int | None = None,
    max_states: int | None = None,
    **how: Unpack[Execution],
) -> Check:
    """Tests a claim for every value of the variables in `ranges`, and every computation.

    `spikes` are formulas such as "2*n", and `inputs` are trains such as "binary(n)". Every computation must halt in a
    state that meets `expect`, every state must meet `always`, and some state must meet `possible`.
    """
    ends = {str(name): _ends(name, values) for name, values in (ranges or {}).items()}
    conditions = {"expect": expect, "always": always, "possible": possible}
    options = _bounds(max_depth, max_states) | {
        "ranges": ends,
        "spikes": {label(name): str(text) for name, text in (spikes or {}).items()},
        "inputs": {label(name): str(text) for name, text in (inputs or {}).items()},
        **{name: None if text is None else str(text) for name, text in conditions.items()},
    }
    with Call(how) as call:
        found = _system(model).check(options, call)
    answer = _CHECK_ANSWERS[found["answer"]]
    values = dict(zip(ends, found["values"], strict=False))
    failure = None
    if answer == "fails":
        failure = Counterexample(values, _PARTS[found["broken"]], Model(found["system"]), _steps(found["witness"]))
    return Check(
        answer, found["cases"], found["unknown_cases"], values if answer == "unknown" else None, failure, found["run"]
    )


def language(
    model: Model | str | os.PathLike[str],
    *,
    up_to_length: int | None = None,
    words: Iterable[str] | None = None,
    max_states: int | None = None,
    **how: Unpack[Execution],
) -> Language:
    """The words that the system's one output generates: all up to a length, or those of `words`."""
    wanted = _words(words)
    if (up_to_length is None) == (not wanted):
        raise InputError("give either up_to_length or some words")
    options = {
        "up_to_length": whole("up_to_length", up_to_length or 0, 0, MOST_32),
        "words": wanted,
        "max_states": whole_or_none("max_states", max_states, 1),
    }
    with Call(how) as call:
        return Language(**_system(model).language(options, call))


def accepts(
    model: Model | str | os.PathLike[str],
    *,
    input: Any,
    up_to: int | None = None,
    words: Iterable[str] | None = None,
    max_depth: int | None = None,
    max_states: int | None = None,
    **how: Unpack[Execution],
) -> Accepted:
    """The trains for `input` with which the system can halt: two spikes 1 to `up_to` steps apart, or `words`."""
    wanted = _words(words)
    options = _bounds(max_depth, max_states) | {
        "input": label(input),
        "up_to": whole("up_to", up_to or 0, 0, MOST_32),
        "trains": [_train(word) for word in wanted],
    }
    with Call(how) as call:
        found = _system(model).accepts(options, call)
    if wanted:
        found |= {key: [wanted[index] for index in found[key]] for key in ("accepted", "unknown")}
    return Accepted(**found)


def matrix(model: Model | str | os.PathLike[str]) -> pd.DataFrame:
    """The transition matrix M, with a row for each rule and a column for each neuron. C0 is `Model.spikes`."""
    system = _system(model)
    neurons = list(system.spikes())
    if system.rule_count() * len(neurons) > _MOST_DENSE_ENTRIES:
        raise LimitError("the matrix is too large for a frame; spikemine snp matrix --format mtx writes it sparse")
    with Call() as call:
        found = system.matrix(call)
    dense = np.zeros((system.rule_count(), len(neurons)), dtype=np.int64)
    dense[np.repeat(np.arange(len(dense)), np.diff(found["row_starts"])), found["columns"]] = found["values"]
    return pd.DataFrame(dense, index=found["rules"], columns=neurons)


def convert(model: Model | str | os.PathLike[str], to: Literal["plingua", "websnapse-json", "dot"]) -> str:
    """The text of the model in another format."""
    with Call() as call:
        return _system(model).text(str(to), call)


def _ends(name: str, values: range) -> tuple[int, int]:
    if not isinstance(values, range) or values.step != 1:
        raise InputError(f"the values of {name} must be a range in steps of 1, such as range(100)")
    return whole(name, values.start, -(2**63), 2**63 - 1), whole(name, values.stop - 1, -(2**63), 2**63 - 1)


def _words(words: Iterable[str] | None) -> list[str]:
    return [words] if isinstance(words, str) else [str(word) for word in words or ()]


def _system(model: Model | str | os.PathLike[str]) -> _core.System:
    return (model if isinstance(model, Model) else load(os.fspath(model)))._system


def _count(count: int, least: int = 0) -> int:
    return whole("a count of spikes", count, least, _MOST_SPIKES)


def _train(train: str | Iterable[int]) -> list[int]:
    return _core.parse_train(train) if isinstance(train, str) else [_count(count) for count in train]


def _bounds(max_depth: int | None, max_states: int | None) -> dict[str, Any]:
    return {
        "max_depth": whole_or_none("max_depth", max_depth, 0, MOST_32 - 2),
        "max_states": whole_or_none("max_states", max_states, 1),
    }


def _with_end(found: dict[str, Any], call: Call) -> dict[str, Any]:
    end = _ENDS[found["end"]]
    if end == "memory":
        call.warn(
            "the search ran out of memory, and its results are those of the levels that it finished; the system may "
            "have infinitely many states. Set max_depth or max_states, or raise memory_limit"
        )
    return found | {"end": end, "complete": end == "complete"}


def _steps(steps: list[tuple[str, list[str], dict[str, int]]]) -> pd.DataFrame | None:
    rows = [(step, *cells) for step, cells in enumerate(steps)]
    return pd.DataFrame(rows, columns=["step", "state", "rules", "counts"]) if rows else None
