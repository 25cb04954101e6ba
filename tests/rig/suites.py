"""A suite of practice-phone tasks, and scripted models that solve it."""

import os
import signal
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from taploop.bench.results import Results
from taploop.bench.runner import Runner
from taploop.bench.suite import Episode, Experiment, Score
from taploop.practice import INSTANT, Latency, PracticePhone
from taploop.settings import Settings
from tests.rig.oracle import Oracle
from tests.rig.services import OpenRouter
from tests.rig.tasks import ALARM, CONTACT, RADIOS, TIMER, Task

TASKS = {
    name: Task("short", (errand,))
    for name, errand in {"radios": RADIOS, "timer": TIMER, "alarm": ALARM, "contact": CONTACT}.items()
}


@dataclass
class PracticeSuite:
    tasks: tuple[str, ...] = ("radios", "timer")
    seeds: int = 1
    latency: Latency = INSTANT
    setup = property(lambda _: {"suite": "practice", "planned": True})
    played: list = field(default_factory=list)
    """The device, episode and phone of each attempt in this process."""

    @property
    def episodes(self):
        return [Episode(task, seed) for task in self.tasks for seed in range(self.seeds)]

    @contextmanager
    def open(self, device):
        def play(episode, connect):
            practice = PracticePhone(latency=self.latency, seed=episode.seed)
            self.played.append((device, episode, practice))
            phone = connect(practice)
            self.meddle(device, episode, phone, practice)
            phone.run(TASKS[episode.task].text)
            return Score(float(TASKS[episode.task].judge(practice)))

        yield play

    def meddle(self, device, episode, phone, practice):
        """For a test to make something go wrong."""


@dataclass
class MortalSuite(PracticeSuite):
    """The first worker to get an action out kills its own process. Only for workers on Ray."""

    grave: Path | None = None

    def meddle(self, device, episode, phone, practice):
        def die_once(_):
            if practice.actions:
                with suppress(FileExistsError):
                    self.grave.touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)

        phone.on_event = die_once


def solvers(suite, **latencies):
    """Stand-ins for every agent. The baselines' look at the latest phone, so give them one device."""
    whole = Task("long", tuple(task.errands[0] for task in TASKS.values()))

    def oracle(request, agent):
        task = next(task for task in TASKS.values() if task.text == request.task)
        return Oracle(task, suite.played[-1][2] if suite.played else None, agent)

    def plan(request):
        if '"delegate"' in request.text:
            return oracle(request, "jev-mobile" if "[0] " in request.screen else "taploop").plan(request)
        return oracle(request, "stepwise" if request.options else "seeact-v").pick(request)

    def locate(request):
        return Oracle(whole, suite.played[-1][2]).locate(request)

    return OpenRouter(plan, Oracle(whole, None).choose, locate, **latencies)


def experiment(suite, models, out, *, agents=("taploop",), devices=("a",), cap=10.0, ray=None, **settings):
    keys = {"openrouter_url": models.url, "openrouter_key": models.key}
    return Experiment(suite, agents, devices, Settings().changed(**keys | settings), cap, out, ray)


def play(experiment, **listeners):
    with Results.open(experiment.folder, experiment.setup) as results:
        Runner(experiment, results, **listeners).run()
    return results


def stored(experiment):
    with Results.open(experiment.folder, experiment.setup) as results:
        return results


def billed(service):
    return sum(request.usage["cost"] for request in service.traffic if request.usage)
