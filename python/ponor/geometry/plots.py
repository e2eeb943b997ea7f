"""How triangulations and trees are drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ponor.base.arrays import Indices, Reals
from ponor.base.plotting import BLUE, GREEN, ORANGE, WALL, draw
from ponor.geometry.trees import SpanningTree
from ponor.geometry.triangulation import Triangulation

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _pen(points: Reals) -> float:
    """A line width that suits how crowded the picture is."""
    return float(np.clip(20 / np.sqrt(len(points) + 1), 0.1, 1.2))


def _draw_edges(ax: Axes, points: Reals, edges: Indices, style: dict[str, Any]) -> None:
    from matplotlib.collections import LineCollection

    # One path with gaps draws far faster than a path for each edge.
    path = np.full((len(edges), 3, 2), np.nan)
    path[:, :2] = points[edges]
    pieces = np.array_split(path, len(edges) // 1000 + 1)
    ax.add_collection(LineCollection([piece.reshape(-1, 2) for piece in pieces], **style))


def _draw_points(ax: Axes, points: Reals) -> None:
    ax.plot(*points.T, "o", color=WALL, markersize=3 * _pen(points), markeredgewidth=0, zorder=4)
    ax.set_aspect("equal", adjustable="datalim")
    ax.yaxis.set_inverted(True)


@draw.register(Triangulation)
def _draw_triangulation(thing: Triangulation, ax: Axes, color: str = BLUE) -> None:
    pen = _pen(thing.points)
    _draw_edges(ax, thing.points, thing.edges, {"color": color, "linewidth": pen * 0.7})
    if len(thing.triangles):
        rim = np.column_stack([thing.hull, np.roll(thing.hull, -1)])
        _draw_edges(ax, thing.points, rim, {"color": ORANGE, "linewidth": 1.5})
    _draw_points(ax, thing.points)


@draw.register(SpanningTree)
def _draw_tree(thing: SpanningTree, ax: Axes, color: str = GREEN) -> None:
    style = {"color": color, "linewidth": 2 * _pen(thing.points), "zorder": 3}
    _draw_edges(ax, thing.points, thing.edges, style)
    _draw_points(ax, thing.points)
