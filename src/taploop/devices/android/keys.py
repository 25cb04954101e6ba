"""Android's key codes."""

from string import ascii_uppercase, digits

from taploop.devices.calls import Unsupported

CODES = {
    "Unknown": 0, "Back": 4, "HomeScreen": 3, "Recents": 187, "Wake": 224,
    "Enter": 66, "Escape": 111, "Tab": 61, "Space": 62, "Backspace": 67, "Delete": 112,
    "ArrowUp": 19, "ArrowDown": 20, "ArrowLeft": 21, "ArrowRight": 22,
    "PageUp": 92, "PageDown": 93, "Home": 122, "End": 123,
    "VolumeUp": 24, "VolumeDown": 25, "VolumeMute": 164,
    "Control": 113, "Alt": 57, "Shift": 59, "Meta": 117,
    **{digit: 7 + at for at, digit in enumerate(digits)},
    **{letter: 29 + at for at, letter in enumerate(ascii_uppercase)},
    **{f"F{number}": 130 + number for number in range(1, 13)},
}  # fmt: skip
META_STATES = {"Shift": 0x1, "Alt": 0x2, "Control": 0x1000, "Meta": 0x10000}


def key_code(keys: str) -> tuple[int, int]:
    """The code and the meta state of a key after any modifiers, as in `Control+A`."""
    *held, key = keys.split("+")
    if key not in CODES:
        raise Unsupported(f"it has no {keys} key")
    return CODES[key], sum(META_STATES[each] for each in held)
