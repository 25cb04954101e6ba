"""Small made-up screens for the guard's tests, one control to a line."""

from dataclasses import replace

from taploop.core.actions import ActionRecord
from taploop.guard import Policy, classify, review
from taploop.language.steps import read_steps
from taploop.screen.change import Change
from taploop.screen.see import see
from taploop.screen.tree import Node, Rect, Screen, Window
from taploop.screen.view import Offer

WHOLE = Rect(0, 0, 1000, 2000)


def text(words, top, left=40, right=700):
    return Node(Rect(left, top, right, top + 80), "android.widget.TextView", text=words)


def button(words, top=1500, left=600, right=980, **more):
    return Node(
        Rect(left, top, right, top + 100), "android.widget.Button", text=words, clickable=True, **more
    )


def field(hint, value="", top=1800, **more):
    box = Rect(20, top, 800, top + 100)
    return Node(box, "android.widget.EditText", text=value, hint=hint, editable=True, clickable=True, **more)


def switch(words, on=False):
    knob = Node(Rect(850, 610, 980, 690), "android.widget.Switch", checkable=True, checked=on)
    return Node(Rect(0, 600, 1000, 700), clickable=True, children=(text(words, 610), knob))


def keypad():
    return [button(str(n), 600 + 120 * (n // 3), 300 * (n % 3), 300 * (n % 3) + 280) for n in range(10)]


def rows(*names, extra=None, clickable=True):
    def row(name, top):
        inside = (text(name, top + 10), *([button(extra, top, left=800)] if extra else []))
        return Node(
            Rect(0, top, 1000, top + 120), clickable=clickable, long_clickable=clickable, children=inside
        )

    items = tuple(row(name, 200 + 140 * index) for index, name in enumerate(names))
    return Node(Rect(0, 200, 1000, 1400), "androidx.recyclerview.widget.RecyclerView", children=items)


def page(*nodes, title="", app="com.example.app", bounds=WHOLE, look=see, texts=()):
    root = Node(bounds, children=(*([text(title, 80)] if title else []), *nodes))
    return look(Screen((1000, 2000), (Window(root, app),), app), Offer(texts=texts))


def dialog(question, yes="OK", no="Cancel", **more):
    buttons = button(no, 1000, 300, 580), button(yes, 1000, 600, 880)
    return page(text(question, 800, 120, 880), *buttons, bounds=Rect(100, 750, 900, 1150), **more)


def chat(name, *messages, send="Send", **more):
    box = field("Message", "hello", focused=True)
    return page(rows(*messages or ["Hi"], clickable=False), box, button(send, 1800, 820), title=name, **more)


def action(view, name, kind="tap", index=0):
    found = [
        c for c in view.candidates if c.kind == kind and (not name or (c.control and c.control.name == name))
    ]
    return found[index]


def visual(view, label, point):
    return replace(action(view, "", "back"), kind="tap", label=label, point=point)


def did(view, name, kind="tap"):
    return ActionRecord(action(view, name, kind), effect=Change(moved="apart"))


def kind_of(view, name, kind="tap", steps=()):
    return classify(action(view, name, kind), view, steps)


def steps_of(*texts):
    return tuple(step for text in texts if text for step in read_steps(text))


def passes(words, view, name, kind="tap", steps=(), index=0, **policy):
    chosen = action(view, name, kind, index)
    assert classify(chosen, view, steps), "the action must be risky for this to test anything"
    words = (words,) if isinstance(words, str) else words
    return review(chosen, view, steps, Policy(steps_of(*words), **policy)) is None
