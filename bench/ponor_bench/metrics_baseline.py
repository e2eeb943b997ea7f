"""Ponor's cave metrics with NumPy, SciPy and Numba, for a stack of walled levels.

SciPy labels regions. Numba has the searches, the rays and the distance transform, where it is many
times faster than SciPy's on maps this small.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from scipy import ndimage

Function = TypeVar("Function", bound=Callable[..., Any])

_SIDES = ndimage.generate_binary_structure(2, 1)
_CORNERS = ndimage.generate_binary_structure(2, 2)
_ANGLES = (np.arange(32) + 0.5) * np.pi / 16
_COSINES, _SINES = np.cos(_ANGLES), np.sin(_ANGLES)


def _compiled(function: Function) -> Function:
    return cast(Function, numba.njit(function, cache=True, error_model="numpy", fastmath=True))


@_compiled
def _largest_and_spans(labels: Any, regions: int, open_tiles: int) -> tuple[float, bool]:
    sides = np.zeros(regions + 1, np.uint8)
    for side, line in enumerate((labels[1], labels[-2])):
        for label in line:
            sides[label] |= 1 << side
    for side, line in enumerate((labels[:, 1], labels[:, -2])):
        for label in line:
            sides[label] |= 4 << side
    spans = bool(np.any((sides[1:] & 3 == 3) | (sides[1:] & 12 == 12)))
    return 1.0 if regions == 1 else np.bincount(labels.ravel())[1:].max() / open_tiles, spans


@_compiled
def _path_length(tiles: Any, width: int, start: int, goal: int, queue: Any) -> int:
    closed = tiles.copy()
    queue[0], closed[start] = start, 1
    head, tail, moves = 0, 1, 0
    while not closed[goal]:
        first, head = head, tail
        for index in range(first, head):
            tile = queue[np.uint64(index)]
            for step in (-width, -1, 1, width):
                near = np.uint64(tile + step)
                queue[np.uint64(tail)] = near
                tail += closed[near] == 0
                closed[near] = 1
        moves += 1
    return moves


@_compiled
def _chokepoints(tiles: Any, width: int, open_tiles: Any, scratch: Any) -> int:
    """Hopcroft and Tarjan's depth-first search, without recursion."""
    stack, lows, tried = scratch[0], scratch[1], scratch[2]
    order = tiles.astype(np.int32) << 30
    is_cut = np.zeros(len(tiles), np.uint8)
    steps, clock = (1, width, -1, -width), 0
    for root in open_tiles:
        if order[root]:
            continue
        clock += 1
        order[root] = low = clock
        tile, depth, move, children = np.int64(root), 0, 0, 0
        while move < 4 or depth:
            if move < 4:
                near = tile + steps[move]
                move += 1
                seen = order[np.uint64(near)]
                if seen:
                    low = min(low, seen)
                    continue
                top = np.uint64(depth)
                stack[top], lows[top], tried[top] = tile, low, move
                clock += 1
                order[np.uint64(near)] = low = clock
                tile, depth, move = near, depth + 1, 0
            else:
                depth -= 1
                top = np.uint64(depth)
                tile, move = stack[top], tried[top]
                is_cut[np.uint64(tile)] |= low >= order[np.uint64(tile)]
                children += depth == 0
                low = min(low, lows[top])
        is_cut[root] = children > 1
    return int(is_cut.sum())


@_compiled
def _distance_sum(grid: Any) -> float:
    height, width = grid.shape
    squares = np.zeros((height, width), np.int32)
    for y in range(1, height):
        for x in range(width):
            squares[y, x] = 0 if grid[y, x] else squares[y - 1, x] + 1
    for y in range(height - 2, 0, -1):
        for x in range(width):
            squares[y, x] = min(squares[y, x], squares[y + 1, x] + 1)
    total = 0.0
    squares *= squares
    for row in squares:
        for x in range(width):
            best, offset = row[x], 1
            while offset * offset < best:
                either = min(row[np.uint64(x - offset)], row[np.uint64(x + offset)])
                best = min(best, either + offset * offset)
                offset += 1
            total += math.sqrt(best)
    return total


@_compiled
def _visibility(tiles: Any, width: int, open_tiles: Any) -> float:
    total = 0.0
    for ray in range(32):
        delta_x, delta_y = abs(1 / _COSINES[ray]), abs(1 / _SINES[ray])
        step_x, step_y = (1 if _COSINES[ray] > 0 else -1), (width if _SINES[ray] > 0 else -width)
        for share in range(64):
            tile = open_tiles[len(open_tiles) * (128 * share + 2 * (39 * share % 64) + 1) >> 13]
            next_x, next_y, length = delta_x / 2, delta_y / 2, 0.0
            while not tiles[np.uint64(tile)]:
                if next_x < next_y:
                    length, next_x, tile = next_x, next_x + delta_x, tile + step_x
                else:
                    length, next_y, tile = next_y, next_y + delta_y, tile + step_y
            total += length
    return total / 2048


@_compiled
def _measure_one(grid: Any, labels: Any, regions: int, ends: Any, scratch: Any, row: Any) -> None:
    width, tiles = grid.shape[1], grid.ravel()
    count = 0
    for tile in range(len(tiles)):
        scratch[3, np.uint64(count)] = tile
        count += tiles[tile] == 0
    open_tiles = scratch[3, :count]
    start, goal = ends[0, 1] * width + ends[0, 0], ends[1, 1] * width + ends[1, 0]
    row[0] = count / len(tiles)
    row[1], row[2] = _largest_and_spans(labels, regions, count)
    row[3] = _path_length(tiles, width, start, goal, scratch[0])
    row[4] = _chokepoints(tiles, width, open_tiles, scratch)
    row[5] = _distance_sum(grid) / count
    row[6] = _visibility(tiles, width, open_tiles)


def measure_caves(tiles: Any, natural: Any, ends: Any) -> dict[str, Any]:
    """`natural` holds the levels before joining, and `ends` each one's start and goal."""
    rows, counts = np.empty((len(tiles), 7)), np.empty((len(tiles), 3), np.int64)
    labels, scratch = np.empty(tiles[0].shape, np.int32), np.empty((4, tiles[0].size), np.int32)
    is_open, was_open = tiles ^ 1, natural ^ 1
    for index, grid in enumerate(tiles):
        natural_regions = ndimage.label(was_open[index], _SIDES, labels)
        islands = ndimage.label(grid, _CORNERS, labels) - 1
        regions = ndimage.label(is_open[index], _SIDES, labels)
        counts[index] = natural_regions, islands, regions
        _measure_one(grid, labels, regions, ends[index], scratch, rows[index])
    ways = (
        is_open[:, :-2, 1:-1] + is_open[:, 2:, 1:-1] + is_open[:, 1:-1, :-2] + is_open[:, 1:-1, 2:]
    )
    names = "open_fraction largest_region spans path_length chokepoints clearance visibility"
    return {
        **dict(zip(names.split(), rows.T, strict=True)),
        **dict(zip(("natural_regions", "islands", "regions"), counts.T, strict=True)),
        "tortuosity": rows[:, 3] / np.abs(ends[:, 0] - ends[:, 1]).sum(axis=1),
        "dead_ends": (ways * is_open[:, 1:-1, 1:-1] == 1).sum(axis=(1, 2), dtype=np.int32),
        "dug_fraction": (tiles != natural).sum(axis=(1, 2), dtype=np.int32) / tiles[0].size,
    }
