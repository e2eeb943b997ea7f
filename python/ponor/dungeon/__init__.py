"""Dungeons of rooms and corridors, with locks and keys."""

from ponor.dungeon import files  # noqa: F401  (registers its formats)
from ponor.dungeon.layouts import Layout, Lock
from ponor.dungeon.parts import CorridorType, RoomType
from ponor.dungeon.pictures import plot_stages
from ponor.dungeon.recipe import Dungeon
from ponor.dungeon.stages import Stage

__all__ = ["CorridorType", "Dungeon", "Layout", "Lock", "RoomType", "Stage", "plot_stages"]
