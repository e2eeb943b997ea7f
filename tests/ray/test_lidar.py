import math

import numpy as np
import pytest

import ponor
from support import same_everywhere

GRID = np.random.default_rng(0).random((70, 90)) < 0.04


def random_poses(count):
    return np.random.default_rng(count).uniform((-5, -5, -20), (95, 75, 20), (count, 3))


@pytest.mark.parametrize(
    ("beams", "fov", "offsets"),
    [
        (360, math.tau, np.linspace(-math.pi, math.pi, 360, endpoint=False)),
        (8, np.float32(math.tau), np.linspace(-math.pi, math.pi, 8, endpoint=False)),
        (1081, 1.5 * math.pi, np.linspace(-0.75 * math.pi, 0.75 * math.pi, 1081)),
        (3, 1, [-0.5, 0, 0.5]),
        (2, 0, [0, 0]),
        (1, 2, [0]),
    ],
)
def test_beams_equal_rays_at_the_same_angles(beams, fov, offsets, isa):
    poses = random_poses(40)
    angles = (poses[:, 2:] + offsets).ravel()
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    rays = ponor.cast_rays(GRID, poses[:, :2].repeat(beams, axis=0), directions, 40)
    scans = ponor.lidar(GRID, poses, beams, fov, 40)
    assert scans.dtype == np.float32
    np.testing.assert_allclose(scans, rays.distance.reshape(40, beams), rtol=1e-6)


def test_beams_at_45_degrees_stop_at_diagonal_walls():
    grid = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    scan = ponor.lidar(grid, (1.5, 1.5, 0), beams=8)
    np.testing.assert_allclose(scan, [[0.5, math.sqrt(0.5)] * 4], rtol=1e-7)


def test_the_same_bytes_everywhere():
    same_everywhere(lambda threads: ponor.lidar(GRID, random_poses(99), 211, 4, threads=threads))


def test_out_is_filled_and_returned():
    out = np.zeros((5, 360), np.float32)
    assert ponor.lidar(GRID, random_poses(5), out=out) is out
    assert np.array_equal(out, ponor.lidar(GRID, random_poses(5)))


def test_no_poses():
    assert ponor.lidar(GRID, []).shape == (0, 360)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"poses": (1, 1)}, r"poses must have shape \(n, 3\)"),
        ({"poses": (1, 1, math.nan)}, r"poses\[0, 2\] is nan"),
        ({"poses": (1, 1, 1e30)}, "an angle must be within"),
        ({"poses": (-1e12, 1, 0)}, "past the world's edge"),
        ({"beams": 0}, "beams must be from 1"),
        ({"fov": 270}, "fov must be from 0 to 2π radians, not 270"),
        ({"out": np.empty((1, 360))}, "out must have"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        ponor.lidar(GRID, **{"poses": (1, 1, 0)} | options)
