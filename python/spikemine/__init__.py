"""Finds the firing sequences that repeat in spike recordings, and simulates Spiking Neural P systems.

>>> import spikemine
>>> episodes = spikemine.mine(spikemine.generate("sym26"), gaps_ms=[(0, 5)], min_count=150)
"""

from spikemine import _core, snp
from spikemine._analysis import Analysis, analyze
from spikemine._batch import Batch
from spikemine._call import Execution
from spikemine._compare import Comparison, compare
from spikemine._devices import devices
from spikemine._episodes import count, mine, occurrences
from spikemine._errors import DeviceError, Error, InputError, LimitError, SpikemineWarning
from spikemine._recording import GeneratedRecording, Recording, RecordingLike, generate, read
from spikemine._watch import Watcher

__version__ = _core.version

__all__ = [
    "Analysis",
    "Batch",
    "Comparison",
    "DeviceError",
    "Error",
    "Execution",
    "GeneratedRecording",
    "InputError",
    "LimitError",
    "Recording",
    "RecordingLike",
    "SpikemineWarning",
    "Watcher",
    "analyze",
    "compare",
    "count",
    "devices",
    "generate",
    "mine",
    "occurrences",
    "read",
    "snp",
]
