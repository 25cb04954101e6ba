"""How far the actions sent have carried a goal. The local chooser and the evidence for `done` share it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from taploop.core.actions import ActionRecord
from taploop.core.goals import Goal
from taploop.core.intent import Intent, intents_of, read_step
from taploop.core.wording import hide_quotes, quotes
from taploop.core.words import keywords, share, words
from taploop.screen.view import Control, View

_DOES = {"tap": ("tap", "open_app", "back", "home", "enter", "drag"), "hold": ("long_press",)}
_PICKERS = "list menu picker select spinner"
_SHOWN_STATES = {"on": True, "off": False, "已开启": True, "已关闭": False, "オン": True, "オフ": False}


@dataclass(frozen=True, slots=True)
class Stage:
    """One of a goal's actions, with the steps that went towards it."""

    intent: Intent
    steps: tuple[ActionRecord, ...] = ()
    finished: bool = False


def stages(goal: Goal, steps: Sequence[ActionRecord], view: View) -> list[Stage]:
    """Share the steps out in order. An action that held already is passed over, and has none."""
    intents = [one for intent in intents_of(goal) for one in _spread(intent, steps, view)]
    found, at = [Stage(intent) for intent in intents], 0
    for step in steps:
        reach = next((i for i in range(at, len(intents)) if not _may_hold(intents[i])), len(intents) - 1)
        fitting = [i for i in range(at, reach + 1) if finishes(intents[i], step)]
        owner = max(fitting, key=lambda i: share(intents[i].target, step.action.label), default=at)
        found[at:owner] = [replace(stage, finished=True) for stage in found[at:owner]]
        found[owner] = Stage(
            intents[owner], (*found[owner].steps, step), found[owner].finished or bool(fitting)
        )
        at = min(owner + bool(fitting), len(intents) - 1)
    return found


def _may_hold(intent: Intent) -> bool:
    asks_for_state = intent.state is not None or bool(intent.app)
    return asks_for_state or intent.verb in ("set", "scroll", "wait", "hide_keyboard", "nothing")


def _spread(intent: Intent, steps: Sequence[ActionRecord], view: View) -> list[Intent]:
    """Only the screen tells whether "select Paris, Rome" is two ticks, or how many "all boxes" are."""
    seen = [*view.controls, *(step.action.control for step in steps if step.action.control)]
    typed = any(step.action.kind == "type" for step in steps)
    if not typed and _is_label(intent, seen):
        label = f"{intent.said} {intent.text}" if intent.verb == "type" else intent.said
        return [Intent(label, target=label, wording=label)]
    if not typed and _goes_to(intent, seen, view):
        return [read_step(f"go to {intent.text}")]
    if intent.every:
        role = "field" if intent.verb == "type" else "checkbox"
        count = sum(control.role == role for control in view.controls)
        return [replace(intent, target=role, wording=role, ordinal=n + 1) for n in range(count)] or [intent]
    return [_as_option(one, steps, view) or _as_setting(one, seen) or one for one in _ticks(intent, seen)]


def _ticks(intent: Intent, controls: Sequence[Control]) -> list[Intent]:
    items = re.split(r",? and |, ", intent.target)
    ticks = {words(control.name) for control in controls if control.checked is not None}
    listed = len(items) > 1 and words(intent.target) not in ticks and any(words(x) in ticks for x in items)
    if intent.state is None or not listed:
        return [intent]
    return [replace(intent, said=intent.said.replace(intent.target, x), target=x, wording=x) for x in items]


def _as_option(intent: Intent, steps: Sequence[ActionRecord], view: View) -> Intent | None:
    """To "select size m" is to set the picker that lists M, which no tap can open."""
    if intent.verb not in ("tap", "set") or intent.state is False:
        return None
    if intent.verb == "tap" and any(c.role != "text" and offers(c, intent.wording) for c in view.controls):
        return None
    said = f"{intent.wording} {intent.text or ''}"
    fitting = [
        (option.control, option.text)
        for option in (*view.candidates, *(step.action for step in steps))
        if option.kind == "set" and option.control and option.control.role == "picker" and option.text
        if share(option.text, f"{option.control.name} {_PICKERS}") < 1 == share(option.text, said)
        if share(said, f"{option.control.name} {option.text} {_PICKERS}") == 1
    ]
    if len({(picker.name, text) for picker, text in fitting}) != 1:
        return None
    picker, text = fitting[0]
    return replace(intent, verb="set", state=None, text=text, target=picker.name, wording=picker.name)


def _as_setting(intent: Intent, controls: Sequence[Control]) -> Intent | None:
    """To "select 5 minutes for Timeout" is to set it, if Timeout is a picker or shows its value."""
    holders = [c for c in controls if c.role == "picker" or (c.detail and c.checked is None)]
    picks = intent.picks and intent.state
    for joint in re.finditer(" (?:in|from|for|as|under) ", hide_quotes(intent.wording) if picks else ""):
        value, name = intent.wording[: joint.start()], intent.wording[joint.end() :]
        if any(share(c.name, name) == share(name, f"{c.name} {_PICKERS}") == 1 for c in holders):
            text = (quotes(value) or (value,))[0]
            return replace(intent, verb="set", state=None, text=text, target=name, wording=name)
    return None


def _goes_to(intent: Intent, controls: Sequence[Control], view: View) -> bool:
    """To "enter settings" is to tap Settings, unless a field is waiting for text."""
    bare = intent.verb == "type" and intent.said.casefold() == "enter"
    waiting = any(control.focused for control in view.controls)
    named = (c for c in controls if c.role in ("button", "tab") and words(c.name) == words(intent.text or ""))
    return bare and not waiting and (intent.text or "").isalpha() and any(named)


def _is_label(intent: Intent, controls: Sequence[Control]) -> bool:
    """A step such as "Enter URL" or "Set to default" may just repeat what a button says."""
    if intent.verb not in ("type", "set", "scroll", "wait") or intent.searches:
        return False
    said = {*words(intent.said), *words(intent.text or "")}
    return any(set(words(c.name)) == said for c in controls if c.role in ("button", "switch", "checkbox"))


def finishes(intent: Intent, step: ActionRecord) -> bool:
    """Whether `step` is the action that `intent` asks for, and no mere step on the way to it."""
    kind, control = step.action.kind, step.action.control
    if intent.verb in ("type", "set"):
        if kind in ("type", "set"):
            return step.outcome.status != "mismatch" and intent.text in (None, step.action.text)
        picked = kind == "tap" and control is not None and offers(control, intent.text or "")
        return picked and intent.verb == "set"
    if intent.verb == "scroll":
        return kind == "scroll" and not intent.target and not (intent.to_end and step.changed)
    if kind == "open_app" and step.outcome.status == "mismatch":
        return False
    if intent.verb == "wait":
        return kind == "wait" and not intent.target
    if intent.verb in ("back", "home", "enter") and kind == "tap":  # The app's own control does as well.
        return True
    return kind in _DOES.get(intent.verb, (intent.verb,))


def is_value(value: str, shown: str) -> bool:
    """Whether `shown` is just `value`, in other spelling or with a word or two to spare."""
    wanted, held = words(value), words(shown)
    return bool(wanted) and (wanted == held or (share(value, shown) == 1 and share(shown, value) > 0.5))


def offers(control: Control, value: str) -> bool:
    """Whether a tap on the control chooses `value`. A long list may give it as a second line."""
    return is_value(value, control.name) or (control.checked is not None and is_value(value, control.detail))


def names(wanted: str, control: Control) -> bool:
    """Whether the control's own words hold every word of `wanted`."""
    return bool(keywords(wanted)) and share(wanted, f"{control.name} {control.detail}") == 1


def shown_value(control: Control) -> str:
    """A settings row shows its value as a second line."""
    return control.detail if control.value is None else control.value


def is_as_asked(intent: Intent, control: Control) -> bool:
    """To "select Bluetooth" opens a row that says "On"; to "turn on Bluetooth" finds nothing to do there."""
    state = state_of(replace(control, detail="") if intent.picks else control)
    return state is not None and state == intent.state


def says_the_verb(intent: Intent, control: Control) -> bool:
    """Whether it is a button such as "Turn on", which switches and has no state of its own."""
    verb = set(words(intent.said)) - set(words(intent.target))
    return read_step(control.name).state == intent.state or verb == set(words(control.name))


def showing(wanted: str, view: View) -> Control | None:
    return next((control for control in view.controls if names(wanted, control)), None)


def state_of(control: Control) -> bool | None:
    """On, off, or None for a control that has no state."""
    if control.checked is not None:
        return control.checked
    return control.selected or _SHOWN_STATES.get(control.detail.casefold())
