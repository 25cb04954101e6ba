"""The method: goals outside, steps inside."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import repeat, zip_longest

from taploop.agent.decide import Decider, Decision
from taploop.agent.evidence import evidence
from taploop.agent.execute import execute
from taploop.agent.offer import once_each
from taploop.agent.plan import Plan
from taploop.agent.run import Ending, Events, Run
from taploop.agent.visual import ground
from taploop.core.claims import contradicted
from taploop.core.goals import Briefing, Finish, GiveUp, Goal
from taploop.core.intent import in_sequence
from taploop.errors import NotSent
from taploop.ledger.events import Action, Chose, GoalSet, Handback, HandedBack, Planning, Refused
from taploop.screen.change import signature
from taploop.screen.view import Candidate, View

Verdict = tuple[Handback, str]

MAX_CHOICES = 30
"""For one goal. Then the planner, or the user, should look again."""
MAX_REPEATS = 3
"""Of one plan on one screen."""
MAX_IDLE_PLANS = 4
"""In a row, that lead to no action."""


@dataclass(frozen=True, slots=True)
class Task:
    text: str
    output: type | None = None
    answer_format: str = ""


def plan_and_act(run: Run, task: Task) -> Events[Ending]:
    """Let the planner set goals until it finishes or gives up."""
    run.watch.pixels_suffice = run.grounder is not None and not run.secrets.names
    decider, tried = Decider(run), Counter[tuple[int, str]]()
    trouble, doubt, idle_plans = False, None, 0
    while True:
        briefing = yield from brief(run, task, trouble, doubt)
        plan = Plan(run, briefing)
        first = plan.first()
        if isinstance(first, GiveUp):
            return Ending("blocked", first.reason or "The planner gave up.")
        if isinstance(first, Finish):
            if doubt:
                return Ending("unverified", f"The planner finished, but {doubt}.", first.answer)
            doubt = contradicted(task.text, briefing.view) if run.method.reads_along else None
            if not doubt:
                return Ending("done", "The planner confirmed the end.", first.answer)
            trouble = True
            continue
        tried[start := (signature(briefing.view), first.text)] += 1
        if tried[start] > MAX_REPEATS:
            return Ending("blocked", f"The same goal keeps coming up on one screen: {first.text}")
        sent_before, doubt = len(run.history.steps), None
        for goal in plan.goals():
            back = yield from pursue(run, decider, goal, plan.upcoming, confirm=expected)
            if back.why != "done":
                break
        trouble = back.why != "done" or plan.broke
        idle_plans = 0 if len(run.history.steps) > sent_before else idle_plans + 1
        if idle_plans == MAX_IDLE_PLANS:
            return Ending(
                "blocked", f"{idle_plans} plans in a row led to no action ({back.detail or back.why})."
            )


def follow(run: Run, goals: Sequence[Goal]) -> Events[Ending]:
    """Carry out the user's own goals in order. Only what code can see makes one done."""
    decider, ending, goals = Decider(run), Ending("done"), in_sequence(goals)
    for goal, upcoming in zip_longest(goals, goals[1:]):
        back = yield from pursue(run, decider, goal, repeat(upcoming).__next__, confirm=witnessed)
        outcome = f"{goal.text.rstrip('.')}: {back.detail}"
        if back.why == "unverified":
            ending = Ending("unverified", outcome)
            # A tap may well show nothing. After anything less, the next goal would build on sand.
            steps = run.history.goals[-1].steps
            if not steps or steps[-1].crash or steps[-1].outcome.status in ("mismatch", "unknown"):
                return ending
        elif back.why != "done":
            return Ending("blocked", outcome)
        elif ending.status == "done":
            ending = Ending("done", outcome)
    return ending


def perform(run: Run, action: Candidate, view: View) -> Events[Ending]:
    """Send one action that the caller picked from `view`, which was read before this run."""
    run.watch.adopt(view)
    return follow(run, [Goal(action.label, action=action)])


def pursue(
    run: Run,
    decider: Decider,
    goal: Goal,
    upcoming: Callable[[], Goal | None],
    confirm: Callable[[Run], Verdict],
) -> Events[HandedBack]:
    """Work on one goal until control is handed back. `confirm` has the last word on DONE."""
    record = run.history.begin(goal)
    yield GoalSet(record.number, goal.text, goal.texts, goal.expect)
    verdict = act(run, goal, goal.action) if goal.action else (yield from step(run, decider, goal, upcoming))
    why, detail = verdict or confirm(run)
    record.ending = f"{why}: {detail}" if detail else why
    yield (back := HandedBack(record.number, why, detail))
    return back


def step(
    run: Run, decider: Decider, goal: Goal, upcoming: Callable[[], Goal | None]
) -> Events[Verdict | None]:
    """Choose and send actions. Returns why that went wrong, or None when the chooser says DONE."""
    steps, tried = run.history.goals[-1].steps, Counter[tuple[str | int, str]]()
    for _ in range(MAX_CHOICES):
        decision = decider.decide(goal, upcoming)
        yield chose(decision)
        choice, action = decision.choice, decision.choice.candidate
        if choice.verdict == "done":
            return None
        if choice.verdict == "blocked" or action is None:
            return "blocked", choice.reason or "no control fits"
        # A running timer changes the text each time; the signature is blind to it, and to a time being set.
        same, alike = (decision.view.text, action.key), (signature(decision.view), action.key)
        futile = steps and not steps[-1].changed and steps[-1].action.key == action.key
        if action.kind != "wait" and (futile or tried[same] >= 2 or tried[alike] >= 5):
            return "cycle", f"{action.label} was chosen again and leads nowhere new"
        refusal = execute(run, action, decision.view, decision.seen)
        if refusal is None:
            tried.update([same, alike])
        elif refusal.cause == "stale":
            run.budget.retry("freshness check", refusal.reason)
        else:
            return "refused", refusal.reason
    run.settle()
    return "blocked", f"not met after {MAX_CHOICES} choices"


def act(run: Run, goal: Goal, action: Candidate) -> Verdict | None:
    """Send an action that was picked from the last read. Returns why not, or None."""
    seen, spot = run.watch.record(run.watch.latest), None
    view = run.view(seen, goal)
    if goal.target:
        try:
            action, spot = ground(run, goal, action, view)
        except NotSent as error:
            run.journal.record(Refused(Action.of(action), "device", str(error)))
            return "blocked", str(error)
    if refusal := execute(run, action, view, seen, spot):
        return "refused", refusal.reason
    run.settle()
    return None


def expected(run: Run) -> Verdict:
    """A planner will look in the end, so DONE stands unless code sees otherwise."""
    record = run.history.goals[-1]
    if record.steps and record.steps[-1].outcome.status == "mismatch":
        return "surprise", "the text did not read back"
    if run.method.reads_along and record.steps and record.steps[-1].crash:
        return "surprise", record.steps[-1].crash
    checks = run.method.reads_along and record.goal.expect
    doubt = contradicted(record.goal.expect, run.watch.latest.view) if checks else None
    return ("surprise", doubt) if doubt else ("done", "")


def witnessed(run: Run) -> Verdict:
    record = run.history.goals[-1]
    if record.steps and record.steps[-1].crash:
        return "unverified", record.steps[-1].crash
    if record.goal.action:
        last = record.steps[-1]
        answered = last.outcome.status != "mismatch" and (last.changed or last.outcome.status == "verified")
        return "done" if answered else "unverified", str(last)
    proof = evidence(record.goal, record.steps, run.view(run.watch.latest, record.goal))
    return ("done", proof) if proof else ("unverified", "nothing on the screen shows that it was done")


def brief(run: Run, task: Task, trouble: bool, doubt: str | None) -> Events[Briefing]:
    seen = run.settle()
    history, compacted = run.history.render(seen.view.text)
    if doubt:
        history += f"\nYou answered finish, but {doubt}."
    yield Planning(seen.id, compacted)
    return Briefing(
        task.text,
        seen.view,
        run.watch.capture(),
        run.watch.now(),
        history,
        apps=tuple(app.name for app in once_each(run.device.apps())),
        secrets=run.secrets.names,
        trouble=trouble,
        can_ground=run.grounder is not None,
        output=task.output,
        answer_format=task.answer_format,
    )


def chose(decision: Decision) -> Chose:
    choice = decision.choice
    labels = {c.id: c.label for c in decision.view.candidates} | {"DONE": "Done", "BLOCKED": "Blocked"}
    options = tuple((id, label, choice.probabilities.get(id)) for id, label in labels.items())
    picked = choice.candidate.id if choice.candidate else None
    return Chose(decision.seen.id, choice.verdict, picked, options, choice.met, choice.fits, choice.reason)
