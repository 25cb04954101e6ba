"""taploop on the Appium stand-ins."""

from contextlib import contextmanager

import taploop
from tests.appium.iphone import IPhone
from tests.appium.xcuitest import XCUITest


def flags(server):
    return "-d", f"appium+{server.url}", "--capability", f"platformName={server.platform}"


def connect(server, *capabilities, **settings):
    pairs = f"platformName={server.platform}", *capabilities
    return taploop.connect(f"appium+{server.url}", capability=pairs, **settings)


@contextmanager
def iphone(app=None, *, simulator=False, masks=True, **settings):
    """Yields the connected phone and the server, whose `phone` is the iPhone."""
    with XCUITest(IPhone(simulator=simulator), masks=masks) as server:
        with connect(server, *[f"bundleId={app}"] * bool(app), **settings) as phone:
            yield phone, server
        assert not server.ignored


def sent(server, route):
    return [request for request in server.requests if request.path.endswith(route)]
