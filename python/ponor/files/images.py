"""Maps as pictures, in which dark is wall."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ponor.base.checks import flag, integer
from ponor.base.formats import reader, replacing, writer
from ponor.base.level import Level, tile_kinds
from ponor.base.plotting import OPEN, WALL, is_frame
from ponor.files.common import MAPS, MAX_TILES, bounded_level, check_size
from ponor.files.header import level_header, parse_header

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from PIL.Image import Image

_HEADER, _PLOT = "ponor", "ponor-plot"
_START, _GOAL = (40, 200, 140), (255, 140, 60)  # light, so that they read as open
_UNKNOWN_GREY = 96  # dark, so that any other reader takes it as wall


def read_image(path: Path) -> Image:
    """A decoded picture with 8 bits a channel."""
    from PIL import Image, UnidentifiedImageError

    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)
        try:
            image: Image.Image = Image.open(file, formats=["PNG", "PPM", "BMP", "JPEG", "GIF"])
            check_size(*image.size)
            image.load()
        except Image.DecompressionBombError as error:
            raise ValueError(f"the picture has more than {MAX_TILES:,} pixels") from error
        except UnidentifiedImageError as error:
            raise ValueError(f"{path.name} is not a PNG, PGM, BMP, JPEG or GIF picture") from error
        except (OSError, SyntaxError) as error:
            raise ValueError(f"{path.name} is truncated or damaged ({error})") from error
    if image.mode.startswith("I"):
        values = np.asarray(image)
        # Rounds up, so that a faint picture does not turn wholly black.
        return Image.fromarray(((values.astype(np.int32) + 256) // 257).astype(np.uint8))
    return image


def _greys(image: Image) -> NDArray[np.uint8]:
    """What the picture looks like on white paper."""
    from PIL import Image

    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("L"))


@reader(".png")
def _load(path: Path) -> Level:
    image = read_image(path)
    if _PLOT in image.info:
        raise ValueError("it is a plot, not a map; save the world as .npz or in another map format")
    greys = _greys(image)
    fields = parse_header(image.info[_HEADER]) if _HEADER in image.info else {}
    scale = integer(fields.pop("scale", 1), "scale", 1)
    # An editor may keep the header of a picture that it has cropped or resized.
    if fields and fields.pop("size", None) == list(image.size):
        greys = greys[scale // 2 :: scale, scale // 2 :: scale]
        unknown = greys == _UNKNOWN_GREY
        return Level(greys < 128, **fields, unknown=unknown if unknown.any() else None)
    darkest, lightest = greys.min(), greys.max()
    if darkest != lightest and (darkest < 128) == (lightest < 128):
        raise ValueError(
            f"its grey values all lie from {darkest} to {lightest}, so it is not clear what is "
            "wall; make walls darker than 128 and open tiles lighter"
        )
    return Level(greys < 128)


def _pixels(level: Level, color: bool) -> NDArray[np.uint8]:
    from PIL import ImageColor

    kinds = tile_kinds(level)
    if not color:
        return np.array([255, 0, _UNKNOWN_GREY], np.uint8)[kinds]
    palette = [ImageColor.getrgb(OPEN), ImageColor.getrgb(WALL), (_UNKNOWN_GREY,) * 3]
    pixels: NDArray[np.uint8] = np.array(palette, np.uint8)[kinds]
    for tile, tint in (level.start, _START), (level.goal, _GOAL):
        if tile is not None and not level.tiles[tile[::-1]]:
            pixels[tile[::-1]] = tint
    return pixels


def save_figure(figure: Figure, path: Path, dpi: int) -> None:
    """Write a plot as a PNG that `load` will not mistake for a map."""
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=dpi, bbox_inches="tight", metadata={_PLOT: "yes"})


@writer(".png", *MAPS)
def _save(thing: Any, path: Path, scale: int = 1, color: bool = False) -> None:
    from PIL import Image, PngImagePlugin

    scale = integer(scale, "scale", 1)
    notes = PngImagePlugin.PngInfo()
    if is_frame(thing):
        check_size(thing.shape[1] * scale, thing.shape[0] * scale)
        pixels = thing
    else:
        level = bounded_level(thing, scale)
        pixels = _pixels(level, flag(color, "color"))
        size = [side * scale for side in level.size]
        notes.add_text(_HEADER, level_header(level, scale=scale, size=size))
    with replacing(path) as file:
        Image.fromarray(pixels.repeat(scale, 0).repeat(scale, 1)).save(file, "PNG", pnginfo=notes)
