"""Whether the app or site in front is one that the user named."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

_PORTS = {"http": 80, "https": 443}


def among(app: str, named: Iterable[str]) -> bool:
    """`app` is a package or an origin. A name is a package, a URL, or a host and its subdomains."""
    return bool(app) and any(app == name or _same_site(app, name) for name in named)


def is_launcher(app: str) -> bool:
    return "://" not in app and bool(re.search(r"launcher|trebuchet|springboard|\.home$", app))


def _same_site(origin: str, name: str) -> bool:
    try:
        here, there = urlsplit(origin), urlsplit(name if "://" in name else f"//{name}")
        port, asked_port = here.port or _PORTS.get(here.scheme), there.port or _PORTS.get(there.scheme)
    except ValueError:
        return False
    host, asked = ((url.hostname or "").removeprefix("www.") for url in (here, there))
    if not here.scheme or asked_port not in (None, port):
        return False
    if there.scheme:
        return (here.scheme, host) == (there.scheme, asked)
    # A bare public host means its https site; a development server has a port, an address or no dot.
    local = there.port or "." not in asked or asked.replace(".", "").isdigit()
    return bool(asked and (local or here.scheme == "https")) and f".{host}".endswith(f".{asked}")
