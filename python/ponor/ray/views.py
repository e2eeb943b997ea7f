"""`render`: first-person views."""

from typing import Literal, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ponor.base.arrays import as_reals, output
from ponor.base.checks import choice, flag, integer, items, real
from ponor.base.native import call, ffi, lib, readable, writable
from ponor.ray.textures import Textures, built_in
from ponor.ray.worlds import MAX_ROWS, World, as_world, explain_poses

Pixels = NDArray[np.uint8]
Depths = NDArray[np.float32]

DEFAULT_VIEW = lib.ponor_default_view()
_WALL_HEIGHTS = {1: 1, 2: 2, 4: 4}


class _Options(TypedDict, total=False):
    textures: Textures | None
    max_distance: int
    wall_height: int
    out: Pixels | None
    threads: int | None


def _poses(position: ArrayLike, angle: ArrayLike) -> tuple[NDArray[np.float64], tuple[int, ...]]:
    """Rows of (x, y, angle), and the shape of the batch: () for a single view."""
    if type(position) is tuple and len(position) == 2 and isinstance(angle, int | float):
        x, y = position
        if isinstance(x, int | float) and isinstance(y, int | float):
            return np.array([(x, y, angle)], np.float64), ()
    points = as_reals(position, "position", 2, limit=MAX_ROWS, single=True)
    angles = as_reals(np.atleast_1d(angle), "angle", limit=MAX_ROWS)
    if len(points) != len(angles) and len(points) != 1 and len(angles) != 1:
        raise ValueError(
            "position and angle must be as many, or one of them single, "
            f"not {len(points)} and {len(angles)}"
        )
    poses = np.empty((len(angles if len(points) == 1 else points), 3))
    poses[:, :2], poses[:, 2] = points, angles
    return poses, () if np.shape(position) == (2,) and np.ndim(angle) == 0 else (len(poses),)


@overload
def render(
    world: World,
    position: ArrayLike,
    angle: ArrayLike,
    size: tuple[int, int] = ...,
    fov: float = ...,
    textured: bool = ...,
    *,
    depth: Literal[False] = ...,
    **options: Unpack[_Options],
) -> Pixels: ...


@overload
def render(
    world: World,
    position: ArrayLike,
    angle: ArrayLike,
    size: tuple[int, int] = ...,
    fov: float = ...,
    textured: bool = ...,
    *,
    depth: Literal[True],
    **options: Unpack[_Options],
) -> tuple[Pixels, Depths]: ...


def render(  # type: ignore[misc]  # mypy cannot match unpacked options with named ones
    world: World,
    position: ArrayLike,
    angle: ArrayLike,
    size: tuple[int, int] = (DEFAULT_VIEW.width, DEFAULT_VIEW.height),
    fov: float = DEFAULT_VIEW.fov,
    textured: bool = True,
    *,
    depth: bool = False,
    textures: Textures | None = None,
    max_distance: int = DEFAULT_VIEW.max_distance,
    wall_height: int = DEFAULT_VIEW.wall_height,
    out: Pixels | None = None,
    threads: int | None = None,
) -> Pixels | tuple[Pixels, Depths]:
    """Draw a first-person view of a grid, a Level or a Cave: RGBA bytes of shape (h, w, 4).

    `position` is (x, y) in tiles, and `angle` is in radians from +x toward +y. Give n of either or
    of both for a batch of shape (n, h, w, 4). `size` is (w, h), and `fov` the horizontal field of
    view in radians, 75° by default. All fades to black at a depth of `max_distance` whole tiles.
    Walls are `wall_height` tiles high (1, 2 or 4), and a texture covers a square of that side.
    Without `textured`, each surface has the mean colour of its texture.

    With `depth`, the result is the pixels and, for each column, the wall's depth along the camera's
    axis: float32 tiles of shape (w,) or (n, w), and `inf` where there is none.

    >>> pixels, depths = ponor.render([[0, 0, 1]], (0.5, 0.5), 0, (4, 3), fov=0.5, depth=True)
    >>> pixels.shape, depths.tolist()
    ((3, 4, 4), [1.5, 1.5, 1.5, 1.5])
    """
    native = as_world(world)
    poses, batch = _poses(position, angle)
    width, height = items(size, "size", 2)
    width = integer(width, "size's width", 1, lib.PONOR_MAX_VIEW_SIDE)
    height = integer(height, "size's height", 1, lib.PONOR_MAX_VIEW_SIDE)
    view = (
        width,
        height,
        real(fov, "fov in radians", 0.01, 3),
        integer(max_distance, "max_distance", 1, lib.PONOR_MAX_VIEW_DEPTH),
        choice(wall_height, "wall_height", _WALL_HEIGHTS),
        flag(textured, "textured"),
    )
    if textures is None:
        textures = built_in()
    elif not isinstance(textures, Textures):
        raise TypeError(f"textures must be a ponor.Textures, not a {type(textures).__name__}")
    pixels = output(out, (*batch, height, width, 4), np.uint8, *native.grids)
    depths = np.empty((*batch, width), np.float32) if flag(depth, "depth") else None
    call(
        lib.ponor_render,
        native.struct,
        readable(poses),
        len(poses),
        view,
        textures._pointer,
        (writable(pixels), writable(depths), ffi.NULL),
        threads=threads,
        explain=lambda _: explain_poses("(x, y, angle)", poses),
    )
    return pixels if depths is None else (pixels, depths)
