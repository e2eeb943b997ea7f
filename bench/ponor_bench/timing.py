"""Times calls in turn, so that drift in the machine affects all of them alike."""

import time
from collections.abc import Callable
from typing import Any

from ponor_bench.case import Timed

_SAMPLE_SECONDS = 0.02
_LEAST_ROUNDS = 5


def _sample(function: Callable[[], Any], seconds: float) -> float:
    calls, start = 0, time.perf_counter()
    while True:
        result = function()
        if isinstance(result, Timed):
            return result.seconds
        calls += 1
        if (elapsed := time.perf_counter() - start) >= seconds:
            return elapsed / calls


def interleave(seconds: float, *functions: Callable[[], Any]) -> list[list[float]]:
    """For each function, its seconds a call in each round. With no time to spend, one round."""
    rounds: list[list[float]] = []
    deadline = time.perf_counter() + seconds
    while len(rounds) < (_LEAST_ROUNDS if seconds else 1) or time.perf_counter() < deadline:
        rounds.append([_sample(function, min(seconds, _SAMPLE_SECONDS)) for function in functions])
    return [list(column) for column in zip(*rounds, strict=True)]


def speed_ups(
    scale: float, base: Callable[[], Any], other: Callable[[], Any], *, patience: float = 1
) -> list[float]:
    """How many times as fast `other` is as `base`, in each round of a probe."""
    base(), other()
    times = interleave(patience * probe_seconds(scale), base, other)
    return [first / second for first, second in zip(*times, strict=True)]


def probe_seconds(scale: float) -> float:
    return 0.5 * scale if scale >= 0.01 else 0
