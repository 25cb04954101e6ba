"""One run: its parts, and what it has done so far."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, TypeVar

from taploop.agent.crashes import crash
from taploop.agent.journal import Journal
from taploop.agent.offer import offer_for
from taploop.agent.pixels import with_pixels
from taploop.agent.watch import Observation, Watch
from taploop.core.actions import ActionRecord
from taploop.core.budget import STOP_CHECK_SECONDS, Budget
from taploop.core.goals import Goal
from taploop.core.history import History
from taploop.core.protocols import Chooser, Device
from taploop.core.result import Result, Status
from taploop.core.secrets import Secrets
from taploop.core.steps import Step
from taploop.core.usage import ModelRole
from taploop.guard import Objection, Policy
from taploop.ledger.events import Event, Handback, Settled
from taploop.screen.change import Change, between, redrawn, signature
from taploop.screen.outline import Outline
from taploop.screen.view import Control, See, View
from taploop.verify.outcome import new_error

T = TypeVar("T")
Events = Generator[Event, None, T]
"""A part of a run: it yields events as they happen, and returns a `T`."""
Verdict = tuple[Handback, str]
"""Why a goal handed control back, and the details."""

ANSWER_SECONDS = {"scroll": 0.4, "open_app": 5.0, "wait": 5.0}
USUAL_ANSWER_SECONDS = 1.5
"""How long a screen may take to answer an action before the action counts as having changed nothing."""
AT_ONCE = 0.3
"""Seconds in which a handler that the tree does not show has changed the screen, if there is one."""


@dataclass(frozen=True, slots=True)
class Ending:
    status: Status
    reason: str = ""
    answer: Any = None


@dataclass(frozen=True, slots=True)
class Method:
    """What sets one agent apart from another, besides its models."""

    name: str
    see: See
    overlaps: bool = False
    """Decide while the screen is still being watched."""
    verifies: bool = False
    """Code carries out typed steps, gathers revealed text, and vetoes what the screen contradicts."""


@dataclass(slots=True)
class Run:
    device: Device
    method: Method
    chooser: Chooser
    budget: Budget
    journal: Journal
    secrets: Secrets
    policy: Policy
    approve: Callable[[Objection], bool] | None = None
    typed: set[str] = field(default_factory=set)
    """The texts that this run and those before it typed, which are not the app's own words."""
    earlier: tuple[ActionRecord, ...] = ()
    """The last actions of the runs before, which may have opened the dialog that shows now."""
    history: History = field(default_factory=History)
    watch: Watch = field(init=False)
    unanswered: set[tuple[int, str]] = field(default_factory=set)
    """Screens and actions whose reply was lost. None of them is sent again."""
    result: Result | None = None
    failure: BaseException | None = None
    """What cut the run short, if anything did."""
    _ends: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    _before: View | None = None
    """The screen that the last action was sent on, until its effect has been seen."""

    def __post_init__(self) -> None:
        self.watch = Watch(self.device, self.method.see, self.secrets, self.budget, self.journal, self.typed)

    def view(self, seen: Observation, goal: Goal) -> View:
        """`seen`, with the candidates that it offers for `goal`."""
        ends = frozenset(self._ends.get(signature(seen.view), ()))
        screen = seen.view.screen
        if screen.busy and not self.watch.latest.view.screen.busy:  # A later read found it at rest.
            screen = replace(screen, busy=False)
        return self.method.see(screen, offer_for(goal, self.device.apps(), ends))

    def outline(self) -> Outline | None:
        """What the device knows to lie beyond its viewport, masked as a screen is."""
        with self.journal.waiting_for("read"):
            found: Outline | None = getattr(self.device, "outline", lambda: None)()
        return found and found.masked(self.secrets.mask) if self.secrets.names else found

    @contextmanager
    def approving(self, steps: tuple[Step, ...], earlier: tuple[Step, ...] = ()) -> Iterator[None]:
        """For this part of the run, only these steps approve a risky action."""
        policy = self.policy
        self.policy = replace(policy, steps=steps, since=len(self.history.actions), earlier=earlier)
        try:
            yield
        finally:
            self.policy = policy

    def consult(self, role: ModelRole, call: Callable[[], T]) -> T:
        """A model's answer. The budget ends the wait even for a model that pays it no heed."""
        answer = self.journal.workers.start(call)
        with self.journal.waiting_for(role):
            while not wait([answer], STOP_CHECK_SECONDS).done:
                self.budget.seconds_left()
        return answer.result()

    def sent(self, sent: ActionRecord, before: View) -> None:
        self.history.goals[-1].actions.append(sent)
        if self.history.keeps_screens:
            self.history.goals[-1].screens.append(before)
        if sent.action.kind == "type" and sent.action.text:
            self.typed.add(sent.action.text)
        if sent.outcome.status == "unknown":
            self.unanswered.add((signature(before), sent.action.key))
        self._before = before
        self.watch.apps |= {before.screen.app, sent.action.app or ""}
        self.watch.forget()

    def actions_up_to(self, seen: Observation) -> tuple[ActionRecord, ...]:
        """This goal's actions, supposing that `seen` is where the last one led."""
        actions = self.history.goals[-1].actions
        if self._before is None or not actions:
            return tuple(actions)
        last = replace(actions[-1], effect=between(self._before, seen.view))
        return (*actions[:-1], replace(last, crash=crash(last, self._before, seen.view)))

    def await_change(self, deadline: float) -> Observation | None:
        """The screen once it has changed and settled. None if it has not changed by `deadline`."""
        last = self.watch.latest
        while last.began < deadline:
            before, last = last, self.watch.poll()
            if _content(last.view) != _content(before.view):
                return self.settle()
        return None

    def settle(self, meanwhile: Callable[[Observation], object] = lambda _: None) -> Observation:
        """Wait until the screen has answered the last action and is still, and note what changed."""
        if self._before is None:
            return self.watch.settle(meanwhile)
        before, record = self._before, self.history.goals[-1]
        action, outcome = record.actions[-1].action, record.actions[-1].outcome
        words = action.control if action.control and _is_plain_text(action.control) else None
        at_once = words and not words.markup.heading and self.watch.await_answer(before, AT_ONCE)
        if outcome.status in ("sent", "unknown"):  # A value that was read back has answered already.
            answered = self.watch.await_answer(before, ANSWER_SECONDS.get(action.kind, USUAL_ANSWER_SECONDS))
            scrolled_in_vain = action.kind == "scroll" and outcome.status == "sent" and not answered
            # A page says where it ends, and a blank stretch of it changes nothing.
            if scrolled_in_vain and not before.screen.url:
                self._ends[signature(before)].add(action.key)
        seen = self.watch.settle(meanwhile)
        sent = self.actions_up_to(seen)[-1]
        if action.control and action.control.pixels == "text" and not sent.changed:
            after = seen.view
            for reader in before.screen.readers:
                after = with_pixels(after, reader, self.watch.capture)
            sent = replace(sent, effect=redrawn(before, after)) if self.watch.screenshot else sent
        if self.method.verifies and sent.effect:
            record.gather(sent.effect.revealed)
        elsewhere = words and sent.changed and not _took_away(sent, words, seen.view)
        # A change that comes late, or is followed by another, may be the screen's own.
        if elsewhere and (not at_once or self.watch.await_answer(seen.view, USUAL_ANSWER_SECONDS)):
            sent, seen = replace(sent, effect=Change()), self.watch.settle(meanwhile)
        record.actions[-1], self._before = sent, None
        fault = sent.crash or ((error := new_error(sent)) and f'the app answered "{error[:200]}"')
        self.journal.record(Settled(len(self.history.actions), seen.id, sent.changed, sent.change, fault))
        return seen


def _is_plain_text(control: Control) -> bool:
    """Whether nothing says that these words, or anything around them, take a tap."""
    return control.role == "text" and not (control.whole or control.pixels)


def _took_away(sent: ActionRecord, words: Control, view: View) -> bool:
    """Whether the words went or changed. By itself, a pop-up may hide them and a banner move them."""
    looks = attrgetter("name", "selected", "bounds.left", "bounds.width")
    return not (sent.effect and sent.effect.dialog) and looks(words) not in map(looks, view.controls)


def _content(view: View) -> tuple[object, ...]:
    return view.text, view.screen.url, view.screen.busy
