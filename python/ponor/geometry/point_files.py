"""Text files of points."""

import math
import os
import re
from pathlib import Path

import numpy as np

from ponor.base.arrays import Reals

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_POINT = re.compile(rf'("?)({_NUMBER})\1(?:\s*[,;]\s*|\s+)("?)({_NUMBER})\3')
_HEADER = re.compile(r'"?x"?[\s,;]+"?y"?', re.IGNORECASE)


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text ({error.reason}); save it as UTF-8") from None


def read_points(path: str | os.PathLike[str]) -> Reals:
    """Read a text file with one `x y` pair a line, as a float64 array shaped (n, 2).

    The two numbers may be parted by blanks, a comma or a semicolon, and use a decimal point. Empty
    lines, comments from `#` on and an `x y` header are skipped. Any other line is an error.

    >>> np.savetxt("points.txt", [(0, 0.5), (3, -4)], header="two points")
    >>> ponor.read_points("points.txt").tolist()
    [[0.0, 0.5], [3.0, -4.0]]
    """
    values: list[float] = []
    for number, line in enumerate(_lines(Path(path)), 1):
        # Spreadsheets pad rows with separators. One in front would mean that x is missing.
        text = line.partition("#")[0].strip().rstrip(",; \t")
        if not text or (not values and _HEADER.fullmatch(text)):
            continue
        match = _POINT.fullmatch(text)
        point = (float(match[2]), float(match[4])) if match else (math.nan,)
        if not all(map(math.isfinite, point)):
            raise ValueError(
                f"{path}, line {number}: expected two finite numbers with decimal points, as in "
                f"'1.5 -2', not {line[:60]!r}; start a line with # to skip it"
            )
        values += point
    if not values:
        raise ValueError(f"{path} holds no points: expected one 'x y' pair a line")
    return np.array(values, np.float64).reshape(-1, 2)
