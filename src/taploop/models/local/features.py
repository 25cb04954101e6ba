"""The numbers that say how well each control fits an intent."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from taploop.core.intent import Intent
from taploop.core.wording import quotes
from taploop.core.words import FILLER, words
from taploop.models.local.embedder import Embedder
from taploop.models.local.matching import Phrase, phrase
from taploop.screen.tree import Rect
from taploop.screen.view import Control, View

Features = dict[str, float]

EMBEDDED = 48
"""Only this many controls, those closest in words, are encoded: it bounds the time of a decision."""
_ROLES = {
    "field": words("field box bar input textbox 输入框"),
    "tab": words("tab 标签"),
    "switch": words("switch toggle 开关"),
    "checkbox": words("checkbox box"),
    "radio": words("radio option"),
    "slider": words("slider"),
    "picker": words("dropdown picker"),
    "image": words("icon image picture photo thumbnail 图标"),
}


def describe(intent: Intent, controls: Sequence[Control], view: View, embedder: Embedder) -> list[Features]:
    """A row for each control, and a last one for "none of these"."""
    rows = _wording(intent, controls)
    _add_meaning(rows, intent, controls, embedder)
    for row, control in zip(rows, controls, strict=True):
        row |= _kind(intent, control, len(controls)) | _place(intent, control.bounds, view.screen.size)
    _add_order(rows, intent, controls)
    _add_nearness(rows, intent, controls, view)
    for name in ("similar", "any_loose"):
        best = max((row[name] for row in rows), default=0.0)
        for row in rows:
            row[f"best_{name}"] = math.exp((row[name] - best) * 12) if best else 0.0
    none = {
        "none": 1.0,
        "none_literal": intent.target != intent.said,
        "none_quoted": bool(quotes(intent.target)),
        "none_crowd": math.log(1 + len(controls)),
        "none_long": math.log(1 + len(phrase(intent.target).keys)),
    }
    return [*rows, none]


def id_words(control: Control) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", control.resource_id.rpartition("/")[2])


def _wording(intent: Intent, controls: Sequence[Control]) -> list[Features]:
    owns = [phrase(f"{c.name} {c.detail} {c.value or ''}") for c in controls]
    counts = Counter(word for own in owns for word in set(own.words))

    def rarity(word: str) -> float:
        return float(counts[word] ** -0.5) if counts[word] else 0.7

    target, said = phrase(intent.target), phrase(intent.said)
    quoted = [phrase(quote) for quote in quotes(intent.target)]
    numbers = [word for word in target.keys if word[0].isdigit()]
    rows = []
    for control, own in zip(controls, owns, strict=True):
        name, identifier = phrase(control.name), phrase(id_words(control))
        everything = phrase(
            f"{control.name[:80]} {id_words(control)} {control.context[:60]} {control.detail}"
        )
        in_name, named = target.share_in(name, rarity), name.share_in(target)
        in_name_loose, named_loose = target.loose_share_in(name, rarity), name.loose_share_in(said)
        any_loose = target.loose_share_in(everything, rarity)
        rows.append({
            "exact": bool(name.words) and (name.keys == target.keys or name.words == said.words),
            "verbatim": _verbatim(control.name, intent.said),
            "in_name": in_name,
            "named": named,
            "both_ways": in_name_loose * named_loose,
            "in_name_loose": in_name_loose,
            "named_loose": named_loose,
            "in_own": target.share_in(own, rarity),
            "all_in_own": target.share_in(own) == 1,
            "in_id": target.loose_share_in(identifier, rarity),
            "id_said": identifier.loose_share_in(said),
            "any_loose": any_loose,
            "all_loose": any_loose >= 0.8,
            "run": _longest_run(name, said),
            "verb": bool(said.words) and intent.target == intent.said and _leads(said, name),
            "differs": 0 < named < 1 and in_name_loose < 0.8 and named_loose < 0.8,
            "quote": any(quote.words == name.words for quote in quoted),
            "quote_missing": any(quote.loose_share_in(everything) < 0.8 for quote in quoted),
            "number_missing": any(not (own.holds(n) or everything.holds(n)) for n in numbers),
            "wordy": math.log(1 + len(name.words)),
        })  # fmt: skip
    return rows


def _verbatim(name: str, said: str) -> bool:
    """The very characters, which tell "ok" from "OK" and "Photo" from "Photos"."""
    return (
        bool(name)
        and name in said
        and bool(re.search(rf"(?<![A-Za-z\d]){re.escape(name)}(?![A-Za-z\d])", said))
    )


def _leads(said: Phrase, name: Phrase) -> bool:
    """A free sentence starts with what it wants done: "copy the last message"."""
    verb = said.words[0]
    return verb not in FILLER and name.nearly_holds(verb, said.senses.get(verb, frozenset())) >= 0.8


def _longest_run(name: Phrase, said: Phrase) -> float:
    pairs = set(zip(said.words, said.words[1:], strict=False))
    return min(3, sum(pair in pairs for pair in zip(name.words, name.words[1:], strict=False))) / 3


def _add_meaning(
    rows: list[Features], intent: Intent, controls: Sequence[Control], embedder: Embedder
) -> None:
    for row in rows:
        row |= {"similar": 0.0, "similar_said": 0.0, "similar_detail": 0.0, "very_similar": 0.0}
    order = sorted(range(len(rows)), key=lambda i: (-rows[i]["any_loose"], rows[i]["wordy"]))
    target, said = embedder.embed([intent.target or intent.said, intent.said])
    for rank, i in enumerate(order[:EMBEDDED]):
        control = controls[i]
        name = control.name[:80] or id_words(control)
        if not _readable(name) or not _readable(intent.said):
            continue
        extra = (control.detail or control.context)[:60] if rank < EMBEDDED // 3 else ""
        short, full = embedder.embed([name, f"{name}, {extra}" if extra else name])
        similar = float(np.dot(target, short))
        rows[i] |= {
            "similar": similar,
            "similar_said": float(np.dot(said, short)),
            "similar_detail": float(np.dot(target, full)),
            "very_similar": max(0.0, similar - 0.5),
        }


def _readable(text: str) -> bool:
    """The encoder knows English. To it, any two Chinese texts look alike."""
    return bool(text) and sum(character < "\u0250" for character in text) > len(text) / 2


def _kind(intent: Intent, control: Control, rivals: int) -> Features:
    said = phrase(intent.said)
    typing = intent.verb in ("type", "set")
    takes_text = control.role in ("field", "slider", "picker")
    return {
        "role": any(said.holds(word) for word in _ROLES.get(control.role, ())),
        "stateful": intent.state is not None and control.checked is not None,
        "field_typed": typing and takes_text,
        "field_alone": typing and takes_text and rivals == 1,
        "field_focused": typing and control.focused,
        "field_empty": typing and takes_text and not control.value,
        "field_tapped": not typing and takes_text,
        "passive": control.role == "text",
        "selected": control.selected,
    }


def _place(intent: Intent, bounds: Rect, size: tuple[int, int]) -> Features:
    """How far the control lies from the side that was named, as a share of the screen."""
    gaps = [
        abs(centre / max(1, length) - (side + 1) / 2)
        for side, centre, length in zip(intent.place, bounds.centre, size, strict=True)
        if side is not None
    ]
    gap = max(gaps, default=0.0)
    return {
        "place_gap": sum(gaps),
        "in_place": bool(gaps) and gap < 0.25,
        "in_corner": math.exp(-6 * sum(gaps)) if len(gaps) == 2 else 0.0,
    }


def _add_order(rows: list[Features], intent: Intent, controls: Sequence[Control]) -> None:
    """Mark the nth of the controls that the words fit, or else the nth of the screen's main list."""
    if intent.ordinal is None:
        return
    said = phrase(intent.said)
    skipped = set(said.words) - set(phrase(intent.target).words) - FILLER
    if any(
        row["run"] and row["named_loose"] >= 0.6 and skipped & set(phrase(control.name).words[:-1])
        for row, control in zip(rows, controls, strict=True)
    ):
        return  # The word is part of a name, as in "Last modified".
    best = max((row["any_loose"] for row in rows), default=0.0)
    fitting = [i for i, row in enumerate(rows) if row["any_loose"] >= max(0.45, best - 0.15)]
    if len(fitting) < 2 and best < 0.8:
        fitting = [i for i, row in enumerate(rows) if row["role"]] or list(range(len(rows)))
        name = "nth_of_list"
    else:
        name = "nth"
    groups = defaultdict(list)
    for i in fitting:
        control = controls[i]
        twin = control.name if control.position and name == "nth" else control.bounds.width // 24
        groups[control.role, control.resource_id, twin].append(i)
    peers = max(
        groups.values(), key=lambda g: (len(g) > 1, sum(controls[i].bounds.area for i in g)), default=[]
    )
    if len(peers) < 2:
        peers = fitting
    peers.sort(key=lambda i: (controls[i].bounds.top // 16, controls[i].bounds.left))
    at = intent.ordinal - 1 if intent.ordinal > 0 else len(peers) + intent.ordinal
    for place, i in enumerate(peers):
        rows[i][name if place == at else "not_nth"] = 1.0


def _add_nearness(rows: list[Features], intent: Intent, controls: Sequence[Control], view: View) -> None:
    if not intent.near:
        return
    near = phrase(intent.near)
    fits = [near.loose_share_in(phrase(f"{c.name} {c.detail}")) for c in view.controls]
    best = max(fits, default=0.0)
    anchors = [c for c, fit in zip(view.controls, fits, strict=True) if fit == best >= 0.5][:8]
    height = max(1, view.screen.size[1])
    for row, control in zip(rows, controls, strict=True):
        gaps = [_gap(control.bounds, anchor.bounds) / height for anchor in anchors]
        row["near"] = math.exp(-30 * min(gaps, default=math.inf))
        row["near_words"] = near.loose_share_in(phrase(f"{control.context} {control.name}"))


def _gap(a: Rect, b: Rect) -> float:
    """Things on one line are close however wide the screen is."""
    return abs(a.centre[1] - b.centre[1]) + max(0, a.left - b.right, b.left - a.right) / 10
