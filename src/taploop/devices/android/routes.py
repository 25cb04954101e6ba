"""The two ways to see and touch a phone: its resident server, and plain shell commands."""

import base64
import math
import re
import shlex
from contextlib import suppress
from typing import Any, Protocol

from taploop.core.actions import Screenshot
from taploop.devices.android.link import SLOT_TAKEN, Link, NoReply, ServerError, Unreached, Unsupported, ask
from taploop.errors import DeviceError, NotSent, ReadFailed
from taploop.screen.tree import Node, Point

Input = tuple[str | int, ...]
"""The arguments of one `input` command."""

HOME, BACK, KEY_A, ENTER, DELETE, FORWARD_DELETE, CTRL, WAKE = 3, 4, 29, 66, 67, 112, 113, 224
MOST_KEYS = 500  # Android drops the presses of one `input text` that are over 10 s old.
TAP_MS = 20  # The server's default holds every tap for 100 ms.
LONG_PRESS_MS = 800
STEP_MS = 5  # The server's pace in a swipe.
DUMP_DEPTH = 1000  # The server cuts deeper nodes silently, so ask for more than the parser accepts.
DUMP_FILE = "/data/local/tmp/taploop.xml"
INPUT_REFUSED = (
    'The phone refuses injected input: in Developer options turn on "USB debugging (Security settings)" '
    '(Xiaomi) or "Disable permission monitoring" (OPPO, OnePlus, realme).'
)


class NeverIdle(ReadFailed):
    """The stock dump gives up on a screen that keeps moving."""


class Route(Protocol):
    def dump(self) -> str: ...

    def tap(self, point: Point) -> None: ...

    def long_press(self, point: Point) -> None: ...

    def swipe(self, start: Point, end: Point) -> None:
        """Move the content as far as the finger, with no fling after it."""

    def drag(self, start: Point, end: Point) -> None:
        """Hold first, which is how Android picks a thing up."""

    def press(self, key: int) -> None: ...

    def check_typable(self, text: str) -> None:
        """Raises `NotSent` for text that `fill` could not type exactly."""

    def fill(self, app: str, field: Node, text: str) -> bool:
        """Replace the value of the field, which has the focus. False if it was left untouched."""


class ServerRoute:
    """A gesture that this server lacks is made with a plainer method, or else with a shell command."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._shell = ShellRoute(link)

    def dump(self) -> str:
        # Each dump also empties the server's cache of nodes, so it never shows an earlier screen.
        return str(self._link.rpc("dumpWindowHierarchy", [False, DUMP_DEPTH]))

    def screenshot(self) -> Screenshot | None:
        encoded = self._link.rpc("takeScreenshot", [1, 80])
        try:
            return Screenshot(base64.b64decode(encoded)) if encoded else None
        except (ValueError, TypeError):
            return None

    def tap(self, point: Point) -> None:
        if not self._inject("click", *point, TAP_MS) and not self._inject("click", *point):
            self._shell.tap(point)

    def long_press(self, point: Point) -> None:
        if not self._inject("click", *point, LONG_PRESS_MS):
            self._shell.long_press(point)

    def swipe(self, start: Point, end: Point) -> None:
        # The second leg rests for 100 ms, which is all that Android looks back on to judge a fling.
        if self._inject("swipePoints", [*start, *end, *end], 21):
            return
        if not self._inject("swipe", *start, *end, _unhurried_ms(start, end) // STEP_MS):
            self._shell.swipe(start, end)

    def drag(self, start: Point, end: Point) -> None:
        if not self._inject("drag", *start, *end, 40):
            self._shell.drag(start, end)

    def press(self, key: int) -> None:
        if not self._inject("pressKeyCode", key):  # `pressKey` would wait up to 1 s for the screen to answer.
            self._shell.press(key)

    def check_typable(self, text: str) -> None:
        pass

    def fill(self, app: str, field: Node, text: str) -> bool:
        try:
            return bool(self._link.rpc("setText", [_focused_selector(app, field), text]))
        except Unsupported:
            return False
        except ServerError as error:
            if error.kind.endswith("UiObjectNotFoundException"):
                return False
            raise

    def keep_accessibility_services(self) -> None:
        """Android suspends them while the server runs, unless it reconnects with this flag."""
        with suppress(Unsupported, ServerError):
            if isinstance(settings := self._link.rpc("getConfigurator", []), dict):
                self._link.rpc("setConfigurator", [settings | {"uiAutomationFlags": 1}])

    def _inject(self, method: str, *params: Any) -> bool:
        """False if the server has no such method."""
        try:
            accepted = self._link.rpc(method, list(params))
        except Unsupported:
            return False
        except ServerError as error:
            if error.kind.endswith("SecurityException"):
                raise DeviceError(INPUT_REFUSED) from None
            raise
        if accepted is False:  # Also the answer when the touch itself closed its window.
            raise NoReply("it did not confirm the input")
        return True


class ShellRoute:
    def __init__(self, link: Link) -> None:
        self._link = link

    def dump(self) -> str:
        # A failed dump leaves the last file in place, so none is ever left.
        commands = ("rm -f", "uiautomator dump", "cat", "rm -f")
        output = "".join(ask(self._link, f"{command} {DUMP_FILE}") for command in commands)
        if "<hierarchy" in output:
            return output
        if "idle state" in output:
            raise NeverIdle("The screen never stops moving, so `uiautomator dump` gives no tree.")
        if "already registered" in output or "Killed" in output:
            raise ReadFailed(SLOT_TAKEN)
        return ""

    def tap(self, point: Point) -> None:
        self._input("tap", *point)

    def long_press(self, point: Point) -> None:
        self._input("swipe", *point, *point, LONG_PRESS_MS)

    def swipe(self, start: Point, end: Point) -> None:
        self._input("swipe", *start, *end, _unhurried_ms(start, end))

    def drag(self, start: Point, end: Point) -> None:
        self._input("draganddrop", *start, *end, _unhurried_ms(start, end))

    def press(self, key: int) -> None:
        self._input("keyevent", key)

    def check_typable(self, text: str) -> None:
        if not has_keys(text):
            raise NotSent(
                "Nothing was typed: without its automation server the phone takes only one line of ASCII, "
                f"of up to {MOST_KEYS} characters."
            )

    def fill(self, app: str, field: Node, text: str) -> bool:
        first, *rest = *self._clearing(field), *self._typing(text)
        self._input(*first)
        try:
            for each in rest:
                self._input(*each)
        except Unreached as error:  # The field has been touched by now.
            raise NoReply(str(error)) from None
        return True

    def _typing(self, text: str) -> list[Input]:
        # `input text` reads "%s" as a space and has no escape for it, so no piece holds both characters.
        pieces = filter(None, re.split("(?<=%)(?=s)", text))
        return [("text", piece.replace(" ", "%s")) for piece in pieces]

    def _clearing(self, field: Node) -> list[Input]:
        sdk = ask(self._link, "getprop ro.build.version.sdk").strip()
        if sdk.isdigit() and int(sdk) >= 33:
            return [("keycombination", CTRL, KEY_A), ("keyevent", DELETE)]
        # Older phones cannot be sent Ctrl+A, and a password field does not tell its length.
        length = 128 if field.password else len(field.text) + 1
        return [("keyevent", *[DELETE, FORWARD_DELETE] * min(length, MOST_KEYS))]

    def _input(self, *arguments: str | int) -> None:
        complaint = ask(self._link, shlex.join(["input", *map(str, arguments)]))
        if "SecurityException" in complaint:
            raise DeviceError(INPUT_REFUSED)
        if re.search("Unknown command|input: .*not found", complaint):
            raise Unsupported(f"it has no `input {arguments[0]}`")
        if re.search("Exception|Error|Killed", complaint):
            raise NoReply("its `input` command failed")


def has_keys(text: str) -> bool:
    """Whether key presses can type it. A line break would be Enter, which may send or submit."""
    return text.isascii() and text.isprintable() and len(text) <= MOST_KEYS


def _unhurried_ms(start: Point, end: Point) -> int:
    """`input` cannot rest before it lifts, so it goes slowly: a pixel a millisecond."""
    return max(300, round(math.dist(start, end)))


def _focused_selector(app: str, field: Node) -> dict[str, Any]:
    """Matches the field only while it has the focus.

    Given an `instance`, the server sets the text without first tapping the field's centre, which the
    keyboard may cover, and says truly whether the field took it.
    """
    names = (
        ("packageName", 0x80000, app),
        ("className", 0x10, field.class_name),
        ("resourceId", 0x200000, field.resource_id),
    )
    terms = [("focused", 0x20000, True), ("instance", 0x1000000, 0), *(term for term in names if term[2])]
    selector = {"mask": sum(bit for _, bit, _ in terms), "childOrSibling": [], "childOrSiblingSelector": []}
    return selector | {name: value for name, _, value in terms}
