"""Spiking Neural P systems: load or generate one, then run it or search all its computations."""

from spikemine._snp_check import Accepted, Check, Counterexample, Language, accepts, check, language
from spikemine._snp_model import Model, convert, generate, load, matrix
from spikemine._snp_runs import Run, Runs, run, run_many
from spikemine._snp_search import Exploration, Numbers, explore, numbers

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
