"""The practice phone's `pm`, `am` and `dumpsys package`, worded as Android's own shell commands word them."""

import re
from collections import defaultdict

from taploop.practice.apps import APPS
from taploop.practice.shell import Failure, Shell
from tests.rig.android import NOTES, Phone

P = "android.permission."
RUNTIME = {  # Each with the API level that has it first.
    f"{P}CAMERA": 23,
    f"{P}ACCESS_FINE_LOCATION": 23,
    f"{P}ACCESS_COARSE_LOCATION": 23,
    f"{P}READ_EXTERNAL_STORAGE": 23,
    f"{P}READ_MEDIA_IMAGES": 33,
    f"{P}POST_NOTIFICATIONS": 33,
}
REQUESTED = [f"{P}INTERNET", *RUNTIME]
APK = b"PK\3\4" + bytes(70_000)
_execute = Shell._execute


class Android(Phone):
    """Notes is the app under test. `refuses` names the commands that the phone's maker forbids."""

    def __init__(self, sdk=34, *, installed=True, **options):
        super().__init__(**options)
        self.sdk, self.granted, self.refuses, self.ignores = sdk, set(), set(), set()
        self.commands = defaultdict(list)
        self.system.apps = {package: app for package, app in APPS.items() if installed or package != NOTES}

    def threw(self, command, exception):
        if self.sdk < 26:
            return Failure(f"Operation not allowed: java.lang.{exception}")
        heading = f"Exception occurred while executing{f' {command!r}' * (self.sdk >= 30)}:"
        return Failure(f"\n{heading}\njava.lang.{exception}\n\tat android.os.Binder.execTransact", 255)

    def about(self, package):
        stopped = str(package not in self.system.tasks).lower()
        held = [p for p in RUNTIME if p in self.granted or (self.sdk >= 29 and RUNTIME[p] <= self.sdk)]
        return "\n".join(
            [
                f"Packages:\n  Package [{package}] (4f2):\n    requested permissions:",
                *(f"      {p}{': restricted=true' * ('STORAGE' in p and self.sdk >= 29)}" for p in REQUESTED),
                f"    install permissions:\n      {P}INTERNET: granted=true",
                f"    User 0: ceDataInode=13 installed=true hidden=false stopped={stopped} notLaunched=false",
                "      runtime permissions:",
                *(f"        {p}: granted={str(p in self.granted).lower()}, flags=[ USER_SET ]" for p in held),
                "    User 10: ceDataInode=0 installed=true hidden=false stopped=true notLaunched=true",
            ]
        )


def execute(shell, words):
    """Stands in for `Shell._execute`."""
    phone, name = shell._phone, words[1] if len(words) > 1 else ""
    if not isinstance(phone, Android):
        return _execute(shell, words)
    phone.commands[name].append(words)
    if name in phone.refuses:
        raise phone.threw(name, "SecurityException: Neither user 2000 nor current process has the permission")
    if name in phone.ignores:
        if name == "clear":
            raise Failure("Failed", 0)
        return b""
    match words:
        case ["dumpsys", "package", package]:
            return (
                phone.about(package) if package in phone.system.apps else f"Unable to find package: {package}"
            )
        case ["pm", "install", *_, path]:
            if phone.files[path] != APK:
                raise Failure("Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse base.apk]", 0)
            phone.system.apps = APPS
            return "\tpkg: " * (phone.sdk < 26) + f"{path}\n" * (phone.sdk < 26) + "Success"
        case ["pm", "grant" | "revoke", _, permission]:
            if permission == f"{P}INTERNET":
                raise phone.threw(
                    name, f"SecurityException: {permission} is not a changeable permission type"
                )
            if RUNTIME[permission] > phone.sdk:
                raise phone.threw(name, f"IllegalArgumentException: Unknown permission: {permission}")
            (phone.granted.add if name == "grant" else phone.granted.discard)(permission)
            return b""
        case ["am", "start", "-W", "-a", "android.intent.action.VIEW", "-d", link, *rest]:
            intent = f"Intent {{ act=android.intent.action.VIEW dat={link} }}"
            if not re.match("notes://", link) or rest not in ([], ["-p", NOTES]):
                raise Failure(
                    f"Starting: {intent}\nError: Activity not started, unable to resolve {intent}", 0
                )
            warning = "Warning: Activity not started, its current task has been brought to the front\n"
            warning *= NOTES in phone.system.tasks
            shell._start(component := phone.system.component(NOTES))
            state = "LaunchState: COLD\n" * (phone.sdk >= 29)
            return f"Starting: {intent}\n{warning}Status: ok\n{state}Activity: {component}\nComplete"
    return _execute(shell, words)
