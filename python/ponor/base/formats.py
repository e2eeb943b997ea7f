"""`save` and `load`, and the table in which each file format registers itself."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_readers: dict[str, Callable[..., Any]] = {}
_writers: dict[str, list[tuple[tuple[type, ...], Callable[..., None]]]] = {}


def reader(*suffixes: str) -> Callable[[Function], Function]:
    """Register `function(path, **options)` as what loads files with these suffixes."""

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


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete, so a failure loses nothing."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(thing: Any, path: str | os.PathLike[str], **options: Any) -> None:
    """Write `thing` in the format that the suffix of `path` names."""
    path = Path(path)
    for kinds, write in _writers.get(path.suffix.lower(), []):
        if isinstance(thing, kinds):
            write(thing, path, **options)
            return
    raise ValueError(f"cannot save a {type(thing).__name__} as {path.name!r}")


def load(path: str | os.PathLike[str], **options: Any) -> Any:
    """Read a file in the format that its suffix names."""
    path = Path(path)
    if path.suffix.lower() not in _readers:
        raise ValueError(f"cannot load {path.name!r}: use one of {', '.join(sorted(_readers))}")
    return _readers[path.suffix.lower()](path, **options)
