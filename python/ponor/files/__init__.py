"""File formats."""

# These register themselves with `save` and `load`.
from ponor.files import arrays, images, movingai, recipes, ros, text, tiled  # noqa: F401
