"""Delaunay triangulations and spanning trees."""

# This registers itself with `plot`.
from ponor.geometry import drawing  # noqa: F401
