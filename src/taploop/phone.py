"""The Python API: `connect()` and the phone that it returns."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import count
from typing import Any, Self

from taploop.agent import loop
from taploop.agent.briefing import Task
from taploop.agent.check import check
from taploop.agent.driver import drive
from taploop.agent.journal import Journal
from taploop.agent.offer import app_id
from taploop.agent.planning import plan_and_act
from taploop.agent.run import Ending, Events, Run, Verdict
from taploop.agent.search import GoalState, Moves
from taploop.agent.setup import set_up
from taploop.agent.stream import Script, stream
from taploop.agent.values import consenting, read_by
from taploop.core.actions import ActionRecord
from taploop.core.background import in_background
from taploop.core.budget import Budget
from taploop.core.goals import Goal
from taploop.core.protocols import Chooser, Device, Grounder, Planner
from taploop.core.result import Result
from taploop.core.secrets import Secrets
from taploop.core.steps import Step
from taploop.devices.setup import Setup
from taploop.errors import CannotTell, DeviceError, InputError, ReadFailed, TaploopError
from taploop.guard import Objection, Policy
from taploop.language.conditions import read_statement
from taploop.language.steps import read_steps
from taploop.ledger import folders
from taploop.ledger.events import Event, Started
from taploop.ledger.store import FORMAT, Ledger
from taploop.looking import Spelled, checked_words, steps_in, with_choice
from taploop.screen.view import Candidate, View
from taploop.settings import Settings
from taploop.wiring import METHODS, Models, open_device

File = str | os.PathLike[str]
_LOOKS = count(1)
"""Shared, so that an id from another phone, or from before a reconnection, is never valid."""


def connect(
    device: Any = None,
    *,
    planner: Planner | None = None,
    chooser: Chooser | str | None = None,
    grounder: Grounder | None = None,
    approve: Callable[[Objection], bool] | None = None,
    on_event: Callable[[Event], object] | None = None,
    **settings: Any,
) -> "Phone":
    """Open an adb serial, a URL, appium+URL or "practice", or borrow a Playwright page or an Appium driver.

    By default it is the one phone attached.
    `approve` is asked before a risky action that nothing else has allowed, and `on_event` hears every
    event of every run. Other keywords are the fields of `Settings`.
    """
    name, given = (chooser, None) if isinstance(chooser, str) else (None, chooser)
    loaded = Settings.load(chooser=name, **settings)
    return Phone(Models(loaded, planner, given, grounder), device, approve=approve, on_event=on_event)


class Phone:
    def __init__(
        self,
        models: Models,
        device: Any = None,
        *,
        approve: Callable[[Objection], bool] | None = None,
        on_event: Callable[[Event], object] | None = None,
        own_words: bool = True,
    ) -> None:
        """`own_words` is False where a model writes the tasks and steps, which then approve nothing."""
        self.models, self.settings = models, models.settings
        self.approve, self.on_event, self.own_words = approve, on_event, own_words
        self.secrets = Secrets.from_environment(self.settings.secret, os.environ)
        Policy(allow=frozenset(self.settings.allow))  # Refuse an unknown kind before the device is touched.
        self.device: Device = open_device(device or self.settings.device, self.settings)
        self._closed = False
        self._running: Run | None = None
        self.shown: View | None = None
        """The last `look`, for as long as its ids are valid."""
        self._recent: deque[ActionRecord] = deque(maxlen=10)
        self._typed: set[str] = set()
        if self.settings.runs_dir is None:
            in_background(lambda: folders.prune(folders.default_runs_dir()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.cancel()
            with closing(self.models), closing(self.device):
                getattr(self.device, "undo_rotation", bool)()

    @property
    def running(self) -> Run | None:
        """The run in progress, else the last one."""
        return self._running

    @property
    def last(self) -> Result | None:
        """The result of the last run, even of one that was interrupted."""
        return self._running.result if self._running else None

    def run(self, task: str, *, output: type | None = None, **overrides: Any) -> Result:
        """Do a task, with the planner setting the goals. With `output`, the answer is of that type."""
        result = self.play(self.task_events(task, output=output, **overrides))
        if output is None or result.answer is None:
            return result
        from pydantic import TypeAdapter

        return replace(result, answer=TypeAdapter(output).validate_python(result.answer))

    def do(self, *steps: Spelled, **overrides: Any) -> Result:
        """Carry out your own steps in order, with no planner. A dict is a step in the typed spelling."""
        read: list[Step] = []
        for step in steps or ("",):
            read += steps_in(step, self.secrets, read_by(read))
        self.models.warm(self.models.team(planned=False))
        return self.play(self.events("do", read, lambda run: loop.follow(run, read), **overrides))

    def read(self, target: Spelled) -> str:
        """A field's value, a labelled value, a cell or a control's text. Else raises `CannotTell`."""
        steps = steps_in({"read": target, "as": "VALUE"}, self.secrets)
        if result := self.play(self.events("do", steps, partial(loop.follow, steps=steps))):
            return str(result.answer["VALUE"])
        raise (self._running and self._running.failure) or CannotTell(result.reason)

    def check(self, statement: str) -> bool:
        """Whether the screen shows `statement` to be true. Raises `CannotTell` if it shows neither."""
        step = Step("check", statement := self.words(statement), expect=read_statement(statement))
        result = self.play(self.events("check", [step], partial(_answer, step=step)))
        if result.actions:
            self.shown = None
        if self._running and isinstance(self._running.failure, TaploopError):
            raise self._running.failure
        if not result.ok:
            raise CannotTell(result.reason)
        return bool(result.answer)

    def look(self, goal: Spelled | None = None, *, text: str | None = None) -> View:
        """What the chooser sees and, given a goal, would pick. Touches nothing.

        With `text`, the candidates include typing it into each field.
        """
        asked = Goal.of(steps_in(goal, self.secrets)[0]) if goal is not None else Goal("")
        if text is not None:
            self.words(f'"{text}"')  # Checked as words are, but it may be empty and keeps its spaces.
            asked = replace(asked, texts=(self.secrets.mask(text),))
        run = self._new_run(self.models.team(planned=False).chooser, self.settings)
        view = run.view(run.settle(), asked)
        if goal is not None:
            view = with_choice(view, asked, self.models, run.budget, run.watch.capture, self.secrets)
        self.shown = _stamped(view, f"s{next(_LOOKS)}")
        return self.shown

    def act(self, candidate: Candidate | str) -> Result:
        """Send one candidate of the last `look`, if the screen still shows its target."""
        view, wanted = self.shown, candidate.id if isinstance(candidate, Candidate) else candidate
        action = next((c for c in view.candidates if c.id == wanted), None) if view else None
        if view is None or action is None:
            raise InputError(
                f"{wanted!r} is not a candidate of the last look, so nothing was sent; look again."
            )
        return self.play(self.events("act", [], lambda run: loop.perform(run, action, view), action.label))

    def screenshot(self) -> bytes:
        """The screen as PNG or JPEG. Black where it could show a secret, or refused."""
        run = self._new_run(self.models.team(planned=False).chooser, self.settings)
        if screenshot := run.watch.capture():
            return screenshot.data
        raise ReadFailed(f"There is no screenshot: {run.watch.withheld}")

    def _set_up(self, kind: str, *values: object, **keys: Any) -> Result:
        page, apps = hasattr(self.device, "page"), self.settings.app
        setup = Setup.of(kind, *values, usual_app=apps[0] if len(apps) == 1 and not page else "", **keys)
        setup.check(self.secrets, page=page)
        return self.play(self.events("do", [], partial(set_up, setup=setup), str(setup)))

    def install(self, apk: File) -> Result:
        return self._set_up("install", apk)

    def clear(self, app: str = "") -> Result:
        return self._set_up("clear", app=app)

    def stop(self, app: str = "") -> Result:
        return self._set_up("stop", app=app)

    def grant(self, *names: str, app: str = "") -> Result:
        return self._set_up("grant", *names, app=app)

    def deny(self, *names: str, app: str = "") -> Result:
        return self._set_up("deny", *names, app=app)

    def open(self, link: str = "", *, app: str = "") -> Result:
        return self._set_up("open", link, app=app)

    def reload(self) -> Result:
        return self._set_up("reload")

    def rotate(self, orientation: str) -> Result:
        return self._set_up("rotate", orientation)

    def push(self, file: File, *, to: str) -> Result:
        return self._set_up("push", file, to=to)

    def launch(self, app: str = "", *, arguments: dict[str, Any] | None = None) -> Result:
        return self._set_up("launch", app=app, arguments=arguments or {})

    def upload(self, *files: File, into: Spelled, timeout: float = 5) -> Result:
        return self._set_up("upload", *files, into=into, timeout=timeout)

    def download(self, name: str = "", *, contains: str = "", to: File = "", timeout: float = 5) -> Result:
        return self._set_up("download", name, contains=contains, to=to, timeout=timeout)

    def sign_in(self, key: object, steps: Callable[[], Result], check: Callable[[], Result]) -> Result:
        """Do `steps`, unless `check` passes with the state that they once led to; then open the start."""
        from filelock import FileLock

        Setup("sign_in").check(self.secrets, page=hasattr(self.device, "page"))
        site = "/".join(self.device.name.split("/")[:3]).encode()
        name = hashlib.scrypt(repr((key, self.secrets.values)).encode(), salt=site, n=2**13, r=8, p=1)[:16]
        path = folders.default_runs_dir().with_name("sign-ins") / name.hex()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), mode=0o600):  # Flows that run side by side sign in once.
            result = path.exists() and self._set_up("sign_in", path) and check()
            result = result or (self.clear() and steps() and check() and self._set_up("save_sign_in", path))
        return result if getattr(self.device, "at_start", False) else result and self._set_up("open")

    def cancel(self) -> None:
        """Stop the run in progress before its next action. Any thread may call this."""
        if run := self._running:
            run.budget.cancel()

    def words(self, text: str) -> str:
        """A task, step or statement as a run may hold it: checked, and with no secret's value."""
        return checked_words(text, self.secrets)

    def task_events(
        self, task: str, *, output: type | None = None, answer_format: str = "", **overrides: Any
    ) -> Events[Result]:
        """`run`, one event at a time. No action is sent while the caller holds an event."""
        asked, team = Task(self.words(task), output, answer_format), self.models.team(planned=True)
        self.models.warm(team)
        script = partial(plan_and_act, task=asked, team=team)
        return self.events("run", read_steps(asked.text), script, asked.text, planned=True, **overrides)

    def events(
        self, command: str, steps: Sequence[Step], script: Script, title: str = "", *, planned: bool = False,
        **overrides: Any,
    ) -> Events[Result]:  # fmt: skip
        """Run `script` with one budget and one ledger. `steps` are what the user asked for."""
        if fixed := [name for name in overrides if name not in ("allow", "app") and name[:4] != "max_"]:
            raise InputError(
                f"One run can change only allow, app and the max_ limits; give {fixed[0]} to connect()."
            )
        settings, team = self.settings.changed(**overrides), self.models.team(planned)
        run = self._new_run(team.chooser, settings, steps)
        run.journal.ledger = Ledger(folders.new_run_dir(settings.runs_dir or folders.default_runs_dir()))
        title = title or "; ".join(step.said for step in steps)
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        device = self.secrets.mask(self.device.name)
        started = Started(title, command, settings.agent, device, team.endpoints, now, FORMAT)
        if last := self._running:
            self._recent.extend(last.history.actions)
        if not run.policy.steps:  # With words, the user has seen where the last run led.
            run.earlier = tuple(self._recent)
        self._running = run
        if command != "check":
            self.shown = None
        return stream(run, started, script)

    def play(self, events: Events[Result]) -> Result:
        """Pass each event to `on_event`, and return the result."""
        with closing(events):
            while True:
                try:
                    event = next(events)
                except StopIteration as stop:
                    result: Result = stop.value
                    return result
                if self.on_event:
                    self.on_event(event)

    def _new_run(self, chooser: Chooser, settings: Settings, steps: Sequence[Step] = ()) -> Run:
        def named(place: str) -> str:
            return app_id(place, self.device.apps())

        if self._closed:
            raise DeviceError("This phone has been closed: connect again.")
        self.secrets.resolve(named)
        own = tuple(consenting(step, read_by(steps)) for step in steps if self.own_words)
        policy = Policy(own, frozenset(settings.allow), tuple(map(named, settings.app)))
        journal = Journal()
        budget = Budget(settings.limits, journal.record)
        method = METHODS[settings.agent]
        return Run(
            self.device, method, chooser, budget, journal, self.secrets, policy, self.approve, self._typed
        )


def _answer(run: Run, step: Step) -> Events[Ending]:
    """Whether a statement is true. Unlike a step that checks, it does not fail where that is not so."""
    goal, holds = Goal.of(step), None

    def judging(state: GoalState) -> Moves[Verdict]:
        nonlocal holds
        state.verdict = yield from check(state, step)
        holds = state.verdict.holds
        return "done", str(state.verdict)

    yield from loop.pursue(run, goal, drive(run, goal, judging))
    if holds is None:
        return Ending("unverified", f"This screen does not tell whether: {step.said}")
    return Ending("done", f"{holds}: {step.said}", holds)


def _stamped(view: View, stamp: str) -> View:
    """Ids that no other look shares, so that an old one can never mean a new control."""
    candidates = {c.id: replace(c, id=stamp + c.id) for c in view.candidates}
    choice = view.choice and candidates[view.choice.id]
    return replace(view, candidates=tuple(candidates.values()), choice=choice)
