"""Meshing of arrays and of terrain, and chunk streaming."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ponor
from ponor_bench.case import Case, Trial


def _cave_voxels(side: int) -> NDArray[np.uint8]:
    from pyfastnoiselite.pyfastnoiselite import FastNoiseLite

    noise = FastNoiseLite(1234)
    noise.frequency = 0.07
    points = np.indices((side,) * 3, np.float32).reshape(3, -1)
    return (noise.gen_from_coords(points) <= 0.3).reshape((side,) * 3).view(np.uint8)


def _cull_faces(padded: NDArray[np.uint8], faces: NDArray[np.uint32]) -> int:
    """Writes a voxel and a side for each exposed face. The padding saves all bounds checks."""
    count = 0
    depth, height, width = padded.shape
    for z in range(1, depth - 1):
        for y in range(1, height - 1):
            for x in range(1, width - 1):
                if not padded[z, y, x]:
                    continue
                voxel = ((z * height + y) * width + x) << 3
                neighbours = (
                    padded[z, y, x - 1],
                    padded[z, y, x + 1],
                    padded[z, y - 1, x],
                    padded[z, y + 1, x],
                    padded[z - 1, y, x],
                    padded[z + 1, y, x],
                )
                for side in range(6):
                    if not neighbours[side]:
                        faces[count] = voxel | side
                        count += 1
    return count


def _same_area_on_each_side(mesh: ponor.Mesh, faces: NDArray[np.uint32]) -> bool:
    areas = mesh.quads["size_u"].astype(int) * mesh.quads["size_v"]
    return np.array_equal(np.bincount(mesh.quads["side"], areas), np.bincount(faces & 7))


def _volume(side: int, occlusion: bool, scale: float) -> Trial:
    import numba

    voxels = _cave_voxels(max(4, round(side * scale ** (1 / 3))))
    padded = np.pad(voxels, 1)
    faces = np.empty(3 * padded.size, np.uint32)
    cull: Any = numba.njit(cache=True)(_cull_faces)
    return Trial(
        ours=lambda threads: ponor.mesh(voxels, "greedy", occlusion=occlusion, threads=threads),
        peer=lambda: faces[: cull(padded, faces)],
        agree=_same_area_on_each_side,
        items=voxels.size,
    )


CASES = [
    Case(
        name=name,
        title=f"mesh, greedy, {side}³ cave voxels, {'with' if occlusion else 'no'} occlusion",
        baseline="Numba per-voxel face culling, no occlusion",
        unit="voxels",
        target=3,
        prepare=partial(_volume, side, occlusion),
    )
    for name, side, occlusion in [
        ("mesh-greedy", 62, True),
        ("mesh-greedy-unshaded", 62, False),
        ("mesh-greedy-large", 256, True),
    ]
]
