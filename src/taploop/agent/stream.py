"""A run from its first event to its last: whatever happens, the ledger says how it ended."""

import time
from collections.abc import Callable
from contextlib import suppress

from taploop.agent.crashes import record_failure
from taploop.agent.offer import named_ids
from taploop.agent.run import Ending, Events, Run
from taploop.core.places import is_launcher
from taploop.core.result import Result, Status
from taploop.errors import Cancelled, InputError, NeedsApproval, OutOfBudget, TaploopError
from taploop.ledger.events import Ended, Started

Script = Callable[[Run], Events[Ending]]
"""What a run does, such as `follow` or `plan_and_act` with their arguments."""

STATUS: dict[type[BaseException], Status] = {OutOfBudget: "out_of_budget", NeedsApproval: "needs_approval"}
LINGER = 2.0
"""Seconds to wait at the end for discarded model calls, so that their cost is counted."""
GRACE = 0.5
"""Seconds for the calls that are then cancelled to say so in the ledger."""


def stream(run: Run, started: Started, script: Script) -> Events[Result]:
    """Every event of the run, each already in the ledger. Closing the stream ends the run as cancelled."""
    began, journal = time.monotonic(), run.journal
    try:
        journal.record(started)
        yield from journal.unread()
        _bind_secrets(run)
        events = script(run)
        while True:
            journal.record(next(events))
            yield from journal.unread()
    except StopIteration as stop:
        ending: Ending = stop.value
    except BaseException as error:
        run.failure, ending = error, _failed(run, error)
    seconds = time.monotonic() - began
    try:
        if ending.status not in ("done", "error") and started.command != "test":  # A flow has done so.
            with suppress(Exception):  # A device of the user's own may raise anything.
                record_failure(run.watch)
        journal.workers.finish(0 if run.failure else LINGER)
        run.budget.cancel()
        journal.workers.finish(GRACE)
    finally:  # Ctrl-C may come during those waits, too.
        result = _close(run, ending, seconds)
    if run.failure and _escapes(run, run.failure):
        raise run.failure
    yield from journal.unread()
    return result


def _escapes(run: Run, failure: BaseException) -> bool:
    """Wrong input, Ctrl-C and bugs are raised, but not a bug whose traceback could quote a secret."""
    if isinstance(failure, TaploopError):
        return isinstance(failure, InputError)
    return not (isinstance(failure, Exception) and run.secrets.names)


def _bind_secrets(run: Run) -> None:
    """Before any model is asked, fix where a secret with no app of its own may be typed."""
    if run.secrets.names:
        front = run.watch.latest.view.screen.app
        in_front = [front] if front and not is_launcher(front) else []
        named = named_ids(run.policy.steps, run.device.apps())
        run.secrets.bind_default(run.policy.apps or named or in_front)


def _failed(run: Run, error: BaseException) -> Ending:
    if isinstance(error, KeyboardInterrupt | GeneratorExit):
        error = Cancelled("The run was interrupted.")
    ours = isinstance(error, TaploopError)
    what = str(error) if ours else f"The run failed with {type(error).__name__} ({error})."
    status = STATUS.get(type(error), "error")
    actions = run.history.actions
    if status == "needs_approval":
        sent = ""
    elif not actions:
        sent = " No action was sent."
    else:
        how = "may or may not have arrived" if actions[-1].outcome.status == "unknown" else "was sent"
        sent = f" The last action, number {len(actions)} ({actions[-1].action.label}), {how}."
    return Ending(status, run.secrets.mask(what) + sent)


def _close(run: Run, ending: Ending, seconds: float) -> Result:
    journal, actions = run.journal, run.history.actions
    run.budget.cancel()
    usage, waits = dict(run.budget.usage), {cause: round(s, 4) for cause, s in journal.time.items()}
    error = type(run.failure).__name__ if run.failure else ""
    ended = Ended(ending.status, ending.reason, ending.answer, len(actions), seconds, usage, waits, error)
    with suppress(TaploopError):  # A ledger that cannot be written must not hide the result.
        journal.record(ended)
    run_dir = journal.ledger.run_dir if journal.ledger else None
    run.result = Result(ending.status, ending.reason, ending.answer, actions, usage, seconds, run_dir)
    return run.result
