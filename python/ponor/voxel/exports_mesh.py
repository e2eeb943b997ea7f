from ponor.voxel import mesh_files, mesh_plot  # noqa: F401 - they register with save and plot
from ponor.voxel.frustum import Frustum
from ponor.voxel.meshes import Mesh, Triangles, mesh
from ponor.voxel.streaming import ChunkEvent, Stream

__all__ = ["ChunkEvent", "Frustum", "Mesh", "Stream", "Triangles", "mesh"]
