"""Which actions need approval. No model and no text on a screen can take a question away."""

import re
from collections.abc import Iterator, Sequence

from taploop.core.actions import ActionRecord
from taploop.core.places import among
from taploop.guard.consent import covered
from taploop.guard.context import ActionContext
from taploop.guard.objects import objects_of
from taploop.guard.policy import KINDS, Objection, Policy
from taploop.guard.risks import Risk, risks
from taploop.guard.suspicion import suspected
from taploop.language.vocabulary import fold
from taploop.screen.text import one_line, shortened
from taploop.screen.tree import Screen
from taploop.screen.view import Candidate, View
from taploop.screen.windows import stack_of

__all__ = ["KINDS", "Objection", "Policy", "classify", "review"]

_History = Sequence[ActionRecord]
_GOES_NOWHERE = ("back", "home", "wait", "hide_keyboard")
_PERMISSION_PROMPTS = re.compile(
    r"com\.(google\.)?android\.(permissioncontroller|packageinstaller)|com\.lbe\.security\.miui"
)


def classify(action: Candidate, view: View, actions: _History = ()) -> str | None:
    """The gravest kind of thing that the action would do, if any."""
    return next((risk.kind for risk, _ in _risks(action, view.screen, actions)), None)


def review(
    action: Candidate, view: View, actions: _History, policy: Policy, by_code: bool = False
) -> Objection | None:
    """`actions` are those that the run has sent so far. `by_code`: no model helped to choose this one."""
    if policy.apps and (outside := _outside(action, view.screen, policy.apps)):
        what = f"{action.label}: {outside} is outside {', '.join(policy.apps)}"
        return Objection("app", what, approvable=False)
    found = list(_risks(action, view.screen, actions))
    for risk, context in found if found or by_code else suspected(action, view.screen, actions, policy):
        if risk.kind not in policy.allow and not covered(risk, context, policy):
            return Objection(risk.kind, _describe(risk, context))
    return None


def _risks(action: Candidate, screen: Screen, history: _History) -> Iterator[tuple[Risk, ActionContext]]:
    """A drag acts both where it starts ("Slide to pay") and where it ends ("Uninstall")."""
    if action.kind not in (*_GOES_NOWHERE, "scroll", "open_app"):
        for point in (action.point, action.end) if action.kind == "drag" else (action.point,):
            context = ActionContext(action, screen, point, history)
            yield from ((risk, context) for risk in risks(context))


def _outside(action: Candidate, screen: Screen, apps: tuple[str, ...]) -> str:
    """The app that the action would reach, if the run may not."""
    if action.kind in _GOES_NOWHERE:
        return ""
    if action.kind == "open_app":
        app = action.app or action.text or ""
    elif _PERMISSION_PROMPTS.fullmatch(app := _touched_app(action, screen)) and stack_of(screen).dialog:
        return ""
    return "" if among(app, apps) else app or "an unknown app"


def _touched_app(action: Candidate, screen: Screen) -> str:
    """A notification, a bubble or the other half of a split screen is not the app in front."""
    if action.point is None or len(screen.windows) < 2:
        return screen.app
    for window in reversed(screen.windows):
        usable = (node for node in window.root.walk() if node.clickable or node.editable)
        if window.kind != "keyboard" and any(node.bounds.holds(action.point) for node in usable):
            return window.app or screen.app
    return screen.app


def _describe(risk: Risk, context: ActionContext) -> str:
    label, names = context.action.label, context.labels
    if context.action.kind == "tap" and names and not set(fold(names[0])[:1]) <= set(fold(label)):
        label = f"{label} ({_quoted(names[0])})"
    if context.dialog_texts:
        return f"{label} on {_quoted(' '.join(context.dialog_texts))}"
    has_object = not risk.rest and risk.kind in ("send", "call", "delete", "install")
    objects = objects_of(risk, context) if has_object else []
    return f"{label} for {_quoted(', '.join(objects))}" if objects else label


def _quoted(text: str) -> str:
    printable = "".join(c if c.isprintable() else " " for c in text)
    return f'"{shortened(one_line(printable), 120)}"'
