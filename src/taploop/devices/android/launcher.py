"""Opening an app by the label that the launcher gives it, since adb knows no labels."""

from collections.abc import Callable, Iterator

from taploop.core.actions import Outcome
from taploop.devices.android.names import plain
from taploop.devices.android.routes import Route
from taploop.errors import ReadFailed
from taploop.screen.tree import Node, Point, Screen

Watch = Callable[[float], Iterator[Screen]]
"""Reads the screen again and again, for so many seconds."""

MOST_PAGES = 20
PAGE_SECONDS = 1.0


def open_by_label(name: str, route: Route, watch: Watch, before: Screen) -> Outcome:
    """Home has just been pressed. Look there, then down the app drawer, then through sideways pages."""
    screen = _settled(watch, before)
    launcher = screen.app
    width, height = screen.size
    upwards = (width // 2, height * 3 // 4), (width // 2, height // 4)
    leftwards = (width * 7 // 8, height // 2), (width // 8, height // 2)
    moves = [upwards, leftwards]
    for _ in range(MOST_PAGES):
        if not moves or screen.app != launcher:
            break
        icons = _icons(screen, name)
        if len(icons) > 1:
            return Outcome("mismatch", "nothing was opened: the launcher shows several apps of that name")
        if icons:
            route.tap(icons[0])
            return Outcome("sent", "opened from the launcher")
        route.swipe(*moves[0])
        before, screen = screen, _settled(watch, screen)
        if _front(screen) == _front(before):
            del moves[0]
    return Outcome("mismatch", "nothing was opened: the launcher shows no app of that name")


def _settled(watch: Watch, before: Screen) -> Screen:
    """The screen once it has changed and come to rest, or as it is at the deadline."""
    last = None
    for screen in watch(PAGE_SECONDS):
        if last and not screen.busy and _front(before) != _front(last) == _front(screen):
            return screen
        last = screen
    if last is None:
        raise ReadFailed("the launcher could not be read")
    return last


def _front(screen: Screen) -> list[Node]:
    return [window.root for window in screen.windows if window.kind == "app" and window.app == screen.app]


def _icons(screen: Screen, name: str) -> list[Point]:
    labelled = [
        node
        for root in _front(screen)
        for button in root.walk()
        if button.clickable
        for node in button.walk()
        if not node.editable
        and node.bounds.area
        and plain(name) in (plain(node.text), plain(node.description))
    ]
    # A suggestion repeats an icon under a longer description, such as "Predicted app: Maps".
    labelled = [node for node in labelled if plain(node.description) in ("", plain(name))] or labelled
    icons: list[Node] = []
    for node in labelled:
        if not any(icon.bounds.holds(node.bounds.centre) for icon in icons):
            icons.append(node)
    return [icon.bounds.centre for icon in icons]
