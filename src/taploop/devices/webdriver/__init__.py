"""iPhones and Android phones, local or rented, through an Appium server."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from taploop.devices.webdriver.capabilities import USUAL_DRIVERS, read_capabilities
from taploop.devices.webdriver.device import WebDriverDevice
from taploop.devices.webdriver.session import Session
from taploop.devices.webdriver.uiautomator2 import UiAutomator2Device
from taploop.devices.webdriver.xcuitest import XCUITestDevice
from taploop.errors import InputError

__all__ = ["WebDriverDevice", "borrow_session", "open_appium"]

DRIVERS = {"xcuitest": XCUITestDevice, "uiautomator2": UiAutomator2Device}


def open_appium(address: str, file: Path | None = None, pairs: Sequence[str] = ()) -> WebDriverDevice:
    """A new session, which ends with the device. `pairs` are NAME=VALUE, and win over the file."""
    capabilities = read_capabilities(file, pairs)
    kind = _device_for(capabilities["appium:automationName"])
    url = address.removeprefix("appium+") if address.startswith("appium+") else ""
    return kind(Session.open(url, capabilities))


def borrow_session(driver: Any) -> WebDriverDevice:
    """The session of an Appium-Python-Client driver, which stays open."""
    given = {name.removeprefix("appium:"): value for name, value in driver.capabilities.items()}
    usual = USUAL_DRIVERS.get(str(given.get("platformName")).lower())  # A cloud may not name the driver.
    return _device_for(given.get("automationName") or usual)(Session.of(driver))


def _device_for(driver: object) -> type[WebDriverDevice]:
    if kind := DRIVERS.get(str(driver).lower()):
        return kind
    raise InputError(f"The capability automationName must be XCUITest or UiAutomator2, not {driver}.")
