"""One episode: start the page, let the agent work until either of them ends it, and take the reward."""

from contextlib import closing
from typing import TYPE_CHECKING

from taploop.agent import loop
from taploop.agent.run import Ending, Events, Run
from taploop.bench.suite import Connect, Episode, Score
from taploop.core.intent import goals_of
from taploop.devices.browser import BrowserDevice
from taploop.devices.browser.calls import cause
from taploop.errors import DeviceError
from taploop.ledger.diagnosis import Suspicion
from taploop.phone import Phone
from taploop.screen.tree import Screen

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Page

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


class _Over(Exception):
    """The page has ended the episode."""


class _Refereed(BrowserDevice):
    """A read follows every action, so nothing is seen or sent once the episode is over."""

    reward: float | None = None

    def read(self) -> Screen:
        screen = super().read()
        if self.over():
            raise _Over
        return screen

    def over(self) -> bool:
        if self.reward is None:
            self.reward = self.page.evaluate(_REWARD)
        return self.reward is not None


def play(context: "BrowserContext", planned: bool, episode: Episode, connect: Connect) -> Score:
    from playwright.sync_api import Error

    try:
        with closing(context.new_page()) as page:
            instruction = _start(page, episode)
            with closing(_Refereed(page, home=page.url)) as device:
                return _attempt(connect(device), device, instruction, planned)
    except Error as error:
        raise DeviceError(f"The browser failed ({cause(error)}).") from None


def _start(page: "Page", episode: Episode) -> str:
    page.goto(f"/miniwob/{episode.task}.html")
    page.add_style_tag(content=_SCOREBOARD)
    page.evaluate(_START, episode.seed)
    page.wait_for_function("WOB_TASK_READY")
    return str(page.evaluate(_INSTRUCTION))


def _attempt(phone: Phone, device: _Refereed, instruction: str, planned: bool) -> Score:
    words, blamed = phone.words(instruction), list[Suspicion]()

    def script(run: Run) -> Events[Ending]:
        try:
            work = loop.plan_and_act(run, loop.Task(words)) if planned else loop.follow(run, goals_of(words))
            return (yield from work)
        except _Over:
            blamed.append(_last_straw(run))
            return Ending(
                "done" if device.reward == 1 else "blocked",
                f"The page ended the episode, with a reward of {device.reward:g}.",
            )

    phone.play(phone.events("run" if planned else "do", [words], script, planned=planned))
    device.over()
    return Score(device.reward or 0.0, *blamed)


def _last_straw(run: Run) -> Suspicion:
    """A page ends a failed episode at the wrong action, or at the one that submits it."""
    record = next((record for record in reversed(run.history.goals) if record.steps), None)
    if record is None:
        return Suspicion("environment", "The page ended the episode before any action.")
    reason = f"The page ended the episode as failed after: {record.steps[-1].action.label}"
    return Suspicion("planner" if record.goal.action else "selection", reason, record.number)
