"""The one judge: whether a screen shows a condition to be true or false, or does not tell."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from taploop.core.steps import Attribute, Condition, Free, Shown, State, Step, Target, Value
from taploop.language.vocabulary import keywords, stem_set, word_set
from taploop.language.words import occurrences, plain, same, segments, stems
from taploop.screen.layout import PANEL
from taploop.screen.survey import survey
from taploop.screen.view import Control, View
from taploop.verify import presence, rows, tables, values
from taploop.verify.judgement import UNSEEN, UNSURE, Evidence, Judgement, agreed, all_of
from taploop.verify.match import anchors, inside, match, match_best, match_partly
from taploop.verify.veto import veto
from taploop.verify.widgets import items, widgets

Similar = Callable[[str, Sequence[str]], dict[str, float]]
"""For each of some names, the log odds that a phrase means it."""
CLOSE, LEAD = 4.0, 3.0
"""A paraphrase must fit a name this well, and this much better than any other."""
WORDS: dict[Attribute, tuple[str, str]] = {
    "on": ("off", "on"),
    "selected": ("unselected", "selected"),
    "usable": ("greyed out", "usable"),
    "focused": ("unfocused", "focused"),
    "empty": ("filled", "empty"),
    "invalid": ("valid", "invalid"),
    "expanded": ("collapsed", "expanded"),
}
_PLACES = ("screen", "page", "view", "dialog", "menu", "app", "window", "panel", "section", "form", "popup")


def judge(
    conditions: Iterable[Condition], view: View, typed: Collection[str] = (), similar: Similar | None = None
) -> Judgement:
    """True or False only where this view leaves no doubt. `typed` are the texts that the run entered.

    With `similar`, names may be paraphrased, and the verdict is likely rather than sure.
    """
    return all_of(_despite_misreading(v, view) for v in map(Judge(view, typed, similar).one, conditions))


def _despite_misreading(verdict: Judgement, view: View) -> Judgement:
    """Where much of the screen is read from pixels, what was not read may be there all the same."""
    seen = survey(view.screen)
    drawn = [element for element in seen.elements if element.box.node.pixels]
    if verdict.unseen and any(e.box.parent and seen.layout.share(e.box.parent.rect) > PANEL for e in drawn):
        return UNSEEN
    cited = [text for item in verdict.evidence for text in (item.text, item.value, item.row) if text]
    unsure = (element.name for element in drawn if element.pixels == "unsure")
    return UNSEEN if any(occurrences(a, b) or occurrences(b, a) for a in unsure for b in cited) else verdict


@dataclass(frozen=True, slots=True)
class Judge:
    view: View
    typed: Collection[str]
    similar: Similar | None

    def one(self, condition: Condition) -> Judgement:
        match condition:
            case Shown(target, present):
                verdict, affirms = self._shown(target), present
            case State(target, attribute, affirms):
                verdict = self._open(target) if attribute == "open" else self._state(target, attribute)
            case Value(holds=affirms):
                verdict = replace(self, view=values.without_struck_figures(self.view))._value(condition)
            case Free():
                verdict, affirms = UNSURE, True
        if isinstance(condition, Shown | State) and (other := condition.as_value):
            written = self._value(other)
            switches = isinstance(condition, State) and condition.attribute in ("on", "enabled")
            refutes = written.holds is False and verdict.holds is None and not switches
            if written or (refutes and other.value[0].isupper()):
                return written if other.holds else written.denied()
        if verdict.holds is not None:
            return verdict if affirms else verdict.denied()
        # In "Heart rate is Not done", the denial is the value.
        if isinstance(condition, Value) and not affirms:
            verdict = self._value(replace(condition, value=f"not {condition.value}")) or verdict
        return verdict or self._said(condition.said) or self._reworded(condition, verdict)

    def _subjects(self, target: Target, among: Sequence[Control] | None = None) -> list[Control]:
        view = self.view
        found = match_best(target, view, among)
        if found or target.exact or not self.similar:
            return found
        pool = [c for c in (view.controls if among is None else among) if c.name.isascii() and c.name]
        allowed = [c for c in pool if not veto(Step("check", "", replace(target, named=False)), c, view)]
        names = list(dict.fromkeys(control.name for control in allowed))
        if not (names and target.text.isascii() and target.text):  # The encoder knows English alone.
            return []
        fits = self.similar(target.text, names)
        (best, name), *others = sorted(((fit, name) for name, fit in fits.items()), reverse=True)
        sure = best >= CLOSE and not (others and best - others[0][0] < LEAD)
        return [control for control in allowed if sure and control.name == name]

    def _shown(self, target: Target) -> Judgement:
        if not (target.exact or target.role or target.within) and values.stated_quantity(target.text):
            figures = values.counted(Value(Target(), target.text), self.view)
            if figures and all(fits is not None for _, fits in figures):
                text, fits = max(figures, key=lambda figure: bool(figure[1]))
                return Judgement(fits, (Evidence(text),), unseen=not fits)
        verdict = presence.shown(target, self.view, self.typed)
        *name, last = _whole(target).split() or [""]
        titled = name and last in _PLACES and not (target.id or (target.exact and target.located))
        return self._open(target) if titled and not verdict else verdict

    def _open(self, target: Target) -> Judgement:
        """A screen is open if its title says so. A row that leads to it does not."""
        if target.role in ("keyboard", "dialog"):
            return presence.shown(target, self.view, self.typed)
        name = " ".join(word for word in _whole(target).split() if word not in (*_PLACES, "tab"))
        wanted = [Target(text) for text in (name, *target.within[-1:]) if text]
        for title in rows.titles(self.view):
            if any(match(each, self.view, [title]) for each in wanted):
                return Judgement(True, (Evidence(title.name, "open"),))
        tabs = [control for control in self.view.controls if control.role == "tab"]
        if name and (named := match(wanted[0], self.view, tabs)) and any(tab.selected for tab in tabs):
            return Judgement(False, (Evidence(named[0].name, "unselected"),))
        return UNSURE

    def _state(self, target: Target, attribute: Attribute) -> Judgement:
        toggles = attribute in ("on", "selected", "enabled")
        stateful = [c for c in self.view.controls if toggles and c.checked is not None]
        found = match(target, self.view, stateful) or self._subjects(target)
        found = found + match_partly(target, self.view, stateful) * all(c.role == "text" for c in found)
        verdict = agreed(self._state_of(control, target, attribute) for control in found)
        if verdict.holds is None and attribute == "selected":
            for control in self.view.controls:
                if control.role == "picker" and same(control.value or "", target.text) and not target.within:
                    return Judgement(True, (Evidence.of(control, value=target.text),))
        return verdict if found else UNSEEN

    def _state_of(self, control: Control, target: Target, attribute: Attribute) -> Judgement:
        on, others, holds = values.is_on(control, self.view), self.view.controls, None
        if attribute == "enabled" and on is not None:
            attribute = "on" if control.enabled or not on else attribute
        elif attribute == "enabled":
            # "Save is enabled" speaks of the button. "Bluetooth is enabled" does not speak of its row.
            verbs = stem_set("commits", "commands", "steps")
            commands = control.role == "button" and set(stems(control.name)[:1]) <= verbs
            usable = target.role or control.role == "field" or commands or not control.enabled
            attribute = "usable" if usable else attribute
        match attribute:
            case "on":
                holds = on
            case "selected" if control.checked is not None:
                holds = on
            # Many apps mark no selection at all, so only a marked neighbour tells against one.
            case "selected" if any(
                c.selected and c.role == control.role for c in (control, *rows.line_of(control, self.view))
            ):
                holds = control.selected
            case "usable" if control.role != "text" or not control.enabled:
                holds = control.enabled
            case "expanded":
                holds = control.markup.expanded
            case "focused" if control.role == "field" and any(c.focused for c in others):
                holds = control.focused
            case "empty" if control.role == "field" and control.value is not None:
                holds = not control.value.strip()
            case "invalid":
                holds = self._is_invalid(control)
        return UNSURE if holds is None else Judgement(holds, (Evidence.of(control, WORDS[attribute][holds]),))

    def _is_invalid(self, control: Control) -> bool | None:
        if control.markup.invalid:
            return True
        if (message := self._message(control)) is not None:
            return bool(presence.error_in(c for c in self.view.controls if c.name == message)) or None
        on_page = control.role == "field" and control.markup.ids
        return False if on_page and presence.error_in(self.view.controls).holds is False else None

    def _message(self, field: Control) -> str | None:
        """What the page ties to a field, or else the error that comes right after it."""
        after = self.view.controls[self.view.controls.index(field) + 1 :][:1]
        follows = (
            field.role == "field"
            and after
            and after[0].role == "text"
            and not any(other.markup.message == after[0].name for other in self.view.controls)
            and (field.markup.invalid or presence.error_in(after).holds is not False)
        )
        return field.markup.message or (after[0].name if follows else None)

    def _value(self, condition: Value) -> Judgement:
        target, view = condition.target, self.view
        if not (target.text or target.role or target.id):
            figures = values.counted(condition, view)
            return agreed(Judgement(fits, (Evidence(text),)) for text, fits in figures)
        held = self.held(target)
        if target.role == "url" and view.screen.url and not held:
            return _compared(replace(condition, quoted=True), Evidence("URL"), view.screen.url, entered=True)
        if target.role == "title" and (
            named := _compared(condition, Evidence("title"), view.screen.title, entered=True)
        ):
            return named
        if (chosen := self._chosen(condition)).holds is not None:
            return chosen
        if (whole := self._of_widget(condition)).holds is not None:
            return whole
        if not held:
            return self._of_screen(condition)
        return agreed(self._of_control(condition, control, text) for control, text in held)

    def _of_control(self, condition: Value, control: Control, text: str) -> Judgement:
        """A field also shows the message that goes with it."""
        loose = condition.operator == "contains" and not condition.verbatim
        if loose and (message := self._message(control)) and values.compare(condition, message):
            return _compared(condition, Evidence.of(control), message, entered=False)
        entered = control.role in ("field", "picker") and text == control.value
        return _compared(condition, Evidence.of(control), text, entered=entered)

    def held(self, target: Target) -> list[tuple[Control, str]]:
        """The texts that may be the target's value, each with its control."""
        view = replace(self.view, controls=tuple(inside(target, self.view, self.view.controls)))
        for reading in (*target.readings, target):
            if cells := tables.cells(reading, view):
                return [(cell, cell.name if cell.value is None else cell.value) for cell in cells]
        inputs = [] if self.similar else self._subjects(target, view.inputs())
        found = inputs or [c for c in match(target, view) if c.role != "text"] or self._subjects(target)
        held = [(c, text) for c in found if (text := values.value_of(c, view)) is not None]
        for reading in (*target.readings, target) if not held else ():
            inline = {
                c: text for c in view.controls if (text := values.after_label(reading.text, c.own_words))
            }
            for row in reading.within:
                inline = {c: inline[c] for a in anchors(row, view) for c in rows.owned(a, list(inline), view)}
            if inline:
                return list(inline.items())
        if not held and target.within and values.is_generic(target):
            row = target.within[0]
            texts = {
                c: values.after_label(row, c.name) or values.value_of(c, view) for c in anchors(row, view)
            }
            held = [(control, text) for control, text in texts.items() if text]
        if not held and target.role == "title":
            held = [(title, title.name) for title in rows.titles(view)[:1]]
        return held

    def _chosen(self, condition: Value) -> Judgement:
        """In "Theme is Dark", the subject is a heading and the value one of the radio buttons under it."""
        radios = [control for control in self.view.controls if control.role == "radio"]
        option = Target(condition.value, within=(condition.target.text, *condition.target.within))
        found = match(option, self.view, radios) if condition.target.text else []
        return agreed(
            Judgement(c.checked, (Evidence.of(c, WORDS["selected"][bool(c.checked)]),)) for c in found
        )

    def _of_widget(self, condition: Value) -> Judgement:
        """What several controls show together, read as `set` reads it back."""
        verdicts = []
        for widget in widgets(condition.target, self.view) if condition.target.text else ():
            text, subject = widget.value, Evidence.of(replace(widget.subject, name=widget.caption))
            shown = text or ", ".join(() if widget.field or widget.options else widget.faces)
            listed = sorted(map(plain, items(shown))) == sorted(map(plain, items(condition.value))) != []
            if listed and condition.operator == "=" and not condition.verbatim:
                verdicts.append(Judgement(True, (replace(subject, value=shown),)))
            elif text is not None:
                verdicts.append(_compared(condition, subject, text, entered=not widget.stars))
            else:
                return UNSURE
        return agreed(verdicts)

    def _of_screen(self, condition: Value) -> Judgement:
        """For "the timer shows 5 minutes", where the timer is the whole screen and shows one such figure."""
        topic = rows.title_stems(self.view)
        if not (set(keywords(condition.target.text)) <= topic and values.is_bare(condition.value)):
            return UNSEEN
        bare = tuple(c for c in self.view.controls if values.is_bare(c.name) and c.checked is not False)
        figures = values.counted(condition, replace(self.view, controls=bare))
        if len(figures) != 1 or figures[0][1] is None:
            return UNSEEN
        return Judgement(figures[0][1], (Evidence(figures[0][0]),))

    def _said(self, said: str) -> Judgement:
        """The screen says just this. A switch's label or a button says nothing of how things are."""
        if not said or {"should", "must"}.intersection(stems(said)):  # Such a line is an instruction.
            return UNSURE
        stateless = (c for c in self.view.controls if c.checked is None)
        lines = (
            text for c in stateless for text in (c.detail, c.name * (c.role == "text")) if "?" not in text
        )
        there = any(same(part, said) for line in lines for part in segments(line))
        return Judgement(True, (Evidence(said),)) if there else UNSURE

    def _reworded(self, condition: Condition, otherwise: Judgement) -> Judgement:
        """One control holds all the words of the clause: "The week starts on Sunday". Likely, never sure."""
        if not (self.similar and isinstance(condition, Free)):
            return otherwise
        said, topic = stems(condition.said), rows.title_stems(self.view)
        wanted = set(said) - stem_set("fillers", "kinds") - set(stems("set shows says there"))
        for control in self.view.controls:
            own = stems(control.own_words)
            denied = wanted.symmetric_difference(own) & (stem_set("negations") | word_set("hedges"))
            shared = wanted.intersection(own)
            if len(shared) < 2 or not wanted <= shared | topic or denied or "?" in control.own_words:
                continue
            if control.checked is not None and set(keywords(control.name)) <= wanted:
                return Judgement(control.checked, (Evidence.of(control, WORDS["on"][control.checked]),))
            in_order = [s for s in own if s in shared] == [s for s in said if s in shared]
            if control.checked is None and in_order and (control.role == "text" or control.detail):
                return Judgement(True, (Evidence(control.name),))
        return otherwise


def _whole(target: Target) -> str:
    """All of its words, less the article."""
    texts = (each.text for each in (*target.readings[:2], target) if not (each.within or each.role))
    return min(texts, key=len, default=target.text)


def _compared(condition: Value, subject: Evidence, text: str, *, entered: bool) -> Judgement:
    holds = values.compare(condition, text, entered=entered)
    if holds and condition.operator in ("contains", "starts", "ends") and not same(text, condition.value):
        return Judgement(True, (replace(subject, state="containing", value=condition.value),))
    evidence = replace(subject, state="" if text else "empty", value=text)
    return UNSURE if holds is None else Judgement(holds, (evidence,))
