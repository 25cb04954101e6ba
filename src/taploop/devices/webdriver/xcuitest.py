"""An iPhone, an iPad or a simulator under Appium's XCUITest driver."""

import re
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any, ClassVar

from taploop.core.actions import Outcome
from taploop.devices.apps import load_names, name_apps
from taploop.devices.calls import Unsupported, failing_to, partly_sent
from taploop.devices.fields import Field
from taploop.devices.mobile import has_keyboard
from taploop.devices.setup import Setup
from taploop.devices.webdriver.device import INSTALL_SECONDS, Element, WebDriverDevice
from taploop.devices.webdriver.session import Failed, NoElement
from taploop.errors import NotSent
from taploop.screen.ios import BACK_BUTTON
from taploop.screen.recent import recent
from taploop.screen.setters import fraction
from taploop.screen.tree import Node, Point, Screen
from taploop.screen.view import Candidate

BUTTONS = {"HomeScreen": "home", "VolumeUp": "volumeUp", "VolumeDown": "volumeDown"}
TYPED_KEYS = {"Enter": "\n", "Backspace": "\b", "Tab": "\t", "Space": " "}
HARDWARE_KEYS = {
    "Enter": "Return", "Backspace": "Delete", "Delete": "ForwardDelete",
    **{f"Arrow{way}": f"{way}Arrow" for way in ("Up", "Down", "Left", "Right")},
    **{name: name for name in ("Tab", "Space", "Escape", "Home", "End", "PageUp", "PageDown")},
}  # fmt: skip
MODIFIERS = {"Shift": 1 << 1, "Control": 1 << 2, "Alt": 1 << 3, "Meta": 1 << 4}
GAP = 8
BAR_HEIGHT = 0.07
"""How far down the navigation bar lies. An edge swipe there cannot set off a row's own swipe."""
_KEY_PRESSES = re.compile("[\x00-\x1f\x7f\ue000-\ue05d]")


class XCUITestDevice(WebDriverDevice):
    platform, app_key = "ios", "bundleId"
    app_names = load_names("taploop.devices.webdriver")
    settings: ClassVar = {
        "waitForIdleTimeout": (0, 10),
        "animationCoolOffTimeout": (0, 2),
        "snapshotMaxDepth": (62, 50),  # XCTest fails beyond it.
        "respectSystemAlerts": (True, False),  # Or the app behind a permission alert is read.
        "useJSONSource": (False, False),
        "pageSourceExcludedAttributes": ("", ""),
    }

    _focus: Element | None = None

    def _read(self) -> Screen:
        """The source does not say which field has the focus."""
        screen = super()._read()
        focus = self._focused() if has_keyboard(screen) else None
        if focus != self._focus:  # An equal one is kept, since `_with_focus` remembers by identity.
            self._focus = focus
        return _with_focus(screen, self._focus) if self._focus else screen

    def _focused(self) -> Element | None:
        try:
            return Element.of(self.session.get("element/active"))
        except NoElement:
            return None

    def _press(self, keys: str) -> None:
        *held, key = keys.split("+")
        if keys == "Back":
            self._go_back()
        elif keys in BUTTONS:
            self.session.mobile("pressButton", name=BUTTONS[keys])
        elif keys in TYPED_KEYS:
            with failing_to("be read"):
                if not (focused := self._focused()):
                    raise NotSent(f"{keys} was not pressed, since no field has the focus.")
            self.session.post(f"element/{focused.id}/value", {"text": TYPED_KEYS[keys]})
        elif key in HARDWARE_KEYS or len(key) == 1:
            name = f"XCUIKeyboardKey{HARDWARE_KEYS[key]}" if key in HARDWARE_KEYS else key.lower()
            self.session.mobile(
                "keys", keys=[{"key": name, "modifierFlags": sum(map(MODIFIERS.__getitem__, held))}]
            )
        else:
            raise Unsupported(f"it has no {keys} key")

    def _go_back(self) -> None:
        screen = self._seen or self.read()
        width, height = screen.size
        if buttons := [node for node in screen.nodes() if node.resource_id == BACK_BUTTON and node.enabled]:
            self._finger.tap(buttons[-1].bounds.centre)
        else:
            self._finger.swipe((1, y := round(height * BAR_HEIGHT)), (width * 4 // 5, y))

    def _dismiss_keyboard(self) -> bool:
        """The driver's own way taps a Done key, which may submit the form."""
        screen = self._seen or self.read()
        if point := _blank_beside_focus(screen):
            self._finger.tap(point)
        return point is not None

    def _check_typable(self, action: Candidate, text: str) -> None:
        if _KEY_PRESSES.search(text):
            raise NotSent("Nothing was typed: iOS takes a line break or a tab as a key, which may submit.")
        super()._check_typable(action, text)

    def _fill(self, field: Field, node: Node, text: str, secret: bool) -> Outcome:
        """The driver's typing adds to what a field holds."""
        if not (self._focus and self._focus.lies_at(node.bounds)):
            return Outcome("mismatch", "nothing was typed: the field lost the focus")
        route = f"element/{self._focus.id}"
        if node.text:
            self.session.post(f"{route}/clear", {})
        if text:
            with partly_sent() if node.text else nullcontext():
                self._send_text(f"{route}/value", {"text": text})
        return self._read_back(field, text)

    def _set(self, action: Candidate, text: str) -> Outcome:
        """A tap moves neither a slider nor a wheel to a value."""
        control = action.control
        slides = control is not None and control.role == "slider"
        found = self._find("class name", "XCUIElementTypeSlider" if slides else "XCUIElementTypePickerWheel")
        there = [each for each in found if control and each.lies_at(control.bounds)]
        share = fraction(text)
        if len(there) != 1 or (slides and share is None):
            raise NotSent("Nothing was set: there is no wheel or slider there that takes this value.")
        self.session.post(f"element/{there[0].id}/value", {"text": f"{share:g}" if slides else text})
        return Outcome()

    def _list_apps(self) -> None:
        """A simulator lists none, so Apple's own are taken to be there."""
        names = dict(self.app_names)
        with suppress(Failed, Unsupported):
            wanted = ["CFBundleDisplayName", "CFBundleName", "CFBundleIdentifier"]
            for app, about in self.session.mobile("listApps", returnAttributes=wanted).items():
                names[app] = [next(filter(None, map(about.get, wanted)), app)]
        self._apps = name_apps({*names, self.session.capability("bundleId")} - {""}, names)

    def _install(self, app: str) -> None:
        self.session.mobile("installApp", INSTALL_SECONDS, app=app)

    def _start(self, app: str, arguments: dict[str, Any]) -> None:
        """An app finds `-name value` among its user defaults."""
        words = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in arguments.items()
        }
        flags = [each for name, value in words.items() for each in (f"-{name.lstrip('-')}", value)]
        self.session.mobile("launchApp", bundleId=app, arguments=flags)

    def _follow(self, link: str, app: str) -> None:
        self.session.mobile("deepLink", url=link, **{"bundleId": app} if app else {})

    def _permit(self, setup: Setup) -> None:
        access = dict.fromkeys(setup.values, "yes" if setup.kind == "grant" else "no")
        self.session.mobile("setPermission", bundleId=setup.app, access=access)


@recent
def _with_focus(screen: Screen, focused: Element) -> Screen:
    """The same object for an unchanged screen, so that what was worked out for it is not worked out again."""
    return replace(screen, windows=tuple(replace(w, root=_marked(w.root, focused)) for w in screen.windows))


def _marked(node: Node, focused: Element) -> Node:
    if node.editable and focused.lies_at(node.bounds):
        return replace(node, focused=True)
    return replace(node, children=tuple(_marked(child, focused) for child in node.children))


def _blank_beside_focus(screen: Screen) -> Point | None:
    """A point on nothing but the background of the focused field. Further off, a tap could close a sheet."""
    nodes = screen.nodes()
    for box in [node.bounds for node in nodes if node.editable and node.focused][:1]:
        x, y = box.centre
        for point in (x, box.top - GAP), (x, box.bottom + GAP), (box.left - GAP, y), (box.right + GAP, y):
            under = [node for node in nodes if node.bounds.holds(point)]
            if under and all(node.bounds.contains(box) and not node.clickable for node in under):
                return point
    return None
