"""`save` and `load`, and the table in which each file format registers itself."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar

from ponor.base.checks import keywords

Function = TypeVar("Function", bound=Callable[..., Any])

_readers: dict[str, Callable[..., Any]] = {}
_writers: dict[str, list[tuple[tuple[type, ...], Callable[..., None]]]] = {}


def reader(*suffixes: str) -> Callable[[Function], Function]:
    """Register `function(path)` as what loads files with these suffixes."""

    def register(function: Function) -> Function:
        _readers.update(dict.fromkeys(suffixes, function))
        return function

    return register


def writer(suffix: str, *kinds: type) -> Callable[[Function], Function]:
    """Register `function(thing, path, **options)` as what saves these kinds under `suffix`."""

    def register(function: Function) -> Function:
        _writers.setdefault(suffix, []).append((kinds, function))
        return function

    return register


def check_writable(path: Path) -> None:
    """Refuse a path that cannot name a file. Long jobs ask before they start."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete, so a failure loses nothing."""
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            if target.exists():
                # The old content must not go before the new is on the disk.
                file.flush()
                os.fsync(file.fileno())
                draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Delete what `replacing` had half written there when its process was killed."""
    for draft in folder.glob(f".{'[0-9a-f]' * 16}.part"):
        draft.unlink(missing_ok=True)


def save(thing: Any, path: str | os.PathLike[str], **options: Any) -> None:
    """Write `thing` in the format that the suffix of `path` names, in any letter case.

    The file appears whole or not at all. docs/files.md lists the formats and their options.

    >>> ponor.save(ponor.Cave(seed=7).level(40, 30), "cave.png", scale=4)
    """
    path = Path(path)
    writers = {
        suffix: write
        for suffix, choices in sorted(_writers.items())
        for kinds, write in choices
        if isinstance(thing, kinds)
    }
    name = type(thing).__name__
    if not writers:
        raise TypeError(f"no file format holds a {name}")
    if path.suffix.lower() not in writers:
        hint = ", or mesh it first" if path.suffix.lower() in (".obj", ".ply", ".glb") else ""
        raise ValueError(f"cannot save a {name} as {path.name!r}: use {', '.join(writers)}{hint}")
    write = writers[path.suffix.lower()]
    keywords(options, write, f"saving as {path.suffix}")
    write(thing, path, **options)


def load(path: str | os.PathLike[str]) -> Any:
    """Read a recipe, a Level, a batch, scenarios or an array, going by the suffix of `path`.

    A file that is not valid raises `ValueError` with its name and the cause.

    >>> ponor.save(ponor.Cave(seed=7), "cave.toml")
    >>> ponor.load("cave.toml").seed
    7
    """
    path = Path(path)
    if path.suffix.lower() not in _readers:
        raise ValueError(f"cannot load {path.name!r}: use {', '.join(sorted(_readers))}")
    try:
        return _readers[path.suffix.lower()](path)
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from error
