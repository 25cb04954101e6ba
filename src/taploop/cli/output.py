"""Printing. Whatever a screen, a model or a user wrote stays text: no markup and no escape codes."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import yaml
from rich.console import Console
from rich.text import Text

from taploop.core.result import Result
from taploop.core.usage import ModelRole, Retry
from taploop.ledger import events
from taploop.looking import spelling
from taploop.screen.view import Candidate, View

CHANGE_WIDTH = 90
_AS_TYPED: Any = {"allow_unicode": True, "sort_keys": False, "width": 10**6}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
json_printed = False
"""`--json` promises one object, so a failure prints its own only if the command has not."""


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def plain(text: object, style: str = "") -> Text:
    return Text(_CONTROL.sub(lambda found: repr(found[0])[1:-1], str(text)), style)


def say(text: object, style: str = "", *more: Text) -> None:
    """One line on stderr."""
    console(stderr=True).print(plain(text, style), *more)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def cost(dollars: float, estimated: bool) -> str:
    return f"${dollars:.4f}{' (estimated)' * estimated}"


def name_endpoints(endpoints: Mapping[ModelRole, str], template: str = "{}") -> None:
    for role, endpoint in endpoints.items():
        say(f"{template.format(role)}: {endpoint}", "dim")


def print_json(value: Any) -> None:
    global json_printed
    text, json_printed = json.dumps(value, default=str), True
    print(text, flush=True)


def print_result(result: Result, as_json: bool) -> None:
    if as_json:
        return print_json(_result_data(result))
    out = console()
    out.print(plain(f"{result.status}:", "bold green" if result.ok else "bold red"), plain(result.reason))
    if result.answer is not None:
        out.print(plain("answer:", "bold"), plain(result.answer))
    figures = [
        count(len(result.actions), "action"),
        f"{result.seconds:.1f} s",
        cost(result.dollars, result.estimated),
    ]
    figures += [count(usage.calls, f"{role} call") for role, usage in result.usage.items()]
    return out.print(", ".join(figures), plain(f"ledger: {result.run_dir}", "dim"), sep="\n")


def print_view(view: View, as_json: bool) -> None:
    names = {c.id: spelling(c.control, view) for c in view.candidates if c.control and c.kind != "scroll"}
    if as_json:
        candidates = [_candidate_data(c) | {"target": names.get(c.id)} for c in view.candidates]
        data = {"text": view.text, "candidates": candidates}
        choice = view.choice and _candidate_data(view.choice)
        return print_json(data | {"choice": choice, "verdict": view.verdict, "reason": view.reason})
    lines = [plain(f"{view.text}\n")]
    for c in sorted(view.candidates, key=lambda c: -(c.probability or 0)):
        odds = "" if c.probability is None else f"{c.probability:4.0%} "
        at = f" at {c.point[0]},{c.point[1]}" if c.point else ""
        label = plain(c.label, "bold" if c == view.choice else "")
        typed = yaml.safe_dump([names.get(c.id)], default_flow_style=True, **_AS_TYPED)
        name = plain(f"  → {typed[1:-2]}" if names.get(c.id) else "", "green")
        lines.append(plain(f"{c.id:>6} {odds}", "cyan") + label + plain(at, "dim") + name)
    if view.verdict:
        picked = plain(view.choice.label if view.choice else view.reason)
        lines.append(Text.assemble((f"\n{view.verdict}: ", "bold"), picked))
    return console().print(*lines, sep="\n")


def _result_data(result: Result) -> dict[str, Any]:
    return {name: getattr(result, name) for name in ("status", "ok", "answer", "reason")} | {
        "actions": [
            _candidate_data(step.action) | {"outcome": step.outcome.status, "change": step.change}
            for step in result.actions
        ],
        "usage": {role: asdict(usage) | {"tokens": usage.tokens} for role, usage in result.usage.items()},
        "seconds": round(result.seconds, 3),
        "dollars": result.dollars,
        "estimated": result.estimated,
        "run_dir": result.run_dir,
    }


def _candidate_data(c: Candidate) -> dict[str, Any]:
    fields = ("id", "kind", "label", "point", "text", "probability", "direction", "end")
    return {name: getattr(c, name) for name in fields} | {"bounds": c.control and c.control.bounds}


class Progress:
    """An `on_event` that prints a line for each goal and step."""

    _unsettled: events.Sending | None = None
    _outcome = ""

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Started():
                say(f"device: {event.device}", "dim")
                name_endpoints(event.endpoints)
            case events.Planning():
                say("planning…", "dim")
            case events.GoalSet():
                say(f"{event.number}. {event.goal}", "bold")
            case events.Sending():
                self._unsettled = event
            case events.Sent():
                self._outcome = "" if event.status == "sent" else f"{event.status}; "
            case events.Settled() | events.Ended() if step := self._unsettled:
                self._unsettled, change = None, getattr(event, "change", "") or "not seen"
                effect = plain(
                    f"→ {self._outcome}{change[:CHANGE_WIDTH]}{'…' * (len(change) > CHANGE_WIDTH)}", "dim"
                )
                say(f"     {step.action.label}", "", effect)
            case events.Refused():
                self._unsettled = None
                why = "not approved" if event.cause == "approval" else event.reason
                say(f"     not sent: {event.action.label} ({why})", "yellow")
            case events.HandedBack() if event.why != "done":
                say(f"     {event.why}: {event.detail}", "yellow")
            case Retry():
                say(f"     retrying the {event.who}: {event.cause}", "dim")
