"""The `ponor` command.

Each module in `commands` is one command, with a Typer application named `app`. Other packages
add theirs as entry points in the group `ponor.commands`.
"""

import importlib
import pkgutil
import sys
from importlib.metadata import entry_points

import typer

from ponor import GenerationError, __version__
from ponor.cli import commands


def _application() -> typer.Typer:
    app = typer.Typer(
        help="Generate, measure and show procedural worlds.\n\nExample: ponor demo --out demo",
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
    )
    parts = [
        importlib.import_module(f"{commands.__name__}.{module.name}").app
        for module in pkgutil.iter_modules(commands.__path__)
    ]
    for part in [*parts, *(entry.load() for entry in entry_points(group="ponor.commands"))]:
        app.add_typer(part)
    return app


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status. A user's mistake is reported in one line."""
    arguments = arguments or sys.argv[1:] or ["--help"]
    if arguments == ["--version"]:
        print(f"ponor {__version__}")
        return 0
    try:
        status = _application()(arguments, prog_name="ponor", standalone_mode=False)
    except typer.Abort:
        return 130
    except typer.TyperException as error:
        print(f"ponor: {error.format_message()}", file=sys.stderr)
        return 2
    except (ValueError, TypeError, OSError, MemoryError, ImportError, GenerationError) as error:
        print(f"ponor: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 1
    return status or 0
