"""Evidence for a statement that a model found true, so that code can judge it again with no model."""

from collections.abc import Iterable, Sequence

from taploop.core.steps import Condition, Free, Shown, State, Target, Value
from taploop.language.conditions import ATTRIBUTES
from taploop.language.vocabulary import stem_set
from taploop.language.words import stems
from taploop.screen.view import Control, View
from taploop.verify.judge import WORDS, judge
from taploop.verify.judgement import Evidence
from taploop.verify.rows import titles
from taploop.verify.values import is_on, value_of

_MOST = 4
_GRAMMAR = frozenset(stems(" ".join((*ATTRIBUTES, "was were been shows says set value"))))


def conditions_of(evidence: Iterable[Evidence]) -> list[Condition]:
    """What must hold for a screen to show `evidence` again."""
    return [_condition(item) for item in evidence]


def evidence_for(conditions: Sequence[Condition], view: View) -> tuple[Evidence, ...]:
    """The controls that a yes most plausibly rested on, with their state and value.

    Empty unless every condition has some: evidence for half a statement would pass the other half unseen.
    """
    parts = [_support(condition, view) for condition in conditions]
    found = tuple(dict.fromkeys(item for part in parts for item in part))
    return found if all(parts) and judge(conditions_of(found), view) else ()


def _condition(item: Evidence) -> Condition:
    is_role = item.text in ("error", "keyboard", "dialog", "URL", "title") and (item.state or item.value)
    row = tuple(item.row.split(", ")[:1]) if item.row else ()
    target = Target(item.text, role=item.text.lower() if is_role else "", within=row, exact=True)
    if item.value:
        return Value(target, item.value, "contains" if item.state == "containing" else "=", quoted=True)
    if (item.state or "shown") not in ATTRIBUTES:
        return Free("")
    attribute, holds = ATTRIBUTES[item.state or "shown"]
    return State(target, attribute, holds) if attribute else Shown(target, holds)


def _support(condition: Condition, view: View) -> list[Evidence]:
    if (verdict := judge([condition], view)).holds is not None:
        return list(verdict.evidence) if verdict.holds else []
    said, stateful = set(stems(condition.said)), isinstance(condition, State)
    denied = isinstance(condition, Shown) and not condition.present
    sweeping = stem_set("negations", "sweeping").union(stems("each only none nothing sorted first last"))
    if not stateful and (denied or said & sweeping):
        return []  # No control shows that something is nowhere, or everywhere.
    wanted = said - _GRAMMAR - stem_set("fillers", "widgets", "kinds")
    if isinstance(condition, State) and condition.attribute == "open":
        return [
            Evidence(title.name, "open") for title in titles(view) if wanted.intersection(stems(title.name))
        ]
    left, chosen = set(wanted), list[Control]()
    controls = [c for c in view.controls if c.name and not (c.password or c.guessed)]
    while controls and len(chosen) < _MOST:
        best = max(
            controls,
            key=lambda c: (len(left.intersection(stems(c.own_words))), c.checked is not None, -len(c.name)),
        )
        if left.isdisjoint(stems(best.own_words)):
            break
        chosen.append(best)
        left.difference_update(stems(best.own_words))
    seen = [item for control in chosen for item in _seen(control, view)]
    enough = len(left) * 2 <= len(wanted) and not any(stem[-1].isdigit() for stem in left)
    return seen if enough and (not stateful or any(item.state or item.value for item in seen)) else []


def _seen(control: Control, view: View) -> list[Evidence]:
    on, value = is_on(control, view), value_of(control, view)
    states = [] if on is None else [WORDS["on"][on]]
    states += ["selected"] * control.selected + ["greyed out"] * (not control.enabled)
    seen = [Evidence.of(control, state) for state in states]
    seen += [Evidence.of(control, value=value)] if value and on is None else []
    return seen or [Evidence.of(control, "empty" if control.value == "" else "")]
