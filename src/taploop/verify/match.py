"""The one place where words meet controls: for acting, checking, evidence and replay."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import TypeVar

from taploop.core.steps import Target
from taploop.language.vocabulary import entry, keywords, stem_set, word_set
from taploop.language.words import occurrences, same, stems, words
from taploop.screen.containers import containers
from taploop.screen.survey import survey
from taploop.screen.text import id_name
from taploop.screen.view import Control, View
from taploop.verify import names, rows

T = TypeVar("T")
Test = Callable[[Target, Control, View], bool]
_CROSSES = frozenset("×✕✖✗✘⨯╳⊗ⓧ❌xX")
_TITLE = 3
"""So many words at the start of a row are a title, even if they read as a command."""


def match(target: Target, view: View, among: Iterable[Control] | None = None) -> list[Control]:
    """The controls that have the target's very name, in its row. Several mean that it is ambiguous."""
    if target.pointed:
        return _again(target.pointed, list(view.controls if among is None else among), view)
    tests = [_named, _holds_words] if target.exact else [_named, _also_named, _named_with_row]
    # A row's second line is one of its names, unless only the very name will do.
    pool = view.controls if among is None else among
    likely = (c for c in pool if not c.spare or (c.whole and not target.exact))
    return _first(tests, target, view, likely)


def match_partly(target: Target, view: View, among: Iterable[Control] | None = None) -> list[Control]:
    """Those whose name only adds words that do not matter, or else the spare ones of that name.

    An exact name elsewhere comes first.
    """
    pool = list(view.controls if among is None else among)
    tests = [] if target.exact else [_fits, _holds_guess]
    fitting = _first(tests, target, view, (c for c in pool if not c.spare))
    return fitting or _first([_named, _holds_words], target, view, (c for c in pool if c.spare))


def match_best(target: Target, view: View, among: Sequence[Control] | None = None) -> list[Control]:
    """By the very name, or else partly."""
    return match(target, view, among) or match_partly(target, view, among)


def counted_to(nth: int, found: list[T]) -> list[T]:
    """The one that an order names, if there are so many. All of them where none is named."""
    if not nth:
        return found
    return [found[nth - 1 if nth > 0 else nth]] if abs(nth) <= len(found) else []


def inside(target: Target, view: View, among: Iterable[Control]) -> list[Control]:
    """Those that lie in the container that the target names, if any. A control lies where its name does."""
    parts = {c for each in containers(target.inside, view) for c in each}
    parts |= {c.whole for c in parts if c.whole and c.name == c.whole.name}
    return [c for c in among if not target.inside or c in parts or c.whole in parts]


def placed(target: Target, found: list[list[Control]], view: View) -> list[list[Control]]:
    """The groups in the target's container or row. No row is known for a drawing, which is left empty."""
    found = [each for each in found if inside(target, view, each) == each]
    for row in target.within:
        wholes = [[c.whole or c for c in each if (c.whole or c) in view.controls] for each in found]
        owned = set(within(row, [*dict.fromkeys(c for each in wholes for c in each)], view))
        found = [f if w else [] for f, w in zip(found, wholes, strict=True) if not w or owned & {*w}]
    return found


def anchors(row: str, view: View) -> list[Control]:
    """The controls whose words name a row, a card or a section."""
    texts = [
        (c, [c.name, c.markup.lead, *c.detail.split(", "), c.value or ""])
        for c in view.controls
        if not c.guessed
    ]
    tests: list[Callable[[str, str], bool]] = [
        same,
        lambda wanted, text: any(same(wanted, part) for part in names.parts(text)),
        lambda wanted, text: any(names.fits(wanted, part) for part in names.parts(text)),
    ]
    for test in tests:
        for wanted in dict.fromkeys((row, _bare(row, view))):
            if found := [c for c, own in texts if any(text and test(wanted, text) for text in own)]:
                return _in_own_column(found, row if wanted != row else "", view)
    return []


def _in_own_column(found: list[Control], row: str, view: View) -> list[Control]:
    """A table's row is named by its first cell, or for "order 12" by the cell under Order."""
    headers = {c.markup.column for c in view.controls if occurrences(c.markup.column, row)}
    if headers:
        return [cell for cell in found if cell.markup.column in headers or not cell.markup.column]
    return [cell for cell in found if _leads_row(cell, view)] or found


def _leads_row(cell: Control, view: View) -> bool:
    row = (c for c in view.controls if c.item == cell.item and c.name and not c.guessed)
    return bool(cell.markup.column) and next(row, None) is cell


def _bare(name: str, view: View, nouns: bool = True) -> str:
    """Without the word for its sort: "Milk" for "Milk row", and "12" for "invoice 12"."""
    spare = word_set("widgets", "kinds", *(("sorts", "nouns") if nouns else ())) | {"settings", "one"}
    titled = rows.title_stems(view)
    parts = re.sub(r"^[a-z]+ (?:from|by|with|for|to|about) (?=[A-Z\d])", "", name).split()
    for at in -1, 0:
        if len(parts) > 1 and parts[at].islower() and (parts[at] in spare or set(stems(parts[at])) <= titled):
            parts.pop(at)
    return " ".join(parts).removesuffix("'s").removesuffix("’s")


def _without_sort(target: Target, name: str, view: View) -> str:
    """Only "the Sync note" has a word to spare: "Sync contacts" is not Sync."""
    described = target.phrase.lower().startswith(("the ", "my ", "a ", "an "))
    nouns = described and (not names.is_command(name) or target.text.endswith((" filter", " chip")))
    bare = _bare(target.text, view, nouns and not target.role)
    proper = nouns and bare[:1].isupper() and not names.is_command(target.text)  # "The contact Ann Lee".
    return bare if target.text.startswith(bare) or proper else target.text


def _first(tests: Sequence[Test], target: Target, view: View, among: Iterable[Control]) -> list[Control]:
    pool = [c for c in inside(target, view, among) if not target.id or _has_id(c, target.id)]
    for test in tests:
        for reading in (*target.readings, target):
            roles = entry("roles").get(reading.role, {}).get("fits", "").split() or None
            found = [c for c in pool if (not roles or c.role in roles) and test(reading, c, view)]
            if found := _narrowed(reading, found, roles, view):
                return found
    return []


def _again(was: Control, pool: list[Control], view: View) -> list[Control]:
    """A control of an earlier read. A twin must still be in its row, or with no row in its place."""
    if was in view.controls:
        return [control for control in pool if control == was]
    found = [c for c in view.controls if (c.name, c.resource_id) == (was.name, was.resource_id)]
    found = _prefer(_prefer(found, lambda c: c.role == was.role), lambda c: c.markup.ids == was.markup.ids)
    if was.position or len(found) > 1:
        found = [c for c in found if (c.context, c.detail) == (was.context, was.detail)]
    if len(found) > 1 or (was.position and not (was.context or was.detail)):
        found = [c for c in found if (c.bounds, c.position) == (was.bounds, was.position)]
    return [control for control in found if control in pool]


def _has_id(control: Control, id: str) -> bool:
    own = (control.resource_id, id_name(control.resource_id), *control.markup.ids.split())
    return id in own or (not control.guessed and not control.markup.ids and id == control.name)


def _named(target: Target, control: Control, view: View) -> bool:
    if not target.text:
        return bool(target.role or target.id or target.exact) and (control.role != "text" or bool(target.id))
    if control.markup.popup and control.detail and same(target.text, control.detail):
        return target.exact  # A read-only input goes by its value, and its label comes second.
    return same(target.text, control.name) and (target.exact or not control.guessed or target.named)


def _holds_words(target: Target, control: Control, view: View) -> bool:
    """A typed step's `contains`. "Don't save" does not hold Save."""
    holds = target.partial and not control.guessed and bool(occurrences(target.text, control.name))
    return holds and not names.opposes(target.text, control.name)


def _also_named(target: Target, control: Control, view: View) -> bool:
    """By its second line or placeholder, or by a label that names its row too, such as "Delete Milk"."""
    lines = [] if control.checked is not None or control.merged else control.detail.split(", ")
    if (lead := control.markup.lead) and re.fullmatch(r"\s*\d+\+?", control.name.removeprefix(lead)):
        lines.append(lead)  # The rest is a badge.
    lines += [control.markup.column] * (control.checked is not None and bool(target.within))
    lines += entry("screen.crosses").split(", ") * (control.name in _CROSSES)
    in_full = (f"{target.text}{link} {row}" for row in target.within for link in ("", " for"))
    return bool(target.text) and (
        names.also_called(target.text, control.name)
        or any(line and same(target.text, line) for line in lines)
        or any(same(text, control.name) for text in in_full)
    )


def _named_with_row(target: Target, control: Control, view: View) -> bool:
    """The other words name its row or its sort, as in "the Billing city" and "the Groceries note"."""
    said = words(target.text)
    nameless = said and control.checked is not None and _says_nothing(control)
    if nameless and control in within(target.text, twins_of(control, view), view):
        return True
    if control.guessed or not words(control.name):
        return False
    for start, end in occurrences(control.name, target.text):
        if rest := " ".join(said[:start] + said[end:]):
            if same(_without_sort(target, control.name, view), control.name):
                return True
            twins = twins_of(control, view)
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
        captions = (text for title in topic(view) for text in (title, title.partition(" ")[2]))
        if any(same(target.text, caption) for caption in captions if caption):
            return True
    if control.guessed:  # An id such as contact_email.
        in_id = set(keywords(target.text)) <= set(stems(control.name))
        return control.role == "field" and bool(target.text) and in_id
    verb, _, rest = control.name.partition(" ")
    switches = control.checked is not None and verb.lower() in ("enable", "allow", "show", "display")
    if names.fits(target.text, control.name) or (switches and same(target.text, rest)):
        return True
    if " " not in target.text or (bare := _without_sort(target, control.name, view)) == target.text:
        return False
    lines = [] if control.merged else control.detail.split(", ")
    return names.fits(bare, control.name) or any(same(bare, line) for line in lines)


def _holds_guess(target: Target, control: Control, view: View) -> bool:
    """The name holds a planner's guess, as "Category name" does Name. A command may only add its object."""
    wanted, own = set(stems(target.text)), set(stems(control.name))
    if not (target.guess and wanted and wanted <= own) or names.opposes(target.text, control.name):
        return False
    is_row, brief = control.item is not None or bool(control.detail), len(own - wanted) < _TITLE
    if is_row and len(wanted) >= _TITLE and control.name.casefold().startswith(target.text.casefold()):
        return True
    if control.role == "text":
        return (brief and control.markup.label) or ((brief or is_row) and len(wanted) > 1)
    if control.role != "button" or not (names.is_command(target.text) or names.is_command(control.name)):
        return control.role != "button" or brief or bool(control.detail) or (is_row and len(wanted) > 1)
    objects = set(stems(" ".join((target.guess, *topic(view))))) - set(stems(entry("request.everything")))
    return names.is_command(target.text) and own - wanted <= objects | stem_set("fillers")


def _guessed_row(row: str, twins: list[Control], view: View) -> list[Control]:
    """A planner's guess at a row may be a part of its words, or the title of the dialog that is open."""
    wanted = set(stems(row)).difference(*(stems(twin.name) for twin in twins[:1])) or set(stems(row))
    if survey(view.screen).dialog and any(wanted <= set(stems(title)) for title in topic(view)):
        return twins
    holders = (c for c in view.controls if wanted and wanted <= set(stems(c.own_words)))
    inside = {twin for holder in holders for twin in rows.owned(holder, twins, view)}
    return [twin for twin in twins if twin in inside]


def _narrowed(target: Target, found: list[Control], roles: list[str] | None, view: View) -> list[Control]:
    """By row, kind, spelling, order and place, in turn."""
    for row in target.within if found else ():
        inside = _beside(row, found, target, view) if target.side else within(row, found, view)
        found = _guessed_row(row, found, view) if target.guess and not anchors(row, view) else inside
    if target.every:
        return found
    found = _prefer(found, lambda c: c.role != "text")
    found = _prefer(found, lambda c: roles is not None and c.role == roles[0])
    if target.role in ("button", "link"):
        found = _prefer(found, lambda c: c.markup.link == (target.role == "link"))
    if target.nth:
        return counted_to(target.nth, found)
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
    if row in ("table", "form") and not anchors(row, view):
        return [c for c in twins if (c.markup.column if row == "table" else c.markup.form)]
    bare = _bare(row, view)
    inside = {c for anchor in anchors(row, view) for c in rows.owned(anchor, twins, view)}
    cells = [
        (c, at) for c in twins for at, cell in enumerate(c.markup.cells.splitlines()) if same(cell, bare)
    ]
    inside |= {c for c, at in cells if at == min(at for _, at in cells)}

    def names_row(control: Control) -> bool:
        name, column = control.name, control.markup.column
        return (
            bool(column and same(column, bare))
            or (" for " in name and same(row, name.partition(" for ")[2]))
            or (names.is_command(name) and same(row, name.partition(" ")[2]))
        )

    return [control for control in twins if control in inside or names_row(control)]


def _beside(row: str, twins: list[Control], target: Target, view: View) -> list[Control]:
    """The nearest on the side that was named."""
    axis, sign = target.side in ("up", "down"), 1 if target.side in ("down", "right") else -1
    pairs = [(a, c) for a in anchors(row, view) for c in twins if axis or rows.level(a, c)]
    gaps = {c: gap for a, c in pairs if (gap := sign * (c.bounds.centre[axis] - a.bounds.centre[axis])) > 0}
    nearest = [c for c, gap in gaps.items() if gap == min(gaps.values())]
    return [c for c in nearest if target.side != "down" or c in within(row, twins, view)]


def twins_of(control: Control, view: View) -> list[Control]:
    return [c for c in view.controls if (c.role, c.name) == (control.role, control.name)] or [control]


def topic(view: View) -> list[str]:
    return [title.name for title in rows.titles(view)]


def nearest(target: Target, among: Iterable[Control]) -> list[Control]:
    """The few controls whose names are most like the target's, for a refusal to mention."""
    named = {control.name[:80].casefold(): control for control in among if control.name}
    return [named[name] for name in get_close_matches(target.text[:80].casefold(), named, 3, 0.4)]
