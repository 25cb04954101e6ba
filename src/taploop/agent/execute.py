"""The one path by which an action reaches a device: freshness, guard, ledger, send."""

import time
from dataclasses import replace
from operator import truediv

from taploop.agent.pixels import in_tree, with_pixels
from taploop.agent.run import Run
from taploop.agent.visual import Spot
from taploop.agent.watch import Observation
from taploop.core.actions import ActionRecord, Outcome
from taploop.errors import DeviceError, NeedsApproval, NotSent
from taploop.guard import Objection, review
from taploop.ledger.events import Action, Approved, Refused, Sending, Sent
from taploop.screen.change import signature
from taploop.screen.freshness import find_again
from taploop.screen.see import tree_only
from taploop.screen.tree import Screen
from taploop.screen.view import Candidate, View


def execute(
    run: Run, chosen: Candidate, view: View, seen: Observation, spot: Spot | None = None
) -> Refused | None:
    """Send `chosen`, which was picked from `view` of `seen`, or record and return why not."""
    approved: list[Objection] = []
    if not (chosen.control and chosen.control.pixels):
        chosen = in_tree(chosen, view := tree_only(view))
    while True:
        if view.screen.readers:  # An icon may change while the tree stays as it is.
            earlier, later = run.watch.screenshot, run.watch.capture()
            if chosen.control and chosen.control.pixels == "text" and (shown := earlier or later):
                spot = spot or Spot(shown, *map(truediv, chosen.control.bounds.centre, view.screen.size))
        checked = run.watch.later_than(seen)
        fresh = bare = run.view(checked, run.history.goals[-1].goal)
        for reader in view.screen.readers:
            fresh = with_pixels(fresh, reader, lambda: run.watch.screenshot)
        action = find_again(chosen, view, fresh)
        if action is None or (spot and not _same_pixels(run, spot)):
            run.watch.record(checked)
            return _refuse(run, Refused(Action.of(chosen), "stale", "the target changed before it was sent"))
        if (signature(fresh), action.key) in run.unanswered:
            return _refuse(run, Refused(Action.of(action), "device", "it may already have been sent once"))
        # A name from the pixels may add an objection to the tree's, but never removes one.
        readings = [(in_tree(action, bare), bare)] * (bare is not fresh) + [(action, fresh)]
        by_code = bool(run.policy.steps) and not run.budget.usage
        reviews = (review(*each, run.earlier + run.history.actions, run.policy, by_code) for each in readings)
        objections = {objection.kind: objection for objection in reviews if objection}.values()
        if not (objection := next((each for each in objections if each not in approved), None)):
            return send(run, action, fresh, seen, checked)
        if not objection.approvable:
            return _refuse(run, Refused(Action.of(action), "guard", objection.what))
        _ask_approval(run, action, objection)
        approved, seen = [*approved, objection], checked  # A person took time, so it takes another read.


def _same_pixels(run: Run, spot: Spot) -> bool:
    later = run.watch.capture()
    return later is not None and spot.unchanged_in(later)


def _ask_approval(run: Run, action: Candidate, objection: Objection) -> None:
    began = time.monotonic()
    with run.journal.waiting_for("person"):
        granted = run.approve is not None and run.approve(objection) is True
    run.budget.extend(time.monotonic() - began)
    if not granted:
        _refuse(run, Refused(Action.of(action), "approval", objection.what))
        raise NeedsApproval(
            f"{objection.what} needs approval and was not sent; to permit it, use --allow {objection.kind}."
        )
    run.journal.record(Approved(objection.kind, objection.what))


def send(
    run: Run, action: Candidate, fresh: View, seen: Observation, checked: Observation, setup: object = None
) -> Refused | None:
    try:
        real = _with_secrets(run, action, fresh.screen)
    except NotSent as error:
        return _refuse(run, Refused(Action.of(action), "secret", str(error)))
    run.budget.spend("waits" if action.kind == "wait" else "actions")
    number = len(run.history.actions) + 1
    run.journal.record(Sending(number, Action.of(action), seen.id, checked.id, round(checked.age, 4)))
    began, deliver = time.monotonic(), getattr(run.device, "set_up" if setup else "send")
    # Whatever interrupts the device, Ctrl-C included, leaves the outcome unknown.
    outcome: Outcome | None = Outcome("unknown", "interrupted")
    try:
        with run.journal.waiting_for("send"):
            reply = Outcome() if action.kind == "wait" else deliver(setup or real)
        outcome = reply if isinstance(reply, Outcome) else Outcome("unknown", "the device gave no outcome")
    except DeviceError as error:
        outcome = None
        refusal = _refuse(run, Refused(Action.of(action), "device", run.secrets.mask(str(error))))
        if not isinstance(error, NotSent):
            raise
        run.watch.forget()
        return refusal
    finally:
        if outcome:
            outcome = replace(outcome, detail=run.secrets.mask(outcome.detail))
            run.sent(ActionRecord(action, outcome), fresh)
            run.journal.record(
                Sent(number, outcome.status, outcome.detail, round(time.monotonic() - began, 4))
            )
    return None


def _with_secrets(run: Run, action: Candidate, screen: Screen) -> Candidate:
    if action.kind != "type" or not action.text:
        return action
    field, app = action.control, screen.app
    text = run.secrets.reveal(action.text, field.site if field and field.site else app)
    password = bool(field and field.password)
    run.secrets.typed(action.text, app, masked_field=password)
    for name in run.secrets.named_in(action.text)[:1]:
        run.watch.secret_fields.note(name, screen, action.point, password)
    return replace(action, text=text, secret=text != action.text)


def _refuse(run: Run, refusal: Refused) -> Refused:
    run.journal.record(refusal)
    return refusal
