"""Lidar in the units and the frame of a ROS map."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ponor.base.arrays import output
from ponor.base.checks import real
from ponor.base.level import Level
from ponor.ray.casting import lidar


def ros_scan(
    level: Level,
    poses: ArrayLike,
    beams: int = 360,
    fov: float = 2 * math.pi,
    max_distance: float | None = None,
    *,
    out: NDArray[np.float32] | None = None,
    threads: int | None = None,
) -> NDArray[np.float32]:
    """Like `lidar`, but in metres and in the map's frame, with y up: shape (n, beams).

    `poses` has rows (x, y, yaw). Beams run counter-clockwise from `yaw - fov / 2`, as the ranges
    of a ROS LaserScan do.

    >>> level = ponor.Level([[1], [0], [0], [1]], resolution=0.5)
    >>> ponor.ros_scan(level, (0.25, 0.75, 0), beams=3, fov=np.pi).tolist()  # right, ahead, left
    [[0.25, inf, 0.75]]
    """
    if not isinstance(level, Level):
        raise TypeError(f"level must be a Level, not {type(level).__name__}")
    if max_distance not in (None, math.inf):
        max_distance = real(max_distance, "max_distance", 0) / level.resolution
    # With y down the beams turn the other way. A full circle keeps its first beam, straight behind.
    ranges = lidar(level, level.to_tiles(poses), beams, fov, max_distance, threads=threads)[:, ::-1]
    if abs(fov - 2 * math.pi) < 1e-6:
        ranges = np.roll(ranges, 1, axis=1)
    result = output(out, ranges.shape, np.float32)
    np.multiply(ranges, np.float32(level.resolution), out=result)
    return result
