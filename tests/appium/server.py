"""What Appium 3 does for every driver: capabilities, the session, settings, `mobile:` and the log."""

import json
import re
import time
import uuid
from typing import ClassVar

from tests.appium.wire import Listener, Refusal, Unmodelled

STANDARD = """browserName browserVersion platformName acceptInsecureCerts pageLoadStrategy proxy setWindowRect
timeouts strictFileInteractability unhandledPromptBehavior userAgent webSocketUrl"""
TYPES = {
    "string": "platformName automationName platformVersion deviceName udid app bundleId appPackage",
    "number": "newCommandTimeout waitForIdleTimeout maxTypingFrequency",
    "boolean": "noReset fullReset autoLaunch skipLogCapture skipLogcatCapture forceAppLaunch",
}
FORMS = {"string": r'".*"', "number": r'"?-?[\d.]+"?', "boolean": r'"?(true|false)"?'}
REQUIRED = {
    "actions": ["actions"],
    "value": ["text"],
    "url": ["url"],
    "keys": ["value"],
    "sync": ["script", "args"],
    "settings": ["settings"],
    "element": ["using", "value"],
    "elements": ["using", "value"],
}
LOGGED_CHARACTERS = 1024


def compact(data):
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def unknown(message):
    """How Appium reports an error that has no W3C name."""
    return Refusal("unknown error", message)


def not_created(details):
    return Refusal("session not created", f"A new session could not be created. Details: {details}")


def require(names, given):
    if missing := [name for name in names if name not in given]:
        verb = " is" if len(missing) == 1 else "s are"
        raise Refusal(
            "invalid argument", f"The following required parameter{verb} missing: {compact(missing)}"
        )


class Appium(Listener):
    """A driver adds `start`, `command`, `mobile` and `apply`, and may add `stop`."""

    platform = automation = ""
    default_settings: ClassVar = {}
    methods: ClassVar = {}
    """The parameters of each `mobile:` method. An optional one ends in `?`."""
    passed_on = ""
    """Matches the commands that go straight to the device's server, whose results Appium does not log."""

    def __init__(self, *, masks=True, **options):
        """With `masks=False` it ignores X-Appium-Is-Sensitive, as Appium 2 does."""
        super().__init__(**options)
        self.masks, self.log, self.capabilities, self.settings = masks, "", {}, {}
        self.ignored = []
        """The `mobile:` parameters that Appium dropped without an error."""
        self._sensitive, self._queued, self._last_command, self._replies = False, False, 0, {}

    def idle(self, seconds):
        """Act as if no command had come for that much longer."""
        self._last_command -= seconds

    def write(self, words, data, *, maskable):
        masked = maskable and self._sensitive
        self.log += f"{words} {'**SECURE**' if masked else compact(data)[:LOGGED_CHARACTERS]}\n"

    def end_session(self):
        if self.session:
            self.stop()
        self.session = None

    def stop(self):
        pass

    def serve(self, request):
        if queued := not self.lock.acquire(blocking=False):
            self.lock.acquire()
        try:
            self._queued = queued
            return super().serve(request)
        finally:
            self.lock.release()

    def answer(self, request, parts, query):
        flag = request.headers.get("x-appium-is-sensitive", "").lower()
        before, self._sensitive = self._sensitive, self.masks and flag in ("true", "1", "yes")
        self.write(f"[HTTP] --> {request.method} {request.path}", request.body or {}, maskable=True)
        if self._queued:  # A command that waits for another is logged under that one's header.
            self._sensitive = before
        once = request.method == "POST" and request.headers.get("x-idempotency-key")
        if (once, request.path) in self._replies:
            return self._replies[once, request.path]
        if 0 < float(self.capabilities.get("newCommandTimeout", 60)) < time.monotonic() - self._last_command:
            self.end_session()
        logged = not re.fullmatch(self.passed_on, f"{request.method} {'/'.join(parts[2:])}")
        try:
            result = self._route(request.method, parts, request.body or {})
        except Refusal as refusal:
            if logged:
                self.log += f"Encountered internal error running command: {refusal.message}\n"
            raise
        finally:
            if parts[0] == "session":
                self._last_command = time.monotonic()
        if logged:
            self.write("Responding to client with result:", result, maskable=False)
        if once:
            self._replies[once, request.path] = result
        return result

    def _route(self, method, parts, body):
        match method, parts:
            case "GET", ["status"]:
                ready = "The server is ready to accept new connections"
                return {
                    "ready": True,
                    "message": ready,
                    "build": {"version": "3.9.0" if self.masks else "2.19.0"},
                }
            case "POST", ["session"]:
                return self._create(body.get("capabilities"))
            case _, ["session", session, *rest]:
                if session != self.session:
                    raise Refusal("invalid session id", "A session is either terminated or not started")
                if method == "POST" and rest and rest[0] != "wda":
                    require(REQUIRED.get(rest[-1], []), body)
                return self._command(method, rest, body)
        raise Refusal("unknown command", "The requested resource could not be found")

    def _command(self, method, parts, body):
        match method, parts:
            case "DELETE", []:
                self.end_session()
            case "GET", []:
                return self.capabilities
            case "GET", ["appium", "settings"]:
                return dict(self.settings)
            case "POST", ["appium", "settings"]:
                self.update(body["settings"])
            case "GET", ["timeouts"]:
                return {"command": 1000 * self.capabilities.get("newCommandTimeout", 60), "implicit": 0}
            case ("DELETE", ["actions"]) | ("POST", ["timeouts"]):
                pass
            case "POST", ["execute", "sync"]:
                return self._execute(body["script"], body["args"])
            case "POST", ["actions"]:
                touch = {"parameters": {"pointerType": "touch"}}
                sources = [
                    each | touch if each.get("type") == "pointer" else each for each in body["actions"]
                ]
                self.log += f"Preprocessed actions: {json.dumps(sources, indent=2, ensure_ascii=False)}\n"
                return self.command(method, parts, {"actions": sources})
            case _:
                return self.command(method, parts, body)
        return None

    def update(self, settings):
        for name, value in settings.items():
            if name not in self.settings or self.settings[name] != value:
                self.apply(name, value)
                self.settings[name] = value

    def _execute(self, script, arguments):
        if not script.startswith("mobile:"):
            raise Refusal("unknown method", "Method is not implemented")
        if (name := script.removeprefix("mobile:").strip()) not in self.methods:
            raise Unmodelled(f"{script}; a method that the real driver lacks is an 'unknown method'")
        given = (arguments[0] if arguments else {}) if isinstance(arguments, list) else arguments
        given = {"elementId" if key == "element" else key: value for key, value in given.items()}
        if isinstance(given.get("elementId"), dict):
            given["elementId"] = next(iter(given["elementId"].values()))
        require([each for each in self.methods[name].split() if each[-1] != "?"], given)
        known = self.methods[name].replace("?", "").split()
        self.ignored += [(name, key) for key in given if key not in known]
        return self.mobile(name, {key: value for key, value in given.items() if key in known})

    def _create(self, offer):
        asked, settings = self._negotiate(offer)
        self.end_session()
        self.capabilities, self.settings = asked, dict(self.default_settings)
        self.capabilities = self.start(asked)
        self.session = str(uuid.uuid4())
        if settings:
            self.write("Applying the initial values to Appium settings:", settings, maskable=False)
            self.update(settings)
        return {"capabilities": self.capabilities, "sessionId": self.session}

    def _negotiate(self, offer):
        if not isinstance(offer, dict) or not offer.keys() & {"alwaysMatch", "firstMatch"}:
            raise not_created("Session capabilities format must comply to the W3C standard.")
        always, first = offer.get("alwaysMatch", {}), (offer.get("firstMatch") or [{}])[0]
        if twice := always.keys() & first.keys():
            name = min(twice).removeprefix("appium:")
            raise Refusal("invalid argument", f"property '{name}' should not exist on both")
        merged = always | first
        if bare := [name for name in merged if ":" not in name and name not in STANDARD.split()]:
            lead = "All non-standard capabilities should have a vendor prefix."
            raise Refusal(
                "invalid argument", f"{lead} The following capabilities did not have one: {','.join(bare)}"
            )
        merged |= merged.pop("appium:options", {})
        asked = {name.removeprefix("appium:"): value for name, value in merged.items()}
        settings = dict(asked.pop("settings", {}))
        settings |= {name[9:-1]: asked.pop(name) for name in list(asked) if name.startswith("settings[")}
        for kind, names in TYPES.items():
            for name in names.split():
                if asked.get(name) is not None and not re.fullmatch(FORMS[kind], json.dumps(asked[name])):
                    raise not_created(f"'{name}' must be of type {kind}")
        for name in "platformName", "automationName":
            if name not in asked:
                raise Refusal("invalid argument", f"'{name}' is required to be present")
        automation, platform = asked["automationName"], asked["platformName"]
        if (automation.lower(), platform.lower()) != (self.automation.lower(), self.platform.lower()):
            wanted = f"automationName '{automation}' and platformName '{platform}'"
            raise unknown(f"Could not find a driver for {wanted}.")
        return asked, settings
