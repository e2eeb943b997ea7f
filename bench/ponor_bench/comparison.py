"""Finds what became slower between two runs."""

from collections.abc import Hashable
from dataclasses import dataclass

from ponor_bench.results import Results, Spread

_FLOOR = 0.10
"""Two runs of one build differ by more than the rounds within a run show."""


@dataclass(frozen=True)
class Change:
    name: str
    slowdown: float
    """The later cost as a multiple of the earlier."""
    noise: float

    @property
    def regressed(self) -> bool:
        return self.slowdown > 1 + self.noise


def _inverse(value: Spread) -> Spread:
    return Spread(1 / value.high, 1 / value.median, 1 / value.low)


def _costs(results: Results) -> dict[Hashable, tuple[str, list[Spread]]]:
    """For each measurement, figures that all rise if Ponor slows down."""
    costs: dict[Hashable, tuple[str, list[Spread]]] = {}
    for row in results.rows:
        # A busy machine raises the time but not the ratio, and a faster peer does the reverse.
        key = (row.name, row.isa, row.threads, row.items)
        costs[key] = f"{row.name} ({row.isa})", [row.ours, _inverse(row.ratio)]
    for figure in results.figures:
        cost = _inverse(figure.value) if figure.unit == "×" else figure.value
        costs[figure.name, results.scale] = figure.name, [cost]
    for point in results.points:
        if point.seconds.low > 0:
            setting = f"{point.items:,} {point.unit}, {point.threads} threads, {point.isa}"
            costs[point.kernel, setting] = f"{point.kernel} ({setting})", [point.seconds]
    return costs


def changes(before: Results, after: Results) -> list[Change]:
    """One entry for each measurement that both runs made at the same size."""
    earlier = _costs(before)
    found = []
    for key, (name, costs) in _costs(after).items():
        if key in earlier:
            views = [
                Change(name, new.median / old.median, _FLOOR + _width(old) + _width(new))
                for old, new in zip(earlier[key][1], costs, strict=True)
            ]
            found.append(min(views, key=lambda view: view.slowdown - view.noise))
    if not found:
        raise ValueError("the two runs have no measurement in common at the same size")
    return found


def _width(value: Spread) -> float:
    return (value.high - value.low) / value.median
