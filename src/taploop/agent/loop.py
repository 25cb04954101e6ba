"""One goal at a time: who picks its actions, and how it ends."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import get_args

from taploop.agent.cycles import MAX_CHOICES, Cycles
from taploop.agent.decide import Decider, among_offered, chose
from taploop.agent.driver import carry_out, drive
from taploop.agent.execute import execute
from taploop.agent.pixels import is_unsettled, name_icons, with_pixels
from taploop.agent.run import Ending, Events, Run, Verdict
from taploop.agent.search import Blocked
from taploop.agent.values import filled
from taploop.agent.visual import ground
from taploop.core.actions import ActionRecord
from taploop.core.goals import Goal, Question
from taploop.core.protocols import Grounder, ranks_only
from taploop.core.steps import Step
from taploop.errors import NotSent
from taploop.language.steps import read_outcome
from taploop.ledger.events import Action, GoalSet, HandedBack, Refused
from taploop.screen.gestures import GESTURES
from taploop.screen.view import Candidate, Kind, View
from taploop.verify.outcome import contradicted, evidence, new_error
from taploop.verify.veto import conflicts, veto


def follow(run: Run, steps: Sequence[Step]) -> Events[Ending]:
    """Carry out the user's own steps in order. Only what code can see makes one done."""
    ending, paraphrases, values = Ending("done"), list[str](), dict[str, str]()
    for at, step in enumerate(steps):
        try:
            step = filled(step, values, run.secrets)
        except Blocked as unusable:
            return Ending("blocked", str(unusable))
        goal = Goal.of(step, following(steps[at + 1 :]))
        by_code = run.method.verifies or ranks_only(run.chooser) or step.verb in ("check", "read")
        script = partial(carry_out, goal=goal, values=values)
        back = yield from pursue(run, goal, drive(run, goal, script) if by_code else _unaided(run, goal))
        outcome = f"{goal.text.rstrip('.')}: {back.detail}"
        if back.why == "unverified":
            ending = Ending("unverified", outcome)
            if not _may_have_worked(step, run.history.goals[-1].actions):
                return ending
        elif back.why != "done":
            return Ending("blocked", outcome)
        elif ending.status == "done":
            ending = Ending("done", ". ".join((*paraphrases, outcome)))
            if run.history.goals[-1].paraphrased:
                paraphrases.append(outcome)
    return replace(ending, answer=values or None)


def _may_have_worked(step: Step, actions: Sequence[ActionRecord]) -> bool:
    """A tap may well show nothing. After anything less, the next step would rest on a failure."""
    if not actions or (last := actions[-1]).crash or last.outcome.status in ("mismatch", "unknown"):
        return False
    asks = last.effect is not None and last.effect.dialog  # The next step may confirm it.
    return not new_error(last) and (asks or step.verb not in ("turn", "set"))


def following(later: Sequence[Step]) -> tuple[Step, ...]:
    """The next step that acts, and the checks before it."""
    checks = list(takewhile(lambda step: step.verb == "check", later))
    return tuple(later[: len(checks) + 1])


def perform(run: Run, action: Candidate, view: View) -> Events[Ending]:
    """Send one action that the caller picked from `view`, which was read before this run."""
    run.watch.adopt(view)
    back = yield from send_one(run, action, action.label)
    status = back.why if back.why == "done" or back.why == "unverified" else "blocked"
    return Ending(status, f"{action.label}: {back.detail}")


def send_one(run: Run, action: Candidate, words: str) -> Events[HandedBack]:
    """A goal of one action, which is done if the screen answers it."""

    def work() -> Events[Verdict]:
        yield from ()
        if refusal := act(run, goal, action):
            return refusal
        last = run.history.goals[-1].actions[-1]
        answered = last.outcome.status != "mismatch" and (last.changed or last.outcome.status == "verified")
        return ("done", str(last)) if answered and not last.crash else ("unverified", last.crash or str(last))

    return pursue(run, goal := Goal(words, action=action), work())


def pursue(run: Run, goal: Goal, work: Events[Verdict]) -> Events[HandedBack]:
    """Keep the record of one goal, from when it is set until `work` hands control back."""
    record = run.history.begin(goal)
    target = next((str(step.target) for step in goal.steps if step.target.text or step.target.id), "")
    yield GoalSet(record.number, goal.text, goal.texts, goal.expect, target)
    record.why, record.detail = why, detail = yield from work
    yield (back := HandedBack(record.number, why, detail))
    return back


def expected(run: Run) -> Verdict:
    """A planner will look in the end, so a goal stands as done unless code sees otherwise."""
    record = run.history.goals[-1]
    if record.actions and record.actions[-1].outcome.status == "mismatch":
        return "surprise", "the text did not read back"
    if not run.method.verifies:
        return "done", ""
    crash = record.actions[-1].crash if record.actions else ""
    doubt = crash or contradicted(read_outcome(record.goal.expect), run.watch.latest.view)
    return ("surprise", doubt) if doubt else ("done", "")


def needs_code(goal: Goal) -> bool:
    """No screen offers a gesture or a named key as a candidate, and a `set` may take many."""
    named_key = any(step.verb == "press" and step.value not in get_args(Kind) for step in goal.steps)
    return goal.typed or named_key or any(step.verb in (*GESTURES, "refresh", "set") for step in goal.steps)


def _unaided(run: Run, goal: Goal) -> Events[Verdict]:
    """A user's step under the paper's method, where the chooser picks every action."""
    if failure := (yield from choose_and_send(run, Decider(run, run.chooser), goal, lambda: None)):
        return failure
    proof = evidence(goal.steps[0], run.history.goals[-1].actions, run.view(run.settle(), goal))
    return ("done", proof) if proof else ("unverified", "nothing on the screen shows that it was done")


def choose_and_send(
    run: Run, decider: Decider, goal: Goal, upcoming: Callable[[], Goal | None]
) -> Events[Verdict | None]:
    """Returns why that went wrong, or None when the chooser says DONE."""
    cycles = Cycles(run.history.goals[-1].actions)
    for _ in range(MAX_CHOICES):
        choice, view, seen = decider.decide(goal, upcoming)
        named = with_pixels(view, name_icons, run.watch.capture) if is_unsettled(choice) else view
        if named.text != view.text:
            ask = partial(decider.chooser.choose, Question(goal, named, run.actions_up_to(seen)), run.budget)
            choice, view = among_offered(run.consult("chooser", ask), named), named
        yield chose(choice, view, seen)
        if choice.verdict == "done":
            return None
        if (action := choice.candidate) is None:
            return "blocked", choice.reason or "no control fits"
        if run.method.verifies and (reason := _look_alike(goal, action, view)):
            return "blocked", reason
        if reason := cycles.closed_by(action, view):
            return "cycle", reason
        refusal = execute(run, action, view, seen)
        if refusal is None:
            cycles.note(action, view)
        elif refusal.cause == "stale":
            run.budget.retry("freshness check", refusal.reason)
        else:
            return "refused", refusal.reason
    run.settle()
    return "blocked", f"not met after {MAX_CHOICES} choices"


def _look_alike(goal: Goal, action: Candidate, view: View) -> str:
    """Only a goal of one step rules controls out: which step an action serves is not known."""
    if not action.control or len(goal.steps) != 1:
        return ""
    step = goal.steps[0]
    if step.verb == "free":
        return conflicts(step, action.control, view)
    kinds = {"tap": "tap", "turn": "tap", "long_press": "long_press", "type": "type"}
    return veto(step, action.control, view) if kinds.get(step.verb) == action.kind else ""


def act(run: Run, goal: Goal, action: Candidate, grounder: Grounder | None = None) -> Verdict | None:
    """Send an action that was picked from the last read. Returns why not, or None."""
    seen, spot = run.watch.record(run.watch.latest), None
    view = run.view(seen, goal)
    if goal.target:
        try:
            action, spot = ground(run, grounder, goal, action, view)
        except NotSent as error:
            run.journal.record(Refused(Action.of(action), "device", str(error)))
            return "blocked", str(error)
    if refusal := execute(run, action, view, seen, spot):
        return "refused", refusal.reason
    run.settle()
    return None
