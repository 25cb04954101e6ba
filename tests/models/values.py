"""Small briefings, questions and budgets for the hosted models' tests."""

import io
from datetime import datetime

from PIL import Image

from taploop.core.actions import Screenshot
from taploop.core.budget import Budget, Limits
from taploop.core.goals import Briefing, Goal, Question
from taploop.core.usage import ModelCall, Retry
from taploop.screen.see import see
from taploop.screen.tree import Node, Rect, Screen, Window
from taploop.screen.view import Candidate, Control, View


class Tab(Budget):
    """A budget that keeps what it was told, and notes its waits without waiting."""

    def __init__(self, **limits):
        self.events = []
        super().__init__(Limits(**limits), self.events.append)

    calls = property(lambda self: [event for event in self.events if isinstance(event, ModelCall)])
    retries = property(lambda self: [event for event in self.events if isinstance(event, Retry)])

    def pause(self, seconds):
        pass


def screenshot(size=(108, 240)):
    data = io.BytesIO()
    Image.new("RGB", size, "white").save(data, "PNG")
    return Screenshot(data.getvalue())


def view(*names):
    names = names or ("Wi-Fi", "Bluetooth", "Display")
    controls = [
        Control("button", Rect(0, 100 * n, 1080, 100 * n + 100), name) for n, name in enumerate(names)
    ]
    taps = [
        Candidate(f"c{n}", "tap", f"Tap {c.name}", c.bounds.centre, control=c) for n, c in enumerate(controls)
    ]
    return View("\n".join(names), tuple(taps), tuple(controls), Screen((1080, 2400), ()))


def briefing(**changes):
    fields = {
        "task": "Turn on dark theme",
        "view": view(),
        "screenshot": None,
        "now": datetime(2026, 3, 14, 9, 30),
    }
    return Briefing(**fields | changes)


def question(goal="Open Display", *names, expect="", steps=()):
    return Question(Goal(goal, expect=expect), view(*names), steps)


def form():
    """A real view: a field, a slider, a button and a list that goes on below."""
    rows = [Node(Rect(0, y, 1080, y + 300), text=f"Row {y}", clickable=True) for y in range(900, 2400, 300)]
    nodes = (
        Node(Rect(0, 200, 1080, 350), "android.widget.EditText", hint="Name", editable=True, clickable=True),
        Node(Rect(0, 400, 1080, 550), "android.widget.SeekBar", description="Volume", focusable=True),
        Node(Rect(0, 600, 1080, 750), "android.widget.Button", text="Save", clickable=True),
        Node(Rect(0, 900, 1080, 2400), scrollable=True, more=frozenset({"down"}), children=tuple(rows)),
    )
    return see(Screen((1080, 2400), (Window(Node(Rect(0, 0, 1080, 2400), children=nodes), "app"),), "app"))
