"""A bare WebDriver client, for the stand-ins' own tests."""

import http.client
import json
from contextlib import closing
from urllib.parse import urlsplit

from tests.appium.wire import ELEMENT


def finger(start, end=None, hold=50):
    moves = [{"type": "pointerMove", "duration": 300, "x": end[0], "y": end[1]}] if end else []
    first = {"type": "pointerMove", "duration": 0, "x": start[0], "y": start[1]}
    items = [
        first,
        {"type": "pointerDown"},
        {"type": "pause", "duration": hold},
        *moves,
        {"type": "pointerUp"},
    ]
    return {"actions": [{"type": "pointer", "id": "finger", "actions": items}]}


class Client:
    """A call gives the reply's value, or the W3C name of its error. `replies` keeps each one whole."""

    def __init__(self, url):
        self.url, self.session, self.headers, self.replies = urlsplit(url), "none", {}, []

    def __call__(self, method, path, body=None):
        whole = path if path.startswith("/") else f"/session/{self.session}/{path}".rstrip("/")
        headers = {"Content-Type": "application/json", **self.headers}
        with closing(http.client.HTTPConnection(self.url.netloc)) as connection:
            connection.request(
                method, self.url.path + whole, None if body is None else json.dumps(body), headers
            )
            reply = connection.getresponse()
            data = reply.read()
        value = json.loads(data)["value"] if data.startswith(b"{") else data.decode()
        self.replies.append((f"{method} {path} {body}", reply.status, value))
        return value["error"] if isinstance(value, dict) and "error" in value else value

    def start(self, capabilities):
        reply = self("POST", "/session", {"capabilities": {"alwaysMatch": capabilities}})
        if isinstance(reply, dict):
            self.session = reply["sessionId"]
        return reply

    def mobile(self, method, /, **given):
        return self("POST", "execute/sync", {"script": f"mobile: {method}", "args": [given]})

    def find(self, value, using="accessibility id"):
        return self("POST", "element", {"using": using, "value": value})[ELEMENT]

    def active(self):
        return self("GET", "element/active")[ELEMENT]

    def touch(self, *path, **more):
        return self("POST", "actions", finger(*path, **more))
