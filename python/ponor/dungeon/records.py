"""Calls the generator, and copies its records into NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ponor.base.native import call, ffi, lib

if TYPE_CHECKING:
    from ponor.dungeon.recipe import Dungeon

Records = NDArray[np.void]


def _integers(names: str) -> list[tuple[str, str]]:
    return [(name, "i4") for name in names.split()]


INDEX = np.dtype("i4")
PAIR = np.dtype(("i4", 2))
ROOM = np.dtype([*_integers("x y width height type"), ("rotation", "u1"), ("main", "?")], True)
CORRIDOR = np.dtype(
    [
        ("start", PAIR),
        ("bend", PAIR),
        ("end", PAIR),
        ("rooms", PAIR),
        *_integers("length width type"),
    ]
)
DOOR = np.dtype(_integers("x y room type side"))


def copied(pointer: Any, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """A read-only copy of `count` items."""
    return np.frombuffer(ffi.buffer(pointer, count * dtype.itemsize)[:], dtype)


@contextmanager
def generated(recipe: Dungeon, keep: int, threads: int | None) -> Iterator[Any]:
    """A `ponor_layout *` for the length of a `with` block."""
    handle = ffi.new("ponor_layout **")
    arguments = recipe._definition, keep, handle
    try:
        call(lib.ponor_dungeon_layout, *arguments, threads=threads, explain=recipe._explain)
        yield handle[0]
    finally:
        lib.ponor_layout_free(handle[0])
