"""The connection to a phone: its shell, and uiautomator2's server. No call is ever repeated."""

import re
from dataclasses import dataclass
from typing import Any, Protocol

from taploop.devices.calls import LinkError, NoReply, Unsupported
from taploop.errors import DeviceError

METHOD_NOT_FOUND, INVALID_PARAMS = -32601, -32602
SLOT_TAKEN = (
    "Another automation tool holds the phone's one UiAutomation slot: "
    "stop it (Appium, Maestro, a test run, a layout inspector) or restart the phone."
)


@dataclass(frozen=True, slots=True)
class Attached:
    serial: str
    state: str
    """As adb words it: `device` when usable, else `unauthorized`, `offline` and so on."""
    model: str = ""

    @property
    def problem(self) -> str:
        """Why it cannot be used and what to do; empty if it can."""
        match self.state:
            case "device":
                return ""
            case "unauthorized" | "authorizing":
                advice = 'has not authorised this computer: unlock it and accept "Allow USB debugging?"'
            case "offline" | "connecting":
                advice = "is offline: plug it in again, or run `adb reconnect offline`"
            case "no":  # "no permissions", followed by advice
                advice = "may not be opened by this user: add a udev rule for it and join the plugdev group"
            case _:
                advice = f"is in {self.state} mode: start Android on it"
        return f"The phone {self.serial} {advice}."


class SlotTaken(DeviceError):
    def __init__(self) -> None:
        super().__init__(SLOT_TAKEN)


class ServerError(NoReply):
    """The server answered with a Java exception."""

    def __init__(self, report: str) -> None:
        # The rest of the report may echo the call's arguments.
        found = re.search(r"\b(?:[a-z]\w*\.)+\w*(?:Exception|Error)\b", report)
        self.kind = found[0] if found else ""
        super().__init__(f"its automation server failed with {self.kind or 'an error'}")


def rpc_error(code: object, message: object, data: object) -> LinkError:
    """What the error object of a JSON-RPC reply stands for."""
    if code in (METHOD_NOT_FOUND, INVALID_PARAMS) or "method not found" in str(message).lower():
        return Unsupported("its automation server lacks that method")
    return ServerError(data["exceptionTypeName"] if isinstance(data, dict) else f"{message} {data}")


def start_error(complaint: str) -> DeviceError:
    """What a server that did not start means by what it printed."""
    if "already registered" in complaint:
        return SlotTaken()
    return Unsupported(f"it did not start: {ServerError(complaint).kind or 'no answer'}")


class Link(Protocol):
    name: str

    def shell(self, command: str, stdin: bytes = b"", seconds: float = 0) -> bytes: ...

    def output(self, command: str, stdin: bytes = b"", seconds: float = 0) -> str:
        return self.shell(command, stdin, seconds).decode(errors="replace")

    def push(self, content: bytes, path: str) -> None: ...

    def rpc(self, method: str, params: list[Any]) -> Any: ...

    def start_server(self) -> None:
        """Start it unless it answers already. Raises `Unsupported` if it cannot run on this phone."""

    def stop_server(self) -> None:
        """Stop it, if this link started it."""
        return

    def close(self) -> None:
        self.stop_server()
