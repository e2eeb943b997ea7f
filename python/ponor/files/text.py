"""Maps as ASCII."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from ponor.base.formats import reader, writer
from ponor.base.level import Level, Tile
from ponor.files.common import (
    MAPS,
    bounded_level,
    format_letters,
    is_any,
    parse_letters,
    read_text,
    write_text,
)

_SEPARATED = re.compile(r"[^\s,;](?:[\s,;]+[^\s,;])+[,;]?")


def _find(codes: Any, letter: str) -> Tile | None:
    places = np.argwhere(codes == ord(letter))
    if len(places) > 1:
        raise ValueError(f"it has {len(places)} tiles marked {letter}; a map has at most one")
    return (int(places[0, 1]), int(places[0, 0])) if len(places) else None


def _rows(text: str) -> list[tuple[int, str]]:
    """The numbered rows of tiles, without separators or the margin that all share."""
    lines = list(enumerate(text.split("\n"), 1))
    rows = [(number, line.rstrip()) for number, line in lines if line.strip()]
    if not rows:
        raise ValueError("it is empty")
    spaces_are_floor = not re.search("[.0]", text)
    if all(_SEPARATED.fullmatch(row.lstrip()) for _, row in rows):
        if spaces_are_floor and not re.search("[1,;]", text):
            raise ValueError(
                "its spaces could be open tiles or separators; mark open tiles with '.'"
            )
        return [(number, re.sub(r"[\s,;]", "", row)) for number, row in rows]
    margin = min(len(row) - len(row.lstrip()) for _, row in rows)
    end = max(len(row) for _, row in rows)
    if spaces_are_floor:
        inner = lines[rows[0][0] - 1 : rows[-1][0]]
        rows = [(number, line) for number, line in inner if line.strip() or len(line) >= end]
    return [(number, row[margin:end]) for number, row in rows]


@reader(".txt")
def _load(path: Path) -> Level:
    rows = _rows(read_text(path))
    codes = parse_letters(rows, len(rows[0][1]), "#1?.0 SG")
    unknown = is_any(codes, "?")
    ends = _find(codes, "S"), _find(codes, "G")
    return Level(is_any(codes, "#1"), *ends, unknown=unknown if unknown.any() else None)


@writer(".txt", *MAPS)
def _save(thing: Any, path: Path) -> None:
    level = bounded_level(thing)
    codes = np.frombuffer(b".#", np.uint8)[level.tiles]
    if level.unknown is not None:
        codes[level.unknown] = ord("?")
    for tile, letter in (level.goal, "G"), (level.start, "S"):
        if tile is not None and not level.tiles[tile[::-1]]:
            codes[tile[::-1]] = ord(letter)
    write_text(path, format_letters(codes))
