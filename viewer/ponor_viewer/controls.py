"""Keys and the mouse: each event goes either to the panel or to the scene."""

import string
from typing import Any

import glfw
from slimgui import imgui

from ponor_viewer.window import Window

_EDITING_KEYS = "TAB HOME END INSERT DELETE BACKSPACE ENTER ESCAPE"
_PANEL_KEYS = {
    getattr(glfw, f"KEY_{ours}"): getattr(imgui.Key, theirs)
    for ours, theirs in {
        **{name: f"KEY_{name}" for name in [*string.ascii_uppercase, *_EDITING_KEYS.split()]},
        **{name: f"KEY_{name}_ARROW" for name in ("LEFT", "RIGHT", "UP", "DOWN")},
        "KP_ENTER": "KEY_KEYPAD_ENTER",
    }.items()
}
_MODIFIERS = {
    imgui.Key.MOD_CTRL: (glfw.KEY_LEFT_CONTROL, glfw.KEY_RIGHT_CONTROL),
    imgui.Key.MOD_SHIFT: (glfw.KEY_LEFT_SHIFT, glfw.KEY_RIGHT_SHIFT),
    imgui.Key.MOD_ALT: (glfw.KEY_LEFT_ALT, glfw.KEY_RIGHT_ALT),
    imgui.Key.MOD_SUPER: (glfw.KEY_LEFT_SUPER, glfw.KEY_RIGHT_SUPER),
}
_NOWHERE = -imgui.FLT_MAX, -imgui.FLT_MAX
_RADIANS_A_POINT = 0.0025


class Controls:
    """What the person has done since the last frame, apart from what the panel took."""

    def __init__(self, window: Window) -> None:
        self.pressed: set[int] = set()
        self.wheel = 0.0
        self.pointer = 0.0, 0.0
        self.drag = 0.0, 0.0
        """Points moved with the left button down."""
        self.look = 0.0, 0.0
        """Radians to the right and upward."""
        self.captured = False
        """Whether the mouse controls the camera."""
        self._may_capture = False
        self._window, self._io = window, imgui.get_io()
        self._down: set[int] = set()
        self._held: set[int] = set()
        self._dragging = self._pointer_jumps = False
        glfw.set_key_callback(window.handle, self._on_key)
        glfw.set_char_callback(window.handle, self._on_character)
        glfw.set_cursor_pos_callback(window.handle, self._on_motion)
        glfw.set_mouse_button_callback(window.handle, self._on_button)
        glfw.set_scroll_callback(window.handle, self._on_wheel)

    @property
    def typing(self) -> bool:
        return self._io.want_text_input and not self.captured

    def poll(self) -> None:
        self.pressed.clear()
        self.wheel, self.drag, self.look = 0.0, (0.0, 0.0), (0.0, 0.0)
        if self.typing:
            self._held.clear()
        glfw.poll_events()

    def holds(self, key: int) -> bool:
        """A tap that is over before the frame begins counts too."""
        return key in self._held or key in self.pressed

    def axis(self, less: int, more: int) -> int:
        return self.holds(more) - self.holds(less)

    @property
    def hurrying(self) -> bool:
        return self.holds(glfw.KEY_LEFT_SHIFT) or self.holds(glfw.KEY_RIGHT_SHIFT)

    def allow_capture(self, allowed: bool) -> None:
        """Say whether the scene has a camera for the mouse to control."""
        self._may_capture = allowed
        self.capture(self.captured and allowed)

    def capture(self, captured: bool) -> None:
        if captured != self.captured:
            self.captured, self._pointer_jumps, self._dragging = captured, True, False
            mode = glfw.CURSOR_DISABLED if captured else glfw.CURSOR_NORMAL
            glfw.set_input_mode(self._window.handle, glfw.CURSOR, mode)
            self._io.add_mouse_pos_event(*_NOWHERE)

    def _on_key(self, _: Any, key: int, __: int, action: int, modifiers: int) -> None:
        if action == glfw.REPEAT:
            return
        down = action == glfw.PRESS
        if not down:
            self._down.discard(key)
            self._held.discard(key)
        else:
            self._down.add(key)
            if not self.typing:
                self._held.add(key)
                self.pressed.add(key)
            elif key == glfw.KEY_V and modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER):
                text = glfw.get_clipboard_string(None) or b""
                imgui.set_clipboard_text(text.decode(errors="replace"))
        for modifier, keys in _MODIFIERS.items():
            self._io.add_key_event(modifier, not self._down.isdisjoint(keys))
        if key in _PANEL_KEYS:
            self._io.add_key_event(_PANEL_KEYS[key], down and not self.captured)

    def _on_character(self, _: Any, character: int) -> None:
        if not self.captured:
            self._io.add_input_character(character)

    def _on_motion(self, _: Any, x: float, y: float) -> None:
        before, self.pointer = self.pointer, self._window.in_points(x, y)
        right, down = self.pointer[0] - before[0], self.pointer[1] - before[1]
        if self._pointer_jumps:
            right, down, self._pointer_jumps = 0, 0, False
        if self.captured:
            turn, tilt = self.look
            self.look = turn + right * _RADIANS_A_POINT, tilt - down * _RADIANS_A_POINT
            return
        self._io.add_mouse_pos_event(*self.pointer)
        if self._dragging:
            self.drag = self.drag[0] + right, self.drag[1] + down

    def _on_button(self, _: Any, button: int, action: int, __: int) -> None:
        down = action == glfw.PRESS
        if button == glfw.MOUSE_BUTTON_RIGHT and down:
            self.capture(self._may_capture and not self.captured)
        elif button == glfw.MOUSE_BUTTON_LEFT:
            self._dragging = down and not self._io.want_capture_mouse
            self._io.add_mouse_button_event(button, down and not self.captured)

    def _on_wheel(self, _: Any, across: float, up: float) -> None:
        if self._io.want_capture_mouse and not self.captured:
            self._io.add_mouse_wheel_event(across, up)
        else:
            self.wheel += up
