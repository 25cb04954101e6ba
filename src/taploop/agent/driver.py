"""Runs the moves that code makes for one goal: on a device, or only as far as the first, for `look`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from taploop.agent.check import PATIENCE, check
from taploop.agent.decide import among_offered, chose
from taploop.agent.execute import execute
from taploop.agent.perform import perform
from taploop.agent.run import Events, Run, Verdict
from taploop.agent.search import Blocked, Circling, GoalState, Moves, after, wait
from taploop.agent.watch import Observation
from taploop.core.actions import ActionRecord, Screenshot
from taploop.core.budget import Budget
from taploop.core.goals import Choice, Goal, Question
from taploop.core.protocols import Chooser, ranks_only
from taploop.core.secrets import Secrets
from taploop.core.steps import ENTERING, Free, Step
from taploop.language.vocabulary import keywords
from taploop.language.words import same, stems
from taploop.ledger.events import Checked
from taploop.screen.change import between
from taploop.screen.see import tree_only
from taploop.screen.view import Control, View
from taploop.verify.match import match, nearest
from taploop.verify.outcome import commits, evidence, new_error
from taploop.verify.presence import at_work, working

STATE_SECONDS = 2.0
REREAD = 0.25  # Seconds between two screenshots, while waiting for text that only they show.
Script = Callable[[GoalState], Moves[Verdict]]


def carry_out(state: GoalState, goal: Goal, values: dict[str, str] | None = None) -> Moves[Verdict]:
    """Do each of the goal's steps, and say what shows them to be done. `values` takes what they read."""
    proofs, doubts = list[str](), list[str]()
    state.scrolls &= not goal.optional
    state.values = {} if values is None else values
    for step in goal.steps:
        label, used = step.rest_of, step.rest_of and state.last_used()
        if label and used and any(same(each.text, used.name) for each in (label, *label.readings)):
            proofs.append(f"it is part of {used}")
            continue
        start, state.view, state.reader = len(state.actions), tree_only(state.view), None
        if any(target and target.pointed and target.pointed.pixels for target in (step.target, step.drop)):
            state.look()
        proof = yield from _checked(state, step) if step.verb == "check" else perform(state, step)
        if step.author == "model" and (there := _selected_already(state.actions[start:])):
            proof = proof or f"{there} is selected"
        why, detail = witnessed(state, step, state.actions[start:], proof)
        if why != "done" and (step.author == "user" or any(map(commits, state.actions[start:]))):
            return why, detail
        (proofs if why == "done" else doubts).append(detail)
    return ("unverified", doubts[0]) if doubts else ("done", "; ".join(proofs))


def _checked(state: GoalState, step: Step) -> Moves[str | None]:
    state.verdict = yield from check(state, step)
    if not state.verdict:
        raise Blocked(refuted(state, step))
    return str(state.verdict) or "the chooser judged it true"


def _selected_already(actions: Sequence[ActionRecord]) -> Control | None:
    """A planner cannot know which tab a screen opens on."""
    last = actions[-1] if actions else None
    control = last.action.control if last and last.action.kind == "tap" and not last.changed else None
    return control if control and control.selected else None


def refuted(state: GoalState, step: Step) -> str:
    """Why a check did not pass."""
    verdict, view = state.verdict, state.view
    targets = (condition.target for condition in step.expect if not isinstance(condition, Free))
    missing = [target for target in targets if target.text and not match(target, view)]
    near = ", ".join(str(control) for target in missing[:1] for control in nearest(target, view.controls))
    hint = f" Nearest: {near}." if near else ""
    if verdict.holds is not None:
        absent = any(item.state == "absent" for item in verdict.evidence)
        why = f"It does not hold: {verdict}.{hint * absent}"
        return why if verdict.evidence else "The chooser judged it false."
    if state.cut_short or working(view):
        return "It cannot be told: the screen is at work, lies behind a dialog, or scrolls on without end."
    return "The screen does not tell" + (f": {missing[0]} is not on it.{hint}" if missing else ".")


def witnessed(
    state: GoalState, step: Step, actions: Sequence[ActionRecord], proof: str | None = None
) -> Verdict:
    """A step is done only on evidence that code can see."""
    last = actions[-1] if actions else None
    if last and last.crash:
        return "unverified", last.crash
    check_follows = any(later.verb == "check" for later in state.then)
    if last and not check_follows and (error := _error_after(state, last)):
        return "unverified", f'the app answered "{error[:80]}"'
    # A switch or a value may take its time, unless a dialog asks about it.
    patient = step.expect and last and not (last.effect and last.effect.dialog) and step.author == "user"
    deadline = after(max(state.timeout, STATE_SECONDS) if patient else 0)
    if not (proof := proof or wait(state, lambda view: evidence(step, actions, view), deadline)):
        return "unverified", "nothing on the screen shows that it was done"
    return "done", "; ".join([*(f'used {c} for "{words}"' for words, c in state.stand_ins.items()), proof])


def _error_after(state: GoalState, last: ActionRecord) -> str:
    """An app that says "Saving…" has yet to give its answer."""
    saving = state.view
    toggles = last.action.control is not None and last.action.control.checked is not None
    if (commits(last) or toggles) and last.effect and any(map(at_work, last.effect.fresh)):
        wait(state, lambda view: not working(view), after(max(state.timeout, PATIENCE)))
        last = replace(last, effect=between(saving, state.view))
    return new_error(last)


def drive(run: Run, goal: Goal, script: Script) -> Events[Verdict]:
    """Send each action that `script` yields."""
    seen, model = run.settle(), run.chooser

    def show(settled: Observation) -> None:
        nonlocal seen
        seen, state.view = settled, run.view(settled, goal)
        if state.reader:
            state.look(state.reader)

    def poll(deadline: float) -> bool:
        before = state.view
        while state.reader in before.screen.readers and after(REREAD) < deadline:
            show(run.await_change(after(REREAD)) or run.settle())
            if state.view.text != before.text:
                return True
        if changed := run.await_change(deadline):
            show(changed)
        return changed is not None

    def choose(step: Step, view: View) -> Choice:
        question = _question(goal, step, view, state.actions)
        return among_offered(run.consult("chooser", lambda: model.choose(question, run.budget)), view)

    def chance(statement: str) -> float:
        return run.consult("chooser", lambda: model.check(statement, state.view, run.budget))

    state = GoalState(run.view(seen, goal), run.history.goals[-1].actions, choose, chance, poll, run.typed)
    state.then, state.leads, state.page = goal.then, lambda: not ranks_only(model), lambda: run.watch.page
    state.settings, state.secrets = run.history.goals[-1].settings, run.secrets
    state.outline, state.screenshot = run.outline, run.watch.capture
    state.last_used = lambda: next((record.action.control for record in run.history.actions[-1:]), None)
    moves = script(state)
    try:
        while True:
            yield chose(choice := next(moves), state.view, seen)
            assert choice.candidate, "a move is an action"
            if refusal := execute(run, choice.candidate, state.view, seen):
                if refusal.cause != "stale":
                    return "refused", refusal.reason
                run.budget.retry("freshness check", refusal.reason)
            show(run.settle())
    except StopIteration as stop:
        verdict: Verdict = stop.value
        last = Choice("done")
    except Blocked as blocked:
        last = _blocked(state, blocked)
        verdict = "cycle" if isinstance(blocked, Circling) else "blocked", last.reason
    run.history.goals[-1].paraphrased = bool(state.stand_ins)
    if goal.steps and goal.steps[-1].verb == "check":
        yield Checked(goal.text, seen.id, state.verdict.holds, str(state.verdict))
    else:
        yield chose(last, state.view, seen)
    return verdict


def first_choice(
    question: Question,
    chooser: Chooser,
    budget: Budget,
    by_code: bool = True,
    screenshot: Callable[[], Screenshot | None] = lambda: None,
    secrets: Secrets | None = None,
) -> Choice:
    """What a run would do next for this goal on this screen. Touches nothing."""
    goal, view = question.goal, question.view
    if not (by_code or ranks_only(chooser)):
        return among_offered(chooser.choose(question, budget), view)

    def choose(step: Step, offered: View) -> Choice:
        return among_offered(chooser.choose(_question(goal, step, offered, question.steps), budget), offered)

    state = GoalState(view, list(question.steps), choose, lambda said: chooser.check(said, view, budget))
    state.leads, state.screenshot = lambda: not ranks_only(chooser), screenshot
    state.secrets = secrets or state.secrets
    if question.steps:
        left = (step for step in goal.steps if not _is_behind(step, question.steps, view))
        goal = replace(goal, steps=tuple(left))
    try:
        move = next(carry_out(state, goal), None)
    except Blocked as blocked:
        return _blocked(state, blocked)
    said_done = state.answer if state.answer and state.answer.verdict == "done" else None
    return move or said_done or Choice("done", probabilities={"DONE": 1.0})


def _is_behind(step: Step, actions: Sequence[ActionRecord], view: View) -> bool:
    """Whether an earlier action was the step's own. A free goal or a `set` goes on by itself."""
    last = actions[-1].action.control
    taps = step.verb in ("tap", "open", "select", "turn")
    if last and taps and not match(step.target, view, view.touchable()):
        return step.verb != "turn" or last.checked is not None
    for action in (record.action for record in actions if step.verb not in ("free", "set")):
        own = stems(f"{action.control.own_words} {action.control.resource_id}") if action.control else ()
        named = step.target.text and set(keywords(step.target.text, "widgets", "kinds")) <= set(own)
        if action.text == step.value if step.verb in ENTERING else named or action.kind == step.value:
            return True
    return False


def _question(goal: Goal, step: Step, view: View, actions: Sequence[ActionRecord]) -> Question:
    """The chooser of a typed step only says which control is meant, so earlier actions do not matter."""
    own = replace(goal, text=step.said, steps=(step,))
    return Question(own, view, tuple(actions) if step.verb == "free" else ())


def _blocked(state: GoalState, why: Blocked) -> Choice:
    shares = state.answer.probabilities if state.answer else {"BLOCKED": 1.0}
    hint = state.reader.hint(state.view.screen) if state.reader else ""
    return Choice("blocked", probabilities=shares, reason=f"{why}{hint}")
