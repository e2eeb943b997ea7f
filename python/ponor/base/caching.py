"""Attributes that are computed on first use."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class _FirstValueWins(cached_property[Any]):
    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        return vars(instance).setdefault(self.attrname, self.func(instance))


def lazy(compute: Callable[[Any], T]) -> cached_property[T]:
    """Like `cached_property`, but threads that race all get one value, and there is no lock.

    Python 3.11's takes a lock that a fork can leave held. Later ones let the slower thread replace
    the value, which would free a C struct that the faster one still points into.
    """
    return _FirstValueWins(compute)
