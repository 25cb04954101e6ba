"""A finger or a mouse. Both give a page trusted events, as a person's would."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from playwright.sync_api import CDPSession, Page

Position = tuple[float, float]

_HOLD_MS = 800  # Pages count a press as long after 500 to 750 ms.
_REST_MS = 100  # A finger that rests before it lifts starts no fling.
_STROKE_STEPS = 8


class Pointer:
    def __init__(self, page: "Page", session: "CDPSession", *, touch: bool) -> None:
        self._page = page
        self._session = session
        self._touch = touch
        self._lift: Callable[[], None] | None = None

    def tap(self, position: Position, *, clicks: int = 1) -> None:
        """Two `clicks` are for what answers only to a double click."""
        self._release()
        if self._touch and clicks == 1:
            self._page.touchscreen.tap(*position)
        else:
            self._page.mouse.click(*position, click_count=clicks)

    def long_press(self, position: Position, *, menu: bool) -> None:
        """With a mouse, the way to a context `menu` is the right button."""
        if menu:
            self._release()
            self._page.mouse.click(*position, button="right")
        else:
            self._stroke([position], _HOLD_MS, touch=self._touch)

    def drag(self, start: Position, end: Position, *, needs_mouse: bool = False, flick: bool = False) -> None:
        shares = (step / _STROKE_STEPS for step in range(_STROKE_STEPS + 1))
        path = [(start[0] + (end[0] - start[0]) * s, start[1] + (end[1] - start[1]) * s) for s in shares]
        self._stroke([*path, end], 0 if flick else _REST_MS, touch=self._touch and not needs_mouse)

    def wheel(self, position: Position, distance: Position) -> None:
        self._page.mouse.move(*position)
        self._page.mouse.wheel(*distance)

    def _stroke(self, path: list[Position], rest_ms: int, *, touch: bool) -> None:
        self._release()
        mouse = self._page.mouse
        self._lift = (lambda: self._finger("touchEnd")) if touch else mouse.up
        if touch:
            self._finger("touchStart", path[0])
        else:
            mouse.move(*path[0])
            mouse.down()
        for position in path[1:]:
            self._finger("touchMove", position) if touch else mouse.move(*position)
        self._page.wait_for_timeout(rest_ms)  # The length of the gesture, not a wait for the page.
        self._release()

    def _release(self) -> None:
        """Lift the finger, also one that a dialog left down by cutting its gesture short."""
        lift, self._lift = self._lift, None
        if lift:
            lift()

    def _finger(self, phase: Literal["touchStart", "touchMove", "touchEnd"], *positions: Position) -> None:
        points = [{"x": x, "y": y} for x, y in positions]
        self._session.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": points})
