"""Appium with the XCUITest driver 12, in front of the WebDriverAgent stand-in."""

import base64
from contextlib import suppress
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlencode

from tests.appium.apps import HOME, NAMES
from tests.appium.server import Appium, unknown
from tests.appium.wda import WebDriverAgent
from tests.appium.wire import ELEMENT, Refusal, Request, Unmodelled

STRATEGIES = {
    "-ios predicate string": "predicate string",
    "-ios class chain": "class chain",
    **{same: same for same in ("class name", "accessibility id", "id", "name", "xpath")},
}
KEYS = {"\ue006": "\n", "\ue007": "\n", "\ue003": "\b", "\ue017": "\b"}
SERVICES = {"contacts": 1, "calendar": 2, "reminders": 3, "photos": 4, "microphone": 5, "camera": 6}
SERVICES |= {"medialibrary": 7, "homekit": 8, "focus": 9, "bluetooth": -0x40000000, "location": -0x40000002}
APP_VERBS = {
    "activateApp": "activate",
    "launchApp": "launch",
    "terminateApp": "terminate",
    "queryAppState": "state",
}
READS = {"activeAppInfo": "wda/activeAppInfo", "deviceScreenInfo": "wda/screen", "isLocked": "wda/locked"}
NOT_FOUND = "An element could not be located on the page using the given search parameters."


class XCUITest(Appium):
    platform, automation = "iOS", "XCUITest"
    passed_on = (
        r"GET element/(active|[^/]+/(text|rect|name|enabled|displayed|selected))|.* orientation|.*/click"
    )
    default_settings: ClassVar = {
        "nativeWebTap": False,
        "nativeWebTapStrict": False,
        "useJSONSource": False,
        "webScreenshotMode": "native",
        "shouldUseCompactResponses": True,
        "elementResponseAttributes": "type,label",
        "mjpegServerScreenshotQuality": 25,
        "mjpegServerFramerate": 10,
        "screenshotQuality": 1,
        "mjpegScalingFactor": 100,
        "reduceMotion": None,
        "pageSourceExcludedAttributes": "",
    }
    methods: ClassVar = {
        **dict.fromkeys([*APP_VERBS, "clearApp", "isAppInstalled"], "bundleId"),
        **dict.fromkeys([*READS, "isKeyboardShown"], ""),
        "launchApp": "bundleId arguments? environment?",
        "installApp": "app timeoutMs? checkVersion?",
        "listApps": "applicationType? returnAttributes?",
        "deepLink": "url bundleId?",
        "doubleTap": "elementId? x? y?",
        "setPermission": "access bundleId",
        "resetPermission": "service",
        "pushFile": "remotePath payload",
        "getDeviceTime": "format?",
        "hideKeyboard": "keys?",
        "pressButton": "name durationSeconds?",
        "keys": "keys elementId?",
        "source": "format? excludedAttributes?",
        "selectPickerWheelValue": "elementId order offset?",
    }

    def __init__(self, phone=None, **options):
        super().__init__(**options)
        self.wda = WebDriverAgent(phone)
        self.phone, self.wda.mistakes = self.wda.phone, self.mistakes

    def proxy(self, method, path, body=None):
        prefix = "" if path in ("status", "session") else f"/session/{self.wda.session}"
        request = Request(method, f"{prefix}/{path}".rstrip("/"), {}, body)
        self.write(f"Proxying [{method} /{path}] with body:", body, maskable=True)
        status, reply, _ = self.wda.serve(request)
        self.write(f"Got response with status {status}:", reply, maskable=True)
        if status != 200:
            raise Refusal(reply["value"]["error"], reply["value"]["message"])
        return reply["value"]

    def start(self, asked):
        if asked.get("bundleId", HOME) not in NAMES:
            raise unknown(f"App with bundle identifier '{asked['bundleId']}' unknown")
        resets = not asked.get("noReset")
        wanted = {name: asked.get(name, resets) for name in ("shouldTerminateApp", "forceAppLaunch")}
        wanted |= {name: asked[name] for name in asked.keys() & {"waitForIdleTimeout", "bundleId"}}
        if asked.get("autoLaunch") is False:
            wanted.pop("bundleId", None)
        self.proxy("GET", "status")
        self.proxy("POST", "session", {"capabilities": {"firstMatch": [wanted], "alwaysMatch": {}}})
        return {"platform": "MAC", "browserName": "", "udid": "00008110-000000000000001E"} | asked

    def stop(self):
        with suppress(Refusal):
            self.proxy("DELETE", "")

    def apply(self, name, value):
        if name != "pageSourceExcludedAttributes":
            self.proxy("POST", "appium/settings", {"settings": {name: value}})

    def command(self, method, parts, body):
        path = "/".join(parts)
        match method, parts:
            case "GET", ["source"]:
                return self.mobile(
                    "source", {"excludedAttributes": self.settings["pageSourceExcludedAttributes"]}
                )
            case "POST", ["actions"]:
                no_wait = {"type": "pause", "duration": 0}
                for source in (sources := [dict(source) for source in body["actions"]]):
                    source["actions"] = [item for item in source.get("actions", []) if item != no_wait]
                return self.proxy(method, path, {"actions": sources})
            case "POST", [*scope, ("element" | "elements") as many]:
                if body["using"] not in STRATEGIES:
                    refused = f"Locator Strategy '{body['using']}' is not supported for this session"
                    raise Refusal("invalid selector", refused)
                return self._find(STRATEGIES[body["using"]], body["value"], many, *scope)
            case "POST", ["element", _, "value"]:
                keys = [KEYS.get(key, key) for key in body["text"]]
                return self.proxy(method, path, {"value": keys, "text": "".join(keys)})
            case "POST", ["element", _, "clear"]:
                return self.proxy(method, path)
            case "GET", ["element", _, "attribute", _]:
                value = self.proxy(method, path)
                if isinstance(value, dict):
                    raise Unmodelled("a rect as an attribute")
                return str(value).lower() if isinstance(value, int) else value
            case "POST", ["back"]:
                return self._back()
            case "POST", ["keys"]:
                keys = [KEYS.get(key, key) for key in "".join(body["value"])]
                return self.proxy(method, "wda/keys", {"value": keys})
            case _, ["wda", *_] | ["window", "size"]:
                raise Refusal("unknown command", "The requested resource could not be found")
        return self.proxy(method, path, body if method == "POST" else None)

    def _find(self, using, value, many, *scope):
        """The driver turns every error of a search into "nothing found"."""
        try:
            return self.proxy("POST", "/".join([*scope, many]), {"using": using, "value": value})
        except Refusal:
            if many == "elements":
                return []
            raise Refusal("no such element", NOT_FOUND) from None

    def _back(self):
        """It taps the bar's button labelled Back, else its first button, and reports no failure."""
        with suppress(Refusal):
            bar = self._find("class name", "XCUIElementTypeNavigationBar", "element")[ELEMENT]
            button = 'type == "XCUIElementTypeButton"'
            for predicate in f'{button} AND label == "Back"', button:
                if found := self._find("predicate string", predicate, "elements", "element", bar):
                    self.proxy("POST", f"element/{found[0][ELEMENT]}/click", {})
                    return

    def mobile(self, name, given):
        match name:
            case _ if name in APP_VERBS:
                return self.proxy("POST", f"wda/apps/{APP_VERBS[name]}", given)
            case _ if name in READS:
                return self.proxy("GET", READS[name])
            case "source":
                query = {"format": given.get("format", "xml"), "scope": "AppiumAUT"}
                if excluded := given.get("excludedAttributes"):
                    query["excluded_attributes"] = excluded
                return self.proxy("GET", f"source?{urlencode(query)}")
            case "doubleTap":
                return self.proxy("POST", "wda/doubleTap", given)
            case "deepLink":
                return self.proxy("POST", "url", given)
            case "hideKeyboard":
                keys = list(dict.fromkeys([*given.get("keys", []), "done"]))
                return self.proxy("POST", "wda/keyboard/dismiss", {"keyNames": keys})
            case "isKeyboardShown":
                with suppress(Refusal):
                    return bool(self._find("class name", "XCUIElementTypeKeyboard", "element"))
                return False
            case "pressButton":
                return self.proxy("POST", "wda/pressButton", {"name": given["name"]})
            case "keys":
                return self.proxy("POST", f"wda/element/{given.pop('elementId', 0)}/keyboardInput", given)
            case "selectPickerWheelValue":
                if given["order"].lower() not in ("next", "previous"):
                    raise Refusal(
                        "invalid argument", "The mandatory 'order' parameter is expected to be equal"
                    )
                return self.proxy("POST", f"wda/pickerwheel/{given.pop('elementId')}/select", given)
            case "resetPermission":
                service = given["service"]
                if not (resource := service if isinstance(service, int) else SERVICES.get(service.lower())):
                    raise unknown("The 'service' value must be one of")
                return self.proxy("POST", "wda/resetAppAuth", {"resource": resource})
        return self._on_host(name, given)

    def _on_host(self, name, given):
        """What the driver does with simctl or over USB, without WebDriverAgent."""
        phone = self.phone
        match name:
            case "getDeviceTime" if not given:
                return "2026-03-10T09:41:00+00:00"
            case "isAppInstalled":
                return given["bundleId"] in NAMES
            case "listApps":
                if phone.simulator:
                    raise unknown("Listing apps can only be performed on a real device")
                system = given.get("applicationType") == "System"
                listed = {app: title for app, title in NAMES.items() if (app == HOME) == system}
                keys = ("CFBundleName", "CFBundleDisplayName")
                return {app: {"CFBundleIdentifier": app} | dict.fromkeys(keys, listed[app]) for app in listed}
            case "clearApp":
                if not phone.simulator:
                    raise Refusal("unknown method", "This extension is only supported on simulators.")
                if given["bundleId"] not in NAMES:
                    raise unknown("Error running 'get_app_container': No such file or directory")
                phone.clear(given["bundleId"])
                return True
            case "setPermission":
                if not isinstance(given["access"], dict):
                    raise unknown("The 'access' option is expected to be a map")
                if not phone.simulator:
                    raise unknown("Setting permissions can only be performed on Simulator")
                phone.permissions += [(given["bundleId"], *each) for each in given["access"].items()]
            case "installApp":
                if not (app := given["app"]).startswith("http") and not Path(app).exists():
                    raise unknown(f"The application at '{app}' does not exist or is not accessible")
                phone.installed.append(app)
            case "pushFile":
                if given["remotePath"].endswith("/"):
                    raise Refusal("invalid argument", "It is expected that remote path points to a file")
                phone.files[given["remotePath"]] = base64.b64decode(given["payload"])
            case _:
                raise Unmodelled(f"{name} with {given}")
        return None
