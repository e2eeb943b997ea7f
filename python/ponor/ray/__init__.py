"""Rays, lidar, first-person views and the walker."""

from ponor.ray.casting import Rays, cast_rays, lidar

__all__ = ["Rays", "cast_rays", "lidar"]
