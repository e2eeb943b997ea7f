"""Times a trial's two sides in turn, so that drift in the machine affects both alike."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ponor_bench.case import Timed, Trial

_SAMPLE_SECONDS = 0.01


@dataclass(frozen=True)
class Timing:
    ours: float
    peer: float
    ratio: float


def _sample(function: Callable[[], Any]) -> float:
    calls, start = 0, time.perf_counter()
    while True:
        result = function()
        if isinstance(result, Timed):
            return result.seconds
        calls += 1
        if (elapsed := time.perf_counter() - start) >= _SAMPLE_SECONDS:
            return elapsed / calls


def check(trial: Trial, threads: int) -> bool:
    """Run both sides once, which also warms them up, and compare their results."""
    ours, peer = trial.ours(threads), trial.peer()
    return trial.agree(ours, peer.result if isinstance(peer, Timed) else peer)


def compare(trial: Trial, threads: int, seconds: float) -> Timing:
    """Median seconds a call, and the median ratio, over at least three rounds."""
    rounds: list[tuple[float, float]] = []
    deadline = time.perf_counter() + seconds
    while len(rounds) < 3 or time.perf_counter() < deadline:
        rounds.append((_sample(lambda: trial.ours(threads)), _sample(trial.peer)))
    ours, peer = map(statistics.median, zip(*rounds, strict=True))
    return Timing(ours, peer, statistics.median(theirs / mine for mine, theirs in rounds))
