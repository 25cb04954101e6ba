"""Every setting, declared once: each is a keyword, a flag and (but for `allow`) a variable."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from taploop.core.budget import Limits
from taploop.errors import InputError
from taploop.models.endpoint import GROUNDER_MODEL, OPENROUTER_URL, PLANNER_MODEL, read_price

Topic = Literal["device", "models", "safety", "budget", "runs"]
AgentName = Literal["taploop", "jev-mobile", "stepwise", "seeact-v"]
ChooserName = Literal["jev", "local", "chat"]
Effort = Literal["minimal", "low", "medium", "high"]
_LIMITS = Limits()
_PRICE = "dollars for a million tokens, as INPUT,OUTPUT; 0 for your own server."


def _setting(
    topic: Topic,
    help: str,
    default: Any = None,
    variable: str = "",
    *,
    key: bool = False,
    private: bool = False,
) -> Any:
    """`variable` is TAPLOOP_ and the name unless given. A `key` is never shown or stored.

    A `private` setting may hold one, and is not shown either.
    """
    metadata = {"topic": topic, "help": help, "variable": variable, "key": key}
    return field(default=default, repr=not (key or private), metadata=metadata)


@dataclass(frozen=True, slots=True)
class Settings:
    device: str | None = _setting(
        "device",
        "An adb serial, a URL, appium+URL or `practice`. Default: ANDROID_SERIAL, else the one phone.",
        private=True,
    )
    capabilities: Path | None = _setting("device", "A JSON file of Appium capabilities.")
    capability: tuple[str, ...] = _setting("device", "An Appium capability, as NAME=VALUE.", (), private=True)
    desktop: bool = _setting("device", "Open a URL at desktop size, not as a phone.", False)
    headed: bool = _setting("device", "Show the browser's window.", False)
    browser: str | None = _setting("device", "The path of the Chromium or Chrome to use.")

    agent: AgentName = _setting("models", "Ours, the paper's, or one of the paper's baselines.", "taploop")
    chooser: ChooserName | None = _setting(
        "models",
        "Who picks each action. Default: jev if it is set up or the planner is on OpenRouter, else local.",
    )
    openrouter_key: str | None = _setting(
        "models", "One key for planner, Jev and grounder.", variable="OPENROUTER_API_KEY", key=True
    )
    openrouter_url: str = _setting("models", "Where OpenRouter is.", OPENROUTER_URL)
    planner_url: str | None = _setting("models", "An OpenAI-compatible endpoint for the planner.")
    planner_model: str | None = _setting("models", f"The planner's model. On OpenRouter: {PLANNER_MODEL}.")
    planner_key: str | None = _setting("models", "The key for the planner's URL.", key=True)
    planner_price: str | None = _setting("models", f"The planner's {_PRICE}")
    planner_effort: Effort = _setting("models", "How much the planner reasons while all goes well.", "low")
    grounder_url: str | None = _setting("models", "An OpenAI-compatible endpoint for the grounder.")
    grounder_model: str | None = _setting("models", f"The grounder's model. On OpenRouter: {GROUNDER_MODEL}.")
    grounder_key: str | None = _setting("models", "The key for the grounder's URL.", key=True)
    grounder_price: str | None = _setting("models", f"The grounder's {_PRICE}")
    typesafe_url: str | None = _setting("models", "A System One server.", variable="TYPESAFE_BASE_URL")
    typesafe_key: str | None = _setting(
        "models", "The key for TypeSafe or that server.", variable="TYPESAFE_API_KEY", key=True
    )
    chooser_url: str | None = _setting("models", "The chat chooser's endpoint. Default: the planner's.")
    chooser_key: str | None = _setting("models", "The key for the chat chooser's URL.", key=True)
    chooser_model: str | None = _setting("models", "The id of a hosted chooser's model.")
    chooser_price: str | None = _setting("models", f"The chooser's {_PRICE}")
    chooser_options: int = _setting("models", "The most options that the server takes in a choice.", 255)
    chooser_tokens: int = _setting("models", "The most tokens that the server takes in a question.", 32_000)

    secret: tuple[str, ...] = _setting(
        "safety", "A variable whose value is typed for ${NAME} and shown nowhere. NAME@APP binds it.", ()
    )
    allow: tuple[str, ...] = _setting(
        "safety", "Approve a kind: pay, wipe, send, call, delete, install, permission or account.", ()
    )
    app: tuple[str, ...] = _setting("safety", "Act only in this app or site.", ())

    max_seconds: float = _setting("budget", "Wall time for one run.", _LIMITS.seconds)
    max_actions: int = _setting("budget", "Actions in one run.", _LIMITS.actions)
    max_calls: int = _setting("budget", "Model calls in one run.", _LIMITS.calls)
    max_waits: int = _setting("budget", "Waits in one run.", _LIMITS.waits)
    max_retries: int = _setting("budget", "Retries in one run.", _LIMITS.retries)
    max_dollars: float = _setting("budget", "Model cost of one run.", _LIMITS.dollars)

    runs_dir: Path | None = _setting("runs", "Where run folders go. Nothing there is ever pruned.")

    @property
    def limits(self) -> Limits:
        return Limits(**{limit.name: getattr(self, f"max_{limit.name}") for limit in fields(Limits)})

    @property
    def has_planner(self) -> bool:
        return bool(self.openrouter_key or self.planner_url or self.planner_key)

    @classmethod
    def load(cls, environ: Mapping[str, str] = os.environ, /, **given: Any) -> "Settings":
        """Keywords win over variables. A keyword that is None counts as not given."""
        found: dict[str, Any] = {}
        for name, variable in VARIABLES.items():
            if value := environ.get(variable, "").strip():
                found[name] = [part.strip() for part in value.split(",")] if name in LISTS else value
        return cls().changed(**found | {name: value for name, value in given.items() if value is not None})

    def changed(self, **given: Any) -> "Settings":
        if not given:  # Checking costs more than a short run on a fast device.
            return self
        from pydantic import TypeAdapter, ValidationError

        values = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        for name, value in given.items():
            if name not in values:
                hint = "".join(f"; did you mean {near!r}?" for near in get_close_matches(name, values, 1))
                raise InputError(f"There is no setting {name!r}{hint or '.'}")
            values[name] = (value,) if name in LISTS and isinstance(value, str) else value
            if name.endswith("_price") and type(value) in (int, float):
                values[name] = f"{value:f}"
        try:
            settings = TypeAdapter(Settings).validate_python(values)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(f"{spellings(str(problem['loc'][0]))}: {problem['msg']}.") from None
        for name in given:
            _check(name, getattr(settings, name))
        return replace(settings, runs_dir=settings.runs_dir and settings.runs_dir.expanduser().absolute())


VARIABLES = {
    setting.name: setting.metadata["variable"] or f"TAPLOOP_{setting.name.upper()}"
    for setting in fields(Settings)
    if setting.name != "allow"  # An approval is never inherited unseen.
}
KEYS = [setting.name for setting in fields(Settings) if setting.metadata["key"]]
LISTS = {setting.name for setting in fields(Settings) if setting.default == ()}


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def spellings(name: str) -> str:
    return f"{flag(name)} ({VARIABLES[name]})" if name in VARIABLES else flag(name)


def _check(name: str, value: Any) -> None:
    if type(value) in (int, float) and not 0 <= value < 1e9:
        raise InputError(f"{spellings(name)} must be a number from 0 to a billion.")
    if name.endswith("_url") and value and not value.startswith(("http://", "https://")):
        raise InputError(f"{spellings(name)} must begin with http:// or https://.")
    if name.endswith("_price") and value is not None and not read_price(value):
        raise InputError(f"{spellings(name)} takes {_PRICE}")
    if name in KEYS and value and not (value.isascii() and value.isprintable() and " " not in value):
        raise InputError(f"{spellings(name)} holds a space or a character that no key has; copy it again.")
