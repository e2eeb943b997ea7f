"""Noise, voxel terrain, meshes and chunk streaming."""

# These register themselves with `plot`, `save` and `cast_rays`.
from ponor.voxel import mesh_files, mesh_plots, rays, volume_plots  # noqa: F401
