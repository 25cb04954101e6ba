"""Web pages as a device. Playwright is loaded only when a page is opened."""

from taploop.devices.browser.device import BrowserDevice, borrow, open_url
from taploop.devices.chromium import launch, new_page

__all__ = ["BrowserDevice", "borrow", "launch", "new_page", "open_url"]
