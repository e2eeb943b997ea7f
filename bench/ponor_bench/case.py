"""What a row of the benchmark is."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ponor_bench import cases


@dataclass(frozen=True, kw_only=True)
class Trial:
    """Two prepared calls that do the same job. Inputs and outputs are allocated beforehand."""

    ours: Callable[[int], Any]
    """Runs Ponor on the given number of threads."""
    peer: Callable[[], Any]
    """Runs the baseline. It may return a `Timed` if it keeps its own clock."""
    agree: Callable[[Any, Any], bool]
    """Whether the two results show the same thing computed."""
    items: int
    """How many of the case's units one call handles."""


@dataclass(frozen=True)
class Timed:
    """The result of a peer that runs in another process, with the seconds its work took."""

    result: Any
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Case:
    name: str
    title: str
    baseline: str
    unit: str
    target: float
    """The wanted ratio of the baseline's time to ours, on one thread with AVX-512."""
    prepare: Callable[[float], Trial]
    """Builds the inputs at a share of the full number of items: 1 for the stated size.

    It imports its peer itself, so that a missing one affects only this case.
    """


@dataclass(frozen=True, kw_only=True)
class Probe:
    """A figure that needs no peer, such as a speed-up from threads or the cost of a small call."""

    name: str
    title: str
    unit: str
    measure: Callable[[float], Sequence[float]]
    """Returns some samples of the figure, at a share of the full size."""
    at_least: float | None = None
    at_most: float | None = None


class UnavailableError(Exception):
    """A case or a probe needs something that this machine lacks. The message says how to get it."""


def _listed(attribute: str) -> list[Any]:
    names = [f"{cases.__name__}.{module.name}" for module in pkgutil.iter_modules(cases.__path__)]
    return [row for name in names for row in getattr(importlib.import_module(name), attribute, [])]


def all_cases() -> list[Case]:
    return _listed("CASES")


def all_probes() -> list[Probe]:
    return _listed("PROBES")
