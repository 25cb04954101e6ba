"""What code can see that shows a goal to be met, whichever chooser said so."""

from collections.abc import Sequence

from taploop.core.actions import Step
from taploop.core.goals import Goal
from taploop.core.intent import Intent
from taploop.core.progress import Stage, finishes, is_value, names, shown_value, stages, state_of
from taploop.core.words import share, words
from taploop.screen.view import Control, View


def evidence(goal: Goal, steps: Sequence[Step], view: View) -> str | None:
    """A phrase for the user, or None if nothing shows it. Each action of a compound goal needs its own."""
    shown = [_shows(stage, view) for stage in stages(goal, steps, view)]
    return None if None in shown else "; ".join(filter(None, shown))


def _shows(stage: Stage, view: View) -> str | None:
    intent = stage.intent
    if intent.verb in ("type", "set"):
        return _value(stage, view)
    if intent.verb == "scroll":
        return _scrolled(stage, view)
    if intent.verb == "nothing":
        return None if stage.steps else "nothing was asked for"
    if intent.verb == "wait":
        return "the wait is over" if stage.finished else None
    if intent.verb == "hide_keyboard":
        return None if any(w.kind == "keyboard" for w in view.screen.windows) else "no keyboard shows"
    deed = next((step for step in reversed(stage.steps) if finishes(intent, step)), None)
    only_opens = intent.picks and deed and deed.action.control and deed.action.control.checked is None
    if intent.state is not None and not only_opens and (control := _stateful(intent, deed, view)):
        holds = state_of(control) == intent.state
        return f'"{control.name}" is {"on" if intent.state else "off"}' if holds else None
    if deed and deed.action.kind == "open_app" and deed.action.app:
        return f"{deed.action.text} is in front" if deed.action.app == view.screen.app else None
    if deed:
        return _answered(deed)
    return _there_already(intent, view)


def _answered(step: Step) -> str | None:
    return f"the screen answered {step.action.label}" if step.changed else None


def _there_already(intent: Intent, view: View) -> str | None:
    if intent.verb != "tap" or intent.state is False:
        return None
    for app in view.candidates:
        if intent.app and app.kind == "open_app" and app.app and app.app == view.screen.app:
            return f"{app.text} is in front"
    current = (c for c in view.controls if c.selected and names(intent.target, c))
    return next((f'"{control.name}" is selected' for control in current), None)


def _stateful(intent: Intent, deed: Step | None, view: View) -> Control | None:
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
    if entries:
        return _read_back(entries[-1]) if finishes(intent, entries[-1]) else None
    if intent.verb == "type" or not intent.text:
        return None
    for control in view.controls:
        shown = shown_value(control)
        if names(intent.target, control) and is_value(intent.text, shown):
            return f'"{control.name}" shows "{shown}"'
        if is_value(intent.text, control.name) and state_of(control) is not None:
            return f'"{control.name}" is chosen' if state_of(control) else None
    picked = next((step for step in stage.steps if finishes(intent, step)), None)
    contradicted = any(
        words(control.name) == words(intent.target) and (control.value or control.detail)
        for control in view.controls
    )
    return _answered(picked) if picked and not contradicted else None


def _read_back(step: Step) -> str | None:
    status, control = step.outcome.status, step.action.control
    if status in ("verified", "reformatted"):
        return "the value read back" if status == "verified" else "the value read back, reformatted"
    if status == "unverifiable" and control and control.password:
        return "the masked field took the text"
    return None


def _scrolled(stage: Stage, view: View) -> str | None:
    intent = stage.intent
    if intent.target:
        return next((f'"{c.name}" shows' for c in view.controls if names(intent.target, c)), None)
    scrolls = [step for step in stage.steps if step.action.kind == "scroll"]
    if intent.to_end:
        more = any(c.kind == "scroll" and c.direction == intent.direction for c in view.candidates)
        stuck = scrolls and not scrolls[-1].changed and scrolls[-1].outcome.status == "sent"
        return "the list goes no further" if stuck or not more else None
    moved = (step for step in scrolls if step.changed and intent.direction in (None, step.action.direction))
    return next(map(_answered, moved), None)
