"""What the map formats share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ponor.base.formats import replacing
from ponor.base.level import Level
from ponor.dungeon.layouts import Layout

MAPS = (Level, Layout, np.ndarray, list)
"""What a map format can save."""

MAX_TILES = 2**27
"""The most tiles in a picture or a text file."""


def check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_TILES:
        raise ValueError(
            f"a map in this format has 1 to {MAX_TILES:,} tiles, not {width} x {height}"
        )


def as_level(thing: Any) -> Level:
    """The Level of anything in MAPS."""
    if isinstance(thing, Layout):
        return thing.level
    return thing if isinstance(thing, Level) else Level(thing)


def bounded_level(thing: Any, scale: int = 1) -> Level:
    """`as_level` for a format that holds at most MAX_TILES, checked before anything is copied."""
    thing = thing if isinstance(thing, np.ndarray) and thing.ndim == 2 else as_level(thing)
    height, width = np.shape(thing)
    check_size(width * scale, height * scale)
    return as_level(thing)


def source_bytes(level: Level, name: str, *channels: tuple[int, ...]) -> NDArray[np.uint8] | None:
    """What the Level's file held for each tile, unless `source` has something else by that name."""
    kept = level.source.get(name)
    shapes = [level.tiles.shape + more for more in ((), *channels)]
    fits = isinstance(kept, np.ndarray) and kept.dtype == np.uint8 and kept.shape in shapes
    return kept if fits else None


def read_text(path: Path, limit: int = 3 * MAX_TILES) -> str:
    if (size := path.stat().st_size) > limit:
        raise ValueError(f"the file has {size:,} bytes; the limit is {limit:,}")
    return path.read_text(encoding="utf-8-sig")


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers and without trailing space."""
    lines = map(str.rstrip, read_text(path).split("\n"))
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def parse_letters(rows: Sequence[tuple[int, str]], width: int, letters: str) -> NDArray[np.uint8]:
    """The upper-case character codes of numbered rows, each `width` of `letters` in either case."""
    check_size(width, len(rows))
    allowed = letters + letters.lower()
    for number, row in rows:
        if rest := row.lstrip(allowed):
            raise ValueError(f"line {number} has {rest[0]!r}; a tile is one of {letters!r}")
        if len(row) != width:
            raise ValueError(f"line {number} has {len(row)} tiles, but the map is {width} wide")
    codes = "".join(row for _, row in rows).upper().encode()
    return np.frombuffer(codes, np.uint8).reshape(len(rows), width)


def is_any(codes: NDArray[np.uint8], letters: str) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(letters.encode()))[codes]


def format_letters(codes: NDArray[np.uint8]) -> str:
    return np.pad(codes, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()
