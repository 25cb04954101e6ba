"""What code can see that shows a goal to be met, whichever chooser said so."""

from collections.abc import Sequence

from taploop.core.actions import ActionRecord
from taploop.core.claims import contradicted, judge
from taploop.core.errands import awaits_answer, buried, left_over, owes_verb, refusal, unpicked
from taploop.core.goals import Goal
from taploop.core.grammar import RETREAT
from taploop.core.intent import Intent
from taploop.core.progress import (
    Stage,
    finishes,
    is_value,
    names,
    offers,
    says_the_verb,
    showing,
    shown_value,
    stages,
    state_of,
)
from taploop.core.words import share
from taploop.screen.view import Control, View


def evidence(goal: Goal, steps: Sequence[ActionRecord], view: View) -> str | None:
    """A phrase for the user, or None if nothing shows it. Each action of a compound goal needs its own."""
    shown = [None if _undone(s, view, goal.then) else _shows(s, view) for s in stages(goal, steps, view)]
    return None if None in shown or contradicted(goal.text, view) else "; ".join(filter(None, shown))


def _undone(stage: Stage, view: View, then: Sequence[str]) -> bool:
    intent, steps = stage.intent, stage.steps
    unheard = awaits_answer(intent, steps, view, then) or refusal(intent, steps, view, then)
    unmet = left_over(intent, steps) or owes_verb(intent, steps) or buried(intent, steps)
    return bool(unheard or unmet or unpicked(intent, view))


def _shows(stage: Stage, view: View) -> str | None:
    intent = stage.intent
    if intent.verb in ("type", "set"):
        return _value(stage, view)
    if intent.verb in ("scroll", "wait") and intent.target:
        control = showing(intent.target, view)
        return f'"{control.name}" shows' if control else None
    if intent.verb == "scroll":
        return _scrolled(stage, view)
    if intent.verb == "nothing":
        return None if stage.steps else "nothing was asked for"
    if intent.verb == "wait":
        # A wait ends when the screen moves, so it proves no number of seconds.
        return "it waited" if stage.finished and not any(map(str.isdigit, intent.said)) else None
    if intent.verb == "hide_keyboard":
        return None if any(w.kind == "keyboard" for w in view.screen.windows) else "no keyboard shows"
    deed = next((step for step in reversed(stage.steps) if finishes(intent, step)), None)
    if intent.state is None or (intent.picks and deed and not _toggles(deed)):
        return _effect(intent, deed, view) if deed else _there_already(intent, view)
    if control := _stateful(intent, deed, view):
        holds = state_of(control) == intent.state
        return f'"{control.name}" is {"on" if intent.state else "off"}' if holds else None
    # With no state to read, only a choice that closed its list, or a button such as "Turn on", will do.
    button = deed.action.control if deed and not _toggles(deed) else None
    return _answered(deed) if deed and (intent.picks or (button and says_the_verb(intent, button))) else None


def _toggles(step: ActionRecord) -> bool:
    return step.action.control is not None and step.action.control.checked is not None


def _effect(intent: Intent, step: ActionRecord, view: View) -> str | None:
    action = step.action
    if action.kind == "open_app" and action.app:
        return f"{action.text} is in front" if action.app == view.screen.app else None
    names_control = intent.verb == "tap" and intent.literal
    if action.kind in ("back", "home") and names_control and not share(action.kind, intent.target):
        # Leaving a screen is not tapping what it held, but it may be going back to another.
        arrived = RETREAT.search(intent.said) and showing(intent.target, view)
        return _answered(step) if arrived else None
    return _answered(step) or _there_already(intent, view)


def _answered(step: ActionRecord) -> str | None:
    return f"the screen answered {step.action.label}" if step.changed else None


def _there_already(intent: Intent, view: View) -> str | None:
    if intent.verb != "tap" or intent.state is False:
        return None
    for app in view.candidates:
        if intent.app and app.kind == "open_app" and app.app and app.app == view.screen.app:
            return f"{app.text} is in front"
    current = (c for c in view.controls if c.selected and names(intent.target, c))
    return next((f'"{control.name}" is selected' for control in current), None)


def _stateful(intent: Intent, deed: ActionRecord | None, view: View) -> Control | None:
    """The control whose state the goal is about: the one that it names, else the one that was tapped."""
    controls = [control for control in view.controls if state_of(control) is not None]
    tapped = deed.action.control if deed else None

    def fit(control: Control) -> tuple[float, float]:
        around = f"{control.name} {control.detail} {control.context}"
        return share(f"{intent.target} {intent.near}", around), share(control.name, intent.said)

    best = max(map(fit, controls), default=(0.0, 0.0))
    named = [control for control in controls if fit(control) == best and (best[0] == 1 or best[1] == 1)]
    again = [c for c in controls if tapped and (c.name, c.position) == (tapped.name, tapped.position)]
    found = [control for control in again if control in named] or named or again
    return found[0] if len(found) == 1 or len({state_of(control) for control in found}) == 1 else None


def _value(stage: Stage, view: View) -> str | None:
    intent = stage.intent
    entries = [step for step in stage.steps if step.action.kind in ("type", "set")]
    if entries and not finishes(intent, entries[-1]):
        return None
    if entries:
        return _read_back(entries[-1]) or _holding(entries[-1], view)
    if intent.verb == "type" or not intent.text:
        return None
    for control in view.controls:
        if names(intent.target, control) and is_value(intent.text, shown_value(control)):
            return f'"{control.name}" shows "{shown_value(control)}"'
        if offers(control, intent.text) and state_of(control) is not None:
            return f'"{control.name}" is chosen' if state_of(control) else None
    if (seen := judge(f"{intent.target} is {intent.text}", view)).holds is not None and not intent.picks:
        return str(seen) if seen.holds else None
    picked = next((step for step in stage.steps if finishes(intent, step)), None)
    return _answered(picked) if picked else None


def _holding(step: ActionRecord, view: View) -> str | None:
    """The device's reply was lost or says nothing, but the control shows the value now."""
    entered, text = step.action.control, step.action.text
    same = (c for c in view.controls if entered and (c.role, c.name) == (entered.role, entered.name))
    return next(
        (f'"{c.name}" shows it' for c in same if text and (c.value or "").split() == text.split()), None
    )


def _read_back(step: ActionRecord) -> str | None:
    status, control = step.outcome.status, step.action.control
    if status in ("verified", "reformatted"):
        return "the value read back" if status == "verified" else "the value read back, reformatted"
    if status == "unverifiable" and control and control.password:
        return "the masked field took the text"
    return None


def _scrolled(stage: Stage, view: View) -> str | None:
    intent = stage.intent
    scrolls = [step for step in stage.steps if step.action.kind == "scroll"]
    if intent.to_end:
        more = any(c.kind == "scroll" and c.direction == intent.direction for c in view.candidates)
        stuck = scrolls and not scrolls[-1].changed and scrolls[-1].outcome.status == "sent"
        return "the list goes no further" if stuck or not more else None
    moved = (step for step in scrolls if step.changed and intent.direction in (None, step.action.direction))
    return next(map(_answered, moved), None)
