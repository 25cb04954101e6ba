"""Why a control that a chooser picked cannot be the one meant. Each reason is empty if it may be."""

from itertools import takewhile

from taploop.core.steps import Step, Target
from taploop.language.vocabulary import is_common, keywords, says, stem_set
from taploop.language.words import occurrences, same, stems, words
from taploop.screen.text import id_words
from taploop.screen.view import Control, View
from taploop.verify import names, rows
from taploop.verify.match import anchors, match, topic, twins_of, within

_KINDS = ("fillers", "widgets", "kinds", "sorts", "nouns")
LIST_LENGTH = 3


def veto(step: Step, control: Control, view: View) -> str:
    target, name = step.target, "" if control.guessed else control.name
    if step.verb != "free" and (named := match(target, view, view.touchable())):
        if any(control.bounds.holds(each.bounds.centre) for each in named):
            return ""
        if any(control.name == each.name for each in named):
            return f"{control} is not the one named"
    # An old dump gives a hint as text.
    prompt = control.guessed and control.role == "field" and control.value
    if names.opposes(target.text, prompt or name) or _is_forbidden(target.text, control):
        return f"{control} says something else"
    verb = next(iter(stems(name)), "")
    unasked = verb in stem_set("on_items") and not (says(step.said, verb, name) or names.polarity(step.said))
    if unasked and not names.rewords(step.said, name):
        return f"the step does not ask for {control}"
    if step.verb == "tap" and control.role == "field" and names.is_command(target.text) and not target.role:
        return f"{control} is a field, not a button"
    return _for_goal(step, control, view) if step.verb == "free" else _for_target(target, control, view)


def conflicts(step: Step, control: Control, view: View) -> str:
    """As `veto`, for any action of a free goal, which may pass other controls on its way."""
    if not (step.command and says(control.name, step.command, step.said)):
        return ""
    if set(stems(control.name)) & stem_set("negations") and not names.polarity(step.said):
        return f"{control} says something else"
    return "" if not control.position or _is_about(step, control, view) else f"{control} is another row's"


def objects_of(step: Step) -> list[tuple[str, ...]]:
    """The readings of what a free goal's verb is done to, each as a row and the sections around it."""
    return [
        each.within for each in step.target.readings if each.within and stems(each.text) == (step.command,)
    ]


def _for_target(target: Target, control: Control, view: View) -> str:
    name, identifier = "" if control.guessed else control.name, id_words(control.resource_id)
    if control.merged and _only_in(control.detail, target, name):
        return f"it is a part of {control}, and the screen does not say where"
    if control.checked is not None and any(map(str.isalpha, name)) and _only_in(control.detail, target, name):
        return f"{control} only mentions it"
    around = " ".join([control.detail, control.context, identifier, *topic(view)])
    mislabelled = names.is_command(target.text) and _only_in(identifier, target, control.own_words)
    if names.qualifies(target.text, name, around, described=not target.named) or (
        words(name) and mislabelled
    ):
        return f"{control} has another name"
    if target.named and _is_other_entry(target, control, view):
        return f"{control} is another entry of the list"
    for row in target.within:
        inside = control in within(row, twins_of(control, view), view) or (target.side and anchors(row, view))
        own = f"{control.own_words} {identifier}"
        if not (inside or all(says(own, key, row) for key in keywords(row, *_KINDS))):
            return f'{control} does not belong to "{row[:60]}"'
    return ""


def _for_goal(step: Step, control: Control, view: View) -> str:
    name, opening = "" if control.guessed else control.name, next(iter(stems(step.said)), "")
    if control.role == "field":
        return f"{control} is a field, and the step gives no text for it"
    if control.role in ("switch", "checkbox") and not (
        opening in stem_set("wishing", "reversals", "negations") or says(name, opening, step.said)
    ):
        return f"the step does not say whether {control} is to be on or off"
    if control.role == "text" and not {"is", "are"}.isdisjoint(words(name)) and not same(name, step.said):
        return f"{control} only says how things are"
    if step.command and names.inflects(step.said.split()[0], name.partition(" ")[0]):
        return f"{control} is a place, not the command"
    if names.swaps_a_word(step.target.text, name):
        return f"{control} says more than the step"
    return "" if _is_about(step, control, view) else f"{control} is for something else"


def _is_other_entry(target: Target, control: Control, view: View) -> bool:
    """Among a list's entries, a related word is a different thing: Pears for Apples, Grandpa for Grandma.

    Only the everyday words of apps, such as Cart and Basket, stand for each other.
    """
    wanted, shown = keywords(target.text), keywords(control.name)
    around = f"{control.own_words} {control.context} {id_words(control.resource_id)}"
    if not (wanted and shown) or any(says(around, key, target.text) for key in wanted):
        return False
    listed = sum(rows.alike(control, other) for other in view.controls) >= LIST_LENGTH
    return listed and not (all(map(is_common, wanted)) and any(map(is_common, shown)))


def _only_in(text: str, target: Target, name: str) -> bool:
    """Whether the target's words are in `text`, and none of them in the control's `name`."""
    unsaid = not any(says(name, key, target.text) for key in keywords(target.text))
    return unsaid and bool(occurrences(target.text, text))


def _is_forbidden(wanted: str, control: Control) -> bool:
    """Of "Don't save" and "Do not tap Save", the first is a button and the second no order to tap one."""
    said, own = words(wanted), keywords(control.name)
    forbids = said[:1] in (("dont",), ("never",)) or said[:2] in (("do", "not"), ("不", "要"))
    shares = not set(keywords(wanted)).isdisjoint(stems(control.name))
    allowed = set(takewhile(lambda stem: stem not in stem_set("exceptions"), stems(wanted)))
    excepted = bool(own) and set(own) <= set(stems(wanted)) - allowed
    ruled_out = (forbids and shares and control.checked is None) or excepted
    return ruled_out and control.role not in ("switch", "checkbox") and not names.polarity(control.name)


def _is_about(step: Step, control: Control, view: View) -> bool:
    """For "Delete Ann": a button that only says Delete must be Ann's, or on a page about her."""
    objects = objects_of(step)
    if not (objects and len(keywords(control.name)) == 1 and says(control.name, step.command, step.said)):
        return True
    row = objects[0][0]
    if not (keys := [key for key in stems(row) if key not in stem_set(*_KINDS)]):
        return True
    # Without an article, an uncommon word is a name even in lower case.
    bare = {"the", "a", "an", "my", "this"}.isdisjoint(words(step.said))
    named = bool(step.particulars) or (bare and not all(map(is_common, keys)))
    found = anchors(row, view)
    worded = control.item is not None and any(other.role == "text" for other in rows.line_of(control, view))
    labelled = worded or any(rows.has_own_label(anchor, control, view) for anchor in found)
    if control.position or (labelled and (named or step.command in stem_set("on_items"))):
        twins, placed = twins_of(control, view), step.target.nth or step.target.place != (None, None)
        return bool(placed) or any(
            all(control in within(row, twins, view) for row in each) for each in objects
        )
    if found:
        return not all(rows.under_later_heading(anchor, control, view) for anchor in found)
    return not (named and names.is_command(control.name))
