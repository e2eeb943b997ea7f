"""What a Level holds besides its arrays, as the JSON text that .npz and .png files embed."""

import json
from typing import Any

import numpy as np

from ponor.base.level import Level
from ponor.base.recipe import Recipe
from ponor.files.recipes import FORMAT, check_format, recipe_from_toml, recipe_to_toml


def format_header(recipe: Recipe | None, **fields: Any) -> str:
    return json.dumps({"format": FORMAT, "recipe": recipe and recipe_to_toml(recipe), **fields})


def level_header(level: Level, **more: Any) -> str:
    fields = {name: getattr(level, name) for name in ("start", "goal", "resolution", "origin")}
    source = {key: item for key, item in level.source.items() if not isinstance(item, np.ndarray)}
    return format_header(level.recipe, **fields, source=source, **more)


def parse_header(text: str) -> dict[str, Any]:
    """The header's fields, with the recipe built."""
    fields = json.loads(text)
    if not isinstance(fields, dict):
        raise ValueError("its Ponor header is not a JSON object")
    check_format(fields.pop("format", None))
    recipe = fields.get("recipe")
    return fields | {"recipe": None if recipe is None else recipe_from_toml(str(recipe))}
