"""Metrics, regions, distances and paths."""

# This registers itself with `plot`.
from ponor.analysis import plots  # noqa: F401
