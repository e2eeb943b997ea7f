"""A finite map."""

import io
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ponor.base.arrays import Grid, as_grid, as_reals, dense_copy
from ponor.base.checks import MAX_CELLS, integer, items, positive, real
from ponor.base.plotting import GREEN, OPEN, RED, UNKNOWN, WALL
from ponor.base.recipe import Recipe

Tile = tuple[int, int]

_PREVIEW_SIDE = 512


def as_tile(value: Any, name: str, shape: tuple[int, ...]) -> Tile:
    """`value` as the (x, y) of a tile in a grid of the given array shape."""
    x, y = items(value, name, 2)
    return integer(x, f"{name} x", 0, shape[1] - 1), integer(y, f"{name} y", 0, shape[0] - 1)


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Level:
    """A finite map. Whatever takes a grid takes a Level.

    `tiles` is a read-only uint8 array of shape (height, width): 0 is open and 1 is wall. `start`
    and `goal` are (x, y) tiles or None, and `recipe` is what made it, if anything did.

    `resolution` is metres a tile, and `origin` the (x, y, yaw) of the lower left corner in a ROS
    map's frame. `unknown` is None or a bool array that marks unmapped tiles, which count as wall.
    `source` keeps whatever else the map's file held, so that saving it again loses nothing.

    >>> ponor.Level([[1, 0, 0], [1, 1, 0]], start=(1, 0), goal=(2, 1)).size
    (3, 2)
    """

    tiles: Grid
    start: Tile | None
    goal: Tile | None
    recipe: Recipe | None
    resolution: float
    origin: tuple[float, float, float]
    unknown: NDArray[np.bool_] | None
    source: Mapping[str, Any]

    def __init__(
        self,
        tiles: ArrayLike,
        start: Tile | None = None,
        goal: Tile | None = None,
        recipe: Recipe | None = None,
        *,
        resolution: float = 1.0,
        origin: tuple[float, float, float] = (0.0, 0.0, 0.0),
        unknown: ArrayLike | None = None,
        source: Mapping[str, Any] | None = None,
    ) -> None:
        walls = dense_copy(as_grid(tiles, "tiles"), np.bool_)
        if unknown is not None:
            unknown = _frozen(as_grid(unknown, "unknown") != 0)
            if unknown.shape != walls.shape:
                raise ValueError(f"unknown must have shape {walls.shape}, not {unknown.shape}")
            walls |= unknown
        if not isinstance(recipe, Recipe | None):
            raise TypeError(f"recipe must be a recipe or None, not {type(recipe).__name__}")
        vars(self).update(
            tiles=_frozen(walls).view(np.uint8),
            start=None if start is None else as_tile(start, "start", walls.shape),
            goal=None if goal is None else as_tile(goal, "goal", walls.shape),
            recipe=recipe,
            resolution=positive(resolution, "resolution"),
            origin=tuple(real(part, "origin") for part in items(origin, "origin", 3)),
            unknown=unknown,
            source=dict(source or {}),
        )

    @classmethod
    def _generated(cls, tiles: Grid, start: Any, goal: Any, recipe: Recipe) -> "Level":
        """Takes over what the core made, with `ponor_tile` ends, and spares it the checks."""
        level = cls.__new__(cls)
        ends = {"start": (start.x, start.y), "goal": (goal.x, goal.y)}
        vars(level).update(vars(_BLANK), tiles=_frozen(tiles), **ends, recipe=recipe, source={})
        return level

    @property
    def size(self) -> tuple[int, int]:
        """(width, height), in tiles."""
        return self.tiles.shape[1], self.tiles.shape[0]

    def replace(self, **changes: Any) -> "Level":
        """A copy with some fields changed. An unknown tile that new `tiles` open becomes known.

        >>> ponor.Level([[0, 0]]).replace(resolution=0.05).resolution
        0.05
        """
        if "tiles" in changes and "unknown" not in changes and self.unknown is not None:
            walls = as_grid(changes["tiles"], "tiles") != 0
            changes["unknown"] = self.unknown & walls if walls.shape == self.tiles.shape else None
        return Level(**(vars(self) | changes))

    def to_tiles(self, poses: ArrayLike) -> NDArray[np.float64]:
        """Convert (x, y) or (x, y, yaw) rows from metres in the map's frame, with y up, to tiles.

        Angles come out as Ponor's, from +x toward +y with y down. One row gives one row.

        >>> ponor.Level(np.zeros((4, 6)), resolution=0.5).to_tiles((1, 0.5, 0.25)).tolist()
        [2.0, 3.0, -0.25]
        """
        rows = as_reals(poses, "poses", 2, 3, limit=MAX_CELLS, single=True)
        across, up = self._turn(rows[:, 0] - self.origin[0], rows[:, 1] - self.origin[1], -1)
        return self._poses(
            poses, rows, across / self.resolution, self.size[1] - up / self.resolution
        )

    def to_metres(self, poses: ArrayLike) -> NDArray[np.float64]:
        """The reverse of `to_tiles`. The middle of tile (x, y) is (x + 0.5, y + 0.5).

        >>> ponor.Level(np.zeros((4, 6)), resolution=0.5).to_metres([(2, 3)]).tolist()
        [[1.0, 0.5]]
        """
        rows = as_reals(poses, "poses", 2, 3, limit=MAX_CELLS, single=True)
        across, up = rows[:, 0] * self.resolution, (self.size[1] - rows[:, 1]) * self.resolution
        x, y = self._turn(across, up, 1)
        return self._poses(poses, rows, x + self.origin[0], y + self.origin[1])

    def _turn(self, x: NDArray[Any], y: NDArray[Any], sign: int) -> tuple[NDArray[Any], ...]:
        cos, sin = math.cos(self.origin[2]), sign * math.sin(self.origin[2])
        return cos * x - sin * y, sin * x + cos * y

    def _poses(self, given: ArrayLike, rows: NDArray[Any], *place: NDArray[Any]) -> NDArray[Any]:
        # Mirroring an angle about the map's yaw is its own reverse.
        result = np.column_stack([*place, self.origin[2] - rows[:, 2:]])
        return result.reshape(np.shape(given))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.tiles, dtype=dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Level):
            return NotImplemented
        return all(
            np.array_equal(value, getattr(other, name))
            for name, value in vars(self).items()
            if name != "source"
        )

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(vars(Level(**fields)))

    def __repr__(self) -> str:
        return f"Level(size={self.size}, start={self.start}, goal={self.goal})"

    def _repr_png_(self) -> bytes | None:
        from PIL import Image, ImageColor, ImageDraw

        if not self.tiles.size:
            return None
        image = Image.fromarray(tile_kinds(self))
        image.putpalette([n for colour in (OPEN, WALL, UNKNOWN) for n in ImageColor.getrgb(colour)])
        scale = _PREVIEW_SIDE // max(self.size) or _PREVIEW_SIDE / max(self.size)
        width, height = (max(1, round(side * scale)) for side in self.size)
        image = image.convert("RGB").resize((width, height), Image.Resampling.BOX)
        for tile, colour in (self.start, GREEN), (self.goal, RED):
            if tile is not None:
                centre = ((tile[0] + 0.5) * scale, (tile[1] + 0.5) * scale)
                ImageDraw.Draw(image).circle(centre, max(scale * 0.45, 4), colour, "white")
        image.save(png := io.BytesIO(), "PNG")
        return png.getvalue()

    def _content(self) -> tuple[Any, ...]:
        return (self.tiles,)


def tile_kinds(level: Level) -> Grid:
    """0 for open, 1 for wall and 2 for unknown: an index into a palette."""
    return level.tiles if level.unknown is None else level.tiles + level.unknown


_BLANK = Level([[0]])
