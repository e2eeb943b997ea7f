"""Dungeons of rooms and corridors, with locks and keys."""

# These register themselves with `plot` and `save`.
from ponor.dungeon import files, plots  # noqa: F401
