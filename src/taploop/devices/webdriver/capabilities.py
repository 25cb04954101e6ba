"""What to ask of Appium, from a file and from flags. No error quotes a value, since it may be a key."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from taploop.errors import InputError

STANDARD = (
    "platformName", "browserName", "browserVersion", "acceptInsecureCerts", "pageLoadStrategy", "proxy",
    "setWindowRect", "timeouts", "strictFileInteractability", "unhandledPromptBehavior", "webSocketUrl",
)  # fmt: skip
USUAL_DRIVERS = {"ios": "XCUITest", "android": "UiAutomator2"}
IDLE_SECONDS = 300
"""Appium's own 60 would end a session while a person decides, and none would bill a killed run for ever."""
MOST_BYTES = 1_000_000


def read_capabilities(file: Path | None, pairs: Sequence[str]) -> dict[str, Any]:
    given = _prefixed(_in_file(file) if file else {}) | _prefixed(dict(map(_pair, pairs)))
    platform = str(given.get("platformName")).lower()
    if platform not in USUAL_DRIVERS:
        raise InputError("Appium needs --capability platformName=iOS or Android, or a --capabilities file.")
    usual = {"appium:automationName": USUAL_DRIVERS[platform], "appium:newCommandTimeout": IDLE_SECONDS}
    return usual | given


def keys_in(capabilities: dict[str, Any]) -> Iterator[str]:
    """The values that give access to a cloud or a keychain."""
    for name, value in capabilities.items():
        if isinstance(value, dict):
            yield from keys_in(value)
        elif isinstance(value, str) and re.search("(?i)key$|token|password|secret", name):
            yield value


def _prefixed(capabilities: dict[str, Any]) -> dict[str, Any]:
    grouped = capabilities.pop("appium:options", {})
    if not isinstance(grouped, dict):
        raise InputError("The capability appium:options must be an object.")
    every = (*capabilities.items(), *grouped.items())
    return {name if ":" in name or name in STANDARD else f"appium:{name}": value for name, value in every}


def _in_file(file: Path) -> dict[str, Any]:
    try:
        with file.expanduser().open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the file of --capabilities ({error.strerror}).") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{file} is larger than the limit of 1 MB for capabilities.")
    if not isinstance(found := _json(data, str(file)), dict):
        raise InputError(f'{file} must hold one JSON object, such as {{"platformName": "iOS"}}.')
    return found


def _pair(text: str) -> tuple[str, Any]:
    """A number stays text, as a version such as 17.10 must. Appium converts those that it needs to."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and re.fullmatch(r"[\w:.-]+", name)):
        raise InputError("Write a capability as --capability NAME=VALUE.")
    is_json = value in ("true", "false") or value.startswith(("{", "["))
    return name, _json(value, f"The value of the capability {name}") if is_json else value


def _json(data: str | bytes, what: str) -> Any:
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise InputError(f"{what} is not JSON: {error}.") from None
    except (UnicodeError, RecursionError):
        raise InputError(f"{what} is not JSON.") from None
