"""The screen's image. One in which the app is black, as Android draws a secure window, is no image."""

import base64
import math
import re
from collections.abc import Iterator
from contextlib import suppress

from taploop.core.actions import Screenshot
from taploop.devices.android.link import Link, ServerError
from taploop.devices.calls import LinkError, Unreached
from taploop.errors import ReadFailed
from taploop.screen.tree import Rect, Screen
from taploop.screen.windows import keys_of

BARS = 0.065
"""The share of the longer side that a status or navigation bar lights. The stock dump lists neither."""
NOISE = 8
"""Grey levels that compression can add to black. A dark theme's background has 18."""
BLOCK = 16
"""A JPEG spreads a lit pixel this far."""


def capture(link: Link, screen: Screen | None, *, server: bool) -> Screenshot:
    """`screen` is the last read, which says where the keyboard and other apps' windows are."""
    try:
        for data in _images(link, server, screen):
            if data and _shows_app(Screenshot(data), screen):
                return Screenshot(data)
    except LinkError as error:
        raise ReadFailed(f"The phone gave no screenshot ({error}): try again.") from None
    except OSError:
        raise ReadFailed("The phone's screenshot is damaged: try again.") from None
    raise ReadFailed(
        "The phone gave a black screenshot or none, as for a protected screen: work from its text."
    )


def _shows_app(screenshot: Screenshot, screen: Screen | None) -> bool:
    image = screenshot.image()
    image.draft("L", image.size)  # A JPEG's colours need no decoding.
    grey, (width, height) = image.convert("L"), image.size
    if screen:
        scale = width / screen.size[0]
        for box in _overlays(screen):
            left, top, right, bottom = (round(edge * scale) for edge in box)
            grey.paste(0, (left - BLOCK, top - BLOCK, right + BLOCK, bottom + BLOCK))
    bar = round(max(width, height) * BARS)
    side = bar if width > height else 0
    return any(grey.crop((side, bar, max(side, width - side), max(bar, height - bar))).histogram()[NOISE:])


def _overlays(screen: Screen) -> Iterator[Rect]:
    """What is drawn over the app in front: the keyboard, and bars, handles and bubbles."""
    for window in screen.windows:
        if window.kind == "keyboard":
            yield from filter(None, [keys_of(window.root, screen.size)])
        elif window.app != screen.app and window.root.bounds.area < screen.size[0] * screen.size[1] / 5:
            yield window.root.bounds


def _images(link: Link, server: bool, screen: Screen | None) -> Iterator[bytes]:
    """Each way to get an image, quickest first. A protected screen gives no bytes."""
    if server:
        with suppress(Unreached, ServerError, ValueError):
            yield base64.b64decode(link.rpc("takeScreenshot", [1, 80]) or "")
    yield _screencap(link, "")
    displays = re.findall(r"^Display (\d+)", link.output("dumpsys SurfaceFlinger --display-id"), re.MULTILINE)
    # A folded phone's first display may be the dark one. A display of another size shows another app.
    for display in displays if len(displays) > 1 else ():
        if (data := _screencap(link, f" -d {display}")) and (not screen or _same_shape(data, screen)):
            yield data


def _same_shape(data: bytes, screen: Screen) -> bool:
    width, height = Screenshot(data).image().size
    return math.isclose(width / height, screen.size[0] / screen.size[1], rel_tol=0.02)


def _screencap(link: Link, options: str) -> bytes:
    # Some phones print a warning first.
    _, signature, rest = link.shell(f"screencap -p{options}").partition(b"\x89PNG\r\n\x1a\n")
    if signature and b"IEND" not in rest:
        raise ReadFailed("The phone's screenshot was cut short: try again.")
    return signature + rest
