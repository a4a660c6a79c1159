"""What there is to run on."""

import pandas as pd

from spikemine import _core
from spikemine._call import Call


def devices() -> pd.DataFrame:
    """A row for the CPU and one for each usable GPU: device, name, processors, architecture and memory_mib.

    If there is no GPU, `attrs["note"]` says why.
    """
    with Call() as call:
        columns, problem = _core.devices(call)
    frame = pd.DataFrame(columns)
    if problem is not None:
        frame.attrs["note"] = problem
    return frame
