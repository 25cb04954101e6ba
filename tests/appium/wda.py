"""WebDriverAgent 16, in front of the invented iPhone."""

import base64
import uuid
from urllib.parse import parse_qsl

from tests.appium import actions, queries
from tests.appium.apps import HOME, NAMES
from tests.appium.iphone import IPhone
from tests.appium.views import FIELDS, to_png, to_xml
from tests.appium.wire import SIDES, Listener, Refusal, Unmodelled, reference

SETTINGS = {
    "shouldUseCompactResponses": True,
    "elementResponseAttributes": "type,label",
    "waitForIdleTimeout": 10,
    "animationCoolOffTimeout": 2,
    "snapshotMaxDepth": 50,
    "maxTypingFrequency": 60,
    "screenshotQuality": 3,
    "useFirstMatch": False,
    "respectSystemAlerts": False,
    "defaultActiveApplication": "auto",
}
WITHOUT_SESSION = "source screenshot orientation window/size wda/screen wda/activeAppInfo wda/locked"
VERSION = "17.5"
NO_WAY = (
    "Did not know how to dismiss the keyboard. "
    "Try to dismiss it in the way supported by your application under test."
)


class WebDriverAgent(Listener):
    trace_key = "traceback"

    def __init__(self, phone=None, **options):
        super().__init__(**options)
        self.phone = phone or IPhone()
        self.settings, self._found, self._quits = dict(SETTINGS), set(), None

    def envelope(self, value):
        return {"value": value, "sessionId": self.session}

    def answer(self, request, parts, query):
        body = request.body or {}
        match request.method, parts:
            case "GET", ["status"]:
                ios = {"ip": None} | ({"simulatorVersion": VERSION} if self.phone.simulator else {})
                about = {"os": {"name": "iOS", "version": VERSION}, "build": {"version": "16.12.9"}}
                return {"ready": True, "state": "success", "device": "iphone", "ios": ios, **about}
            case "POST", ["session"]:
                return self._start(body.get("capabilities"))
            case "POST", ["wda", "homescreen"]:
                return self.phone.activate(HOME)
            case "POST", ["session", _, "wda", "homescreen"]:
                pass
            case method, ["session", session, *rest]:
                if session != self.session:
                    raise Refusal("invalid session id", "Session does not exist")
                return self._command(method, rest, body, dict(parse_qsl(query)))
            case method, _ if "/".join(parts) in WITHOUT_SESSION.split():
                return self._command(method, parts, body, dict(parse_qsl(query)))
        raise Refusal("unknown command", f"Unhandled endpoint: {request.path}")

    def _start(self, capabilities):
        if not isinstance(capabilities, dict):
            raise Refusal("session not created", "'capabilities' is mandatory to create a new session")
        asked = capabilities.get("alwaysMatch", {}) | (capabilities.get("firstMatch") or [{}])[0]
        if app := asked.get("bundleId"):
            if app not in NAMES:
                raise Refusal("session not created", f"Cannot launch {app} application.")
            if asked.get("forceAppLaunch", True):
                self.phone.terminate(app)
            self.phone.activate(app)
        self._quits = app if asked.get("shouldTerminateApp", True) else None
        self.settings = SETTINGS | {name: asked[name] for name in asked.keys() & {"waitForIdleTimeout"}}
        self.session, self._found = str(uuid.uuid4()).upper(), set()
        return {"sessionId": self.session, "capabilities": {"device": "iphone", "sdkVersion": VERSION}}

    def _command(self, method, parts, body, query):
        phone = self.phone
        size, pid = {"width": phone.width, "height": phone.height}, 100 + list(NAMES).index(phone.app)
        match method, parts:
            case "DELETE", []:
                phone.terminate(self._quits)
                self.end_session()
            case _, ["appium", "settings"]:
                self.settings |= body.get("settings", {})
                return dict(self.settings)
            case "GET", ["source"] if query.get("format", "xml") == "xml":
                shape = query.get("excluded_attributes", ""), query.get("scope")
                return to_xml(phone.tree(), *shape, processId=str(pid), bundleId=phone.app)
            case "GET", ["screenshot"]:
                return base64.b64encode(to_png(phone.tree(), phone.scale)).decode()
            case "GET", ["window", "size"]:
                return size
            case "GET", ["window", "rect"]:
                return {"x": 0, "y": 0, **size}
            case "GET", ["wda", "screen"]:
                bar = {"width": phone.width, "height": 47}
                return {"screenSize": size, "statusBarSize": bar, "scale": phone.scale, "displayId": 1}
            case "GET", ["wda", "locked"]:
                return False
            case "GET", ["orientation"]:
                return "LANDSCAPE" if phone.landscape else "PORTRAIT"
            case "POST", ["orientation"]:
                wanted = body.get("orientation", "").upper()
                if wanted != "PORTRAIT" and (wanted != "LANDSCAPE" or phone.app == HOME):
                    raise Refusal("unknown error", "Unable To Rotate Device")
                phone.landscape = wanted == "LANDSCAPE"
            case "POST", ["actions"]:
                strokes, text = actions.for_ios(body["actions"], lambda element: self._view(element).centre)
                phone.touch(strokes)
                self._type(text)
            case "POST", ["wda", "doubleTap"]:
                phone.tap((body["x"], body["y"]), "double_tap")
            case "POST", ["wda", "keys"]:
                self._type("".join(body["value"]))
            case "POST", ["wda", "element", _, "keyboardInput"]:
                raise Unmodelled("hardware keys, which XCTest documents for iPads only")
            case "POST", ["wda", "keyboard", "dismiss"]:
                self._dismiss_keyboard(body.get("keyNames", []))
            case "POST", ["wda", "pressButton"]:
                self._press(body["name"])
            case "POST", ["url"]:
                if "url" not in body:
                    raise Refusal("invalid argument", "URL is required")
                if not phone.open(body["url"]):
                    raise Refusal("unknown error", f"Cannot open {body['url']}: no application takes it")
            case "GET", ["wda", "activeAppInfo"]:
                launch = {"args": [], "env": {}}
                return {"pid": pid, "bundleId": phone.app, "name": "", "processArguments": launch}
            case "POST", ["wda", "apps", verb]:
                return self._app(verb, body["bundleId"])
            case "POST", ["wda", "resetAppAuth"]:
                phone.permissions.append((phone.app, body["resource"], "unset"))
            case "POST", ["wda", "pickerwheel", element, "select"]:
                self._turn(self._view(element), body)
            case "GET", ["alert", "text"]:
                if not phone.modal:
                    raise Refusal("no such alert", "No modal dialog is open")
                return phone.modal[1]
            case "GET", ["element", "active"]:
                fields = [view for view in phone.tree().walk() if view.kind in FIELDS]
                return self._refer([view for view in fields if view.entry == phone.focus], "element", body)
            case "POST", [("element" | "elements") as many]:
                return self._refer(queries.find(phone.tree(), body["using"], body["value"]), many, body)
            case "POST", ["element", element, ("element" | "elements") as many]:
                found = queries.find(self._view(element), body["using"], body["value"])
                return self._refer(found, many, body)
            case _, ["element", element, *rest]:
                return self._element(self._view(element), method, rest, body)
            case _:
                raise Unmodelled(f"{method} {'/'.join(parts)} {query}")
        return None

    def _element(self, view, method, parts, body):
        phone, known = self.phone, view.attributes
        known["rect"] = {side: known.pop(side) for side in SIDES}
        match method, parts:
            case "GET", ["attribute", name]:
                if name not in known:
                    raise Refusal("invalid argument", f"The attribute '{name}' is unknown.")
                return known[name]
            case "GET", [("rect" | "enabled" | "selected" | "displayed" | "name") as name]:
                return known[{"displayed": "visible", "name": "type"}.get(name, name)]
            case "GET", ["text"]:
                return known["value"] or known["label"] or ""
            case "POST", ["click"]:
                phone.tap(view.centre)
            case "POST", ["clear"]:
                if view.kind not in FIELDS:
                    raise Unmodelled(f"clearing a {view.kind}")
                if view.value and self._focus(view):
                    self._type("\b" * len(view.value))
            case "POST", ["value"]:
                self._set(view, body.get("value", body.get("text")))
            case _:
                raise Unmodelled(f"{method} element/{'/'.join(parts)}")
        return None

    def _set(self, view, value):
        if value is None:
            raise Refusal("invalid argument", "Neither 'value' nor 'text' parameter is provided")
        text = "".join(value)
        if view.kind == "Slider":
            if not 0 <= float(text) <= 1:
                raise Refusal("invalid argument", "Value of slider should be in 0..1 range")
            view.adjust(float(text))
        elif view.kind == "PickerWheel":
            # XCTest reports a value that the wheel lacks as a test failure, which the reply does not carry.
            view.adjust(text)
        else:
            self._focus(view)
            self._type(text)
            return
        self.phone.gestures.append(("adjust", view.label or view.kind))

    def _focus(self, view):
        """It taps what has no focus, whatever that is and whatever covers it."""
        if view.kind not in FIELDS or view.entry != self.phone.focus:
            self.phone.tap(view.centre)
        return self.phone.focus

    def _type(self, text):
        if text:
            self.phone.gestures.append(("text", self.phone.focus))
            self.phone.type(text)

    def _turn(self, wheel, body):
        if wheel.kind != "PickerWheel":
            raise Refusal("invalid argument", "The element is expected to be a valid Picker Wheel control.")
        if not 0 < (offset := body.get("offset", 0.2)) <= 0.5:
            raise Refusal("invalid argument", "'offset' value is expected to be in range (0.0, 0.5].")
        x, y = wheel.centre
        self.phone.tap((x, y + wheel.rect[3] * offset * (1 if body["order"].lower() == "next" else -1)))
        if self._view(wheel.id).value == wheel.value:
            raise Refusal("invalid element state", "Picker wheel value has not been changed after 2 seconds")

    def _dismiss_keyboard(self, names):
        for keyboard in queries.find(self.phone.tree(), "class name", "XCUIElementTypeKeyboard"):
            for key in keyboard.walk():
                if self.phone.focus and not key.children and {key.label, key.identifier} & set(names):
                    self.phone.tap(key.centre)
        if self.phone.focus:
            raise Refusal("invalid element state", NO_WAY)

    def _press(self, name):
        if name.lower() not in (["home"] if self.phone.simulator else ["home", "volumeup", "volumedown"]):
            raise Refusal("unknown error", f"The button '{name}' is not supported.")
        self.phone.gestures.append(("button", name.lower()))
        if name.lower() == "home":
            self.phone.activate(HOME)

    def _app(self, verb, app):
        phone = self.phone
        if verb == "state":
            return 4 if app == phone.app else 3 if app in phone.running else 1
        if verb == "terminate":
            return phone.terminate(app)
        if app not in NAMES:
            raise Refusal("unknown error", f"Application info provider returned nil for '{app}'")
        return phone.activate(app)

    def _refer(self, views, many, body):
        if many == "element" and not views:
            wanted = f"using '{body.get('using', '(null)')}', value '{body.get('value', '(null)')}'"
            raise Refusal("no such element", f"unable to find an element {wanted}")
        self._found |= {view.id for view in views}
        found = [
            reference(view.id, self.settings, [view.attributes[side] for side in SIDES]) for view in views
        ]
        return found if many == "elements" else found[0]

    def _view(self, element):
        view = next((view for view in self.phone.tree().walk() if view.id == element), None)
        if not view or element not in self._found:
            raise Refusal("stale element reference", f'The element "{element}" is not present any more.')
        return view
