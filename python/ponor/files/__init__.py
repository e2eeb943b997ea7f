"""File formats. Importing a module registers its formats with `save` and `load`."""

from ponor.files import arrays, images, recipes, ros, text, tiled  # noqa: F401
from ponor.files.movingai import Scenarios
from ponor.files.scans import ros_scan

__all__ = ["Scenarios", "ros_scan"]
