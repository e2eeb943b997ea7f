"""The cave rule on bytes, as an expert would write it in Numba."""

import numba
import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _step(source: Bytes, target: Bytes, columns: Bytes) -> None:
    for y in range(1, source.shape[0] - 1):
        above, row, below, result = source[y - 1], source[y], source[y + 1], target[y]
        for x in range(len(columns)):
            columns[x] = above[x] + row[x] + below[x]
        for x in range(len(columns) - 2):
            result[x + 1] = np.uint8(columns[x] + columns[x + 1] + columns[x + 2]) >= 5


class CaveLoop:
    """Runs the rule on grids of one shape, with a wall boundary and no allocation."""

    def __init__(self, height: int, width: int) -> None:
        self._buffers = np.ones((3, height + 2, width + 2), np.uint8)
        self._columns = np.empty(width + 2, np.uint8)
        self.start: Bytes = self._buffers[2, 1:-1, 1:-1]
        """The grid to start from. Running leaves it as it is."""

    def run(self, steps: int) -> Bytes:
        source = self._buffers[2]
        for step in range(steps):
            _step(source, self._buffers[step % 2], self._columns)
            source = self._buffers[step % 2]
        result: Bytes = source[1:-1, 1:-1]
        return result
