"""Which actions need approval. Pure code: no model and no text on a screen has a say in what is allowed."""

import re
from collections.abc import Sequence

from taploop.core.actions import ActionRecord
from taploop.core.places import among
from taploop.guard.consent import covered
from taploop.guard.objects import objects_of
from taploop.guard.policy import KINDS, Objection, Policy
from taploop.guard.risks import Risk, risks, scenes
from taploop.guard.scene import Scene
from taploop.language.vocabulary import fold
from taploop.screen.tree import Screen
from taploop.screen.view import Candidate, View

__all__ = ["KINDS", "Objection", "Policy", "classify", "review"]

_GOES_NOWHERE = ("back", "home", "wait", "hide_keyboard")
_PERMISSION_PROMPTS = re.compile(
    r"com\.(google\.)?android\.(permissioncontroller|packageinstaller)|com\.lbe\.security\.miui"
)


def classify(action: Candidate, view: View, actions: Sequence[ActionRecord] = ()) -> str | None:
    """The gravest kind of thing that the action would do, if any."""
    return next((risk.kind for scene in scenes(action, view.screen) for risk in risks(scene, actions)), None)


def review(
    action: Candidate, view: View, actions: Sequence[ActionRecord], policy: Policy
) -> Objection | None:
    """`actions` are those that the run has sent so far."""
    if policy.apps and (outside := _outside(action, view, policy.apps)):
        return Objection(
            "app", f"{action.label}: {outside} is outside {', '.join(policy.apps)}", approvable=False
        )
    for scene in scenes(action, view.screen):
        for risk in risks(scene, actions):
            if risk.kind not in policy.allow and not covered(risk, scene, actions, policy):
                return Objection(risk.kind, _describe(risk, scene, actions))
    return None


def _outside(action: Candidate, view: View, apps: tuple[str, ...]) -> str:
    """The app that the action would reach, if the run may not."""
    if action.kind in _GOES_NOWHERE:
        return ""
    if action.kind == "open_app":
        app = action.app or action.text or ""
    else:
        app = _touched_app(action, view.screen)
        if _PERMISSION_PROMPTS.fullmatch(app) and Scene(action, view.screen, None).in_window:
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


def _describe(risk: Risk, scene: Scene, actions: Sequence[ActionRecord]) -> str:
    label = scene.action.label
    if scene.action.kind == "tap" and scene.labels and not set(fold(scene.labels[0])[:1]) <= set(fold(label)):
        label = f'{label} ("{_short(scene.labels[0])}")'
    if scene.is_dialog and scene.prompt:
        return f'{label} on "{_short(" ".join(scene.prompt))}"'
    objects = (
        []
        if risk.rest or risk.kind not in ("send", "call", "delete", "install")
        else objects_of(risk, scene, actions)
    )
    return f'{label} for "{_short(", ".join(objects))}"' if objects else label


def _short(text: str) -> str:
    plain = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return plain if len(plain) <= 120 else f"{plain[:119]}…"
