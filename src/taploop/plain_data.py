"""Results and views as JSON data."""

from dataclasses import asdict
from typing import Any

from taploop.core.result import Result
from taploop.screen.view import Candidate, View


def candidate_data(c: Candidate) -> dict[str, Any]:
    fields = ("id", "kind", "label", "point", "text", "probability", "direction", "end")
    return {name: getattr(c, name) for name in fields} | {"bounds": c.control and c.control.bounds}


def view_data(view: View) -> dict[str, Any]:
    return {
        "text": view.text,
        "candidates": [candidate_data(candidate) for candidate in view.candidates],
        "choice": view.choice and candidate_data(view.choice),
        "verdict": view.verdict,
        "reason": view.reason,
    }


def result_data(result: Result) -> dict[str, Any]:
    return {
        "status": result.status,
        "ok": result.ok,
        "answer": result.answer,
        "reason": result.reason,
        "actions": [
            candidate_data(step.action) | {"outcome": step.outcome.status, "change": step.change}
            for step in result.actions
        ],
        "usage": {role: asdict(usage) | {"tokens": usage.tokens} for role, usage in result.usage.items()},
        "seconds": round(result.seconds, 3),
        "dollars": result.dollars,
        "run_dir": result.run_dir and str(result.run_dir),
    }
