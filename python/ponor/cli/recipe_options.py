"""Gives a command one option for each field of a recipe."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import ponor
from ponor.base.recipe import Recipe
from ponor.cli.parsing import parse_field

_PANEL = "Recipe"


def _option(name: str, annotation: Any, *flags: str, **details: Any) -> inspect.Parameter:
    option = typer.Option(*flags, rich_help_panel=_PANEL, **details)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[annotation, option]
    )


def _field_option(field: dataclasses.Field[Any]) -> inspect.Parameter:
    doc, default = field.metadata["doc"], field.default
    if isinstance(default, bool):
        return _option(field.name, bool | None, help=doc, show_default=str(default).lower())
    parts = default if isinstance(default, tuple) else (default,)
    simple = all(isinstance(part, int | float | str) for part in parts)
    shown = ",".join(map(str, parts)) if simple else False
    return _option(field.name, str | None, help=doc, show_default=shown, metavar="VALUE")


def with_recipe(kind: type[Recipe]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Fill a command's first parameter with a recipe made from `--recipe` and the fields."""
    fields = dataclasses.fields(kind)

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(recipe_file: Path | None, **options: Any) -> None:
            recipe = ponor.load(recipe_file) if recipe_file else kind()
            if not isinstance(recipe, kind):
                raise ValueError(f"{recipe_file} does not hold a {kind.__name__} recipe")
            given = {field.name: options.pop(field.name) for field in fields}
            changes = {
                name: parse_field(kind, name, value) if isinstance(value, str) else value
                for name, value in given.items()
                if value is not None
            }
            command(recipe.replace(**changes), **options)

        file_help = "A recipe file to start from. Other options override its fields."
        parameters = [
            *list(inspect.signature(command, eval_str=True).parameters.values())[1:],
            _option("recipe_file", Path | None, "--recipe", help=file_help),
            *map(_field_option, fields),
        ]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
