"""taploop as an AndroidWorld agent. Importing this module needs AndroidWorld."""

import sys
from collections.abc import Generator
from contextlib import closing, suppress
from functools import partial
from typing import Any

from android_world.agents.base_agent import AgentInteractionResult, EnvironmentInteractingAgent

from taploop.bench.androidworld_episode import FORMAT, episode_settings, strict
from taploop.bench.suite import Connect
from taploop.core.result import Result
from taploop.devices.androidworld.device import WorldDevice
from taploop.errors import OutOfBudget
from taploop.guard import KINDS, Policy
from taploop.ledger.events import Sending, Sent
from taploop.phone import Phone
from taploop.wiring import Models

Steps = Generator[AgentInteractionResult, None, None]

LARGEST_BUDGET = 120
PER_STEP = {"max_actions": 1, "max_waits": 1, "max_calls": 60, "max_retries": 10}
"""Wide enough that the steps run out first, and still an end to a run that sends nothing."""
OWN_ENDINGS = ("done", "unverified", "blocked")
"""The agent itself ended the run, as a stock agent does with `complete` or `infeasible`."""


class TaploopAgent(EnvironmentInteractingAgent):  # type: ignore[misc]
    """One action, the answer or the finish in each `step`. Keywords are the fields of `Settings`.

    Risky actions are allowed, since an AndroidWorld environment is an emulator that its tasks wipe;
    `allow=()` puts the guard back. `connect` makes each episode's phone, in place of the keywords.
    """

    def __init__(self, env: Any, name: str = "", *, connect: Connect | None = None, **settings: Any) -> None:
        self._models: Models | None = None
        if connect is None:
            self._models = _models(settings)
            connect, name = partial(Phone, self._models), name or self._models.settings.agent
        super().__init__(env, name or "taploop", transition_pause=None)
        self._connect = connect
        self._steps: Steps | None = None
        self.result: Result | None = None
        """Of the last episode, once its run has ended."""
        self.failure: Exception | None = None
        """What broke the last episode, if something did."""

    def reset(self, go_home: bool = False) -> None:
        self.end_episode()
        self.result = self.failure = None
        super().reset(go_home)
        self.env.hide_automation_ui()

    def step(self, goal: str) -> AgentInteractionResult:
        """A crash uses up the steps and scores 0. Raised, it would drop the episode from the mean."""
        self._steps = self._steps or self._episode(goal)
        try:
            if (step := next(self._steps, None)) is not None:
                return step
        except Exception as error:
            self.failure = error
        why = repr(self.failure) if self.failure or self.result is None else self.result.reason
        return self._step(False, "failed", why)

    def end_episode(self) -> None:
        """End the run, if the runner left it unfinished, and let go of the emulator."""
        if self._steps:
            self._steps.close()
        self._steps = None

    def close(self) -> None:
        self.end_episode()
        if self._models:
            self._models.close()

    def _episode(self, goal: str) -> Steps:
        budget = self._max_steps or LARGEST_BUDGET
        left, label = budget, ""
        with closing(WorldDevice(self.env.controller)) as device:
            phone = self._connect(device)
            limits = {name: each * budget for name, each in PER_STEP.items()}
            with closing(phone.task_events(goal, answer_format=FORMAT, output=None, **limits)) as events:
                for event in events:
                    if phone.on_event:
                        phone.on_event(event)
                    if isinstance(event, Sending):
                        label = event.action.label
                    elif isinstance(event, Sent):
                        if not (left := left - 1):
                            with suppress(StopIteration, OutOfBudget):  # So that the ledger names the cause.
                                events.throw(OutOfBudget(f"The task's budget of {budget} steps is used up."))
                            break
                        yield self._step(False, "action", label)
            result = self.result = phone.last
        if not left:
            yield self._step(False, "action", label)
        elif result is not None and result.status in OWN_ENDINGS:
            # With one step left, an answer could never be followed by the finish that makes it count.
            if (answer := strict(result.answer, goal)) and left > 1:
                self.env.interaction_cache = answer  # Its `answer` action would also draw over the screen.
                yield self._step(False, "answer", answer)
            yield self._step(True, "finish", result.reason)

    def _step(self, done: bool, kind: str, what: str) -> AgentInteractionResult:
        run_dir = str(self.result.run_dir) if self.result is not None else None
        return AgentInteractionResult(done, {"kind": kind, "what": what, "run_dir": run_dir})


def _models(given: dict[str, Any]) -> Models:
    """Refuses bad settings before the first episode, and says what is allowed and where screens go."""
    models = Models(episode_settings(**{"allow": KINDS} | given))
    Policy(allow=frozenset(models.settings.allow))
    team = models.team(planned=True)
    models.warm(team)
    lines = [f"taploop's {role}: {model.endpoint}" for role, model in team.in_use.items()]
    if allowed := ", ".join(models.settings.allow):
        lines.append(f"Risky actions are allowed on AndroidWorld's throwaway emulator: {allowed}.")
    print(*lines, sep="\n", file=sys.stderr)
    return models
