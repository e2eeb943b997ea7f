"""What rays, views and walkers share: the world they are in, and the checks of a pose."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ponor.base.arrays import Grid, as_grid, describe_first, not_finite
from ponor.base.checks import WORLD_LIMIT
from ponor.base.native import ffi, lib, readable
from ponor.base.recipe import Recipe
from ponor.cave import Cave

World = ArrayLike | Recipe
MAX_ROWS = 2**31 - 1

_WORLD = ffi.typeof("ponor_world *")


class NativeWorld(NamedTuple):
    """A `ponor_world`, and the grid or the Cave that it points into."""

    struct: Any
    source: Any
    grids: tuple[Grid, ...]
    """The grid, if there is one: an output must keep clear of it."""


def as_world(world: World) -> NativeWorld:
    """A grid, a Level or a Cave, ready for C."""
    struct = ffi.new(_WORLD)[0]
    if isinstance(world, Cave):
        struct.cave = world._definition
        return NativeWorld(struct, world, ())
    if isinstance(world, Recipe):
        raise TypeError(f"world must be a grid, a Level or a Cave, not a {type(world).__name__}")
    grid = as_grid(world, "world")
    struct.grid = (readable(grid), grid.shape[1], grid.shape[0])
    return NativeWorld(struct, grid, (grid,))


def past_the_edge(name: str, points: NDArray[np.float64]) -> str | None:
    """The message for the first coordinate outside the world, if there is one."""
    outside = np.abs(np.floor(points)) > WORLD_LIMIT
    if not outside.any():
        return None
    return f"{describe_first(points, outside, name)}: past the world's edge at ±2**36"


def explain_poses(name: str, poses: NDArray[np.float64]) -> str | None:
    """The message for the first row (x, y, angle) that is not a pose, if there is one."""
    message = not_finite(**{name: poses}) or past_the_edge(name, poses[:, :2])
    wound = (np.abs(poses) > lib.PONOR_MAX_ANGLE) & [False, False, True]
    if message is None and wound.any():
        return f"{describe_first(poses, wound, name)}: an angle must be within ±2**24 radians"
    return message
