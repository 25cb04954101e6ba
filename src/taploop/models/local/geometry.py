"""The features that come from where a control lies: its place and its order."""

import math
from collections import defaultdict
from collections.abc import Sequence

from taploop.core.steps import Target
from taploop.screen.tree import NO_MARKUP
from taploop.screen.view import Control, View

Features = dict[str, float]
# Where apps keep an icon that often has no words: left, top, right and bottom, as shares of the screen.
_HABITS = {
    "back or menu": (0.0, 0.0, 0.16, 0.14),
    "More options": (0.86, 0.0, 1.0, 0.14),
    "Add": (0.72, 0.74, 1.0, 0.96),
}


def usual_name(control: Control, view: View) -> str:
    x, y = _centre(control, view)
    names = (name for name, (a, b, c, d) in _HABITS.items() if a <= x <= c and b <= y <= d)
    return next(names, "") if control.bounds.width < view.screen.size[0] / 4 else ""


def _centre(control: Control, view: View) -> list[float]:
    return [at / max(1, length) for at, length in zip(control.bounds.centre, view.screen.size, strict=True)]


def add_place(rows: list[Features], target: Target, controls: Sequence[Control], view: View) -> None:
    for row, control in zip(rows, controls, strict=True):
        sides = zip(target.place, _centre(control, view), strict=True)
        row["place_gap"] = sum(abs(at - (side + 1) / 2) for side, at in sides if side is not None)
    if target.place != (None, None):
        rivals = [rows[i] for i in _fitting(rows)] or rows
        least = min(row["place_gap"] for row in rivals)
        for row in rivals if least < 0.4 else ():
            row["best_place"] = math.exp(25 * (least - row["place_gap"]))


def add_order(rows: list[Features], nth: int, controls: Sequence[Control], of_role: list[int]) -> None:
    """Mark the nth of the controls that the words fit, or else the nth of the screen's main list."""
    able = [
        i for i, row in enumerate(rows) if not row["stateless"] and controls[i].role not in ("text", "tab")
    ]
    fitting = sorted(set(_fitting(rows)) & set(of_role or able))
    peers = _peers(fitting, controls) or _peers(of_role, controls)
    name, peers = ("nth", peers) if peers else ("nth_of_list", _peers(able, controls))
    peers.sort(key=lambda i: (controls[i].bounds.centre[1] // 24, controls[i].bounds.left))
    for i, row in enumerate(rows):
        # "The first contact" is never the tab or the heading that says Contacts.
        row |= {"not_nth": bool(peers), "heads_list": i not in peers and i not in able}
    if abs(nth) <= len(peers):
        rows[peers[nth - (nth > 0)]] |= {name: 1.0, "not_nth": 0.0}


def _fitting(rows: list[Features]) -> list[int]:
    """The controls that the words fit about equally well."""
    best, fittest = (max(row.get(name, -math.inf) for row in rows) for name in ("in_own", "fit"))
    sharing = [i for i, row in enumerate(rows) if row["in_own"] >= max(0.3, best - 0.2)]
    return sharing or [i for i, row in enumerate(rows) if row.get("fit", -math.inf) >= max(0, fittest - 2)]


def _peers(among: list[int], controls: Sequence[Control]) -> list[int]:
    """The group of like controls that covers most of the screen."""
    groups = defaultdict(list)
    for i in among:
        groups[controls[i].role, controls[i].resource_id, _shape(controls[i])].append(i)
    repeated = [group for group in groups.values() if len(group) > 1]
    if not repeated and len({controls[i].role for i in among}) == 1 < len(among):
        return list(among)
    return max(repeated, key=lambda group: sum(controls[i].bounds.area for i in group), default=[])


def _shape(control: Control) -> object:
    """A page's list items are as wide as their words, so their list says which are alike."""
    if control.item in control.path and control.markup is not NO_MARKUP:
        return control.path[: control.path.index(control.item)], control.bounds.left
    return control.bounds.width // 48
