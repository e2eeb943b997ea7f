from ponor.voxel import pictures, rays  # noqa: F401  (they register with `plot` and `cast_rays`)
from ponor.voxel.noise import noise_at, noise_grid
from ponor.voxel.terrain import Terrain

__all__ = ["Terrain", "noise_at", "noise_grid"]
