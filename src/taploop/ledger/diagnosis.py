"""Why a run most likely failed. A ledger holds no right answers, so this is only a suspicion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from taploop.language.steps import read_goal
from taploop.language.vocabulary import keywords
from taploop.language.words import stems
from taploop.ledger.events import Checked, Event
from taploop.ledger.story import Move, Part, Pursuit, tell

Cause = Literal["coverage", "selection", "handoff", "planner", "environment", "approval", "budget"]

_NAMED = 0.66
"""The share of a goal's target words that a label must hold to be taken for that target."""
_COIN_TOSS = 0.5
_NOT_SURE = "Not sure which control"
"""How the local chooser's reason begins when it is torn between controls."""
_ERRORS = {
    "ServiceError": "A model service failed",
    "Cancelled": "The run was interrupted",
    **dict.fromkeys(("DeviceError", "ReadFailed", "NotSent"), "The device failed"),
}


@dataclass(frozen=True, slots=True)
class Suspicion:
    cause: Cause
    reason: str
    goal: int | None = None
    """The number of the goal where it showed."""


def suspect(events: Sequence[Event]) -> Suspicion:
    """For a run that is known to have failed, even if its own ledger says `done`."""
    return suspect_part(failing_part(tell((0.0, event) for event in events) or [Part(0.0)]))


def failing_part(parts: Sequence[Part]) -> Part:
    """A flow stops at its failure. Parts that failed before that were optional, or were made good."""
    return next((part for part in reversed(parts) if part.failed), parts[-1])


def suspect_part(part: Part) -> Suspicion:
    return _stopped(part) or _unrecovered(part) or _by_ending(part)


def _stopped(part: Part) -> Suspicion | None:
    """The run was ended from outside, whatever it was doing."""
    ended = part.ended
    if part.status in ("holds", "fails", "unknown"):
        return None
    if ended is None:
        return Suspicion("environment", "The ledger has no last line: the run was killed, or is still going.")
    if ended.status == "needs_approval":
        return Suspicion("approval", "An action needed a person's approval, and did not get it.")
    if ended.status != "error":
        return None
    call = next((call for call in reversed(part.calls) if call.error), None)
    if ended.error == "ServiceError" and call and call.output_tokens:
        cause: Cause = "planner" if call.role == "planner" else "selection"
        return Suspicion(cause, f"The {call.role} answered, but not in a form that could be used.")
    what = _ERRORS.get(ended.error, "An error ended the run")
    return Suspicion("environment", f"{what} before the task could be finished.")


def _unrecovered(part: Part) -> Suspicion | None:
    """The trouble that the run never got past. Later goals that failed too are taken to follow from it."""
    status = part.ended.status if part.ended else "done"
    pursuits = [p for p in part.pursuits if p.back or len(p.moves) > 1]
    troubled = [p for p in pursuits if p.back and p.back.why != "done"]
    if not troubled:
        return None
    if not part.planned:  # Nobody replans, so even a goal that was passed over counts.
        return _in_goal(troubled[-1], part)
    streak: list[Pursuit] = []
    for pursuit in reversed([p for p in pursuits if p.back]):
        if pursuit not in troubled:
            break
        streak.append(pursuit)
    if streak:
        return _in_goal(streak[-1], part)
    return _in_goal(troubled[-1], part) if status != "done" and 3 * len(troubled) >= len(pursuits) else None


def _in_goal(pursuit: Pursuit, part: Part) -> Suspicion:
    found = _undelivered(pursuit, part) or _by_handback(pursuit)
    return replace(found, goal=pursuit.goal.number if pursuit.goal else None)


def _undelivered(pursuit: Pursuit, part: Part) -> Suspicion | None:
    refusals = [move.refused for move in pursuit.moves if move.refused]
    if pursuit.moves and (last := pursuit.moves[-1].refused):
        if last.cause == "device" and not pursuit.moves[-1].chose and last.action.point is None:
            return Suspicion(
                "coverage", f"The target was not in the tree, nor found in the pixels: {last.reason}"
            )
        if last.cause in ("guard", "secret", "approval"):
            cause: Cause = "planner" if part.planned and last.cause != "approval" else "approval"
            return Suspicion(cause, f"{last.action.label} was not permitted: {last.reason}")
        if last.cause == "device":
            return Suspicion("environment", f"The device did not take {last.action.label}: {last.reason}")
    if len(refusals) >= 3 and 2 * len(refusals) >= len(pursuit.moves):
        return Suspicion("environment", f"The screen kept changing under {len(refusals)} choices.")
    return next(filter(None, map(_misdelivered, pursuit.sent[-1:])), None)


def _misdelivered(move: Move) -> Suspicion | None:
    if move.action and move.sent and move.sent.status == "mismatch":
        return Suspicion("environment", f"After {move.action.label}, the field held something else.")
    if move.action and move.sent and move.sent.status == "unknown":
        return Suspicion("environment", f"The device never said whether {move.action.label} arrived.")
    return None


def _by_handback(pursuit: Pursuit) -> Suspicion:
    why, last = pursuit.back.why if pursuit.back else "", pursuit.moves[-1] if pursuit.moves else None
    chose = last.chose if last else None
    if why == "cycle":
        return _cycle(pursuit)
    if why == "blocked" and chose and chose.verdict == "act":
        return _passed_over(pursuit) or Suspicion(
            "handoff", "The chooser kept acting, and never handed back."
        )
    if why in ("blocked", "refused"):
        return _passed_over(pursuit) or _blocked(pursuit)
    return (
        _passed_over(pursuit)
        or _ignored(pursuit)
        or Suspicion("handoff", "The chooser said DONE, but the screen did not show the goal to be met.")
    )


def _blocked(pursuit: Pursuit) -> Suspicion:
    if done := next(
        (m.action for m in pursuit.sent if m.action and _changed(m) and _names(pursuit, m.action.label)), None
    ):
        return Suspicion("handoff", f"{done.label} was sent and answered, yet the chooser said BLOCKED.")
    if torn := next(filter(None, map(_torn, pursuit.moves[-1:])), None):
        return torn
    seen = (name for move in pursuit.moves if move.screen for _, name, _ in move.screen.controls)
    if words := next((name for name in seen if _names(pursuit, name)), None):
        return Suspicion("coverage", f'The screen showed "{words}", but no candidate reached it.')
    return Suspicion(
        "coverage", "No candidate named the goal's target: it is elsewhere, or missing from the tree."
    )


def _torn(move: Move) -> Suspicion | None:
    """The chooser held that the target was among the candidates, and could not settle on one."""
    if move.chose and move.chose.reason.startswith(_NOT_SURE):
        return Suspicion("selection", "The chooser had candidates for the target, but was not sure which.")
    return None


def _cycle(pursuit: Pursuit) -> Suspicion:
    if found := _passed_over(pursuit) or _ignored(pursuit):
        return found
    if any(move.action and _names(pursuit, move.action.label) for move in pursuit.sent):
        return Suspicion(
            "handoff", "The chooser did what the goal asked, then did it again instead of saying DONE."
        )
    if pursuit.sent and all(move.action and move.action.kind == "scroll" for move in pursuit.sent):
        return Suspicion(
            "coverage", "The chooser scrolled to and fro, and no candidate named the goal's target."
        )
    return Suspicion("selection", "The chooser kept picking actions that led nowhere new.")


def _ignored(pursuit: Pursuit) -> Suspicion | None:
    asked = [move for move in pursuit.sent if move.action and _names(pursuit, move.action.label)]
    if asked and asked[-1].action and not any(map(_changed, asked)):
        return Suspicion("environment", f"{asked[-1].action.label} was sent, and the screen did not answer.")
    return None


def _passed_over(pursuit: Pursuit) -> Suspicion | None:
    """A candidate bore the goal's own words, and none that did was ever picked."""
    if any(move.action and _names(pursuit, move.action.label) for move in pursuit.moves):
        return None
    for chose in (move.chose for move in pursuit.moves if move.chose and move.chose.verdict != "done"):
        labels = {id: label for id, label, _ in chose.options if id not in ("DONE", "BLOCKED")}
        if right := next((label for label in labels.values() if _names(pursuit, label)), None):
            picked = labels.get(chose.choice or "", "BLOCKED")
            return Suspicion("selection", f"{right} was on offer, but the chooser picked {picked}.")
    return None


def _by_ending(part: Part) -> Suspicion:
    """No goal reported trouble that lasted."""
    status = part.ended.status if part.ended else "done"
    if status == "out_of_budget":
        return Suspicion("budget", "The run was still making its way when a limit was reached.")
    if doubt := next(filter(None, (_doubtful(p) for p in reversed(part.pursuits))), None):
        return doubt
    if part.checks and not part.checks[-1].holds:
        return _failed_check(part.checks[-1])
    if part.planned:
        what = "gave up" if status == "blocked" else "declared the task finished"
        return Suspicion("planner", f"The planner {what}, with none of its goals left in trouble.")
    if status != "done" and not part.pursuits:
        return Suspicion("environment", "The run ended before any goal was begun.")
    return Suspicion("handoff", "Every goal was handed back as done, so one of them was not.")


def _doubtful(pursuit: Pursuit) -> Suspicion | None:
    """A goal that ended `done` on weak ground."""
    if not pursuit.back or pursuit.back.why != "done" or not pursuit.moves:
        return None
    found = next(filter(None, map(_misdelivered, pursuit.sent[-1:])), None)
    last = pursuit.moves[-1].chose
    if not found and last and last.verdict == "done" and last.met is not None and last.met < _COIN_TOSS:
        found = Suspicion(
            "handoff", f"The chooser said DONE while giving the goal a {last.met:.0%} chance of being met."
        )
    if not found and any(_unsure(move) for move in pursuit.sent):
        found = _passed_over(pursuit)
    return found and replace(found, goal=pursuit.back.number)


def _failed_check(check: Checked) -> Suspicion:
    if check.holds is None:
        return Suspicion("coverage", "Nothing in the screen's tree tells whether the statement holds.")
    return Suspicion("environment", "No step went wrong, so the app itself is not as the check expects.")


def _unsure(move: Move) -> bool:
    options = move.chose.options if move.chose else ()
    return any(move.chose and id == move.chose.choice and (p or 0) < 0.8 for id, _, p in options)


def _changed(move: Move) -> bool:
    return move.settled is None or move.settled.changed


def _names(pursuit: Pursuit, label: str) -> bool:
    if pursuit.goal is None:
        return False
    return share(read_step(pursuit.goal.goal).target or pursuit.goal.goal, label) >= _NAMED
