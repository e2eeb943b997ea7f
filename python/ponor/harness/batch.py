"""Many levels in one array."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ponor.base.arrays import Grid
from ponor.base.level import Level
from ponor.base.recipe import Recipe


@dataclass(frozen=True, eq=False, repr=False)
class Levels:
    """A batch of levels from one recipe, as `levels` returns it.

    `tiles` is uint8 of shape (n, height, width), `starts` and `goals` are int32 (x, y) rows of
    shape (n, 2), and `seeds` is uint64 of shape (n,). `sizes` holds each level's own (width,
    height): a smaller one lies at the top left of its slot, padded with wall.

    An integer index gives a Level without the padding. A slice, a mask or a list of indices gives
    a smaller batch.

    >>> batch = ponor.levels(ponor.Cave(), range(10))
    >>> batch[3].size, batch[::5].seeds.tolist()
    ((64, 64), [0, 5])
    """

    tiles: Grid
    starts: NDArray[np.int32]
    goals: NDArray[np.int32]
    sizes: NDArray[np.int32]
    seeds: NDArray[np.uint64]
    recipe: Recipe

    def __post_init__(self) -> None:
        if self.tiles.ndim != 3:
            raise ValueError(f"tiles must have shape (n, height, width), not {self.tiles.shape}")
        pairs = (len(self), 2)
        shapes = {"starts": pairs, "goals": pairs, "sizes": pairs, "seeds": (len(self),)}
        for name, shape in shapes.items():
            if (found := getattr(self, name).shape) != shape:
                raise ValueError(f"{name} must have shape {shape}, not {found}")

    def __len__(self) -> int:
        return len(self.tiles)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Level: ...
    @overload
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> "Levels": ...
    def __getitem__(self, index: Any) -> "Level | Levels":
        if not isinstance(index, int | np.integer):
            arrays = {name: array[index] for name, array in self._arrays().items()}
            return Levels(**arrays, recipe=self.recipe)
        width, height = self.sizes[index]
        recipe = self.recipe.replace(seed=self.seeds[index])
        return Level(
            self.tiles[index, :height, :width], self.starts[index], self.goals[index], recipe
        )

    def __iter__(self) -> Iterator[Level]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.tiles, dtype=dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Levels)
            and self.recipe == other.recipe
            and all(map(np.array_equal, self._arrays().values(), other._arrays().values()))
        )

    def __repr__(self) -> str:
        return f"Levels({len(self)} of size {self.tiles.shape[:0:-1]})"

    def _arrays(self) -> dict[str, NDArray[Any]]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "recipe"}

    def _content(self) -> tuple[Any, ...]:
        return (self.tiles,)
