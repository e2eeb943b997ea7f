"""Metrics, regions, distances and paths."""

from ponor.analysis.fields import region_labels, wall_distances
from ponor.analysis.metrics import measure
from ponor.analysis.paths import ShortestPath, path_distances, shortest_path

__all__ = [
    "ShortestPath",
    "measure",
    "path_distances",
    "region_labels",
    "shortest_path",
    "wall_distances",
]
