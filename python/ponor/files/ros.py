"""Maps for ROS map_server: a YAML file that names a picture."""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ponor.base.checks import choice, items, real
from ponor.base.formats import reader, replacing, writer
from ponor.base.level import Level, tile_kinds
from ponor.files.common import MAPS, bounded_level, read_text, source_bytes
from ponor.files.images import read_image

if TYPE_CHECKING:
    from PIL.Image import Image

_REQUIRED = ("image", "resolution", "origin", "occupied_thresh", "free_thresh", "negate")
_STANDARD = {"mode": "trinary", "negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.196}
_FREE, _OCCUPIED, _UNKNOWN = 254, 0, 205
_NEGATE = {"0": 0, "false": 0, "1": 1, "true": 1}
_MODES = {mode: mode for mode in ("trinary", "scale", "raw")}


def _classify(pixels: NDArray[np.uint8], reading: dict[str, Any]) -> tuple[NDArray[Any], ...]:
    """Which tiles are not free, and which of those are not occupied either."""
    if pixels.ndim == 2:
        sums, channels, opaque = pixels, 1, np.True_
    else:
        sums, channels = pixels[..., :3].sum(axis=2, dtype=np.uint16), 3
        opaque = pixels[..., 3] == 255
    grey = np.arange(255 * channels + 1) / channels
    if reading["mode"] == "raw":
        occupancy = np.where(grey <= 100, grey / 100, np.nan)
    else:
        occupancy = (grey if reading["negate"] else 255 - grey) / 255
    occupied = (occupancy > reading["occupied_thresh"])[sums] & opaque
    free = (occupancy < reading["free_thresh"])[sums] & opaque
    return ~free, ~free & ~occupied


def _pixels(image: Image) -> NDArray[np.uint8]:
    plain = image.mode in ("1", "L") and not image.has_transparency_data
    return np.asarray(image.convert("L" if plain else "RGBA"))


def _number(text: Any, name: str, *limits: float) -> float:
    try:
        value = float(text)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a number, not {text!r}") from None
    return real(value, name, *limits)


def _read_fields(path: Path) -> dict[str, Any]:
    import yaml

    try:
        # Reads every value as text: YAML 1.1 would not take 5e-2 as a number, but ROS does.
        document = yaml.load(read_text(path, 2**16), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(f"it is not valid YAML: {' '.join(str(error).split())}") from error
    fields = (
        {key.lower(): item for key, item in document.items()} if isinstance(document, dict) else {}
    )
    if missing := [name for name in _REQUIRED if name not in fields]:
        raise ValueError(f"it is not a ROS map: it lacks {', '.join(missing)}")
    for name in (*_REQUIRED, "mode"):
        parts = items(fields[name], name, 3) if name == "origin" else [fields.get(name, "")]
        if not all(isinstance(part, str) for part in parts):
            raise ValueError(f"{name} must not hold a list or a table")
    return fields


def _level(pixels: NDArray[np.uint8], reading: dict[str, Any], **frame: Any) -> Level:
    walls, unknown = _classify(pixels, reading)
    source = reading | {"pixels": pixels}
    return Level(walls, unknown=unknown if unknown.any() else None, source=source, **frame)


@reader(".yaml", ".yml")
def _load(path: Path) -> Level:
    fields = _read_fields(path)
    reading: dict[str, Any] = {
        "mode": choice(fields.get("mode", "trinary").lower(), "mode", _MODES),
        "negate": choice(fields["negate"].lower(), "negate", _NEGATE),
        "occupied_thresh": _number(fields["occupied_thresh"], "occupied_thresh", 0, 1),
    }
    limit = reading["occupied_thresh"]
    reading["free_thresh"] = _number(fields["free_thresh"], "free_thresh", 0, limit)
    picture = path.parent / fields["image"]
    if not os.path.isfile(picture):  # noqa: PTH113  (Path.is_file raises on a name that is too long)
        raise ValueError(f"its image {str(picture)!r} does not exist")
    return _level(
        _pixels(read_image(picture)),
        reading,
        resolution=_number(fields["resolution"], "resolution"),
        origin=[_number(part, "origin") for part in fields["origin"]],
    )


@reader(".pgm")
def _load_picture_alone(path: Path) -> Level:
    return _level(_pixels(read_image(path)), _STANDARD)


def _content(level: Level) -> tuple[NDArray[np.uint8], dict[str, Any]]:
    """The picture and its reading: the file's own, if they still give this Level."""
    kinds = tile_kinds(level)
    pixels = source_bytes(level, "pixels", (4,))
    if pixels is not None and level.source.keys() >= _STANDARD.keys():
        reading = {name: level.source[name] for name in _STANDARD}
        if np.array_equal(_classify(pixels, reading), (level.tiles, kinds == 2)):
            return pixels, reading
    return np.array([_FREE, _OCCUPIED, _UNKNOWN], np.uint8)[kinds], _STANDARD


def _names(path: Path, picture: Path) -> bool:
    """Whether `path` is a ROS map with this picture."""
    try:
        return picture.samefile(path.parent / _read_fields(path)["image"])
    except (OSError, TypeError, ValueError):
        return False


@writer(".yml", *MAPS)
@writer(".yaml", *MAPS)
def _save(
    thing: Any,
    path: Path,
    resolution: float | None = None,
    origin: tuple[float, float, float] | None = None,
) -> None:
    import yaml
    from PIL import Image

    level = bounded_level(thing)
    frame = {"resolution": resolution, "origin": origin}
    level = level.replace(**{name: item for name, item in frame.items() if item is not None})
    pixels, reading = _content(level)
    suffix, kind = (".pgm", "PPM") if pixels.ndim == 2 else (".rgba.png", "PNG")
    picture = path.with_suffix(suffix)
    fields = {"image": picture.name, "resolution": level.resolution, "origin": list(level.origin)}
    Image.fromarray(pixels).save(encoded := io.BytesIO(), kind)
    if (
        picture.exists()
        and picture.read_bytes() != encoded.getvalue()
        and not _names(path, picture)
    ):
        raise FileExistsError(
            f"saving {path.name} would replace {picture}, which is not its picture; move that "
            "or choose another name"
        )
    # Neither file takes its place until both are written.
    with replacing(path) as text, replacing(picture) as image:
        image.write(encoded.getvalue())
        yaml.safe_dump(
            fields | reading, text, encoding="utf-8", default_flow_style=None, sort_keys=False
        )
        text.flush()
