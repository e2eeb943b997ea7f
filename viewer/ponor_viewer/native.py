"""The way into the C renderer."""

from typing import Any

import ponor
from ponor_viewer._render import ffi, lib

__all__ = ["USER_ERRORS", "check", "created", "ffi", "lib"]

USER_ERRORS = ValueError, TypeError, MemoryError, OSError, ponor.GenerationError
"""What the panel reports, where anything else would end the viewer."""


def check(status: int) -> None:
    if status == lib.PONOR_OK:
        return
    if status == lib.PONOR_UNSUPPORTED:
        log = " ".join(ffi.string(lib.pv_shader_log()).decode(errors="replace").split())
        raise OSError(f"the viewer needs OpenGL 3.3: {log or 'this driver has an older version'}")
    if status == lib.PONOR_INFEASIBLE:
        raise ponor.GenerationError("there is no open tile nearby to stand on")
    kind = MemoryError if status == lib.PONOR_OUT_OF_MEMORY else ValueError
    raise kind(ffi.string(lib.ponor_status_text(status)).decode())


def created(name: str, *arguments: Any) -> Any:
    """The object that `NAME_create` makes. The caller must pass it to `NAME_destroy`."""
    result = ffi.new(f"{name} **")
    check(getattr(lib, f"{name}_create")(*arguments, result))
    return result[0]
