"""Rays, lidar, first-person views and the walker."""

from ponor.ray import plots  # noqa: F401  (registers how rays are drawn)
from ponor.ray.casting import Rays, cast_rays, lidar
from ponor.ray.textures import Textures
from ponor.ray.views import render
from ponor.ray.walking import Walker

__all__ = ["Rays", "Textures", "Walker", "cast_rays", "lidar", "render"]
