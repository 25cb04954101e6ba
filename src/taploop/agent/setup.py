"""A set-up step within a run: in the ledger, sent once, and done only on the device's own evidence."""

from dataclasses import replace
from typing import Any, cast

from taploop.agent import loop
from taploop.agent.driver import drive
from taploop.agent.execute import send
from taploop.agent.locate import use
from taploop.agent.offer import app_id
from taploop.agent.run import Ending, Events, Run, Verdict
from taploop.agent.search import GoalState, Moves
from taploop.core.goals import Goal
from taploop.core.places import among
from taploop.devices.setup import Setup
from taploop.errors import InputError
from taploop.screen.view import Candidate, Kind, View


def set_up(run: Run, setup: Setup) -> Events[Ending]:
    device: Any = run.device
    if not hasattr(device, "set_up"):
        raise InputError(f"This device has no set-up steps, so it cannot do `{setup.kind}`.")
    setup.check(run.secrets, page=hasattr(device, "page"))
    label, setup = str(setup), replace(setup, app=setup.app and app_id(setup.app, device.apps()))
    place = setup.app or next((link for link in setup.values if setup.kind == "open" and "//" in link), "")
    if place and run.policy.apps and not among(place, run.policy.apps):
        return Ending("blocked", f"{label}: it is outside the apps that --app allows")

    def verdict() -> Verdict:
        last = run.history.actions[-1]
        why: Any = {"verified": "done", "mismatch": "blocked"}.get(last.outcome.status, "unverified")
        return "blocked" if last.crash else why, last.crash or last.outcome.detail or "nothing shows it"

    def directly() -> Events[Verdict]:
        yield from ()
        # Its kind is no `Kind`, since those are what models and recordings may name.
        seen, action = (
            run.watch.record(run.watch.latest),
            Candidate("", cast(Kind, "setup"), label, app=setup.app),
        )
        if refusal := send(run, action, seen.view, seen, seen, setup):
            return "refused", refusal.reason
        run.settle()
        return verdict()

    def upload(state: GoalState) -> Moves[Verdict]:
        state.timeout = setup.timeout
        yield from use(state, goal.steps[0], View.touchable, "tap")
        return verdict()

    goal = replace(Goal.of(setup.into), text=label) if setup.into else Goal(label)
    device.files = setup.values if setup.into else ()
    try:
        with run.approving(goal.steps):
            back = yield from loop.pursue(run, goal, drive(run, goal, upload) if setup.into else directly())
    finally:
        device.files = ()
    return Ending(back.why if back.why in ("done", "unverified") else "blocked", f"{label}: {back.detail}")
