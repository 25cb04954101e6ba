"""Set-up steps on a phone. `pm` and `am` may exit with 0 after a failure, so only their words count."""

import re
import shlex
from collections.abc import Iterator
from hashlib import md5
from pathlib import Path
from typing import Any

from taploop.core.actions import Outcome
from taploop.devices.android.link import Link
from taploop.devices.setup import Setup
from taploop.errors import NotSent

APK = "/data/local/tmp/taploop.apk"
STARTED = "^Status: (?:ok|timeout)"
PERMISSIONS = {
    "camera": "CAMERA", "microphone": "RECORD_AUDIO", "notifications": "POST_NOTIFICATIONS",
    "location": "ACCESS_(?:COARSE|FINE)_LOCATION", "bluetooth": "BLUETOOTH_(?:CONNECT|SCAN|ADVERTISE)",
    "calendar": r"\w+_CALENDAR", "contacts": r"\w+_CONTACTS", "phone": "CALL_PHONE|READ_PHONE_STATE",
    "storage": "(?:READ|WRITE)_EXTERNAL_STORAGE|READ_MEDIA_(?:IMAGES|VIDEO|AUDIO)", "sms": r"[A-Z]+_SMS",
}  # fmt: skip


def carry_out(link: Link, setup: Setup, activity: str) -> Outcome:
    """`activity` is the one behind the icon of the step's app."""
    app, value, dump = setup.app, "".join(setup.values), shlex.join(("dumpsys", "package", setup.app))
    about = link.output(dump) if re.fullmatch(r"\w+(\.\w+)+", app) else ""  # Other words are its options.
    if app and (f"Package [{app}]" not in about or (setup.kind == "launch" and not activity)):
        raise NotSent(f"{app} is not installed{', or has no launcher icon' * (setup.kind == 'launch')}.")
    match setup.kind:
        case "install":
            if not Path(value).is_file():
                raise NotSent("Through adb, `install` takes an APK file on this computer.")
            link.push(Path(value).read_bytes(), APK)
            return answer(link.output(f"pm install -r -t {APK}; rm -f {APK}", seconds=180), "^Success")
        case "clear":
            return answer(link.output(f"pm clear {app}"), "^Success")
        case "stop":
            return answer(link.output(f"am force-stop {app}; {dump} | grep stopped="), r"\A.*(stopped=true)")
        case "push":
            if not setup.pushed_to.startswith("/"):
                raise NotSent("Through adb, `push` takes a path such as /sdcard/Download/.")
            link.push(data := Path(value).read_bytes(), to := setup.pushed_to)
            digest = md5(data, usedforsecurity=False).hexdigest()
            return answer(link.output(f"toybox md5sum {shlex.quote(to)}"), f"^{digest}")
        case "grant" | "deny":
            return _permit(link, setup, about)
    # An app that runs already would not get the arguments, so -S stops it.
    icon = ["android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER", "-S", "-n", activity]
    intent = ["android.intent.action.VIEW", "-d", value, *["-p", app] * bool(app)] if value else icon
    for kind, name, extra in extras(setup.arguments):
        intent += f"--e{kind}", name, extra
    return answer(link.output(f"am start -W -a {shlex.join(intent)}"), STARTED)


def extras(arguments: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each argument as `am` takes it: the letter of its type, its name and its value."""
    for name, value in arguments.items():
        whole = "l" if isinstance(value, int) and value.bit_length() > 31 else "i"
        kind = {bool: "z", int: whole, float: "f"}.get(type(value), "s")
        yield kind, str(name), str(value).lower() if kind == "z" else str(value)


def permissions_meant(setup: Setup, requested: list[str]) -> Iterator[list[str]]:
    """For each name of the step: a plain one stands for those of its permissions that the app asks for."""
    for name in setup.values:
        pattern = rf"android\.permission\.(?:{PERMISSIONS[name]})" if name in PERMISSIONS else re.escape(name)
        if not (group := [each for each in dict.fromkeys(requested) if re.fullmatch(pattern, each)]):
            raise NotSent(f"{setup.app} asks for no {name}. The plain names are {', '.join(PERMISSIONS)}.")
        yield group


def _permit(link: Link, setup: Setup, about: str) -> Outcome:
    """A permission that this Android does not have is passed over."""
    verb = "grant" if (grants := setup.kind == "grant") else "revoke"
    groups = list(permissions_meant(setup, re.findall(r"(?m)^ +([\w.]+)(?::|\s*$)", about)))
    for name, group in zip(setup.values, groups, strict=True):
        said = {each: link.output(f"pm {verb} {setup.app} {shlex.quote(each)}") for each in group}
        known = [each for each in group if "Unknown permission" not in said[each]]
        about = link.output(f"dumpsys package {setup.app}")
        for each in known or (() if grants and name == "notifications" else group):  # Free before Android 13.
            granted = re.findall(rf" {re.escape(each)}: granted=(\w+)", about)[:1] == ["true"]
            if granted != grants or said[each].strip():
                return answer(said[each].strip() or f"{each} stayed as it was", "(?!)")
    return Outcome("verified", ", ".join(each for group in groups for each in group))


def answer(said: str, success: str) -> Outcome:
    if found := re.search(success, said, re.MULTILINE):
        return Outcome("verified", found[found.lastindex or 0])
    lines = (line.strip() for line in said.splitlines() if not re.match(r"\tat |St(art|opp)ing: |$", line))
    return Outcome("mismatch", " ".join(lines)[:400] or "the phone gave no answer")
