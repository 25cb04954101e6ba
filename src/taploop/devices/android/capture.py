"""Screenshots."""

import re
from collections.abc import Iterator
from contextlib import suppress

from taploop.core.actions import Screenshot
from taploop.devices.android.link import Link, LinkError, ServerError, Unreached, ask
from taploop.devices.android.routes import Route, ServerRoute
from taploop.errors import ReadFailed

BLACK_BYTES = 100_000  # A black image packs smaller than this, so a larger one needs no decoding.


def capture(link: Link, route: Route) -> Screenshot:
    try:
        for shot in _shots(link, route):
            if shot and _shows_something(shot):
                return shot
    except LinkError as error:
        raise ReadFailed(f"The phone gave no screenshot ({error}): try again.") from None
    raise ReadFailed(
        "The phone gave a black screenshot or none, as for a protected screen: work from its text."
    )


def _shots(link: Link, route: Route) -> Iterator[Screenshot | None]:
    """Each way to get an image, quickest first."""
    if isinstance(route, ServerRoute):
        with suppress(Unreached, ServerError):
            yield route.screenshot()
    yield _screencap(link, "")
    displays = re.findall(r"^Display (\d+)", ask(link, "dumpsys SurfaceFlinger --display-id"), re.MULTILINE)
    if len(displays) > 1:  # A folded phone's default display may be the dark one.
        yield from (_screencap(link, f" -d {display}") for display in displays)


def _screencap(link: Link, options: str) -> Screenshot | None:
    # Some phones print a warning first.
    _, signature, rest = link.shell(f"screencap -p{options}").partition(b"\x89PNG\r\n\x1a\n")
    if signature and b"IEND" not in rest:
        raise ReadFailed("The phone's screenshot was cut short: try again.")
    return Screenshot(signature + rest) if signature else None


def _shows_something(shot: Screenshot) -> bool:
    try:
        return len(shot.data) > BLACK_BYTES or shot.image().convert("L").getbbox() is not None
    except OSError:
        raise ReadFailed("The phone's screenshot is damaged: try again.") from None
