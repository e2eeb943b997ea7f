"""Rays, lidar, first-person views and the walker."""

# This registers itself with `plot`.
from ponor.ray import plots  # noqa: F401
