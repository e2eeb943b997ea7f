"""Dungeons of rooms and corridors, with locks and keys."""

# This registers itself with `save`.
from ponor.dungeon import files  # noqa: F401
