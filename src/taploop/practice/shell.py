"""The commands that the phone's shell knows."""

import hashlib
import re
from collections.abc import Callable
from datetime import UTC
from typing import TYPE_CHECKING

from taploop.practice import dumpsys, sh
from taploop.practice.data import KEYBOARD
from taploop.practice.inputs import Input, key_name
from taploop.practice.server import NULL_ROOT
from taploop.practice.system import LAUNCHER, SYSTEM_UI
from taploop.practice.widgets import to_xml

if TYPE_CHECKING:
    from taploop.practice.phone import PracticePhone

DISPLAYS_WARNING = b"[Warning] Multiple displays were found, but no display id was specified!\n"


class Failure(Exception):
    """What a command writes to its error stream, and its exit status."""

    def __init__(self, message: str, status: int = 1) -> None:
        self.output, self.status = f"{message}\n".encode() if message else b"", status


class Shell:
    def __init__(self, phone: "PracticePhone") -> None:
        self._phone = phone
        self._piped = b""

    def run(self, line: str) -> tuple[bytes, int]:
        """The output and the exit status of a command line."""
        try:
            commands, injections = sh.split(line)
        except ValueError as error:
            self._phone.injections.append(line)
            return f"/system/bin/sh: {error}\n".encode(), 1
        self._phone.injections += injections
        output, last, status, skipping = b"", b"", 0, False
        for command in commands:
            if command.after != "|":
                output, last = output + last, b""
                skipping = command.after == ("||" if status == 0 else "&&")
            if skipping:
                continue
            self._piped, words = last, [word.replace(sh.STATUS, str(status)) for word in command.words]
            try:
                answer, status = self._execute(words), 0
            except Failure as failure:
                answer, status = b"", failure.status
                output += b"" if "2>/dev/null" in command.redirects else failure.output
            last = answer if isinstance(answer, bytes) else f"{answer}\n".encode()
            if {">/dev/null", "1>/dev/null"} & set(command.redirects):
                last = b""
        return output + last, status

    def _execute(self, words: list[str]) -> str | bytes:
        phone, system = self._phone, self._phone.system
        match words:
            case ["toybox", _, *_]:
                return self._execute(words[1:])
            case ["echo", *rest]:
                return " ".join(rest)
            case ["true"]:
                return b""
            case ["grep", *options, pattern]:
                return self._grep(pattern, options)
            case ["cat", path]:
                return self._file("cat", path)
            case ["md5sum", path]:
                return f"{hashlib.md5(self._file('md5sum', path)).hexdigest()}  {path}"
            case ["rm", *paths]:
                return self._remove(paths)
            case ["date", *rest]:
                now = phone.now().replace(tzinfo=UTC)
                form = rest[-1][1:] if rest and rest[-1].startswith("+") else "%a %b %d %H:%M:%S %Z %Y"
                return now.strftime(form.replace("%s", str(int(now.timestamp()))))
            case ["getprop"]:
                return "\n".join(f"[{name}]: [{value}]" for name, value in phone.properties.items())
            case ["getprop", name]:
                return phone.properties.get(name, "")
            case ["wm", "size"]:
                return "Physical size: {}x{}".format(*system.natural_size)
            case ["wm", "dismiss-keyguard"]:
                system.locked &= system.has_pin
                return b""
            case ["settings", "get", _, name]:
                return phone.secure_settings.get(name, "null")
            case ["dumpsys", service, *_]:
                return self._dumpsys(service)
            case ["input", "touchscreen" | "keyboard", *rest] | ["input", *rest]:
                return self._input(rest)
            case ["uiautomator", "dump", *rest]:
                return self._dump(next((word for word in rest if word[:1] == "/"), "/sdcard/window_dump.xml"))
            case ["screencap", "-p", *display]:
                return self._screencap(default_display=display != ["-d", dumpsys.DISPLAYS[1]])
            case ["am", "start", *rest] if "-n" in rest[:-1]:
                return self._start(rest[rest.index("-n") + 1])
            case ["monkey", "-p", package, *_]:
                return self._start(system.component(package)) and "Events injected: 1"
            case ["am", "force-stop", package]:
                with phone.lock:
                    system.stop(package)
                return b""
            case ["cmd", "package", "query-activities" | "resolve-activity", *rest]:
                return self._activities(home="android.intent.category.HOME" in rest)
            case ["pm", "list", "packages", *_]:
                return "\n".join(f"package:{package}" for package in [*system.apps, KEYBOARD, SYSTEM_UI])
        phone.unknown_commands.append(" ".join(words))
        raise Failure(f"/system/bin/sh: {words[0]}: inaccessible or not found", 127)

    def _file(self, command: str, path: str) -> bytes:
        if path not in self._phone.files:
            raise Failure(f"{command}: {path}: No such file or directory")
        return self._phone.files[path]

    def _remove(self, paths: list[str]) -> bytes:
        for path in paths:
            if "-f" not in paths:
                self._file("rm", path)
            self._phone.files.pop(path, None)
        return b""

    def _grep(self, pattern: str, options: list[str]) -> bytes:
        if not any("E" in option for option in options):
            pattern = "|".join(map(re.escape, pattern.split(r"\|")))
        lines = [line for line in self._piped.splitlines(keepends=True) if re.search(pattern.encode(), line)]
        if not lines:
            raise Failure("")
        return b"".join(lines[:1] if "-m1" in "".join(options) else lines)

    def _input(self, words: list[str]) -> bytes:
        try:
            send = _gesture(words)
            with self._phone.acting() as user:
                send(user)
        except (PermissionError, ValueError) as error:
            kind = "SecurityException" if isinstance(error, PermissionError) else "IllegalArgumentException"
            message = (
                f"\nException occurred while executing '{''.join(words[:1])}':\njava.lang.{kind}: {error}"
            )
            raise Failure(message, 255) from None
        return b""

    def _dump(self, path: str) -> bytes:
        phone = self._phone
        with phone.reading() as system:
            if phone.server.running or phone.strikes("slot_taken") or phone.strikes("read_fails"):
                raise Failure("Killed", 137)
            if phone.strikes("never_idle"):
                raise Failure("ERROR: could not get idle state.", 0)
            if phone.strikes("dump_error_text"):
                raise Failure(NULL_ROOT, 0)
            if phone.strikes("empty_dump"):
                xml = to_xml([], system.rotation, stock=True)
            else:
                xml = system.dump(stock=True, stale=phone.strikes("stale_tree"))
        done = f"UI hierchary dumped to: {path}\n".encode()  # Misspelt on Android too.
        if path in ("/dev/tty", "/dev/stdout"):
            return xml + done
        phone.files[path] = xml
        return done

    def _screencap(self, *, default_display: bool) -> bytes:
        if not (image := self._phone.capture("PNG", default_display=default_display)):
            raise Failure("")
        return DISPLAYS_WARNING + image if self._phone.strikes("text_before_png") else image

    def _start(self, component: str) -> str:
        package, starting = component.partition("/")[0], f"Starting: Intent {{ cmp={component} }}"
        system = self._phone.system
        if package not in system.apps or component != system.component(package):
            raise Failure(f"{starting}\nError type 3\nError: Activity class {{{component}}} does not exist.")
        with self._phone.acting(injected=False) as user:
            user.launch(package)
        return starting

    def _activities(self, *, home: bool) -> str:
        system = self._phone.system
        found = [system.component(package) for package in system.apps if (package == LAUNCHER) == home]
        match = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true"
        entries = (f"  Activity #{n}:\n    {match}\n    {component}" for n, component in enumerate(found))
        return "\n".join([f"{len(found)} activities found:", *entries])

    def _dumpsys(self, service: str) -> str:
        with self._phone.lock:
            lines = dumpsys.report(service, self._phone.system)
        if lines is None:
            raise Failure(f"Can't find service: {service}", 0)
        return "\n".join(lines)


def _gesture(words: list[str]) -> Callable[[Input], object]:
    match words:
        case ["tap", x, y]:
            return lambda user: user.touch(_point(x, y))
        case ["swipe", x, y, to_x, to_y, *time]:
            return lambda user: user.touch(_point(x, y), _point(to_x, to_y), int(time[0]) if time else 300)
        case ["text", text, *_] if text.isascii():
            return lambda user: user.write(text.replace("%s", " "))
        case ["text", _, *_]:
            raise ValueError("Attempt to get length of null array")
        case ["keyevent", *keys] if keys:
            return lambda user: user.keys(*(key_name(key) for key in keys if not key.startswith("--")))
        case ["keycombination", *keys] if len(keys) > 1:
            return lambda user: user.keys("+".join(map(key_name, keys)))
    raise ValueError(f"Invalid arguments for command: {' '.join(words[:1])}")


def _point(x: str, y: str) -> tuple[int, int]:
    return int(float(x)), int(float(y))
