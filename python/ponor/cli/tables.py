"""Tables for the terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def _cell(value: Any) -> Text:
    if isinstance(value, str):
        return Text(value)
    text = "-" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
    return Text(text, justify="right")


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print every cell whole and as plain text, however narrow the terminal."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in columns:
        table.add_column(Text(name))
    for row in rows:
        table.add_row(*map(_cell, row))
    Console(width=2**16).print(table)
