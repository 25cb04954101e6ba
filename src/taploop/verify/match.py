"""The one place where words meet controls: for acting, checking, evidence and replay."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches

from taploop.core.steps import Step, Target
from taploop.language.vocabulary import entry, keywords, says, stem_set, word_set
from taploop.language.words import occurrences, same, segments, stems, words
from taploop.screen.survey import survey
from taploop.screen.text import id_name, id_words
from taploop.screen.view import Control, View
from taploop.verify import names, rows

Test = Callable[[Target, Control, View], bool]
_KINDS = ("fillers", "widgets", "kinds", "sorts", "nouns")


def match(target: Target, view: View, among: Iterable[Control] | None = None) -> list[Control]:
    """The controls that have the target's very name, in its row. Several mean that it is ambiguous."""
    tests = [_named] if target.exact else [_named, _also_named, _named_with_row]
    return _first(tests, target, view, among)


def match_partly(target: Target, view: View, among: Iterable[Control] | None = None) -> list[Control]:
    """Those whose name only adds words that do not matter. An exact name elsewhere comes first."""
    return [] if target.exact else _first([_fits], target, view, among)


def veto(step: Step, control: Control, view: View) -> str:
    """Why a chooser's pick cannot be what `step` means. Empty if it may be."""
    target, name = step.target, "" if control.guessed else control.name
    if step.verb != "free" and (named := match(target, view, view.touchable())):
        if any(control.bounds.holds(each.bounds.centre) for each in named):
            return ""
        if any(control.name == each.name for each in named):
            return f"{control} is not the one named"
    if names.opposes(target.text, name) or _is_forbidden(target.text, control):
        return f"{control} says something else"
    verb = next(iter(stems(name)), "")
    if verb in stem_set("on_items") and not says(step.said, verb, name) and not names.polarity(step.said):
        return f"the step does not ask for {control}"
    if step.verb == "free":
        opening = next(iter(stems(step.said)), "")
        if control.role == "field":
            return f"{control} is a field, and the step gives no text for it"
        if control.role in ("switch", "checkbox") and not (
            opening in stem_set("wishing", "reversals", "negations") or says(name, opening, step.said)
        ):
            return f"the step does not say whether {control} is to be on or off"
        if control.role == "text" and not {"is", "are"}.isdisjoint(words(name)) and not same(name, step.said):
            return f"{control} only says how things are"
        if names.swaps_a_word(target.text, name):
            return f"{control} says more than the step"
        return "" if _is_about(step, control, view) else f"{control} is for something else"
    if (
        control.merged
        and set(keywords(target.text)).isdisjoint(stems(name))
        and occurrences(target.text, control.detail)
    ):
        return f"it is a part of {control}, and the screen does not say where"
    around = " ".join([control.detail, control.context, id_words(control.resource_id), *_topic(view)])
    if names.qualifies(target.text, name, around, described=not target.named):
        return f"{control} has another name"
    twins = _twins(control, view)
    for row in target.within:
        inside = control in within(row, twins, view) or (target.side and anchors(row, view))
        if not (
            inside
            or all(
                says(f"{control.own_words} {id_words(control.resource_id)}", key, row)
                for key in keywords(row, *_KINDS)
            )
        ):
            return f'{control} does not belong to "{row[:60]}"'
    return ""


def conflicts(step: Step, control: Control, view: View) -> str:
    """As `veto`, for any action of a free goal, which may pass other controls on its way."""
    if not (step.command and says(control.name, step.command, step.said)):
        return ""
    if set(stems(control.name)) & stem_set("negations") and not names.polarity(step.said):
        return f"{control} says something else"
    return "" if not control.position or _is_about(step, control, view) else f"{control} is another row's"


def anchors(row: str, view: View) -> list[Control]:
    """The controls whose words name a row, a card or a section."""
    texts = [
        (c, [c.name, c.markup.lead, *c.detail.split(", "), c.value or ""])
        for c in view.controls
        if not c.guessed
    ]
    tests: list[Callable[[str, str], bool]] = [
        same,
        lambda wanted, text: any(same(wanted, part) for part in segments(text)),
        lambda wanted, text: any(names.fits(wanted, part) for part in segments(text)),
    ]
    for test in tests:
        for wanted in dict.fromkeys((row, _bare(row, view))):
            if found := [c for c, own in texts if any(text and test(wanted, text) for text in own)]:
                return [control for control in found if _leads_row(control, view)] or found
    return []


def _leads_row(cell: Control, view: View) -> bool:
    """A table's row is named by its first words. Another row may mention the same ones."""
    row = (c for c in view.controls if c.item == cell.item and c.name and not c.guessed)
    return bool(cell.markup.column) and next(row, None) is cell


def _bare(name: str, view: View, nouns: bool = True) -> str:
    """Without the word for its sort: "Milk" for "Milk row", and "12" for "invoice 12"."""
    spare = word_set("widgets", "kinds", *(("sorts", "nouns") if nouns else ())) | {"settings"}
    topic = {stem for title in _topic(view) for stem in stems(title)}
    parts = re.sub(r"^[a-z]+ (?:from|by|with|for|to|about) (?=[A-Z\d])", "", name).split()
    for at in -1, 0:
        if len(parts) > 1 and parts[at].islower() and (parts[at] in spare or set(stems(parts[at])) <= topic):
            parts.pop(at)
    return " ".join(parts).removesuffix("'s").removesuffix("’s")


def _without_sort(target: Target, name: str, view: View) -> str:
    """Only "the Sync note" has a word to spare: "Sync contacts" is not Sync."""
    described = target.phrase.lower().startswith(("the ", "my ", "a ", "an "))
    nouns = described and (not names.is_command(name) or target.text.endswith((" filter", " chip")))
    bare = _bare(target.text, view, nouns and not target.role)
    proper = nouns and bare[:1].isupper() and not names.is_command(target.text)  # "The contact Ann Lee".
    return bare if target.text.startswith(bare) or proper else target.text


def _first(
    tests: Sequence[Test], target: Target, view: View, among: Iterable[Control] | None
) -> list[Control]:
    pool = [c for c in (view.controls if among is None else among) if not target.id or _has_id(c, target.id)]
    for test in tests:
        for reading in (*target.readings, target):
            roles = entry("roles").get(reading.role, {}).get("fits", "").split() or None
            found = [c for c in pool if (not roles or c.role in roles) and test(reading, c, view)]
            if found := _narrowed(reading, found, roles, view):
                return found
    return []


def _has_id(control: Control, id: str) -> bool:
    own = (control.resource_id, id_name(control.resource_id), *control.markup.ids.split())
    return id in own or (not control.guessed and not control.markup.ids and id == control.name)


def _named(target: Target, control: Control, view: View) -> bool:
    if not target.text:
        return bool(target.role or target.id or target.exact) and (control.role != "text" or bool(target.id))
    return same(target.text, control.name) and (target.exact or not control.guessed or target.named)


def _also_named(target: Target, control: Control, view: View) -> bool:
    """By its second line or placeholder, or by a label that names its row too, such as "Delete Milk"."""
    lines = [] if control.checked is not None or control.merged else control.detail.split(", ")
    if (lead := control.markup.lead) and re.fullmatch(r"\s*\d+\+?", control.name.removeprefix(lead)):
        lines.append(lead)  # The rest is a badge.
    lines += [control.markup.column] * (control.checked is not None and bool(target.within))
    lines += entry("screen.crosses").split(", ") * (control.name in ("×", "✕", "✖", "x", "X"))
    in_full = (f"{target.text} {row}" for row in target.within)
    return bool(target.text) and (
        names.also_called(target.text, control.name)
        or any(line and same(target.text, line) for line in lines)
        or any(same(text, control.name) for text in in_full)
    )


def _named_with_row(target: Target, control: Control, view: View) -> bool:
    """The other words name its row or its sort, as in "the Billing city" and "the Groceries note"."""
    said = words(target.text)
    nameless = said and control.checked is not None and _says_nothing(control)
    if nameless and control in within(target.text, _twins(control, view), view):
        return True
    for start, end in (
        [] if control.guessed or not words(control.name) else occurrences(control.name, target.text)
    ):
        if rest := " ".join(said[:start] + said[end:]):
            if same(_without_sort(target, control.name, view), control.name):
                return True
            twins = _twins(control, view)
            headed = len(twins) > 1 or any(anchor.role != control.role for anchor in anchors(rest, view))
            return headed and not (start and said[end:]) and control in within(rest, twins, view)
    return False


def _says_nothing(toggle: Control) -> bool:
    """A switch called "On" or "6:45 AM" is known by its row."""
    lettered = {word for word in words(toggle.name) if ":" not in word}
    return toggle.guessed or lettered <= word_set("unspecific")


def _fits(target: Target, control: Control, view: View) -> bool:
    if control.role == "field" and survey(view.screen).dialog and view.inputs() == [control]:
        # A dialog's title, such as "Set file path", is the caption of its one field.
        captions = (text for title in _topic(view) for text in (title, title.partition(" ")[2]))
        if any(same(target.text, caption) for caption in captions if caption):
            return True
    if control.guessed:  # An id such as contact_email.
        return (
            control.role == "field"
            and bool(target.text)
            and set(keywords(target.text)) <= set(stems(control.name))
        )
    verb, _, rest = control.name.partition(" ")
    switches = control.checked is not None and verb.lower() in ("enable", "allow", "show", "display")
    if names.fits(target.text, control.name) or (switches and same(target.text, rest)):
        return True
    if " " not in target.text or (bare := _without_sort(target, control.name, view)) == target.text:
        return False
    lines = [] if control.merged else control.detail.split(", ")
    return names.fits(bare, control.name) or any(same(bare, line) for line in lines)


def _narrowed(target: Target, found: list[Control], roles: list[str] | None, view: View) -> list[Control]:
    """By row, kind, spelling, order and place, in turn."""
    for row in target.within if found else ():
        found = _beside(row, found, target, view) if target.side else within(row, found, view)
    if target.every:
        return found
    found = _prefer(found, lambda c: c.role != "text")
    found = _prefer(found, lambda c: roles is not None and c.role == roles[0])
    if target.role in ("button", "link"):
        found = _prefer(found, lambda c: c.markup.link == (target.role == "link"))
    if target.nth:
        return found[target.nth - (target.nth > 0) :][:1] if abs(target.nth) <= len(found) else []
    found = _prefer(found, lambda c: c.name == target.text)
    if target.place != (None, None) and len(found) > 1 and target.text:
        gaps = sorted((_gap(c, target, view), at) for at, c in enumerate(found))
        found = [found[gaps[0][1]]] if gaps[1][0] - gaps[0][0] > 0.02 else found
    elif not target.text:
        found = [c for c in found if _gap(c, target, view) < 0.35]
    # A row and the one control in it that bears its name do the same.
    return [
        c for c in found if not any(o is not c and c.path and c.path == o.path[: len(c.path)] for o in found)
    ]


def _gap(control: Control, target: Target, view: View) -> float:
    """How far it lies from the place that the target names, as a share of the screen."""
    axes = zip(target.place, control.bounds.centre, view.screen.size, strict=True)
    return sum(abs(at / size - (side + 1) / 2) for side, at, size in axes if side is not None)


def _prefer(found: list[Control], test: Callable[[Control], bool]) -> list[Control]:
    return [control for control in found if test(control)] or found


def within(row: str, twins: list[Control], view: View) -> list[Control]:
    if set(words(row)) & {"dialog", "popup", "modal"} and not anchors(row, view):
        box = survey(view.screen).dialog
        return [c for c in twins if box and box.holds(c.bounds.centre)]
    inside = {c for anchor in anchors(row, view) for c in rows.owned(anchor, twins, view)}
    inside |= {c for c in twins if c.markup.column and same(c.markup.column, _bare(row, view))}
    return [
        c for c in twins if c in inside or (names.is_command(c.name) and same(row, c.name.partition(" ")[2]))
    ]


def _beside(row: str, twins: list[Control], target: Target, view: View) -> list[Control]:
    """The nearest on the side that was named."""
    axis, sign = target.side in ("up", "down"), 1 if target.side in ("down", "right") else -1
    pairs = [(a, c) for a in anchors(row, view) for c in twins if axis or rows.level(a, c)]
    gaps = {c: gap for a, c in pairs if (gap := sign * (c.bounds.centre[axis] - a.bounds.centre[axis])) > 0}
    nearest = [c for c, gap in gaps.items() if gap == min(gaps.values())]
    return [c for c in nearest if target.side != "down" or c in within(row, twins, view)]


def _twins(control: Control, view: View) -> list[Control]:
    return [c for c in view.controls if (c.role, c.name) == (control.role, control.name)] or [control]


def _topic(view: View) -> list[str]:
    return [title.name for title in rows.titles(view)]


def _is_forbidden(wanted: str, control: Control) -> bool:
    """Of "Don't save" and "Do not tap Save", the first is a button and the second no order to tap one."""
    forbids = words(wanted)[:1] in (("dont",), ("never",)) or words(wanted)[:2] in (
        ("do", "not"),
        ("不", "要"),
    )
    shares = not set(keywords(wanted)).isdisjoint(stems(control.name))
    return forbids and shares and control.checked is None and not names.polarity(control.name)


def _is_about(step: Step, control: Control, view: View) -> bool:
    """For "Delete Ann": a button that only says Delete must be Ann's, or on a page about her."""
    row = next((reading.within[0] for reading in step.target.readings[-1:] if reading.within), "")
    if not (
        step.command
        and row
        and len(keywords(control.name)) == 1
        and says(control.name, step.command, step.said)
    ):
        return True
    keys = [key for key in stems(row) if key not in stem_set(*_KINDS)]
    if not keys or not (step.particulars or control.position or step.command in stem_set("on_items")):
        return True
    worded = control.item is not None and any(other.role == "text" for other in rows.line_of(control, view))
    labelled = worded or any(rows.has_own_label(anchor, control, view) for anchor in anchors(row, view))
    if control.position or labelled:
        return step.target.located or control in within(row, _twins(control, view), view)
    return bool(anchors(row, view)) or not (step.particulars and names.is_command(control.name))


def nearest(target: Target, among: Iterable[Control]) -> list[Control]:
    """The few controls whose names are most like the target's, for a refusal to mention."""
    named = {control.name[:80].casefold(): control for control in among if control.name}
    return [named[name] for name in get_close_matches(target.text[:80].casefold(), named, 3, 0.4)]
