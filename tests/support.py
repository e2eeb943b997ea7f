"""Helpers that several test modules share."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

import ponor


def same_everywhere(compute):
    """Check that `compute(threads)` has one digest on all instruction sets and thread counts."""
    digests = {}
    for isa in ponor.info()["isas"]:
        with ponor.limit_isa(isa):
            for threads in (1, 2, 7):
                digests[isa, threads] = ponor.digest(compute(threads))
    assert len(set(digests.values())) == 1, digests
    return digests["baseline", 1]


def disguises(grid):
    """The same 0/1 array in the forms that users pass, by name."""
    read_only = grid.copy()
    read_only.flags.writeable = False
    return {
        "transposed": grid.T.copy().T,
        "reversed": np.flip(np.flip(grid).copy()),
        "strided": np.repeat(grid, 2, axis=-1)[..., ::2],
        "read-only": read_only,
        "bool": grid.astype(bool),
        "bytes of 255": grid * np.uint8(255),
        "int64 of 256": grid.astype(np.int64) * 256,
        "big-endian": grid.astype(">i4"),
        "float": grid * -3.0,
        "list": grid.tolist(),
    }


def program(name):
    """The path of an extra program. Skips the test if it is missing."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def run_python(source, **options):
    """What `source` prints in a fresh interpreter."""
    done = subprocess.run(
        [sys.executable, "-c", source], capture_output=True, text=True, timeout=300, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
