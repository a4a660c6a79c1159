"""Claims about an SN P system, and the words that it generates or accepts."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack

import pandas as pd

from spikemine._arguments import MOST_32, label, whole, whole_or_none
from spikemine._call import Call, Execution
from spikemine._errors import InputError
from spikemine._pickles import Pickled
from spikemine._snp_model import Model, system_of, train_of
from spikemine._snp_search import bounds
from spikemine._snp_steps import steps_frame

_CheckAnswer = Literal["holds", "fails", "unknown"]
_Part = Literal["halting", "expect", "always", "possible"]

# In the order of the C++ enumerations.
_CHECK_ANSWERS: tuple[_CheckAnswer, ...] = ("holds", "fails", "unknown")
_PARTS: tuple[_Part, ...] = ("halting", "expect", "always", "possible")


@dataclass(frozen=True, eq=False)
class Counterexample(Pickled, module="spikemine.snp"):
    """The least case in which a claim fails."""

    values: dict[str, int]
    broken: _Part
    """What fails. "halting" is the part of `expect` that every computation halts."""
    model: Model
    """With the counts and the trains of that case."""
    witness: pd.DataFrame | None = field(repr=False)
    """A shortest computation that shows it, like `Run.trace`; None for `possible`."""


@dataclass(frozen=True, eq=False)
class Check(Pickled, module="spikemine.snp"):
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
class Language(Pickled, module="spikemine.snp"):
    """The output trains of halting computations, shortest first."""

    words: list[str]
    complete: bool
    run: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Accepted(Pickled, module="spikemine.snp"):
    """The numbers or the words with which some computation halts, and those for which the search met a bound."""

    accepted: list[Any]
    unknown: list[Any]
    run: dict[str, Any] = field(repr=False)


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
    options = bounds(max_depth, max_states) | {
        "ranges": ends,
        "spikes": {label(name): str(text) for name, text in (spikes or {}).items()},
        "inputs": {label(name): str(text) for name, text in (inputs or {}).items()},
        **{name: None if text is None else str(text) for name, text in conditions.items()},
    }
    with Call(how) as call:
        found = system_of(model).check(options, call)
    answer = _CHECK_ANSWERS[found["answer"]]
    values = dict(zip(ends, found["values"], strict=False))
    failure = None
    if answer == "fails":
        failure = Counterexample(values, _PARTS[found["broken"]], Model(found["system"]), steps_frame(found["witness"]))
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
        return Language(**system_of(model).language(options, call))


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
    options = bounds(max_depth, max_states) | {
        "input": label(input),
        "up_to": whole("up_to", up_to or 0, 0, MOST_32),
        "trains": [train_of(word) for word in wanted],
    }
    with Call(how) as call:
        found = system_of(model).accepts(options, call)
    if wanted:
        found |= {key: [wanted[index] for index in found[key]] for key in ("accepted", "unknown")}
    return Accepted(**found)


def _ends(name: str, values: range) -> tuple[int, int]:
    if not isinstance(values, range) or values.step != 1:
        raise InputError(f"the values of {name} must be a range in steps of 1, such as range(100)")
    return whole(name, values.start, -(2**63), 2**63 - 1), whole(name, values.stop - 1, -(2**63), 2**63 - 1)


def _words(words: Iterable[str] | None) -> list[str]:
    return [words] if isinstance(words, str) else [str(word) for word in words or ()]
