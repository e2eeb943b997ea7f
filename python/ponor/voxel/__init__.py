"""Noise, voxel terrain, meshes and chunk streaming."""

# These register themselves with `plot` and `save`.
from ponor.voxel import mesh_files, mesh_plots, volume_plots  # noqa: F401
