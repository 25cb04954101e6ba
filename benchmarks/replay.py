"""Replay time against the device's own time, on a simulated phone: python benchmarks/replay.py

The device's own time is measured two ways. `bare` is a script that knows every coordinate: it sends the same
actions and reads after each until the phone has answered and two reads agree. `busy` is the time that the
replay itself spent inside the device's calls.
"""

import os
import shutil
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from taploop.devices.android import open_practice
from taploop.flows import LazyModels, Suite, load_flows
from taploop.practice import Latency, PracticePhone
from taploop.settings import Settings
from taploop.wiring import Models

EXAMPLES = Path(__file__).parents[1] / "examples" / "practice"
PASSWORD = "open-sesame"
PHONES = {
    "quick (read 50 ms)": Latency(read=0.05, tap=0.03, transition=(0.15, 0.15)),
    "usual (read 200 ms)": Latency(read=0.2, tap=0.06, transition=(0.3, 0.3)),
}


def bare_seconds(actions, latency):
    with closing(open_practice(PracticePhone(latency=latency))) as device:
        began, screen = time.monotonic(), device.read()
        for action in actions:
            before = screen
            device.send(replace(action, text=PASSWORD) if "${" in (action.text or "") else action)
            last, screen = device.read(), device.read()
            while screen != last or (screen == before and action.kind != "type"):
                last, screen = screen, device.read()
        return time.monotonic() - began


def replay(flow, latency, models):
    """Its outcome, and the seconds that it spent inside the device."""
    spent = []

    def timed(call):
        def with_clock(*arguments):
            began = time.monotonic()
            try:
                return call(*arguments)
            finally:
                spent.append(time.monotonic() - began)

        return with_clock

    phone = PracticePhone(latency=latency)
    with closing(open_practice(phone)) as device:
        phone.rpc, phone.shell = timed(phone.rpc), timed(phone.shell)
        outcome = Suite([flow], models, frozen=True).play(flow, device)
    assert outcome.ok and not outcome.model_calls, outcome.reason
    return outcome, sum(spent)


def main():
    os.environ["NOTE_PASSWORD"] = PASSWORD
    with tempfile.TemporaryDirectory() as scratch:
        flows = load_flows([shutil.copytree(EXAMPLES, Path(scratch, "flows"))])
        models = LazyModels(Models(Settings(chooser="local", runs_dir=Path(scratch, "runs"))))
        for recorded in Suite(flows, models).run(["practice"]):
            assert recorded.ok, recorded.reason
        for name, latency in PHONES.items():
            wall = bare = busy = actions = 0
            for flow in flows:
                outcome, inside = replay(flow, latency, models)
                sent = [step.action for step in outcome.result.actions]
                wall, busy, actions = wall + outcome.seconds, busy + inside, actions + len(sent)
                bare += bare_seconds(sent, latency)
            print(
                f"{name}: {actions} actions in {wall:.1f} s; "
                f"{wall / bare:.2f} x bare ({bare:.1f} s), {wall / busy:.2f} x busy ({busy:.1f} s)"
            )


if __name__ == "__main__":
    main()
