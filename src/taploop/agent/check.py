"""Whether a statement is true: code judges first, then what a recording kept, then the chooser."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from taploop.agent.search import GLANCE, GoalState, Moves, Sought, after, search, wait
from taploop.core.steps import Condition, Free, Shown, Step
from taploop.language.words import same
from taploop.screen.survey import page_is_hidden
from taploop.screen.view import View
from taploop.verify.judge import judge
from taploop.verify.judgement import UNSURE, Evidence, Judgement, all_of
from taploop.verify.presence import working
from taploop.verify.support import conditions_of, evidence_for

SURE = 0.7
PATIENCE = 5.0
"""The least seconds that work in progress is waited for, before an absence is given up on."""


def check(
    state: GoalState, step: Step, recorded: Sequence[Evidence] = (), ask: bool = True
) -> Moves[Judgement]:
    """`recorded` is what showed it to be true before. Without `ask`, no model has a say."""
    answers: dict[str, Judgement] = {}
    # A model does not know what the run typed, and would take it for something that the app shows.
    sought = [condition.target.text for condition in step.expect if isinstance(condition, Shown)]
    ask = ask and not any(same(text, typed) for text in sought for typed in state.typed)

    def by_model() -> Judgement:
        view = state.view
        if (
            not ask
            or working(view)
            or any(control.pixels for control in view.controls)  # It would take a misreading for a fact.
            or state.interrupted(view)
            or state.judge(step.expect).holds is not None
        ):
            return UNSURE
        if view.text not in answers:
            chance = state.check(step.said)
            holds = True if chance >= SURE else False if chance <= 1 - SURE else None
            answers[view.text] = Judgement(holds, evidence_for(step.expect, view) if holds else ())
        return answers[view.text]

    if not recorded and (verdict := by_model()):
        return verdict
    kept = conditions_of(recorded)
    by_record = recorded and (all(isinstance(c, Free) for c in step.expect) or state.judge(kept))
    if by_record and state.judge(step.expect).holds is None:
        verdict = (yield from await_conditions(state, kept)) or UNSURE
    else:
        verdict = yield from await_conditions(state, step.expect, lambda: not recorded and by_model())
    if verdict.holds is None and recorded and state.judge(kept):
        return Judgement(True, tuple(recorded))
    return verdict if verdict.holds is not None or state.cut_short else by_model()


def await_conditions(
    state: GoalState, conditions: Sequence[Condition], settled: Callable[[], object] = bool
) -> Moves[Judgement]:
    """Wait up to the timeout for all to hold. An absence is judged on all that can be scrolled to."""
    deadline, verdicts = after(state.timeout), []
    for condition in conditions:
        verdicts.append((yield from _await(state, condition, deadline, settled)))
        if not verdicts[-1]:
            break
    return all_of(verdicts)


def _await(
    state: GoalState, condition: Condition, deadline: float, settled: Callable[[], object]
) -> Moves[Judgement]:
    def now(view: View) -> Judgement:
        return judge([condition], view, state.typed)

    def decisive(view: View) -> list[Judgement]:
        state.cut_short |= working(view) and bool(view.controls)
        state.cut_short |= now(view).holds is None and any(control.pixels for control in view.controls)
        return [] if (verdict := now(view)).unseen or verdict.holds is None else [verdict]

    sought = Sought()
    if not isinstance(condition, Free):
        # What a collapsed section holds does not show, but it has a state or a value.
        sought = Sought(condition.target, opens=not isinstance(condition, Shown))
        if (verdict := now(state.view)).unseen or verdict.holds is None:
            state.read_text()
    if now(state.view).holds is None:
        patience = max(deadline, after(PATIENCE))
        wait(state, lambda view: not working(view) or now(view).holds is not None, patience)
    if (verdict := now(state.view)).unseen and not verdict:
        wait(state, now, min(deadline, after(GLANCE)))
    while True:
        verdict = now(state.view)
        hidden = verdict and verdict.unseen and page_is_hidden(state.view)
        if hidden and not ((page := state.page()) and now(page)):
            state.cut_short, verdict = True, UNSURE  # The dialog may only be hiding it.
        if verdict.unseen and not state.interrupted(state.view):
            found = yield from search(state, decisive, None, sought)
            rest = UNSURE if state.cut_short else replace(now(state.view), unseen=False)
            verdict = found[0] if found else rest
        if verdict or state.interrupted(state.view) or settled() or not state.poll(deadline):
            return verdict
