"""A widget as a person sees it: the controls that belong to one caption, and what they show together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from taploop.core.steps import Target
from taploop.language.vocabulary import entry, fold, listed
from taploop.language.words import same, words
from taploop.screen.text import id_words
from taploop.screen.view import Control, View
from taploop.verify import rows
from taploop.verify.match import match, match_partly
from taploop.verify.names import also_called, fits, is_command
from taploop.verify.quantities import besides_quantities, quantities

INPUTS = ("field", "slider", "picker")
_CROSSES = ("×", "✕")
_HELP = 3
"""A line of more words than this, under a caption, is help and no caption itself."""


@dataclass(frozen=True, slots=True)
class Widget:
    subject: Control
    """What a step names: a caption, or a control that bears the name."""
    caption: str
    parts: tuple[Control, ...]
    view: View

    @property
    def usable(self) -> list[Control]:
        return [part for part in self.parts if part.role not in ("text", "image")]

    @property
    def pops_up(self) -> bool:
        return any(part.markup.popup for part in self.parts)

    @property
    def field(self) -> Control | None:
        """Its one input. One with a label of its own only stands under the caption."""
        inputs = [c for c in self.parts if c.role in INPUTS]
        if self.subject in inputs:
            return self.subject
        if len(inputs) != 1:
            return None
        stepped = inputs[0].role == "field" and self.stepper
        return inputs[0] if stepped or self._goes_by_caption(inputs[0]) else None

    @property
    def options(self) -> list[Control]:
        """Its radio buttons, checkboxes or segments. Chips in a dropdown are not options."""
        if self.pops_up or any(part.role in INPUTS for part in self.parts):
            return []
        named = outermost([c for c in self.usable if words(c.name) and not c.guessed and c != self.subject])
        if toggles := [c for c in named if any(k.checked is not None for k in kin(c, self.view))]:
            return toggles
        shapes = {(len(kin(c, self.view)), c.bounds.height, len(c.path)) for c in named}
        plain = len(shapes) == 1 and min(shapes)[0] == 1
        marked = sum(c.selected for c in named) == 1
        return named if len(named) > 1 and (plain or marked) and not self.stepper else []

    @property
    def chosen(self) -> list[Control]:
        """The marked options, or else the one that is drawn unlike all the others."""
        options = self.options
        looks = [option.markup.look for option in options]
        odd = [option for option in options if looks.count(option.markup.look) == 1]
        drawn = odd if len(odd) == 1 and len(set(looks)) == 2 and odd[0].checked is None else []
        return [option for option in options if is_marked(option, self.view)] or drawn

    @property
    def stars(self) -> list[Control]:
        """A row of like icons, which have no words or only their own number."""
        row = _row_of_boxes([c for c in self.usable if c.role not in INPUTS])
        if len(row) in (6, 11):  # An icon at one end, unlike all the others, clears the rating.
            looks = [star.markup.look for star in row]
            row = row[1:] if looks.count(looks[0]) == 1 else row[:-1] if looks.count(looks[-1]) == 1 else row
        for place, star in enumerate(row, 1):
            numbers = [quantity.number for quantity in quantities(star.name)]
            counts = place in numbers or place - 0.5 in numbers
            if not (star.guessed or counts or not words(star.name) or same(star.name, self.caption)):
                return []
        return row if len(row) > 2 and not self.stepper else []

    @property
    def rating(self) -> float | None:
        """By the stars' marks, else by where their look changes. A look between two others is a half."""
        stars = self.stars
        if bars := [c for c in self.parts if c.role == "slider" and stars and holds(c, stars[0])]:
            return _number(bars[0].value or "")
        runs = [len(list(run)) for _, run in groupby(star.markup.look for star in stars)]
        marked = [place for place, star in enumerate(stars, 1) if is_marked(star, self.view)]
        ticked = (c.name for c in self.parts if c.checked and not c.guessed)
        if numbers := [q.number for name in ticked for q in quantities(name)[:1] if q.number is not None]:
            return max(numbers)
        if len(runs) == 3 and runs[1] == 1 and runs[0] + 1 >= max(marked, default=0):
            return runs[0] + 0.5
        if marked:
            return marked[-1] - 0.5 * (runs == [len(stars) - 1, 1] and marked[-1] == len(stars))
        return 0 if stars and stars[0].checked is False else runs[0] if len(runs) == 2 else None

    @property
    def boxes(self) -> list[Control]:
        """The fields of a code, one for each character."""
        row = _row_of_boxes([c for c in self.parts if c.role == "field"])
        return row if len(row) > 3 and all(len(box.value or "") < 2 or box.password for box in row) else []

    @property
    def cells(self) -> list[Control]:
        """The same, where they are only drawn."""
        row = _row_of_boxes([c for c in self.usable if c.role == "button"])
        empty = len(row) > 3 and all(c.guessed for c in row) and all(c.role != "field" for c in self.parts)
        return row if empty and len({c.markup.look for c in row[1:]}) == 1 else []

    @property
    def stepper(self) -> tuple[Control, Control] | None:
        """The buttons that lower and raise its number: by their words, else by their places."""
        small = [c for c in self.usable if c.role == "button" and c.bounds.width <= 4 * c.bounds.height]
        buttons = outermost([c for c in small if _number(c.name) is None or c.guessed])
        less, more = ([c for c in buttons if _way(c, self.view) == way] for way in ("less", "more"))
        if self.number is None and not any(c.value == "" for c in self.parts):
            return None
        if len(less) == len(more) == 1:
            return less[0], more[0]
        if len(buttons) != 2 or not all(c.guessed and not is_command(c.name) for c in buttons):
            return None
        first, second = sorted(buttons, key=lambda c: (c.bounds.left, -c.bounds.top))
        pair = _same_size(first, second) and words(first.name)[:1] == words(second.name)[:1]
        return (first, second) if pair and self.number is not None else None

    @property
    def number(self) -> float | None:
        texts = [c.value or "" for c in self.parts if c.role == "field"] or self.faces
        numbers = {number for text in texts if (number := _number(text)) is not None}
        return numbers.pop() if len(numbers) == 1 else None

    @property
    def faces(self) -> list[str]:
        """What it shows while closed, less its caption, its placeholder and its buttons' words."""
        field, texts = self.field, list[str]()
        for part in self.parts:
            if part.role in INPUTS:
                texts += [part.value or ""] * (part == field and not part.password)
            elif not (part.guessed or (field and part.bounds.left >= field.bounds.right)):
                nested = any(outer != self.subject for outer in self.usable if holds(outer, part))
                clears = nested and (is_command(part.name) or listed("screen.crosses").names(part.name))
                repeats = (
                    part.markup.popup and self.subject.detail and same(part.name, self.subject.own_words)
                )
                if not (clears or repeats):
                    texts += [part.name, *part.detail.split(", ")]
        hints = {self.caption, *(part.markup.placeholder for part in self.parts)}
        return [t for t in dict.fromkeys(texts) if words(t) and not any(same(t, hint) for hint in hints)]

    @property
    def value(self) -> str | None:
        """All that it holds, if it is of a kind that one control's own value does not tell."""
        if self.boxes:
            return None if self.boxes[0].password else "".join(box.value or "" for box in self.boxes)
        if self.stars:
            return None if self.rating is None else f"{self.rating:g} stars"
        if self.options:
            return ", ".join(option.name for option in self.chosen) or None
        if self.stepper and not self.field:
            return next(face for face in self.faces if _number(face) is not None)
        named_second = self.subject.role == "button" and self.caption != self.subject.name
        listing = self.pops_up or (self.field and not self.field.value)
        return ", ".join(self.faces) or None if named_second or listing else None

    def _goes_by_caption(self, field: Control) -> bool:
        return field.guessed or field.name in ("", field.markup.placeholder) or same(field.name, self.caption)


def widgets(target: Target, view: View) -> list[Widget]:
    """Those that the target names. An input comes before a row, and a row before a caption."""
    able = [c for c in view.controls if c.role not in ("tab", "list", "progress")]
    target = by_caption(target)
    for find in match, match_partly:
        for among in view.inputs(), [c for c in able if c.checked is None], able:
            found = [widget_of(control, view, target) for control in find(target, view, among)]
            found = [w for w in found if w.parts and (w.subject.checked is None or w.stars)]
            # A label and the control that repeats it are one widget.
            if kept := [w for w in found if not any(o is not w and o.subject in w.parts for o in found)]:
                return kept
            if found:
                return found[-1:]
    return []


def by_caption(target: Target) -> Target:
    """In "the City dropdown", the word for its kind need not fit the control that says City."""
    if not (target.text and target.role in ("picker", "field")):
        return target
    return replace(target, readings=(*target.readings, replace(target, readings=())), role="")


def widget_of(subject: Control, view: View, target: Target | None = None) -> Widget:
    said = [each.text for each in (target, *target.readings)] if target else []
    lines = [subject.name, *subject.detail.split(", ")]
    called = (line for line in lines for text in said if also_called(text, line) or fits(text, line))
    bare = subject.role == "text" or subject.markup.label
    parts = _captioned(subject, view) if bare else _around(subject, view)
    widget = Widget(subject, next(called, subject.name), tuple(parts), view)
    if subject.role == "field" and not (subject.markup.popup or widget.stepper):
        return replace(widget, parts=_without_neighbours(subject, parts))
    return widget


def items(value: str) -> list[str]:
    """The members of a list such as "Red, Green and Blue"."""
    return [item.strip() for item in value.replace(" and ", ", ").split(", ") if item.strip(" ,")]


def holds(outer: Control, inner: Control) -> bool:
    return len(outer.path) < len(inner.path) and outer.path == inner.path[: len(outer.path)]


def outermost(controls: Sequence[Control]) -> list[Control]:
    return [c for c in controls if not any(holds(other, c) for other in controls)]


def kin(control: Control, view: View) -> list[Control]:
    """With the controls inside it and a toggle around it, which kits use for one and the same option."""
    return [
        c
        for c in view.controls
        if c is control or holds(control, c) or (c.checked is not None and holds(c, control))
    ]


def is_marked(option: Control, view: View) -> bool:
    marks = [c.checked for c in kin(option, view) if c.checked is not None]
    return any(marks) if marks else option.selected


def _around(control: Control, view: View) -> list[Control]:
    """A control with what lies in it, and for an input or a star its frame: chips, buttons, more boxes."""
    frames = [c for c in view.controls if holds(c, control) and c.bounds.height < 6 * control.bounds.height]
    if frames and frames[-1].role == "button" and (control.markup.popup or control.role == "field"):
        inside = [c for c in view.controls if c is frames[-1] or holds(frames[-1], c)]
        if not any(c != control and (c.role in INPUTS or c.checked is not None) for c in inside):
            return inside
    parts = [c for c in view.controls if c is control or holds(control, c)]
    if control.role in ("button", "slider"):
        return parts
    for depth in range(len(control.path) - 1, 0, -1):
        group = [c for c in view.controls if c.path[:depth] == control.path[:depth]]
        line = [c for c in group if rows.level(control, c)]
        chips = depth >= len(control.path) - 1 and all(c.role == "button" for c in group if c not in line)
        above = all(control.bounds.top - 4 * c.bounds.height < c.bounds.top for c in group)
        framed = chips and above and all(c.bounds.top < control.bounds.bottom for c in group)
        if any(c.role in INPUTS and not (c in parts or c.guessed or _same_size(c, control)) for c in line):
            break
        parts = group if framed else line
        if len(line) < len(group):
            break
    return parts


def _without_neighbours(field: Control, parts: Sequence[Control]) -> tuple[Control, ...]:
    """Buttons before a field are parts of it only as its label, its frame, or chips, which have a cross."""
    before = [c for c in parts if c.path < field.path and not (c.markup.label or holds(c, field))]
    icons = (c for c in before[1:] if c.bounds.width < 2 * c.bounds.height)
    crossed = any(c.guessed or c.name in _CROSSES or listed("screen.crosses").at(fold(c.name)) for c in icons)
    chips = crossed or any(_worded(c) and c.own_words.endswith(_CROSSES) for c in before)
    return tuple(c for c in parts if chips or c.role != "button" or c not in before)


def _captioned(caption: Control, view: View) -> list[Control]:
    """What a caption lies on, else what follows it in its group, up to the next caption."""
    others = [c for c in view.controls if c is not caption]
    under = [c for c in others if c.role not in ("text", "image") and not holds(c, caption)]
    under = [c for c in under if c.bounds.clip(caption.bounds).area * 3 > caption.bounds.area]
    if under := [c for c in under if c.bounds.height < 5 * caption.bounds.height]:
        return _around(under[0], view)
    later = list(view.controls[view.controls.index(caption) + 1 :])
    first = next((c for c in later if c.role not in ("text", "image") and not c.markup.label), None)
    start = later.index(first) if first else len(later)
    before = [c for c in later[:start] if not c.guessed and not _is_help(c, caption, first)]
    if first is None or first.bounds.bottom <= caption.bounds.top:
        return []
    # A value that is plain text stands beside the arrow that opens it.
    if before and not (rows.level(before[-1], first) and len(before) == 1 and not _worded(first)):
        return []
    depth, parts = rows.shared(caption, first), [*before, first]
    for other in later[start + 1 :]:
        goes_on = rows.shared(first, other) > depth or rows.level(first, other)
        listed_on = other.role == first.role and first.checked is not None
        captions = (other.role == "text" or other.markup.label) and rows.alike(other, caption)
        if rows.shared(caption, other) < depth or not (goes_on or listed_on):
            break
        if captions and any(map(str.isalpha, besides_quantities(other.name))) and not holds(first, other):
            break
        parts.append(other)
    return parts


def _is_help(text: Control, caption: Control, first: Control | None) -> bool:
    apart = first is not None and rows.shared(text, caption) > rows.shared(text, first)
    return not text.markup.label and (apart or len(words(text.name)) > _HELP or not words(text.name))


def _worded(control: Control) -> bool:
    return bool(words(control.name)) and not control.guessed


def _row_of_boxes(controls: Sequence[Control]) -> list[Control]:
    """All of them, if they are small, alike and side by side. What is drawn on one is a part of it."""
    row: list[Control] = []
    for control in sorted(controls, key=lambda c: -c.bounds.area):
        if not any(box.bounds.holds(control.bounds.centre) for box in row):
            row.append(control)
    row = [c for c in row if _same_size(c, row[len(row) // 2]) and rows.level(c, row[len(row) // 2])]
    small = all(c.bounds.width < 2 * c.bounds.height for c in row)
    return sorted(row, key=lambda c: c.bounds.left) if small else []


def _same_size(a: Control, b: Control) -> bool:
    """A star may grow under the mouse, and the last has no margin."""
    sides = ((a.bounds.width, b.bounds.width), (a.bounds.height, b.bounds.height))
    return a.bounds.width < 3 * a.bounds.height and all(max(pair) <= 1.5 * min(pair) for pair in sides)


def _way(button: Control, view: View) -> str:
    names = [c.name for c in kin(button, view)]
    said = {*names, *words(" ".join([*names, id_words(button.resource_id)]))}
    ways = [way for way in ("less", "more") if not said.isdisjoint(entry(f"screen.{way}").split())]
    return ways[0] if len(ways) == 1 else ""


def _number(text: str) -> float | None:
    """A number, with at most a word for its unit."""
    found = quantities(text)
    return found[0].number if len(found) == 1 and len(words(besides_quantities(text))) < 2 else None
