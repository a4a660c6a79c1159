"""Searching all computations of an SN P system."""

import os
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack

import pandas as pd

from spikemine._arguments import MOST_32, whole, whole_or_none
from spikemine._call import Call, Execution
from spikemine._pickles import Pickled
from spikemine._snp_model import MOST_SPIKES, Model, system_of
from spikemine._snp_steps import steps_frame

_End = Literal["complete", "found", "max_depth", "max_states", "memory"]
_Answer = Literal["found", "none", "unknown"]

# In the order of the C++ enumerations.
_ENDS: tuple[_End, ...] = ("complete", "found", "max_depth", "max_states", "memory")
_ANSWERS: tuple[_Answer, ...] = ("found", "none", "unknown")


@dataclass(frozen=True, eq=False)
class Exploration(Pickled, module="spikemine.snp"):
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
    predecessors: pd.DataFrame | None = field(default=None, repr=False)
    """If asked for: level, state, rules and rule_numbers of each step that leads to that state."""
    state_table: pd.DataFrame | None = field(default=None, repr=False)
    """With `graph`: each state's number, level, halting, state, and the counts of its busy neurons."""
    edge_table: pd.DataFrame | None = field(default=None, repr=False)
    """With `graph`: each edge's source and target, rules, rule_numbers, and what the outputs show in that step."""


@dataclass(frozen=True, eq=False)
class Numbers(Pickled, module="spikemine.snp"):
    """What a system generates."""

    numbers: list[int]
    complete: bool
    """Whether it generates no other number up to the bound."""
    end: _End
    states: int
    run: dict[str, Any] = field(repr=False)
    witness: pd.DataFrame | None = field(default=None, repr=False)
    """If asked for and found: a shortest computation that generates that number, like `Run.trace`."""


def explore(
    model: Model | str | os.PathLike[str],
    *,
    find: str | None = None,
    predecessors: str | None = None,
    graph: bool = False,
    max_depth: int | None = None,
    max_states: int | None = None,
    **how: Unpack[Execution],
) -> Exploration:
    """Searches every computation, breadth first, by default for up to 100,000 steps.

    `find` is a condition such as "halting and r != 42" or "fires(x) or step > 9"; or "nonhalting".
    `predecessors` is a state such as "2,1,1". `graph` asks for a table of the states and one of the edges.
    """
    options = bounds(max_depth, max_states) | {
        "find": None if find is None else str(find),
        "predecessors": None if predecessors is None else str(predecessors),
        "graph": bool(graph),
    }
    with Call(how) as call:
        found = _with_end(system_of(model).explore(options, call), call)
    found["answer"] = _ANSWERS[found["answer"]] if "answer" in found else None
    found["witness"] = steps_frame(found["witness"])
    for name, is_wanted, columns in (
        ("predecessors", predecessors is not None, ["level", "state", "rules", "rule_numbers"]),
        ("state_table", graph, ["number", "level", "halting", "state", "counts"]),
        ("edge_table", graph, ["source", "target", "rules", "rule_numbers", "outputs"]),
    ):
        found[name] = pd.DataFrame(found[name], columns=columns) if is_wanted else None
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
    options = bounds(max_depth, max_states) | {
        "up_to": whole("up_to", up_to, 1, MOST_SPIKES),
        "require_halting": bool(require_halting),
        "exactly_two": bool(exactly_two),
        "witness": whole_or_none("witness", witness, 0, MOST_SPIKES),
    }
    with Call(how) as call:
        found = _with_end(system_of(model).numbers(options, call), call)
    found["witness"] = steps_frame(found["witness"])
    return Numbers(**found)


def bounds(max_depth: int | None, max_states: int | None) -> dict[str, Any]:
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
