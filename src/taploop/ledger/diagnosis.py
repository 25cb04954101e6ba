"""Why a run most likely failed. A ledger holds no right answers, so this is only a suspicion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from taploop.language.steps import read_goal
from taploop.language.vocabulary import keywords, stem_set
from taploop.language.words import stems
from taploop.ledger.events import Chose, Event
from taploop.ledger.timeline import GoalLog, RunLog, runs_in

Cause = Literal[
    "app", "coverage", "selection", "handoff", "planner", "environment", "approval", "budget", "unknown"
]

DEVICE_ERRORS = ("DeviceError", "ReadFailed", "NotSent", "Frozen")


@dataclass(frozen=True, slots=True)
class Suspicion:
    cause: Cause
    reason: str
    goal: int | None = None
    """The number of the goal where it showed."""


def suspect(events: Sequence[Event]) -> Suspicion:
    """For a task that can be done and is known to have failed, even if its own ledger says `done`."""
    runs = runs_in((0.0, event) for event in events) or [RunLog()]
    # A flow stops at its failure. Runs that failed before that were optional, or were recovered from.
    run = next((run for run in reversed(runs) if run.failed), runs[-1])
    return suspect_run(run) or _by_elimination(run) or Suspicion("unknown", "The ledger shows no cause.")


def suspect_run(run: RunLog) -> Suspicion | None:
    """None unless the ledger shows the cause."""
    if run.status in ("unfinished", "needs_approval", "error"):
        return _stopped(run)
    if not (log := failed_goal(run)):
        spent = Suspicion("budget", "The run was still making its way when a limit was reached.")
        return spent if run.status == "out_of_budget" else _by_app(run)
    planned = run.last_plan in (entries := run.until_failure(in_step=True))
    went_on = not planned and log is not [entry for entry in entries if isinstance(entry, GoalLog)][-1]
    app = None if went_on else _by_app(run)
    found = _refused(log, planned) or _misdelivered(log) or app or _passed_over(log)
    found = found or _by_handback(log, planned)
    return found and replace(found, goal=log.goal.number if log.goal else None)


def failed_goal(run: RunLog) -> GoalLog | None:
    """The one that the run never got past. Later goals that failed too are taken to follow from it."""
    entries = run.until_failure(in_step=True)
    goals = [log for log in entries if isinstance(log, GoalLog) and log.back]
    failed = [log for log in goals if log.back and log.back.why != "done"]
    if run.last_plan not in entries:  # Nobody replans, so even a goal that was passed over counts.
        return failed[-1] if failed and run.status != "out_of_budget" else None
    return next(reversed(list(takewhile(lambda log: log in failed, reversed(goals)))), None)


def _stopped(run: RunLog) -> Suspicion | None:
    """The run was ended from outside, whatever it was doing."""
    if not run.ended:
        return Suspicion("environment", "The ledger has no last line: the run was killed, or is still going.")
    if run.status == "needs_approval":
        return Suspicion("approval", "An action needed a person's approval, and did not get it.")
    for call in {call.role: call for call in run.calls}.values():
        if run.ended.error == "ServiceError" and call.error and call.output_tokens:
            cause: Cause = "planner" if call.role == "planner" else "selection"
            return Suspicion(cause, f"The {call.role} answered, but not in a form that could be used.")
    if run.ended.error in DEVICE_ERRORS:  # Also raised for an app that crashes as it opens.
        return _by_app(run) or Suspicion("environment", "The device failed before the task was finished.")
    return Suspicion("environment", "A model service failed.") if run.ended.error == "ServiceError" else None


def _by_app(run: RunLog) -> Suspicion | None:
    """Only what followed the last action. An exception that was thrown before it too is the app's habit."""
    if not ((last := run.last_action()) and last.action and last.sent):
        return None
    log = run.failure.log if run.failure else ()
    crashes = [(run.failed_at - age >= last.at, text) for age, kind, text in log if kind == "crash"]
    if any(since and (False, text) not in crashes for since, text in crashes):
        return Suspicion("app", f"After {last.action.label}, the app logged an uncaught error.")
    if last.settled and last.settled.fault and last.sent.status != "unknown":
        return Suspicion("app", f"After {last.action.label}, {last.settled.fault}.")
    return None


def _refused(log: GoalLog, planned: bool) -> Suspicion | None:
    if log.decisions and (last := log.decisions[-1].refused) and last.cause != "stale":
        if last.cause != "device":
            cause: Cause = "planner" if planned and last.cause != "approval" else "approval"
            return Suspicion(cause, f"{last.action.label} was not permitted: {last.reason}")
        if log.decisions[-1].sending or log.decisions[-1].chose or last.action.point:
            return Suspicion("environment", f"The device did not take {last.action.label}: {last.reason}")
        return Suspicion("coverage", f"The target was not in the tree, nor in the pixels: {last.reason}")
    if [d.refused and d.refused.cause for d in log.decisions if d.action][-3:] == ["stale"] * 3:
        return Suspicion("environment", "The screen kept changing under the last choices.")
    return None


def _misdelivered(log: GoalLog) -> Suspicion | None:
    for action, sent, settled in [(d.action, d.sent, d.settled) for d in log.decisions if d.sent][-1:]:
        if action and sent.status == "mismatch":
            return Suspicion("environment", f"After {action.label}, the field held something else.")
        if action and sent.status == "unknown" and not (settled and settled.changed):
            return Suspicion("environment", f"The device never said whether {action.label} arrived.")
    return None


def _by_handback(log: GoalLog, planned: bool) -> Suspicion | None:
    """A failed check shows no cause, nor does a missing control: the step may be wrong as well as the app."""
    why, last = log.back and log.back.why, log.decisions[-1].chose if log.decisions else None
    sent = [(d.action, not d.settled or d.settled.changed) for d in log.decisions if d.action and d.sent]
    named = [action.label for action, _ in sent if _names(log, action.label)]
    answered = [action.label for action, changed in sent if changed and action.label in named]
    gave_up = why == "blocked" and last is not None and last.verdict == "blocked"
    if named and not answered:
        return Suspicion("environment", f"{named[-1]} was sent, and the screen did not answer.")
    if _weighed(last):
        if why == "blocked" and log.decisions[-1].sent:
            return Suspicion("handoff", "The chooser kept acting, and never handed back.")
        if gave_up and answered:
            return Suspicion("handoff", f"{answered[0]} was sent and answered, yet the chooser said BLOCKED.")
        if why == "unverified":
            return Suspicion("handoff", "The chooser said DONE, but the screen did not show the goal as met.")
        if why == "cycle" and named:
            return Suspicion("handoff", "The chooser did what the goal asked, then did it again.")
        if why == "cycle" and any(action.kind != "scroll" for action, _ in sent):
            return Suspicion("selection", "The chooser kept picking actions that led nowhere new.")
    seen = (name for d in log.decisions if d.screen for _, name, _ in d.screen.controls)
    # A planner, which sees the pixels, had a reason to name it.
    if planned and (gave_up or why == "cycle") and not named and not any(_names(log, name) for name in seen):
        return Suspicion("coverage", "No control had the target's name: it is elsewhere, or not in the tree.")
    return None


def _weighed(chose: Chose | None) -> bool:
    """Whether a chooser decided. Code gives a probability to its own pick alone."""
    return chose is not None and sum(p is not None for _, _, p in chose.options) > 1


def _passed_over(log: GoalLog) -> Suspicion | None:
    """A chooser was offered a candidate with the goal's own words, and none that had them was ever picked."""
    if any(d.action and _names(log, d.action.label) for d in log.decisions):
        return None
    for chose in (d.chose for d in log.decisions if d.chose and d.chose.verdict != "done"):
        labels = {id: label for id, label, _ in chose.options if id not in ("DONE", "BLOCKED")}
        right = [label for label in labels.values() if _names(log, label)]
        if right and (picked := labels.get(chose.choice or "", "BLOCKED")) not in right and _weighed(chose):
            return Suspicion("selection", f"{right[0]} was on offer, but the chooser picked {picked}.")
    return None


def _by_elimination(run: RunLog) -> Suspicion | None:
    """No goal reported a failure that lasted, and yet the task was not done."""
    if failed_goal(run) or run.status not in ("done", "blocked" if run.last_plan else ""):
        return None
    for log in reversed(run.goals):
        if log.back and log.back.why == "done" and (doubt := _misdelivered(log) or _doubt_of_done(log)):
            return replace(doubt, goal=log.back.number)
    if run.last_plan:
        what = "gave up" if run.status == "blocked" else "declared the task finished"
        return Suspicion("planner", f"The planner {what}, with none of its goals left in trouble.")
    return Suspicion("handoff", "One of the goals only seemed to be done.") if run.goals else None


def _doubt_of_done(log: GoalLog) -> Suspicion | None:
    last = log.decisions[-1].chose if log.decisions else None
    if last and last.verdict == "done" and last.met is not None and last.met < 0.5:
        return Suspicion(
            "handoff", f"The chooser said DONE while giving the goal a {last.met:.0%} chance of being met."
        )
    chosen = (d.chose for d in log.decisions if d.chose and d.sent)
    unsure = any(id == chose.choice and (p or 0) < 0.8 for chose in chosen for id, _, p in chose.options)
    return _passed_over(log) if unsure else None


def _names(log: GoalLog, label: str) -> bool:
    """Whether it has every word of the goal's target, and no negation of its own."""
    text, target = (log.goal.goal, log.goal.target) if log.goal else ("", "")
    target = target or next((step.target.text for step in read_goal(text)), "") or text
    wanted, own = set(keywords(target, "widgets", "kinds")), set(stems(label))
    return bool(wanted) and wanted <= own and own & stem_set("negations") <= set(stems(text))
