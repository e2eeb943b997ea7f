"""What every part of the library shares: calls into C, checks, recipes and Levels."""

from ponor.base.build import info, limit_isa
from ponor.base.digests import digest
from ponor.base.formats import load, save
from ponor.base.level import Level
from ponor.base.native import GenerationError
from ponor.base.plotting import plot
from ponor.base.recipe import Recipe

__all__ = [
    "GenerationError",
    "Level",
    "Recipe",
    "digest",
    "info",
    "limit_isa",
    "load",
    "plot",
    "save",
]
