"""Printing. Whatever a screen, a model or a user wrote stays text: no markup and no escape codes."""

import json
import re
from typing import Any

from rich.console import Console
from rich.text import Text

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
json_printed = False
"""`--json` promises one object, so a failure prints its own only if the command has not."""


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def plain(text: object, style: str = "") -> Text:
    return Text(_CONTROL.sub(lambda found: repr(found[0])[1:-1], str(text)), style)


def say(*parts: Text) -> None:
    """One line of progress."""
    console(stderr=True).print(*parts)


def complain(message: str) -> None:
    say(plain("error:", "bold red"), plain(message))


def print_json(value: Any) -> None:
    global json_printed
    text, json_printed = json.dumps(value, default=str), True
    print(text, flush=True)
