"""The numbers that say how well each control fits an intent."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter

from taploop.core.intent import Intent
from taploop.core.wording import quotes
from taploop.core.words import FILLER, KINDS, words
from taploop.models.local import geometry
from taploop.models.local.concepts import DEEDS, LOOKS, SORTS, opposed
from taploop.models.local.embedder import Embedder
from taploop.models.local.geometry import Features
from taploop.models.local.matching import Phrase, id_words, own_words, phrase
from taploop.screen.view import Control, View

EMBEDDED = 40
"""Only this many controls, those closest in words, are encoded: it bounds the time of a decision."""
EMBEDDED_IN_FULL = 8
_ROLES = {
    "field": words("field box bar input textbox textarea 输入框"),
    "tab": words("tab 标签"),
    "switch": words("switch toggle 开关"),
    "checkbox": words("checkbox"),
    "radio": words("radio"),
    "slider": words("slider"),
    "picker": words("dropdown picker"),
}
_ICON = words("icon symbol arrow logo 图标")
_PASSWORD = re.compile(r"password|passcode|密码|パスワード", re.IGNORECASE)
_PROPER = re.compile(r"\b[A-Z]\w+")
_HEAD_ENDS = re.compile(r" (?:of|for|on|in|from|to|with|at) ")


def describe(intent: Intent, controls: Sequence[Control], view: View, embedder: Embedder) -> list[Features]:
    """A row for each control, and a last one for "none of these"."""
    intent = _as_meant(intent, controls)
    target = _target(intent, controls)
    rows = _wording(intent, target, controls)
    for row, control in zip(rows, controls, strict=True):
        row |= _kind(intent, control, len(controls), view)
    unnamed = sum(row["unnamed"] for row in rows)
    for row in rows:  # The chance that the target has no words is shared among all that have none.
        row["unnamed_rivals"] = math.log(unnamed) if row["unnamed"] and not intent.located else 0.0
    if any(row["role"] for row in rows):
        for row in rows:
            row["other_role"] = not (row["role"] or row["wide"])
    if any(
        row["exact"] and not (row["passive"] or row.get("other_role") or row["stateless"]) for row in rows
    ):
        for row in rows:
            row["outnamed"] = not (row["exact"] or intent.located)
    if target.keys:
        _add_meaning(rows, intent, controls, embedder)
    _add_switch(rows, target, controls, view)
    geometry.add_row(rows, target, controls, view)
    geometry.add_place(rows, intent, controls, view)
    geometry.add_neighbour(rows, intent, controls, view)
    geometry.add_order(rows, intent, controls)
    for name in ("similar", "any_loose"):
        best = max(row.get(name, 0.0) for row in rows)
        for row in rows if best > 0 else ():
            row[f"best_{name}"] = math.exp((row.get(name, 0.0) - best) * 12)
    none = {
        "none": 1.0,
        "none_literal": intent.target != intent.said,
        "none_quoted": bool(quotes(intent.target)),
        "none_crowd": math.log(len(controls)),
        "none_long": math.log(1 + len(target.keys)),
        "none_wordless": not target.keys and intent.located,
        "none_located": intent.located,
    }
    return [*rows, none]


def _as_meant(intent: Intent, controls: Sequence[Control]) -> Intent:
    """The words for a place or an order may be part of a name, as in "Last modified" and "Near me"."""
    whole = words(intent.wording)
    taken = set(whole) - set(words(intent.target)) - set(words(intent.near)) - FILLER
    pairs = {pair for pair in pairwise(whole) if taken.intersection(pair) and pair[0] not in FILLER}
    names = (phrase(control.name) for control in controls if taken)
    if any(name.keys == phrase(intent.wording).keys or pairs & set(pairwise(name.words)) for name in names):
        return replace(intent, target=intent.wording, ordinal=None, place=(None, None), near="", side=None)
    return intent


def _target(intent: Intent, controls: Sequence[Control]) -> Phrase:
    """The target, less the words for a kind or a look, unless a control is called by them."""
    target, names = phrase(intent.target), [phrase(control.name) for control in controls]
    looks = LOOKS if intent.located or not KINDS.isdisjoint(target.words) else frozenset()
    telling = {key for key in target.keys if not any(key in idle for idle in (FILLER, KINDS, SORTS, looks))}
    if telling:
        kin = [name for name in names if not telling.isdisjoint(name.words)]
        keys = tuple(key for key in target.keys if key in telling or any(name.holds(key) for name in kin))
    elif intent.located and not quotes(intent.target) and intent.target.islower():
        keys = tuple(key for key in target.words if key in target.senses and key not in KINDS | SORTS)
    else:  # Such as "the Me tab", or "the From field".
        said = f" {' '.join(target.words)} "
        spelled = [name for name in names if name.words and f" {' '.join(name.words)} " in said]
        named = max(spelled, key=lambda name: (KINDS.isdisjoint(name.words), len(name.joined)), default=None)
        keys = named.keys if named else tuple(target.senses) or target.keys
    return replace(target, keys=keys)


def _wording(intent: Intent, target: Phrase, controls: Sequence[Control]) -> list[Features]:
    counts = Counter(word for control in controls for word in set(own_words(control).words))

    def rarity(word: str) -> float:
        return float(counts[word] ** -0.5) if counts[word] else 0.7

    said = phrase(intent.said if intent.target == intent.said else intent.said.replace(intent.near, ""))
    head = phrase(_HEAD_ENDS.split(intent.target)[0] if _HEAD_ENDS.search(intent.target) else "")
    deed = said.words[0] if intent.target == intent.said and DEEDS.intersection(said.words[:1]) else ""
    quoted = [phrase(quote) for quote in quotes(intent.target)]
    numbers = [word for word in target.keys if word[0].isdigit()]
    proper = phrase(" ".join(_PROPER.findall(intent.target) if intent.target != intent.said else ()))
    spellings = [_spelling(control.name, intent.target) for control in controls]
    best_spelled = {
        words(c.name): level for level, c in sorted(zip(spellings, controls, strict=True), key=itemgetter(0))
    }
    joined, rows = "".join(target.keys), []
    for control, spelling in zip(controls, spellings, strict=True):
        name, own, identifier = phrase(control.name), own_words(control), phrase(id_words(control))
        around = phrase(f"{control.name[:80]} {id_words(control)} {control.context[:60]} {control.detail}")
        in_name, named = target.share_in(name, rarity), name.share_in(target)
        in_name_loose, named_loose = target.loose_share_in(name, rarity), name.loose_share_in(target)
        any_loose, in_id = target.loose_share_in(around, rarity), target.loose_share_in(identifier, rarity)
        own_loose = max(in_id, target.loose_share_in(own, rarity))
        strange = [key for key in target.keys if around.nearly_holds(key, target) < 0.6]
        odd = _odd_one_out(target, name)
        rows.append({
            "exact": bool(name.words) and ("".join(name.keys) == joined or name.words == said.words),
            "respelled": spelling < best_spelled[words(control.name)],
            "inflected": len(name.words) == 1 and name.keys == target.keys and not spelling,
            "in_name": in_name,
            "named": named,
            "in_name_loose": in_name_loose,
            "named_loose": named_loose,
            "both_ways": in_name_loose * named_loose,
            "name_said": name.loose_share_in(said),
            "in_own": target.share_in(own, rarity),
            "own_loose": own_loose,
            "all_in_own": own_loose >= 0.8,
            "detail_named": phrase(control.detail).share_in(target),
            "in_id": in_id,
            "id_said": identifier.loose_share_in(target),
            "any_loose": any_loose,
            "all_loose": any_loose >= 0.8,
            "same_meaning": bool(target.meanings & name.meanings),
            "head": head.loose_share_in(name),
            "run": min(3, len(set(pairwise(said.words)).intersection(pairwise(name.words)))) / 3,
            "verb": intent.target == intent.said and _leads(said, name),
            "deed_missing": bool(deed) and max(own.nearly_holds(deed, said), identifier.holds(deed)) < 0.8,
            "differs": named > 0 and in_name_loose < 0.8 and named_loose < 0.8,
            "odd_one_out": odd * min(2, len(name.keys) - 1),
            "option_qualified": control.role == "radio" and named == 1 and not all(map(counts.get, strange)),
            "proper_missing": any(map(proper.holds, strange)),
            "opposite": opposed(said.words, name.words) and control.checked is None,
            "quote": any(quote.words == name.words for quote in quoted),
            "quote_missing": any(quote.loose_share_in(around) < 0.8 for quote in quoted),
            "number_missing": any(max(own.nearly_holds(n, target), around.holds(n)) < 0.8 for n in numbers),
            "field_unrelated": intent.verb == "set" and not own_loose,
            "wordy": math.log(1 + len(name.words)),
        })  # fmt: skip
    return rows


def _spelling(name: str, target: str) -> int:
    """3 for the very characters, 2 in another case, 1 for a plural, and 0 for Follow beside Following."""
    letters = re.findall(r"\w+", target)
    folded = [word.casefold() for word in letters]
    own = re.findall(r"\w+", name[:80])
    lower = [word.casefold() for word in own]
    if set(lower) <= set(folded):
        return 3 if set(own) <= set(letters) else 2
    return int({word.removesuffix("s") for word in lower} <= {word.removesuffix("s") for word in folded})


def _leads(said: Phrase, name: Phrase) -> bool:
    """A free sentence starts with what it wants done: "copy the last message"."""
    return bool(said.words) and said.words[0] not in FILLER and name.nearly_holds(said.words[0], said) >= 0.8


def _odd_one_out(target: Phrase, name: Phrase) -> bool:
    """The same words but for one, which is then the word that matters: "Dark red" for "Dark blue"."""
    if len(target.keys) != len(name.keys) or len(name.keys) < 2:
        return False
    odd = [key for key, other in zip(target.keys, name.keys, strict=True) if key != other]
    return len(odd) == 1 and name.nearly_holds(odd[0], target) < 0.8


def _add_switch(rows: list[Features], target: Phrase, controls: Sequence[Control], view: View) -> None:
    """For "the gym alarm": one switch's row says Gym, and the screen says the rest."""
    switches = {
        i: phrase(f"{c.name} {c.detail} {c.context}") for i, c in enumerate(controls) if rows[i]["stateful"]
    }
    if switches and all(any(own_words(c).holds(key) for c in view.controls) for key in target.keys):
        holders = ([i for i, row in switches.items() if row.holds(key)] for key in target.keys)
        if len(singled := {found[0] for found in holders if len(found) == 1}) == 1:
            rows[singled.pop()]["singled_out"] = 1.0


def _add_meaning(
    rows: list[Features], intent: Intent, controls: Sequence[Control], embedder: Embedder
) -> None:
    order = sorted(
        range(len(rows)), key=lambda i: (-rows[i]["any_loose"], rows[i]["passive"], rows[i]["wordy"])
    )
    target, said = embedder.embed([intent.target, intent.said])
    for rank, i in enumerate(order):
        row, control = rows[i], controls[i]
        name = control.name[:80] or id_words(control)
        if name and not (_readable(name) and _readable(intent.target)):
            row |= {"unread": 1.0, "unread_loose": row["own_loose"], "unread_named": row["named_loose"]}
        elif name and rank < EMBEDDED:
            extra = (control.detail or control.context)[:60] if rank < EMBEDDED_IN_FULL else ""
            short, full = embedder.embed([name, f"{name}, {extra}" if extra else name])
            similar = float(target @ short)
            row |= {
                "similar": similar,
                "similar_said": float(said @ short),
                "similar_in_full": float(target @ full),
                "very_similar": max(0.0, similar - 0.5),
            }


def _searches(text: str) -> bool:
    return not phrase(text).meanings.isdisjoint(phrase("search").meanings)


def _readable(text: str) -> bool:
    """The encoder knows English. To it, any two Chinese texts look alike."""
    return sum(character < "\u0250" for character in text) > len(text) / 2


def _kind(intent: Intent, control: Control, rivals: int, view: View) -> Features:
    asked = set(words(intent.target))
    typing = intent.verb in ("type", "set")
    lone = intent.verb == "type" and rivals == 1
    switching = intent.state is not None and not intent.picks
    secret = bool(_PASSWORD.search(intent.target))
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
        "field_searches": typing and not intent.searches and _searches(control.name) > _searches(intent.said),
        "field_focused": typing and control.focused,
        "field_masked": secret and control.password,
        "field_unmasked": secret and typing and not (control.password or _PASSWORD.search(control.name)),
        "field_tapped": not typing and control.role == "field",
        "passive": control.role == "text",
        "unnamed": not control.name,
        "selected": control.selected,
    }
