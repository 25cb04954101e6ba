"""A flow as the script of one run: open the app, then each step in turn."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import takewhile

from taploop.agent import loop
from taploop.agent.offer import app_id, apps_named
from taploop.agent.popups import Popup, dialog_title, popup_in
from taploop.agent.run import Ending, Events, Run
from taploop.core.budget import Limits
from taploop.core.goals import Goal
from taploop.core.places import among
from taploop.core.steps import Free
from taploop.devices.android import AndroidDevice
from taploop.errors import DeviceError, TaploopError
from taploop.flows.acting import Context, StepPlayer
from taploop.flows.flow import Flow, FlowStep
from taploop.flows.locators import find
from taploop.flows.models import LazyModels
from taploop.flows.outcome import Passed, StepFailed, StepOutcome
from taploop.flows.recording import Entry
from taploop.language.words import occurrences
from taploop.screen.view import Candidate, View

MAX_POPUPS = 3
"""For one step."""
REMEMBERED = 12
"""Earlier steps that may have said whom a later one is about."""


class Player:
    def __init__(
        self,
        flow: Flow,
        recording: Sequence[Entry],
        models: LazyModels,
        *,
        frozen: bool = False,
        on_step: Callable[[StepOutcome], object] = lambda _: None,
    ) -> None:
        self.flow, self._recording = flow, recording
        self._models, self._frozen, self._on_step = models, frozen, on_step
        self.outcomes: list[StepOutcome] = []
        self._passed: list[Passed] = []
        self._dismissed: list[str] = []

    @property
    def entries(self) -> list[Entry]:
        return [passed.entry for passed in self._passed if passed.entry]

    def script(self, run: Run) -> Events[Ending]:
        run.history.keeps_screens = True
        self._run, self._context = (
            run,
            Context(run, self._models, self._frozen, self._in_the_way, self._clear),
        )
        try:
            yield from self._open(run)
            for step in self.flow.steps:
                yield from self._timed(step)
        except (StepFailed, TaploopError) as error:
            with suppress(TaploopError):
                run.watch.capture()
            if isinstance(error, TaploopError):
                raise
            where = f"{self.outcomes[-1]} failed. " if self.outcomes else ""
            return Ending("blocked", run.secrets.mask(f"{where}{error}{self._suspicion()}"))
        return Ending("done", "Every step passed.")

    def _open(self, run: Run) -> Events[None]:
        if not self.flow.app:
            return
        apps = run.device.apps()
        package = app_id(self.flow.app, apps)
        named = [
            app.id for app in apps_named(" ".join(step.words for step in self.flow.steps), apps) if app.id
        ]
        run.secrets.bind_default(run.policy.apps or [package, *named])
        if run.policy.apps and not among(package, run.policy.apps):
            raise StepFailed(f"{self.flow.app} is outside the apps that --app allows.")
        if package not in (app.id for app in apps):
            raise DeviceError(f"{package} is not installed on {run.device.name}, or has no launcher icon.")
        if self.flow.restart and isinstance(run.device, AndroidDevice):
            run.device.stop(package)
            run.watch.forget()
        label = f"Open app {self.flow.app}"
        opening = Candidate(
            "app", "open_app", label, text=self.flow.app, app=package, key=f"open_app|{package}"
        )
        back = yield from loop.send_one(run, opening, label)
        if back.why != "done" and run.settle().view.screen.app != package:
            raise DeviceError(f"{self.flow.app} could not be opened: {back.detail}")

    def _timed(self, step: FlowStep) -> Events[None]:
        run, began, number = self._run, time.monotonic(), len(self.outcomes) + 1
        # A limit that the user set holds for the flow. A default is meant for one task, and so one step.
        defaults, limits = asdict(Limits()), asdict(run.budget.limits)
        run.budget.renew([name for name in limits if limits[name] == defaults[name]])
        self._dismissed, passed = [], Passed("failed")
        try:
            passed = yield from self._play(step, self._entry(len(self.outcomes)))
            if passed.unanswered and all(later.acts or later.optional for later in self.flow.steps[number:]):
                raise StepFailed(f"{passed.note} If that is right, add a check after it.")
            self._passed.append(passed)
        except (StepFailed, TaploopError) as error:
            passed = Passed("failed", note=str(error))
            raise
        finally:
            note = run.secrets.mask(" ".join((*self._dismissed, passed.note)).strip())
            self.outcomes.append(StepOutcome(number, step, passed.how, note, time.monotonic() - began))
            self._on_step(self.outcomes[-1])

    def _play(self, step: FlowStep, entry: Entry | None) -> Events[Passed]:
        """Only this step's words approve what it does."""
        at = len(self.outcomes)
        earlier = tuple(each for other in self.flow.steps[:at][-REMEMBERED:] for each in other.steps)
        then = loop.following(
            [each for other in self.flow.steps[at + 1 : at + 1 + REMEMBERED] for each in other.steps]
        )
        with self._run.approving(step.steps if step.acts else (), earlier):
            return (yield from StepPlayer(self._context, step, entry, then).play())

    def _entry(self, index: int) -> Entry | None:
        """Steps are known by their words, so they may be added, removed and moved."""
        step, run = self.flow.steps[index], self._run
        entries = [entry for entry in self._recording if entry.is_for(step)]
        if not entries:
            return None
        peers = [
            i for i, s in enumerate(self.flow.steps) if (s.kind, s.template) == (step.kind, step.template)
        ]
        place = min(peers.index(index), len(entries) - 1)
        fitting = [
            entry for entry in (entries[place], *entries) if entry.only_if.items() <= step.variables.items()
        ]
        if (
            len(peers) != len(entries) and len(fitting) > 1
        ):  # Which of the namesakes is new, the screen tells.
            view = run.view(run.settle(), Goal.of(step.steps[0]))
            fitting.sort(key=lambda entry: not _starts_on(entry, step, view))
        return fitting[0] if fitting else None

    def _in_the_way(self, view: View) -> bool:
        """What is not marked as a dialog may be the page itself, so it is declined only as a last resort."""
        popup = popup_in(view) if dialog_title(view) else None
        return popup is not None and len(self._dismissed) < MAX_POPUPS and not self._is_expected(view, popup)

    def _clear(self) -> Events[bool]:
        """A late pop-up goes to the optional steps that missed it, else it is declined if that is safe."""
        popup = popup_in(view := self._run.settle().view)
        title = popup.title if popup else dialog_title(view)
        if not title or len(self._dismissed) >= MAX_POPUPS or self._is_expected(view, popup):
            return False
        if missed := (yield from self._retry_optional()):
            self._dismissed.append(f'Step {missed} dealt with "{title}" now.')
            return True
        if not (popup and (popup := popup_in(self._run.settle().view))):
            return False
        with self._run.approving(()):
            back = yield from loop.send_one(self._run, popup.button, f'Dismiss "{title}"')
        self._dismissed.append(f'Dismissed "{title}" ({popup.button.label}).')
        return back.why == "done"

    def _retry_optional(self) -> Events[int | None]:
        """The number of the one that now found its control, of those that were skipped just before."""
        for at in takewhile(lambda at: self.flow.steps[at].optional, reversed(range(len(self._passed)))):
            step, earlier = self.flow.steps[at], self._passed[at]
            if step.acts and earlier.how == "skipped":
                self._passed[at] = yield from self._play(step, earlier.entry)
                if self._passed[at].how != "skipped":
                    return at + 1
        return None

    def _is_expected(self, view: View, popup: Popup | None) -> bool:
        """Whether the flow is about this pop-up, from the present step up to its next action."""
        steps = self.flow.steps[len(self.outcomes) :]
        checks = len(list(takewhile(lambda step: not step.acts, steps)))
        names = popup.names if popup else [dialog_title(view)]
        sought = [
            c.target.text
            for each in steps[0].steps
            for c in each.expect
            if checks and not isinstance(c, Free)
        ]
        ahead = [step.words for step in steps[: checks + 1] if checks and not step.optional]
        return any(occurrences(text, name) for text in sought for name in names) or any(
            occurrences(name, words) for words in ahead for name in names
        )

    def _suspicion(self) -> str:
        """A dead button shows only at the step after it."""
        since = takewhile(lambda at: self._passed[at].how != "checked", reversed(range(len(self._passed))))
        dead = next((at for at in since if self._passed[at].unanswered), None)
        return "" if dead is None else f" Before it, at step {dead + 1}: {self._passed[dead].note}"


def _starts_on(entry: Entry, step: FlowStep, view: View) -> bool:
    first = next((action for goal in entry.goals for action in goal.actions), None)
    return first is not None and find(first.filled(step.variables), view) is not None
