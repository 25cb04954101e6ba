"""Do tasks on a phone or a web page from a sentence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from taploop.errors import CannotTell, DeviceError, InputError, ServiceError, TaploopError

if TYPE_CHECKING:
    from taploop.core.result import Result
    from taploop.looking import judge, look
    from taploop.phone import Phone, connect
    from taploop.screen.view import Candidate, View

__all__ = [
    "Candidate",
    "CannotTell",
    "DeviceError",
    "InputError",
    "Phone",
    "Result",
    "ServiceError",
    "TaploopError",
    "View",
    "connect",
    "judge",
    "look",
]

# Loaded on first use, so that `taploop --help` and unrelated pytest runs pay nothing for them.
_HOMES = {
    "Candidate": "screen.view",
    "Phone": "phone",
    "Result": "core.result",
    "View": "screen.view",
    "connect": "phone",
    "judge": "looking",
    "look": "looking",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'taploop' has no attribute {name!r}")
    return getattr(import_module(f"taploop.{_HOMES[name]}"), name)
