"""The `ponor bench` command."""

from typing import Annotated

import typer

from ponor_bench.case import all_cases
from ponor_bench.timing import check, compare

app = typer.Typer()


@app.command()
def bench(
    case: Annotated[list[str] | None, typer.Option(help="Run names that start so.")] = None,
    threads: int = 1,
    seconds: float = 0.5,
    scale: float = 1.0,
) -> None:
    """Time each kernel beside its baseline.

    Example: ponor bench --case automaton
    """
    for row in all_cases():
        if case and not row.name.startswith(tuple(case)):
            continue
        trial = row.prepare(scale)
        if not check(trial, threads):
            raise ValueError(f"{row.name}: Ponor and {row.baseline} disagree")
        timing = compare(trial, threads, seconds)
        print(
            f"{row.name:28} {timing.ours * 1e3:10.4f} ms  peer {timing.peer * 1e3:10.4f} ms  "
            f"{timing.ratio:6.2f}x  target {row.target}x"
        )
