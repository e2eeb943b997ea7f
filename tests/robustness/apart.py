"""Runs part of a test in a process of its own, where a crash or a hang is just a failure."""

import contextlib
import inspect
import os
import sys
from pathlib import Path

import pytest

from support import run_python

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and POSIX signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS and /proc")


def run_apart(function, **variables):
    """What a test module's `function` prints, given these environment variables."""
    module = f"robustness.{Path(inspect.getfile(function)).stem}"
    source = f"""if True:
        import faulthandler, sys
        faulthandler.enable()
        faulthandler.dump_traceback_later(120, exit=True)
        sys.path.insert(0, {str(Path(__file__).parent.parent)!r})
        from {module} import {function.__name__} as function
        function()
    """
    return run_python(source, env=os.environ | variables)


@contextlib.contextmanager
def spare_memory(amount):
    """Caps this process's address space at `amount` bytes more than it has."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + amount, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
