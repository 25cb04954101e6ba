"""The parts that the apps' pages are made of."""

import re
from collections.abc import Iterable
from typing import Any

from taploop.practice.widgets import Action, Entry, Widget

ROW = 190
BAR = 160


def view(path: str, *children: Widget, size: int = 0, **fields: Any) -> Widget:
    """Views nested as in `"ScrollView#id LinearLayout"`, with Android's ids. The last takes the fields."""
    outer, _, inner = path.partition(" ")
    kind, _, name = outer.partition("#")
    if "." not in kind:
        kind = f"android.{'view' if kind in ('View', 'ViewGroup') else 'widget'}.{kind}"
    if inner:
        children, fields = (view(inner, *children, **fields),), {}
    return Widget(kind, list(children), size=size, **{"id": name and f"android:id/{name}", **fields})


def column(*children: Widget, size: int = 0) -> Widget:
    return Widget(children=list(children), size=size)


def strip(*children: Widget, size: int = BAR) -> Widget:
    return Widget(children=list(children), size=size, across=True)


def text(words: str, size: int = 0, id: str = "") -> Widget:
    return view("TextView", text=words, size=size, id=id)


def button(words: str, tap: Action, size: int = 0, id: str = "") -> Widget:
    return view("Button", text=words, tap=tap, size=size, id=id)


def icon(description: str, tap: Action) -> Widget:
    return view("ImageButton", description=description, tap=tap, size=BAR)


def switch(on: bool, tap: Action | None = None) -> Widget:
    return view("Switch", checked=on, tap=tap, size=200, id="switch_widget")


def text_field(entry: Entry, size: int = ROW, enter: Action | None = None) -> Widget:
    name = entry.hint.lower().replace(" ", "_")
    return view("EditText", entry=entry, size=size, enter=enter, id=name)


def two_digits(text: str) -> str:
    return re.sub("[^0-9]", "", text)[:2]


def row(
    title: str, summary: str = "", *ends: Widget, tap: Action | None = None, hold: Action | None = None
) -> Widget:
    """As on real phones, the row takes the tap while its words sit on its descendants."""
    lines = view("TextView#title", text=title), view("TextView#summary", text=summary)
    words = view("LinearLayout", *(lines if summary else lines[:1]), padding=35)
    return Widget(children=[words, *ends], size=ROW, across=True, tap=tap, hold=hold)


def listing(rows: Iterable[Widget]) -> Widget:
    return view("androidx.recyclerview.widget.RecyclerView", *rows, scrolls=True, id="list")


def page(title: str, *body: Widget, up: Action | None = None, actions: Iterable[Widget] = ()) -> Widget:
    back = [icon("Navigate up", up)] if up else []
    bar = [*back, text(title, id="toolbar_title"), *actions]
    return column(view("ViewGroup", *bar, size=BAR, across=True, id="toolbar"), *body)
