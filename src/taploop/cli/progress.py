"""A run as lines in the terminal."""

from taploop.cli.terminal import console, plain, say
from taploop.core.result import Result
from taploop.core.usage import ModelRole, Retry
from taploop.ledger import events
from taploop.ledger.events import Event

WIDTH = 90
"""Characters shown of what changed."""


class Progress:
    """An `on_event` that prints a line for each goal and step."""

    def __init__(self) -> None:
        self._unsettled: events.Sending | None = None
        self._outcome = ""

    def __call__(self, event: Event) -> None:
        match event:
            case events.Started():
                say(plain(f"device: {event.device}", "dim"))
                name_endpoints(event.endpoints)
            case events.Planning():
                say(plain("planning…", "dim"))
            case events.GoalSet():
                say(plain(f"▸ {event.goal}", "bold"))
            case events.Sending():
                self._unsettled = event
            case events.Sent():
                self._outcome = "" if event.status == "sent" else f"{event.status}; "
            case events.Settled():
                self._step(event.change)
            case events.Refused():
                self._unsettled = None
                why = "not approved" if event.cause == "approval" else event.reason
                say(plain(f"     not sent: {event.action.label} ({why})", "yellow"))
            case events.HandedBack() if event.why != "done":
                say(plain(f"     {event.why}: {event.detail}", "yellow"))
            case Retry():
                say(plain(f"     retrying the {event.who}: {event.cause}", "dim"))
            case events.Ended():
                self._step("")

    def _step(self, change: str) -> None:
        if step := self._unsettled:
            change = change if len(change) <= WIDTH else f"{change[: WIDTH - 1]}…"
            say(
                plain(f"{step.step:>4}", "cyan"),
                plain(step.action.label),
                plain(f"→ {self._outcome}{change or 'not seen'}", "dim"),
            )
        self._unsettled = None


def name_endpoints(endpoints: dict[ModelRole, str]) -> None:
    for role, endpoint in endpoints.items():
        say(plain(f"{role}: {endpoint}", "dim"))


def summarise(result: Result) -> None:
    out = console()
    out.print(plain(f"{result.status}:", "bold green" if result.ok else "bold red"), plain(result.reason))
    if result.answer is not None:
        out.print(plain("answer:", "bold"), plain(result.answer))
    calls = [count(usage.calls, f"{role} call") for role, usage in result.usage.items()]
    figures = [
        count(len(result.actions), "action"),
        f"{result.seconds:.1f} s",
        f"${result.dollars:.4f}",
        *calls,
    ]
    out.print(plain(", ".join(figures)))
    out.print(plain(f"ledger: {result.run_dir}", "dim"))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
