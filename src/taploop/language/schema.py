"""The typed spelling of a step, for flow files, `phone.do` and MCP."""

from typing import Any, Literal, Self, cast

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from taploop.core.steps import Shown, State, Step, Target, Value, Verb
from taploop.errors import InputError
from taploop.language.keys import key_named
from taploop.language.steps import MAX_STEP
from taploop.language.vocabulary import entry

_ON_TARGETS = ("tap", "long_press", "set", "swipe", "double_tap", "drag", "pinch", "read", "scroll_to")
VERBS = (*_ON_TARGETS, "type", "press", "pull_to_refresh")
TAKES = {"type": "into", "set": "to", "swipe": "to", "drag": "to", "pinch": "to", "read": "as"}
_WAYS = {"swipe": ("left", "right", "up", "down"), "pinch": ("in", "out")}
_KEYS = {"enter": "enter", "return": "enter", "back": "back", "home": "home"}
_ROLES = {"textbox": "field", "dropdown": "picker"}


def roles() -> list[str]:
    return [*entry("roles"), *_ROLES]


class _Spelling(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, str_max_length=MAX_STEP
    )


class TargetSpelling(_Spelling):
    text: str = ""
    contains: str = Field("", description="Whole words of a longer name, in place of `text`.")
    id: str = Field("", description="Resource id, accessibility id or test id.")
    role: str = ""
    within: str | dict[Literal["id"], str] = Field("", alias="in", description="The row, card or section.")
    nth: int = Field(0, description="Counted from 1, or back from -1.")

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.text and self.contains:
            raise ValueError("give `text` or `contains`, not both")
        if not ((self.text or self.contains).strip() or self.id or self.role) or self.within in (
            {},
            {"id": ""},
        ):
            raise ValueError("give its text, id or role")
        if self.role and self.role not in roles():
            raise ValueError(f"the role must be one of {', '.join(roles())}")
        return self

    def target(self) -> Target:
        row, inside = (self.within, "") if isinstance(self.within, str) else ("", self.within["id"])
        text, partial = self.text or self.contains, bool(self.contains)
        where = text, self.id, _ROLES.get(self.role, self.role), (row,) * bool(row), self.nth
        return Target(*where, inside=inside, exact=True, partial=partial, named=True, phrase=text)


class StepSpelling(_Spelling):
    tap: TargetSpelling | None = Field(None, description="Tap the control of this very name.")
    long_press: TargetSpelling | None = Field(None, description="Hold a control.")
    type: str | None = Field(None, description="Replace the text of the field that `into` names.")
    into: TargetSpelling | None = None
    set: TargetSpelling | None = Field(None, description="Set a switch, dropdown or slider `to` a value.")
    press: str | None = Field(None, description="A key, such as Enter, Back or Control+A.")
    swipe: TargetSpelling | None = Field(None, description="Swipe a control `to` left, right, up or down.")
    double_tap: TargetSpelling | None = Field(None, description="Tap a control twice.")
    drag: TargetSpelling | None = Field(None, description="Drag a control `to` another.")
    pinch: TargetSpelling | None = Field(None, description="Pinch a control `to` in or out.")
    read: TargetSpelling | None = Field(None, description="Keep a value `as` a name, for ${NAME}.")
    scroll_to: TargetSpelling | None = Field(None, description="Scroll until it shows.")
    name: str | None = Field(None, alias="as", pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    pull_to_refresh: Literal[True, "true"] | None = Field(None, description="Pull the list down.")
    to: str | TargetSpelling | None = None

    @field_validator("into", *_ON_TARGETS, mode="before")
    @classmethod
    def _by_name(cls, target: object) -> object:
        return target if isinstance(target, dict) else {"text": target}

    @field_validator("to", mode="before")
    @classmethod
    def _on_or_off(cls, value: object) -> object:
        return ("off", "on")[value] if isinstance(value, bool) else value


def read_typed(data: dict[str, Any], verb_shown: str = "") -> Step:
    try:
        spelling = StepSpelling.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        what = "is not a key of a step" if problem["type"] == "extra_forbidden" else problem["msg"]
        path = ".".join(map(str, (verb_shown, *problem["loc"][1:]) if verb_shown else problem["loc"]))
        raise InputError(f"`{path}`: {what.removeprefix('Value error, ')}.") from None
    given = set(spelling.model_dump(by_alias=True, exclude_none=True))
    if len(verbs := [verb for verb in VERBS if verb in given]) != 1:
        raise InputError(f"A typed step has exactly one of {', '.join(VERBS)}.")
    verb = verbs[0]
    if stray := given - {verb, TAKES.get(verb)}:
        raise InputError(f"`{stray.pop()}` does not go with `{verb}`.")
    if TAKES.get(verb) == "to" and spelling.to is None:
        raise InputError(f"`{verb}` needs `to`.")
    return _step(verb, spelling, spell({key: data[key] for key in (verb, *sorted(given - {verb}))}))


def _step(verb: str, spelling: StepSpelling, said: str) -> Step:
    if spelling.press is not None:
        if not (key := _KEYS.get(spelling.press.strip().lower()) or key_named(spelling.press)):
            raise InputError(
                f"`press`: {spelling.press[:40]!r} is no key. Write one like Escape or Control+A."
            )
        return Step("press", said, value=key)
    if spelling.type is not None:
        return Step("type", said, spelling.into.target() if spelling.into else Target(), spelling.type)
    if spelling.pull_to_refresh:
        return Step("refresh", said)
    target, to = getattr(spelling, verb).target(), spelling.to or ""
    if verb == "scroll_to":
        return Step("scroll", said, target, expect=(Shown(target),))
    if verb == "read":
        return Step("read", said, target, spelling.name or "VALUE")
    if verb == "drag":
        drop = (to if isinstance(to, TargetSpelling) else TargetSpelling.model_construct(text=to)).target()
        return Step("drag", said, target, drop=drop)
    if not isinstance(to, str) or (verb in _WAYS and to.lower() not in _WAYS[verb]):
        raise InputError(f"The `to` of `{verb}` is {' or '.join(_WAYS.get(verb, ['a value']))}.")
    if verb != "set":
        return Step(cast(Verb, verb), said, target, to.lower() or None)
    if to.lower() in ("on", "off"):
        return Step("turn", said, target, to.lower(), (State(target, "on", to.lower() == "on", said),))
    return Step("set", said, target, to, (Value(target, to, said=said),))


def spell(data: object) -> str:
    if not isinstance(data, dict):
        return str(data)
    return ", ".join(
        f"{key}: " + (f"{{{spell(v)}}}" if isinstance(v, dict) else spell(v)) for key, v in data.items()
    )
