"""A whole task: the planner's goals are carried out until one goes wrong, and then it is asked again."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from taploop.agent import loop
from taploop.agent.briefing import Briefer, Task
from taploop.agent.decide import Decider
from taploop.agent.driver import carry_out, drive
from taploop.agent.finishing import Sight, await_words, finishes
from taploop.agent.keeping import keep
from taploop.agent.plan import Plan
from taploop.agent.popups import popup_in
from taploop.agent.run import Ending, Events, Run, Verdict
from taploop.agent.values import fill
from taploop.core.goals import Finish, GiveUp, Goal
from taploop.core.history import GoalRecord
from taploop.core.protocols import Team, ranks_only
from taploop.core.steps import Value
from taploop.language.steps import read_outcome
from taploop.screen.change import signature
from taploop.screen.view import View
from taploop.verify.match import match
from taploop.verify.outcome import commits, contradicted

MAX_REPEATS = 3
"""Of one plan on one screen."""
MAX_IDLE_PLANS = 4
"""In a row, that lead to no action."""


def plan_and_act(run: Run, task: Task, team: Team) -> Events[Ending]:
    """Let the planner set goals until it finishes or gives up."""
    run.watch.pixels_suffice = team.grounder is not None and not run.secrets.names
    run.secrets.planned = True
    try:
        return (yield from Planning(run, task, team).ending())
    finally:
        run.watch.pixels_suffice = run.secrets.planned = False


@dataclass(slots=True)
class Planning:
    run: Run
    task: Task
    team: Team
    values: dict[str, str] = field(default_factory=dict)
    """What `read` steps have taken, by name."""

    def ending(self) -> Events[Ending]:
        run = self.run
        assert self.team.planner, "a planned run has a planner"
        briefer, decider = Briefer(run, self.task, self.team), Decider(run, self.team.chooser)
        outcome = read_outcome(self.task.text) if run.method.verifies else ()
        tried, doubt, idle_plans = Counter[tuple[int, str]](), None, 0
        while True:
            briefing, start = yield from briefer.brief()
            plan = Plan(run, self.team.planner, briefing)
            first = plan.first()
            if isinstance(first, GiveUp):
                return Ending("blocked", first.reason or "The planner gave up.")
            if isinstance(first, Finish):
                if doubt:
                    return Ending("unverified", f"The planner finished, but {doubt}.", first.answer)
                if not (doubt := contradicted(outcome, start.view)):
                    return Ending("done", "The planner confirmed the end.", first.answer)
                briefer.trouble, briefer.remark = True, f"You answered finish, but {doubt}."
                continue
            tried[opening := (signature(briefing.view), first.text)] += 1
            if tried[opening] > MAX_REPEATS:
                return Ending("blocked", f"The same goal keeps coming up on one screen: {first.text}")
            sent, begun, doubt = len(run.history.actions), len(run.history.goals), None
            sights, whole = yield from self._carry_out(plan, decider, briefer)
            records, last = run.history.goals[begun:], run.history.goals[-1]
            briefer.trouble = last.why != "done" or plan.broke
            if whole and plan.finish and run.method.verifies:
                ending, why_not = finishes(run, plan.finish, records, [start, *sights], self.values)
                if ending and not (why_not := contradicted(outcome, run.watch.latest.view) or ""):
                    return ending
                briefer.remark = f"It has not finished by itself: {why_not}."
            idle_plans = 0 if len(run.history.actions) > sent else idle_plans + 1
            if idle_plans == MAX_IDLE_PLANS:
                return Ending(
                    "blocked", f"{idle_plans} plans in a row led to no action ({last.detail or last.why})."
                )

    def _carry_out(self, plan: Plan, decider: Decider, briefer: Briefer) -> Events[tuple[list[Sight], bool]]:
        """Returns the screen before each goal that acted, and whether no goal was dropped."""
        run, sights = self.run, []
        goals = plan.goals()
        for goal in goals:
            goal = self._filled(goal)
            before = Sight.of(run, beyond=not plan.upcoming())
            back = yield from loop.pursue(run, goal, self._work(goal, decider, plan, briefer))
            if back.why == "blocked" and (yield from self._decline_popup()):
                back = yield from loop.pursue(run, goal, self._work(goal, decider, plan, briefer))
            sights += [before] * bool(run.history.goals[-1].actions)
            if back.why != "done" and not self._may_go_on(run.history.goals[-1], plan):
                if run.method.verifies:
                    briefer.dropped, briefer.finish = tuple(goals), plan.finish
                return sights, False
        return sights, not plan.broke

    def _work(self, goal: Goal, decider: Decider, plan: Plan, briefer: Briefer) -> Events[Verdict]:
        run, step = self.run, goal.steps[0] if goal.steps else None
        if step and step.verb == "zoom":
            briefer.zoom = step.target
            return "done", ""
        words = goal.expect
        if goal.action:
            verdict = loop.act(run, goal, goal.action, self.team.grounder) or ("done", "")
        elif step and step.verb == "keep":
            return (yield from drive(run, goal, partial(keep, run=run, whole=step.value == "all")))
        elif ranks_only(self.team.chooser) or (run.method.verifies and loop.needs_code(goal)):
            verdict = yield from drive(run, goal, partial(carry_out, goal=goal, values=self.values))
            if verdict[0] != "done" and (why := _needless(*run.history.goals[-2:])):
                return "done", why
            verdict = verdict if run.method.verifies or verdict[0] != "unverified" else ("done", "")
        else:
            verdict = (yield from loop.choose_and_send(run, decider, goal, plan.upcoming)) or ("done", "")
            words = ""  # The chooser has judged what was expected, which may be a description.
        if verdict[0] != "done":
            return verdict
        if (checked := loop.expected(run))[0] != "done":
            return checked
        return self._as_expected(words, plan, verdict[1]) if run.method.verifies else verdict

    def _as_expected(self, words: str, plan: Plan, proof: str) -> Verdict:
        record = self.run.history.goals[-1]
        idle = [r for r in record.actions[-1:] if not (r.changed or proof or r.outcome.status != "sent")]
        if idle and idle[0].action.kind not in ("wait", "scroll"):
            return "unverified", f"{idle[0].action.label} changed nothing"
        if not words or await_words(self.run, words, partial(_is_there, plan.following)):
            return "done", proof
        missed = f'"{words}" did not show'
        if _is_there(plan.following, self.run.settle().view):
            return "done", f"{missed}, but the next target did"
        return "surprise", missed

    def _may_go_on(self, record: GoalRecord, plan: Plan) -> bool:
        """After a harmless tap that changed nothing."""
        last = record.actions[-1] if record.actions else None
        idle = last and last.action.kind == "tap" and not (last.changed or last.crash or commits(last))
        harmless = record.why == "unverified" and idle and all(s.verb == "tap" for s in record.goal.steps)
        return bool(harmless) and _is_there(plan.following, self.run.settle().view)

    def _decline_popup(self) -> Events[bool]:
        run = self.run
        if not (run.method.verifies and (popup := popup_in(run.settle().view))):
            return False
        back = yield from loop.send_one(run, popup.button, f'Dismiss "{popup.title}"')
        return back.why == "done"

    def _filled(self, goal: Goal) -> Goal:
        """With the values read so far in the text that it enters."""
        if not (goal.typed and goal.texts):
            return goal
        step = goal.steps[0]
        value = fill(step.value or "", self.values)
        expect = tuple(replace(c, value=value) if isinstance(c, Value) else c for c in step.expect)
        return replace(goal, texts=(value,), steps=(replace(step, value=value, expect=expect),))


def _needless(*records: GoalRecord) -> str:
    """Why a plan can do without the last of these goals, which has done nothing."""
    *earlier, last = records
    sent = [record for record in last.actions if record.action.kind != "scroll"]
    if any(record.changed or record.crash or record.outcome.status != "sent" for record in sent):
        return ""
    if last.goal.optional and not any(map(commits, sent)):
        return "it was not there, and was skipped"
    typed = [r.effect for goal in earlier for r in goal.actions[-1:] if r.action.kind == "type"]
    enters = [(step.verb, step.value) for step in last.goal.steps] == [("press", "enter")]
    return "it changed nothing, after the typing" if enters and any(typed) else ""


def _is_there(following: Callable[[], Goal | None], view: View) -> bool:
    """Whether the next goal's first control shows under its very name."""
    step = next(iter(goal.steps), None) if (goal := following()) else None
    return bool(step and step.target.text and len(match(replace(step.target, exact=True), view)) == 1)
