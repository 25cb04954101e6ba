"""Whether the actions sent for a step show it to be done, and where a screen contradicts a goal."""

import math
import re
from collections.abc import Iterable, Sequence
from operator import attrgetter

from taploop.core.actions import ActionRecord
from taploop.core.steps import Condition, Shown, State, Step, Value
from taploop.language.vocabulary import keywords, listed, says, stem_set
from taploop.language.words import Words, same, stems
from taploop.screen.text import id_words
from taploop.screen.view import Control, View
from taploop.verify.judge import judge
from taploop.verify.judgement import Evidence
from taploop.verify.presence import error_in
from taploop.verify.quantities import Quantity, quantities
from taploop.verify.rows import titles
from taploop.verify.values import is_on, stated_quantity

ON_THE_WAY = ("scroll", "hide_keyboard", "wait")
"""Actions that only bring a control into view."""
_MESSAGE = 6
"""The most controls that a message brings. More make a new page."""
_SLIDER_SLACK = 5
_HALF_DAY = 12 * 3600


def evidence(step: Step, actions: Sequence[ActionRecord], view: View) -> str | None:
    """What shows the step to be done, as a phrase for the user. None if nothing does."""
    made = [record for record in actions if record.action.kind not in ON_THE_WAY or step.verb == "press"]
    made = [record for record in made if not record.action.unfolds]
    if step.verb in ("scroll", "wait") and not step.expect:
        if step.amount == math.inf and any(s.direction == step.direction for s in view.offered("scroll")):
            return None
        return next((_answered(r) for r in actions if r.action.kind == step.verb and r.changed), None)
    if entries := [record for record in made if record.action.kind in ("type", "set")]:
        asked = [each.value for each in (step, *step.readings)]
        if step.verb == "type" and entries[-1].action.kind == "type" and entries[-1].action.text not in asked:
            return None
        if not (proof := _read_back(entries[-1], view)) or made[-1] is entries[-1]:
            return proof if step.verb not in ("search", "send") else None
    elif step.verb in ("type", "search", "send"):
        return None
    verdict = judge((c for part in step.parts for c in part.expect), view) or judge(step.expect, view)
    if verdict.holds and step.verb != "free":
        return str(verdict)
    refuted = verdict.holds is False and step.verb in ("turn", "select")
    if not made or refuted or contradicted(step.expect, view):
        return None
    if step.verb == "set" and not entries and not _picked(step, made):
        return None
    return _effect(step, made[-1], view)


def touched_by(actions: Sequence[ActionRecord]) -> list[Control]:
    return [r.action.control for r in actions if r.action.control and r.action.kind not in ON_THE_WAY]


def left_undone(step: Step, actions: Sequence[ActionRecord], start: View) -> str:
    """The words of a free goal that no action has answered. `start` is the screen that it began on."""
    touched = touched_by(actions)
    own = " ".join([*map(_words, touched), *(record.action.text or "" for record in actions)])
    # Elsewhere on the screen, a name may be the page's subject. Among twins it is another row's.
    around = " ".join(
        [own, *(c.context for c in touched), *(start.text for c in touched[:1] if not c.position)]
    )
    for words in step.particulars if touched else ():
        if not all(says(own if words.islower() else around, key, step.said) for key in keywords(words)):
            return words
    return step.said.split()[0] if owes_command(step, touched) else ""


def owes_command(step: Step, touched: Sequence[Control]) -> bool:
    """A tap on the note does not archive it. A control that shares no word may say the goal another way."""
    if not step.command or not touched or any(says(_words(c), step.command, step.said) for c in touched):
        return False
    sorts = any(same(r.text, c.name) for r in step.target.readings if r.role == "header" for c in touched)
    if sorts or touched[-1].role == "radio":
        return False
    if listed("screen.yes").names(step.said.split()[0]):  # Any word on a button may mean yes.
        return False
    names_object = any(not set(keywords(step.said)).isdisjoint(stems(_words(c))) for c in touched)
    return names_object or step.command in stem_set("on_items", "commits", "commands")


def commits(record: ActionRecord) -> bool:
    """Whether it saves, sends or the like, so that an error after it means that it failed."""
    action = record.action
    name = action.control.name if action.control and action.kind == "tap" else ""
    verbs = (stem for part in re.split(r" (?:&|and) ", name) for stem in stems(part)[:1])  # "Sign & Send".
    return action.kind == "enter" or not stem_set("commits", "commands", "steps").isdisjoint(verbs)


def new_error(record: ActionRecord) -> str:
    """On a whole new page, only what is marked as an error counts: its prose may speak of any."""
    if not (commits(record) and (effect := record.effect)):
        return ""
    old = {was.name for was, _ in effect.altered if error_in([was])}
    few = len(effect.fresh) <= _MESSAGE or effect.dialog
    found = error_in(
        c for c in effect.fresh if c.name not in old and (few or c.markup.alert or c.markup.invalid)
    )
    if found:
        return found.evidence[0].text
    verb = stems(record.action.control.name)[:1] if record.action.control else ()
    return next((c.name for c in effect.fresh if few and _denies(c, verb)), "")


def _denies(message: Control, verb: Words) -> bool:
    """As "It can't be deleted" does after a tap on Delete. A question only asks for confirmation."""
    said = stems(message.name)
    near = (said[max(0, at - 2) : at] for at, stem in enumerate(said) if (stem,) == verb)
    negated = any(stem_set("negations").intersection(before) for before in near)
    return negated and message.role == "text" and "?" not in message.name


def contradicted(conditions: Iterable[Condition], view: View) -> str | None:
    """How the screen differs in a state, number or unit. It overrules a model, so it errs towards silence."""
    for condition in conditions:
        if seen := _differing(condition, view):
            return f"{seen}, which does not fit: {condition.said}"
    return None


def _words(control: Control) -> str:
    return f"{control.own_words}\n{id_words(control.resource_id)}"


def _answered(record: ActionRecord) -> str | None:
    return f"the screen answered {record.action.label}" if record.changed else None


def _picked(step: Step, made: Sequence[ActionRecord]) -> bool:
    """Whether a tap was on the value itself, and not only on the row that leads to it."""
    value = step.value or ""
    tapped = (record.action.control for record in made if record.action.control)
    return any(all(says(c.own_words, key, value) for key in keywords(value)) for c in tapped)


def _effect(step: Step, last: ActionRecord, view: View) -> str | None:
    action, control = last.action, last.action.control
    if action.kind == "open_app" and action.app:
        return f"{action.text} is in front" if action.app == view.screen.app else None
    wanted = {"long_press": ("long_press",), "tap": ("tap", "open_app", "drag")}
    if action.kind not in wanted.get(step.verb, (action.kind,)) or last.outcome.status == "mismatch":
        return None
    if control and control.checked is not None and action.kind == "tap" and step.verb in ("turn", "select"):
        identity = attrgetter("role", "name", "position")
        if now := [c for c in view.controls if identity(c) == identity(control)]:
            return f"{control} is {step.value}" if is_on(now[0], view) == (step.value == "on") else None
        if step.verb == "turn":
            return None
    if step.verb == "turn" and not (
        control and set(stems(step.said)) - set(stems(step.target.phrase)) <= set(stems(control.name))
    ):
        return None  # With no state to read, only a button such as "Turn on" will do.
    return None if step.verb == "drag" and _only_hovered(last, view) else _answered(last)


def _only_hovered(drag: ActionRecord, view: View) -> bool:
    """What was dragged is where it was, and only the buttons that follow the mouse have come and gone."""
    was, effect = drag.action.control, drag.effect
    if not (was and effect and view.screen.url) or effect.dialog:
        return False
    stays = any((c.name, c.bounds) == (was.name, was.bounds) for c in view.controls)
    told = any(c.role != "button" or was.name in c.own_words for c in effect.appeared)
    return stays and not told and all(a.name == b.name and a.value == b.value for a, b in effect.altered)


def _read_back(record: ActionRecord, view: View) -> str | None:
    status, control, text = record.outcome.status, record.action.control, record.action.text or ""
    if status in ("verified", "reformatted"):
        return "the value read back" + ", reformatted" * (status == "reformatted")
    if control is None or status == "mismatch":
        return None
    if status == "unverifiable" and control.password:
        return "the masked field took the text"
    # The device's reply was lost or says nothing, but the control may show the value now.
    now = (c for c in view.controls if (c.role, c.name) == (control.role, control.name))
    return next((f"{c} shows it" for c in now if text and (c.value or "").split() == text.split()), None)


def _differing(condition: Condition, view: View) -> Evidence | None:
    verdict = judge([condition], view)
    if isinstance(condition, State):
        switches = condition.attribute in ("on", "enabled", "selected")
        return verdict.evidence[0] if switches and verdict.holds is False else None
    if isinstance(condition, Value) and condition.holds and condition.operator in ("=", "contains"):
        stated, subject = stated_quantity(condition.value), set(keywords(condition.target.text))
    elif isinstance(condition, Shown) and condition.present:
        stated, subject = stated_quantity(condition.target.text), set()
    else:
        return None
    if stated is None or verdict.holds:
        return None
    if verdict.holds is False and (seen := verdict.evidence[0]).value:
        figure = stated_quantity(seen.value)
        return seen if figure and stated.met_by(figure) is False and not _near(stated, figure) else None
    figures = [
        (c, figure) for c in view.controls for figure in quantities(c.own_words) if stated.comparable(figure)
    ]
    if any(stated.met_by(figure) is not False for _, figure in figures):
        return None
    topic = " ".join(title.name for title in titles(view))
    for control, figure in figures:
        about = not subject or not subject.isdisjoint(stems(f"{_words(control)} {control.context} {topic}"))
        slipped = figure.readings & _slips(stated) and not _near(stated, figure)
        if about and slipped and control.checked is not False:
            return Evidence(control.name, value=control.value or control.detail)
    return None


def _slips(stated: Quantity) -> set[tuple[str, float]]:
    """The right digits with the wrong unit: 5 seconds for 5 minutes, 7:30 PM for 7:30 AM."""
    times = {("time", (amount + _HALF_DAY) % (2 * _HALF_DAY)) for amount in stated.amounts("time")}
    return times | {("duration", a) for n in stated.amounts("duration") for a in (n * 60, n / 60, n / 3600)}


def _near(stated: Quantity, shown: Quantity) -> bool:
    """A slider lands beside its mark or counts in its own units, and a timer runs on once it is set."""
    if "percent" in shown.kinds:
        return stated.kinds == {"number"} or abs((stated.number or 0) - (shown.number or 0)) <= _SLIDER_SLACK
    ticks = ":" in shown.text or shown.number is None
    return ticks and any(
        want / 2 <= have < want or (have * 60 == want >= 3600)  # 5:00 may be five hours, too.
        for want in stated.amounts("duration")
        for have in shown.amounts("duration")
    )
