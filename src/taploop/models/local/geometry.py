"""The features that come from where a control lies: its place, its order and its neighbours."""

import math
from collections import defaultdict
from collections.abc import Sequence

from taploop.core.steps import Step
from taploop.models.local.matching import Features, Phrase, own_words, phrase
from taploop.screen.tree import Direction, Rect
from taploop.screen.view import Control, View

MAX_ANCHORS = 12
# Where apps keep an icon that often has no words: left, top, right and bottom, as shares of the screen.
_HABITS = (
    ("back close drawer", (0.0, 0.0, 0.16, 0.14)),
    ("overflow close", (0.86, 0.0, 1.0, 0.14)),
    ("add", (0.72, 0.74, 1.0, 0.96)),
)


def add_place(rows: list[Features], step: Step, controls: Sequence[Control], view: View) -> None:
    width, height = (max(1, length) for length in view.screen.size)
    wanted = phrase(step.target.phrase).meanings
    homes = [area for names, area in _HABITS if wanted & phrase(names).meanings]
    gaps = []
    for row, control in zip(rows, controls, strict=True):
        x, y = control.bounds.centre[0] / width, control.bounds.centre[1] / height
        if control.bounds.width < width / 4 and any(a <= x <= c and b <= y <= d for a, b, c, d in homes):
            row["usual_place" if control.name else "usual_place_unnamed"] = 1.0
        off = [
            abs(at - (side + 1) / 2)
            for side, at in zip(step.target.place, (x, y), strict=True)
            if side is not None
        ]
        if off:
            row |= {"place_gap": sum(off), "in_place": max(off) < 0.25}
            row["in_place_unrelated"] = row["in_place"] and _unrelated(row)
            gaps.append(sum(off))
    if gaps:
        rivals = _fitting(rows) or range(len(rows))
        name = "in_corner" if None not in step.target.place else "best_place"
        least = min(gaps[i] for i in rivals)
        for i in rivals:
            rows[i][name] = math.exp(25 * (least - gaps[i])) if least < 0.4 else 0.0


def add_order(rows: list[Features], step: Step, controls: Sequence[Control]) -> None:
    """Mark the nth of the controls that the words fit, or else the nth of the screen's main list."""
    if not step.target.nth:
        return
    able = [
        i for i, row in enumerate(rows) if not (row["stateless"] or row["passive"] or row.get("off_side"))
    ]
    of_role = [i for i in able if rows[i]["role"]]
    fitting = sorted(set(_fitting(rows)) & set(of_role or (i for i in able if controls[i].role != "tab")))
    name, peers = "nth", _peers(fitting, controls) or _peers(of_role, controls)
    if not peers:
        name, peers = "nth_of_list", _peers(able, controls)
    peers.sort(key=lambda i: (controls[i].bounds.centre[1] // 24, controls[i].bounds.left))
    at = step.target.nth - 1 if step.target.nth > 0 else len(peers) + step.target.nth
    for i, (row, control) in enumerate(zip(rows, controls, strict=True)):
        # "The first contact" is never the tab or the heading that says Contacts.
        heads_list = i not in peers and (control.role in ("tab", "text") or control.selected)
        row |= {"not_nth": bool(peers), "heads_list": heads_list}
    if 0 <= at < len(peers):
        rows[peers[at]] |= {name: 1.0, "not_nth": 0.0}


def add_neighbour(rows: list[Features], step: Step, controls: Sequence[Control], view: View) -> None:
    """For "the gear next to Wi-Fi": how close each control is to Wi-Fi, on the side that was named."""
    if not step.target.within:
        return
    near, height = phrase(" ".join(step.target.within)), max(1, view.screen.size[1])
    fits = [near.loose_share_in(own_words(c)) + phrase(c.name).share_in(near) / 4 for c in view.controls]
    best = max(fits, default=0.0)
    anchors = [c for c, fit in zip(view.controls, fits, strict=True) if fit == best >= 0.6][:MAX_ANCHORS]
    gaps = []
    for row, control in zip(rows, controls, strict=True):
        beside = [
            a.bounds for a in anchors if a != control and _lies(control.bounds, step.target.side, a.bounds)
        ]
        gaps.append(
            min((_gap(control.bounds, a, step.target.side) / height for a in beside), default=math.inf)
        )
        row["near_words"] = near.loose_share_in(phrase(control.context))
        row["is_anchor"] = control in anchors
        row["anchor_has_role"] = control in anchors and row["role"]
        row["off_side"] = bool(anchors) and not beside and control not in anchors
        row["anchor_missing"] = not anchors
    rivals = _fitting(rows) or range(len(rows))
    least = min((gaps[i] for i in rivals), default=math.inf)
    for i in rivals if least < 0.25 else ():
        rows[i]["nearest"] = math.exp(60 * (least - gaps[i]))


def add_row(rows: list[Features], target: Phrase, controls: Sequence[Control], view: View) -> None:
    """For "delete Alice": whether the words that a twin lacks stand on its line."""
    holders = defaultdict(list)
    for other in view.controls:
        for key in set(target.keys).intersection(own_words(other).words):
            holders[key].append(other.bounds)
    height = max(1, view.screen.size[1])
    for row, control in zip(rows, controls, strict=True):
        if row["other_row"] and not all(key in holders or key in target.senses for key in target.keys):
            continue  # The row that is meant does not show.
        if control.position and (fit := max(row["named"], row["head"], row["verb"], row["stateful"])):
            lacking = [key for key in target.keys if key in holders and not own_words(control).holds(key)]
            gaps = [
                min(_gap(control.bounds, at, None) for at in holders[key][:MAX_ANCHORS]) for key in lacking
            ]
            closeness = sum(math.exp(-20 * gap / height) for gap in gaps) / max(1, len(gaps))
            row["twin_row"] = fit * closeness


def _unrelated(row: Features) -> bool:
    """The control has a name, and it has nothing to do with the target's."""
    return "similar" in row and max(row["similar"], row["in_own"]) < 0.3


def _fitting(rows: list[Features]) -> list[int]:
    """The controls that the words fit about equally well."""
    best = max((row["in_own"] for row in rows), default=0.0)
    return [i for i, row in enumerate(rows) if row["in_own"] >= max(0.3, best - 0.2)]


def _peers(among: list[int], controls: Sequence[Control]) -> list[int]:
    """The group of like controls that covers most of the screen."""
    groups = defaultdict(list)
    for i in among:
        control = controls[i]
        groups[control.role, control.resource_id, control.bounds.width // 48].append(i)
    repeated = [group for group in groups.values() if len(group) > 1]
    if not repeated and len({controls[i].role for i in among}) == 1 < len(among):
        return list(among)
    return max(repeated, key=lambda group: sum(controls[i].bounds.area for i in group), default=[])


def _lies(rect: Rect, side: Direction | None, anchor: Rect) -> bool:
    (x, y), anchor_x = rect.centre, anchor.centre[0]
    sides = {"left": x < anchor_x, "right": x > anchor_x, "up": y < anchor.top, "down": y > anchor.bottom}
    return side is None or sides[side]


def _gap(a: Rect, b: Rect, side: Direction | None) -> float:
    """Things on one line are close however wide the screen is, unless one is said to be over the other."""
    across = max(0, a.left - b.right, b.left - a.right)
    if side in ("up", "down"):
        return max(0, a.top - b.bottom, b.top - a.bottom) + across + abs(a.centre[0] - b.centre[0]) / 20
    return abs(a.centre[1] - b.centre[1]) + across / 8
