"""Recorded screens in place of the apps."""

import random
import re
from collections.abc import Sequence

from lxml import etree

from taploop.practice.system import SYSTEM_UI, System
from taploop.practice.widgets import UNPRINTABLE, Entry, Rect, Widget, Window

HIERARCHY = re.compile(rb"<hierarchy.*</hierarchy>", re.DOTALL)


class Recording(System):
    """Shows each screen byte for byte, but for the focus and text of a field that is typed into."""

    def play(self, screens: Sequence[bytes]) -> None:
        self._queue = list(screens)
        self.advance()

    def advance(self) -> None:
        """Go to the next screen; the last one stays."""
        if not self._queue:
            return
        self._bytes = self._queue.pop(0)
        self._fields: dict[Widget, etree._Element] = {}
        self._tree = _parse(self._bytes)
        self._windows = [Window(top.get("package", ""), self._widget(top)) for top in self._tree]
        self._windows.sort(key=_depth)
        self.page.focus = next((field.entry for field in self._fields if field.focused), None)
        self._untouched = self._typing()
        if self._windows:
            boxes = [window.root.box for window in self._windows]
            self.natural_size = max(1, *(box.right for box in boxes)), max(1, *(box.bottom for box in boxes))

    @property
    def front(self) -> str:
        return self._windows[0].package if self._windows else self.package

    def show_keyboard(self, shown: bool) -> None:
        """A recording has the keyboard that it was recorded with, or none."""

    def windows(self) -> list[Window]:
        for field in self._fields:
            field.focused = field.entry is self.page.focus
        return self._windows

    def dump(self, *, stock: bool, stale: bool = False, order: random.Random | None = None) -> bytes:
        if self._typing() == self._untouched:
            return self._bytes
        for element, (text, focused) in zip(self._fields.values(), self._typing(), strict=True):
            element.set("text", UNPRINTABLE.sub(".", text))
            element.set("focused", str(focused).lower())
        return etree.tostring(self._tree, encoding="utf-8")

    def _typing(self) -> list[tuple[str, bool]]:
        return [(field.entry.shown, field.entry is self.page.focus) for field in self._fields if field.entry]

    def _widget(self, element: etree._Element) -> Widget:
        get = element.get
        widget = Widget(
            get("class", ""),
            [self._widget(child) for child in element],
            text=get("text", ""),
            description=get("content-desc", ""),
            id=get("resource-id", ""),
            focused=get("focused") == "true",
            checked=get("checked") == "true" if get("checkable") == "true" else None,
            tap=(lambda: None) if get("clickable") == "true" else None,
            box=Rect(*map(int, re.findall(r"-?\d+", get("bounds", ""))[:4])),
        )
        if widget.kind.endswith(("EditText", "AutoCompleteTextView")):
            widget.entry = Entry(get("hint", ""), widget.text, get("password") == "true", multiline=True)
            self._fields[widget] = element
        return widget


def _depth(window: Window) -> tuple[bool, int]:
    """A dump gives no order, so the app is taken to be the largest window that is not the system's."""
    return window.package == SYSTEM_UI, -window.root.box.width * window.root.box.height


def _parse(screen: bytes) -> etree._Element:
    """Bytes that are no dump can still be served; they just have nothing to tap."""
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, remove_pis=True)
    found = HIERARCHY.search(screen)
    tree = etree.fromstring(found[0], parser) if found else None
    return etree.Element("hierarchy") if tree is None else tree
