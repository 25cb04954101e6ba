"""A flow as the script of one run: each step in turn, and then its clean-up."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import takewhile

from taploop.agent import loop
from taploop.agent.offer import app_id, named_ids
from taploop.agent.popups import dialog_title, popup_in
from taploop.agent.run import Ending, Events, Run
from taploop.agent.values import consenting, filled, names_in
from taploop.core.budget import Limits
from taploop.core.goals import Goal
from taploop.core.places import among
from taploop.core.steps import Free, Step, map_text
from taploop.devices.android import AndroidDevice
from taploop.errors import DeviceError, NoValue, TaploopError
from taploop.flows.acting import Context, StepPlayer
from taploop.flows.flow import Flow, FlowStep, flat
from taploop.flows.kinds import KINDS
from taploop.flows.locators import find
from taploop.flows.models import LazyModels
from taploop.flows.outcome import StepFailed, StepOutcome
from taploop.flows.recording import Entry
from taploop.flows.variables import UNIQUE, fill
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


@dataclass(slots=True)
class Player:
    phone: Phone
    flow: Flow
    unique: str
    recording: Sequence[Entry]
    models: LazyModels
    frozen: bool
    on_step: Callable[[StepOutcome], object]
    outcomes: list[StepOutcome] = field(default_factory=list)
    """Each step's is added as it ends, so that they outlast an error."""
    run: Run = field(init=False)
    _values: dict[str, str] = field(default_factory=dict)
    _ahead: list[FlowStep] = field(default_factory=list)
    """The present step, and all that may come after it."""
    _earlier: list[Step] = field(default_factory=list)
    _dismissed: list[str] = field(default_factory=list)
    _opened: bool = False
    _cleaning: bool = False

    def play(self, run: Run) -> Events[Ending]:
        self.run, run.history.keeps_screens = run, True
        failure = yield from self._section(self.flow.steps)
        ending = self._ending(failure)
        if self.flow.after:
            self._cleaning = True
            run.budget.resume()
            later = yield from self._section(self.flow.after)
            failure, ending = (failure, ending) if failure else (later, self._ending(later))
        if failure and not isinstance(failure, StepFailed):
            raise failure
        return ending

    def stop(self) -> None:
        """Any thread may call this. The clean-up goes on."""
        if not self._cleaning:
            self.phone.cancel()

    def _section(self, steps: Sequence[FlowStep]) -> Events[BaseException | None]:
        """Returns what ended it early."""
        try:
            if self._cleaning:  # The last action may not have been seen to its end.
                self.run.settle()
            yield from self._block(steps, ())
        except (Exception, KeyboardInterrupt) as error:
            with suppress(TaploopError):
                self.run.watch.capture()
            return error
        return None

    def _ending(self, failure: BaseException | None) -> Ending:
        if failure is None:
            return Ending("done", "Every step passed.")
        where = f"{self.outcomes[-1]} failed. " if self.outcomes and self.outcomes[-1].how == "failed" else ""
        return Ending("blocked", self.run.secrets.mask(f"{where}{failure}{self._suspicion()}"))

    def _block(self, steps: Sequence[FlowStep], then: Sequence[FlowStep]) -> Events[None]:
        """`then` are the steps that follow the block."""
        for at, step in enumerate(steps):
            if self.flow.app and not (self._opened or KINDS[step.kind].sets_up):
                yield from self._open(self.flow.app)
                self._opened = True
            later, turn = (*steps[at + 1 :], *then), 0
            holds = yield from self._timed(step, later)
            if step.control == "if" and holds is not None:
                yield from self._block(step.body if holds else step.otherwise, later)
            while holds if step.control == "while" else turn < step.turns:
                yield from self._block(step.body, later)
                turn += 1
                holds = (yield from self._timed(step, later, turn)) if step.control == "while" else None

    def _open(self, name: str) -> Events[None]:
        run, apps = self.run, self.run.device.apps()
        package = app_id(name, apps)
        run.secrets.bind_default(run.policy.apps or [package, *named_ids(run.policy.steps, apps)])
        if run.policy.apps and not among(package, run.policy.apps):
            raise StepFailed(f"{name} is outside the apps that --app allows.")
        if package not in (app.id for app in apps):
            raise DeviceError(f"{package} is not installed on {run.device.name}, or has no launcher icon.")
        if self.flow.restart and isinstance(run.device, AndroidDevice):
            run.device.stop(package)
            run.watch.forget()
        label = f"Open app {name}"
        opening = Candidate("app", "open_app", label, text=name, app=package, key=f"open_app|{package}")
        back = yield from loop.send_one(run, opening, label)
        if back.why != "done" and run.settle().view.screen.app != package:
            raise DeviceError(f"{name} could not be opened: {back.detail}")

    def _timed(self, step: FlowStep, later: Sequence[FlowStep], turn: int = 0) -> Events[bool | None]:
        """Returns whether a condition holds."""
        # A limit that the user set holds for the flow. A default is meant for one task, and so one step.
        defaults, limits = asdict(Limits()), asdict(self.run.budget.limits)
        self.run.budget.renew([name for name in limits if limits[name] == defaults[name]])
        self._dismissed.clear()
        began, outcome = time.monotonic(), StepOutcome(step, "failed", "It was interrupted.")
        step = step.mapped(lambda text: text.replace(UNIQUE, self.unique))
        self.run.journal.record(StepBegan(step.number, str(step), str(step.place)))
        try:
            outcome = yield from self._play(step, later)
            if outcome.unanswered and not any(each.checks for each in later):
                raise StepFailed(f"{outcome.note} If that is right, add a check after it.")
            if step.control == "while" and outcome.holds and turn == step.turns:
                raise StepFailed(f"It still holds after {turn} turns. If more are right, raise `max`.")
            if outcome.holds is not None and step.control:
                outcome = replace(outcome, note=f"It is {str(outcome.holds).lower()}. {outcome.note}")
        except (StepFailed, TaploopError) as error:
            outcome = StepOutcome(step, "failed", str(error))
            raise
        finally:
            note = self.run.secrets.mask(" ".join((*self._dismissed, outcome.note)).strip())
            self.outcomes.append(replace(outcome, step=step, note=note, seconds=time.monotonic() - began))
            self.run.journal.record(StepEnded(step.number, outcome.how, note))
            self.on_step(self.outcomes[-1])
        self._earlier += (consenting(each, step.reads) for each in step.steps)
        return outcome.holds

    def _play(self, written: FlowStep, later: Sequence[FlowStep]) -> Events[StepOutcome]:
        """Only this step's words approve what it does."""
        try:
            step = self._with_values(written)
            if step.arguments and (call := KINDS[step.kind].call):
                note = call(step.arguments.plain(step.fill), step.place)(self.phone)
                return StepOutcome(step, "done", note or "")
        except (NoValue, StepFailed) as error:
            if not written.optional:
                raise StepFailed(str(error)) from None
            return StepOutcome(written, "skipped", str(error))
        if step.control == "count":
            return StepOutcome(step, "done")
        self._ahead = [step, *flat((*step.body, *step.otherwise, *later))]
        context = Context(self.run, self.models, self.frozen, self._in_the_way, self._clear, self._values)
        own = tuple(consenting(each, step.reads) for each in written.steps if step.acts)
        with self.run.approving(own, tuple(self._earlier[-REMEMBERED:])):
            certain = (each for each in later if not each.control)
            outcome = yield from StepPlayer(context, step, self._entry(step)).play(_typed(certain))
        passing = [self.unique, *filter(None, self._values.values())]
        if outcome.entry and any(new in value for value in outcome.entry.only_if.values() for new in passing):
            return replace(outcome, how="done" if step.acts else outcome.how, entry=None)
        return outcome

    def _with_values(self, step: FlowStep) -> FlowStep:
        for name in names_in(step.words, step.reads - self._values.keys()):
            raise NoValue(f"${{{name}}} has no value: the step that reads it did not run, or failed.")
        values = {name: self._values[name] for name in step.reads if name in self._values}
        steps = map_text(step.steps, lambda text: filled(text, values, self.run.secrets))
        variables = values | {name: fill(value, values) for name, value in step.variables.items()}
        return replace(step, steps=steps, variables=variables)

    def _entry(self, step: FlowStep) -> Entry | None:
        """Steps are known by their words, so they may be added, removed and moved."""

        def shows(entry: Entry) -> bool:
            if entry.evidence:
                return bool(judge(conditions_of(map_text(entry.evidence, step.fill)), view))
            return bool(entry.actions and find(map_text(entry.actions[0], step.fill), view))

        if not (entries := [entry for entry in self.recording if entry.is_for(step)]):
            return None
        namesakes = [s.number for s in self.flow.every_step if s.words_key == step.words_key]
        at = min(namesakes.index(step.number), len(entries) - 1)
        own_first = entries[at : at + 1] + entries
        fitting = [entry for entry in own_first if entry.only_if.items() <= step.variables.items()]
        if fitting and (step.under or len(namesakes) != len(entries)):  # Which is its own, the screen tells.
            view = self.run.view(self.run.settle(), Goal.of(step.steps[0]))
            fitting.sort(key=lambda entry: not shows(entry))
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
        back_to_front = reversed(list(enumerate(self.outcomes)))
        for at, missed in takewhile(lambda pair: pair[1].step.optional, back_to_front):
            if missed.step.acts and missed.how == "skipped":
                ahead = self._ahead
                again = yield from self._play(missed.step, ahead)
                note, self._ahead = self.run.secrets.mask(again.note), ahead
                self.outcomes[at] = replace(again, note=note)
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
        sought = [c.target.text for each in steps[0].steps for c in each.expect if not isinstance(c, Free)]
        ahead = [step.words for step in steps[: checks + 1] if not step.optional]
        holds_sought = any(occurrences(text, name) for text in sought for name in names)
        return not holds_sought and not any(occurrences(name, words) for words in ahead for name in names)

    def _suspicion(self) -> str:
        """A dead button shows only at the step after it."""
        since_check = takewhile(lambda o: o.how != "checked" or o.step.control, reversed(self.outcomes))
        dead = next((outcome for outcome in since_check if outcome.unanswered), None)
        return f" Before it, at step {dead.number}: {dead.note}" if dead else ""


def _typed(steps: Iterable[FlowStep]) -> tuple[Step, ...]:
    return tuple(each for step in steps for each in step.steps)
