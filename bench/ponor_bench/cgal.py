"""CGAL as a peer, through a driver that is compiled on first use."""

import hashlib
import os
import shlex
import subprocess
import tempfile
import weakref
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ponor_bench.case import Timed, UnavailableError

_SOURCE = Path(__file__).with_name("cgal_driver.cpp")
_FLAGS = ["-std=c++17", "-O3", "-DNDEBUG", "-frounding-math", "-lmpfr", "-lgmp"]


def _compile(compiler: list[str], program: Path) -> None:
    program.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=program.parent) as folder:
        draft = Path(folder, program.name)
        command = [*compiler, str(_SOURCE), "-o", str(draft), *_FLAGS]
        try:
            subprocess.run(command, check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise UnavailableError(
                "CGAL's driver did not compile; on Debian, run: apt install g++ libcgal-dev"
            ) from error
        draft.replace(program)


def _driver() -> Path:
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    key = hashlib.sha256(_SOURCE.read_bytes() + repr(compiler + _FLAGS).encode()).hexdigest()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    program = cache / "ponor" / f"cgal-driver-{key[:16]}"
    if not program.exists():
        _compile(compiler, program)
    return program


def summary(points: NDArray[np.float64], triangles: NDArray[np.int32]) -> tuple[int, int]:
    """The count and checksum that the driver prints for the same set of triangles."""
    hashes = np.zeros(len(points), np.uint64)
    for bits in points.view(np.uint64).T:
        hashes = (hashes + bits) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    return len(triangles), int(hashes[triangles].prod(axis=1).sum())


class Triangulator:
    """A process that holds the points, and triangulates them afresh at each call."""

    def __init__(self, points: NDArray[np.float64]) -> None:
        process = subprocess.Popen(_driver(), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        weakref.finalize(self, process.communicate)
        assert process.stdin is not None
        assert process.stdout is not None
        self._requests, self._answers = process.stdin, process.stdout
        self._requests.write(np.uint64(len(points)).tobytes() + points.tobytes())

    def __call__(self) -> Timed:
        self._requests.write(b"\n")
        self._requests.flush()
        seconds, triangles, checksum = self._answers.readline().split()
        return Timed((int(triangles), int(checksum)), float(seconds))
