"""Appium with the UiAutomator2 driver 8, in front of the practice phone. It follows their source only."""

import base64
import re
import shlex
import time
import uuid
from pathlib import Path
from typing import ClassVar

from lxml import etree

from taploop.practice import INSTANT, PracticePhone, RpcError
from tests.appium import actions
from tests.appium.server import Appium, compact, unknown
from tests.appium.wire import Refusal, Unmodelled, reference

FLAGS = "checkable checked clickable enabled focusable focused long-clickable password scrollable selected"
LOCATORS = {"accessibility id": "content-desc", "id": "resource-id", "class name": "class"}
BACK, ENTER, ESCAPE = 4, 66, 111
LONG_PRESS = 400
NO_SHELL = "Potentially insecure feature 'adb_shell' has not been enabled."
NOT_FOUND = "An element could not be located on the page using the given search parameters"


def translate(node, window):
    """A node of the practice phone's dump as Appium's server writes it, without attributes that are null."""
    get, hint = node.get, node.get("hint")
    values = {name: get(name) for name in ("index", "package", "class", "text")}
    values |= {name: get(name) for name in ("content-desc", "resource-id") if get(name)}
    values |= {name: get(name) for name in (*FLAGS.split(), "bounds")} | {"displayed": "true"}
    values |= {"hint": hint} if hint else {}
    values |= {"a11y-important": "true", "drawing-order": get("drawing-order", "0")}
    values |= {"showing-hint": str(bool(hint) and get("text") == hint).lower(), "window-id": str(window)}
    element = etree.Element(re.sub(r"[$@#&]", ".", get("class")) or "android.view.View", values)
    element.extend(translate(child, window) for child in node)
    return element


def bounds(node):
    return [int(number) for number in re.findall(r"-?\d+", node.get("bounds"))]


def identity(node):
    place = [each.get("index") for each in list(node.iterancestors())[:-2]]
    names = [node.get(name) for name in ("package", "class", "resource-id", "hint", "index")]
    return str(uuid.uuid5(uuid.NAMESPACE_OID, repr([names, place])))


class UiAutomator2(Appium):
    platform, automation = "Android", "UiAutomator2"
    passed_on = r"GET (source|element/active|element/[^/]+/(text|rect))|.* orientation|POST back"
    default_settings: ClassVar = {
        "ignoreUnimportantViews": False,
        "allowInvisibleElements": False,
        "waitForIdleTimeout": 10000,
        "waitForSelectorTimeout": 10000,
        "enableMultiWindows": False,
    }
    methods: ClassVar = {
        **dict.fromkeys(("activateApp", "queryAppState", "clearApp"), "appId"),
        **dict.fromkeys(("hideKeyboard", "isKeyboardShown", "getCurrentPackage", "openNotifications"), ""),
        "replaceElementValue": "elementId text",
        "pressKey": "keycode metastate? flags? isLongPress? source?",
        "terminateApp": "appId timeout?",
        "isAppInstalled": "appId user?",
        "startActivity": "wait? stop? windowingMode? activityType? display? user? intent? action? package? "
        "uri? mimeType? identifier? component? categories? extras? flags?",
        "installApp": "appPath checkVersion? timeout? allowTestPackages? useSdcard? grantPermissions? "
        "replace? noIncremental?",
        "getPermissions": "type? appPackage?",
        "changePermissions": "permissions appPackage? action? target?",
        "pushFile": "remotePath payload",
        "getDeviceTime": "format?",
        "listApps": "user?",
        "shell": "command args? timeout? includeStderr?",
    }

    def __init__(self, phone=None, **options):
        super().__init__(**options)
        self.phone = phone or PracticePhone(latency=INSTANT)
        self.logcat = ""
        """What the server on the phone logs, whatever the header: the start of each text that is read."""
        self.installed, self.permissions, self.intents = [], [], []
        """Kept here, because the practice phone has none of these."""
        self.requested = [f"android.permission.{name}" for name in ("CAMERA", "ACCESS_FINE_LOCATION")]

    def answer(self, request, parts, query):
        try:
            return super().answer(request, parts, query)
        except (RpcError, ConnectionError, TimeoutError) as fault:
            raise unknown(f"Could not proxy command to the remote server. Original error: {fault}") from None

    def adb(self, *words):
        self.log += f"Running 'adb shell {shlex.join(words)}'\n"
        return self.phone.shell(shlex.join(words)).decode().strip()

    def start(self, asked):
        if app := asked.get("appPackage"):
            if not asked.get("noReset"):
                self.adb("am", "force-stop", app)
                self.adb("pm", "clear", app)
            if asked.get("autoLaunch", True):
                self.mobile("activateApp", {"appId": app})
        size = "x".join(map(str, self._size()))
        return {"platform": "LINUX", "deviceUDID": "emulator-5554", "deviceScreenSize": size} | asked

    def apply(self, name, value):
        if name == "waitForIdleTimeout":
            self.phone.rpc("setConfigurator", [{name: value}])

    def command(self, method, parts, body):
        match method, parts:
            case "GET", ["source"]:
                head = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n"
                return head + etree.tostring(self._tree(), encoding=str, pretty_print=True)
            case "GET", ["screenshot"]:
                return base64.b64encode(self.phone.shell("screencap -p")).decode()
            case "GET", ["window", "rect"]:
                return dict(zip(("width", "height"), self._size(), strict=True)) | {"x": 0, "y": 0}
            case "POST", ["orientation"]:
                if (wanted := body["orientation"].upper()) not in ("PORTRAIT", "LANDSCAPE"):
                    raise Refusal("invalid argument", f"Orientation value '{wanted}' is not supported")
                self.phone.shell(f"settings put system user_rotation {int(wanted == 'LANDSCAPE')}")
                return wanted
            case "GET", ["orientation"]:
                return "LANDSCAPE" if self.phone.rpc("deviceInfo")["displayRotation"] % 2 else "PORTRAIT"
            case "POST", ["back"]:
                self.phone.rpc("pressKeyCode", [BACK])
            case "POST", ["actions"]:
                self._touch(actions.for_android(body["actions"], lambda each: self._centre(self._node(each))))
            case "GET", ["element", "active"]:
                return self._refer(self._tree().xpath("//*[@focused='true']"), "element")
            case "POST", [("element" | "elements") as many] if body["using"] == "xpath":
                return self._refer(self._tree().xpath(body["value"]), many)
            case "POST", [("element" | "elements") as many] if body["using"] in LOCATORS:
                query = f"//*[@{LOCATORS[body['using']]}=$value]"
                return self._refer(self._tree().xpath(query, value=body["value"]), many)
            case _, ["element", element, *rest]:
                return self._element(self._node(element), method, rest, body)
            case _:
                raise Unmodelled(f"{method} {'/'.join(parts)} {body}")
        return None

    def _element(self, node, method, parts, body):
        match method, parts:
            case "GET", ["text"] | ["attribute", "text"]:
                text = self.phone.rpc("getText", [self._selector(node)])
                self.logcat += f"appium: AppiumResponse: {compact({'value': text})[:300]}\n"
                return text
            case "GET", ["attribute", name]:
                return node.get(name, "null")
            case "GET", ["rect"]:
                left, top, right, bottom = bounds(node)
                return {"x": left, "y": top, "width": right - left, "height": bottom - top}
            case "POST", ["click"]:
                self.phone.rpc("click", self._centre(node))
            case "POST", ["clear"]:
                self._set_text(node, "", replace=True)
            case "POST", ["value"]:
                self._set_text(node, body["text"], replace=False)
            case _:
                raise Unmodelled(f"{method} element/{'/'.join(parts)}")
        return None

    def _set_text(self, node, text, *, replace):
        if node.tag.endswith(("SeekBar", "RatingBar")):
            raise Unmodelled("setting a bar's progress, which the real server does with a number as the text")
        if not node.tag.endswith(("EditText", "AutoCompleteTextView")):
            asks = "Did you interact with the correct element?"
            raise Refusal("invalid element state", f"Cannot set the element to '{text}'. {asks}")
        selector, whole = self._selector(node), text
        if not replace and (old := self.phone.rpc("getText", [selector])):
            self.phone.rpc("setText", [selector, ""])
            # The server takes the old text for a hint whenever the cleared field shows one, and drops it.
            whole = text if self.phone.rpc("getText", [selector]) else old + text
        self.phone.rpc("setText", [selector, whole])
        if text.endswith("\\n"):  # A backslash and an n, which stay in the field.
            self.phone.rpc("pressKeyCode", [ENTER])

    def _touch(self, strokes):
        if actions.overlap(strokes):
            first, second = strokes
            points = [{"x": x, "y": y} for x, y in (first.start, second.start, first.end, second.end)]
            self.phone.rpc("gesture", [{"className": "android.widget.FrameLayout"}, *points, 20])
            return
        for before, stroke in zip([None, *strokes], strokes, strict=False):
            if before:
                time.sleep((stroke.down - before.up) / 1000)  # The phone times a double tap by its clock.
            if stroke.moved_at is None:
                self.phone.rpc("click", [*stroke.start, stroke.held])
            else:
                steps = max(1, (stroke.up - stroke.moved_at) // actions.ANDROID_TICK)
                way = "drag" if stroke.held >= LONG_PRESS else "swipe"
                self.phone.rpc(way, [*stroke.start, *stroke.end, steps])

    def mobile(self, name, given):
        phone, app = self.phone, given.get("appId")
        match name:
            case "replaceElementValue":
                self._set_text(self._node(given["elementId"]), given["text"], replace=True)
            case "pressKey":
                phone.rpc("pressKeyCode", [given["keycode"], given.get("metastate", 0)])
            case "openNotifications":
                phone.rpc("openNotification")
            case "isKeyboardShown":
                return phone.keyboard_shown
            case "hideKeyboard":
                shown = phone.keyboard_shown
                for key in ESCAPE, BACK:
                    if phone.keyboard_shown:
                        self.adb("input", "keyevent", str(key))
                return shown
            case "getCurrentPackage":
                return phone.app
            case "listApps":
                return {each: {"packageName": each, "versionCode": 1} for each in self._packages()}
            case "isAppInstalled":
                return app in self._packages()
            case "queryAppState":
                running = self._running(app)
                return 0 if app not in self._packages() else 4 if app == phone.app else 3 if running else 1
            case "activateApp":
                if app not in self._packages():
                    raise unknown(f"Unable to resolve the launchable activity of '{app}'.")
                self.adb("monkey", "-p", app, "1")
            case "terminateApp":
                running = self._running(app)
                self.adb("am", "force-stop", app)
                return running
            case "clearApp":
                if "Success" not in (output := self.adb("pm", "clear", app)):
                    raise unknown(f"Error executing adbExec. Command output: {output}")
            case "startActivity":
                return self._start_activity(given)
            case "getPermissions":
                granted = {name: action == "grant" for _, name, action in self.permissions}
                return [each for each in self.requested if given["type"] == "requested" or granted.get(each)]
            case "installApp":
                if not (path := given["appPath"]).startswith("http") and not Path(path).exists():
                    raise unknown(f"The application at '{path}' does not exist or is not accessible")
                self.installed.append(path)
            case "changePermissions":
                self._change_permissions(**given)
            case "pushFile":
                if given["remotePath"].endswith("/"):
                    raise Refusal("invalid argument", "It is expected that remote path points to a file")
                phone.files[given["remotePath"]] = base64.b64decode(given["payload"])
            case "getDeviceTime" if not given:
                return re.sub(r"(\d\d)$", r":\1", self.adb("date", "+%Y-%m-%dT%T%z"))
            case "shell":
                raise unknown(NO_SHELL)
            case _:
                raise Unmodelled(f"{name} with {given}")
        return None

    def _start_activity(self, given):
        """The driver joins its words with spaces, so the phone's shell splits them anew."""
        flags = {"action": "-a", "uri": "-d", "categories": "-c", "component": "-n", "package": "-p"}
        words = [word for key in flags if key in given for word in (flags[key], given[key])]
        words += [word for kind, *pair in given.get("extras", []) for word in (f"--e{kind}", *pair)]
        self.intents.append(shlex.split(" ".join(words)))
        if given.get("uri", "").startswith("unknown:"):
            return "Starting: Intent { }\nError: Activity not started, unable to resolve Intent { }"
        if app := given.get("package", given.get("component", "").partition("/")[0]):
            self.adb("monkey", "-p", app, "1")
        return "Starting: Intent { }\nStatus: ok\nComplete"

    def _change_permissions(self, permissions, appPackage=None, action="grant", target="pm"):
        if not (app := appPackage or self.capabilities.get("appPackage")):
            raise Refusal("invalid argument", "A valid appPackage must be provided")
        if target == "appops":
            raise unknown(NO_SHELL)
        if not permissions or action not in ("grant", "revoke"):
            raise Refusal("invalid argument", f"Cannot '{action}' the permissions {permissions}")
        names = [permissions] if isinstance(permissions, str) else permissions
        self.permissions += [(app, name, action) for name in names]

    def _running(self, app):
        return "stopped=false" in self.adb("dumpsys", "package", app)

    def _packages(self):
        return re.findall(r"package:(\S+)", self.adb("pm", "list", "packages"))

    def _size(self):
        info = self.phone.rpc("deviceInfo")
        return info["displayWidth"], info["displayHeight"]

    def _tree(self):
        xml = self.phone.rpc("dumpWindowHierarchy", [False, 70, not self.settings["enableMultiWindows"]])
        if not xml.startswith("<"):
            raise unknown("Timed out waiting for the root AccessibilityNodeInfo in the active window.")
        dump, (width, height) = etree.fromstring(xml.encode()), self._size()
        about = {"rotation": dump.get("rotation"), "width": str(width), "height": str(height)}
        root = etree.Element("hierarchy", {"index": "0", "class": "hierarchy", **about})
        for number, window in enumerate(each for each in dump if each.get("display-id", "0") == "0"):
            window.set("index", str(number))
            root.append(translate(window, number + 1))
        for field in root.xpath("//*[@focused='true'][contains(@text, '..')]"):
            field.set("text", self.phone.rpc("getText", [self._selector(field)]))  # Appium keeps emoji.
        return root

    def _node(self, element):
        found = [node for node in self._tree().iterdescendants() if identity(node) == element]
        if not found:
            raise Refusal("stale element reference", f"The element '{element}' does not exist in DOM anymore")
        return found[0]

    @staticmethod
    def _selector(node):
        if node.get("focused") == "true":
            return {"focused": True, "instance": 0}
        wanted = {"className": "class", "packageName": "package", "resourceId": "resource-id"}
        wanted = {key: name for key, name in wanted.items() if node.get(name)}
        everything = node.getroottree().iter()
        alike = [each for each in everything if all(each.get(n) == node.get(n) for n in wanted.values())]
        return {key: node.get(name) for key, name in wanted.items()} | {"instance": alike.index(node)}

    @staticmethod
    def _centre(node):
        left, top, right, bottom = bounds(node)
        return (left + right) // 2, (top + bottom) // 2

    def _refer(self, nodes, many):
        if many == "element" and not nodes:
            raise Refusal("no such element", NOT_FOUND)
        boxes = [(left, top, right - left, bottom - top) for left, top, right, bottom in map(bounds, nodes)]
        references = [reference(identity(n), self.settings, box) for n, box in zip(nodes, boxes, strict=True)]
        return references if many == "elements" else references[0]
