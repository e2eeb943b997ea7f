from ponor.geometry import drawing  # noqa: F401  (registers the plots)
from ponor.geometry.point_files import read_points
from ponor.geometry.trees import SpanningTree, euclidean_mst, mst
from ponor.geometry.triangulation import Triangulation, delaunay

__all__ = ["SpanningTree", "Triangulation", "delaunay", "euclidean_mst", "mst", "read_points"]
