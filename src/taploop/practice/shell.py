"""The phone's shell, with the commands that taploop, adbutils and uiautomator2 send."""

import hashlib
import re
import time
from collections.abc import Callable
from datetime import UTC

from taploop.practice.data import KEYBOARD
from taploop.practice.inputs import LONG_PRESS_MS, Input, key_name
from taploop.practice.server import NULL_ROOT, Server
from taploop.practice.simulation import Simulation
from taploop.practice.system import CAST_DISPLAY, LAUNCHER, SYSTEM_UI, System

TOKEN = re.compile(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^ \t\n;|'"\\])+|[^ \t]""", re.DOTALL)
"""A word, an operator, or a quote that is never closed."""
PIECE = re.compile(r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|([^'"\\]+)""", re.DOTALL)
SPECIAL = re.compile(r"[$`*?\[\]{}()<>&]|^[~#]")
DISPLAYS = ("4619827259835644672", "4619827551948147201")
DISPLAYS_WARNING = b"[Warning] Multiple displays were found, but no display id was specified!\n"


class Failure(Exception):
    """What a command writes to its error stream, and its exit status."""

    def __init__(self, message: str, status: int = 1) -> None:
        self.output, self.status = f"{message}\n".encode() if message else b"", status


class Shell:
    """Knows quoting, `;`, `|`, `echo $?` and `read`. Other syntax stays text, and counts as an injection."""

    def __init__(self, phone: Simulation, server: Server, read_line: Callable[[], bytes]) -> None:
        self._phone, self._server, self._read_line = phone, server, read_line
        self._variables: dict[str, str] = {'"$EPOCHREALTIME"': f"{time.time():.6f}"}
        """Each value, by the quoted word that expands to it."""
        self._stdout, self._status = b"", 0

    def run(self, line: str) -> tuple[bytes, int]:
        """The output and the exit status of a command line."""
        self._phone.write_log("adbd", f"adbd service requested '{line}'")
        tokens = TOKEN.findall(line)
        if {"'", '"', "\\"} & set(tokens):
            self._phone.injections.append(line)
            return b"/system/bin/sh: no closing quote\n", 1
        output, words = b"", list[str]()
        for token in [*tokens, ";"]:
            if token not in (";", "|", "\n"):
                words.append(self._unquote(token, expands_status=words[:1] == ["echo"]))
                continue
            try:
                if words:
                    answer, self._status = self._execute(words), 0
                    self._stdout = answer if isinstance(answer, bytes) else f"{answer}\n".encode()
            except Failure as failure:
                output, self._stdout, self._status = output + failure.output, b"", failure.status
            if token != "|":
                output, self._stdout = output + self._stdout, b""
            words = []
        return output, self._status

    def _unquote(self, word: str, *, expands_status: bool) -> str:
        if word in self._variables:
            return self._variables[word]
        text, injected = "", False
        for single, double, escaped, bare in PIECE.findall(word):
            if expands_status:
                double, bare = (part.replace("$?", str(self._status)) for part in (double, bare))
            injected |= bool(SPECIAL.search(bare) or re.search("[$`]", re.sub(r"(?s)\\.", "", double)))
            text += single + re.sub(r'\\([$`"\\])|\\\n', r"\1", double) + escaped.strip("\n") + bare
        if injected:
            self._phone.injections.append(word)
        return text

    def _execute(self, words: list[str]) -> str | bytes:
        phone, system = self._phone, self._phone.system
        match words:
            case ["toybox", _, *_]:
                return self._execute(words[1:])
            case ["echo", *rest]:
                return " ".join(rest)
            case ["grep", *options, pattern]:
                return self._grep((pattern if "-E" in options else re.escape(pattern)).encode())
            case ["cat", path]:
                if path not in phone.files:
                    raise Failure(f"cat: {path}: No such file or directory")
                return phone.files[path]
            case ["IFS=", "read", "-r", name]:
                self._variables[f'"${name}"'] = self._read_line().decode().removesuffix("\n")
            case ["md5sum", *paths]:
                files = {path: phone.files[path] for path in paths if path in phone.files}
                return "\n".join(f"{hashlib.md5(file).hexdigest()}  {path}" for path, file in files.items())
            case ["rm", *paths]:
                for path in paths:
                    phone.files.pop(path, None)
            case ["date", *rest]:
                form = rest[-1][1:] if rest and rest[-1].startswith("+") else "%a %b %d %H:%M:%S %Z %Y"
                return system.now().replace(tzinfo=UTC).strftime(form)
            case ["getprop", "ro.serialno"]:
                return phone.serial_number
            case ["getprop", name]:
                return phone.properties.get(name, "")
            case ["getprop"]:
                return "\n".join(f"[{name}]: [{value}]" for name, value in sorted(phone.properties.items()))
            case ["setprop", name, value]:
                if not name.startswith("log.tag.") or phone.strikes("setprop_refused"):
                    raise Failure(f"Failed to set property '{name}' to '{value}'.")
                with phone.lock:
                    phone.properties[name] = value
            case ["pidof", *packages]:
                return " ".join(str(4000 + at) for at, app in enumerate(system.apps) if app in packages)
            case ["logcat", "-d", *_]:
                return "\n".join(list(phone.log))
            case ["wm", "size"]:
                return "Physical size: {}x{}".format(*system.natural_size)
            case ["wm", "dismiss-keyguard"]:
                system.locked &= system.has_pin
            case ["settings", "get", _, name]:
                return phone.secure_settings.get(name, "null")
            case ["settings", "put" | "delete", _, name, *value]:
                phone.secure_settings[name] = "".join(value) or "null"
                system.rotation = int(phone.secure_settings.get("user_rotation") == "1")
            case ["dumpsys", "package", name] if name in system.apps:
                return f"  Package [{name}]:\n    User 0: stopped={str(name not in system.tasks).lower()}"
            case ["pm", "clear", "com.example.notes" | "com.google.android.contacts" as package]:
                getattr(phone, package.rpartition(".")[2]).clear()
                return self._execute(["am", "force-stop", package]) or "Success"
            case ["dumpsys", service, *_]:
                with phone.lock:
                    return "\n".join(_dumpsys(service, system))
            case ["input", *rest]:
                self._input(rest)
            case ["uiautomator", "dump", *rest]:
                return self._dump(next((word for word in rest if word[:1] == "/"), "/sdcard/window_dump.xml"))
            case ["screencap", "-p", *display]:
                image = phone.capture("PNG", default_display=display != ["-d", DISPLAYS[1]])
                return DISPLAYS_WARNING + image if phone.strikes("text_before_png") else image
            case ["am", "start", *rest] if "-n" in rest[:-1]:
                system.stop(rest[rest.index("-n") + 1].partition("/")[0] * ("-S" in rest))
                return self._start(rest[rest.index("-n") + 1]) + "\nStatus: ok\nComplete" * ("-W" in rest)
            case ["monkey", "-p", package, *_]:
                return self._start(system.component(package)) and "Events injected: 1"
            case ["am", "force-stop", package]:
                with phone.lock:
                    system.stop(package)
            case ["cmd", "package", "query-activities", *_]:
                return self._activities()
            case ["cmd", "statusbar", "expand-notifications" | "collapse" as command]:
                with phone.acting(injected=False) as user:
                    user.status_bar(command)
            case ["pm", "list", "packages", *_]:
                return "\n".join(f"package:{package}" for package in [*system.apps, KEYBOARD, SYSTEM_UI])
            case _:
                phone.unknown_commands.append(" ".join(words))
                raise Failure(f"/system/bin/sh: {words[0]}: inaccessible or not found", 127)
        return b""

    def _grep(self, pattern: bytes) -> bytes:
        if not (lines := [line for line in self._stdout.splitlines(True) if re.search(pattern, line)]):
            raise Failure("")
        return b"".join(lines)

    def _input(self, words: list[str]) -> None:
        try:
            with self._phone.acting() as user:
                _send(user, words)
        except (PermissionError, ValueError) as error:
            kind = "SecurityException" if isinstance(error, PermissionError) else "IllegalArgumentException"
            heading = f"Exception occurred while executing '{''.join(words[:1])}':"
            raise Failure(f"\n{heading}\njava.lang.{kind}: {error}", 255) from None

    def _dump(self, path: str) -> bytes:
        phone = self._phone
        with phone.reading():
            if self._server.running or phone.strikes("slot_taken") or phone.strikes("read_fails"):
                raise Failure("Killed", 137)
            if phone.strikes("never_idle"):
                raise Failure("ERROR: could not get idle state.", 0)
            if phone.strikes("dump_error_text"):
                raise Failure(NULL_ROOT, 0)
            xml = phone.dump(stock=True)
        done = f"UI hierchary dumped to: {path}\n".encode()  # Misspelt on Android too.
        if path in ("/dev/tty", "/dev/stdout"):
            return xml + done
        phone.files[path] = xml
        return done

    def _start(self, component: str) -> str:
        package, starting = component.partition("/")[0], f"Starting: Intent {{ cmp={component} }}"
        system = self._phone.system
        if package not in system.apps or component != system.component(package):
            raise Failure(f"{starting}\nError type 3\nError: Activity class {{{component}}} does not exist.")
        with self._phone.acting(injected=False) as user:
            user.launch(package)
        return starting

    def _activities(self) -> str:
        system = self._phone.system
        found = [system.component(package) for package in system.apps if package != LAUNCHER]
        match = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true"
        entries = (f"  Activity #{n}:\n    {match}\n    {component}" for n, component in enumerate(found))
        return "\n".join([f"{len(found)} activities found:", *entries])


def _dumpsys(service: str, system: System) -> list[str]:
    """The lines that automation tools look for."""
    activity = f"ActivityRecord{{8d1f2c0 u0 {system.component(system.package)} t12}}"
    match service:
        case "activity":
            return [f"  topResumedActivity={activity}"]
        case "trust":
            locked = int(system.locked and system.has_pin)
            return [f' User "Owner" (id=0, flags=0x4c13) (current): trustManaged=0, deviceLocked={locked}']
        case "power":
            return [f"  mWakefulness={'Awake' if system.awake else 'Asleep'}"]
        case "input_method":
            return [f"  mInputShown={str(system.keyboard).lower()}"]
        case "SurfaceFlinger":
            displays = DISPLAYS if system.folded else DISPLAYS[:1]
            return [f"Display {name} (HWC display {port}): port={port}" for port, name in enumerate(displays)]
        case "window":
            special = {SYSTEM_UI: "NotificationShade", "android": f"Application Error: {system.package}"}
            focus = special.get(system.front) or system.component(system.front)
            awake, showing = str(system.awake).lower(), str(system.locked).lower()
            keyboards = [window.root.box for window in system.windows() if window.package == KEYBOARD]
            return [
                *(_focus(CAST_DISPLAY, system.component(system.cast)) if system.cast else []),
                *_focus(0, focus),
                f"  mFocusedApp={activity}",
                f"  mAwake={awake} mScreenOnFully={awake}",
                "  KeyguardServiceDelegate",
                f"    showing={showing}",
                "    occluded=false",
                f"    screenState=SCREEN_STATE_{'ON' if system.awake else 'OFF'}",
                *("  touchable region=SkRegion(({},{},{},{}))".format(*box) for box in keyboards),
            ]
    raise Failure(f"Can't find service: {service}", 0)


def _focus(display: int, window: str) -> list[str]:
    return [f"  Display: mDisplayId={display} (organized)", f"  mCurrentFocus=Window{{5c3e1a7 u0 {window}}}"]


def _send(user: Input, words: list[str]) -> None:
    match words:
        case ["tap", x, y]:
            user.touch(_point(x, y))
        case ["swipe", x, y, to_x, to_y, *ms]:
            user.touch(_point(x, y), _point(to_x, to_y), int(ms[0]) if ms else 300)
        case ["draganddrop", x, y, to_x, to_y, *_]:
            user.touch(_point(x, y), _point(to_x, to_y), LONG_PRESS_MS, holds=True)
        case ["text", text, *_] if text.isascii():
            user.write(text.replace("%s", " "))
        case ["text", _, *_]:
            raise ValueError("Attempt to get length of null array")
        case ["keyevent", *keys] if keys:
            user.keys(*(key_name(key) for key in keys if not key.startswith("--")))
        case ["keycombination", *keys] if len(keys) > 1:
            user.keys("+".join(map(key_name, keys)))
        case _:
            raise ValueError(f"Invalid arguments for command: {' '.join(words[:1])}")


def _point(x: str, y: str) -> tuple[int, int]:
    return int(float(x)), int(float(y))
