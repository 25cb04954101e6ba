"""The devices that the calling model may use, each opened when it is first needed."""

import os
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress

from taploop.core.places import among
from taploop.core.secrets import Secrets
from taploop.devices.android import list_devices
from taploop.devices.browser.calls import Frozen
from taploop.errors import DeviceError, InputError, NeedsApproval, ReadFailed
from taploop.guard import Policy
from taploop.phone import Phone
from taploop.settings import Settings
from taploop.wiring import Models, is_appium

_ADDRESS = re.compile(r"(?!appium\b)[a-z][a-z0-9+.-]*://|file:", re.IGNORECASE)
# No user name, backslash or escape in the host: Python and a browser must agree on which site this is.
_WEB = re.compile(
    r"(https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::\d+)?)(?:[/?#]\S*)?", re.IGNORECASE | re.ASCII
)


class DevicePool:
    def __init__(self, settings: Settings) -> None:
        """Refuses settings that no call could work with. Touches no device."""
        Policy(allow=frozenset(settings.allow))
        self.secrets = Secrets.from_environment(settings.secret, os.environ)
        if not settings.app and (loose := [spec for spec in settings.secret if "@" not in spec]):
            raise InputError(
                f"Over MCP a model would choose where {loose[0]} is typed; "
                f"bind it with --secret {loose[0]}@APP or with --app."
            )
        self.settings, self.models = settings, Models(settings)
        self._current = settings.device
        self._phones: dict[str, Phone] = {}
        self._secrets: dict[str, Secrets] = {}
        # An app's everyday name, such as Chat, must not pass for a top-level domain.
        self._sites = [app for app in settings.app if re.search(r"[.:]|^localhost$", app)]
        self._approved_sites: set[str] = set()
        self._frozen = self._was_frozen = False
        """Whether this call, and the one before it, found the page frozen or the session unreadable."""

    def listing(self) -> str:
        """One line for each device. Any thread may call this."""
        if fixed := self.settings.device:
            kind = "phone" if is_appium(fixed) else "web page" if _ADDRESS.match(fixed) else fixed
            return f"{kind}: the only device; leave `device` out"
        try:
            attached = {each.serial: each.problem or each.model or "phone" for each in list_devices()}
            trouble = [] if attached else ["No phone is attached."]
        except DeviceError as error:
            attached, trouble = {}, [str(error)]
        known = attached | {"practice": "a simulated phone"}
        if self._current and _ADDRESS.match(self._current):
            known[self._current] = "web page"
        lines = [f"{name}: {what}{' (in use)' * (name == self._current)}" for name, what in known.items()]
        if self._sites:
            lines.append(f"URL: any page of {', '.join(self._sites)}")
        elif not self.settings.app:
            lines.append("URL: any web page that the person approves")
        return "\n".join(lines + trouble)

    def phone(self, name: str | None, ask: Callable[[str], bool]) -> Phone:
        """The device of that name, else the last one used. `ask` puts a question to the person."""
        self._frozen, self._was_frozen = False, self._frozen
        if name and name != self._current:
            self._admit(name, ask)
        name = name or self._current
        if name not in self._phones:
            name, self._was_frozen = self._open(name), False
        self._current = name
        return self._phones[name]

    def failed(self, error: DeviceError) -> str:
        """Let go of the device in use, so that the next call opens it anew. A slow page keeps its state.

        Returns what the caller must know of that.
        """
        session = is_appium(self._current)
        self._frozen = isinstance(error, ReadFailed if session else Frozen)
        if self._frozen and not self._was_frozen:
            what, stuck = ("session", "unreadable") if session else ("page", "frozen")
            return f"The {what} is kept in case it recovers; if the next call finds it {stuck}, it is closed."
        if self._current and not (isinstance(error, ReadFailed) and _ADDRESS.match(self._current)):
            self._release(self._current)
        if session:
            return "The next call opens a new session, which may reset the app or be on another phone."
        return "The page was closed; the next call opens it anew, in a fresh profile." * self._frozen

    def close(self) -> None:
        with ExitStack() as stack:
            stack.callback(self.models.close)
            for name in self._phones:
                stack.callback(self._release, name)

    def _admit(self, name: str, ask: Callable[[str], bool]) -> None:
        if self.settings.device:
            raise InputError("This server was started for one device; leave `device` out.")
        if not (_ADDRESS.match(name) or is_appium(name)):
            return
        if not (address := _WEB.fullmatch(name)):
            raise InputError(
                "Give a plain http:// or https:// address; only the person can open another, with -d."
            )
        site = address[1].lower()
        if apps := self.settings.app:
            if not among(site, self._sites):
                raise InputError(f"{site} is outside {', '.join(apps)}, so it was not opened.")
        elif site not in self._approved_sites:
            if not ask(f"Open {name} in a browser, later any page of {site}, and wherever they link"):
                raise NeedsApproval(
                    f"{site} needs approval and was not opened; to permit it, use --app {site}."
                )
            self._approved_sites.add(site)

    def _open(self, name: str | None) -> str:
        self.models.warm(self.models.team(planned=False))  # The chooser starts while the device does.
        phone = Phone(self.models, name, own_words=False)
        name = name or phone.device.name
        is_page = _ADDRESS.match(name)
        for page in [other for other in self._phones if is_page and _ADDRESS.match(other)]:
            self._release(page)  # One browser at a time.
        # Where a secret was typed is not forgotten with a connection: the screen may still show it.
        phone.secrets = self._secrets.setdefault("web" if is_page else name, phone.secrets)
        self._phones[name] = phone
        return name

    def _release(self, name: str) -> None:
        if phone := self._phones.pop(name, None):
            with suppress(DeviceError):
                phone.device.close()  # Not `phone.close()`: the models are shared.
