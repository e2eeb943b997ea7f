"""A progress bar for terminals and notebooks."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

Advance = Callable[[int], None]

_NOTEBOOK_UPDATE_SECONDS = 0.2


@contextmanager
def _terminal_bar(total: int) -> Iterator[Advance]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, redirect_stdout=False, refresh_per_second=4) as bar:
        task = bar.add_task("worlds", total=total)
        yield lambda rows: bar.advance(task, rows)


@contextmanager
def _notebook_bar(total: int) -> Iterator[Advance]:
    """Plain HTML, which needs no widgets and leaves nothing in the saved notebook."""
    display = sys.modules["IPython.display"].display
    nothing = {"text/plain": ""}
    handle = display(nothing, raw=True, display_id=True)
    done, shown_at = 0, -_NOTEBOOK_UPDATE_SECONDS

    def advance(rows: int) -> None:
        nonlocal done, shown_at
        done += rows
        if time.monotonic() - shown_at >= _NOTEBOOK_UPDATE_SECONDS:
            text = f"{done:,} of {total:,} worlds"
            html = f'<progress value="{done}" max="{total}"></progress> {text}'
            handle.update({"text/html": html, "text/plain": text}, raw=True)
            shown_at = time.monotonic()

    try:
        advance(0)
        yield advance
    finally:
        handle.update(nothing, raw=True)


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    return hasattr(shell, "kernel")


def progress_bar(total: int, shown: bool | None) -> AbstractContextManager[Advance]:
    """Gives a function to call with each count of finished worlds. None shows it to people only."""
    if shown is not False and _in_notebook():
        return _notebook_bar(total)
    if shown or (shown is None and sys.stderr and sys.stderr.isatty()):
        return _terminal_bar(total)
    return nullcontext(lambda rows: None)
