"""The GLFW window, its GL context and the canvas that is shown in it."""

import ctypes
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import glfw
import glfw.library
from PIL import Image

from ponor_viewer.native import check, created, ffi, lib

_HINTS = {
    glfw.CONTEXT_VERSION_MAJOR: 3,
    glfw.CONTEXT_VERSION_MINOR: 3,
    glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
    glfw.OPENGL_FORWARD_COMPAT: True,  # macOS gives no core profile without it
    glfw.SCALE_TO_MONITOR: True,
    glfw.DEPTH_BITS: 0,
    glfw.STENCIL_BITS: 0,
}


@dataclass
class Window:
    """An open window. Its sizes are those of the frame being drawn."""

    handle: Any
    canvas: Any
    pixels: tuple[int, int] = (0, 0)
    scale: float = 1.0
    """Pixels to a point."""

    @property
    def size(self) -> tuple[float, float]:
        """In points."""
        return self.pixels[0] / self.scale, self.pixels[1] / self.scale

    def begin_frame(self) -> bool:
        """False if there is nothing to draw on, as when the window is minimised."""
        pixels = glfw.get_framebuffer_size(self.handle)
        if 0 in pixels or glfw.get_window_attrib(self.handle, glfw.ICONIFIED):
            return False
        self.pixels, self.scale = pixels, glfw.get_window_content_scale(self.handle)[0] or 1.0
        check(lib.pv_canvas_begin(self.canvas, *pixels, self.scale))
        return True

    def present(self) -> None:
        if error := lib.pv_canvas_present(self.canvas):
            raise OSError(f"OpenGL reported error {error:#06x}")
        glfw.swap_buffers(self.handle)

    def picture(self) -> Image.Image:
        """What has been drawn since the frame began."""
        rows = bytearray(3 * self.pixels[0] * self.pixels[1])
        lib.pv_canvas_read(self.canvas, ffi.from_buffer("uint8_t[]", rows))
        return Image.frombytes("RGB", self.pixels, rows, "raw", "RGB", 0, -1)


def _last_error() -> str:
    description = glfw.get_error()[1] or b"no cause given"
    return " ".join(description.decode(errors="replace").split())


@contextmanager
def open_window(size: tuple[int, int]) -> Iterator[Window]:
    """Leaves GLFW as it found it, since the program may have windows of its own."""
    with ExitStack() as stack:
        stack.callback(setattr, glfw, "ERROR_REPORTING", glfw.ERROR_REPORTING)
        glfw.ERROR_REPORTING = False
        if glfw.get_timer_frequency():  # which is 0 until GLFW has started
            stack.callback(glfw.make_context_current, glfw.get_current_context())
        elif glfw.init():
            stack.callback(glfw.terminate)
        else:
            raise OSError(f"the viewer needs a display ({_last_error()})")

        glfw.default_window_hints()
        for hint, value in _HINTS.items():
            glfw.window_hint(hint, value)
        handle = glfw.create_window(*size, "Ponor", None, None)
        if not handle:
            raise OSError(f"the viewer needs OpenGL 3.3 ({_last_error()})")
        stack.callback(glfw.destroy_window, handle)
        glfw.default_window_hints()
        glfw.make_context_current(handle)
        glfw.swap_interval(1)

        finder = ctypes.cast(glfw.library.glfw.glfwGetProcAddress, ctypes.c_void_p).value
        canvas = created("pv_canvas", ffi.cast("pv_gl_finder", finder))
        stack.callback(lib.pv_canvas_destroy, canvas)
        yield Window(handle, canvas)
