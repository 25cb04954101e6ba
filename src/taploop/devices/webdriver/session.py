"""One W3C WebDriver session. No request is repeated or redirected, and no message holds a key."""

import atexit
import json
import logging
import re
import ssl
from base64 import b64encode
from contextlib import suppress
from functools import cached_property
from typing import Any, Self
from urllib.parse import quote, unquote

import httpx2

from taploop.core.background import in_background
from taploop.core.redaction import escaped
from taploop.devices.calls import LinkError, NoReply, Unreached, Unsupported
from taploop.devices.webdriver.capabilities import keys_in
from taploop.errors import DeviceError, InputError
from taploop.screen.text import one_line, shortened

CONNECT_SECONDS, REPLY_SECONDS, START_SECONDS = 10.0, 60.0, 600.0  # A start may build WebDriverAgent.
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
READY = "The server is ready to accept new connections"
MASKS_SINCE = 3
"""Appium 2.18 documents the header, but its proxy still logs what is typed."""
_NOTHING_DONE = ("invalid argument", "unknown command", "unknown method", "unsupported operation")
_NO_ELEMENT = ("no such element", "stale element reference")
_OLD_ERRORS = {6: "invalid session id", 7: "no such element"}
_log, _http_log = logging.getLogger("taploop"), logging.getLogger("httpx2")


class Failed(NoReply):
    """The driver answered with an error, perhaps after doing a part."""


class NoElement(Failed):
    """Also of a field that went stale while the driver cleared it."""


class Session:
    def __init__(self, address: str, capabilities: dict[str, Any], **connection: Any) -> None:
        url = _checked(address)
        self.server = f"appium+{url.scheme}://{url.netloc.decode()}"
        """Without the user, the path or the query, in any of which a cloud may want its key."""
        self.capabilities = capabilities
        self.owned, self._path = False, ""
        headers = {"User-Agent": "taploop", "Content-Type": "application/json"}
        headers |= {"X-Appium-Is-Sensitive": "true", **connection.pop("headers", {})}
        if url.userinfo:
            headers["Authorization"] = f"Basic {b64encode(unquote(url.userinfo).encode()).decode()}"
        in_address = (part for part in (*url.path.split("/"), *url.params.values()) if len(part) >= 16)
        self._keys = {url.password or url.username, headers.get("Authorization", "").rpartition(" ")[2]}
        self._keys |= {*in_address, *keys_in(capabilities)}
        secure = url.scheme == "https"  # A proxy could read plain HTTP, which needs no certificates loaded.
        connection = {"trust_env": secure, "verify": secure} | connection
        self._http = httpx2.Client(
            base_url=url.copy_with(userinfo=b"", query=None, fragment=None),
            params=url.params,
            headers=headers,
            limits=httpx2.Limits(keepalive_expiry=60),
            **connection,
        )
        _http_log.addFilter(self._holds_no_key)  # It logs each request's address.

    @classmethod
    def open(cls, address: str, capabilities: dict[str, Any]) -> Self:
        session = cls(address, capabilities)
        opening = in_background(session._create)
        try:
            opening.result()
        except KeyboardInterrupt:  # The server goes on, and only its answer tells which session to end.
            _log.warning("Waiting for the Appium session to open, so as to end it. Ctrl-C again leaves it.")
            opening.exception()
            session.close()
            raise
        except LinkError as error:
            session.close()
            advice = {
                Unreached: "check its address, or start it with `appium`",
                NoReply: "if it has opened one, that stays open until it times out",
            }.get(type(error), "check the capabilities, and the path in its address")
            raise DeviceError(f"{session.server} gave no session ({error}): {advice}.") from None
        return session

    @classmethod
    def of(cls, driver: Any) -> Self:
        """With a connection of our own, since the driver's may repeat a request, and logs what is typed."""
        config = driver.command_executor.client_config
        session = cls(
            config.remote_server_addr,
            driver.capabilities,
            headers=(config.extra_headers or {}) | (config.get_auth_header() or {}),
            verify=not config.ignore_certificates and ssl.create_default_context(cafile=config.ca_certs),
            proxy=config.get_proxy_url(),
            trust_env=False,
        )
        session._path = f"session/{driver.session_id}"
        return session

    def capability(self, name: str) -> str:
        return str(self.capabilities.get(name) or self.capabilities.get(f"appium:{name}") or "")

    @cached_property
    def version(self) -> str:
        """Appium's. Empty for a cloud or a grid that answers for itself: Selenium has a version 3 too."""
        with suppress(Failed, Unsupported, KeyError, TypeError):
            if (status := self._request("GET", "status"))["message"] == READY:
                return self._masked(str(status["build"]["version"]))
        return ""

    @property
    def masks_its_log(self) -> bool:
        found = re.fullmatch(r"(\d)\.\d+\.\d+(-[\w.]+)?", self.version)
        return found is not None and int(found[1]) >= MASKS_SINCE

    def get(self, route: str) -> Any:
        return self._request("GET", f"{self._path}/{route}")

    def post(self, route: str, body: dict[str, Any], seconds: float = REPLY_SECONDS) -> Any:
        return self._request("POST", f"{self._path}/{route}", body, seconds)

    def mobile(self, method: str, seconds: float = REPLY_SECONDS, /, **arguments: Any) -> Any:
        return self.post("execute/sync", {"script": f"mobile: {method}", "args": [arguments]}, seconds)

    def close(self) -> None:
        atexit.unregister(self.close)
        owned, self.owned = self.owned, False
        try:
            if owned:
                self._request("DELETE", self._path)
        except LinkError as error:
            _log.warning(f"The session on {self.server} may still be open, until it times out ({error}).")
        except DeviceError:  # It has ended already.
            pass
        finally:
            self._http.close()
            _http_log.removeFilter(self._holds_no_key)

    def _create(self) -> None:
        asked = {"capabilities": {"alwaysMatch": self.capabilities, "firstMatch": [{}]}}
        match self._request("POST", "session", asked, START_SECONDS):
            case {"sessionId": str(number), "capabilities": dict(granted)}:
                self.owned, self._path = True, f"session/{quote(number, safe='')}"
                self.capabilities = self.capabilities | granted
                atexit.register(self.close)
            case _:
                raise Failed("its answer is not that of a WebDriver server")

    def _request(self, method: str, route: str, body: Any = None, seconds: float = REPLY_SECONDS) -> Any:
        if self._http.is_closed:
            raise DeviceError(f"The connection to {self.server} has been closed: connect again.")
        timeout = httpx2.Timeout(seconds, connect=CONNECT_SECONDS)
        content = None if body is None else json.dumps(body)
        try:
            response = self._http.request(method, route, content=content, timeout=timeout)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise Unreached(f"Appium cannot be reached: {self._masked(str(error))}") from None
        except httpx2.TimeoutException:
            raise NoReply(f"Appium gave no answer in {seconds:g} s") from None
        except httpx2.HTTPError:
            raise NoReply("the connection to Appium dropped") from None
        if response.status_code in (401, 403) and route == "session":  # Later, one command is forbidden.
            raise DeviceError(f"{self.server} refused the user name or the key: check both.")
        try:
            value = (reply := response.json())["value"]
        except (ValueError, KeyError, TypeError):
            kind = NoReply if response.is_server_error else Failed
            raise kind(f"the answer was HTTP {response.status_code}, and not WebDriver's") from None
        # In the protocol before the W3C's, an error is HTTP 200, and the session's id is beside the value.
        parts = value if isinstance(value, dict) else {"message": value}
        if (status := reply.get("status")) in range(1, 100):
            parts = {"error": _OLD_ERRORS.get(status, "an error")} | parts
        if "error" in parts or not response.is_success:
            raise self._failure(parts)
        return reply | {"capabilities": value} | parts if route == "session" else value

    def _failure(self, error: dict[str, Any]) -> DeviceError:
        name = str(error.get("error", "an error"))
        if name == "invalid session id":
            return DeviceError(f"The session on {self.server} has ended: connect again.")
        kind = Unsupported if name in _NOTHING_DONE else NoElement if name in _NO_ELEMENT else Failed
        said = str(error.get("message") or name).rpartition("Original error: ")[2]
        return kind(f"Appium says: {shortened(one_line(self._masked(said)), 300).rstrip('.')}")

    def _holds_no_key(self, record: logging.LogRecord) -> bool:
        return self._masked(record.getMessage()) == record.getMessage()

    def _masked(self, text: str) -> str:
        for form in sorted((each for key in self._keys if key for each in escaped(key)), key=len)[::-1]:
            text = text.replace(form, "[key]")
        return text


def _checked(address: str) -> httpx2.URL:
    # An `@` after the host means that the key has cut the address short, and would pass for the host.
    if re.fullmatch(r"https?://([^/?#]*@)?[^/?#@:][^@]*", address):
        with suppress(httpx2.InvalidURL, UnicodeError):
            if ((url := httpx2.URL(address)).port or 0) < 1 << 16:
                return url
    raise InputError(
        "Write an Appium server as appium+http://HOST:PORT or appium+https://USER:KEY@HOST/PATH, "
        "with any / ? or # in the key percent-encoded."
    )
