"""Past each limit in docs/limits.md, the refusal comes before any work or memory."""

import hashlib
import importlib
import itertools
import struct
import tempfile
from pathlib import Path

import numpy as np
import pytest

import ponor
from ponor.base.arrays import as_grid, pieces
from robustness.apart import linux_only, run_apart, spare_memory

CAVE, TERRAIN, ROOM = ponor.Cave(), ponor.Terrain(), [[0, 0]]
EDGE = 2**36


def huge(*shape, dtype=float):
    return np.broadcast_to(np.zeros((), dtype), shape)


GRID_USES = {
    "Level": ponor.Level,
    "automaton": ponor.automaton,
    "measure": ponor.measure,
    "mesh": ponor.mesh,
    "region_labels": ponor.region_labels,
    "wall_distances": ponor.wall_distances,
    "Walker": ponor.Walker,
    "cast_rays": lambda grid: ponor.cast_rays(grid, (0, 0), (1, 0)),
    "lidar": lambda grid: ponor.lidar(grid, (0, 0, 0)),
    "render": lambda grid: ponor.render(grid, (0, 0), 0),
    "shortest_path": lambda grid: ponor.shortest_path(grid, (0, 0), (1, 0)),
    "path_distances": lambda grid: ponor.path_distances(grid, (0, 0)),
    "RoomType": lambda grid: ponor.RoomType(tiles=grid),
}
SIZE_USES = {
    "Cave.region": lambda size: CAVE.region(0, 0, *size),
    "Cave.level": lambda size: CAVE.level(*size),
    "Terrain.region": lambda size: TERRAIN.region(0, 0, *size),
    "Terrain.heights": lambda size: TERRAIN.heights(0, 0, *size),
    "Terrain.mesh": lambda size: TERRAIN.mesh(0, 0, *size),
    "noise_grid": lambda size: ponor.noise_grid((0, 0), size),
    "bounds": lambda size: ponor.Dungeon(bounds=size),
    "spawn": lambda size: ponor.Dungeon(spawn=size),
    "levels": lambda size: ponor.levels(CAVE, [0], size),
    "sweep": lambda size: ponor.sweep(TERRAIN, [0], size=size),
    "render": lambda size: ponor.render(ROOM, (0, 0), 0, size),
}
# The products of the last two wrap to 0 in 32 bits and to a small number.
SIZES = (2**24 + 1, 3), (2**16, 2**15), (2**16, 2**16), (2**16 + 1, 2**16)

OTHERS = [
    lambda: ponor.mesh(huge(2**11, 2**10, 2**10)),
    lambda: ponor.mesh(huge(2**22, 2**20, 2**20, dtype=bool)),
    lambda: ponor.mesh(huge(2**10, 2**10), height=2**11),
    lambda: ponor.mesh(ROOM, height=2**64),
    lambda: ponor.cast_rays(huge(2**11, 2**10, 2**10), (0, 0, 0), (1, 0, 0)),
    lambda: ponor.noise_grid((0, 0, 0), (2**24, 2**24, 2**16)),
    lambda: ponor.noise_grid((0, 0), range(10**12)),
    lambda: ponor.noise_grid(itertools.count(), (1, 1)),
    lambda: ponor.noise_grid((0, 0), (1, 1), frequency=2.0**43),
    lambda: ponor.noise_at(huge(2**31, 2)),
    lambda: ponor.noise_at(huge(2**31, 2, dtype=object)),
    lambda: ponor.noise_at((EDGE + 1, 0)),
    lambda: ponor.cast_rays(ROOM, huge(2**31, 2), (1, 0)),
    lambda: ponor.cast_rays(TERRAIN, (0, 0, 0), huge(2**31, 3)),
    lambda: ponor.cast_rays(CAVE, (0, 0), (1, 0), 2**20 + 1),
    lambda: ponor.cast_rays(CAVE, (EDGE + 1, 0), (1, 0)),
    lambda: ponor.cast_rays(CAVE, (10**400, 0), (1, 0)),
    lambda: ponor.lidar(ROOM, huge(2**31, 3)),
    lambda: ponor.lidar(ROOM, (0, 0, 0), 2**24 + 1),
    lambda: ponor.lidar(ROOM, (0, 0, 2**24 + 1)),
    lambda: ponor.render(ROOM, huge(2**31, 2), 0),
    lambda: ponor.render(ROOM, (0, 0), 0, max_distance=1025),
    lambda: ponor.Textures(huge(2**16, 2**16)),
    lambda: ponor.Textures(huge(4097, 1, 3)),
    lambda: ponor.Walker(ROOM).move(2**15),
    lambda: ponor.Frustum(np.eye(4)).may_see(huge(2**31, 3), huge(2**31, 3)),
    lambda: ponor.Stream(TERRAIN, 65),
    lambda: ponor.delaunay(huge(2**26 + 1, 2)),
    lambda: ponor.euclidean_mst(huge(2**26 + 1, 2)),
    lambda: ponor.mst(huge(2**28 + 1, 2), huge(2**28 + 1)),
    lambda: ponor.mst([(0, 2**31 - 1)], [1]),
    lambda: ponor.mst([(0, 2**32)], [1]),
    lambda: ponor.automaton(ROOM, steps=2**31),
    lambda: ponor.Cave(steps=257),
    lambda: CAVE.level(2**14, 2**14 + 1),
    lambda: CAVE.region(EDGE, 0, 2, 1),
    lambda: CAVE.chunk(2**64, 0),
    lambda: TERRAIN.region(0, -EDGE - 1, 1, 1),
    lambda: TERRAIN.region(0, 0, 2**13, 2**12),
    lambda: TERRAIN.mesh(0, 0, 2**11, 2**11 + 1),
    lambda: TERRAIN.mesh(0, 0, 2**16 + 1, 1),
    lambda: ponor.Dungeon(rooms=10**6 + 1),
    lambda: ponor.Dungeon(locks=4096),
    lambda: ponor.Dungeon(room_types=[ponor.RoomType(name=str(i)) for i in range(251)]),
    lambda: ponor.RoomType(width=257),
    lambda: ponor.RoomType(tiles=np.ones((65, 2))),
    lambda: ponor.CorridorType(width=33),
    lambda: ponor.sweep(CAVE, range(2**48 + 1)),
    lambda: ponor.levels(CAVE, range(2**64)),
]


def file_uses(folder):
    for suffix in ".png", ".txt", ".map", ".yaml", ".tmj":
        yield lambda suffix=suffix: ponor.save(huge(2**14, 2**13 + 1), folder / f"map{suffix}")
    yield lambda: ponor.save(np.eye(2), folder / "map.png", scale=2**14)
    for name, size in {"a.toml": 2**24, "a.yaml": 2**16, "a.txt": 3 * 2**27}.items():
        with (folder / name).open("wb") as file:
            file.truncate(size + 1)
        yield lambda name=name: ponor.load(folder / name)
    claims = {"a.pgm": "P5 16384 8193 255\n", "a.map": "height 16384\nwidth 8193\nmap\n"}
    for name, text in claims.items():
        (folder / name).write_text(text)
        yield lambda name=name: ponor.load(folder / name)


def go_past_each_limit():
    for library in "PIL.Image", "pyarrow.parquet", "yaml":
        importlib.import_module(library)
    with tempfile.TemporaryDirectory() as folder:
        uses = {f"line {use.__code__.co_firstlineno}": use for use in OTHERS}
        uses |= {f"file {i}": use for i, use in enumerate(file_uses(Path(folder)))}
        for size in SIZES:
            uses |= {(name, size): lambda u=u, s=size: u(s) for name, u in SIZE_USES.items()}
            for (name, use), dtype in itertools.product(GRID_USES.items(), (bool, float, object)):
                uses[name, size, dtype] = lambda u=use, s=size, d=dtype: u(huge(*s, dtype=d))
        with spare_memory(16 << 20):
            for name, use in uses.items():
                try:
                    print(name, "gave", type(use()))
                except ValueError:
                    pass
                except Exception as error:
                    print(name, "raised", repr(error))


@linux_only
def test_the_refusal_is_immediate_under_a_cap_on_memory():
    assert run_apart(go_past_each_limit) == ""


def test_the_largest_grid_is_read_to_its_last_tile():
    # Untouched zeros take no memory.
    width, height = 2**16, 2**15 - 1
    grid = np.zeros((height, width), np.uint8)
    grid[-1, -1] = 1
    origin = width - 2.5, height - 0.5
    assert ponor.cast_rays(grid, origin, (1, 0)).cell.tolist() == [[width - 1, height - 1]]
    assert ponor.render(grid, origin, 0, (1, 1), depth=True)[1].tolist() == [1.5]
    volume = grid.reshape(height, 256, 256)
    rays = ponor.cast_rays(volume, (255.5, 255.5, height - 3), (0, 0, 1))
    assert rays.cell.tolist() == [[255, 255, height - 1]]


@pytest.mark.parametrize("shape", [(3, 2**20 + 5), (2**19 + 1, 3), (2, 3, 2**19 + 7), (0, 2**22)])
def test_arrays_that_are_handled_in_pieces_come_out_whole(shape):
    array = np.random.default_rng(0).integers(0, 3, shape[::-1], np.int16).T
    assert all(array[piece].size <= 2**20 for piece in pieces(array))
    assert np.array_equal(as_grid(array.astype(np.float32), "grid", 2, 3), array != 0)
    header = struct.pack(f"<{3 + len(shape)}q", ord("i"), 2, len(shape), *shape)
    expected = hashlib.blake2b(header + array.astype("<i2").tobytes(), digest_size=16)
    assert ponor.digest(array) == expected.hexdigest()
