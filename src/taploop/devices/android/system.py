"""What Android's own services say about the phone. A missing line reads as "nothing wrong"."""

import re
from contextlib import suppress
from datetime import datetime

from taploop.devices.android.link import Link
from taploop.devices.android.routes import Route
from taploop.devices.calls import attempts
from taploop.errors import DeviceError
from taploop.screen.tree import Rect

_COMPONENT = r"([A-Za-z]\w*(?:\.\w+)+)/([\w.$]+)"


def keyboard_package(link: Link) -> str:
    found = re.search(_COMPONENT, link.output("settings get secure default_input_method"))
    return found[1] if found else ""


def has_accessibility_services(link: Link) -> bool:
    return bool(re.search(_COMPONENT, link.output("settings get secure enabled_accessibility_services")))


def launch_activities(link: Link) -> dict[str, str]:
    """The component that opens each package with a launcher icon."""
    query = "query-activities --brief -a android.intent.action.MAIN -c android.intent.category.LAUNCHER"
    found = re.findall(_COMPONENT, link.output(f"cmd package {query}"))
    # The first icon wins, but for the one that LeakCanary adds to debug builds.
    return {package: f"{package}/{name}" for package, name in reversed(found) if "leakcanary." not in name}


def upright_size(link: Link) -> tuple[int, int] | None:
    """The display's size before rotation. An override, listed last, wins."""
    sizes = re.findall(r"size: (\d+)x(\d+)", link.output("wm size"))
    return (int(sizes[-1][0]), int(sizes[-1][1])) if sizes else None


def focused_package(link: Link) -> str:
    """On the default display; empty unless an activity has the focus."""
    lines = link.output("dumpsys window | grep -E 'mCurrentFocus|Display: mDisplayId='")
    own = (part for part in lines.split("Display: ") if not re.match("mDisplayId=[1-9]", part))
    found = re.search(f"mCurrentFocus=.*?{_COMPONENT}", "".join(own))
    return found[1] if found else ""


def keyboard_shown(link: Link) -> bool | None:
    """None if Android does not say."""
    # Beside a hardware keyboard, as on many emulators, input is "shown" with no keys on the screen.
    state = link.output("dumpsys input_method | grep -E 'mInputShown|mIsInputViewShown'")
    if "mInputShown=" not in state:
        return None
    return "mInputShown=true" in state and "mIsInputViewShown=false" not in state


def keyboard_parts(link: Link) -> list[Rect]:
    """Where the keyboard takes touches, if Android says."""
    region = re.search(r"touchable region=SkRegion\((.+)\)", link.output("dumpsys window InputMethod"))
    parts = re.findall(r"\((\d+),(\d+),(\d+),(\d+)\)", region[1] if region else "")
    return [Rect(*map(int, part)) for part in parts]


def clock(link: Link) -> datetime:
    """This computer's, if the phone has no `date` that can be understood."""
    words = link.output("date +%Y-%m-%dT%H:%M:%S%z").split()
    with suppress(ValueError, IndexError):
        return datetime.fromisoformat(words[-1])
    return datetime.now().astimezone()


def wake(link: Link) -> bool:
    """Turn the screen on, and pass a lock screen that asks for nothing. True if there was anything to do."""
    asleep, locked = _lock_state(link)
    if not (asleep or locked):
        return False
    if asleep:
        Route(link).press("Wake")
    for _ in attempts(3, every=0.1):
        asleep, locked = _lock_state(link)
        if not (asleep or locked):
            return True
        if locked and _asks_for_pin(link):
            break
        if not asleep:
            link.shell("wm dismiss-keyguard")
    if locked:
        raise DeviceError("The phone is locked: unlock it, and turn on Stay awake in Developer options.")
    raise DeviceError("The phone's screen is off and did not wake: press its power button.")


def _lock_state(link: Link) -> tuple[bool, bool]:
    policy = link.output("dumpsys window policy")
    asleep = re.search(r"\bscreenState=(SCREEN_STATE_OFF|0)|INTERACTIVE_STATE_SLEEP|\bmAwake=false", policy)
    # A call or an alarm "occludes" the lock screen, and can be used without unlocking.
    locked = re.search(r"\bshowing=true", policy) and not re.search(r"\boccluded=true", policy)
    return bool(asleep), bool(locked)


def _asks_for_pin(link: Link) -> bool:
    """Or for a pattern, a password or a finger."""
    return bool(re.search(r"\(current\).*\bdeviceLocked=1", link.output("dumpsys trust")))
