"""Finding apps by name. A phone may list no labels, so they come from a table, the id or the launcher."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.resources import files

from taploop.core.actions import Outcome
from taploop.errors import ReadFailed
from taploop.screen.tree import Node, Point, Screen
from taploop.screen.view import App

Names = dict[str, list[str]]
"""Each package's names, the usual one first."""
Watch = Callable[[float], Iterator[Screen]]
"""Reads the screen repeatedly, for that many seconds."""

MOST_PAGES = 20
PAGE_SECONDS = 1.0
_FILLER = re.compile("android|apps?|mobile|client|main|free|pro|lite|debug|release|beta", re.IGNORECASE)


def load_names(python_package: str) -> Names:
    table = tomllib.loads((files(python_package) / "apps.toml").read_text(encoding="utf-8"))
    return {package: names.split(", ") for names, packages in table.items() for package in packages}


def name_apps(packages: Iterable[str], names: Names) -> tuple[App, ...]:
    """An entry for each name of each package. One app's usual name is never another's alias or guess."""
    packages = sorted(packages, key=lambda package: (package not in names, package))
    usual = {_plain(names[package][0]) for package in packages if package in names}
    apps: list[App] = []
    for package in packages:
        first, rest = (
            (names[package][:1], names[package][1:]) if package in names else ([], _guesses(package))
        )
        kept = first + [name for name in rest if _plain(name) not in usual]
        apps += (App(name, package) for name in kept or [package])
    return tuple(apps)


def packages_named(name: str, apps: Sequence[App]) -> list[str]:
    """The packages that `name` may mean. A package's own id means just that package."""
    for wanted in (_plain(name), _plain(re.sub(r"(?i)^the\s+|\s+app$", "", name.strip()))):
        if found := {app.id for app in apps if name == app.id or wanted == _plain(app.name)}:
            return sorted(found)
    return []


def _plain(name: str) -> str:
    return "".join(name.casefold().split())


def _guesses(package: str) -> list[str]:
    """`com.acme.todo_list.android` is "Todo List", or in full "Acme Todo List"."""
    parts = [part for part in package.split(".")[1:] if not _FILLER.fullmatch(part)]
    words = [re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", part).title() for part in dict.fromkeys(parts)]
    return list(dict.fromkeys([words[-1], " ".join(words)])) if words else []


def open_by_label(
    name: str,
    tap: Callable[[Point], None],
    swipe: Callable[[Point, Point], None],
    watch: Watch,
    before: Screen,
) -> Outcome:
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
            tap(icons[0])
            return Outcome("sent", "opened from the launcher")
        swipe(*moves[0])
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
    name = _plain(name)
    buttons = (node for root in _front(screen) for node in root.walk() if node.clickable)
    parts = (node for button in buttons for node in button.walk() if node.bounds.area and not node.editable)
    labelled = [node for node in parts if name in (_plain(node.text), _plain(node.description))]
    # A suggestion repeats an icon under a longer description, such as "Predicted app: Maps".
    labelled = [node for node in labelled if _plain(node.description) in ("", name)] or labelled
    icons: list[Node] = []
    for node in labelled:
        if not any(icon.bounds.holds(node.bounds.centre) for icon in icons):
            icons.append(node)
    return [icon.bounds.centre for icon in icons]
