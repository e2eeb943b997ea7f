"""One use of each kernel, large enough for threads, as a function of the thread count."""

import math

import numpy as np

import ponor

CAVE, TERRAIN, DUNGEON = ponor.Cave(seed=1), ponor.Terrain(seed=1), ponor.Dungeon(seed=1)
GRID = CAVE.region(0, 0, 1024, 640, threads=1)
LEVEL = CAVE.level(300, 300, threads=1)
VOXELS = TERRAIN.region(0, 0, 160, 128, threads=1)
POINTS = np.random.default_rng(1).uniform(0, 60, (40_000, 3))
EDGES = np.random.default_rng(1).integers(0, 9_000, (len(POINTS), 2), np.int32)


def _measure(threads):
    return np.array(list(ponor.measure(LEVEL, threads=threads).values()))


CALLS = {
    "automaton": lambda threads: ponor.automaton(GRID, steps=20, threads=threads),
    "cave region": lambda threads: CAVE.region(-9, 9, 400, 300, threads=threads),
    "cave level": lambda threads: CAVE.level(300, 200, threads=threads),
    "levels": lambda threads: ponor.levels(CAVE, range(40), threads=threads),
    "dungeon": lambda threads: DUNGEON.layout(threads=threads),
    "dungeons": lambda threads: ponor.levels(DUNGEON, range(8), threads=threads),
    "noise grid": lambda threads: ponor.noise_grid((0, 0), (512, 512), threads=threads),
    "noise at": lambda threads: ponor.noise_at(POINTS, threads=threads),
    "terrain": lambda threads: TERRAIN.region(0, 0, 96, 96, threads=threads),
    "terrain mesh": lambda threads: TERRAIN.mesh(0, 0, 96, 96, threads=threads),
    "mesh": lambda threads: ponor.mesh(VOXELS, threads=threads),
    "lidar": lambda threads: ponor.lidar(CAVE, POINTS[:50], threads=threads),
    "rays": lambda threads: ponor.cast_rays(GRID, POINTS[:, :2], (1, 2), threads=threads),
    "3D rays": lambda threads: ponor.cast_rays(TERRAIN, POINTS[:9000], (1, -2, 1), threads=threads),
    "render": lambda threads: ponor.render(LEVEL, LEVEL.start, math.pi, threads=threads),
    "delaunay": lambda threads: ponor.delaunay(POINTS[:20_000, :2], threads=threads),
    "euclidean mst": lambda threads: ponor.euclidean_mst(POINTS[:5000, :2], threads=threads),
    "mst": lambda threads: ponor.mst(EDGES, POINTS[:, 0], threads=threads),
    "labels": lambda threads: ponor.region_labels(GRID, threads=threads),
    "wall distances": lambda threads: ponor.wall_distances(LEVEL, threads=threads),
    "path distances": lambda threads: ponor.path_distances(LEVEL, LEVEL.start, threads=threads),
    "measure": _measure,
}


def digest_of(name, threads=2):
    return ponor.digest(CALLS[name](threads))


def all_digests(threads=2):
    return [digest_of(name, threads) for name in CALLS]
