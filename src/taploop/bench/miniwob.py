"""MiniWoB++: small web tasks, served on loopback to a browser of their own, and each scored by its page."""

import difflib
import fnmatch
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from taploop.agent import loop
from taploop.agent.briefing import Task
from taploop.agent.planning import plan_and_act
from taploop.agent.run import Ending, Events, Run
from taploop.bench.suite import Connect, Episode, Play, Score
from taploop.devices.browser import BrowserDevice, launch
from taploop.devices.chromium import cause
from taploop.errors import DeviceError, InputError
from taploop.language.steps import read_steps
from taploop.ledger.diagnosis import Suspicion
from taploop.phone import Phone
from taploop.screen.tree import Screen

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext

_SCOREBOARD = "#reward-display, #click-canvas, #sync-task-cover { display: none !important }"
_START = """seed => {
  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = 2 ** 31 - 1;  // The run's own budget is the limit.
  core.startEpisodeReal();
  window.episodeStarted = true;
}"""
# Some tasks return their parsed answer beside the words. It never leaves the page.
_INSTRUCTION = "() => { const said = core.getUtterance(); return said.utterance ?? said; }"
# A page that was left or reloaded has thrown its episode away.
_REWARD = "() => !window.episodeStarted ? 0 : WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : null"


@dataclass(frozen=True, slots=True)
class MiniWob:
    tasks: tuple[str, ...]
    seeds: int
    planned: bool
    headed: bool = False
    browser: str | None = None

    @property
    def setup(self) -> dict[str, Any]:
        return {"suite": "miniwob", "planned": self.planned, "miniwob": version("miniwob")}

    @property
    def episodes(self) -> list[Episode]:
        return [Episode(task, seed) for task in self.tasks for seed in range(self.seeds)]

    @contextmanager
    def open(self, device: str) -> Iterator[Play]:
        with _served(_pages()) as origin, launch(headed=self.headed, executable=self.browser) as browser:
            # The task area, enlarged until a model can read it.
            context = browser.new_context(
                base_url=origin, viewport={"width": 160, "height": 210}, device_scale_factor=3
            )
            context.new_page()  # Keeps the window open: a new one for each episode costs as much as the page.
            yield partial(self._play, context)

    def _play(self, context: "BrowserContext", episode: Episode, connect: Connect) -> Score:
        from playwright.sync_api import Error

        try:
            with closing(context.new_page()) as page:
                page.goto(f"/miniwob/{episode.task}.html")
                page.add_style_tag(content=_SCOREBOARD)
                page.evaluate(_START, episode.seed)
                page.wait_for_function("WOB_TASK_READY")
                instruction = str(page.evaluate(_INSTRUCTION))
                with closing(_ScoredPage(page, home=page.url)) as device:
                    return _attempt(connect(device), device, instruction, self.planned)
        except Error as error:
            raise DeviceError(f"The browser failed ({cause(error)}).") from None


class _EpisodeOver(Exception):
    """The page has ended the episode."""


class _ScoredPage(BrowserDevice):
    """A read follows every action, so nothing is seen or sent once the episode is over."""

    reward: float | None = None

    def read(self) -> Screen:
        screen = super().read()
        if self.over():
            raise _EpisodeOver
        return screen

    def over(self) -> bool:
        if self.reward is None:
            self.reward = self.page.evaluate(_REWARD)
        return self.reward is not None


def _attempt(phone: Phone, device: _ScoredPage, instruction: str, planned: bool) -> Score:
    words, blamed = phone.words(instruction), list[Suspicion]()
    steps, team = read_steps(words), phone.models.team(planned)

    def script(run: Run) -> Events[Ending]:
        try:
            work = plan_and_act(run, Task(words), team) if planned else loop.follow(run, steps)
            return (yield from work)
        except _EpisodeOver:
            blamed.append(_blame_last_action(run))
            reason = f"The page ended the episode, with a reward of {device.reward:g}."
            return Ending("done" if device.reward == 1 else "blocked", reason)

    phone.play(phone.events("run" if planned else "do", steps, script, words, planned=planned))
    device.over()
    return Score(device.reward or 0.0, *blamed)


def _blame_last_action(run: Run) -> Suspicion:
    """A page ends a failed episode at the wrong action, or at the one that submits it."""
    record = next((record for record in reversed(run.history.goals) if record.actions), None)
    if record is None:
        return Suspicion("environment", "The page ended the episode before any action.")
    reason = f"The page ended the episode as failed after: {record.actions[-1].action.label}"
    return Suspicion("planner" if record.goal.action else "selection", reason, record.number)


def find_tasks(wanted: Sequence[str] = ()) -> tuple[str, ...]:
    """Tasks by name or pattern, or lists of these with commas. By default the 91 that AndroidWorld lists."""
    known = sorted(page.stem for page in (_pages() / "miniwob").glob("*.html"))
    patterns = " ".join(wanted).replace(",", " ").split()
    if not wanted:
        patterns = Path(__file__).with_name("miniwob_tasks.txt").read_text("utf-8").split()
    tasks = []
    for pattern in patterns:
        if not (found := fnmatch.filter(known, pattern)):
            near = difflib.get_close_matches(pattern, known, 1)
            hint = f"did you mean {near[0]!r}?" if near else "a name is like 'click-button'."
            raise InputError(f"MiniWoB++ has no task {pattern!r}; {hint}")
        tasks += found
    return tuple(dict.fromkeys(tasks))


def _pages() -> Path:
    """Only the package's HTML is needed, and importing it would load Selenium."""
    spec = find_spec("miniwob")
    if spec is None or spec.origin is None:
        raise InputError("MiniWoB++ is not installed. In taploop's checkout, run: pip install '.[miniwob]'")
    return Path(spec.origin).parent / "html"


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path: str | PathLike[str]) -> str:
        return f"{super().guess_type(path)}; charset=utf-8"  # The pages do not declare it.

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # A page asks for all its scripts and icons at once.

    def handle_error(self, *_: object) -> None:
        """A page that closes hangs up on its requests."""


@contextmanager
def _served(folder: Path) -> Iterator[str]:
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
