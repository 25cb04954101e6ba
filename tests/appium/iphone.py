"""An invented iPhone: its state, and what touches and keys do to it. Nothing animates or flings."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from tests.appium import apps
from tests.appium.actions import overlap
from tests.appium.apps import ACCOUNT, GROCERIES, HOME
from tests.appium.views import View, settle

EDGE, LONG_PRESS = 20, 500
PASSWORD = "open-sesame"


@dataclass
class Page:
    draw: Callable
    number: int
    item: str | None = None
    offset: int = 0
    swiped: str | None = None


class IPhone:
    """Set the plain attributes before a run and check them after it."""

    def __init__(self, *, simulator=False, scale=2):
        self.simulator, self.scale = simulator, scale
        self.items, self.shared = apps.ITEMS.split(), []
        self.options = {"reminders": False, "volume": 50, "day": "Monday"}
        self.fields, self.message = dict.fromkeys(apps.RETURN_KEYS, ""), ""
        self.gestures = []
        """Every input, as its kind and the name of what it hit."""
        self.installed, self.files, self.permissions = [], {}, []
        self.app, self.landscape, self.focus, self.modal, self.touched = HOME, False, None, None, None
        self._numbers, self._overwrites = count(), False
        self.running = {HOME: [Page(apps.home, next(self._numbers))]}

    width = property(lambda self: 844 if self.landscape else 390)
    height = property(lambda self: 390 if self.landscape else 844)
    page = property(lambda self: self.running[self.app][-1])
    screen = property(lambda self: self.page.draw.__name__)

    def tree(self):
        whole = (0, 0, self.width, self.height)
        views = [View("Other", whole, "", self.page.draw(self)), *([apps.modal(self)] if self.modal else [])]
        windows = [View("Window", whole, "", views)]
        if self.focus:
            windows.append(View("Window", whole, "", [apps.keyboard(self)]))
        return settle(View("Application", whole, apps.NAMES[self.app], windows), str(self.page.number))

    def texts(self):
        shown = [view for view in self.tree().walk() if view.visible and not view.children]
        return [words for view in shown if (words := view.label or view.value or view.placeholder)]

    def activate(self, app):
        if app != self.app:
            self.app, self.focus, self.modal = app, None, None
        self.landscape &= app != HOME
        if app not in self.running:
            self.show(apps.FIRST_PAGES[app])

    def terminate(self, app):
        if app == self.app:
            self.activate(HOME)
        if app == ACCOUNT:
            self.fields, self.message = dict.fromkeys(self.fields, ""), ""
        return app != HOME and self.running.pop(app, None) is not None

    def clear(self, app):
        self.terminate(app)
        if app == GROCERIES:
            self.items, self.options = apps.ITEMS.split(), IPhone().options

    def open(self, url):
        """Follow a deep link, if an app takes it."""
        if not url.startswith("groceries://"):
            return False
        self.activate(GROCERIES)
        self.show(apps.listing)
        if (item := url.removeprefix("groceries://item/")) in self.items:
            self.push(apps.detail, item)
        return True

    def show(self, draw):
        self.running[self.app] = [Page(draw, next(self._numbers))]

    def push(self, draw, item):
        self.running[self.app].append(Page(draw, next(self._numbers), item))

    def pop(self):
        self.running[self.app].pop()

    def present(self, *modal):
        self.modal = modal

    def choose(self, name):
        effect, self.modal = self.modal[2][name], None
        if effect:
            effect()

    def focus_on(self, key):
        # A secure field drops its old text at the first key after it takes the focus.
        self._overwrites = key == "password" and (key != self.focus or self._overwrites)
        self.focus = key

    def sign_in(self):
        right = self.fields["password"] == PASSWORD
        self.message, self.focus = f"Signed in as {self.fields['email']}" if right else "Wrong password", None

    def type(self, text):
        for key in text:
            if not self.focus:
                return
            if key in "\r\n" and self.focus != "notes":
                self._return()
            elif key not in "\t\x7f":
                old, self._overwrites = "" if self._overwrites else self.fields[self.focus], False
                self.fields[self.focus] = old[:-1] if key == "\b" else old + key

    def _return(self):
        match apps.RETURN_KEYS[self.focus]:
            case "go":
                self.sign_in()
            case "search":
                self.message, self.focus = f"No results for {self.fields['search']}", None
            case "done":
                self.focus = None

    def touch(self, strokes):
        if overlap(strokes):
            self.gestures.append(("pinch", None))
            return
        for stroke in strokes:
            if stroke.moved_at is None:
                self.tap(stroke.start, "long_press" if stroke.held >= LONG_PRESS else "tap")
            else:
                self._drag(stroke)

    def tap(self, point, kind="tap"):
        view = next((view for view in self._under(point) if view.tap), None)
        name = view and (view.label or view.entry or view.kind)
        self.gestures.append((kind, name))
        self.touched = point
        if view and view.enabled:
            view.tap()

    def _drag(self, stroke):
        (x, y), (to_x, to_y) = stroke.start, stroke.end
        if x <= EDGE and to_x - x > self.width / 2 and len(self.running[self.app]) > 1 and not self.modal:
            self.gestures.append(("edge_swipe", None))
            self.pop()
        elif y >= self.height - EDGE and y - to_y > 100:
            self.gestures.append(("home_swipe", None))
            self.activate(HOME)
        else:
            takers = (view for view in self._under(stroke.start) if view.drag)
            view = next((view for view in takers if view.drag(stroke) is not False), None)
            self.gestures.append(("swipe", view and (view.label or view.entry or view.kind)))

    def _under(self, point):
        """The views of the top layer at a point, innermost first."""
        views = [view for view in self.tree().walk() if view.visible and view.holds(*point)]
        top = max((view.layer for view in views), default=0)
        return [view for view in reversed(views) if view.layer == top]
