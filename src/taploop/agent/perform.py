"""Carrying out a typed step. Code does all but the choice among paraphrases."""

import math
from collections.abc import Callable
from dataclasses import replace

from taploop.agent import entering, free, gestures, values
from taploop.agent.check import await_conditions
from taploop.agent.locate import act_on, locate, press, scroll_to, use
from taploop.agent.search import Blocked, GoalState, Moves, Sought, after, pane_of, search, send, to_end
from taploop.core.places import is_launcher
from taploop.core.steps import Step, Target
from taploop.language.words import same
from taploop.screen.view import Control, View
from taploop.verify.match import anchors, match, match_partly
from taploop.verify.names import is_command
from taploop.verify.outcome import evidence
from taploop.verify.values import after_label, is_on, value_of
from taploop.verify.widgets import holds

WAIT_SECONDS = 25.0
"""For "wait until", where no flow gives a timeout."""
MOST_SCROLLS = 25
"""For one step that asks to scroll: a feed has no end."""


def perform(state: GoalState, step: Step) -> Moves[str | None]:
    """Returns the evidence if the step needed no action, or found its own. Raises `Blocked`."""
    view = state.view
    labelled = [c for c in view.touchable() if c.role != "text" and same(c.name, step.said)]
    may_be_label = labelled and step.verb not in ("check", "free", "press", "read")
    if may_be_label and not match(step.target, view, view.inputs()):
        step = Step("tap", step.said, Target(step.said, exact=True))  # As in "Enter URL" and "Select all".
    if step.verb == "free" and not labelled:
        fields = [c for c in view.inputs() if not c.guessed]
        step = next((each for each in step.readings if match(each.target, view, fields)), step)
    if step.verb == "tap" and step.readings:  # The longer label comes first, wherever the search leads.
        label, own = step.readings[0].target, step.target
        step = replace(step, target=replace(own, readings=(*label.readings, label, *own.readings)))
    if step.verb == "turn" and match(step.target, view, view.inputs()):  # A dropdown of On and Off.
        step = replace(step, verb="set", expect=())
    if step.verb == "select":
        yield from _reach_caption(state, step)
        if setting := entering.as_setting(step, state.view):
            return (yield from _each(state, [setting], entering.enter))
    if parts := _parts(step, state.view):
        return (yield from _each(state, parts))
    match step.verb:
        case "tap" | "long_press":
            specific = step.target.role or step.target.id or step.target.pointed
            row = yield from use(state, step, View.touchable if specific else _rows_first, step.verb)
            idle = step.verb == "tap" and step.target.guess and not state.actions[-1].changed
            if idle and row in state.view.controls and (link := _link_of(row, state.view)) != row:
                yield from act_on(state, link, "tap")
        case "open":
            return (yield from _open(state, step))
        case "turn" | "select":
            return (yield from _switch(state, step))
        case "type" | "set" | "search" | "send":
            return (yield from entering.enter(state, step))
        case "scroll" if not (step.expect and step.target.exact):  # A typed one may name a container.
            return (yield from _scroll(state, step))
        case "wait" | "scroll":
            return (yield from _wait(state, step))
        case "press" if step.target.text and any(c.role == "button" for c in match(step.target, view)):
            yield from use(state, step, View.touchable, "tap")
        case "press":
            return (yield from press(state, step.value or ""))
        case "free":
            return (yield from free.pursue(state, step))
        case "read":
            return (yield from _read(state, step))
        case "refresh":
            return (yield from gestures.refresh(state))
        case "swipe" | "double_tap" | "drag" | "pinch":
            yield from gestures.make(state, step)
    return None


def _rows_first(view: View) -> list[Control]:
    """A tap on a row's name opens the row, and does not tick the checkbox that is named after it."""
    controls = view.touchable()
    rows = [c for c in controls if c.role == "button" and c.detail]
    named_after = {
        c for c in controls if c.role == "checkbox" and any(r.name == c.name and holds(r, c) for r in rows)
    }
    return [control for control in controls if control not in named_after]


def _reach_caption(state: GoalState, step: Step) -> Moves[None]:
    """Only with Size in view can "select M in Size" be told from a tap on an M."""

    def there(view: View) -> list[Control]:
        return match(step.target, view) or anchors(step.target.within[0], view)

    if step.target.within and step.target.within[0][:1].isupper() and not there(state.view):
        yield from search(state, there, None, Sought(Target(step.target.within[0]), opens=True))


def _parts(step: Step, view: View) -> list[Step]:
    """Only the screen tells whether "select Oslo, Lima" is two ticks, or how many "both fields" are."""
    if step.target.every:
        count = len(match(step.target, view))
        return [
            replace(step, target=replace(step.target, every=False, nth=n + 1, readings=()), expect=())
            for n in range(count)
        ]
    named = [part for part in step.parts if match(part.target, view)]
    listed = len(named) > 1 if step.verb == "type" else named and not match(step.target, view)
    return list(step.parts) if listed else []


def _each(
    state: GoalState, steps: list[Step], do: Callable[[GoalState, Step], Moves[str | None]] = perform
) -> Moves[str]:
    proofs = []
    for step in steps:
        start = len(state.actions)
        if not (proof := (yield from do(state, step)) or evidence(step, state.actions[start:], state.view)):
            raise Blocked(f"Nothing shows that it worked for {step.target}.")
        proofs.append(proof)
    return "; ".join(proofs)


def _open(state: GoalState, step: Step) -> Moves[str | None]:
    """A control of that very name, else the app, else a control that stands for it."""
    view, target = state.view, step.target
    names = [each.text for each in (target, *target.readings)]
    apps = [app for app in view.offered("open_app") if any(same(app.text or "", name) for name in names)]
    shown = any(control.role != "text" and same(control.name, target.text) for control in view.touchable())
    if apps and apps[0].app == view.screen.app and (target.role == "app" or not shown):
        return f"{apps[0].text} is in front"
    # The launcher's icon lies outside the apps that a run is confined to, and opening the app does not.
    if apps and (not shown or is_launcher(view.screen.app) or len(match(target, view, view.touchable())) > 1):
        yield from send(state, apps[0])
        return None
    if step.value == "back" and not match(target, view, view.touchable()):
        yield from press(state, "back")
        if not anchors(target.text, state.view):
            raise Blocked(f"Going back did not lead to {target}.")
        return None
    ways = {scroll.direction for scroll in view.offered("scroll")}
    sideways = ways and ways.isdisjoint(("up", "down"))
    while True:
        control = yield from locate(state, step, _openable, "right" if sideways else None)
        if (control.role == "tab" and control.selected) or (control.role == "radio" and control.checked):
            return f"{control} is selected"
        if (yield from act_on(state, _link_of(control, state.view), "tap")):
            return None


def _openable(view: View) -> list[Control]:
    return [*dict.fromkeys([*view.touchable(), *(c for c in view.controls if c.markup.column)])]


def _link_of(control: Control, view: View) -> Control:
    """A table's row opens through the link that leads it."""
    row = [c for c in view.controls if c.item == control.item and c != control and c.checked is None]
    in_table = control.item is not None and (control.role == "text" or control.path[-1] == control.item)
    link = row[0] if in_table and row else control
    return link if link.markup.column and link.role == "button" and not is_command(link.name) else control


def _switch(state: GoalState, step: Step, behind_row: bool = False) -> Moves[str | None]:
    def pool(view: View) -> list[Control]:
        toggles = [control for control in view.controls if control.checked is not None]
        there = match(step.target, view, toggles) or (
            not match(step.target, view, view.touchable()) and match_partly(step.target, view, toggles)
        )
        return toggles if behind_row or there else view.touchable()

    wanted = step.value == "on"
    while True:
        control = yield from locate(state, step, pool)
        now = is_on(control, state.view) if step.verb == "turn" or control.markup.mixed else control.checked
        if (control.selected or None if now is None else now) == wanted:
            state.spared = state.view.on(control, "tap")
            return f"{control} is {step.value}"
        if control.role == "radio" and not wanted:
            raise Blocked(f"{control} is turned off only by choosing another option.")
        if (yield from act_on(state, control, "tap")):
            break
    # Settings often keep a switch on a page of its own, behind a row that mentions it.
    left = state.actions[-1].changed and not evidence(step, state.actions, state.view)
    if step.verb == "turn" and control.checked is None and left and not behind_row:
        return (yield from _switch(state, step, behind_row=True))
    return None


def _scroll(state: GoalState, step: Step) -> Moves[str | None]:
    named = anchors(step.value, state.view) if step.value else []
    pane, start = pane_of(named[0], state.view) if named else "", len(state.actions)
    if step.target.text:
        return f"{(yield from scroll_to(state, step, pane))} shows"
    offered = [scroll.direction for scroll in state.view.offered("scroll")]
    direction = step.direction or ("right" if "right" in offered and "down" not in offered else "down")
    if step.value and not pane and step.value[0].isupper():
        raise Blocked(f'Nothing that scrolls holds "{step.value[:80]}".')
    for action in to_end(state, direction, pane, min(step.amount, MOST_SCROLLS)):
        yield from send(state, action)
    if step.amount < math.inf:
        if len(state.actions) == start:
            raise Blocked(f"Nothing here scrolls further {direction}.")
        return f"it scrolled {direction}" if not state.view.controls else None
    if state.cut_short:
        raise Blocked(f"The list has not ended after {len(state.actions) - start} scrolls.")
    return "the list goes no further"


def _read(state: GoalState, step: Step) -> Moves[str]:
    """The value beside a caption, or the words of a control that a planner pointed at."""
    if step.author == "user":
        state.values[step.value or ""] = text = yield from values.read(state, step.target)
        return f'{step.target} reads "{text}"'
    control = yield from locate(state, step, lambda view: view.controls)
    own = control.value or control.name if step.target.pointed or step.target.id else None
    value = own or value_of(control, state.view) or after_label(step.target.text, control.name)
    if not value or control.password:
        raise Blocked(f"{control} shows no value to read.")
    state.values[step.value or ""] = value
    return f'{control} reads "{value}"'


def _wait(state: GoalState, step: Step) -> Moves[str]:
    if step.expect:
        state.timeout = state.timeout or WAIT_SECONDS * (step.verb == "wait")
        if verdict := (yield from await_conditions(state, step.expect)):
            return str(verdict)
        raise Blocked(
            f"It did not come true in {state.timeout:g} s" + (f": {verdict}." if verdict.evidence else ".")
        )
    if not step.amount:
        yield from press(state, "wait")
    deadline = after(step.amount)
    while step.amount and state.poll(deadline):
        pass
    return "it waited"
