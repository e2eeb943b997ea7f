"""Delaunay triangulations and spanning trees."""

# This registers itself with `plot`.
from ponor.geometry import plots  # noqa: F401
