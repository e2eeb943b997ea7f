"""Runs the parts of a sweep on Dask distributed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from ponor.harness.plan import Plan
from ponor.harness.tables import compute_part

if TYPE_CHECKING:
    import pyarrow as pa


def compute_on_cluster(
    client: Any, plan: Plan, parts: Iterator[int], threads: int | None
) -> Iterator[tuple[int, pa.Table]]:
    """Yield each part as it finishes. Dask itself repeats the work of a worker that dies."""
    from distributed import as_completed

    running: dict[Any, int] = {}
    finished = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]

    def top_up() -> None:
        # A short queue keeps memory flat, and it grows with the cluster.
        room = max(16, 3 * sum(client.nthreads().values())) - len(running)
        for index in islice(parts, max(room, 0)):
            # Dask runs a task on each core already, so one thread is the default here.
            future = client.submit(compute_part, plan.part(index), threads or 1, pure=False)
            running[future] = index
            finished.add(future)  # type: ignore[no-untyped-call]

    try:
        top_up()
        for batch in finished.batches():  # type: ignore[no-untyped-call]
            for future, table in zip(batch, client.gather(batch), strict=True):
                yield running.pop(future), table
                future.release()
            top_up()
    finally:
        for future in running:
            future.release()
