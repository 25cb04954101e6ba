"""The numbers that say how well each control fits an step."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from taploop.core.steps import Step
from taploop.language.clauses import Quoted
from taploop.language.words import stems
from taploop.models.local import geometry
from taploop.models.local.embedder import Embedder
from taploop.models.local.lexical import Wording
from taploop.models.local.matching import (
    FILLER,
    KINDS,
    WIDGETS,
    Features,
    Phrase,
    id_words,
    own_words,
    phrase,
)
from taploop.screen.view import Control, View

EMBEDDED = 40
"""Only this many controls, those closest in words, are encoded: it bounds the time of a decision."""
EMBEDDED_IN_FULL = 8
_ROLES = {
    "field": stems("field box bar input textbox textarea 输入框"),
    "tab": stems("tab 标签"),
    "switch": stems("switch toggle 开关"),
    "checkbox": stems("checkbox"),
    "radio": stems("radio"),
    "slider": stems("slider"),
    "picker": stems("dropdown picker"),
}
_ICON = stems("icon symbol arrow logo 图标")
_COUNT = re.compile(r"[\d.,]+[KkM万]?\+?")
_PASSWORD = re.compile(r"password|passcode|密码|パスワード", re.IGNORECASE)


def describe(step: Step, controls: Sequence[Control], view: View, embedder: Embedder) -> list[Features]:
    """A row for each control, and a last one for "none of these"."""
    controls = [_as_called(control, step) for control in controls]
    wording = Wording(step, controls, view)
    target = wording.target
    rows = [wording.features(control) | _kind(step, control, len(controls), view) for control in controls]
    if target.keys:
        _add_meaning(rows, step, controls, embedder)
    _add_rivalry(rows, step)
    _add_switch(rows, target, controls, view)
    geometry.add_row(rows, target, controls, view)
    geometry.add_place(rows, step, controls, view)
    geometry.add_neighbour(rows, step, controls, view)
    geometry.add_order(rows, step, controls)
    none = {
        "none": 1.0,
        "none_literal": (step.verb != "free"),
        "none_quoted": bool(Quoted(step.target.phrase).quotes),
        "none_crowd": math.log(len(controls)),
        "none_long": math.log(1 + len(target.keys)),
        "none_wordless": not target.keys and step.target.located,
        "none_located": step.target.located,
    }
    return [*rows, none]


def _as_called(control: Control, step: Step) -> Control:
    """People call "48, Followers" by its word, unless they say its number."""
    if control.detail and _COUNT.fullmatch(control.name) and control.name not in step.said:
        name, _, rest = control.detail.partition(", ")
        return replace(control, name=name, detail=rest)
    return control


def _add_rivalry(rows: list[Features], step: Step) -> None:
    """How each control stands beside the others."""
    has_role = any(row["role"] for row in rows)
    for row in rows:
        row["other_role"] = has_role and not (row["role"] or row["wide"])
    has_exact = any(
        row["exact"] and not (row["passive"] or row["other_role"] or row["stateless"]) for row in rows
    )
    unnamed = sum(row["unnamed"] for row in rows)
    for row in rows if not step.target.located else ():
        row["outnamed"] = has_exact and not row["exact"]
        # The chance that the target has no words is shared among all that have none.
        row["unnamed_rivals"] = math.log(unnamed) if row["unnamed"] else 0.0
    usable = [row for row in rows if not row["passive"]]
    for name, fits in (
        (
            "sole_role",
            [row for row in usable if row["role"] or set(stems(step.target.phrase)) <= FILLER | KINDS],
        ),
        ("sole_sharer", [row for row in usable if row["in_own"] > 0.2]),
        ("sole_holder", [row for row in usable if row["all_in_own"]]),
    ):
        if len(fits) == 1:
            fits[0][name] = 1.0
    for name in ("similar", "anywhere"):
        best = max(row.get(name, 0.0) for row in rows)
        for row in rows if best > 0 else ():
            row[f"best_{name}"] = math.exp((row.get(name, 0.0) - best) * 12)


def _add_switch(rows: list[Features], target: Phrase, controls: Sequence[Control], view: View) -> None:
    """For "the gym alarm": one switch's row says Gym, and the screen says the rest."""
    switches = {
        i: phrase(f"{c.name} {c.detail} {c.context}") for i, c in enumerate(controls) if rows[i]["stateful"]
    }
    if switches and all(any(own_words(c).holds(key) for c in view.controls) for key in target.keys):
        holders = ([i for i, row in switches.items() if row.holds(key)] for key in target.keys)
        if len(singled := {found[0] for found in holders if len(found) == 1}) == 1:
            rows[singled.pop()]["singled_out"] = 1.0


def _add_meaning(rows: list[Features], step: Step, controls: Sequence[Control], embedder: Embedder) -> None:
    order = sorted(
        range(len(rows)), key=lambda i: (-rows[i]["anywhere"], rows[i]["passive"], rows[i]["wordy"])
    )
    target, said = embedder.embed([step.target.phrase, step.said])
    for rank, i in enumerate(order):
        row, control = rows[i], controls[i]
        name = control.name[:80] or id_words(control)
        if name and not (_readable(name) and _readable(step.target.phrase)):
            row |= {"unread": 1.0, "unread_in_own": row["in_own"], "unread_named": row["named"]}
        elif name and rank < EMBEDDED:
            extra = (control.detail or control.context)[:60] if rank < EMBEDDED_IN_FULL else ""
            short, full = embedder.embed([name, f"{name}, {extra}" if extra else name])
            row |= {
                "similar": float(target @ short),
                "similar_said": float(said @ short),
                "similar_in_full": float(target @ full),
            }


def _searches(text: str) -> bool:
    return not phrase(text).meanings.isdisjoint(phrase("search").meanings)


def _readable(text: str) -> bool:
    """The encoder knows English. To it, any two Chinese texts look alike."""
    return sum(character < "\u0250" for character in text) > len(text) / 2


def _kind(step: Step, control: Control, rivals: int, view: View) -> Features:
    asked = set(stems(step.target.phrase))
    typing = step.verb in ("type", "set")
    lone = step.verb == "type" and rivals == 1
    switching = step.verb == "turn"
    secret = bool(_PASSWORD.search(step.target.phrase))
    small = max(control.bounds.width, control.bounds.height) < min(view.screen.size) / 4
    return {
        "role": not typing and not asked.isdisjoint(_ROLES.get(control.role, ())),
        "wide": control.bounds.width > view.screen.size[0] / 3 and not asked.isdisjoint(_ROLES["field"][:4]),
        "icon": small and not asked.isdisjoint(_ICON),
        "stateful": switching and control.checked is not None,
        "stateless": switching and control.checked is None,
        "field_typed": typing,
        "field_alone": lone,
        "field_alone_in_all": lone and all(c.direction != "down" for c in view.candidates),
        "field_alone_unnamed": lone and not control.name,
        "field_searches": typing
        and not step.verb == "search"
        and _searches(control.name) > _searches(step.said),
        "field_focused": typing and control.focused,
        "field_masked": secret and control.password,
        "field_unmasked": secret and typing and not (control.password or _PASSWORD.search(control.name)),
        "field_tapped": not typing and control.role == "field",
        "passive": control.role == "text",
        "unnamed": not control.name,
        "unnamed_unlikely": not (control.name or typing or step.target.located) and asked.isdisjoint(WIDGETS),
        "vast": control.bounds.area > view.screen.size[0] * view.screen.size[1] / 2,
        "selected": control.selected,
    }
