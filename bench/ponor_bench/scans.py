"""Scans over size, threads and instruction set: hyperfine times the C driver, with no Python.

Each setting runs twice: once with no calls of the kernel, which is its set-up, and once with many.
"""

import json
import math
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import ponor
from ponor_bench.case import UnavailableError
from ponor_bench.results import Point, Spread


@dataclass(frozen=True)
class Kernel:
    """A workload of the driver. Its sizes are `largest` and the three decades below."""

    name: str
    unit: str
    largest: int
    vector_operations: float | None = None
    """The least work for one item, in operations on one 32-bit lane."""
    memory_target: tuple[int, int] | None = None
    """The most working memory, as (bytes, bytes an item)."""


_FLAT = (64 << 20, 0)
# A generation takes 13 logic operations a word, and 8 SplitMix64 outputs at 9 each fill one.
_STEP, _FILL = 13 / 32, 72 / 32
# A sample lies within reach of 3.9 lattice points on average, and each costs 7 operations.
_SAMPLE = 3.9 * 7

KERNELS = [
    Kernel("automaton", "cells", 10**8, 16 * _STEP),
    Kernel("cave-natural", "tiles", 10**8, _FILL + 5 * _STEP, _FLAT),
    Kernel("cave-joined", "tiles", 10**8, _FILL + 5 * _STEP, _FLAT),
    Kernel("rays", "rays", 10**7),
    Kernel("lidar", "beams", 10**7),
    Kernel("render", "pixels", 10**7),
    Kernel("noise-grid", "samples", 10**8, _SAMPLE, _FLAT),
    Kernel("noise-at", "samples", 10**7, _SAMPLE, _FLAT),
    Kernel("terrain", "voxels", 10**8, None, _FLAT),
    Kernel("mesh", "voxels", 10**8),
    Kernel("delaunay", "points", 10**6, None, (0, 120)),
    Kernel("mst", "edges", 3 * 10**6, None, (0, 32)),
    Kernel("euclidean-mst", "points", 10**6),
    Kernel("dungeon", "rooms", 10**5),
    Kernel("sweep", "caves", 10**4),
]

Setting = dict[str, Any]
_ROUNDS = 7


def _driver() -> str:
    name = "ponor-driver.exe" if os.name == "nt" else "ponor-driver"
    return str(resources.files("ponor_bench") / name)


def _run(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise OSError(f"{Path(command[0]).name} failed: {done.stderr.strip()}")
    return done.stdout


def _ask(*arguments: Any) -> Any:
    return json.loads(_run([_driver(), *map(str, arguments)]))


@cache
def _peak_operations(isa: str) -> float:
    return float(_ask("peak", isa)["lane_operations_per_second"])


def _hyperfine(kernel: str, runs: Sequence[tuple[Setting, int]]) -> list[float]:
    """The seconds that the driver takes for each setting and number of calls, in one scan."""
    program = shutil.which("hyperfine")
    if program is None:
        raise UnavailableError("hyperfine is missing; on Debian, run: apt install hyperfine")
    values = ",".join(f"{s['size']} {s['threads']} {s['isa']} {calls}" for s, calls in runs)
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "times.json")
        command = [program, "--shell=none", "--style=none", "--runs=1"]
        command += ["--parameter-list", "setting", values, "--export-json", str(export)]
        _run([*command, f"{shlex.quote(_driver())} run {kernel} {{setting}}"])
        return [result["mean"] for result in json.loads(export.read_text())["results"]]


def _calls(fact: dict[str, float], seconds: float) -> int:
    """Enough calls that the set-up's own noise is lost in them."""
    return math.ceil(max(seconds, fact["setup_seconds"]) / fact["seconds"]) if seconds else 1


def _scan(
    kernel: Kernel, scan: str, values: Sequence[Any], fixed: Setting, seconds: float
) -> Iterator[Point]:
    settings = [fixed | {scan: value} for value in values]
    facts = [_ask("inspect", kernel.name, s["size"], s["threads"], s["isa"]) for s in settings]
    counts = [_calls(fact, seconds) for fact in facts]
    runs = [(s, n) for s, calls in zip(settings, counts, strict=True) for n in (0, calls)]
    # Each round visits every setting, so that drift in the machine does not bend the curve.
    rounds = [_hyperfine(kernel.name, runs) for _ in range(_ROUNDS if seconds else 1)]
    times = list(zip(*rounds, strict=True))
    for setting, fact, calls, setups, totals in zip(
        settings, facts, counts, times[::2], times[1::2], strict=True
    ):
        setup = statistics.median(setups)
        work = kernel.vector_operations
        yield Point(
            kernel=kernel.name,
            scan=scan,
            items=fact["items"],
            unit=kernel.unit,
            threads=setting["threads"],
            isa=setting["isa"],
            seconds=Spread.of([(total - setup) / calls for total in totals]),
            setup_seconds=setup,
            peak_bytes=fact["peak_bytes"],
            memory_floor=fact["memory_floor"],
            vector_floor=work and work * fact["items"] / _peak_operations(setting["isa"]),
        )


def run_scans(
    kernel: Kernel, scans: Sequence[str], scale: float, seconds: float
) -> Iterator[Point]:
    build = ponor.info()
    largest = max(round(kernel.largest * scale), 8)
    fixed = {"size": largest, "threads": 1, "isa": build["isa"]}
    if "size" in scans:
        sizes = sorted({largest // 10**decade for decade in range(4)} - set(range(8)))
        yield from _scan(kernel, "size", sizes, fixed, seconds)
    if "threads" in scans:
        most = build["threads"]
        counts = sorted({most, *(2**power for power in range(most.bit_length()))})
        yield from _scan(kernel, "threads", counts, fixed, seconds)
    if "isa" in scans:
        smaller = fixed | {"size": max(largest // 10, 8)}
        yield from _scan(kernel, "isa", build["isas"], smaller, seconds)
