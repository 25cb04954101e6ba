"""One decision about one of a goal's actions: act when sure, look further when the target is absent."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from taploop.core.actions import ActionRecord
from taploop.core.goals import Choice
from taploop.core.intent import Intent
from taploop.core.words import words
from taploop.models.local.options import Move, Options
from taploop.models.local.ranker import Ranker, Ranking
from taploop.screen.tree import Direction
from taploop.screen.view import Candidate, Control, Kind

MAX_SEARCH = 12
"""Scrolls in one direction in search of a target: some lists never end."""
ABSENT = 0.7
"""The probability of "none of these" from which a target is looked for further on."""
SURELY_ABSENT = 0.9
"""The same for a step that describes its target in its own words, which the screen may well not use."""
_DESCRIBED = re.compile(r"(?:the|an?) [a-z]")
_PICTURED = re.compile(r"\b(?:icon|arrow|symbol|logo|image|picture|dots|avatar)\b|图标", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Turn:
    intent: Intent
    steps: tuple[ActionRecord, ...]
    options: Options
    ranker: Ranker

    def sent(self, *kinds: Kind) -> list[ActionRecord]:
        return [step for step in self.steps if step.action.kind in kinds]

    def rank(self, controls: Sequence[Control], intent: Intent | None = None) -> Ranking:
        return self.ranker.rank(intent or self.intent, controls, self.options.view)

    def settle(self, ranking: Ranking, move_on: Callable[[Control], Move]) -> Choice:
        """What `move_on` makes of the control that the ranking is sure of."""
        shares = [(move_on(control), share) for control, share in ranking.controls]
        if not ranking.sure and self._seems_absent(ranking) and (search := self.look_further()):
            # The target may be on no part of this screen, so half of that probability stays with BLOCKED.
            return self.options.chosen(search, [*shares, (search, ranking.absent / 2)], "Looking further.")
        choice = self.options.chosen(shares[0][0] if ranking.sure else None, shares)
        return replace(choice, reason=self._doubt(ranking)) if choice.verdict == "blocked" else choice

    def scroll(self, direction: Direction, limit: int) -> Candidate | None:
        """The largest list that has not yet refused to move that way."""
        sent = [step for step in self.sent("scroll") if step.action.direction == direction]
        stuck = {step.action.key for step in sent if not step.changed}
        moves = (move for move in self.options.scrolls(direction) if move.key not in stuck)
        return next(moves, None) if len(sent) < limit else None

    def look_further(self) -> Candidate | None:
        """Under the keyboard, down to the end, then up to the top; never down again."""
        if (hide := self.options.first("hide_keyboard")) and not self.sent("hide_keyboard"):
            return hide
        onward, back = self._ways()
        gone = [step.action.direction for step in self.sent("scroll")]
        move = None if back in gone else self.scroll(onward, MAX_SEARCH)
        return move or self.scroll(back, min(MAX_SEARCH + gone.count(onward), MAX_SEARCH + 4))

    def _ways(self) -> tuple[Direction, Direction]:
        """Tabs lie side by side, and so do a launcher's pages."""
        ways = {c.direction for c in (*self.options.of_kind("scroll"), *(s.action for s in self.steps))}
        paged = self.intent.app and ways.isdisjoint(("down", "up"))
        return ("right", "left") if paged or "tab" in words(self.intent.said) else ("down", "up")

    def _seems_absent(self, ranking: Ranking) -> bool:
        intent = self.intent
        if self.sent("scroll", "hide_keyboard") or self.options.first("hide_keyboard"):
            return ranking.absent >= ABSENT / 2
        if (intent.located and not intent.near) or _PICTURED.search(intent.said):
            return False  # Whoever wrote that was looking at the control.
        described = not intent.literal or (intent.state is None and _DESCRIBED.match(intent.target))
        return ranking.absent >= (SURELY_ABSENT if described else ABSENT)

    def _doubt(self, ranking: Ranking) -> str:
        if control := ranking.sure:
            refused = "does not take this " + ("value" if self.intent.verb == "set" else "action")
            return f"{called(control)} {refused if control.enabled else 'is disabled'}."
        if not ranking.controls:
            return (
                f"Nothing on this screen {'takes text' if self.intent.verb == 'type' else 'fits the step'}."
            )
        lead = "Nothing here matches" if ranking.absent >= 0.5 else "Not sure which control is meant by"
        nearest = ", ".join(called(control) for control, _ in ranking.controls[:3])
        return f'{lead} "{(self.intent.target or self.intent.said)[:80]}". Nearest: {nearest}.'


def called(control: Control) -> str:
    name = f'"{control.name[:40]}"' if control.name else f"an unnamed {control.role}"
    return f"{name} ({control.context[:30] or control.position})" if control.position else name
