"""Choosing among options: those that stand on the page, and those of a dropdown."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from taploop.agent.search import GLANCE, Blocked, GoalState, Moves, after, pane_of, send, to_end, wait
from taploop.agent.widgets.fields import write
from taploop.agent.widgets.opened import again, blur, button, close, fresh, tap
from taploop.core.steps import Step, Target, Value
from taploop.language.words import same
from taploop.screen.survey import survey
from taploop.screen.tree import Direction
from taploop.screen.view import Control, View
from taploop.verify.match import match, nearest
from taploop.verify.names import fits
from taploop.verify.values import compare, is_bare
from taploop.verify.widgets import Widget, holds, is_marked, items, kin, outermost

ANSWER = 1.5
"""Seconds for a list to load, and for a widget to show what was picked."""
MAX_SCROLLS = 80
"""A dropdown is low, and may list every country."""
_ADDRESS = re.compile(r"[ ,<]+\S+@\S+$")


def named(value: str, view: View, among: Sequence[Control], *, exactly: bool = False) -> list[Control]:
    """The options that are this value, in the same words or the same amount."""
    target = Target(value, named=True)
    found = [c for c in among if same(c.name, value) and not c.guessed]
    if not (found or exactly):
        found = match(target, view, among) or [c for c in among if fits(value, c.name) and not c.guessed]
        found = found or [c for c in among if same(_ADDRESS.sub("", c.name), value)]
        amounts = [c for c in among if is_bare(c.name) and c.name and not c.guessed]
        found = found or [c for c in amounts if compare(Value(target, value), c.name, entered=True)]
    return outermost([c for c in found if c.role != "text"] or found)


def choose(state: GoalState, step: Step, widget: Widget) -> Moves[str]:
    """Among radio buttons, checkboxes or segments. A `set` unticks the other boxes."""
    value, view, options = step.value or "", state.view, widget.options
    wanted = [value] if named(value, view, options) else items(value) or [value]
    picks = [_one(item, named(item, view, options), widget, options) for item in wanted]
    several = any(c.role == "checkbox" for c in kin(picks[0], view))
    if len(picks) > 1 and any(c.role in ("radio", "tab") for c in picks):
        raise Blocked(f"{widget.subject} takes only one value.")
    names = [pick.name for pick in picks]
    others = [c.name for c in widget.chosen if c.name not in names and several and step.verb == "set"]
    for name in (*names, *others):
        now = again(state, widget)
        for option in (c for c in now.options if c.name == name and (c in now.chosen) != (name in names)):
            yield from tap(state, option)

    def taken(_: View) -> bool:
        now = again(state, widget)
        chosen = {option.name for option in now.chosen}
        # Of two segments with no marks, neither is the odd one: they must have changed places.
        swapped = [c.markup.look for c in now.options] == [c.markup.look for c in options[::-1]]
        swapped &= len({c.markup.look for c in options}) == len(options) == 2 and not chosen
        return swapped or (chosen >= set(names) and chosen.isdisjoint(others))

    if again(state, widget).options and not wait(state, taken, after(ANSWER)):
        return ""
    return f"{widget.subject} has {', '.join(names)} chosen" if again(state, widget).options else ""


class Dropdown:
    """One visit to a list that has come up since the view of `widget`."""

    def __init__(self, state: GoalState, step: Step, widget: Widget) -> None:
        self.state, self.step, self.widget, self.before = state, step, widget, widget.view
        self.value, self.had = step.value or "", [item for face in widget.faces for item in face.split(", ")]
        self.toggled: list[str] = []
        self.columns: set[tuple[int, ...]] = set()
        self.listed: set[str] = set()
        """The names of the options seen so far, by which the list is known to be still open."""

    def pick(self) -> Moves[str]:
        """Empty if the value cannot be read back. Puts back what it can before it raises `Blocked`."""
        state, wanted = self.state, [self.value]
        try:
            if not (yield from self._find(self.value, far=len(items(self.value)) < 2)):
                wanted = items(self.value) or wanted
                if len(wanted) > 1 and not (yield from self._find(wanted[0])):
                    wanted = [self.value]  # As "Trinidad and Tobago".
            marked = []
            for item in wanted:
                marked.append(self._had(item) or (yield from self._toggle(item, True)))
                if len(wanted) > 1 and (self._lost() or any(c.role == "radio" for c in self._options())):
                    raise Blocked(f"{self.widget.subject} takes only one value.")
            for item in self._spare(wanted):
                yield from self._toggle(item, False)
        except Blocked:
            if not button("no", self.before, state.view):
                with suppress(Blocked):
                    for item in self._lost() or list(self.toggled):
                        yield from self._toggle(item, self._had(item))
            yield from self.leave()
            raise
        if self._is_open() and (confirm := button("applies", self.before, state.view)):
            yield from tap(state, confirm)
        elif all(marked) and self._is_a_page():
            return f'"{self.value}" is chosen'
        else:
            yield from close(state, self.widget, self._is_open)
        if wait(state, lambda _: self._shows(wanted), after(ANSWER)):
            return f'{self.widget.subject} shows "{self.value}"'
        # "2 selected" and "Red +1" do not name what the list showed to be marked.
        faces = again(state, self.widget).faces
        counted = faces != self.widget.faces and any(map(str.isdigit, "".join(faces)))
        return f'"{self.value}" is chosen' if all(marked) and counted and not is_bare(self.value) else ""

    def leave(self) -> Moves[None]:
        """Close it, and put back the text that the search replaced."""
        state, field = self.state, self.widget.field
        yield from close(state, self.widget, lambda: self._is_open() or self._filter())
        now = again(state, self.widget).field
        # A page could name a secret in its field, to have it typed there.
        if field and now and now.value != field.value and not (field.password or "${" in (field.value or "")):
            yield from write(state, now, field.value or "")
            if options := named(field.value or "", state.view, self._options(), exactly=True):
                yield from tap(state, options[0])
            else:
                yield from blur(state)

    def _had(self, item: str) -> bool:
        return any(same(item, had) for had in self.had)

    def _options(self) -> list[Control]:
        """Options stand in a column. What else comes up inside the widget is a chip or its value."""
        view, parts = self.state.view, again(self.state, self.widget).parts
        corners = {part.bounds[:2] for part in self.widget.usable}
        new = [c for c in fresh(self.before, view) if c.role != "field"]
        new = [c for c in new if not (c in parts and c.bounds[:2] in corners)]
        places = {(c.bounds[::2], c.bounds.top) for c in new if c.bounds.width > 2 * c.bounds.height}
        self.columns |= {span for span, count in Counter(span for span, _ in places).items() if count > 1}
        rows = [c for c in new if c.bounds[::2] in self.columns]
        frame = max((part.bounds.bottom for part in self.widget.parts), default=0)

        def is_option(control: Control) -> bool:
            below = not self.columns and control.bounds.centre[1] > frame
            return control not in parts or below or any(row is control or holds(row, control) for row in rows)

        options = [control for control in new if not control.guessed and is_option(control)]
        # One handler may serve a whole list, of which the step's value is offered as a part.
        lines = [c for c in view.touchable() if c.whole in options and (c.role != "text" or not options[1:])]
        return [*(c for c in options if not any(line.whole == c for line in lines)), *lines]

    def _is_open(self) -> bool:
        options = self._options()
        dimmed = survey(self.state.view.screen).dialog not in (None, survey(self.before.screen).dialog)
        expanded = any(part.markup.expanded for part in again(self.state, self.widget).parts)
        known = sum(c.name in self.listed for c in options)
        return expanded or known > 1 or bool(options and (dimmed or not self.toggled))

    def _is_a_page(self) -> bool:
        view = self.state.view
        lasting = set(view.controls) - set(fresh(self.before, view))
        replaced = len(lasting) * 2 < len(self.before.controls)
        return replaced and self._is_open() and not survey(view.screen).dialog

    def _filter(self) -> Control | None:
        """The list's search box, or the widget's own field."""
        view = self.state.view
        own = [c for c in again(self.state, self.widget).parts if c.focused]
        new = [c for c in fresh(self.before, view) if c.role == "field"]
        found = own or [c for c in new if c.focused] or new
        return found[0] if len(found) == 1 else None

    def _find(self, item: str, far: bool = True) -> Moves[list[Control]]:
        """In view, by typing it, or by scrolling the list alone. Its very name comes before a longer one."""
        state = self.state

        def look(exactly: bool) -> list[Control]:
            self.listed |= {option.name for option in self._options()}
            return named(item, state.view, self._options(), exactly=exactly)

        if not self._is_open() and self.toggled:  # Some lists close after each pick.
            yield from tap(state, opener_of(again(state, self.widget)))
        if not self._filter():  # A sheet may come up before its rows do.
            wait(state, lambda _: len(self._options()) > 1 or look(True), after(ANSWER))
        if look(True) or not far:
            return look(True)
        if (box := self._filter()) and box.value != item:
            yield from write(state, box, item)
        if box and not look(True):
            wait(state, lambda _: look(False), after(ANSWER))
        shown = [option.name.casefold() for option in self._options()]
        ways: tuple[Direction, ...] = ("up", "down") if shown[:1] > [item.casefold()] else ("down", "up")
        lesser = False
        for exactly in True, False:
            for way in ways if exactly or lesser else ():
                if look(exactly) or not (pane := self._pane()):
                    continue
                for action in to_end(state, way, pane, MAX_SCROLLS, searching=True):
                    lesser |= bool(look(False))
                    yield from send(state, action)
                    if look(exactly) or not self._is_open():
                        break
            if look(exactly):
                return look(exactly)
        return []

    def _pane(self) -> str:
        """The pane that has come with the list, or else the page if the list runs off its edge."""
        view, options = self.state.view, self._options()
        if not options:
            return ""
        middle = options[len(options) // 2]
        pane = pane_of(middle, view)
        areas = [a.control.bounds for a in view.offered("scroll") if a.control]
        old = [a.control.bounds for a in self.before.offered("scroll") if a.control]
        own = any(area not in old and area.holds(middle.bounds.centre) for area in areas)
        cut = options[-1].bounds.bottom + middle.bounds.height > view.screen.size[1]
        return pane if own or cut or self._is_a_page() else ""

    def _toggle(self, item: str, on: bool) -> Moves[bool]:
        """Whether the list then shows it as asked. A highlight may pass for a mark, so only a tick counts."""
        state = self.state
        option = _one(item, (yield from self._find(item)), self.widget, self._options())
        state.stand_ins |= {} if same(item, option.name) else {item: option}
        was = is_marked(option, state.view)
        if was == on and any(c.checked is not None for c in kin(option, state.view)):
            return True
        yield from tap(state, option)
        self.toggled.append(item)
        wait(state, lambda _: state.actions[-1].changed or not self._is_open(), after(GLANCE))
        now = named(option.name, state.view, self._options(), exactly=True) if self._is_open() else []
        if now and on and was and not is_marked(now[0], state.view) and not self._shows([item]):
            yield from tap(state, now[0])
            return True
        return bool(now) and is_marked(now[0], state.view) == on

    def _spare(self, wanted: list[str]) -> list[str]:
        """What a list of several values held before, and a `set` does not name."""
        if self.step.verb != "set":
            return []
        options = self._options() if self._is_open() else []
        boxes = [c for c in options if any(k.role == "checkbox" for k in kin(c, self.state.view))]
        ticked = [c.name for c in boxes if is_marked(c, self.state.view)]
        faces = self._faces()
        kept = [had for had in self.had if had in faces and self._shows(wanted) and had in self.listed]
        return [name for name in dict.fromkeys(ticked + kept) if not any(_is(item, name) for item in wanted)]

    def _lost(self) -> list[str]:
        """The one value that it held, if a pick has taken its place."""
        faces = self._faces()
        gone = self.toggled and self._shows(self.toggled[-1:]) and len(self.had) == 1
        return [had for had in self.had if gone and had in self.listed and had not in faces]

    def _faces(self) -> list[str]:
        """What the widget shows: never an option of the open list, nor the text typed to find one."""
        now, options = again(self.state, self.widget), self._options() if self._is_open() else []
        parts = (c for c in now.parts if c not in options and not (options and c.role == "field"))
        faces = replace(now, parts=tuple(parts)).faces
        return [*faces, ", ".join(faces), *(item for face in faces for item in face.split(", "))]

    def _shows(self, wanted: list[str]) -> bool:
        faces = self._faces()
        picked = [r.action.control.name for r in self.state.actions if r.action.control]
        return all(
            any(_is(each, face) for face in faces for each in (item, *(p for p in picked if _is(item, p))))
            for item in wanted
        )


def opener_of(widget: Widget) -> Control:
    """The part to tap: its field or frame, and never a chip or the cross that clears it."""
    parts = widget.usable
    if not parts:
        raise Blocked(f"{widget.subject} is no longer on the screen.")
    popups = [part for part in parts if part.markup.popup]
    return widget.field or max(popups or parts, key=lambda part: part.bounds.area)


def _is(item: str, text: str) -> bool:
    return bool(compare(Value(Target(), item), text, entered=True)) or fits(item, text)


def _one(item: str, found: list[Control], widget: Widget, options: Sequence[Control]) -> Control:
    if not found:
        near = ", ".join(map(str, nearest(Target(item), options)))
        raise Blocked(f'{widget.subject} has no option "{item[:80]}".' + f" Nearest: {near}." * bool(near))
    if len({(c.name, c.detail) for c in found}) > 1:
        raise Blocked(f'Not sure which "{item[:80]}" is meant: {", ".join(map(str, found[:3]))}.')
    if not found[0].enabled:
        raise Blocked(f"{found[0]} is disabled.")
    return found[0]
