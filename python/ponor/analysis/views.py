"""The C views of checked arrays. Each keeps its array alive."""

from typing import Any

from ponor.base.arrays import Grid
from ponor.base.native import readable


def grid_view(grid: Grid) -> tuple[Any, ...]:
    """A `ponor_grid`."""
    return readable(grid), grid.shape[1], grid.shape[0]


def volume_view(cells: Grid) -> tuple[Any, ...]:
    """A `ponor_volume`, of depth 1 for a grid."""
    return (readable(cells), *cells.shape[::-1], 1)[:4]
