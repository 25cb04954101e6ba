"""The phone's log: reading an app's errors, and silencing the tags under which tools write typed text."""

import re
import shlex

from taploop.devices.android.link import Link

TAGS = (
    "UiObject",  # The text to set.
    "UiObject2",
    "QueryController",  # Whole nodes, with their text.
    "ByMatcher",
    "AccessibilityNodeInfoDumper",  # Hidden nodes, in the stock dump too.
    "uidumper",  # Toasts and the clipboard.
    "UIAutomatorStub",  # Each request, in a server that the user started.
    "Input",  # Each key of `input text`, on older phones.
)
SILENT = "S"
_LINE = re.compile(r"^ *(\d+\.\d+) +(\d+) +\d+ ([EF]) (.*?) *: (.*)", re.MULTILINE)
_CRASH = re.compile(r"(?:^Process: |^ANR in |>>> )([\w.]+)(?:\S*, PID: (\d+))?", re.MULTILINE)
"""How Android names the app in a Java crash, a hang and a native crash."""


def errors(link: Link, apps: list[str], seconds: float) -> list[tuple[float, str, str]]:
    """What these apps logged as errors in the last `seconds`, and their crashes. No other app's lines."""
    output = link.output(f"""pidof {shlex.join(apps)}; echo "$EPOCHREALTIME"; logcat -d -v epoch '*:E'""")
    if not (head := re.search(r"(?m)(?:^([\d ]*)\n)?^(\d+\.\d+)$", output)):
        return []
    now, messages = float(head[2]), dict[tuple[str, str, str], tuple[float, list[str]]]()
    for at, pid, level, tag, text in _LINE.findall(output):
        if (age := now - float(at)) <= seconds:  # A message's lines share a time, except in a native crash.
            messages.setdefault((pid, tag, at if level == "E" else ""), (age, [f"{tag}:"]))[1].append(text)
    found = [(pid, age, "\n".join(lines)) for (pid, _, _), (age, lines) in messages.items()]
    crashes = {text: pid for *_, text in found for app, pid in _CRASH.findall(text) if app in apps}
    own = (m[1:] for m in found if m[2] in crashes or m[0] in (*(head[1] or "").split(), *crashes.values()))
    return [(age, "crash" if text in crashes else "error", text) for age, text in own]


def levels(link: Link) -> dict[str, str]:
    """Each tag's level; empty where it has the phone's default."""
    found = dict(re.findall(r"\[log\.tag\.(\w+)\]: \[(.*)\]", link.output("getprop | grep log.tag.")))
    return {tag: found.get(tag, "") for tag in TAGS}


def set_levels(link: Link, wanted: dict[str, str]) -> None:
    link.shell("; ".join(f"setprop log.tag.{tag} {shlex.quote(level)}" for tag, level in wanted.items()))


def silence(link: Link) -> None:
    set_levels(link, dict.fromkeys(TAGS, SILENT))


def is_silent(link: Link) -> bool:
    return set(levels(link).values()) == {SILENT}
