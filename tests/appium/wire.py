"""The HTTP side of a WebDriver stand-in: recording, errors, a cloud's login and base path, and faults."""

import base64
import json
import re
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
STATUSES = {
    **dict.fromkeys(["invalid argument", "invalid element state", "invalid selector"], 400),
    **dict.fromkeys(["invalid session id", "no such element", "no such alert"], 404),
    **dict.fromkeys(["stale element reference", "unknown command"], 404),
    "unknown method": 405,
}
SIDES = ("x", "y", "width", "height")
FAULTS = ("drop", "403", "500", "502", "old", "stale", "redirect", "end_session")


class Refusal(Exception):
    """A W3C error."""

    def __init__(self, error, message):
        super().__init__(message)
        self.error, self.message, self.status = error, message, STATUSES.get(error, 500)


class Unmodelled(AssertionError):
    """A request that the real server may take, but whose effect the stand-in does not know."""


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    """By lower-case name."""
    body: object
    """The JSON, or None."""


def reference(element, settings, rect):
    """Of the attributes that the settings may add, only `rect` is modelled."""
    compact = settings.get("shouldUseCompactResponses", True)
    wanted = [] if compact else settings["elementResponseAttributes"].split(",")
    more = {"rect": dict(zip(SIDES, rect, strict=True))} if "rect" in wanted else {}
    return {"ELEMENT": element, ELEMENT: element, **more}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.owner.connections.append(self.connection)
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.owner.serve(Request(self.command, self.path, headers, json.loads(raw or "null")))
        if reply is None:
            self.close_connection = True
            return
        status, body, more = reply
        kind = "text/html" if isinstance(body, str) else "application/json; charset=utf-8"
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(data), **more}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_DELETE = do_POST

    def log_message(self, *_):
        pass


class Listener:
    """Listens at `url` inside `with`. Leaving raises if a request was unmodelled or broke the stand-in."""

    trace_key = "stacktrace"

    def __init__(self, *, auth=None, base_path=""):
        self.auth, self.base_path = auth, base_path
        self.requests, self.connections, self.faults, self.mistakes = [], [], [], []
        self.session = None
        self.lock = threading.RLock()

    def __enter__(self):
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.http.owner = self
        self.url = f"http://127.0.0.1:{self.http.server_port}{self.base_path}"
        threading.Thread(target=self.http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.http.shutdown()
        self.http.server_close()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        if self.mistakes:
            raise self.mistakes[0]

    def fail(self, fault, matching="", *, done=None):
        """Spoil the next request in whose `METHOD path body` the pattern is found.

        `done` says whether it is carried out first; by default only a dropped one is.
        """
        assert fault in FAULTS, f"choose from {FAULTS}"
        self.faults.append((fault, matching, fault == "drop" if done is None else done))

    def end_session(self):
        self.session = None

    def serve(self, request):
        """The status, body and extra headers, or None to drop the connection."""
        with self.lock:
            self.requests.append(request)
            login = self.auth and "Basic " + base64.b64encode(":".join(self.auth).encode()).decode()
            if login and request.headers.get("authorization") != login:
                return 401, "Authorization required", {"WWW-Authenticate": 'Basic realm="devices"'}
            line = f"{request.method} {request.path} {json.dumps(request.body)}"
            due = next((each for each in self.faults if re.search(each[1], line)), None)
            if not due:
                return self._reply(request)
            self.faults.remove(due)
            fault, _, done = due
            reply = done and self._reply(request)
            match fault:
                case "500":
                    return self._refuse(Refusal("unknown error", "The stand-in was told to fail."))
                case "403":
                    return 403, "Forbidden", {}
                case "old":  # An error of the JSON Wire Protocol.
                    return 200, {"status": 13, "value": {"message": "The stand-in was told to fail."}}, {}
                case "stale":
                    return self._refuse(Refusal("stale element reference", "It is not present any more."))
                case "502":
                    return 502, "<html><body><h1>502 Bad Gateway</h1></body></html>", {}
                case "redirect":
                    return 307, "Moved", {"Location": f"/moved{request.path}"}
                case "end_session":
                    self.end_session()
                    return reply or self._reply(request)
            return None

    def _reply(self, request):
        path, _, query = request.path.partition("?")
        try:
            if not path.startswith(f"{self.base_path}/"):
                raise Refusal("unknown command", "The requested resource could not be found")
            parts = path.removeprefix(self.base_path).strip("/").split("/")
            return 200, self.envelope(self.answer(request, parts, query)), {}
        except Refusal as refusal:
            return self._refuse(refusal)
        except Exception as mistake:
            self.mistakes.append(mistake)
            return self._refuse(Refusal("unknown error", f"The stand-in cannot answer: {mistake!r}"))

    def _refuse(self, refusal):
        value = {"error": refusal.error, "message": refusal.message, self.trace_key: ""}
        return refusal.status, self.envelope(value), {}

    def envelope(self, value):
        return {"value": value}
