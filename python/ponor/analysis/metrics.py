"""`measure`, and the names and types of the metrics."""

from collections.abc import Iterable, Sequence
from typing import Any

from ponor.analysis.views import grid_view, volume_view
from ponor.base.arrays import as_grid
from ponor.base.level import Level
from ponor.base.native import call, ffi, lib
from ponor.base.recipe import Recipe

SLOTS: dict[str, int] = {
    name.removeprefix("PONOR_METRIC_").lower(): slot
    for name, slot in ffi.typeof("ponor_metric").relements.items()
    if slot < lib.PONOR_METRIC_COUNT
}
"""Where each metric lies in a `ponor_metrics`."""

GRID_METRICS = (
    "open_fraction",
    "regions",
    "largest_region",
    "spans",
    "path_length",
    "tortuosity",
    "dead_ends",
    "islands",
    "chokepoints",
    "clearance",
    "visibility",
)
VOXEL_METRICS = ("open_fraction", "regions", "largest_region", "surface_area")

# The rest are counts. A path's length is a float because it may be NaN.
_TYPES: dict[str, type] = {
    "open_fraction": float,
    "largest_region": float,
    "spans": bool,
    "path_length": float,
    "tortuosity": float,
    "clearance": float,
    "visibility": float,
    "dug_fraction": float,
    "mean_degree": float,
}


def metric_type(name: str) -> type:
    """`float`, `int` or `bool`."""
    return _TYPES.get(name, int)


def pick_metrics(metrics: str | Iterable[str] | None, known: tuple[str, ...]) -> tuple[str, ...]:
    """The names that a `metrics` argument asks for, each once."""
    if metrics is None:
        return known
    if not isinstance(metrics, Iterable):
        raise TypeError(f"metrics must be a name or a list of names, not {metrics!r}")
    names = (metrics,) if isinstance(metrics, str) else tuple(metrics)
    for name in names:
        if name not in known:
            raise ValueError(f"metrics has {name!r}, which is not one of {', '.join(known)}")
    return tuple(
        dict.fromkeys(sorted(names, key=known.index) if isinstance(metrics, set) else names)
    )


def metric_set(names: Sequence[str]) -> int:
    """The C form of a set of metrics."""
    return sum([1 << SLOTS[name] for name in names if name in SLOTS])


def _tile(tile: tuple[int, int] | None) -> Any:
    return ffi.NULL if tile is None else [tile]


def measure(
    level: Any, metrics: str | Iterable[str] | None = None, *, threads: int | None = None
) -> dict[str, float]:
    """Measure a grid, a Level, a dungeon's layout or voxels. `metrics` picks some by name.

    docs/metrics.md defines each metric. `path_length` and `tortuosity` are NaN unless a path joins
    a Level's start and goal.

    >>> level = ponor.Level([[0, 1, 0], [0, 0, 0]], start=(0, 0), goal=(2, 0))
    >>> ponor.measure(level, ["regions", "path_length", "chokepoints"])
    {'regions': 1, 'path_length': 4.0, 'chokepoints': 3}
    """
    if isinstance(level, Recipe):
        kind = type(level).__name__
        raise TypeError(f"a {kind} is a recipe: measure its level, layout or region, or sweep it")
    result = ffi.new("ponor_metrics *")
    tiles, ends = (
        (level.tiles, (level.start, level.goal))
        if isinstance(level, Level)
        else (as_grid(level, "level", 2, 3), (None, None))
    )
    if tiles.ndim == 3:
        names = pick_metrics(metrics, VOXEL_METRICS)
        function, world = lib.ponor_measure_volume, (volume_view(tiles),)
    else:
        names = pick_metrics(metrics, GRID_METRICS)
        function, world = lib.ponor_measure_grid, (grid_view(tiles), *map(_tile, ends))
    call(function, *world, metric_set(names), result, threads=threads)
    values = ffi.unpack(result.values, len(SLOTS))
    return {name: _TYPES.get(name, int)(values[SLOTS[name]]) for name in names}
