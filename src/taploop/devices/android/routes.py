"""The two ways to see and touch a phone: uiautomator2's server, and plain shell commands."""

import math
import re
import shlex
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from taploop.devices.android.keys import CODES, key_code
from taploop.devices.android.link import SLOT_TAKEN, Link, ServerError
from taploop.devices.calls import NoReply, Unsupported, partly_sent
from taploop.errors import DeviceError, NotSent, ReadFailed
from taploop.screen.tree import Node, Point

Input = tuple[str | int, ...]
"""The arguments of one `input` command."""

MOST_KEYS = 500
# The keys of a long `input text` can arrive out of order, so each call types at most a word. It reads "%s"
# as a space and has no escape for it, so no piece holds both characters.
PIECE = re.compile(r"(?:[^ %]|%(?!s)){0,15}.")
TAP_MS = 20  # The server's default holds every tap for 100 ms.
LONG_PRESS_MS = 800
TAP_GAP = 0.07  # Android counts two taps as one double tap if they are 40 to 300 ms apart.
DUMP_DEPTH = 1000  # The server cuts deeper nodes silently, so ask for more than the parser accepts.
DUMP_FILE = "/data/local/tmp/taploop.xml"
INPUT_REFUSED = (
    'The phone refuses injected input: in Developer options turn on "USB debugging (Security settings)" '
    '(Xiaomi) or "Disable permission monitoring" (OPPO, OnePlus, realme).'
)


class NeverIdle(ReadFailed):
    """The stock dump gives up on a screen that keeps moving."""


class Route:
    """Uses the server while `server` is set. Otherwise, or for a method that it lacks, uses the shell."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self.server = False

    def dump(self) -> str:
        if self.server:  # Each dump also empties its cache of nodes, so it never shows an earlier screen.
            return str(self._link.rpc("dumpWindowHierarchy", [False, DUMP_DEPTH]))
        # A failed dump leaves the last file in place, so none is ever left.
        commands = ("rm -f", "uiautomator dump", "cat", "rm -f")
        output = "".join(self._link.output(f"{command} {DUMP_FILE}") for command in commands)
        if "<hierarchy" in output:
            return output
        if "idle state" in output:
            raise NeverIdle("The screen never stops moving, so `uiautomator dump` gives no tree.")
        if "already registered" in output or "Killed" in output:
            raise ReadFailed(SLOT_TAKEN)
        return ""

    def tap(self, point: Point) -> None:
        self._send(("click", *point, TAP_MS), ("tap", *point))

    def long_press(self, point: Point) -> None:
        self._send(("click", *point, LONG_PRESS_MS), ("swipe", *point, *point, LONG_PRESS_MS))

    def swipe(self, start: Point, end: Point) -> None:
        """The server rests 100 ms before it lifts, which is all that Android looks at to judge a fling."""
        self._send(("swipePoints", [*start, *end, *end], 21), ("swipe", *start, *end, _slow_ms(start, end)))

    def drag(self, start: Point, end: Point) -> None:
        """Holds first, which is how Android picks a thing up."""
        self._send(("drag", *start, *end, 40), ("draganddrop", *start, *end, _slow_ms(start, end)))

    def double_tap(self, point: Point) -> None:
        if not self.server and self._sdk() < 31:  # Until Android 12, each `input` starts a Java process.
            raise Unsupported("its `input` command is too slow for a double tap")
        self.tap(point)
        time.sleep(TAP_GAP)
        with partly_sent():
            self.tap(point)

    def pinch(self, starts: Sequence[Point], ends: Sequence[Point]) -> None:
        if not self.server:
            raise Unsupported("a pinch needs the automation server")
        fingers = [{"x": x, "y": y} for x, y in (*starts, *ends)]
        self._inject("gesture", _selector(), *fingers, 40)

    def press(self, keys: str) -> None:
        """`keys` is a name of `CODES`, after any modifiers, as in `Control+A`."""
        if keys == "Notifications":
            if self._link.output("cmd statusbar expand-notifications").strip():
                raise Unsupported("it cannot open its notification shade")
            return
        code, state = key_code(keys)
        command = "keycombination" if state else "keyevent", *(CODES[each] for each in keys.split("+"))
        # `pressKey` would wait up to 1 s for a reaction.
        self._send(("pressKeyCode", code, state) if state else ("pressKeyCode", code), command)

    def check_typable(self, text: str) -> None:
        if not (self.server or has_keys(text)):
            raise NotSent(
                "Nothing was typed: without its automation server the phone takes only one line of ASCII, "
                f"of up to {MOST_KEYS} characters."
            )

    def set_text(self, app: str, field: Node, text: str) -> bool:
        """Have the server replace the field's value if it has the focus. False if it was left untouched."""
        try:
            return self.server and bool(self._link.rpc("setText", [_focused_selector(app, field), text]))
        except Unsupported:
            return False
        except ServerError as error:
            if error.kind.endswith("UiObjectNotFoundException"):
                return False
            raise

    def type_keys(self, field: Node, text: str) -> None:
        """Replace the value of the field, which must have the focus, by key presses."""
        first, *rest = *self._clearing(field), *self._typing(text)
        self._input(*first)
        with partly_sent():
            for each in rest:
                self._input(*each)

    def _typing(self, text: str) -> list[Input]:
        return [("text", piece.replace(" ", "%s")) for piece in PIECE.findall(text)]

    def _clearing(self, field: Node) -> list[Input]:
        if self._sdk() >= 33:
            return [("keycombination", CODES["Control"], CODES["A"]), ("keyevent", CODES["Backspace"])]
        # Older phones cannot be sent Ctrl+A, and a password field does not tell its length.
        length = 128 if field.password else len(field.text) + 1
        return [("keyevent", *[CODES["Backspace"], CODES["Delete"]] * min(length, MOST_KEYS))]

    def _sdk(self) -> int:
        sdk = self._link.output("getprop ro.build.version.sdk").strip()
        return int(sdk) if sdk.isdigit() else 0

    def _send(self, rpc: tuple[Any, ...], command: Input) -> None:
        if self.server:
            with suppress(Unsupported):  # The server did nothing, so the shell's input is no repeat.
                return self._inject(*rpc)
        return self._input(*command)

    def _inject(self, method: str, *params: Any) -> None:
        try:
            accepted = self._link.rpc(method, list(params))
        except ServerError as error:
            if error.kind.endswith("SecurityException"):
                raise DeviceError(INPUT_REFUSED) from None
            raise
        if accepted is False:  # Also the answer when the touch itself closed its window.
            raise NoReply("it did not confirm the input")

    def _input(self, *arguments: str | int) -> None:
        if arguments[0] == "text":  # adb logs each command line, so the text goes by standard input.
            complaint = self._link.output('IFS= read -r t; input text "$t"', f"{arguments[1]}\n".encode())
        else:
            complaint = self._link.output(shlex.join(["input", *map(str, arguments)]))
        if "SecurityException" in complaint:
            raise DeviceError(INPUT_REFUSED)
        if re.search("Unknown command|input: .*not found", complaint):
            raise Unsupported(f"it has no `input {arguments[0]}`")
        if re.search("Exception|Error|Killed", complaint):
            raise NoReply("its `input` command failed")


def has_keys(text: str) -> bool:
    """Whether key presses can type it. A line break would be Enter, which may send or submit."""
    return text.isascii() and text.isprintable() and len(text) <= MOST_KEYS


def _slow_ms(start: Point, end: Point) -> int:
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
    return _selector(
        ("focused", 0x20000, True), ("instance", 0x1000000, 0), *(term for term in names if term[2])
    )


def _selector(*terms: tuple[str, int, object]) -> dict[str, Any]:
    selector = {"mask": sum(bit for _, bit, _ in terms), "childOrSibling": [], "childOrSiblingSelector": []}
    return selector | {name: value for name, _, value in terms}
