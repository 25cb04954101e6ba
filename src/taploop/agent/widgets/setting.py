"""Which kind of widget a `set` names, and so which code sets it."""

from dataclasses import replace

from taploop.agent.locate import locate
from taploop.agent.search import GLANCE, Blocked, GoalState, Moves, after, wait
from taploop.agent.widgets import counts, fields, lists, scales
from taploop.agent.widgets.opened import again, blur, button, close, fresh, mismatched, tap
from taploop.agent.widgets.parts import box_of
from taploop.core.history import Setting
from taploop.core.steps import Step, Target, Value
from taploop.language.words import same, words
from taploop.screen.view import Control, View
from taploop.verify.judge import judge
from taploop.verify.names import is_command
from taploop.verify.rows import titles
from taploop.verify.values import stated_quantity
from taploop.verify.widgets import Widget, by_caption, items, outermost, widget_of, widgets

_LABEL_HEIGHT = 24
"""Bold words of more pixels than this head a section of a page, and are no label."""
_PANEL = 6
"""A control so many times as high as its caption is already open."""


def set_value(state: GoalState, step: Step, subject: Control | None = None) -> Moves[str | None]:
    """For `set`, or for a `select` whose target is the widget, which adds to what that holds."""

    def pool(view: View) -> list[Control]:
        if named := scales.captions(step, view) or [w.subject for w in widgets(step.target, view)]:
            return named
        rows = [c for c in view.touchable() if c.checked is None and c.role != "text"]
        form = any(c.role == "field" for c in view.controls)
        captioned = [widget_of(c, view) for c in view.controls if c.role == "text" or c.markup.label]
        captioned = [w for w in captioned if w.usable and not w.field and w.subject not in titles(view)]
        owned = {part for widget in captioned for part in widget.parts}
        # A page's button that shows no value may be any command, so only its name will do.
        rows = [c for c in rows if c.detail or c.markup.popup or not (view.screen.url or is_command(c.name))]
        rows = [c for c in rows if (c.markup.popup or not form) and c not in owned]
        return [*dict.fromkeys([*view.inputs(), *rows, *(widget.subject for widget in captioned)])]

    if not subject and len(captions := scales.captions(step, state.view)) == 1:
        subject = captions[0]  # "The time" names the one clock in view, whatever its parts are called.
    subject = subject or (yield from locate(state, replace(step, target=by_caption(step.target)), pool))
    widget, start = widget_of(subject, state.view, step.target), len(state.actions)
    proof = yield from _set(state, step, widget)
    field, sent = widget.field, [record.action.kind for record in state.actions[start:]]
    native = field and field.role == "picker" and state.view.screen.url and not field.markup.several
    if sent != ["set" if native else "type"]:  # One that takes any value replays as it is.
        named = step.target.text and not subject.guessed
        target = replace(step.target, text=widget.caption) if named else step.target
        state.settings.append(Setting(replace(step, target=target), range(start, len(state.actions))))
    return proof


def _set(state: GoalState, step: Step, widget: Widget) -> Moves[str | None]:
    value, field = step.value or "", widget.field
    stated = stated_quantity(value)
    number = stated.number if stated and len(words(value)) < 3 else None
    if widget.cells and (step.verb == "type" or len(value) == len(widget.cells)):
        return (yield from fields.key_in(state, widget, value))
    if widget.stars and number is not None:
        return (yield from counts.rate(state, widget, number))
    own = widget.subject if widget.subject in scales.captions(step, state.view) else field or widget.subject
    if proof := (yield from scales.adjust(state, replace(step, verb="set"), own)):
        return proof
    if widget.boxes:
        return (yield from fields.enter_code(state, widget, value))
    if widget.options:
        return (yield from lists.choose(state, step, widget)) or _unread(state, widget)
    if widget.stepper and number is not None:
        return (yield from counts.count(state, widget, number))
    held = Value(Target(widget.caption, within=step.target.within), value, said=step.said)
    alone = len(widgets(held.target, state.view)) == 1
    typed = field if field and field.role == "field" and not _lists(widget) else None
    if not typed and alone and (verdict := judge([held], state.view)):
        return str(verdict)
    if field and field.role != "field" and not _is_spinner(field, state.view):
        several = field.role == "picker" and field.markup.several
        for item in items(value) if several else [value]:
            now = again(state, widget).field or field
            if not (several and any(same(item, had) for had in items(now.value or ""))):
                yield from fields.fill(state, replace(step, value=item), now)
        return f'{field} shows "{value}"' if several else None
    if typed and step.verb != "select":
        return (yield from _type(state, step, widget, typed))
    return (yield from _open(state, step, widget))


def _is_spinner(picker: Control, view: View) -> bool:
    """Android's dropdown, whose options only a tap shows."""
    box = box_of(picker, view)
    return box.widget == "dropdown" and not box.node.options


def _lists(widget: Widget) -> bool:
    """Whether a field shows itself to be a dropdown's: it says so, lies in a frame, or follows chips."""
    field = widget.field
    buttons = (c for c in widget.usable if c.role == "button" and not (c.guessed or c.markup.label))
    chips = (c for c in buttons if field and c.bounds.left <= field.bounds.left and c != widget.subject)
    return widget.pops_up or any(chips)


def _type(state: GoalState, step: Step, widget: Widget, field: Control) -> Moves[str | None]:
    """Typing may show a plain field to be a dropdown or a stepper, which the text alone does not set."""
    value = step.value or ""
    try:
        yield from fields.fill(state, step, field)
    except Blocked:
        if not _below(widget, state.view):
            raise
    now, dropdown = again(state, widget), lists.Dropdown(state, step, widget)
    stated = stated_quantity(value)
    if (now.stepper or field.markup.counts) and stated and stated.number is not None:
        return (yield from counts.settle(state, widget, stated.number))
    if not (shown := _below(widget, state.view)):
        return None
    if lists.named(value, state.view, shown) or len(items(value)) > 1 or mismatched(state):
        return (yield from dropdown.pick()) or _unread(state, widget)
    return (yield from _keeps_text(state, dropdown))


def _below(widget: Widget, view: View) -> list[Control]:
    """Words that have come up next to a page's field."""
    box = (widget.field or widget.subject).bounds
    new = (c for c in fresh(widget.view, view) if not c.guessed and c.role != "field" and not c.markup.alert)
    return [c for c in new if view.screen.url and not c.bounds.level_with(box) and c.bounds.left < box.right]


def _keeps_text(state: GoalState, dropdown: lists.Dropdown) -> Moves[str]:
    """A field that only suggests keeps any text when the focus leaves it."""
    widget, value = dropdown.widget, dropdown.value
    yield from blur(state)
    yield from close(state, widget, lambda: _below(widget, state.view))

    def lost(view: View) -> bool:
        field = again(state, widget).field
        box = field.bounds if field else widget.subject.bounds
        # Help pushes the form down. A list that will not close lies over it, and the text is only a search.
        strip = range(box.bottom, box.bottom + 2 * box.height)
        under = {c.name for c in widget.view.controls if c.bounds.top in strip}
        covered = _below(widget, view) and under - {c.name for c in view.controls}
        return bool(covered) or not (field and same(field.value or "", value))

    if not wait(state, lost, after(GLANCE)):
        return "the value read back"
    yield from dropdown.leave()
    raise Blocked(f'{widget.subject} has no option "{value[:80]}".')


def _open(state: GoalState, step: Step, widget: Widget) -> Moves[str | None]:
    opener, value = lists.opener_of(widget), step.value or ""
    if not _may_open(widget, opener) or (_is_bar(opener) and stated_quantity(value)):
        raise Blocked(f"Nothing under {widget.subject} takes a value.")
    yield from tap(state, opener)
    if opener.role != "field" and not wait(state, lambda v: fresh(widget.view, v), after(lists.ANSWER)):
        raise Blocked(f"{opener} opened nothing to choose from.")
    if proof := (yield from scales.adjust_opened(state, replace(step, verb="set"), opener, widget)):
        return proof
    if field := _asked_for(state, step, widget):
        yield from fields.fill(state, step, field)
        alone = len(state.view.inputs()) == 1 or button("no", widget.view, state.view)
        if alone and (confirm := button("applies", widget.view, state.view)):
            yield from tap(state, confirm)
        return None
    dropdown = lists.Dropdown(state, step, widget)
    suggests = step.verb == "set" and len(items(value)) < 2 and widget.faces in ([], [opener.value])
    if suggests and opener.role == "field" and not lists.named(value, state.view, _below(widget, state.view)):
        yield from fields.write(state, again(state, widget).field or opener, value)
        listed = wait(state, lambda view: lists.named(value, view, _below(widget, view)), after(lists.ANSWER))
        if not listed and value in again(state, widget).faces:
            return (yield from _keeps_text(state, dropdown))
    return (yield from dropdown.pick()) or _unread(state, widget)


def _may_open(widget: Widget, opener: Control) -> bool:
    """A command, one of a row's icons or the button of a section is no dropdown, unless it says so."""
    caption, box = widget.subject, opener.bounds
    if opener != caption and box.height > _PANEL * caption.bounds.height and not opener.markup.popup:
        return False  # A tap in its middle would choose something.
    says_so = opener.markup.popup or opener.markup.expanded is not None
    if opener == caption or opener.role != "button" or says_so:
        return True
    if opener.guessed:
        return box.width > 2 * box.height or len(outermost(widget.usable)) == 1
    section = caption.markup.heading and not caption.markup.label and caption.bounds.height > _LABEL_HEIGHT
    return not (is_command(opener.name) or section)


def _is_bar(opener: Control) -> bool:
    """A slider that does not say so, which a tap would move."""
    worded = not opener.guessed and any(map(str.isalpha, opener.own_words))
    thin, ends = opener.bounds.width > 10 * opener.bounds.height, opener.name.isdigit() and opener.detail
    return bool(thin or ends) and not (worded or opener.markup.popup)


def _asked_for(state: GoalState, step: Step, widget: Widget) -> Control | None:
    """The input that a row has led to, unless that only searches a list."""
    view, new = state.view, fresh(widget.view, state.view)
    rows = [c for c in new if c.role != "text" and not c.guessed and c not in view.inputs()]
    if lists.named(step.value or "", view, rows) or widget.pops_up:
        return None
    inputs = [c for c in new if c in view.inputs() and not (c.markup.popup or fields.is_for("search", c))]
    frame = [part.bounds for part in widget.usable if part.role == "button" and len(rows) > 3]
    inputs = [c for c in inputs if not any(box.holds(c.bounds.centre) for box in frame)]
    if named := [w.subject for w in widgets(step.target, view) if w.subject in inputs]:
        return named[0]
    inputs = [c for c in inputs if c.focused] or inputs
    return inputs[0] if len(inputs) == 1 and (len(rows) < 4 or inputs[0].role != "field") else None


def _unread(state: GoalState, widget: Widget) -> str:
    """Other evidence may pass the step only for a menu or buttons that never show a value."""
    now = again(state, widget)
    shown = now.value if now.options else ", ".join(now.faces)
    if shown or now.pops_up or any(part.checked is not None for part in now.parts):
        raise Blocked(f'The value did not read back: {widget.subject} shows "{(shown or "")[:80]}".')
    return ""
