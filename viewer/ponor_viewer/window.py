"""The GLFW window, its GL context and the canvas that is shown in it."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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


class Window:
    """An open window. Callbacks keep its sizes, since asking X for them takes a round trip."""

    def __init__(self, handle: Any, canvas: Any) -> None:
        self.handle, self.canvas = handle, canvas
        self.pixels: tuple[int, int] = glfw.get_framebuffer_size(handle)
        self.scale: float = glfw.get_window_content_scale(handle)[0] or 1.0
        """Pixels to a point."""
        self._screen_width: int = glfw.get_window_size(handle)[0]
        self._minimised = False
        glfw.set_framebuffer_size_callback(handle, self._on_pixels)
        glfw.set_window_content_scale_callback(handle, self._on_scale)
        glfw.set_window_size_callback(handle, self._on_size)
        glfw.set_window_iconify_callback(handle, self._on_minimise)

    def _on_pixels(self, _: Any, width: int, height: int) -> None:
        self.pixels = width, height

    def _on_scale(self, _: Any, scale: float, __: float) -> None:
        self.scale = scale or 1.0

    def _on_size(self, _: Any, width: int, __: int) -> None:
        self._screen_width = width

    def _on_minimise(self, _: Any, minimised: int) -> None:
        self._minimised = bool(minimised)

    def in_points(self, x: float, y: float) -> tuple[float, float]:
        """Convert the pointer's position, whose unit depends on the platform."""
        points = self.size[0] / max(self._screen_width, 1)
        return x * points, y * points

    @property
    def size(self) -> tuple[float, float]:
        """In points."""
        return self.pixels[0] / self.scale, self.pixels[1] / self.scale

    def begin_frame(self) -> bool:
        """False if there is nothing to draw on, as when the window is minimised."""
        if 0 in self.pixels or self._minimised:
            return False
        check(lib.pv_canvas_begin(self.canvas, *self.pixels, self.scale))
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


def glfw_function(name: str, c_type: str) -> Any:
    """A pointer through which the renderer can call GLFW."""
    return ffi.cast(c_type, ctypes.cast(getattr(glfw.library.glfw, name), ctypes.c_void_p).value)


def _last_error() -> str:
    description = glfw.get_error()[1] or b"no cause given"
    return " ".join(description.decode(errors="replace").split())


@contextmanager
def open_window(size: tuple[int, int]) -> Iterator[Window]:
    """Leaves GLFW as it found it, since the program may have windows of its own."""
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("the viewer must run on the main thread, as GLFW requires")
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

        canvas = created("pv_canvas", glfw_function("glfwGetProcAddress", "pv_gl_finder"))
        stack.callback(lib.pv_canvas_destroy, canvas)
        yield Window(handle, canvas)
