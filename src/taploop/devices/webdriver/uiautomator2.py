"""An Android phone under Appium's UiAutomator2 driver."""

import re
import shlex
from contextlib import nullcontext, suppress
from typing import Any, ClassVar

from taploop.core.actions import Outcome
from taploop.devices.android.device import AndroidDevice
from taploop.devices.android.keys import key_code
from taploop.devices.android.setup import STARTED, answer, extras, permissions_meant
from taploop.devices.apps import name_apps
from taploop.devices.calls import Unsupported, failing_to, partly_sent
from taploop.devices.fields import Field
from taploop.devices.setup import Setup
from taploop.devices.webdriver.device import INSTALL_SECONDS, WebDriverDevice
from taploop.devices.webdriver.session import Failed
from taploop.errors import NotSent
from taploop.screen.parse import MAX_DEPTH
from taploop.screen.tree import Node
from taploop.screen.view import Candidate

_SYSTEMS = re.compile(r"(com\.)?(google\.)?android\b|com\.(samsung|sec|qualcomm|qti|mediatek)\.|io\.appium\.")


class UiAutomator2Device(WebDriverDevice):
    app_key = "appId"
    settings: ClassVar = {
        "waitForIdleTimeout": (0, 10_000),
        "enableMultiWindows": (True, False),  # Or the keyboard is left out, and what it covers is offered.
        "ignoreUnimportantViews": (False, False),
        "snapshotMaxDepth": (MAX_DEPTH + 1, 70),  # Deeper nodes are cut silently.
    }

    def _press(self, keys: str) -> None:
        if keys == "Notifications":
            self.session.mobile("openNotifications")
        else:
            code, state = key_code(keys)
            self.session.mobile("pressKey", keycode=code, metastate=state)

    def _check_typable(self, action: Candidate, text: str) -> None:
        if text.endswith("\\n"):
            raise NotSent("Nothing was typed: the driver would press Enter for the \\n that ends this text.")
        super()._check_typable(action, text)

    def _fill(self, field: Field, node: Node, text: str, secret: bool) -> Outcome:
        """The driver's active element may be the web view around the field, or its list of suggestions."""
        focused = self._find("xpath", f"//*[@focused='true'][@class='{node.class_name}']")
        there = [each for each in focused if each.lies_at(node.bounds)]
        if not there and (moved := field.on(self.read())) and moved.focused:  # The keyboard is sliding in.
            there = focused
        if len(there) != 1:
            return Outcome("mismatch", "nothing was typed: the field lost the focus")
        if secret:  # A field that refuses a text makes the driver log it, so it is tried with none first.
            self._replace(there[0].id, "")
        with partly_sent() if secret else nullcontext():
            self._replace(there[0].id, text)
        return self._read_back(field, text)

    def _replace(self, element: str, text: str) -> None:
        arguments = {"elementId": element, "text": text}
        self._send_text("execute/sync", {"script": "mobile: replaceElementValue", "args": [arguments]})

    def _dismiss_keyboard(self) -> bool:
        """The driver's own way presses a second key if the first seems slow."""
        with failing_to("be read"):
            if not self.session.mobile("isKeyboardShown"):
                raise NotSent("Back was not pressed, since no keyboard shows.")
        self._press("Back")
        return True

    def _list_apps(self) -> None:
        """The driver does not say which have an icon, so of the system's only the well-known ones count."""
        names, packages = AndroidDevice.app_names, list[str]()
        with suppress(Failed, Unsupported):  # Older drivers have no such method.
            packages = [p for p in self.session.mobile("listApps") if p in names or not _SYSTEMS.match(p)]
        self._apps = name_apps({*packages, self.session.capability("appPackage")} - {""}, names)

    def _install(self, app: str) -> None:
        self.session.mobile("installApp", INSTALL_SECONDS, appPath=app, allowTestPackages=True)

    def _start(self, app: str, arguments: dict[str, Any]) -> None:
        if not arguments:
            self._on_app("activateApp", app)
            return
        quoted = [[kind, shlex.quote(name), shlex.quote(value)] for kind, name, value in extras(arguments)]
        activity = self.session.capability("appActivity") * (app == self.session.capability("appPackage"))
        where = {"component": shlex.quote(f"{app}/{activity}")} if activity else {"package": app}
        self._am("MAIN", categories="android.intent.category.LAUNCHER", extras=quoted, **where)

    def _follow(self, link: str, app: str) -> None:
        """The driver's `deepLink` would leave most of what a shell acts on unquoted."""
        self._am("VIEW", uri=shlex.quote(link), **{"package": app} if app else {})

    def _am(self, action: str, **intent: Any) -> None:
        """The driver joins the intent's parts into a shell command as they are, and returns its output."""
        said = self.session.mobile(
            "startActivity", wait=True, action=f"android.intent.action.{action}", **intent
        )
        if (outcome := answer(str(said), STARTED)).status != "verified":
            raise Failed(outcome.detail)

    def _permit(self, setup: Setup) -> Outcome:
        def listed(kind: str) -> list[str]:
            return list(self.session.mobile("getPermissions", type=kind, appPackage=setup.app))

        grants = setup.kind == "grant"
        meant = [each for group in permissions_meant(setup, listed("requested")) for each in group]
        action = "grant" if grants else "revoke"
        self.session.mobile("changePermissions", permissions=meant, appPackage=setup.app, action=action)
        granted = listed("granted")  # The driver passes over some of Android's refusals.
        if stayed := [each for each in meant if (each in granted) != grants]:
            return Outcome("mismatch", f"{stayed[0]} stayed as it was")
        return Outcome("verified", ", ".join(meant))
