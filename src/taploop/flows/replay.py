"""The moves for one goal of a flow: those that were recorded, or new ones in their place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from taploop.agent.driver import carry_out, witnessed
from taploop.agent.entering import enter
from taploop.agent.locate import act_on, scroll_to
from taploop.agent.run import Verdict
from taploop.agent.search import Blocked, GoalState, Moves, Sought, find, search_sections, send, uncover
from taploop.core.goals import Choice, Goal
from taploop.core.history import GoalRecord
from taploop.core.steps import Step, Target
from taploop.flows import locators
from taploop.flows.recording import WIDGET, RecordedAction
from taploop.language.words import same
from taploop.screen.view import Candidate, View
from taploop.verify.outcome import ON_THE_WAY, evidence


def replay(state: GoalState, step: Step, left: list[RecordedAction]) -> Moves[Verdict]:
    """Takes each action off `left` once it is sent, or found not to be needed."""
    scrolls, spared, proof, moved = state.scrolls, None, None, False
    while left:
        action, proof = left[0], None
        if action.role == WIDGET:
            state.scrolls = scrolls or bool(action.direction)
            proof = yield from _set_again(state, left)
            continue
        look = partial(_candidate, state, action, step)
        found = look(state.view)
        untouched = not (found or state.actions)
        if untouched and step.author == "user" and (proof := evidence(step, (), state.view)):
            left.clear()
            return "done", proof
        boxes = [c for c in state.view.inputs() if step.verb == "search" and c.value == step.value]
        if action.action == "enter" and boxes and not (found or moved):  # The results took the focus.
            moved = yield from act_on(state, boxes[0], "tap")
            continue
        needed = not action.optional and action.action not in ON_THE_WAY
        if not found and (needed or state.interrupted(state.view)):
            state.scrolls = (scrolls or bool(action.direction)) and not action.placed
            sought = Sought(Target(action.name, within=action.row), opens=True)
            found = yield from find(state, look, action.direction, sought)
            if not (found := found or (yield from search_sections(state, look, sought.target))):
                raise Blocked(f"{action} is not on the screen")
        if action.action == "scroll" and action.text:  # The page said where to go.
            target = step.target if step.target.text == action.text else Target(action.text)
            yield from scroll_to(state, replace(step, target=target))
        control = found.control if found and not (action.placed or moved) else None
        if control and (moved := (yield from uncover(state, control))):
            continue
        if found and action.turns and found.control and found.control.checked == (action.turns == "on"):
            spared = f"{found.control} is {action.turns}"
        elif found and not (yield from send(state, found)):
            continue
        del left[0]
        moved = False
    if spared and not state.actions:
        return "done", spared
    return witnessed(state, step, state.actions, proof)


def _set_again(state: GoalState, left: list[RecordedAction]) -> Moves[str]:
    """Only a widget that is not found stays on `left`, to be looked for afresh."""
    step, start, choose = locators.as_step(left[0]), len(state.actions), state.choose
    state.choose = lambda *_: Choice("blocked")
    try:
        proof = (yield from enter(state, step)) or evidence(step, state.actions[start:], state.view)
    except Blocked:
        if any(sent.action.kind not in ON_THE_WAY for sent in state.actions[start:]):
            left.clear()
        raise
    finally:
        state.choose = choose
    if not proof:
        left.clear()
        raise Blocked(f"Nothing shows that {step.target} took the value.")
    del left[0]
    return proof


def afresh(
    state: GoalState, goal: Goal, lost: RecordedAction | None, attempts: Sequence[GoalRecord]
) -> Moves[Verdict]:
    """As `carry_out`, but it repeats no tap of earlier `attempts`, and takes no look-alike for `lost`."""
    tapped = {sent.action.key for record in attempts for sent in record.actions if sent.action.kind == "tap"}
    choose = state.choose

    def choose_another(step: Step, view: View) -> Choice:
        allowed = (
            c for c in view.candidates if c.kind == "scroll" or not locators.rules_out(lost, c.control, view)
        )
        return choose(step, replace(view, candidates=tuple(allowed)))

    def refuse_look_alikes() -> None:
        if all(sent.action.kind in ON_THE_WAY or sent.action.unfolds for sent in state.actions):
            for control in state.stand_ins.values():
                if locators.rules_out(lost, control, state.view):
                    raise Blocked(f"{control} is another control")

    if lost:  # The wait for its control is over.
        state.timeout, state.choose = 0, choose_another
    moves = carry_out(state, goal)
    try:
        while True:
            choice = next(moves)
            refuse_look_alikes()
            if choice.candidate and choice.candidate.key in tapped and not choice.candidate.unfolds:
                raise Blocked(f"{choice.candidate.label} was sent already, and is not sent again")
            yield choice
    except StopIteration as stop:
        refuse_look_alikes()  # A switch that stands as asked is not touched.
        verdict: Verdict = stop.value
        return verdict


def _candidate(state: GoalState, action: RecordedAction, step: Step, _: View) -> Candidate | None:
    """An app that was opened by its icon can be opened from anywhere."""
    if action.pixels == "icon":
        state.look()
    else:
        state.read_text(missing=bool(action.pixels))
    found = locators.find(action, view := state.view)
    if found or action.action != "tap" or step.target.role != "app":
        return found
    apps = (c for c in view.offered("open_app") if c.app not in ("", view.screen.app))
    return next((app for app in apps if same(app.text or "", action.name)), None)
