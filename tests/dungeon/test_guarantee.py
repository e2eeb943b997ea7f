"""An accepted recipe gives a playable dungeon for every seed.

The checker sees only the recipe, the tiles, the rooms and the locks. Set PONOR_DUNGEON_SEEDS for a
longer run.
"""

import os
import random

import numpy as np
import pytest
from scipy import ndimage

import ponor
from ponor import CorridorType, Dungeon, RoomType

SEEDS = int(os.environ.get("PONOR_DUNGEON_SEEDS", 600))
SEEDS_PER_RECIPE = 5

MASKS = [
    [".."],
    [".#", ".."],
    ["##.##", "##.##", ".....", "##.##"],
    [".....", ".###.", ".###.", "....."],
    [".......", ".#####.", ".#...#.", ".#.###.", ".#....."],
    ["##....##", "#......#", "..#..#..", "........", "#......#", "##....##"],
]


def floor_of(recipe, room):
    """The room's floor in its box, worked out from its type."""
    kind = recipe.room_types[room["type"]]
    if kind.tiles:
        return np.rot90(np.array([list(row) for row in kind.tiles]) == ".", -int(room["rotation"]))
    sides = room["width"], room["height"]
    width, height = sides[::-1] if room["rotation"] % 2 else sides
    assert kind.width[0] <= width <= kind.width[1]
    assert kind.height[0] <= height <= kind.height[1]
    return np.ones(sides[::-1], bool)


def check_rooms(recipe, tiles, rooms):
    counts = np.bincount(rooms["type"], minlength=len(recipe.room_types))
    for kind, count in zip(recipe.room_types, counts, strict=True):
        assert (
            kind.min_count <= count <= (recipe.rooms if kind.max_count is None else kind.max_count)
        )
    assert len(rooms) <= recipe.rooms
    taken = np.zeros(tiles.shape, bool)
    for room in rooms:
        x, y, width, height = room.tolist()[:4]
        floor = floor_of(recipe, room)
        assert floor.shape == (height, width)
        assert min(x, y) >= 1
        assert not tiles[y : y + height, x : x + width][floor].any()
        assert not taken[y - 1 : y + height + 1, x - 1 : x + width + 1].any(), "rooms touch"
        taken[y : y + height, x : x + width] = True


def check_locks(tiles, start, goal, locks):
    """With all doors shut, and even with diagonal moves, the floor is a chain of zones."""
    shut = tiles == 0
    for lock in locks:
        xs, ys = lock.door_tiles.T
        assert shut[ys, xs].all()
        shut[ys, xs] = False
    for moves in (None, np.ones((3, 3))):
        labels, count = ndimage.label(shut, moves)
        assert count == len(locks) + 1
        chain = [labels[start[::-1]]]
        for lock in locks:
            assert labels[lock.key[::-1]] == chain[-1], "the key is not before its lock"
            beside = {
                n for x, y in lock.door_tiles for n in labels[y - 1 : y + 2, x - 1 : x + 2].flat
            }
            (beyond,) = beside - {0, chain[-1]}
            assert chain[-1] in beside
            assert beyond not in chain
            chain.append(beyond)
        assert labels[goal[::-1]] == chain[-1]


def check(recipe, level, rooms, locks):
    tiles = level.tiles
    assert recipe.bounds in (None, level.size)
    assert tiles[[0, -1]].all()
    assert tiles[:, [0, -1]].all()
    assert ndimage.label(tiles == 0)[1] == 1
    assert len(locks) == recipe.locks
    places = [level.start, level.goal, *(lock.key for lock in locks)]
    assert len(set(places)) == len(places)
    assert not any(tiles[y, x] for x, y in places)
    check_rooms(recipe, tiles, rooms)
    check_locks(tiles, level.start, level.goal, locks)


def check_seeds(recipe, seeds):
    for seed in seeds:
        seeded = recipe.replace(seed=seed)
        layout = seeded.layout()
        try:
            check(seeded, layout.level, layout.rooms, layout.locks)
        except Exception as error:
            error.add_note(repr(seeded))
            raise


def random_room_type(rng, name):
    least = rng.choice([0, 1, 1, 1, 2, 7])
    fields = {"name": name, "min_count": least, "weight": rng.choice([0, 0.01, 1, 1, 5])}
    fields["max_count"] = rng.choice([None, None, least, least + 3])
    if rng.random() < 0.3:
        return RoomType(tiles=rng.choice(MASKS), **fields)
    width, height = rng.choice([2, 3, 4, 6, 11, 30]), rng.choice([1, 2, 3, 5, 9])
    spread = rng.choice([0, 2, 5, 30])
    return RoomType(width=(width, width + spread), height=(height, height + spread // 2), **fields)


def accepts(recipe):
    try:
        recipe.check()
    except ponor.GenerationError:
        return False
    return True


def tightest(recipe, aspect):
    """The recipe in bounds that are accepted where slightly smaller ones are not."""

    def within(side):
        return recipe.replace(bounds=(round(side * aspect) + 1, round(side / aspect) + 1))

    low, high = 0, 2048
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if accepts(within(middle)) else (middle, high)
    return within(high)


def random_recipe(rng):
    while True:
        recipe = Dungeon(
            rooms=rng.choice([1, 2, 3, 5, 9, 20, 20, 50, 150]),
            locks=rng.choice([0, 0, 1, 2, 3, 4, 6, 13]),
            spawn=rng.choice([(0, 0), (48, 48), (150, 0), (5, 90), (120, 120)]),
            loops=rng.choice([0, 0.125, 0.5, 1]),
            main_share=rng.choice([0, 0.3, 0.3, 1]),
            room_types=[random_room_type(rng, f"type {n}") for n in range(rng.randint(1, 4))],
            corridor_types=[
                CorridorType(name=f"type {n}", width=rng.choice([1, 1, 2, 3, 4, 7]))
                for n in range(rng.randint(1, 2))
            ],
        )
        if accepts(recipe):
            break
    if rng.random() < 0.35:
        return recipe
    recipe = tightest(recipe, rng.choice([1, 1, 0.5, 1.3, 3]))
    slack = rng.choice([0, 0, 0, 3, 20])
    roomier = recipe.replace(bounds=[side + slack for side in recipe.bounds])
    return roomier if accepts(roomier) else recipe


def test_varied_recipes_many_at_the_edge_of_the_rule():
    rng = random.Random(5)
    for _ in range(SEEDS // SEEDS_PER_RECIPE):
        check_seeds(random_recipe(rng), [rng.getrandbits(64) for _ in range(SEEDS_PER_RECIPE)])


@pytest.mark.parametrize("locks", [0, 1, 2, 3, 5, 8, 20, 60])
@pytest.mark.parametrize("bounds", [None, (128, 128)])
def test_the_default_recipe_takes_locks(locks, bounds):
    check_seeds(Dungeon(locks=locks, bounds=bounds), range(4))


ONE_TYPE = [RoomType(width=(4, 8), height=(4, 8))]
BRICKS = [RoomType(width=4, height=2, min_count=12)]
SPECIAL = {
    "one room": Dungeon(rooms=1, room_types=ONE_TYPE),
    "two rooms": Dungeon(rooms=2, room_types=ONE_TYPE),
    "two rooms and a lock": Dungeon(rooms=2, room_types=ONE_TYPE, locks=1),
    "a room of two tiles": Dungeon(rooms=1, room_types=RoomType(width=2, height=1), bounds=(3, 4)),
    "rooms in a line": Dungeon(
        rooms=12, room_types=RoomType(width=5, height=5), bounds=(120, 7), main_share=1, locks=2
    ),
    "a flat spawn box": Dungeon(rooms=30, spawn=(300, 0)),
    "equal centres": Dungeon(rooms=30, spawn=(0, 0)),
    "a lock after each room": Dungeon(rooms=30, locks=29),
    "no spare tile": Dungeon(rooms=12, room_types=BRICKS, bounds=(16, 13)),
    "no spare tile, with locks": Dungeon(rooms=12, room_types=BRICKS, bounds=(16, 13), locks=3),
    "default at 64": Dungeon(bounds=(64, 64), locks=3),
    "small at 32": Dungeon(rooms=12, bounds=(32, 32), locks=3),
    "huge among tiny": Dungeon(
        rooms=400,
        room_types=[
            RoomType(name="huge", width=(200, 256), height=(70, 90), max_count=2),
            RoomType(name="tiny", width=2, height=(1, 2)),
        ],
        corridor_types=CorridorType(width=32),
        locks=1,
    ),
}


@pytest.mark.parametrize("recipe", SPECIAL.values(), ids=SPECIAL)
def test_special_recipes(recipe):
    check_seeds(recipe, range(12))


def test_a_large_dungeon():
    check_seeds(Dungeon(rooms=10_000, locks=40), [1])


def test_the_checker_notices_a_way_round_a_lock():
    layout = Dungeon(rooms=40, locks=2).layout()
    tiles = layout.level.tiles.copy()
    x, y = layout.locks[0].door_tiles[-1]
    tiles[y - 1 : y + 2, x - 1 : x + 2] = 0
    with pytest.raises(AssertionError):
        check_locks(tiles, layout.level.start, layout.level.goal, layout.locks)
    with pytest.raises(AssertionError):
        check_locks(layout.level.tiles, layout.level.start, layout.level.goal, layout.locks[::-1])
