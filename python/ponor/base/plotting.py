"""`plot`, and the table in which each kind of result registers how it is drawn."""

from __future__ import annotations

from functools import singledispatch
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The colours that all pictures share. The accents are Okabe and Ito's, safe for colour-blind eyes.
WALL = "#23262e"
OPEN = "#f1ece0"
UNKNOWN = "#9a9ca3"
GREEN = "#009e73"
RED = "#d55e00"
BLUE = "#0072b2"
ORANGE = "#e69f00"


@singledispatch
def draw(thing: object, ax: Axes, **options: Any) -> None:
    """Draw `thing` on `ax`. Add a kind with `draw.register(Kind)`."""
    raise TypeError(f"cannot plot a {type(thing).__name__}")


def plot(thing: Any, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw a recipe, a result or an array on `ax`, or in a new figure, and return the axes.

    Dark is wall. The options depend on what is drawn; each world's page lists them.
    """
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot()
    draw(thing, ax, **options)
    return ax
