#!/usr/bin/env python3
"""The `spikemine` command of a wheel. It becomes the program inside the package, without waiting for an import."""

import os
import signal
import sys
from importlib.util import find_spec

package = find_spec("spikemine")
if package is None or package.origin is None:
    sys.exit(f"spikemine: {sys.executable} no longer has the package; install it again")
for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(ignored_by_python, signal.SIG_DFL)
program = os.path.join(os.path.dirname(package.origin), "spikemine")
os.execv(program, [program, *sys.argv[1:]])
