"""One long run: our own CPU for a step, memory over the run, and actions sent in mid-transition.

    python -m benchmarks.endurance [--steps N] [--read SECONDS] [--planned]

The practice phone, adb and the scripted Jev live in another process, so that only taploop and its client
libraries are counted. Transitions take 150-600 ms, and a third of new pages load for up to a second.
In `do`, code finds each of these controls. With --planned they are a planner's goals, which go to Jev.
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import taploop
from taploop.core.goals import Finish, Goal
from taploop.ledger.events import Sent
from taploop.practice import Latency, PracticePhone
from taploop.practice.adb import PrivateAdb
from tests.rig import services
from tests.rig.runs import picks

ROUND = (
    "Tap Settings", "Tap Display", "Tap Dark theme", "Tap Screen timeout", "Go back", "Go back", "Go back",
    "Tap Contacts", "Tap Ben Carter", "Tap Edit contact", "Go back", "Go back", "Go back",
    "Tap Clock", "Tap Add alarm", "Tap Navigate up", "Go back",
    "Tap Notes", "Tap Upgrade", "Go back", "Go back",
)  # fmt: skip
WARM_UP = 2 * len(ROUND)
world = ExitStack()
phones = []


class OnePlan:
    endpoint = "a script"

    def __init__(self, steps):
        self.plans = [[Goal(step) for step in steps], [Finish()]]

    def warm(self):
        pass

    def plan(self, briefing, budget):
        return self.plans.pop(0) if self.plans else []


def start_world(read):
    latency = Latency(read, 0.1, 0.3, (0.15, 0.6), loading=(0.1, 1.0), loading_chance=1 / 3)
    phones.append(PracticePhone(latency=latency))
    adb = world.enter_context(PrivateAdb())
    jev = world.enter_context(services.JevServer(picks(), latency=services.Latency(0.25)))
    return adb.attach(phones[0]), adb.environment | jev.env()


def stop_world():
    world.close()
    return sum(gesture.moving or gesture.loading for gesture in phones[0].gestures)


def resident_megabytes():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--read", type=float, default=0.2)
    parser.add_argument("--planned", action="store_true")
    options = parser.parse_args()
    steps, marks = list(islice(cycle(ROUND), options.steps)), {}

    def mark(event):
        if isinstance(event, Sent) and event.step in (WARM_UP, options.steps):
            marks[event.step] = time.process_time(), time.thread_time(), resident_megabytes()

    with ProcessPoolExecutor(1, get_context("spawn")) as other, tempfile.TemporaryDirectory() as runs:
        serial, environment = other.submit(start_world, options.read).result()
        os.environ.update(environment)
        roomy = {f"max_{what}": 1e6 for what in ("seconds", "actions", "calls", "retries")}
        try:
            with taploop.connect(
                serial, planner=OnePlan(steps), runs_dir=runs, on_event=mark, **roomy
            ) as phone:
                result = phone.run("Look around") if options.planned else phone.do(*steps)
        finally:
            too_early = other.submit(stop_world).result()
    if not result.ok or len(result.actions) < len(steps):
        raise SystemExit(f"{result.status} after {len(result.actions)} actions: {result.reason}")
    first, last = marks[WARM_UP], marks[options.steps]
    process, loop = ((last[at] - first[at]) / (options.steps - WARM_UP) * 1000 for at in (0, 1))
    print(f"Simulated, reads of {options.read} s: {len(result.actions)} steps in {result.seconds:.0f} s")
    print(f"actions sent in mid-transition or on a loading screen: {too_early}")
    print(f"CPU for a step: {loop:.1f} ms, and {process - loop:.1f} ms on the threads that call the chooser")
    print(f"memory: {first[2]:.1f} MB at step {WARM_UP}, and {last[2] / first[2]:.3f} times that at the end")


if __name__ == "__main__":
    main()
