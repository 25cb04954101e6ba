"""The lines of `dumpsys` that automation tools look for."""

from taploop.practice.data import KEYBOARD
from taploop.practice.system import SYSTEM_UI, System

DISPLAYS = ("4619827259835644672", "4619827551948147201")


def report(service: str, system: System) -> list[str] | None:
    """None for a service that the phone lacks."""
    match service:
        case "window":
            return _windows(system)
        case "activity":
            return [f"  topResumedActivity={_activity(system)}"]
        case "power":
            return [f"  mWakefulness={'Awake' if system.awake else 'Asleep'}"]
        case "input_method":
            return [f"  mInputShown={_java(system.keyboard)}"]
        case "SurfaceFlinger":
            displays = DISPLAYS if system.folded else DISPLAYS[:1]
            return [f"Display {name} (HWC display {port}): port={port}" for port, name in enumerate(displays)]
    return None


def _windows(system: System) -> list[str]:
    special = {SYSTEM_UI: "NotificationShade", "android": f"Application Error: {system.package}"}
    focus = special.get(system.front) or system.component(system.front)
    keyboards = [window.root.box for window in system.windows() if window.package == KEYBOARD]
    return [
        f"  mCurrentFocus=Window{{5c3e1a7 u0 {focus}}}",
        f"  mFocusedApp={_activity(system)}",
        f"  mAwake={_java(system.awake)} mScreenOnFully={_java(system.awake)}",
        f"  mDreamingLockscreen={_java(system.locked)}",
        f"  isKeyguardShowing={_java(system.locked)}",
        f"  mRotation={system.rotation}",
        "  KeyguardServiceDelegate",
        f"    showing={_java(system.locked)}",
        "    occluded=false",
        f"    secure={_java(system.has_pin)}",
        f"    screenState=SCREEN_STATE_{'ON' if system.awake else 'OFF'}",
        *("  touchable region=SkRegion(({},{},{},{}))".format(*box) for box in keyboards),
    ]


def _activity(system: System) -> str:
    return f"ActivityRecord{{8d1f2c0 u0 {system.component(system.package)} t12}}"


def _java(flag: bool) -> str:
    return str(flag).lower()
