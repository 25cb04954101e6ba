"""The numbers that say how well each control fits a step. Look-alikes are left to the matcher's veto."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from taploop.core.steps import Step
from taploop.language.vocabulary import entry, stem_set
from taploop.language.words import stems
from taploop.models.local.embedder import Embedder
from taploop.models.local.geometry import Features, add_order, add_place
from taploop.models.local.phrases import Phrase, phrase
from taploop.screen.text import id_name
from taploop.screen.view import Control, View
from taploop.verify.match import within
from taploop.verify.names import opposes

EMBEDDED = 40
"""Only this many controls, those closest in words, are encoded: it bounds the time of a decision."""
EMBEDDED_IN_FULL = 8
_COMMANDS = stem_set("on_items", "commits", "commands")
_IDLE = stem_set("fillers", "widgets", "kinds", "sorts")
_PASSWORD = re.compile(r"password|passcode|密码|パスワード", re.IGNORECASE)


def describe(step: Step, controls: Sequence[Control], view: View, embedder: Embedder) -> list[Features]:
    """A row for each control, and a last one for "none of these"."""
    target, wording = step.target, _Wording(step, controls, view)
    rows = [wording.features(control) | _kind(step, control, view) for control in controls]
    if wording.target.keys:
        _add_meaning(rows, step, controls, embedder)
    _add_rivalry(rows, step)
    add_place(rows, target, controls, view)
    if target.nth:
        add_order(rows, target.nth, controls)
    for row_name in target.within[:1]:
        for row, control in zip(rows, controls, strict=True):
            row["in_row"] = control in within(row_name, [c for c in controls if c.name == control.name], view)
    wordless = not wording.target.keys and target.located
    return [*rows, {"none": 1.0, "none_typed": step.verb != "free", "none_wordless": wordless}]


class _Wording:
    """A step's words, cut up once for all the controls that compete for it."""

    def __init__(self, step: Step, controls: Sequence[Control], view: View) -> None:
        self.step, self.said, whole = step, phrase(step.said), phrase(step.target.phrase)
        self.counts = Counter(stem for control in controls for stem in set(phrase(control.own_words).stems))
        self.shown = {stem for control in view.controls for stem in phrase(control.own_words).stems}
        self.proper = set(
            stems(" ".join(re.findall(r"(?<=.)\b[A-Z]\w+", " " * (step.verb != "free") + step.target.phrase)))
        )
        # The words for a kind or a look count only where a control is called by them.
        idle = _IDLE | (stem_set("looks") if step.target.located or step.target.role else frozenset())
        keys = tuple(key for key in whole.keys if key not in idle or self.counts[key])
        self.target = replace(whole, keys=keys or (() if step.target.located else tuple(whole.senses)))

    def features(self, control: Control) -> Features:
        target, said, command = self.target, self.said, self.step.command
        name, identifier = (
            phrase(control.name),
            re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", id_name(control.resource_id)),
        )
        own = phrase(f"{control.name[:80]} {identifier} {control.detail} {control.value or ''}")
        around = phrase(f"{control.name[:80]} {identifier} {control.context[:60]} {control.detail}")
        in_name, named = target.share_in(name, self._rarity), name.share_in(target)
        strange = [key for key in target.keys if around.holds(key, target) < 0.6]
        opening = next(iter(target.keys), "") if self.step.verb != "free" else ""
        # "Add music" is often just Music, but "save the note" is never Note.
        for_short = (
            command in stem_set("making") and named == 1 and said.stems[1:2] not in (("the",), ("this",))
        )
        return {
            "exact": bool(name.keys) and name.keys == target.keys,
            "both_ways": in_name * named,
            "in_own": target.share_in(own, self._rarity),
            "anywhere": target.share_in(around, self._rarity),
            "detail_named": phrase(control.detail).share_in(target),
            "caption": (control.guessed or not name.stems)
            and phrase(control.context.partition(", ")[0]).keys == target.keys != (),
            "same_meaning": bool(target.meanings & name.meanings),
            "verb_alone": len(name.keys) == 1 and bool(command) and name.holds(command, said) >= 0.8,
            "twin_row": bool(control.position)
            and named * target.share_in(phrase(control.context), self._rarity),
            "differs": not set(name.keys).isdisjoint(target.stems) and max(in_name, named) < 0.8,
            "odd_one_out": _odd_one_out(target, name),
            "qualified": control.role == "radio" and named == 1 and not all(map(self.counts.get, strange)),
            "opposite": control.checked is None and opposes(self.step.said, control.name),
            "command_missing": command in _COMMANDS and own.holds(command, said) < 0.8 and not for_short,
            "command_unlabelled": opening in _COMMANDS
            and bool(name.stems)
            and own.holds(opening, said) < 0.8,
            "proper_missing": any(
                key in self.proper and (opening or key not in self.shown) for key in strange
            ),
            "number_missing": any(key[0].isdigit() for key in strange),
            "mere_text": control.role == "text" and name.keys != target.keys,
        }

    def _rarity(self, stem: str) -> float:
        return float(self.counts[stem] ** -0.5) if self.counts[stem] else 0.7


def _odd_one_out(target: Phrase, name: Phrase) -> bool:
    """The same words but for one, which is then the word that matters: "Dark red" for "Dark blue"."""
    odd = [key for key, other in zip(target.keys, name.keys, strict=False) if key != other]
    return len(target.keys) == len(name.keys) > len(odd) == 1 and name.holds(odd[0], target) < 0.8


def _kind(step: Step, control: Control, view: View) -> Features:
    typing, secret = step.verb in ("type", "set"), bool(_PASSWORD.search(step.target.phrase))
    roles = entry("roles").get(step.target.role, {}).get("fits", "").split()
    small = max(control.bounds.width, control.bounds.height) < min(view.screen.size) / 4
    return {
        "role": not typing and control.role in roles[:1],
        "icon": small and not set(stems("icon symbol arrow logo 图标")).isdisjoint(stems(step.target.phrase)),
        "stateless": step.verb == "turn" and control.checked is None,
        "field_typed": typing and control.role != "button",
        "field_masked": secret and control.password,
        "field_unmasked": secret and typing and not (control.password or _PASSWORD.search(control.name)),
        "unnamed": not control.name,
        "selected": control.selected,
    }


def _add_meaning(rows: list[Features], step: Step, controls: Sequence[Control], embedder: Embedder) -> None:
    order = sorted(
        range(len(rows)), key=lambda i: (-rows[i]["anywhere"], rows[i]["mere_text"], len(controls[i].name))
    )
    target, said = embedder.embed([step.target.phrase, step.said])
    for rank, i in enumerate(order):
        row, control, name = rows[i], controls[i], controls[i].name[:80]
        if name and not (_readable(name) and _readable(step.target.phrase)):
            row |= {"unread": 1.0, "unread_in_own": row["in_own"]}
        elif name and rank < EMBEDDED:
            extra = (control.detail or control.context)[:60] if rank < EMBEDDED_IN_FULL else ""
            short, full = embedder.embed([name, f"{name}, {extra}" if extra else name])
            row |= {"similar": target @ short, "similar_said": said @ short, "similar_in_full": target @ full}


def _add_rivalry(rows: list[Features], step: Step) -> None:
    """How each control stands beside the others."""
    has_role, unnamed = any(row["role"] for row in rows), sum(row["unnamed"] for row in rows)
    for row in rows:
        row["other_role"] = has_role and not row["role"]
        # The chance that the target has no words is shared among all that have none.
        row["unnamed_rivals"] = math.log(unnamed) if row["unnamed"] and not step.target.located else 0.0
    for name, fits in ("sole_role", "role"), ("sole_sharer", "in_own"):
        if len(fitting := [row for row in rows if row[fits] > 0.2 and not row["mere_text"]]) == 1:
            fitting[0][name] = 1.0
    for name in "similar", "anywhere":
        best = max(row.get(name, 0.0) for row in rows)
        for row in rows if best > 0 else ():
            row[f"best_{name}"] = math.exp((row.get(name, 0.0) - best) * 12)


def _readable(text: str) -> bool:
    """The encoder knows English. To it, any two Chinese texts look alike."""
    return sum(character < "\u0250" for character in text) > len(text) / 2
