"""Nearby seeds and chunks are unrelated, and draws are even. tests/cave has the cave's fill."""

import numpy as np
import pytest
from scipy import stats

import ponor

# Runs of seeds as users write them, and steps that a weak hash would let through.
SEED_STEPS = [1, 2**32, 0x9E3779B97F4A7C15]


def seed_run(count, step):
    return [index * step % 2**64 for index in range(count)]


def strongest_echo(values, others=None):
    """The largest correlation at any shift, in standard errors. Alone, shift 0 is left out."""
    first, second = (
        np.fft.fftn(stats.zscore(np.asarray(array, float), axis=None))
        for array in (values, values if others is None else others)
    )
    sigmas = np.abs(np.fft.ifftn(first * second.conj())).ravel() / np.sqrt(first.size)
    return sigmas[others is None :].max()


def is_even(draws, choices):
    return stats.chisquare(np.bincount(np.ravel(draws), minlength=choices)).pvalue > 1e-4


def test_the_measures_notice_weak_randomness():
    values = np.random.default_rng(0).random(1024)
    assert strongest_echo(values) < 5 < strongest_echo(values + 0.3 * np.roll(values, 17))
    assert strongest_echo(values, np.roll(values, 500)) > 5
    assert is_even((values * 8).astype(int), 8)
    assert not is_even((values * 10).astype(int) % 8, 8)


def cave_chunks(cave, corner):
    """48 by 48 chunks, as [cy, cx, y, x]."""
    return cave.region(corner, corner, 1536, 1536).reshape(48, 32, 48, 32).swapaxes(1, 2)


@pytest.mark.parametrize("corner", [-768, 2**35])
def test_cave_chunks_are_unrelated_within_and_between_seeds(corner):
    chunks, others = (cave_chunks(ponor.Cave(seed=seed), corner) for seed in (42, 43))
    assert len({chunk.tobytes() for row in (*chunks, *others) for chunk in row}) == 2 * 48 * 48
    # Smoothing carries five tiles across a border, so only the middles are independent.
    walls, other_walls = (array[..., 5:-5, 5:-5].sum(axis=(2, 3)) for array in (chunks, others))
    assert strongest_echo(walls) < 5
    assert strongest_echo(walls, other_walls) < 5


def test_doors_between_solid_chunks_are_even_and_unrelated():
    def doors(seed):
        """Where along its top and its left edge each chunk opens into the next."""
        is_open = cave_chunks(ponor.Cave(seed=seed, fill=1), -768) == 0
        top = is_open[1:, 1:, 0] & is_open[:-1, 1:, -1]
        left = is_open[1:, 1:, :, 0] & is_open[1:, :-1, :, -1]
        # Tunnels along a border can add openings, so take one of them at random.
        lots = np.random.default_rng(seed).random((2, *top.shape))
        return (lots * (top, left)).argmax(axis=-1)

    top, left = doors(42)
    assert is_even(top, 32)
    assert is_even(left, 32)
    for others in None, left, doors(43)[0]:
        assert strongest_echo(top, others) < 5


@pytest.mark.parametrize("step", SEED_STEPS)
@pytest.mark.parametrize(
    ("recipe", "size"),
    [(ponor.Cave(), (40, 40)), (ponor.Terrain(), (16, 16)), (ponor.Dungeon(rooms=30), None)],
    ids=["cave", "terrain", "dungeon"],
)
def test_a_run_of_seeds_has_no_pattern_and_no_repeat(recipe, size, step):
    table = ponor.sweep(recipe, seed_run(1024, step), size=size)
    assert table["digest"].is_unique
    assert strongest_echo(table["open_fraction"]) < 5


@pytest.mark.parametrize("step", SEED_STEPS)
def test_each_bit_of_a_terrains_noise_seeds_is_fair_and_flips_half_the_time(step):
    seeds = np.array([ponor.Terrain(seed=seed).noise_seeds for seed in seed_run(2000, step)])
    bits = seeds[..., None] >> np.arange(31) & 1
    for coins in bits, bits[1:] ^ bits[:-1], bits ^ np.roll(bits, 1, axis=1):
        assert np.abs(coins.mean(axis=0) - 0.5).max() < 4.5 * 0.5 / np.sqrt(len(coins))


@pytest.mark.parametrize("corner", [-24, 2**31 - 48])
def test_terrain_chunks_are_unrelated_within_and_between_seeds(corner):
    def middles(seed):
        # The gaps are wider than a feature, so the samples share no lattice point.
        terrain = ponor.Terrain(seed=seed, frequency=0.25, surface_frequency=0.25, amplitude=15)
        area = (corner * 16, corner * 16, 384, 384)
        caves = terrain.region(*area).reshape(24, 16, 64, 24, 16)[:, :6, 1:25, :, :6]
        return caves.sum(axis=(1, 2, 4)), terrain.heights(*area)[::16, ::16]

    (caves, hills), (other_caves, other_hills) = middles(42), middles(43)
    pairs = (caves, None), (hills, None), (caves, hills), (caves, other_caves), (hills, other_hills)
    for pair in pairs:
        assert strongest_echo(*pair) < 5


def test_over_many_seeds_the_surface_is_level_and_varies_at_the_origin_too():
    heights = np.array([ponor.Terrain(seed=seed).heights(0, 0, 101, 1)[0] for seed in range(1000)])
    assert np.abs(heights.mean(axis=0) - ponor.Terrain().base_height).max() < heights.std() / 6
    np.testing.assert_allclose(heights.std(axis=0), heights.std(), rtol=0.1)


def test_spawned_rooms_are_even_in_size_turn_and_place():
    kind = ponor.RoomType(width=(3, 9), height=(3, 7))
    recipe = ponor.Dungeon(rooms=200, spawn=(400, 400), room_types=[kind])
    stages = [recipe.replace(seed=seed).layout().stages[0] for seed in range(30)]
    rooms = np.concatenate([stage.rooms for stage in stages])
    turned = rooms["rotation"] % 2 == 1
    width = np.where(turned, rooms["height"], rooms["width"]) - 3
    height = np.where(turned, rooms["width"], rooms["height"]) - 3
    assert is_even((width * 5 + height) * 4 + rooms["rotation"], 7 * 5 * 4)
    assert strongest_echo(width) < 5

    spawn = np.repeat([stage.spawn for stage in stages], 200, axis=0)
    column = (rooms["x"] - spawn[:, 0]) * 4 // (spawn[:, 2] - rooms["width"] + 1)
    row = (rooms["y"] - spawn[:, 1]) * 4 // (spawn[:, 3] - rooms["height"] + 1)
    assert is_even(row * 4 + column, 16)


@pytest.mark.parametrize(
    ("recipe", "size"),
    [(ponor.Cave(), (48, 48)), (ponor.Dungeon(rooms=30), None), (ponor.Dungeon(locks=3), None)],
    ids=["cave", "dungeon", "locked dungeon"],
)
def test_the_goal_lies_in_every_direction_from_the_start(recipe, size):
    batch = ponor.levels(recipe, range(1500), size=size)
    way = batch.goals - batch.starts
    way = way[way.all(axis=1)]
    assert is_even((way > 0) @ [1, 2], 4)
