"""A ledger's flat events, grouped into parts, goals and moves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from taploop.core.result import Status
from taploop.core.usage import ModelCall, Retry
from taploop.ledger.events import (
    Action,
    Approved,
    Captured,
    Checked,
    Chose,
    Ended,
    Event,
    GoalSet,
    HandedBack,
    Observed,
    Pinned,
    Planning,
    Refused,
    Sending,
    Sent,
    Settled,
    Started,
)

Note = Approved | Pinned | Retry | ModelCall


@dataclass(slots=True, eq=False)
class Move:
    """One choice or action, and all that came of it."""

    at: float
    screen: Observed | None
    chose: Chose | None = None
    sending: Sending | None = None
    refused: Refused | None = None
    sent: Sent | None = None
    settled: Settled | None = None
    notes: list[Note] = field(default_factory=list)

    @property
    def action(self) -> Action | None:
        attempt = self.sending or self.refused
        return attempt.action if attempt else None


@dataclass(slots=True, eq=False)
class Pursuit:
    at: float
    goal: GoalSet | None
    """None for actions that were sent outside any goal."""
    moves: list[Move] = field(default_factory=list)
    back: HandedBack | None = None

    @property
    def sent(self) -> list[Move]:
        return [move for move in self.moves if move.sent]


@dataclass(slots=True, eq=False)
class Look:
    """A planner call or a check."""

    at: float
    screen: Observed | None
    event: Planning | Checked
    notes: list[Note] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Part:
    """One `run`, `do` or `check`. A flow's ledger may hold several."""

    at: float
    started: Started | None = None
    ended: Ended | None = None
    entries: list[Pursuit | Look] = field(default_factory=list)
    screens: dict[int, Observed] = field(default_factory=dict)
    captures: list[Captured] = field(default_factory=list)
    calls: list[ModelCall] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    """Those that no move or look has followed."""

    @property
    def pursuits(self) -> list[Pursuit]:
        return [entry for entry in self.entries if isinstance(entry, Pursuit)]

    @property
    def checks(self) -> list[Checked]:
        return [e.event for e in self.entries if isinstance(e, Look) and isinstance(e.event, Checked)]

    @property
    def status(self) -> Status | Literal["unfinished", "holds", "fails", "unknown"]:
        """A check that answers False has run to its end, so its ledger says `done`."""
        last = self.entries[-1] if self.entries else None
        if (
            isinstance(last, Look)
            and isinstance(last.event, Checked)
            and not (self.ended and self.ended.status not in ("done", "unverified"))
        ):
            if not last.event.holds:
                return "unknown" if last.event.holds is None else "fails"
            if not self.pursuits:
                return "holds"
        return self.ended.status if self.ended else "unfinished"

    @property
    def failed(self) -> bool:
        return self.status not in ("done", "holds")

    @property
    def planned(self) -> bool:
        return any(isinstance(e, Look) and isinstance(e.event, Planning) for e in self.entries)

    @property
    def last_screen(self) -> Observed | None:
        return next(reversed(self.screens.values()), None)

    @property
    def unseen_ending(self) -> Observed | None:
        """The last screen, unless the last move or look was made on one just like it."""
        last, entry = self.last_screen, self.entries[-1] if self.entries else None
        shown = (
            entry.screen
            if isinstance(entry, Look)
            else entry.moves[-1].screen
            if entry and entry.moves
            else None
        )
        return None if last and shown and last.text == shown.text else last

    def moves(self) -> Iterator[Move]:
        return (move for pursuit in self.pursuits for move in pursuit.moves)


def tell(events: Iterable[tuple[float, Event]]) -> list[Part]:
    """Any order of events gives some story, since a ledger may be cut short or hold only a check."""
    tellers: list[_Teller] = []
    for at, event in events:
        if isinstance(event, Started) or not tellers:
            tellers.append(_Teller(Part(at)))
        tellers[-1].take(at, event)
    return [teller.part for teller in tellers]


class _Teller:
    def __init__(self, part: Part) -> None:
        self.part = part
        self._steps: dict[int, Move] = {}
        self._plan: Look | None = None

    def take(self, at: float, event: Event) -> None:
        part = self.part
        match event:
            case Started():
                part.started = event
            case Ended():
                part.ended = event
            case Observed():
                part.screens[event.observation] = event
            case Captured():
                part.captures.append(event)
            case Planning() | Checked():
                look = Look(at, part.screens.get(event.observation), event, self._notes())
                part.entries.append(look)
                self._plan = look if isinstance(event, Planning) else self._plan
            case GoalSet():
                part.entries.append(Pursuit(at, event))
            case HandedBack():
                self._pursuit(at).back = event
            case Chose():
                move = Move(at, part.screens.get(event.observation), event, notes=self._notes())
                self._pursuit(at).moves.append(move)
            case Sending():
                move = self._steps[event.step] = self._open_move(at)
                move.sending, move.screen = event, part.screens.get(event.observation, move.screen)
            case Refused():
                self._open_move(at).refused = event
            case Sent() if event.step in self._steps:
                self._steps[event.step].sent = event
            case Settled() if event.step in self._steps:
                self._steps[event.step].settled = event
            case Approved() | Pinned() | Retry() | ModelCall():
                self._note(event)

    def _note(self, note: Note) -> None:
        if isinstance(note, ModelCall):
            self.part.calls.append(note)
        # A planner's reply is still streaming while its first goals are carried out.
        who = note.role if isinstance(note, ModelCall) else note.who if isinstance(note, Retry) else ""
        planners = "planner" in who or isinstance(note, Pinned)
        (self._plan if self._plan and planners else self.part).notes.append(note)

    def _notes(self) -> list[Note]:
        notes, self.part.notes = self.part.notes, []
        return notes

    def _pursuit(self, at: float) -> Pursuit:
        entries = self.part.entries
        if not (entries and isinstance(last := entries[-1], Pursuit) and last.back is None):
            entries.append(last := Pursuit(at, None))
        return last

    def _open_move(self, at: float) -> Move:
        """The move that has been chosen, or begun, but has no outcome yet."""
        moves = self._pursuit(at).moves
        last = moves[-1] if moves else None
        if last is None or last.sent or last.refused or (last.chose and last.chose.verdict != "act"):
            moves.append(last := Move(at, self.part.last_screen))
        last.notes += self._notes()
        return last
