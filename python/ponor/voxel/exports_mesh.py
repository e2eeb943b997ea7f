from ponor.voxel.meshes import Mesh, Triangles, mesh

__all__ = ["Mesh", "Triangles", "mesh"]
