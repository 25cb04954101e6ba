"""Ending a task on the planner's condition, with no further call; and waiting for what a goal expects."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from taploop.agent.run import Ending, Run
from taploop.agent.search import after
from taploop.agent.values import fill
from taploop.core.actions import ActionRecord
from taploop.core.goals import Finish
from taploop.core.history import GoalRecord
from taploop.core.steps import Condition, Shown, Target
from taploop.language.conditions import read_statement
from taploop.language.vocabulary import listed
from taploop.language.words import occurrences
from taploop.screen.labels import line
from taploop.screen.outline import Outline
from taploop.screen.survey import page_is_hidden, survey
from taploop.screen.view import View
from taploop.verify.judge import judge
from taploop.verify.presence import error_in, working

PATIENCE = 2.0
"""Seconds that a planner's guess at some words is waited for."""
MAX_REDRAWN = 8
"""Controls that may go when one is toggled, as the mouse leaves another row. More make a new screen."""


@dataclass(frozen=True, slots=True)
class Sight:
    """A screen at one moment, with what lay beyond its viewport if that was asked."""

    view: View
    outline: Outline | None

    @classmethod
    def of(cls, run: Run, *, beyond: bool = True) -> "Sight":
        return cls(run.watch.latest.view, run.outline() if beyond and run.method.verifies else None)

    def holds(self, condition: Condition, run: Run) -> bool | None:
        verdict = judge([condition], self.view, run.typed)
        if not (verdict.unseen and isinstance(condition, Shown)):
            return verdict.holds
        pieces = [p for p in self.outline.pieces if p.side and not p.folded] if self.outline else []
        if any(occurrences(condition.target.text, text) for piece in pieces for text in piece.texts):
            # Only the judge reads words in their context, so these may refute but never confirm.
            return None
        return verdict.holds if condition.present or not page_is_hidden(self.view) else None

    @property
    def whole(self) -> bool:
        """Whether all that could be scrolled to is known."""
        return bool(self.outline and self.outline.whole) or not self.view.offered("scroll")


def finishes(
    run: Run,
    finish: Finish,
    records: Sequence[GoalRecord],
    sights: Sequence[Sight],
    values: Mapping[str, str],
) -> tuple[Ending | None, str]:
    """The ending, or why there is none. `sights` are the plan's, then one before each goal that acted."""
    latest = {id(record.goal): record for record in records}  # A goal is tried again after a pop-up.
    if unproven := next((record for record in latest.values() if not _has_evidence(record)), None):
        return None, f"goal {unproven.number} has no evidence"
    answer = fill(finish.answer, values) if isinstance(finish.answer, str) else finish.answer
    if not (finish.when or finish.when_changed):
        if answer != finish.answer and any(step.verb == "read" for step in records[-1].goal.steps):
            return Ending("done", "The answer was read.", answer), ""
        return None, "it has no finish_if"
    toggled = _redrawn(run.history.actions[-1]) if finish.when_changed and len(sights) > 1 else ""
    if not (proof := toggled or _await_one(run, [c for c in finish.when if _was_false(c, sights, run)])):
        return None, "the last action made no part of its finish_if true"
    if trouble := _left_open(run, run.watch.latest.view):
        return None, trouble
    return Ending("done", f"The planner's condition came true: {proof}.", answer), ""


def _await_one(run: Run, conditions: Sequence[Condition]) -> str:
    """What shows one of them to hold, once the app has stopped working. Empty if none comes true."""
    deadline = after(PATIENCE)
    while conditions:
        now = Sight.of(run)
        met = next((c for c in conditions if now.holds(c, run)), None)
        if met and not working(now.view):
            return str(judge([met], now.view, run.typed) or met.said)
        if not run.await_change(deadline):
            break
    return ""


def await_words(run: Run, words: str, enough: Callable[[View], bool]) -> bool:
    """Whether they show, or came and went. The wait ends early if a view is `enough` without them."""
    deadline, readings = after(PATIENCE), ([Shown(Target(words, exact=True))], read_statement(words))
    if any(occurrences(words, text) for text in run.history.goals[-1].seen):
        return True
    while not any(judge(conditions, view := run.watch.latest.view) for conditions in readings):
        if enough(view) or not run.await_change(deadline):
            return False
    return True


def _has_evidence(record: GoalRecord) -> bool:
    """A chooser's DONE with no action is its opinion."""
    return record.why == "done" and bool(record.actions or record.detail)


def _was_false(condition: Condition, sights: Sequence[Sight], run: Run) -> bool:
    """It must be the last action that made it true."""
    if len(sights) < 2:
        return False
    if isinstance(condition, Shown) and not condition.present:
        shown = replace(condition, present=True)
        if sights[-1].holds(shown, run):
            return True
        # A dialog that asked for confirmation hid it. Its list may have moved, so all of that must be known.
        earlier = any(sight.holds(shown, run) for sight in sights) and Sight.of(run).whole
        return earlier and not sights[-1].holds(condition, run)
    before = (sight.holds(condition, run) for sight in (sights[0], sights[-1]))
    return all(holds is False if isinstance(condition, Shown) else not holds for holds in before)


def _redrawn(last: ActionRecord) -> str:
    """What the tapped control has become: gone, or another name, look or state in its place."""
    was, effect = last.action.control, last.effect
    if not (was and not was.pixels and effect and effect.dialog is None and len(effect.gone) <= MAX_REDRAWN):
        return ""
    # A row's own button may go with its row. One that gives way to other buttons has only asked.
    quiet = all(c.role == "text" for c in effect.appeared) and effect.moved in (None, "apart")
    if was.position and quiet and any(c.name == was.name for c in effect.gone):
        return f"{was} has gone"
    there = (c for c in effect.fresh if c.role == was.role and c.bounds.holds(was.bounds.centre))
    looks = attrgetter("name", "resource_id", "checked", "selected")
    return next((f"{was} is now {line(c)}" for c in there if looks(c) != looks(was)), "")


def _left_open(run: Run, view: View) -> str:
    """The awaited words may stand in a question or beside an error."""
    effect = run.history.actions[-1].effect
    if effect and (error := error_in(effect.fresh)):
        return f'the app says "{error.evidence[0].text[:80]}"'
    if effect and any(c.role == "button" and listed("screen.no").names(c.name) for c in effect.appeared):
        return "the app asks a question"
    box = survey(view.screen).dialog
    buttons = [c for c in view.controls if box and c.role == "button" and box.holds(c.bounds.centre)]
    return "a dialog is open" if len(buttons) > 1 else ""
