"""A finished dungeon."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ponor.base.caching import lazy
from ponor.base.level import Level, Tile
from ponor.base.native import lib
from ponor.dungeon.records import CORRIDOR, DOOR, INDEX, PAIR, ROOM, Records, copied, generated
from ponor.dungeon.stages import Stage, replay

if TYPE_CHECKING:
    import networkx

    from ponor.dungeon.recipe import Dungeon

_BYTE = np.dtype(np.uint8)


@dataclass(frozen=True, eq=False, repr=False)
class Lock:
    """A locked door on the only way from one zone to the next.

    `door_tiles` has shape (n, 2) and holds the (x, y) of each tile that it closes. `key` is the
    tile of its key, which lies in room `key_room`. `corridor` is the one that the door stands in.

    >>> lock, = ponor.Dungeon(locks=1, corridor_types=[ponor.CorridorType(width=3)]).layout().locks
    >>> lock.door_tiles.shape
    (3, 2)
    """

    door_tiles: NDArray[np.int32]
    key: Tile
    key_room: int
    corridor: int

    def __repr__(self) -> str:
        return f"Lock(door_tiles={self.door_tiles.tolist()}, key={self.key})"

    def _content(self) -> tuple[Any, ...]:
        return self.door_tiles, np.array([*self.key, self.key_room, self.corridor], np.int32)


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    """A finished dungeon, in the tiles of `level`, whose (0, 0) lies at `origin` in the world.

    `rooms`, `corridors` and `doors` are read-only structured arrays, with these fields:

    - rooms: x, y, width, height (the floor, after rotation), type, rotation, main
    - corridors: start, bend, end (the centre line), rooms (the two it joins), length, width, type
    - doors: x, y (a corridor tile next to a floor), room, type (the corridor's), side

    A `type` indexes the recipe's `room_types` or `corridor_types`. `rotation` and `side` are
    quarter turns from +x toward +y. `zones` has, for each room, the number of `locks` before it.

    >>> layout = ponor.Dungeon(seed=42, locks=2).layout()
    >>> np.unique(layout.rooms["type"]).tolist()
    [0, 1, 2]
    >>> layout.zones[[layout.start_room, layout.goal_room]].tolist()
    [0, 2]
    """

    recipe: Dungeon
    level: Level
    origin: tuple[int, int]
    rooms: Records
    zones: NDArray[np.int32]
    corridors: Records
    doors: Records
    locks: tuple[Lock, ...]
    start_room: int
    goal_room: int

    @lazy
    def stages(self) -> tuple[Stage, ...]:
        """The eight stages that led here. They are worked out on first use.

        >>> [stage.name for stage in ponor.Dungeon().layout().stages]
        ['spawn', 'separate', 'place', 'triangulate', 'tree', 'corridors', 'doors', 'level']
        """
        return replay(self)

    @lazy
    def _graph(self) -> tuple[NDArray[np.int32], int]:
        with generated(self.recipe, lib.PONOR_KEEP_LINKS, None) as native:
            return copied(native.links, native.link_count, PAIR), native.cycle_count

    @property
    def links(self) -> NDArray[np.int32]:
        """Shape (n, 2): the pairs of rooms with a way between them that enters no third room.

        They include the links that corridors make by crossing rooms and each other.

        >>> ponor.Dungeon(rooms=2, room_types=[ponor.RoomType()]).layout().links.tolist()
        [[0, 1]]
        """
        return self._graph[0]

    @property
    def cycles(self) -> int:
        """The number of independent round trips through rooms. A junction alone is not one.

        >>> ponor.Dungeon(loops=1).layout().cycles > ponor.Dungeon(loops=0).layout().cycles
        True
        """
        return self._graph[1]

    def room_map(self) -> NDArray[np.int32]:
        """The index of the room whose floor each tile is, or -1, with shape (height, width).

        >>> layout = ponor.Dungeon().layout()
        >>> x, y = layout.level.start
        >>> int(layout.room_map()[y, x]) == layout.start_room
        True
        """
        owners = np.full(self.level.tiles.shape, -1, np.int32)
        for index, (x, y, width, height, kind, rotation, _) in enumerate(self.rooms.tolist()):
            mask = self.recipe.room_types[kind]._floor
            box = owners[y : y + height, x : x + width]
            box[... if mask is None else np.rot90(mask, -rotation)] = index
        return owners

    def to_networkx(self) -> networkx.Graph:
        """The room graph. Needs NetworkX.

        Node i is room i, with that room's fields, its type's `name`, its `zone` and its centre as
        `pos`. Edges are the `links`, with the `distance` between centres in tiles, and the `locks`
        on the way as a tuple of indices. The graph's `start` and `goal` are nodes.

        >>> import networkx
        >>> networkx.is_connected(ponor.Dungeon(seed=3).layout().to_networkx())
        True
        """
        try:
            import networkx
        except ImportError:
            raise ImportError("to_networkx needs NetworkX: pip install networkx") from None
        graph = networkx.Graph(start=self.start_room, goal=self.goal_room)
        centres, zones = room_centres(self.rooms), self.zones.tolist()
        for index, room in enumerate(as_dicts(self.rooms)):
            name = self.recipe.room_types[room["type"]].name
            pos = tuple(centres[index].tolist())
            graph.add_node(index, **room, name=name, zone=zones[index], pos=pos)
        distances = np.linalg.norm(centres[self.links[:, 0]] - centres[self.links[:, 1]], axis=1)
        for (a, b), distance in zip(self.links.tolist(), distances.tolist(), strict=True):
            graph.add_edge(a, b, distance=distance, locks=tuple(range(zones[a], zones[b])))
        return graph

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.level, dtype=dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self.recipe == other.recipe

    def __hash__(self) -> int:
        return hash(self.recipe)

    def __repr__(self) -> str:
        return (
            f"Layout(size={self.level.size}, rooms={len(self.rooms)}, "
            f"corridors={len(self.corridors)}, locks={len(self.locks)})"
        )

    def _content(self) -> tuple[Any, ...]:
        points = np.array([self.origin, self.level.start, self.level.goal], np.int64)
        return self.level, points, self.rooms, self.corridors, self.doors, *self.locks


def room_centres(rooms: Records) -> NDArray[np.float64]:
    """The (x, y) of the middle of each room's box."""
    return np.column_stack([rooms["x"] + rooms["width"] / 2, rooms["y"] + rooms["height"] / 2])


def as_dicts(records: Records) -> list[dict[str, Any]]:
    """Each record as a dict of plain numbers and lists."""
    names = records.dtype.names or ()
    columns = [records[name].tolist() for name in names]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _lock(native: Any) -> Lock:
    xs, ys = range(native.x, native.x + native.width), range(native.y, native.y + native.height)
    tiles = np.array([(x, y) for y in ys for x in xs], np.int32)
    tiles.flags.writeable = False
    return Lock(tiles, (native.key.x, native.key.y), native.key_room, native.corridor)


def make_layout(recipe: Dungeon, threads: int | None) -> Layout:
    with generated(recipe, 0, threads) as native:
        grid = native.grid
        tiles = copied(grid.tiles, grid.height * grid.width, _BYTE).reshape(grid.height, grid.width)
        return Layout(
            recipe,
            Level._generated(tiles, native.start, native.goal, recipe),
            (native.origin_x, native.origin_y),
            copied(native.rooms, native.room_count, ROOM),
            copied(native.zones, native.room_count, INDEX),
            copied(native.corridors, native.corridor_count, CORRIDOR),
            copied(native.doors, native.door_count, DOOR),
            tuple(_lock(native.locks[index]) for index in range(native.lock_count)),
            native.start_room,
            native.goal_room,
        )
