"""Small trees for tests, on a 1080 by 2400 screen."""

from taploop.screen.see import see
from taploop.screen.tree import Node, Rect, Screen, Window
from taploop.screen.view import Offer

SIZE = (1080, 2400)
FULL = (0, 0, *SIZE)
APP = "com.example.app"


def node(widget, bounds, *children, **fields):
    class_name = widget if "." in widget else f"android.widget.{widget}"
    return Node(Rect(*bounds), class_name, children=children, **fields)


def group(bounds, *children, **fields):
    return node("FrameLayout", bounds, *children, **fields)


def text(words, bounds, **fields):
    return node("TextView", bounds, text=words, **fields)


def button(words, bounds, **fields):
    return node("Button", bounds, text=words, clickable=True, **fields)


def icon(bounds, **fields):
    return node("ImageButton", bounds, clickable=True, **fields)


def field(bounds, *children, **fields):
    return node("EditText", bounds, *children, clickable=True, editable=True, **fields)


def switch(top, **fields):
    return node("Switch", (880, top + 40, 1040, top + 160), checkable=True, **fields)


def row(top, title, *parts, **fields):
    fields.setdefault("clickable", True)
    return group((0, top, 1080, top + 200), text(title, (60, top + 30, 700, top + 100)), *parts, **fields)


def rows(*items, bounds=(0, 300, 1080, 2300), **fields):
    fields.setdefault("scrollable", True)
    return node("androidx.recyclerview.widget.RecyclerView", bounds, *items, **fields)


def keyboard():
    keys = [button(key, (i * 100, 1600, i * 100 + 100, 1750)) for i, key in enumerate("qwertyuiop")]
    return Window(group((0, 1500, 1080, 2400), *keys), "com.example.keys", "keyboard")


def dialog(message, *, app=APP):
    parts = text(message, (140, 1000, 940, 1150)), button("Cancel", (450, 1250, 700, 1380))
    return Window(group((80, 950, 1000, 1420), *parts, button("OK", (720, 1250, 960, 1380))), app)


def screen(*children, over=(), app=APP, **fields):
    return Screen(SIZE, (Window(group(FULL, *children), app), *over), app, **fields)


def view(*children, over=(), app=APP, **offer):
    return see(screen(*children, over=over, app=app), Offer(**offer))


def of_kind(view, kind):
    return [candidate for candidate in view.candidates if candidate.kind == kind]


def labels(view, kind="tap"):
    return [candidate.label for candidate in of_kind(view, kind)]


def pick(view, words):
    (found,) = [candidate for candidate in view.candidates if words in candidate.label]
    return found
