import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ponor
from support import same_everywhere

weights = st.sampled_from([0.0, 0.5, 1.0, -0.3])
recipes = st.builds(
    ponor.Terrain,
    seed=st.integers(0, 2**64 - 1),
    weights=st.tuples(weights, weights),
    threshold=st.floats(-0.2, 0.5),
    frequency=st.sampled_from([0.01, 0.07, 0.09, 0.13, 0.19, 0.4]),
    base_height=st.floats(1, 64),
    amplitude=st.sampled_from([0, 5, 20, 300]),
    surface_frequency=st.floats(0.001, 0.25),
    octaves=st.integers(1, 8),
)
places = st.integers(-100, 100) | st.integers(-(2**36), 2**36 - 2**17)
areas = st.tuples(places, places, st.integers(1, 70), st.integers(1, 70))


@given(terrain=recipes, area=areas)
def test_voxels_follow_the_rule(isa, terrain, area):
    x, z, width, depth = area
    sharp, smooth = (
        ponor.noise_grid((x, 0, z), (width, 64, depth), kind, seed, terrain.frequency, threads=1)
        for kind, seed in zip(
            ("opensimplex2", "opensimplex2s"), terrain.noise_seeds[1:], strict=True
        )
    )
    carved = terrain.weights[0] * sharp + terrain.weights[1] * smooth > terrain.threshold
    y = np.arange(64)[:, None]
    expected = (y < terrain.heights(*area)[:, None, :]) & ~(carved & (y > 0))
    assert np.array_equal(terrain.region(*area, threads=1), expected)


@given(terrain=recipes, area=areas)
def test_heights_are_rounded_octaves_of_noise(terrain, area):
    shares = 0.5 ** np.arange(terrain.octaves)
    seed, frequency = terrain.noise_seeds[0], terrain.surface_frequency
    origin = area[0] + seed % 65536, area[1] + seed // 65536
    hills = sum(
        share * ponor.noise_grid(origin, area[2:], "opensimplex2s", seed + i, frequency / share)
        for i, share in enumerate(shares)
    )
    exact = np.clip(terrain.base_height + terrain.amplitude * hills / shares.sum(), 1, 64)
    assert np.abs(terrain.heights(*area) - exact).max() < 0.501


@pytest.mark.parametrize("first", [-2, 10**9 // 16, -(2**32), 2**32 - 3])
def test_a_region_equals_its_chunks_in_any_order(first):
    terrain = ponor.Terrain(seed=42)
    stitched = np.empty((48, 64, 48), np.uint8)
    for index, threads in zip(np.random.default_rng(0).permutation(9), [1, 2, 7] * 3, strict=True):
        i, k = divmod(int(index), 3)
        chunk = terrain.chunk(first + i, first + k, threads=threads)
        stitched[16 * k : 16 * k + 16, :, 16 * i : 16 * i + 16] = chunk
    assert np.array_equal(terrain.region(16 * first, 16 * first, 48, 48), stitched)


def test_same_bytes_everywhere():
    terrain, x, z = ponor.Terrain(seed=42), -(2**35), -40
    same_everywhere(lambda threads: terrain.region(x, z, 131, 77, threads=threads))
    same_everywhere(lambda threads: terrain.heights(x, z, 400, 301, threads=threads))


@pytest.mark.parametrize("other", [43, 44, 42 + 2**23, 42 + 2**32])
def test_nearby_seeds_give_unrelated_worlds(other):
    pair = [ponor.Terrain(seed=seed, surface_frequency=0.1) for seed in (42, other)]
    caves = [terrain.region(0, 0, 400, 400)[:, 1:20].ravel() for terrain in pair]
    hills = [terrain.heights(0, 0, 1000, 1000).ravel() for terrain in pair]
    assert abs(np.corrcoef(caves)[0, 1]) < 0.05
    assert abs(np.corrcoef(hills)[0, 1]) < 0.05


@pytest.mark.parametrize("x", [2**15, 2**24, 10**9, 2**31, 2**35])
def test_the_far_world_is_like_the_near_one(x):
    terrain = ponor.Terrain(seed=3, amplitude=0)
    near, far = (terrain.region(place, place, 300, 300)[:, 1:40] for place in (0, x))
    assert (far == 0).mean() == pytest.approx((near == 0).mean(), rel=0.08)
    assert (np.diff(far) != 0).mean() == pytest.approx((np.diff(near) != 0).mean(), rel=0.08)


def test_a_used_recipe_pickles_and_hashes():
    terrain = ponor.Terrain(seed="cave", weights=[1, 0])
    chunk = terrain.chunk(1, 1)
    copy = pickle.loads(pickle.dumps(terrain))
    assert {copy} == {terrain}
    assert np.array_equal(copy.chunk(1, 1), chunk)


def test_empty_areas_and_out():
    terrain = ponor.Terrain()
    assert terrain.region(0, 0, 0, 5).shape == (5, 64, 0)
    assert terrain.heights(0, 0, 5, 0).shape == (0, 5)
    out = np.full((16, 64, 16), 7, np.uint8)
    assert terrain.chunk(0, 0, out=out) is out
    assert np.array_equal(out, terrain.chunk(0, 0))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"weights": (0.5, math.nan)}, r"weights\[1\] must be finite"),
        ({"weights": (math.inf, 0)}, r"weights\[0\] must be finite"),
        ({"weights": (1, 2, 3)}, "weights must have 2 items"),
        ({"threshold": 1e300}, "threshold must be from"),
        ({"frequency": 0}, "frequency must be above 0"),
        ({"surface_frequency": -0.1}, "surface_frequency must be above 0"),
        ({"base_height": 65}, "base_height must be from 1 to 64"),
        ({"amplitude": -1}, "amplitude must be from 0"),
        ({"octaves": 0}, "octaves must be from 1 to 8"),
    ],
)
def test_bad_recipes(fields, message):
    with pytest.raises(ValueError, match=message):
        ponor.Terrain(**fields)


def test_bad_areas():
    terrain = ponor.Terrain()
    with pytest.raises(ValueError, match="region is too large: 8192 x 64 x 4096"):
        terrain.region(0, 0, 8192, 4096)
    with pytest.raises(ValueError, match="past the world's edge"):
        terrain.heights(0, 2**36, 1, 2)
    with pytest.raises(ValueError, match="cz must be from"):
        terrain.chunk(0, 2**32)
    with pytest.raises(TypeError, match="x must be an integer"):
        terrain.region(0.5, 0, 1, 1)
