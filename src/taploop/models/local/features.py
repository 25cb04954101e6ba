"""The numbers that say how well each control fits a step. Look-alikes are left to the matcher's veto."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from taploop.core.steps import ENTERING, Step
from taploop.language.encoder import fits
from taploop.language.vocabulary import entry, says, stem_set
from taploop.language.words import is_unspaced, stems
from taploop.models.local import wording
from taploop.models.local.geometry import Features, add_order, add_place, usual_name
from taploop.models.local.phrases import phrase
from taploop.screen.text import id_words
from taploop.screen.view import Control, View
from taploop.verify.match import topic, within
from taploop.verify.names import lacks_literal, opposes

ENCODED = 40
"""Only this many controls, those closest in words, are encoded: it bounds the time of a decision."""
UNFIT = -8.0
"""Log odds below this say no more."""
_COMMANDS = stem_set("on_items", "commits", "commands")
_IDLE = stem_set("fillers", "widgets", "kinds", "sorts")
_TYPING = ("type", "set")
_PASSWORD = re.compile(r"password|passcode|密码|パスワード", re.IGNORECASE)


def describe(step: Step, controls: Sequence[Control], view: View) -> list[Features]:
    """A row for each control, and a last one for "none of these"."""
    target, words = step.target, _Words(step, controls, view)
    rows = [words.features(control) | _kind(step, control, view) for control in controls]
    if words.target.keys:
        _add_meaning(rows, step, controls, view)
    roles = entry("roles").get(target.role, {}).get("fits", "").split()
    of_role = [i for i, c in enumerate(controls) if c.role in roles[:1] and step.verb not in _TYPING]
    for i, row in enumerate(rows) if of_role else ():
        row |= {"sole_role": of_role == [i], "other_role": i not in of_role}
    add_place(rows, target, controls, view)
    if target.nth:
        add_order(rows, target.nth, controls, of_role)
    for row_name in target.within[:1]:
        for row, control in zip(rows, controls, strict=True):
            row["in_row"] = control in within(row_name, [c for c in controls if c.name == control.name], view)
    wordless = not words.target.keys and target.located
    return [*rows, {"none": 1.0, "none_typed": step.verb != "free", "none_wordless": wordless}]


class _Words:
    """A step's words, cut up once for all the controls that compete for it."""

    def __init__(self, step: Step, controls: Sequence[Control], view: View) -> None:
        self.step, whole = step, phrase(step.target.phrase)
        self.title = " ".join(topic(view))
        self.rows = [phrase(row).keys for row in step.target.within]
        self.counts = Counter(stem for control in controls for stem in set(phrase(control.own_words).stems))
        # The words for a kind or a look count only where a control is called by them.
        idle = _IDLE | (stem_set("looks") if step.target.located or step.target.role else frozenset())
        keys = tuple(key for key in whole.keys if key not in idle or self.counts[key])
        self.target = replace(whole, keys=keys or (() if step.target.located else whole.keys))

    def features(self, control: Control) -> Features:
        step, target, name = self.step, self.target, phrase(control.name)
        own = phrase(
            f"{control.name[:80]} {id_words(control.resource_id)} {control.detail} {control.value or ''}"
        )
        in_name, named = target.share_in(name, self._rarity), name.share_in(target)
        strict = step.target.named or step.verb in ENTERING
        beside = step.target.side in ("up", "down") or bool(target.keys and not target.share_in(own))
        commands = bool(step.command) and says(control.name, step.command, step.said)
        uncaptioned = control.guessed or not name.stems
        return {
            "both_ways": in_name * named,
            "in_own": target.share_in(own, self._rarity),
            "unspaced_named": is_unspaced(control.name) * named,
            "renamed": strict and bool(control.name) and not in_name and target.share_in(own) < 1,
            "verb_alone": commands and len(name.keys) == 1,
            "object_only": step.command in _COMMANDS and named == 1 and not commands,
            "caption": uncaptioned and phrase(control.context.partition(", ")[0]).keys == target.keys != (),
            "twin_row": bool(control.position) and phrase(step.said).share_in(phrase(control.context)),
            "opposite": control.checked is None and opposes(step.said, control.name),
            "literal_missing": lacks_literal(
                step.target.phrase, f"{control.own_words} {control.context} {self.title}"
            ),
            "landmark": beside and bool(name.keys) and name.keys in self.rows and control.checked is None,
            "mere_text": control.role == "text" and name.keys != target.keys,
        }

    def _rarity(self, stem: str) -> float:
        return float(self.counts[stem] ** -0.5) if self.counts[stem] else 0.7


def _kind(step: Step, control: Control, view: View) -> Features:
    typing, secret = step.verb in _TYPING, bool(_PASSWORD.search(step.target.phrase))
    small = max(control.bounds.width, control.bounds.height) < min(view.screen.size) / 4
    return {
        "icon": small and not set(stems("icon symbol arrow logo 图标")).isdisjoint(stems(step.target.phrase)),
        "stateless": step.verb == "turn" and control.checked is None,
        "field_unnamed": typing and control.role != "button" and (control.guessed or not control.name),
        "field_unasked": step.verb == "free" and control.role == "field",
        "field_masked": secret and control.password,
        "field_unmasked": secret and typing and not (control.password or _PASSWORD.search(control.name)),
        "unnamed": not control.name,
        "selected": control.selected,
    }


def _add_meaning(rows: list[Features], step: Step, controls: Sequence[Control], view: View) -> None:
    """A control with no words may be known by its place or its caption, which can only count for it."""
    order = sorted(
        range(len(rows)), key=lambda i: (-rows[i]["in_own"], rows[i]["mere_text"], len(controls[i].name))
    )
    texts: dict[tuple[int, str], str] = {}
    for at in order[:ENCODED]:
        control = controls[at]
        if control.name:
            texts[at, "fit"] = wording.of_control(control)
        if control.guessed or not control.name:
            texts[at, "fit_of_place"] = usual_name(control, view)
            texts[at, "fit_of_caption"] = control.context.partition(", ")[0][:40]
    odds = fits(wording.of_step(step), filter(None, texts.values()))
    for at, row in enumerate(rows):
        row["fit"] = max(UNFIT, odds.get(texts.get((at, "fit"), ""), UNFIT)) if controls[at].name else UNFIT
        for name in "fit_of_place", "fit_of_caption":
            row[name] = max(0.0, odds.get(texts.get((at, name), ""), UNFIT) - max(row["fit"], -2))
