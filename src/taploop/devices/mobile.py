"""What every phone does alike, whatever carries its calls: one gesture for an action, typing and turning."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from operator import gt
from typing import Protocol, Self

from taploop.core.actions import Outcome
from taploop.devices.apps import open_by_label, packages_named
from taploop.devices.calls import NoReply, Unreached, attempts, failing_to, partly_sent, unknown
from taploop.devices.fields import Field
from taploop.devices.setup import Setup
from taploop.errors import DeviceError, NotSent, ReadFailed
from taploop.screen.tree import Node, Point, Screen
from taploop.screen.view import App, Candidate

KEYS = {"back": "Back", "home": "HomeScreen", "enter": "Enter"}
FOCUS_SECONDS = 1.5
READ_BACK_SECONDS = 0.5  # Compose, Flutter and web pages show a new value a frame or more later.
KEYBOARD_SECONDS = 1.5
ROTATION_SECONDS = 3.0


class Finger(Protocol):
    def tap(self, point: Point) -> None: ...
    def double_tap(self, point: Point) -> None: ...
    def long_press(self, point: Point) -> None: ...
    def swipe(self, start: Point, end: Point) -> None: ...
    def drag(self, start: Point, end: Point) -> None: ...
    def pinch(self, starts: Sequence[Point], ends: Sequence[Point]) -> None: ...


class Mobile(ABC):
    platform = "android"
    _finger: Finger
    _apps: Sequence[App]
    _seen: Screen | None = None
    """The last read, unless an action has been sent since."""

    @abstractmethod
    def read(self) -> Screen: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def set_up(self, setup: Setup) -> Outcome: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def apps(self) -> Sequence[App]:
        return self._apps

    def send(self, action: Candidate) -> Outcome:
        try:
            return self._perform(action) or Outcome()
        except (Unreached, ReadFailed) as error:
            raise NotSent(f"Nothing was sent to the phone ({str(error).rstrip('.')}).") from None
        except NoReply as error:
            return unknown(error)
        finally:
            self._seen = None

    @abstractmethod
    def _press(self, keys: str) -> None:
        """`keys` is a key's name, after any modifiers, as in `Control+A`."""

    @abstractmethod
    def _check_typable(self, action: Candidate, text: str) -> None:
        """Raise if the text cannot be typed whole, or is a secret that would be logged."""

    @abstractmethod
    def _fill(self, field: Field, node: Node, text: str, secret: bool) -> Outcome:
        """Replace the value of a field that has the focus, and read it back."""

    @abstractmethod
    def _dismiss_keyboard(self) -> bool:
        """False if there is no safe way."""

    @abstractmethod
    def _list_apps(self) -> None: ...

    @abstractmethod
    def _launch(self, package: str) -> Outcome:
        """As its icon would: the app resumes where it was left."""

    def _perform(self, action: Candidate) -> Outcome | None:
        match action:
            case Candidate(kind="set", text=str(text)):
                return self._set(action, text)
            case Candidate(kind="type", text=str(text)):
                return self._type(action, text)
            case Candidate(kind="tap" | "double_tap" | "long_press", point=point) if point:
                getattr(self._finger, action.kind)(point)
            case Candidate(kind="scroll" | "swipe", point=start, end=end) if start and end:
                self._finger.swipe(start, end)
            case Candidate(kind="drag", point=start, end=end) if start and end:
                self._finger.drag(start, end)
            case Candidate(kind="pinch", point=centre, end=far) if centre and far:
                (x, y), reach = centre, centre[0] - far[0]
                close, apart = ([(x - gap, y), (x + gap, y)] for gap in (reach // 4, reach))
                self._finger.pinch(*((close, apart) if action.text == "out" else (apart, close)))
            case Candidate(kind="back" | "home" | "enter"):
                self._press(KEYS[action.kind])
            case Candidate(kind="key", text=str(keys)):
                self._press(keys)
            case Candidate(kind="hide_keyboard"):
                if not self._dismiss_keyboard():
                    return Outcome("mismatch", "nothing was tapped: there is no safe place that hides it")
                next((seen for seen in self._poll(KEYBOARD_SECONDS) if not has_keyboard(seen)), None)
            case Candidate(kind="open_app") if action.app or (action.text or "").strip():
                return self._open(action.app, action.text or "")
            case _:
                raise NotSent(f"Nothing was sent: a phone cannot do this {action.kind} action.")
        return None

    def _set(self, action: Candidate, text: str) -> Outcome:
        if action.point and action.control and action.control.role == "slider":
            self._finger.tap(action.point)
            return Outcome()
        outcome = self._type(action, text)
        if outcome.status in ("verified", "reformatted"):  # A wheel takes its text only on Enter.
            with partly_sent():
                self._press("Enter")
        return outcome

    def _type(self, action: Candidate, text: str) -> Outcome:
        self._check_typable(action, text)
        cached = self._seen
        field = Field.aimed_at(action, before := cached or self.read())
        if field is None:
            raise NotSent("Nothing was typed: there is no text field at that place.")
        node: Node | None = field.node
        if cached and field.node.focused:
            if self._fill_if_focused(field, text):
                return self._read_back(field, text)
            node = field.on(self.read())
        if node is None:
            raise NotSent("Nothing was typed: the field has left the screen.")
        if node.focused:
            return self._fill(field, node, text, action.secret)
        point = action.point if action.point and node.bounds.holds(action.point) else node.bounds.centre
        self._finger.tap(point)
        for screen in self._poll(FOCUS_SECONDS):
            if (node := field.on(screen)) and self._took_focus(node, before, screen):
                with partly_sent():
                    return self._fill(field, node, text, action.secret)
        return Outcome("mismatch", "the field was tapped but did not take the focus, so nothing was typed")

    def _fill_if_focused(self, field: Field, text: str) -> bool:
        """Where the phone itself can make sure that the text goes to this field, that spares a read."""
        return False

    def _took_focus(self, tapped: Node, before: Screen, after: Screen) -> bool:
        return tapped.focused

    def _read_back(self, field: Field, text: str) -> Outcome:
        outcome = Outcome("unverifiable", "the screen could not be read back")
        for screen in self._poll(READ_BACK_SECONDS):
            outcome = field.read_back(text, screen)
            if outcome.status != "mismatch":
                break
        return outcome

    def _open(self, package: str, name: str) -> Outcome:
        if not packages_named(package or name, self._apps):  # It may have been installed during this run.
            with failing_to("list its apps"):
                self._list_apps()
        packages = packages_named(package or name, self._apps)
        if len(packages) > 1:
            raise NotSent(f'"{name}" could mean {" or ".join(packages)}: name one of these packages.')
        if packages or package:
            return self._launch(packages[0] if packages else package)
        before = self._seen or self.read()
        self._press("HomeScreen")
        with partly_sent():
            return open_by_label(name, self._finger.tap, self._finger.swipe, self._poll, before)

    def _turned(self, *, wide: bool) -> Outcome:
        turned = any(gt(*seen.size) == wide for seen in self._poll(ROTATION_SECONDS))
        return Outcome("verified", "it turned") if turned else Outcome("mismatch", "the app did not turn")

    def _poll(self, seconds: float) -> Iterator[Screen]:
        """Reads that follow a gesture, and so must not raise as if nothing had been sent."""
        for _ in attempts(seconds):
            try:
                yield self.read()
            except ReadFailed:
                continue
            except DeviceError:
                return  # The caller's next read meets the same error.


def has_keyboard(screen: Screen) -> bool:
    return any(window.kind == "keyboard" for window in screen.windows)
