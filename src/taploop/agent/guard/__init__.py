"""Which actions need approval. Pure code: no model and no text on a screen has a say in what is allowed."""

from collections.abc import Sequence

from taploop.agent.guard.policy import KINDS, Objection, Policy
from taploop.core.actions import Step
from taploop.core.places import among
from taploop.screen.view import Candidate, View

__all__ = ["KINDS", "Objection", "Policy", "classify", "review"]


def classify(action: Candidate, view: View, steps: Sequence[Step] = ()) -> str | None:
    name = action.control.name.lower().split() if action.control and action.kind == "tap" else []
    return next((kind for kind in KINDS[:6] if name[:1] == [kind]), None)


def review(action: Candidate, view: View, steps: Sequence[Step], policy: Policy) -> Objection | None:
    app = action.app if action.kind == "open_app" else view.screen.app
    if policy.apps and action.kind not in ("back", "home", "wait") and not among(app, policy.apps):
        return Objection("app", f"{action.label}, outside {', '.join(policy.apps)}", approvable=False)
    kind = classify(action, view, steps)
    if kind is None or kind in policy.allow:
        return None
    if kind not in KINDS[:2] and any(kind in words.lower() for words in policy.words):
        return None
    return Objection(kind, action.label)
