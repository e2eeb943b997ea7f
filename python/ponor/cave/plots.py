"""How Caves are drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ponor.base.checks import items
from ponor.base.plotting import draw
from ponor.cave.world import Cave

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@draw.register(Cave)
def _draw_cave(
    cave: Cave, ax: Axes, origin: tuple[int, int] = (0, 0), size: tuple[int, int] = (256, 256)
) -> None:
    draw(cave.region(*items(origin, "origin", 2), *items(size, "size", 2)), ax, origin=origin)
