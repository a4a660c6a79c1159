"""Following computations of an SN P system."""

import os
from dataclasses import dataclass, field
from typing import Any, Unpack

import pandas as pd

from spikemine._arguments import MOST_32, whole
from spikemine._call import Call, Execution
from spikemine._errors import InputError
from spikemine._pickles import Pickled
from spikemine._recording import Recording
from spikemine._snp_model import Model, system_of
from spikemine._snp_steps import steps_frame, witness_json

_DEFAULT_STEPS = 10_000


@dataclass(frozen=True, eq=False)
class Run(Pickled, module="spikemine.snp"):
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
    """If asked for: each step's state, the next step's rules and rule_numbers, and the counts of busy neurons."""
    firings: Recording | None = field(repr=False)
    """If asked for: a neuron that sends spikes in step t has one spike at t milliseconds."""
    run: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Runs(Pickled, module="spikemine.snp"):
    """Many computations."""

    numbers: dict[int, int]
    """How many runs generated each number."""
    halted: int
    lost_spikes: int
    run: dict[str, Any] = field(repr=False)


def run(
    model: Model | str | os.PathLike[str],
    *,
    steps: int = _DEFAULT_STEPS,
    seed: int = 0,
    trace: bool = False,
    firings: bool = False,
    replay: pd.DataFrame | str | os.PathLike[str] | None = None,
    **how: Unpack[Execution],
) -> Run:
    """Follows one computation until it halts, or for `steps`. The seed decides every choice.

    Or it follows `replay`, a witness of a search or a file with one, and raises `InputError` unless that holds.
    """
    if replay is not None and (steps != _DEFAULT_STEPS or seed != 0 or firings):
        raise InputError("replay cannot go with steps, seed or firings")
    options = {
        "steps": whole("steps", steps, 0, MOST_32),
        "seed": whole("seed", seed, 0, MOST_32),
        "trace": bool(trace),
        "firings": bool(firings),
    }
    with Call(how) as call:
        system = system_of(model)
        if replay is None:
            found = system.run(options, call)
        elif isinstance(replay, str | os.PathLike):
            found = system.replay(replay, None, call)
        else:
            found = system.replay("replay", witness_json(replay), call)
    found["outputs"] = dict(zip(system.outputs(), found["outputs"], strict=True))
    found["trace"] = steps_frame(found["trace"]) if trace else None
    found["firings"] = Recording(found["firings"], "Firings of an SN P system") if firings else None
    return Run(**found)


def run_many(
    model: Model | str | os.PathLike[str],
    runs: int,
    *,
    steps: int = _DEFAULT_STEPS,
    seed: int = 0,
    **how: Unpack[Execution],
) -> Runs:
    """Follows many computations, of which the first is that of `run`, and counts the numbers that they generate."""
    options = {
        "runs": whole("runs", runs, 1, MOST_32),
        "steps": whole("steps", steps, 0, MOST_32),
        "seed": whole("seed", seed, 0, MOST_32),
    }
    with Call(how) as call:
        return Runs(**system_of(model).run_many(options, call))
