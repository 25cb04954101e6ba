"""Gestures as W3C actions, one request each.

A finger that rests next to a move moves on the spot, since neither driver makes an event of a pause.
"""

from collections.abc import Sequence
from typing import Any

from taploop.devices.webdriver.session import Session
from taploop.screen.tree import Point

Stroke = list[dict[str, Any]]

TAP_MS, TAP_GAP_MS, HOLD_MS, MOVE_MS = 40, 80, 800, 300
REST_MS = 150
"""Before the finger lifts, so that a list does not fly on."""


class Touches:
    def __init__(self, session: Session) -> None:
        self._session = session

    def tap(self, point: Point) -> None:
        self._perform(_stroke(point, _stay(TAP_MS)))

    def double_tap(self, point: Point) -> None:
        if self._session.capability("platformName").lower() == "ios":  # XCTest drops the pause between two.
            self._session.mobile("doubleTap", x=point[0], y=point[1])
            return
        once = _stroke(point, _stay(TAP_MS))
        self._perform([*once, _stay(TAP_GAP_MS), *once[1:]])

    def long_press(self, point: Point) -> None:
        self._perform(_stroke(point, _stay(HOLD_MS)))

    def swipe(self, start: Point, end: Point) -> None:
        self._perform(_stroke(start, _move(end, MOVE_MS), _move(end, REST_MS)))

    def drag(self, start: Point, end: Point) -> None:
        """Holds first, which is how a phone picks a thing up."""
        self._perform(_stroke(start, _move(start, HOLD_MS), _move(end, 2 * MOVE_MS), _move(end, REST_MS)))

    def pinch(self, starts: Sequence[Point], ends: Sequence[Point]) -> None:
        self._perform(*(_stroke(start, _move(end, MOVE_MS)) for start, end in zip(starts, ends, strict=True)))

    def _perform(self, *strokes: Stroke) -> None:
        touch = {"type": "pointer", "parameters": {"pointerType": "touch"}}
        fingers = [{**touch, "id": f"finger{n}", "actions": stroke} for n, stroke in enumerate(strokes, 1)]
        self._session.post("actions", {"actions": fingers})


def _stroke(start: Point, *during: dict[str, Any]) -> Stroke:
    return [
        _move(start, 0),
        {"type": "pointerDown", "button": 0},
        *during,
        {"type": "pointerUp", "button": 0},
    ]


def _move(point: Point, ms: int) -> dict[str, Any]:
    return {"type": "pointerMove", "duration": ms, "origin": "viewport", "x": point[0], "y": point[1]}


def _stay(ms: int) -> dict[str, Any]:
    return {"type": "pause", "duration": ms}
