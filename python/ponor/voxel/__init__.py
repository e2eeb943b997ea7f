"""Noise, voxel terrain, meshes and chunk streaming."""
