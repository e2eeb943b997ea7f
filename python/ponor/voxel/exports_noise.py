from ponor.voxel.noise import noise_at, noise_grid
from ponor.voxel.terrain import Terrain

__all__ = ["Terrain", "noise_at", "noise_grid"]
