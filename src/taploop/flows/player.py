"""A flow as the script of one run: open the app, then each step in turn."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import takewhile

from taploop.agent import loop
from taploop.agent.offer import app_id, named_ids
from taploop.agent.popups import dialog_title, popup_in
from taploop.agent.run import Ending, Events, Run
from taploop.core.budget import Limits
from taploop.core.goals import Goal
from taploop.core.places import among
from taploop.core.steps import Free, Step, map_text
from taploop.devices.android import AndroidDevice
from taploop.errors import DeviceError, TaploopError
from taploop.flows.acting import Context, StepPlayer
from taploop.flows.flow import Flow, FlowStep
from taploop.flows.locators import find
from taploop.flows.models import LazyModels
from taploop.flows.outcome import StepFailed, StepOutcome
from taploop.flows.recording import Entry
from taploop.language.words import occurrences
from taploop.screen.view import Candidate, View

MAX_POPUPS = 3
"""For one step."""
REMEMBERED = 12
"""Earlier steps that may have said whom a later one is about."""


@dataclass(slots=True)
class Player:
    run: Run
    flow: Flow
    recording: Sequence[Entry]
    models: LazyModels
    frozen: bool
    on_step: Callable[[StepOutcome], object]
    outcomes: list[StepOutcome]
    """Each step's is added as it ends, so that they outlast an error."""
    _dismissed: list[str] = field(default_factory=list)

    def play(self) -> Events[Ending]:
        self.run.history.keeps_screens = True
        try:
            if self.flow.app:
                yield from self._open(self.flow.app)
            for step in self.flow.steps:
                yield from self._timed(step)
        except (StepFailed, TaploopError) as error:
            with suppress(TaploopError):
                self.run.watch.capture()
            if isinstance(error, TaploopError):
                raise
            where = f"{self.outcomes[-1]} failed. " if self.outcomes else ""
            return Ending("blocked", self.run.secrets.mask(f"{where}{error}{self._suspicion()}"))
        return Ending("done", "Every step passed.")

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

    def _timed(self, step: FlowStep) -> Events[None]:
        # A limit that the user set holds for the flow. A default is meant for one task, and so one step.
        defaults, limits = asdict(Limits()), asdict(self.run.budget.limits)
        self.run.budget.renew([name for name in limits if limits[name] == defaults[name]])
        self._dismissed.clear()
        began, outcome = time.monotonic(), StepOutcome(step, "failed")
        try:
            outcome = yield from self._play(step, self._entry(step))
            later = self.flow.steps[step.number :]
            if outcome.unanswered and all(each.acts or each.optional for each in later):
                raise StepFailed(f"{outcome.note} If that is right, add a check after it.")
        except (StepFailed, TaploopError) as error:
            outcome = StepOutcome(step, "failed", str(error))
            raise
        finally:
            note = self.run.secrets.mask(" ".join((*self._dismissed, outcome.note)).strip())
            self.outcomes.append(replace(outcome, note=note, seconds=time.monotonic() - began))
            self.on_step(self.outcomes[-1])

    def _play(self, step: FlowStep, entry: Entry | None) -> Events[StepOutcome]:
        """Only this step's words approve what it does."""
        earlier = _typed(self.flow.steps[: step.number - 1][-REMEMBERED:])
        context = Context(self.run, self.models, self.frozen, self._in_the_way, self._clear)
        with self.run.approving(step.steps if step.acts else (), earlier):
            return (yield from StepPlayer(context, step, entry).play(_typed(self.flow.steps[step.number :])))

    def _entry(self, step: FlowStep) -> Entry | None:
        """Steps are known by their words, so they may be added, removed and moved."""
        entries = [entry for entry in self.recording if entry.is_for(step)]
        namesakes = [s.number for s in self.flow.steps if (s.kind, s.template) == (step.kind, step.template)]
        at = min(namesakes.index(step.number), len(entries) - 1)
        own_first = entries[at : at + 1] + entries
        fitting = [entry for entry in own_first if entry.only_if.items() <= step.variables.items()]
        if fitting and len(namesakes) != len(entries):  # Which of them is new, the screen tells.
            view = self.run.view(self.run.settle(), Goal.of(step.steps[0]))
            fitting.sort(key=lambda e: not (e.actions and find(map_text(e.actions[0], step.fill), view)))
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
        for missed in takewhile(lambda outcome: outcome.step.optional, reversed(self.outcomes)):
            if missed.step.acts and missed.how == "skipped":
                again = yield from self._play(missed.step, missed.entry)
                self.outcomes[missed.number - 1] = replace(again, note=self.run.secrets.mask(again.note))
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
        steps = self.flow.steps[len(self.outcomes) :]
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
        since_check = takewhile(lambda outcome: outcome.how != "checked", reversed(self.outcomes))
        dead = next((outcome for outcome in since_check if outcome.unanswered), None)
        return f" Before it, at step {dead.number}: {dead.note}" if dead else ""


def _typed(steps: Iterable[FlowStep]) -> tuple[Step, ...]:
    return tuple(each for step in steps for each in step.steps)
