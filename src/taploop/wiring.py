"""From settings to parts: which device, which method, which models, and which key goes where."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from taploop.agent.run import Method
from taploop.core.background import in_background
from taploop.core.protocols import Chooser, Device, Grounder, Planner, Team
from taploop.core.usage import ModelRole
from taploop.errors import InputError
from taploop.models.endpoint import TYPESAFE_URL, Endpoint, read_price
from taploop.screen.paper import see_raw
from taploop.screen.see import see
from taploop.settings import AgentName, Settings

METHODS: dict[AgentName, Method] = {
    "taploop": Method("taploop", see, overlaps=True, verifies=True),
    "jev-mobile": Method("jev-mobile", see_raw),
    "stepwise": Method("stepwise", see),
    "seeact-v": Method("seeact-v", see),
}


def is_url(target: object) -> bool:
    return isinstance(target, str) and re.match(r"(https?|file)://", target, re.IGNORECASE) is not None


def is_appium(target: object) -> bool:
    """Also of a misspelt address, which must not pass for a serial or a page: it may hold a key."""
    spellings = r"appium(\+|\b.*//)|.*(/wd/hub|//[^/]*:4723)/?$|[^/]*@"
    return isinstance(target, str) and re.match(spellings, target, re.IGNORECASE) is not None


def open_device(target: Any, settings: Settings, *, load: bool = True) -> Device:
    """`target` is what `connect` takes: a name, a Playwright page, an Appium driver or a phone."""
    if is_url(target) and not is_appium(target):
        from taploop.devices.browser import open_url

        s = settings
        return open_url(target, desktop=s.desktop, headed=s.headed, executable=s.browser, load=load)
    if hasattr(target, "main_frame"):
        from taploop.devices.browser import borrow

        return borrow(target)
    if is_appium(target) or hasattr(target, "command_executor"):
        from taploop.devices.webdriver import borrow_session, open_appium

        own = isinstance(target, str)
        return (
            open_appium(target, settings.capabilities, settings.capability) if own else borrow_session(target)
        )
    if hasattr(target, "send"):
        device: Device = target
        return device
    from taploop.devices.android import open_android, open_practice

    if target == "practice" or hasattr(target, "rpc"):
        return open_practice(None if target == "practice" else target)
    if target is None or isinstance(target, str):
        return open_android(target)
    raise InputError(
        f"A device is a serial, a URL, 'practice', a Playwright page or an Appium driver, "
        f"not a {type(target).__name__}."
    )


class Models:
    """Makes each model once, and only for a command that uses it. Those passed in stay the caller's."""

    def __init__(
        self,
        settings: Settings,
        planner: Planner | None = None,
        chooser: Chooser | None = None,
        grounder: Grounder | None = None,
    ) -> None:
        self.settings = settings
        self._given = {"planner": planner, "chooser": chooser, "grounder": grounder}
        self._made: dict[Callable[[], Any], Any] = {}
        self._warming: dict[int, Future[None]] = {}

    def team(self, planned: bool) -> Team:
        """`planned` says whether a planner sets the goals."""
        s = self.settings
        if not (chooses := s.agent in ("taploop", "jev-mobile")) and not planned:
            raise InputError(f"The {s.agent} agent has no chooser, so it works only with `run`.")
        hosted = s.typesafe_key or s.typesafe_url or (planned and self._planners_openrouter_key)
        choosers = {"jev": self._jev, "chat": self._chat, "local": self._local}
        chooser = self._once("chooser", choosers[s.chooser or ("jev" if hosted else "local")])
        if not planned:
            return Team(chooser)
        planner, grounder = self._once("planner", self._planner), self._once("grounder", self._grounder)
        return Team(chooser, planner, grounder, chooses)

    def warm(self, team: Team) -> None:
        """Start each model in the background. A failure shows at its first call."""
        for role, model in team.in_use.items():
            # Most runs of our own agent never need the grounder.
            if id(model) not in self._warming and (role != "grounder" or not team.chooses):
                self._warming[id(model)] = in_background(model.warm)

    def close(self) -> None:
        """One that is still starting is closed when it has."""
        for model in filter(None, self._made.values()):
            if warming := self._warming.get(id(model)):
                warming.add_done_callback(partial(lambda model, _: model.close(), model))
            else:
                model.close()

    def _once(self, role: ModelRole, make: Callable[[], Any]) -> Any:
        if not self._given[role] and make not in self._made:
            self._made[make] = make()
        return self._given[role] or self._made[make]

    def _planner(self) -> Planner:
        s = self.settings
        endpoint = self._chat_endpoint(s.planner_url, s.planner_model, s.planner_key, s.planner_price)
        if endpoint is None:
            raise InputError(
                "`run` needs a planner: set OPENROUTER_API_KEY, or TAPLOOP_PLANNER_URL for another endpoint; "
                "`taploop do` takes your own steps and needs no key."
            )
        from taploop.models import baselines, planner

        return baselines.PLANNERS.get(s.agent, planner.ChatPlanner)(endpoint, effort=s.planner_effort)

    def _grounder(self) -> Grounder | None:
        s = self.settings
        if s.agent in ("jev-mobile", "stepwise"):
            return None
        wanted = s.grounder_url or s.grounder_key or s.agent == "seeact-v"
        key = s.grounder_key or (None if s.grounder_url else self._planners_openrouter_key)
        from taploop.models.grounder import ChatGrounder, family_of

        planners = s.planner_url, s.planner_model, s.planner_key, s.planner_price
        named = s.grounder_url or s.grounder_key or s.grounder_model
        if not (named or self._given["planner"]) and family_of(s.planner_model or ""):
            return ChatGrounder(own) if (own := self._chat_endpoint(*planners)) else None
        if not (wanted or key):
            return None
        endpoint = self._chat_endpoint(s.grounder_url, s.grounder_model, key, s.grounder_price)
        if endpoint is None and s.agent == "seeact-v":
            raise InputError("seeact-v needs a grounder: set OPENROUTER_API_KEY or TAPLOOP_GROUNDER_URL.")
        return ChatGrounder(endpoint) if endpoint else None

    def _local(self) -> Chooser:
        from taploop.models.local import LocalChooser

        return LocalChooser()

    def _jev(self) -> Chooser:
        from taploop.models import baselines, jev

        s = self.settings
        url, key = s.typesafe_url or (TYPESAFE_URL if s.typesafe_key else s.openrouter_url), s.typesafe_key
        if routed := self._is_openrouter(url):
            key = key or s.openrouter_key or self._planners_openrouter_key
        if routed and not key:
            raise InputError("Jev needs OPENROUTER_API_KEY, TYPESAFE_API_KEY or TYPESAFE_BASE_URL to be set.")
        kind = baselines.PaperChooser if s.agent == "jev-mobile" else jev.JevChooser
        endpoint = Endpoint(url, s.chooser_model or "", key or "", routed, read_price(s.chooser_price))
        return kind(endpoint, max_options=s.chooser_options, max_tokens=s.chooser_tokens)

    def _chat(self) -> Chooser:
        from taploop.models.chat_chooser import ChatChooser

        s = self.settings
        url, key = (s.chooser_url, s.chooser_key) if s.chooser_url else (s.planner_url, s.planner_key)
        model, price = s.chooser_model, s.chooser_price
        if url == s.planner_url and model in (None, s.planner_model):  # It is the planner's own model.
            model, price = s.planner_model, price or s.planner_price
        if endpoint := self._chat_endpoint(url, model, key, price):
            return ChatChooser(endpoint)
        raise InputError("The chat chooser needs OPENROUTER_API_KEY or TAPLOOP_CHOOSER_URL to be set.")

    def _chat_endpoint(
        self, url: str | None, model: str | None, key: str | None, price: str | None
    ) -> Endpoint | None:
        """OpenRouter's key goes to OpenRouter alone."""
        if url and not self._is_openrouter(url):
            return Endpoint(url, model or "", key or "", price=read_price(price))
        key = key or self.settings.openrouter_key
        url = url or self.settings.openrouter_url
        return Endpoint(url, model or "", key, openrouter=True, price=read_price(price)) if key else None

    @property
    def _planners_openrouter_key(self) -> str | None:
        """Set only if the planner is on OpenRouter, so that screens go there already."""
        s = self.settings
        elsewhere = self._given["planner"] or (s.planner_url and not self._is_openrouter(s.planner_url))
        return None if elsewhere else s.planner_key or s.openrouter_key

    def _is_openrouter(self, url: str) -> bool:
        return url.split("/")[:3] == self.settings.openrouter_url.split("/")[:3]
