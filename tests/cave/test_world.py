import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats

import cave_reference as reference
import ponor
from support import same_everywhere

seeds = st.integers(0, 2**64 - 1)
fills = st.one_of(st.floats(0.35, 0.65), st.sampled_from([0.0, 0.5, 1.0, 2**-32, 1 - 2**-32]))
places = st.one_of(st.integers(-200, 200), st.integers(-(2**36), 2**36 - 700))


@given(seeds, fills, reference.rules, st.integers(0, 7), places, places, st.integers(1, 600))
def test_the_natural_cave_follows_its_definition(isa, seed, fill, rule, steps, x, y, width):
    cave = ponor.Cave(seed=seed, fill=fill, rule=rule, steps=steps, connect=False)
    expected = reference.natural_region(cave, x, y, width, 6)
    np.testing.assert_array_equal(cave.region(x, y, width, 6), expected)


@pytest.mark.parametrize("connect", [False, True])
@pytest.mark.parametrize("steps", [0, 5, 40])
@pytest.mark.parametrize("corner", [-1, 2**30, -(2**30)])
def test_a_region_equals_its_chunks_in_any_order(corner, steps, connect):
    cave = ponor.Cave(seed=3, steps=steps, connect=connect)
    order = [(x, y) for x in range(3) for y in range(3)]
    random.Random(steps).shuffle(order)

    def stitched(threads):
        tiles = np.empty((3, 32, 3, 32), np.uint8)
        for x, y in order:
            tiles[y, :, x] = cave.chunk(corner + x, corner + y, threads=threads)
        return tiles.reshape(96, 96)

    assert same_everywhere(stitched) == ponor.digest(cave.region(corner * 32, corner * 32, 96, 96))


@pytest.mark.parametrize("connect", [False, True])
@pytest.mark.parametrize(("steps", "rule"), [(5, "B5678/S45678"), (70, "B1357/S02468")])
def test_any_rectangle_is_cut_from_the_same_world(steps, rule, connect):
    cave = ponor.Cave(seed="cut", steps=steps, rule=rule, connect=connect)
    whole = cave.region(-2101, -333, 4300, 600)
    assert same_everywhere(lambda n: cave.region(-2101, -333, 4300, 600, threads=n)) == (
        ponor.digest(whole)
    )
    generator = np.random.default_rng(1)
    for _ in range(40):
        x, y, width, height = generator.integers(1, [4000, 400, 300, 200])
        part = cave.region(x - 2101, y - 333, width, height)
        np.testing.assert_array_equal(part, whole[y : y + height, x : x + width])


@pytest.mark.parametrize(("x", "chunk"), [(-1, -1), (-32, -1), (-33, -2)])
def test_negative_tiles_lie_in_the_chunk_that_floor_division_gives(x, chunk):
    cave = ponor.Cave(steps=0)
    np.testing.assert_array_equal(cave.region(x, 0, 1, 32)[:, 0], cave.chunk(chunk, 0)[:, x % 32])


@given(seeds, fills, reference.rules, st.integers(0, 6), places, st.integers(1, 4))
def test_any_block_of_chunks_is_one_region_and_joining_only_opens(
    isa, seed, fill, rule, steps, place, across
):
    cave = ponor.Cave(seed=seed, fill=fill, rule=rule, steps=steps)
    area = (place // 32 * 32, -64, 32 * across, 96)
    joined = cave.region(*area)
    assert ndimage.label(joined == 0)[1] == 1
    assert np.all(joined <= cave.replace(connect=False).region(*area))


def test_joining_opens_under_four_percent_at_the_default_fill():
    natural, joined = (ponor.Cave(connect=on).region(0, 0, 1024, 1024) for on in (False, True))
    assert 0 < np.mean(natural != joined) < 0.04


@pytest.mark.parametrize("fill", [0.40, 0.48, 0.52, 0.58])
def test_openness_hardly_depends_on_the_place_in_a_chunk(fill):
    open_tiles = ponor.Cave(fill=fill).region(0, 0, 2048, 2048).reshape(64, 32, 64, 32) == 0
    for profile in open_tiles.mean(axis=(0, 1, 2)), open_tiles.mean(axis=(0, 2, 3)):
        assert np.ptp(profile) < 0.05


@pytest.mark.parametrize("x", [2**15, 2**24, 2**31, 2**35, -(2**36)])
def test_far_regions_have_the_statistics_of_near_ones(x):
    near, far = (ponor.Cave(seed=9).region(at, at, 1024, 1024) for at in (0, x))
    assert far.mean() == pytest.approx(near.mean(), abs=0.01)
    assert np.diff(far != 0).mean() == pytest.approx(np.diff(near != 0).mean(), abs=0.003)
    assert abs(np.corrcoef(near.ravel(), far.ravel())[0, 1]) < 0.02


@pytest.mark.parametrize("fill", [0.001, 0.407254, 0.48, 0.5, 0.9])
def test_the_fill_is_unbiased(fill):
    walls = ponor.Cave(seed=5, fill=fill, steps=0, connect=False).region(-1024, 0, 2048, 2048)
    error = np.sqrt(fill * (1 - fill) / walls.size)
    assert abs(walls.mean() - fill) < 4 * error
    assert np.abs(walls.reshape(-1, 64).mean(axis=0) - fill).max() < 4.5 * error * 8


@pytest.mark.parametrize("fill", [0.5 / 128, 1 - 0.5 / 128])
def test_tiles_that_tie_in_their_top_bits_are_settled_independently(fill):
    tiles = ponor.Cave(fill=fill, steps=0, connect=False).region(0, 0, 4096, 4096)
    rare = (tiles == (fill < 0.5)).reshape(-1, 64).sum(axis=1)
    law = stats.binom(64, 0.5 / 128)
    expected = len(rare) * np.r_[law.pmf(range(4)), law.sf(3)]
    assert stats.chisquare(np.bincount(np.minimum(rare, 4)), expected).pvalue > 1e-3


def test_a_finer_fill_than_one_in_256_counts():
    low, high = (
        ponor.Cave(fill=fill, steps=0, connect=False).region(0, 0, 2048, 2048)
        for fill in (0.48, 0.4801)
    )
    assert np.all(low <= high)
    assert np.sum(low != high) == pytest.approx(0.0001 * low.size, rel=0.2)


@pytest.mark.parametrize("other", [42, 43, 44, 42 + 2**23, 42 + 2**63, 42 + 0x9E3779B97F4A7C15])
def test_nearby_seeds_and_places_are_uncorrelated_at_every_shift(other):
    first, second = (
        ponor.Cave(seed=seed, fill=0.5, steps=0, connect=False).region(0, 0, 1024, 1024) * 2.0 - 1
        for seed in (42, other)
    )
    sigmas = np.fft.irfft2(np.fft.rfft2(first) * np.fft.rfft2(second).conj()) / 1024
    if other == 42:
        sigmas[0, 0] = 0
    # By chance, the largest of 1024² normal values exceeds this once in 1,700 tries.
    assert np.abs(sigmas).max() < 6.2


def test_a_recipe_is_a_value():
    cave = ponor.Cave(seed=-1, rule="s23/b3", fill=np.float32(0.5))
    cave.chunk(0, 0)
    same = ponor.Cave(seed=2**64 - 1, rule="B3/S23", fill=0.5)
    assert pickle.loads(pickle.dumps(cave)) == same
    assert hash(cave) == hash(same)
    assert ponor.digest(cave) == ponor.digest(same) != ponor.digest(same.replace(steps=4))


@pytest.mark.parametrize(
    ("attempt", "error", "cause"),
    [
        (lambda: ponor.Cave(fill=1.01), ValueError, "fill must be from 0 to 1, not 1.01"),
        (lambda: ponor.Cave(fill=np.nan), ValueError, "fill must be finite"),
        (lambda: ponor.Cave(steps=257), ValueError, "steps must be from 0 to 256"),
        (lambda: ponor.Cave(seed=2**64), ValueError, "seed must be from"),
        (lambda: ponor.Cave(seed=1.0), TypeError, "seed must be an integer or a string"),
        (lambda: ponor.Cave(connect="no"), TypeError, "connect must be True or False"),
        (lambda: ponor.Cave().replace(fil=0.5), ValueError, "did you mean 'fill'"),
        (lambda: ponor.Cave().region(0, 0, -1, 5), ValueError, "width must be from 0"),
        (lambda: ponor.Cave().region(0, 2**36, 5, 5), ValueError, "world's edge"),
        (lambda: ponor.Cave().region(0, 0, 10**5, 10**5), ValueError, "too large"),
        (lambda: ponor.Cave().chunk(2**31, 0), ValueError, "cx must be from"),
    ],
)
def test_bad_arguments_are_named(attempt, error, cause):
    with pytest.raises(error, match=cause):
        attempt()
