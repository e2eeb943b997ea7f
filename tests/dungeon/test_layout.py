"""What a layout reports, against its own tiles."""

import itertools
import pickle

import networkx
import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

import ponor
from ponor import CorridorType, Dungeon, RoomType
from support import same_everywhere

SHAPED = [
    RoomType(name="plain", weight=3),
    RoomType(name="hook", tiles=["....###", "....###", ".......", "......."]),
]
RECIPES = {
    "default": Dungeon(seed=1),
    "locks": Dungeon(seed=2, rooms=80, locks=4, loops=0.4),
    "bounded": Dungeon(seed=3, rooms=90, bounds=(70, 50), locks=1),
    "masks": Dungeon(seed=4, rooms=60, room_types=SHAPED, corridor_types=CorridorType(width=3)),
}
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


@pytest.fixture(params=RECIPES.values(), ids=RECIPES)
def layout(request):
    return request.param.layout()


def distances(tiles, source):
    """Steps from `source`, by growing the reached set one ring at a time."""
    steps = np.where(tiles == 0, 0, -1)
    reached = np.zeros(tiles.shape, bool)
    reached[source[::-1]] = True
    while (missing := ~reached & (tiles == 0)).any():
        steps += missing
        reached = ndimage.binary_dilation(reached, mask=tiles == 0)
    return steps


def band(corridor):
    """The index of the tiles of each leg."""
    before, after = (corridor["width"] - 1) // 2, corridor["width"] // 2
    for ends in ("start", "bend"), ("bend", "end"):
        points = np.array([corridor[name] for name in ends])
        low, high = points.min(axis=0), points.max(axis=0)
        across = low == high
        assert across.any(), "a leg is slanted"
        if not across.all():
            low, high = low - before * across, high + after * across + 1
            yield np.s_[low[1] : high[1], low[0] : high[0]]


def test_corridors_are_open_at_full_width_and_end_at_their_rooms(layout):
    owners = layout.room_map()
    for corridor in layout.corridors:
        assert corridor["width"] == layout.recipe.corridor_types[corridor["type"]].width
        assert corridor["length"] == abs(corridor["end"] - corridor["start"]).sum()
        for leg in band(corridor):
            assert not layout.level.tiles[leg].any()
        for (x, y), room in zip(
            [corridor["start"], corridor["end"]], corridor["rooms"], strict=True
        ):
            assert owners[y, x] == room
            assert layout.rooms["main"][room]


def test_rooms_that_face_each_other_get_a_straight_corridor(layout):
    for corridor in layout.corridors:
        a, b = layout.rooms[corridor["rooms"]]
        shared = max(
            min(a[at] + a[side], b[at] + b[side]) - max(a[at], b[at])
            for at, side in (("x", "width"), ("y", "height"))
        )
        if shared >= corridor["width"]:
            assert corridor["bend"].tolist() == corridor["end"].tolist()


def test_doors_are_the_corridor_tiles_next_to_a_floor(layout):
    owners = layout.room_map()
    expected = {
        (x, y, owners[y - dy, x - dx], side)
        for y, x in np.argwhere((layout.level.tiles == 0) & (owners < 0))
        for side, (dx, dy) in enumerate(STEPS)
        if owners[y - dy, x - dx] >= 0
    }
    assert sorted(layout.doors[["x", "y", "room", "side"]].tolist()) == sorted(expected)
    assert set(layout.doors["room"]) == set(range(len(layout.rooms)))
    assert set(layout.doors["type"]) == set(layout.corridors["type"])


def test_links_and_cycles_follow_the_tiles(layout):
    owners = layout.room_map()
    passages, count = ndimage.label((layout.level.tiles == 0) & (owners < 0))
    links, junctions = set(), networkx.Graph()
    for label in range(1, count + 1):
        rooms = sorted(set(owners[ndimage.binary_dilation(passages == label)]) - {-1})
        links.update(itertools.combinations(rooms, 2))
        junctions.add_edges_from((-label, room) for room in rooms)
    assert sorted(map(tuple, layout.links.tolist())) == sorted(links)
    assert layout.cycles == len(networkx.cycle_basis(junctions))


def test_the_networkx_graph_has_the_locks_as_cuts(layout):
    graph = layout.to_networkx()
    assert networkx.is_connected(graph)
    assert (len(graph), graph.size()) == (len(layout.rooms), len(layout.links))
    assert graph.nodes[0]["name"] == layout.recipe.room_types[layout.rooms["type"][0]].name
    for index in range(len(layout.locks)):
        free = graph.copy()
        free.remove_edges_from(
            (a, b) for a, b, locks in graph.edges(data="locks") if index in locks
        )
        assert not networkx.has_path(free, graph.graph["start"], graph.graph["goal"])


@pytest.mark.parametrize("seed", range(4))
def test_keys_are_in_side_rooms_and_the_goal_is_far(seed):
    layout = Dungeon(seed=seed, rooms=50, locks=1 + 2 * seed).layout()
    level, owners = layout.level, layout.room_map()
    from_start = distances(level.tiles, level.start)
    direct = from_start + distances(level.tiles, level.goal) == from_start[level.goal[::-1]]
    on_the_way = set(owners[direct])
    for zone, lock in enumerate(layout.locks):
        assert owners[lock.key[::-1]] == lock.key_room
        side_rooms = set(np.flatnonzero(layout.zones == zone)) - on_the_way
        assert lock.key_room in side_rooms or not side_rooms
    last_zone = np.isin(owners, np.flatnonzero(layout.zones == len(layout.locks)))
    assert from_start[owners == layout.goal_room].max() == from_start[last_zone].max()


def test_corridors_seldom_take_a_wall_away():
    long_doors = rooms = 0
    for seed in range(20):
        layout = Dungeon(seed=seed, corridor_types=CorridorType(width=1)).layout()
        doors = set(layout.doors[["x", "y", "room"]].tolist())
        long_doors += len({r for x, y, r in doors if {(x + 1, y, r), (x, y + 1, r)} & doors})
        rooms += len(layout.rooms)
    assert long_doors < 0.03 * rooms


@pytest.mark.parametrize("loops", [0, 0.125, 0.5, 1])
def test_the_tree_is_minimal_and_loops_are_a_share_of_the_rest(loops):
    layout = Dungeon(seed=5, loops=loops, main_share=0.4).layout()
    stage = layout.stages[4]
    rooms = stage.rooms
    centres = np.column_stack([rooms["x"] + rooms["width"] / 2, rooms["y"] + rooms["height"] / 2])
    assert rooms["main"].sum() == round(0.4 * len(rooms))
    best = minimum_spanning_tree(squareform(pdist(centres[rooms["main"]]))).sum()
    assert np.hypot(*np.diff(centres[stage.tree], axis=1)[:, 0].T).sum() == pytest.approx(best)
    assert len(stage.loops) == int(loops * (len(stage.triangulation) - len(stage.tree)) + 0.5)
    assert layout.stages[5].corridors["rooms"].tolist() == [
        *stage.tree.tolist(),
        *stage.loops.tolist(),
    ]


def overlapping_tiles(rooms):
    cover = np.zeros((600, 600), int)
    for x, y, width, height, *_ in rooms.tolist():
        cover[y + 200 : y + height + 201, x + 200 : x + width + 201] += 1
    return np.maximum(cover - 1, 0).sum()


def test_the_stages_account_for_every_room(layout):
    spawn, separate, place, triangulate, *_, doors, level = layout.stages
    x, y, width, height = spawn.spawn
    across = spawn.rooms["x"] + (spawn.rooms["width"] - 1) // 2 - x
    down = spawn.rooms["y"] + (spawn.rooms["height"] - 1) // 2 - y
    assert ((across >= 0) & (across < width) & (down >= 0) & (down < height)).all()
    assert set(spawn.rooms["rotation"]) == {0, 1, 2, 3}
    assert len(spawn.rooms) == layout.recipe.rooms == len(place.rooms) + len(place.removed)
    assert len(place.rooms) == len(doors.rooms) + len(doors.removed)
    assert overlapping_tiles(separate.rooms) < overlapping_tiles(separate.frames[2])
    assert overlapping_tiles(place.rooms) == 0
    assert not doors.removed["main"].any()
    assert np.array_equal(level.rooms, layout.rooms)
    assert np.array_equal(
        level.rooms[level.triangulation], triangulate.rooms[triangulate.triangulation]
    )


def test_weights_set_the_mix_of_types():
    kinds = [RoomType(name=str(w), weight=w, min_count=0) for w in (0, 1, 3)]
    halls = [CorridorType(name=str(w), weight=w) for w in (4, 0, 1)]
    layout = Dungeon(rooms=4000, room_types=kinds, corridor_types=halls).layout()
    for types, shares in (
        (layout.stages[0].rooms["type"], [0, 0.25, 0.75]),
        (layout.corridors["type"], [0.8, 0, 0.2]),
    ):
        assert np.bincount(types) / len(types) == pytest.approx(shares, rel=0.15)


def test_the_center_moves_only_the_origin():
    here, far = (
        Dungeon(bounds=(99, 80)).layout(),
        Dungeon(bounds=(99, 80), center=(2**35, -7)).layout(),
    )
    assert here.origin == (-49, -40)
    assert far.origin == (2**35 - 49, -47)
    assert np.array_equal(here.level.tiles, far.level.tiles)


def test_without_bounds_the_level_is_cropped_to_one_wall():
    tiles = Dungeon(seed=9).layout().level.tiles
    assert not any(line.all() for line in (tiles[1], tiles[-2], tiles[:, 1], tiles[:, -2]))


def test_a_layout_pickles(layout):
    stages = ponor.digest(layout.stages[5])
    copy = pickle.loads(pickle.dumps(layout))
    assert copy == layout
    assert (ponor.digest(copy), ponor.digest(copy.stages[5])) == (ponor.digest(layout), stages)


def test_the_same_bytes_everywhere():
    same_everywhere(lambda threads: Dungeon(rooms=20_000, locks=2).layout(threads=threads))
