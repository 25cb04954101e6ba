"""Android phones, through adb or in process. adb's libraries load only when a real phone is asked for."""

from typing import TYPE_CHECKING

from taploop.devices.android.device import AndroidDevice
from taploop.devices.android.link import Attached

if TYPE_CHECKING:
    from taploop.practice import PracticePhone

__all__ = ["AndroidDevice", "Attached", "list_devices", "open_android", "open_practice"]


def list_devices() -> list[Attached]:
    """Every phone that adb knows of, usable or not."""
    from taploop.devices.android import adb

    return adb.attached()


def open_android(serial: str | None = None, *, server: bool = True) -> AndroidDevice:
    """The phone with this serial, else `ANDROID_SERIAL`'s, else the only usable one.

    With `server=False` nothing is started on the phone, and slow plain adb commands do the work.
    """
    from taploop.devices.android import adb

    return AndroidDevice(adb.AdbLink(adb.choose(serial)), server=server)


def open_practice(phone: "PracticePhone | None" = None, *, server: bool = True) -> AndroidDevice:
    """The simulated phone, with no adb in between."""
    from taploop.devices.android.practice import PracticeLink

    return AndroidDevice(PracticeLink(phone), server=server)
