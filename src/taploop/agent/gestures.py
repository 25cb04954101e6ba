"""Carrying out a swipe, a double tap, a drag, a pinch or a pull to refresh."""

from dataclasses import replace

from taploop.agent.check import PATIENCE
from taploop.agent.locate import locate
from taploop.agent.search import Blocked, GoalState, Moves, after, send, to_end, wait
from taploop.core.steps import Step, Target
from taploop.screen import gestures
from taploop.screen.change import between
from taploop.screen.survey import survey
from taploop.screen.tree import WAYS, Direction
from taploop.screen.view import Candidate, Control, View
from taploop.verify.match import match, match_best


def make(state: GoalState, step: Step) -> Moves[None]:
    if step.amount > 2:
        raise Blocked("There is no triple tap.")
    readings = [each for each in (step, *step.readings) if match(each.target, state.view)]
    shown = (each for each in readings if each.drop and match(each.drop, state.view))
    target = (step := next(shown, step)).target
    while True:
        named = target.text or target.id or target.role or target.located
        control = (yield from locate(state, step, lambda view: view.controls)) if named else None
        if control and not control.enabled:
            raise Blocked(f"{control} is disabled.")
        action = gesture(step.verb, control, state.view, step.value or "", step.drop, step.direction)
        if action is None:
            raise Blocked(f"Not exactly one thing in view with {control} matches {step.drop}.")
        if (yield from send(state, action)):
            return


def gesture(
    kind: str, control: Control | None, view: View, way: str, drop: Target | None, side: Direction | None
) -> Candidate | None:
    """None for a drag whose `drop` is not in view, or is not one thing."""
    if kind == "double_tap":
        return gestures.double_tap(view, control)
    if kind == "pinch":
        return gestures.pinch(view, control, way)
    if kind == "swipe":
        return gestures.swipe(view, control, WAYS[way])
    others = [other for other in view.controls if other != control]
    drops = drop and match_best(drop, view, others)
    return gestures.drag(view, control, drops[0], side) if control and drops and len(drops) == 1 else None


def refresh(state: GoalState) -> Moves[str | None]:
    """Only a pull from the very top refreshes. Where a page knows of nothing above, a scroll is a pull."""
    above = any("up" in (s.box.node.more or ()) for s, _ in survey(state.view.screen).scrolls)
    for action in to_end(state, "up") if above or not state.view.screen.url else ():
        yield from send(state, action)
    while True:
        lists = [action.control.bounds for action in state.view.offered("scroll") if action.control]
        width, height = state.view.screen.size
        top = max(lists[0].top if lists else 0, height // 6) + height // 20
        x = lists[0].centre[0] if lists else width // 2
        pull = gestures.swipe(state.view, None, "down")
        pull = replace(
            pull, label="Pull to refresh", point=(x, top), end=(x, min(top + height // 2, height - 2))
        )
        if (yield from send(state, pull)):
            return None if state.actions[-1].changed else _answer(state)


def _answer(state: GoalState) -> str | None:
    """A spinner alone is no change, and what it loads may take a while."""
    before = state.view
    answered = wait(state, lambda view: between(before, view).meaningful, after(PATIENCE))
    return "the screen answered Pull to refresh" if answered else None
