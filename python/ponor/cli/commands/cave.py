import math
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

import ponor
from ponor.base.formats import replacing
from ponor.base.plotting import GREEN, OPEN, RED, WALL
from ponor.cli.recipe_options import parse_integers, with_recipe
from ponor.ray.views import DEFAULT_VIEW

app = typer.Typer()

_MAP_SIZE = "256x256"
_VIEW_SIZE = f"{DEFAULT_VIEW.width}x{DEFAULT_VIEW.height}"
_MAP_PIXELS = 1024
_MAP, _VIEW = "Map", "First-person view"


def _map(
    cave: ponor.Cave, corner: tuple[int, ...], size: tuple[int, ...], level: bool
) -> NDArray[np.uint8]:
    from PIL import ImageColor

    if level:
        walled = cave.level(*size)
        tiles = walled.tiles.copy()
        for mark, tile in enumerate((walled.start, walled.goal), 2):
            if tile:
                tiles[tile[::-1]] = mark
    else:
        tiles = cave.region(*corner, *size)
    palette = np.array([ImageColor.getrgb(name) for name in (OPEN, WALL, GREEN, RED)], np.uint8)
    scale = max(_MAP_PIXELS // max(size), 1)
    return palette[tiles.repeat(scale, axis=0).repeat(scale, axis=1)]


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise ValueError(f"--at needs two numbers joined by a comma, not {text!r}") from None
    return x, y


@app.command()
@with_recipe(ponor.Cave)
def cave(
    recipe: ponor.Cave,
    out: Annotated[Path, typer.Option(help="The PNG file to write.")] = Path("cave.png"),
    size: Annotated[
        str | None,
        typer.Option(
            help="Tiles of a map, or pixels of a view.",
            show_default=f"{_MAP_SIZE}, or {_VIEW_SIZE}",
        ),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(
            help="X,Y of a map's top left tile, or of the camera, which moves out of any wall.",
            show_default="0,0",
        ),
    ] = None,
    level: Annotated[
        bool,
        typer.Option(
            "--level", help="A walled level, with start (green) and goal.", rich_help_panel=_MAP
        ),
    ] = False,
    view: Annotated[
        bool, typer.Option("--view", help="Draw a view, not a map.", rich_help_panel=_VIEW)
    ] = False,
    angle: Annotated[
        float | None,
        typer.Option(
            help="Degrees from +x toward +y.", show_default="to open space", rich_help_panel=_VIEW
        ),
    ] = None,
    fov: Annotated[
        float | None,
        typer.Option(
            min=1,
            max=170,
            help="Degrees from the left edge to the right.",
            show_default=f"{math.degrees(DEFAULT_VIEW.fov):.0f}",
            rich_help_panel=_VIEW,
        ),
    ] = None,
    flat: Annotated[
        bool, typer.Option("--flat", help="Colours without textures.", rich_help_panel=_VIEW)
    ] = False,
) -> None:
    """Write a map of a cave, or a first-person view in it, as PNG.

    Example: ponor cave --seed 42 --fill 0.5 --view --out view.png
    """
    from PIL import Image

    if out.suffix.lower() != ".png":
        raise ValueError(f"--out must name a .png file, not {out.name!r}")
    if level and (view or at):
        raise ValueError("--level draws a whole map, so it takes neither --view nor --at")
    if not view and (flat or angle is not None or fov is not None):
        raise ValueError("--angle, --fov and --flat need --view")
    width, height = parse_integers(size or (_VIEW_SIZE if view else _MAP_SIZE), "--size")
    if min(width, height) < 1:
        raise ValueError(f"--size must be at least 1x1, not {size}")
    if view:
        heading = None if angle is None else math.radians(angle)
        walker = ponor.Walker(recipe, _point(at) if at else None, heading)
        field = DEFAULT_VIEW.fov if fov is None else math.radians(fov)
        pixels = ponor.render(
            recipe, walker.position, walker.angle, (width, height), field, not flat
        )
        x, y = walker.position
        shown = f"the view from {x},{y} at {math.degrees(walker.angle):g} degrees"
    else:
        pixels = _map(recipe, parse_integers(at or "0,0", "--at"), (width, height), level)
        shown = f"{width}x{height} tiles"
    with replacing(out) as file:
        Image.fromarray(pixels).save(file, "PNG")
    print(f"wrote {out}: {shown}")
