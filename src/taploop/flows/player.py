"""A flow as the script of one run: open the app, then each step in turn."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import takewhile

from taploop.agent import loop
from taploop.agent.decide import Decider
from taploop.agent.offer import app_id, apps_named
from taploop.agent.run import Ending, Events, Run
from taploop.core.budget import Limits
from taploop.core.claims.words import has
from taploop.core.goals import Goal
from taploop.core.places import among
from taploop.devices.android import AndroidDevice
from taploop.errors import DeviceError, TaploopError
from taploop.flows import checking
from taploop.flows.acting import Act
from taploop.flows.casting import LazyModels
from taploop.flows.exact import shows
from taploop.flows.flow import Flow, FlowStep
from taploop.flows.marks import dialog_title, find
from taploop.flows.outcome import StepOutcome
from taploop.flows.popups import Nuisance, nuisance
from taploop.flows.recording import Entry
from taploop.flows.scene import Passed, Scene, StepFailed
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
        self._scene = Scene(run, self._models, self._frozen, self._clear)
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
        named = [app.id for app in apps_named(" ".join(run.policy.words), apps) if app.id]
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
        back = yield from self._scene.pursue(Decider(run), Goal(label, action=opening), loop.expected)
        if back.why != "done":
            raise DeviceError(f"{self.flow.app} could not be opened: {back.detail}")

    def _timed(self, step: FlowStep) -> Events[None]:
        run, began, number = self._scene.run, time.monotonic(), len(self.outcomes) + 1
        # A limit that the user set holds for the flow. A default is meant for one task, and so one step.
        defaults, limits = asdict(Limits()), asdict(run.budget.limits)
        run.budget.renew([name for name in limits if limits[name] == defaults[name]])
        self._dismissed, passed = [], Passed("failed")
        try:
            passed = yield from self._step(step)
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

    def _step(self, step: FlowStep) -> Events[Passed]:
        entry = self._entry(len(self.outcomes))
        if step.acts:
            return (yield from self._act(step, entry))
        try:
            if step.kind == "check":
                return (yield from checking.in_words(self._scene, step, entry))
            return (yield from checking.exactly(self._scene, step))
        except StepFailed as failure:
            if not step.optional:
                raise
            return Passed("skipped", entry, str(failure))

    def _act(self, step: FlowStep, entry: Entry | None) -> Events[Passed]:
        """Only this step's words approve what it does."""
        run = self._scene.run
        said = tuple(earlier.words for earlier in self.flow.steps[: len(self.outcomes)][-REMEMBERED:])
        run.policy = replace(
            run.policy, words=(step.words,), since=len(run.history.steps), earlier_words=said
        )
        later = self.flow.steps[len(self.outcomes) + 1 :]
        checks = len(list(takewhile(lambda other: not other.acts, later)))
        then = tuple(other.words for other in later[: checks + 1])
        passed = yield from Act(self._scene, step, entry, then).play()
        run.policy = replace(run.policy, words=())
        return passed

    def _entry(self, index: int) -> Entry | None:
        """Steps are known by their words, so they may be added, removed and moved."""
        step, run = self.flow.steps[index], self._scene.run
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
            view = run.view(run.settle(), Goal(step.words))
            fitting.sort(key=lambda entry: not _starts_on(entry, step, view))
        return fitting[0] if fitting else None

    def _clear(self, unmarked: bool) -> Events[bool]:
        """A late pop-up goes to the optional steps that missed it, else it is declined if that is safe."""
        run = self._scene.run
        found = nuisance(view := run.settle().view)
        found = found if unmarked or dialog_title(view) else None
        title = found.title if found else dialog_title(view)
        if not title or len(self._dismissed) >= MAX_POPUPS or self._is_expected(view, title, found):
            return False
        policy = run.policy
        try:
            if missed := (yield from self._retry_optional()):
                self._dismissed.append(f'Step {missed} dealt with "{title}" now.')
                return True
            run.policy = replace(policy, words=())
            if not (found and (found := nuisance(run.settle().view))):
                return False
            back = yield from self._scene.pursue(
                Decider(run), Goal(f'Dismiss "{title}"', action=found.button)
            )
            self._dismissed.append(f'Dismissed "{title}" ({found.button.label}).')
            return back.why == "done"
        finally:
            run.policy = policy

    def _retry_optional(self) -> Events[int | None]:
        """The number of the one that now found its control, of those that were skipped just before."""
        for at in takewhile(lambda at: self.flow.steps[at].optional, reversed(range(len(self._passed)))):
            step, earlier = self.flow.steps[at], self._passed[at]
            if step.acts and earlier.how == "skipped":
                self._passed[at] = yield from self._act(step, earlier.entry)
                if self._passed[at].how != "skipped":
                    return at + 1
        return None

    def _is_expected(self, view: View, title: str, found: Nuisance | None) -> bool:
        """Whether the flow is about this pop-up, from the present step up to its next action."""
        steps = self.flow.steps[len(self.outcomes) :]
        now, checks = steps[0], len(list(takewhile(lambda step: not step.acts, steps)))
        if now.kind == "not_see" and shows(view, now.words):
            return True
        ahead = [step for step in steps[: checks + 1] if checks and not step.optional]
        names = found.names if found else [title]
        return any(has(step.words, name) for step in ahead for name in names)

    def _suspicion(self) -> str:
        """A dead button shows only at the step after it."""
        since = takewhile(lambda at: self._passed[at].how != "checked", reversed(range(len(self._passed))))
        dead = next((at for at in since if self._passed[at].unanswered), None)
        return "" if dead is None else f" Before it, at step {dead + 1}: {self._passed[dead].note}"


def _starts_on(entry: Entry, step: FlowStep, view: View) -> bool:
    first = next((move for leg in entry.goals for move in leg.actions), None)
    return first is not None and find(first.filled(step.variables), view) is not None
