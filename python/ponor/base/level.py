"""A finite map."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ponor.base.arrays import Grid, as_grid
from ponor.base.checks import integer, items
from ponor.base.recipe import Recipe

Tile = tuple[int, int]


def as_tile(value: Any, name: str, shape: tuple[int, ...]) -> Tile:
    """`value` as the (x, y) of a tile in a grid of the given array shape."""
    x, y = items(value, name, 2)
    return integer(x, f"{name} x", 0, shape[1] - 1), integer(y, f"{name} y", 0, shape[0] - 1)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Level:
    """A finite map. Whatever takes a grid takes a Level.

    `tiles` is a read-only uint8 array of shape (height, width): 0 is open and 1 is wall. `start`
    and `goal` are (x, y) tiles or None, and `recipe` is what made it, if anything did.

    >>> ponor.Level([[1, 0, 0], [1, 1, 0]], start=(1, 0), goal=(2, 1)).size
    (3, 2)
    """

    tiles: Grid
    start: Tile | None
    goal: Tile | None
    recipe: Recipe | None

    def __init__(
        self,
        tiles: ArrayLike,
        start: Tile | None = None,
        goal: Tile | None = None,
        recipe: Recipe | None = None,
    ) -> None:
        grid = (as_grid(tiles, "tiles") != 0).view(np.uint8)
        grid.flags.writeable = False
        vars(self).update(
            tiles=grid,
            start=None if start is None else as_tile(start, "start", grid.shape),
            goal=None if goal is None else as_tile(goal, "goal", grid.shape),
            recipe=recipe,
        )

    @property
    def size(self) -> tuple[int, int]:
        """(width, height), in tiles."""
        return self.tiles.shape[1], self.tiles.shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.tiles, dtype=dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Level)
            and (self.start, self.goal, self.recipe) == (other.start, other.goal, other.recipe)
            and np.array_equal(self.tiles, other.tiles)
        )

    def __repr__(self) -> str:
        return f"Level(size={self.size}, start={self.start}, goal={self.goal})"

    def _content(self) -> tuple[Any, ...]:
        return (self.tiles,)
