"""One `Choice` from Jev's three answers: the pick, `met` and `fits`.

The thresholds follow TypeSafe's advice (trust above 0.7, discard below 0.3). They are not fitted to data.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from taploop.core.goals import Choice
from taploop.screen.view import Candidate

DONE, BLOCKED = "DONE", "BLOCKED"
CERTAIN, SURE, EVEN, UNLIKELY = 0.9, 0.7, 0.5, 0.3


def as_picked(pick: str, candidates: Sequence[Candidate], odds: Mapping[str, float]) -> Choice:
    """The pick, with no threshold applied."""
    if pick == DONE:
        return Choice("done", None, odds)
    if pick == BLOCKED:
        return Choice("blocked", None, odds, reason="The chooser found no action that helps.")
    candidate = next(candidate for candidate in candidates if candidate.id == pick)
    return Choice("act", replace(candidate, probability=odds.get(pick)), odds)


def weighed(choice: Choice, candidates: Sequence[Candidate], met: float | None, fits: float | None) -> Choice:
    """The pick, unless it is in doubt or the other two answers speak against it."""
    choice = replace(choice, met=met, fits=fits)
    if choice.verdict == "done":
        doubt = _doubt_of_done(choice.probabilities.get(DONE, 0.0), met)
    elif choice.candidate:
        doubt = _doubt_of_action(choice.candidate, candidates, choice.probabilities, fits)
    else:
        doubt = choice.reason
    if not doubt:
        return choice
    # Jev is known to miss DONE once it has arrived: the goal is met, and nothing is left to do.
    if met is not None and fits is not None and met >= CERTAIN and fits < EVEN:
        return replace(choice, verdict="done", candidate=None, reason="")
    return replace(choice, verdict="blocked", candidate=None, reason=doubt)


def _doubt_of_done(done: float, met: float | None) -> str:
    if met is not None and met < EVEN:
        return f"The chooser saw nothing more to do, but the expected outcome does not show ({met:.0%})."
    if max(done, met or 0.0) < SURE:
        return f"The chooser is unsure whether the goal is met ({done:.0%})."
    return ""


def _doubt_of_action(
    pick: Candidate, candidates: Sequence[Candidate], odds: Mapping[str, float], fits: float | None
) -> str:
    if fits is not None and fits < UNLIKELY and pick.kind not in ("scroll", "wait"):  # Looking does no harm.
        return f"Nothing on this screen fits the goal ({fits:.0%}); the nearest is: {pick.label}."
    others = [candidate for candidate in candidates if not _same_effect(pick, candidate)]
    support = sum(odds.get(candidate.id, 0.0) for candidate in candidates if _same_effect(pick, candidate))
    rival = max(others, key=lambda candidate: odds.get(candidate.id, 0.0), default=None)
    against = odds.get(rival.id, 0.0) if rival else 0.0
    if rival and _look_alike(pick, rival) and support < min(SURE, 2 * against):
        return f"The chooser cannot tell these apart: {pick.label}; {rival.label}."
    # Where something surely fits, a split vote is usually between several right actions, as on a form.
    if support < (UNLIKELY if fits is not None and fits >= SURE else EVEN):
        either = f"{pick.label}; {rival.label}" if rival and against else pick.label
        return f"The chooser is unsure ({support:.0%}); the nearest: {either}."
    return ""


def _same_effect(a: Candidate, b: Candidate) -> bool:
    """Whether a vote for `b` is a vote for `a`. Look-alikes in two rows of a list do not count."""
    if a.id == b.id:
        return True
    if {a.kind, b.kind} == {"tap", "open_app"}:
        return _name(a) == _name(b)
    if not (a.control and b.control):
        return False
    if {a.kind, b.kind} == {"tap", "type"}:
        return a.control == b.control
    return _look_alike(a, b) and a.control.bounds.clip(b.control.bounds).area > 0


def _look_alike(a: Candidate, b: Candidate) -> bool:
    return (a.kind, a.text, a.direction, _name(a)) == (b.kind, b.text, b.direction, _name(b))


def _name(candidate: Candidate) -> str:
    return (candidate.control.name if candidate.control else candidate.text or "").casefold()
