"""A phone in a WebDriver session: all that Appium's two drivers do alike."""

import re
from abc import abstractmethod
from base64 import b64decode, b64encode
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from taploop.core.actions import Outcome, Screenshot
from taploop.devices.calls import LinkError, Unsupported, attempts, failing_to, unknown
from taploop.devices.mobile import Mobile
from taploop.devices.setup import Setup
from taploop.devices.webdriver.session import ELEMENT, Failed, Session
from taploop.devices.webdriver.touches import Touches
from taploop.errors import DeviceError, InputError, NotSent, ReadFailed
from taploop.screen.parse import parse_xml
from taploop.screen.tree import Rect, Screen
from taploop.screen.view import Candidate

INSTALL_SECONDS, STATE_SECONDS = 300.0, 3.0
STOPPED, STARTED = (1,), (3, 4)  # An app that asks for a permission as it starts is behind that dialog.
_RECTS = {"shouldUseCompactResponses": (False, True), "elementResponseAttributes": ("rect", "type,label")}
"""An element comes with its bounds, which spares a request."""


class Element(NamedTuple):
    id: str
    bounds: Rect

    @classmethod
    def of(cls, found: Any) -> "Element":
        try:
            x, y, width, height = (round(found["rect"][side]) for side in ("x", "y", "width", "height"))
            return cls(found[ELEMENT], Rect(x, y, x + width, y + height))
        except (KeyError, TypeError):
            raise Unsupported("its driver gives an element without its bounds") from None

    def lies_at(self, bounds: Rect) -> bool:
        """The tree may have cut the bounds to what is in view. A page is not each field that it holds."""
        shared = self.bounds.clip(bounds).area
        return shared >= 0.9 * bounds.area and shared * 2 > self.bounds.area


class WebDriverDevice(Mobile):
    settings: ClassVar[dict[str, tuple[Any, Any]]]
    """By name, our value and the driver's default."""
    app_key: ClassVar[str]
    """What the driver's methods call an app's id."""

    def __init__(self, session: Session) -> None:
        """Takes the session over, and closes it even if the phone turns out to be unusable."""
        self.session, self._finger = session, Touches(session)
        model = session.capability("deviceName")
        self.name = f"{model} at {session.server}" if model else session.server
        self.identity = f"{self.platform} {session.capability('udid') or self.name}"
        self._source, self._parsed = "", Screen((0, 0), ())
        self._orientation, self._their_settings = "", dict[str, Any]()
        try:
            with failing_to("be opened", DeviceError):
                self._tune()
                self._list_apps()
        except BaseException:
            self.close()
            raise

    def read(self) -> Screen:
        self._seen = None
        with failing_to("be read"):
            self._seen = self._read()
        return self._seen

    def screenshot(self) -> Screenshot:
        with failing_to("give a screenshot"):
            encoded = self.session.get("screenshot")
        try:
            (screenshot := Screenshot(b64decode(encoded))).image()
        except (OSError, TypeError, ValueError):
            raise ReadFailed("The phone's screenshot is damaged: try again.") from None
        return screenshot

    def now(self) -> datetime:
        """This computer's, if the driver cannot tell."""
        with failing_to("tell its date"), suppress(Failed, Unsupported, ValueError):
            return datetime.fromisoformat(str(self.session.mobile("getDeviceTime")))
        return datetime.now().astimezone()

    def set_up(self, setup: Setup) -> Outcome:
        self._seen = None
        try:
            return self._carry_out(setup) or Outcome("verified", "the driver did it")
        except (Failed, Unsupported) as error:
            return Outcome("mismatch", str(error))
        except LinkError as error:
            return unknown(error)

    def undo_rotation(self) -> None:
        was, self._orientation = self._orientation, ""
        with suppress(DeviceError):
            if was:
                self.session.post("orientation", {"orientation": was})

    def close(self) -> None:
        theirs, self._their_settings = self._their_settings, {}
        with closing(self.session), suppress(DeviceError):
            if theirs:
                self.session.post("appium/settings", {"settings": theirs})

    @abstractmethod
    def _install(self, app: str) -> None:
        """`app` is a path on the server's computer, a URL or a cloud's name for an upload."""

    @abstractmethod
    def _start(self, app: str, arguments: dict[str, Any]) -> None: ...

    @abstractmethod
    def _follow(self, link: str, app: str) -> None: ...

    @abstractmethod
    def _permit(self, setup: Setup) -> Outcome | None: ...

    def _tune(self) -> None:
        wanted = self.settings | _RECTS
        if not self.session.owned:  # The driver lists only the settings that have been changed.
            now = self.session.capabilities | self.session.get("appium/settings")
            self._their_settings = {name: now.get(name, usual) for name, (_, usual) in wanted.items()}
        self.session.post("appium/settings", {"settings": {name: each[0] for name, each in wanted.items()}})

    def _read(self) -> Screen:
        source = str(self.session.get("source"))
        try:
            if source != self._source:
                self._parsed, self._source = parse_xml(source), source
        except InputError as error:
            fault = str(error).partition(". ")[0]  # The rest is advice about saved files.
            raise ReadFailed(f"{fault}: try again, in the session's NATIVE_APP context.") from None
        return self._parsed

    def _find(self, using: str, value: str) -> list[Element]:
        with failing_to("be read"):
            return list(map(Element.of, self.session.post("elements", {"using": using, "value": value})))

    def _check_typable(self, action: Candidate, text: str) -> None:
        with failing_to("be read"):
            if action.secret and not self.session.masks_its_log:
                raise NotSent(
                    "The secret was not typed: only Appium 3 keeps it out of its log, "
                    "and this server does not say that it is one."
                )

    def _send_text(self, route: str, body: dict[str, Any]) -> None:
        try:
            self.session.post(route, body)
        except (Failed, Unsupported) as error:  # The driver's words may quote a part of the text.
            raise type(error)("the driver did not take the text") from None

    def _launch(self, package: str) -> Outcome:
        self._require(package)
        self._on_app("activateApp", package)
        return Outcome()

    def _require(self, app: str) -> None:
        """The Android driver puts an id into a shell command as it is. iOS calls an absent app stopped."""
        known = re.fullmatch(r"\w[\w.-]*", app)
        if known and all(each.id != app for each in self._apps):
            with failing_to("list its apps", NotSent), suppress(Failed, Unsupported):
                known = self._on_app("isAppInstalled", app)
        if not known:
            raise NotSent(f"{app} is not installed.")

    def _on_app(self, method: str, app: str) -> Any:
        return self.session.mobile(method, **{self.app_key: app})

    def _carry_out(self, setup: Setup) -> Outcome | None:
        app, value = setup.app, "".join(setup.values)
        if app:
            self._require(app)
        match setup.kind:
            case "install":
                self._install(value if setup.is_remote else str(Path(value).absolute()))
                self._list_apps()
            case "clear":
                self._on_app("clearApp", app)
            case "stop":
                self._on_app("terminateApp", app)
                return self._in_state(app, STOPPED, "it has stopped", "it still runs")
            case "launch":  # An app that runs already would not get the arguments.
                self._on_app("terminateApp", app)
                self._start(app, setup.arguments)
                return self._in_state(app, STARTED, "it has started", "it does not run")
            case "open":
                self._follow(value, app)
            case "push":
                payload = b64encode(Path(value).read_bytes()).decode()
                self.session.mobile("pushFile", INSTALL_SECONDS, remotePath=setup.pushed_to, payload=payload)
            case "rotate":
                self._orientation = self._orientation or self.session.get("orientation")
                self.session.post("orientation", {"orientation": value.upper()})
                return self._turned(wide=value == "landscape")
            case _:
                return self._permit(setup)
        return None

    def _in_state(self, app: str, states: tuple[int, ...], reached: str, otherwise: str) -> Outcome:
        if any(self._on_app("queryAppState", app) in states for _ in attempts(STATE_SECONDS, every=0.1)):
            return Outcome("verified", reached)
        return Outcome("mismatch", otherwise)
