"""A flow as the script of one run: each step in turn, and then its clean-up."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import count, takewhile

from taploop.agent import loop
from taploop.agent.crashes import record_failure
from taploop.agent.offer import app_id, named_ids
from taploop.agent.popups import dialog_title, popup_in
from taploop.agent.run import Ending, Events, Run
from taploop.agent.search import Blocked
from taploop.agent.setup import set_up
from taploop.agent.values import consenting, fill, filled, names_in, read_by
from taploop.core.budget import Limits
from taploop.core.goals import Goal
from taploop.core.places import among
from taploop.core.steps import Free, Shown, Step, map_text
from taploop.devices.mobile import Mobile
from taploop.devices.setup import SETUPS, Setup
from taploop.errors import DeviceError, TaploopError
from taploop.flows.acting import Context, StepPlayer
from taploop.flows.flow import Flow, FlowStep, flat
from taploop.flows.locators import find
from taploop.flows.models import LazyModels
from taploop.flows.outcome import StepFailed, StepOutcome
from taploop.flows.recording import Entry, namesakes
from taploop.flows.setup import read_setup
from taploop.language.words import occurrences
from taploop.ledger.events import StepBegan, StepEnded
from taploop.phone import Phone
from taploop.screen.view import Candidate, View
from taploop.verify.judge import judge
from taploop.verify.support import conditions_of

MAX_POPUPS = 3
"""For one step."""
REMEMBERED = 12
"""Earlier steps that may have said whom a later one is about."""
_BEFORE_OPENING = ("install", "clear", "stop", "grant", "deny", "push")
"""The flow's app is opened only after such steps."""


@dataclass(slots=True)
class Player:
    phone: Phone
    flow: Flow
    recording: Sequence[Entry]
    models: LazyModels
    frozen: bool
    on_step: Callable[[StepOutcome], object]
    outcomes: list[StepOutcome] = field(default_factory=list)
    """Each step's is added as it ends, so that they outlast an error."""
    run: Run = field(init=False)
    _values: dict[str, str] = field(default_factory=dict)
    _ahead: list[FlowStep] = field(default_factory=list)  # This step, and all that may follow it.
    _earlier: list[Step] = field(default_factory=list)
    _dismissed: list[str] = field(default_factory=list)
    _opened: bool = False
    _cleaning: bool = False

    def play(self, run: Run) -> Events[Ending]:
        self.run, run.history.keeps_screens = run, True
        failure = yield from self._section(self.flow.steps)
        if self.flow.after:
            self._cleaning, start = True, len(self.outcomes)
            run.budget.resume()
            late = yield from self._section(self.flow.after)
            if failure and self.outcomes[start:] and (last := self.outcomes[-1]).how == "failed":
                failure.args = (f"{failure} In the clean-up, {last} failed. {last.note}",)
            failure = failure or late
        if failure and not isinstance(failure, StepFailed):
            raise failure
        return Ending("blocked", str(failure)) if failure else Ending("done", "Every step passed.")

    def stop(self) -> None:
        """Any thread may call this. The clean-up goes on."""
        if not self._cleaning:
            self.phone.cancel()

    def _section(self, steps: Sequence[FlowStep]) -> Events[BaseException | None]:
        try:
            if self._cleaning:  # The last action may not have been seen to its end.
                self.run.settle()
            yield from self._block(steps, ())
        except (Exception, KeyboardInterrupt) as error:
            record_failure(self.run.watch)
            where = "".join(f"{last} failed. " for last in self.outcomes[-1:] if last.how == "failed")
            told = StepFailed(self.run.secrets.mask(f"{where}{error}{self._suspicion()}"))
            return told if isinstance(error, StepFailed) else error
        return None

    def _block(self, steps: Sequence[FlowStep], then: Sequence[FlowStep]) -> Events[None]:
        for at, step in enumerate(steps):
            if self.flow.app and not (self._opened or step.kind in _BEFORE_OPENING):
                yield from self._open(self.flow.app, step)
            for turn in count():
                holds = yield from self._timed(step, later := (*steps[at + 1 :], *then), turn)
                if holds is not None:
                    yield from self._block(step.body if holds else step.otherwise, later)
                if not holds or step.control in ("", "if"):
                    break

    def _open(self, name: str, first: FlowStep) -> Events[None]:
        run, apps, self._opened = self.run, self.run.device.apps(), True
        package = app_id(name, apps)
        run.secrets.bind_default(run.policy.apps or [package, *named_ids(run.policy.steps, apps)])
        if run.policy.apps and not among(package, run.policy.apps):
            raise StepFailed(f"{name} is outside the apps that --app allows.")
        lists_all = not hasattr(run.device, "session")  # Appium cannot list a simulator's apps.
        if lists_all and package not in (app.id for app in apps):
            raise DeviceError(f"{package} is not installed on {run.device.name}, or has no launcher icon.")
        if self.flow.restart and isinstance(run.device, Mobile):
            if (stop := run.device.set_up(Setup("stop", app=package))).status != "verified":
                raise DeviceError(f"{name} could not be restarted: {stop.detail}.")
            run.watch.forget()
        if first.kind in ("launch", "open"):  # They start it themselves.
            return
        label = f"Open app {name}"
        opening = Candidate("app", "open_app", label, text=name, app=package, key=f"open_app|{package}")
        back = yield from loop.send_one(run, opening, label)
        if back.why != "done" and run.settle().view.screen.app != package:
            raise DeviceError(f"{name} could not be opened: {back.detail}")

    def _timed(self, step: FlowStep, later: Sequence[FlowStep], turn: int) -> Events[bool | None]:
        # A limit that the user set holds for the flow. A default is meant for one task, and so one step.
        defaults, limits = asdict(Limits()), asdict(self.run.budget.limits)
        self.run.budget.renew([name for name in limits if limits[name] == defaults[name]])
        self._dismissed.clear()
        began, outcome = time.monotonic(), StepOutcome(step, "failed", "It was interrupted.")
        self.run.journal.record(StepBegan(step.number, str(step), str(step.place)))
        try:
            counted = StepOutcome(step, "done", holds=turn < step.turns)
            outcome = counted if step.control == "count" else (yield from self._play(step, later))
            if outcome.unanswered and all(s.acts or s.optional or s.control or s.arguments for s in later):
                raise StepFailed(f"{outcome.note} If that is right, add a check after it.")
            if step.control == "while" and outcome.holds and turn == step.turns:
                raise StepFailed(f"It still holds after {turn} turns. If more are right, raise `max`.")
            if step.control and outcome.holds is not None:
                way = ("Else.", "Then.") if step.control == "if" else ("It ends.", f"Turn {turn + 1}.")
                outcome = replace(outcome, note=f"{way[outcome.holds]} {outcome.note}")
        except (StepFailed, TaploopError) as error:
            outcome = StepOutcome(step, "failed", str(error))
            raise
        finally:
            note = self.run.secrets.mask(" ".join((*self._dismissed, outcome.note)).strip())
            self.outcomes.append(replace(outcome, step=step, note=note, seconds=time.monotonic() - began))
            self.run.journal.record(StepEnded(step.number, outcome.how, note))
            self.on_step(self.outcomes[-1])
        self._earlier += (consenting(each, self._values) for each in step.steps)
        return outcome.holds

    def _play(self, written: FlowStep, later: Sequence[FlowStep]) -> Events[StepOutcome]:
        """Only this step's words approve what it does."""
        values, self._ahead = self._values, flat((written, *later))
        try:
            for name in names_in(written.words, read_by(self.run.policy.steps) - values.keys()):
                raise Blocked(f"${{{name}}} has no value: the step that reads it did not run, or failed.")
            variables = values | {name: fill(value, values) for name, value in written.variables.items()}
            step = replace(
                written, steps=filled(written.steps, values, self.run.secrets), variables=variables
            )
            if step.kind == "platform":
                here = (
                    "web"
                    if hasattr(self.run.device, "page")
                    else getattr(self.run.device, "platform", "android")
                )
                return StepOutcome(step, "checked", holds=step.words.lower() == here)
            if step.kind in SETUPS:
                if (ending := (yield from set_up(self.run, read_setup(self.flow, step)))).status != "done":
                    raise StepFailed(f"{ending.reason.rstrip('.')}.")
                return StepOutcome(step, "done", self.run.history.goals[-1].detail)
            if step.kind == "screenshot":
                self.run.settle()
                saved = (watch := self.run.watch).capture(f"{self.run.secrets.mask(step.words)}-")
                return StepOutcome(step, "done", "" if saved else f"There is no screenshot: {watch.withheld}")
        except (Blocked, StepFailed) as error:
            if not written.optional:
                raise StepFailed(str(error)) from None
            return StepOutcome(written, "skipped", str(error))
        context = Context(self.run, self.models, self.frozen, self._in_the_way, self._clear, values)
        own = tuple(consenting(each, values) for each in written.steps if step.acts)
        with self.run.approving(own, tuple(self._earlier[-REMEMBERED:])):
            certain = tuple(each for other in later if not other.control for each in other.steps)
            outcome = yield from StepPlayer(context, step, self._entry(step)).play(certain)
        tied, unique = outcome.entry.only_if if outcome.entry else {}, variables.get("UNIQUE")
        if any(
            value != written.variables.get(n) or (unique and unique in value) for n, value in tied.items()
        ):
            return replace(outcome, entry=None)  # No later run has this value.
        return outcome

    def _entry(self, step: FlowStep) -> Entry | None:
        """Steps are known by their words, so they may be added, removed and moved."""
        entries = [entry for entry in self.recording if entry.is_for(step)]
        alike = namesakes(step, flat(self.flow.steps + self.flow.after))
        at = min(alike.index(step.number), len(entries) - 1)
        own_first = entries[at : at + 1] + entries
        fitting = [entry for entry in own_first if entry.only_if.items() <= step.variables.items()]
        if fitting and (step.under or len(alike) != len(entries)):  # Which is its own, the screen tells.
            view = self.run.view(self.run.settle(), Goal.of(step.steps[0]))
            fitting.sort(key=lambda e: not (e.actions and find(map_text(e.actions[0], step.fill), view)))
            fitting.sort(key=lambda e: not judge(conditions_of(map_text(e.evidence, step.fill)), view))
        return fitting[0] if fitting else None

    def _in_the_way(self, view: View) -> bool:
        """What is not marked as a dialog may be the page itself, so it is declined only as a last resort."""
        popup = popup_in(view) if dialog_title(view) else None
        return popup is not None and self._may_dismiss(popup.names)

    def _clear(self) -> Events[bool]:
        """A late pop-up goes to the optional steps that missed it, else it is declined if that is safe."""
        popup = popup_in(view := self.run.settle().view)
        title = popup.title if popup else dialog_title(view)
        if not title or not self._may_dismiss(popup.names if popup else [title]):
            return False
        for at, missed in takewhile(lambda pair: pair[1].step.optional, [*enumerate(self.outcomes)][::-1]):
            if missed.step.acts and missed.how == "skipped":
                ahead, again = self._ahead, (yield from self._play(missed.step, self._ahead))
                self.outcomes[at], self._ahead = replace(again, note=self.run.secrets.mask(again.note)), ahead
                if again.how != "skipped":
                    self._dismissed.append(f'Step {missed.number} dealt with "{title}" now.')
                    return True
        if not (popup and (popup := popup_in(self.run.settle().view))):
            return False
        with self.run.approving(()):
            back = yield from loop.send_one(self.run, popup.button, f'Dismiss "{title}"')
        self._dismissed.append(f'Dismissed "{title}" ({popup.button.label}).')
        return back.why == "done"

    def _may_dismiss(self, names: Sequence[str]) -> bool:
        """Not a pop-up that the present check speaks of, nor any step from there up to the next action."""
        steps = self._ahead
        if len(self._dismissed) >= MAX_POPUPS:
            return False
        if not (checks := len(list(takewhile(lambda step: not step.acts, steps)))):
            return True
        marked = (c.target for s in steps[:checks] for e in s.steps for c in e.expect if isinstance(c, Shown))
        shows = any(judge([Shown(t)], self.run.watch.latest.view) for t in marked if t.id or not t.text)
        sought = [c.target.text for each in steps[0].steps for c in each.expect if not isinstance(c, Free)]
        ahead = [step.words for step in steps[: checks + 1] if not step.optional]
        holds_sought = shows or any(occurrences(text, name) for text in sought for name in names)
        return not holds_sought and not any(occurrences(name, words) for words in ahead for name in names)

    def _suspicion(self) -> str:
        """A dead button shows only at the step after it."""
        since_check = takewhile(lambda o: o.how != "checked" or o.step.control, reversed(self.outcomes))
        dead = next((outcome for outcome in since_check if outcome.unanswered), None)
        return f" Before it, at step {dead.number}: {dead.note}" if dead else ""
