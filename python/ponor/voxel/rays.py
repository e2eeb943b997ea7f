"""The 3D half of `cast_rays`: rays through a volume or a Terrain."""

from ponor.base.arrays import as_grid
from ponor.base.native import call, lib, readable
from ponor.base.recipe import Recipe
from ponor.ray.casting import Query, Rays, caster
from ponor.voxel.terrain import Terrain


@caster(3)
def _cast_in_space(query: Query, threads: int | None) -> Rays:
    world, origins, directions, max_distance = query
    if isinstance(world, Terrain):
        function, native = lib.ponor_cast_terrain_rays, world._definition
    elif isinstance(world, Recipe):
        raise TypeError(
            f"world must be a volume or a Terrain for 3D origins, not a {type(world).__name__}"
        )
    else:
        voxels = as_grid(world, "world", 3)
        function, native = lib.ponor_cast_volume_rays, (readable(voxels), *voxels.shape[::-1])
    result = Rays._empty(query)
    shared = len(origins) == 1, len(directions) == 1
    rays = (readable(origins), readable(directions), query.rays, *shared)
    arguments = native, rays, max_distance, result._pointers()
    call(function, *arguments, threads=threads, explain=query.explain)
    return result
