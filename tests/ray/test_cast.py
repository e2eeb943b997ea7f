import itertools
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ponor
from support import disguises, same_everywhere

MISS = (False, (-1, -1), -1, math.inf)


def exact_ray(grid, origin, direction):
    """(hit, cell, side, distance), from the times at which the ray enters each wall."""
    start = [Fraction(math.floor(Fraction(value) * 2**16), 2**16) for value in origin]
    largest = max(map(abs, direction))
    run = [int(math.copysign(math.floor(abs(d) / largest * 2**24 + 0.5), d)) for d in direction]
    first = None
    for y, x in np.argwhere(grid).tolist():
        # An event is (time, rank); at one time, y lines come before x lines.
        enters, leaves = [(Fraction(0), -1)], [(math.inf, 0)]
        for axis, cell in enumerate((x, y)):
            ahead = (cell - math.floor(start[axis])) * (-1 if run[axis] < 0 else 1)
            if ahead < 0 or (ahead and not run[axis]):
                leaves.append((-1, 0))
            elif run[axis]:
                near, far = (cell, cell + 1) if run[axis] > 0 else (cell + 1, cell)
                leaves.append(((far - start[axis]) / run[axis], 1 - axis))
                if ahead:
                    enters.append(((near - start[axis]) / run[axis], 1 - axis))
        if max(enters) < min(leaves) and (first is None or max(enters) < first[0]):
            first = max(enters), (x, y)
    if first is None:
        return MISS
    (time, rank), cell = first
    return True, cell, 1 - rank if rank >= 0 else -1, float(time) * math.hypot(*run)


def check_against_exact(grid, origins, directions):
    expected = [exact_ray(grid, *ray) for ray in zip(origins, directions, strict=True)]
    hit, cell, side, distance = zip(*expected, strict=True)
    for isa in ponor.info()["isas"]:
        with ponor.limit_isa(isa):
            rays = ponor.cast_rays(grid, origins, directions)
        assert rays.hit.tolist() == list(hit)
        assert list(map(tuple, rays.cell.tolist())) == list(cell)
        assert rays.side.tolist() == list(side)
        np.testing.assert_allclose(rays.distance, distance, rtol=1e-14)


def random_rays(rng, count, side):
    return rng.uniform(0, side, (count, 2)), rng.normal(size=(count, 2))


@given(st.integers(0, 2**32), st.integers(1, 9), st.integers(1, 9), st.booleans())
def test_rays_equal_rational_arithmetic(seed, width, height, through_corners):
    rng = np.random.default_rng(seed)
    grid = rng.random((height, width)) < 0.2
    origins, directions = rng.uniform(-3, 12, (40, 2)), rng.normal(size=(40, 2))
    origins[:25] %= (width, height)
    if through_corners:
        origins = np.round(origins * 2) / 2
        directions = rng.choice([-4.0, -2, -1, 0, 1, 2, 4], (40, 2))
        directions[~directions.any(axis=1)] = 1
    check_against_exact(grid, origins, directions)


def test_every_ray_between_lattice_points():
    grid = np.array([[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 0], [1, 0, 0, 1]])
    steps = [step for step in itertools.product((-2, -1, 0, 1, 2), repeat=2) if any(step)]
    points = itertools.product(range(-1, 6), repeat=2)
    check_against_exact(grid, *zip(*itertools.product(points, steps), strict=True))


@pytest.mark.parametrize("away", [2**15, 2**24, 2**31, 2**36])
def test_rays_enter_from_far_away(away):
    rng = np.random.default_rng(away)
    grid = rng.random((9, 9)) < 0.2
    directions = rng.choice([-1, -0.5, -(2.0**-24), 0, 0.25, 1], (60, 2))
    directions[np.arange(60), rng.integers(0, 2, 60)] = rng.choice([-1, 1], 60)
    origins = rng.uniform(0, 9, (60, 2)) - (away - 16) * directions
    assert ponor.cast_rays(grid, origins, directions).hit.sum() > 20
    check_against_exact(grid, origins, directions)


def test_long_rays_in_an_open_grid():
    rng = np.random.default_rng(1)
    grid = np.zeros((700, 900), np.uint8)
    origins, targets = rng.uniform(0, 700, (2, 40, 2))
    grid[targets[:30, 1].astype(int), targets[:30, 0].astype(int)] = 1
    check_against_exact(grid, origins, targets - origins)


@pytest.mark.parametrize(("sign_x", "sign_y"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_diagonal_walls_block(sign_x, sign_y):
    grid = np.array([[0, 1], [1, 0]])[::sign_y, ::sign_x]
    rays = ponor.cast_rays(grid, (1 - sign_x / 2, 1 - sign_y / 2), (sign_x, sign_y))
    assert rays.distance[0] == pytest.approx(math.sqrt(0.5))


def test_rays_on_and_near_an_axis():
    grid = np.zeros((2, 100_000), np.uint8)
    grid[0, -1] = grid[1] = 1
    rays = ponor.cast_rays(grid, (0.25, 0.5), [(1, 0), (1, 1 / 65536), (0, 1)])
    assert rays.cell.tolist() == [[99_999, 0], [32_768, 1], [0, 1]]
    assert rays.distance.tolist() == [99_998.75, pytest.approx(math.hypot(32_768, 0.5)), 0.5]


@pytest.mark.parametrize("length", [1e-300, 0.01, 1000, 1e300])
def test_the_length_of_a_direction_does_not_matter(length):
    rng = np.random.default_rng(2)
    grid = rng.random((50, 50)) < 0.05
    origins = rng.integers(0, 100, (3000, 2)) / 2
    directions = rng.integers(1, 8, (3000, 2)) * rng.choice([-1, 1], (3000, 2))
    scaled = ponor.cast_rays(grid, origins, directions * length)
    assert ponor.digest(scaled) == ponor.digest(ponor.cast_rays(grid, origins, directions))


@pytest.mark.parametrize("limit", [0, 0.5, 3, 7.25, 30])
def test_max_distance_drops_exactly_the_longer_rays(limit, isa):
    rng = np.random.default_rng(3)
    grid = rng.random((60, 60)) < 0.05
    origins, directions = random_rays(rng, 20_000, 80)
    full = ponor.cast_rays(grid, origins, directions)
    cut = ponor.cast_rays(grid, origins, directions, limit)
    near = full.distance <= limit
    assert np.array_equal(cut.hit, near)
    assert np.array_equal(cut.distance, np.where(near, full.distance, np.inf))
    assert np.array_equal(cut.cell, np.where(near[:, None], full.cell, -1))
    assert np.array_equal(cut.side, np.where(near, full.side, -1))


def test_a_wall_at_exactly_max_distance_is_hit():
    assert ponor.cast_rays([[0, 0, 0, 1]], (0.5, 0.5), (1, 0), 2.5).hit[0]


def test_the_same_bytes_everywhere():
    rng = np.random.default_rng(4)
    grid = rng.random((101, 99)) < 0.1
    rays = random_rays(rng, 20_001, 110)
    same_everywhere(lambda threads: ponor.cast_rays(grid, *rays, threads=threads))


def test_any_form_of_a_grid():
    rng = np.random.default_rng(5)
    grid = (rng.random((5, 9)) < 0.3).astype(np.uint8)
    rays = random_rays(rng, 100, 9)
    expected = ponor.digest(ponor.cast_rays(grid, *rays))
    for name, world in {**disguises(grid), "level": ponor.Level(grid)}.items():
        assert ponor.digest(ponor.cast_rays(world, *rays)) == expected, name


def test_one_origin_or_direction_is_shared():
    rng = np.random.default_rng(6)
    grid = rng.random((20, 20)) < 0.1
    many, one = rng.uniform(1, 19, (700, 2)), np.array([7.5, 3.25])
    tiled = np.tile(one, (700, 1))
    for shared, full in [((one, many), (tiled, many)), ((many, one), (many, tiled))]:
        assert ponor.digest(ponor.cast_rays(grid, *shared)) == ponor.digest(
            ponor.cast_rays(grid, *full)
        )


@given(
    st.integers(0, 2**32),
    st.sampled_from([0, 0.003, 0.03, 0.3]),
    st.sampled_from([None, 0, 4, 20.5, 22, 40]),
)
def test_a_fan_equals_its_rays_cast_apart(seed, density, limit):
    rng = np.random.default_rng(seed)
    grid = rng.random(rng.integers(1, 150, 2)) < density
    origin = rng.integers(-4, 2 * np.array(grid.shape[::-1]) + 4) / 2
    directions = rng.integers(-9, 10, (601, 2))
    directions[~directions.any(axis=1)] = 1
    apart = ponor.digest(ponor.cast_rays(grid, np.tile(origin, (601, 1)), directions, limit))
    assert apart == same_everywhere(lambda _: ponor.cast_rays(grid, origin, directions, limit))


def test_empty_inputs():
    assert ponor.cast_rays([[1]], [], []).cell.shape == (0, 2)
    assert len(ponor.cast_rays([[1]], (0, 0), np.empty((0, 2)))) == 0
    assert not ponor.cast_rays(np.empty((0, 5)), (-1, 0), (1, 0)).hit[0]


def test_results_pickle():
    rays = ponor.cast_rays([[0, 1]], (0.5, 0.5), (1, 0))
    assert ponor.digest(pickle.loads(pickle.dumps(rays))) == ponor.digest(rays)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([(0, 0), (math.nan, 0)], (1, 0)), r"origins\[1, 0\] is nan"),
        (((0, 0), (1, math.inf)), r"directions\[0, 1\] is inf"),
        (((0, 0), (math.nan, 1)), r"directions\[0, 0\] is nan"),
        (((0, 0), [(1, 0), (0, 0)]), r"directions\[1\] is zero"),
        (((0, 2.0**36 + 1), (1, 0)), "past the world's edge"),
        (([(0, 0)] * 2, [(1, 0)] * 3), "not 2 and 3"),
        (((0, 0), (1, 0, 0)), r"directions must have shape \(n, 2\)"),
        (((0, 0), (1, 0), -1), "max_distance must be at least 0"),
        (((0, 0), (1, 0), math.nan), "max_distance"),
    ],
)
def test_bad_rays_are_named(arguments, message, isa):
    with pytest.raises(ValueError, match=message):
        ponor.cast_rays([[0, 1], [0, 0]], *arguments)
