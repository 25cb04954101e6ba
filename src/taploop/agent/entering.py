"""Getting a value in: typing it, sliding to it or picking it, and whatever has to be opened first."""

from dataclasses import replace

from taploop.agent.locate import act_on, locate, press, use
from taploop.agent.search import Blocked, GoalState, Moves
from taploop.agent.widgets import lists, scales
from taploop.agent.widgets.fields import fill, is_for
from taploop.agent.widgets.setting import set_value
from taploop.core.steps import Step, Target, Value
from taploop.language.vocabulary import listed
from taploop.language.words import occurrences, same, words
from taploop.screen.survey import survey
from taploop.screen.view import Control, View
from taploop.verify.judge import judge
from taploop.verify.match import anchors, match, match_best
from taploop.verify.names import fits, is_command
from taploop.verify.widgets import Widget, items, widget_of, widgets


def enter(state: GoalState, step: Step) -> Moves[str | None]:
    view = state.view
    step = next(
        (each for each in (step, *step.readings) if match_best(each.target, view, view.inputs())), step
    )
    if step.verb in ("set", "select"):
        return (yield from _set(state, step))
    if step.verb == "send":
        yield from _send_message(state, step)
    elif step.verb == "search":
        yield from fill(state, step, (yield from _search_box(state, step)))
        if state.view.screen.url and not any(field.focused for field in _fields(state.view)):
            # Results that come as one types may take the focus.
            yield from act_on(state, (yield from _search_box(state, step)), "tap")
        return (yield from press(state, "enter"))
    elif not (step.target.text or step.target.id or step.target.located):
        yield from fill(state, step, _ready_field(view))
    else:
        return (yield from _type(state, step, (yield from _field_or_opener(state, step))))
    return None


def _type(state: GoalState, step: Step, control: Control) -> Moves[str | None]:
    widget = widget_of(control, state.view, step.target)
    if step.value and (widget.boxes or widget.cells) and (len(step.value) > 1 or control.role != "field"):
        return (yield from set_value(state, step, control))
    if control.enabled and (field := control if control in state.view.inputs() else widget.field):
        yield from fill(state, step, field)
        return None
    yield from act_on(state, control, "tap")
    # Plain words or a disabled field may turn into a field, but do not open one elsewhere.
    opens = control.enabled and control.role != "text"
    new = [field for field in _newly_shown(state) if opens or field.bounds.clip(control.bounds).area]
    if not (fields := match_best(step.target, state.view, state.view.inputs()) or new):
        raise Blocked(f"{control} {'did not lead to a field' if control.enabled else 'is disabled'}.")
    yield from fill(state, step, fields[0])
    return None


def as_setting(step: Step, view: View) -> Step | None:
    """To "select M in Size" or "choose size M" is to set Size, unless M is there to be tapped."""
    target = step.target
    if not target.text:  # "The checkbox in that row" names no value.
        return None
    for each in (target, *target.readings) if step.value == "on" else ():
        caption = Target(each.within[0], within=each.within[1:], named=True) if each.within else None
        if caption and any(_lists(widget, each) for widget in widgets(caption, view)):
            return Step("select", step.said, caption, each.text, (Value(caption, each.text, "contains"),))
    if any(control.role not in ("text", "picker") for control in match(target, view, view.touchable())):
        return None
    holders = [
        c
        for c in view.controls
        if c.role == "picker" or (c.role == "button" and c.checked is None and c.detail)
    ]
    rows = [(each.within[0], each.text) for each in (*target.readings, target) if each.within]
    ways = [(c, value) for row, value in rows for c in anchors(row, view) if c in holders]
    said = words(target.text)
    for holder in holders:
        for name in (holder.name, *holder.detail.split(", ")[:1]):
            spans = occurrences(name, target.text) if words(name) and not target.within else []
            ways += (
                (holder, " ".join(said[:a] + said[b:])) for a, b in spans if (a == 0) != (b == len(said))
            )
    if not ways and not target.within:
        offered = view.offered("set")
        ways = [(c.control, c.text) for c in offered if c.control and c.text and same(c.text, target.text)]
    if not ways or len({holder for holder, _ in ways}) > 1:
        return None
    holder, value = ways[0]
    row = tuple(holder.context.split(", ")[:1]) if holder.position else ()
    named = Target(holder.name, exact=True, within=row)
    return Step("set", step.said, named, value, (Value(named, value, said=step.said),))


def _lists(widget: Widget, option: Target) -> bool:
    """Whether the option is one of its values, and not a control in a row or section of that name."""
    says_so = widget.options or widget.field or widget.pops_up
    shown = match(option, widget.view, widget.view.touchable())
    if shown and not says_so:
        return False
    if widget.options:
        return all(lists.named(item, widget.view, widget.options) for item in items(option.text))
    inside = [c for c in shown if c not in widget.parts]
    return not inside and not any(c.checked is not None for c in widget.parts if not widget.stars)


def _fields(view: View) -> list[Control]:
    return [control for control in view.controls if control.role == "field"]


def _ready_field(view: View) -> Control:
    fields = _fields(view)
    if len(ready := [field for field in fields if field.focused] or fields) == 1:
        return ready[0]
    raise Blocked("Say which field to type into." if fields else "Nothing on this screen takes text.")


def _set(state: GoalState, step: Step) -> Moves[str | None]:
    """A picker may be open already, from an earlier step."""
    view, recent = state.view, [record.action for record in state.actions[-2:]]
    entered = any(
        a.text == step.value or (a.control and fits(step.value or "", a.control.name)) for a in recent
    )
    named = scales.captions(step, view) or widgets(step.target, view)
    options = [] if named else _options(step, view)
    if not (options or named) and (verdict := judge(step.expect, view)):
        return str(verdict)
    if not (options or (entered and survey(view.screen).dialog)):
        return (yield from set_value(state, step))
    if len(options) > 1:
        raise Blocked(f'Not sure which "{step.value}" is meant.')
    if options and not options[0].checked:
        yield from act_on(state, options[0], "tap")
    buttons = [control for control in state.view.touchable() if control.role == "button"]
    opened = any(r.effect and r.effect.dialog for r in state.actions)
    if applies := [c for c in buttons if opened and listed("screen.applies").names(c.name)]:
        yield from act_on(state, applies[0], "tap")
    return f"{options[0]} is chosen" if options and options[0].checked else None


def _options(step: Step, view: View) -> list[Control]:
    """Beside a form, "set the title to Delete" must never be taken for the Delete button."""
    if match_best(step.target, view, view.inputs()):
        return []
    option = Target(step.value or "")
    usable = [
        c for c in view.touchable() if c.checked is not None or not (is_command(c.name) or c in view.inputs())
    ]
    radios = [c for c in usable if c.role == "radio" and survey(view.screen).dialog]
    return match(replace(option, within=(step.target.text,)), view, usable) or match(option, view, radios)


def _field_or_opener(state: GoalState, step: Step) -> Moves[Control]:
    """A row or a button of the field's name may lead to it."""

    def pool(view: View) -> list[Control]:
        inputs = view.inputs()
        others = [c for c in view.touchable() if c.checked is None and c.role != "text" and c not in inputs]
        if match_best(step.target, view, inputs):
            return inputs
        captions = [w.subject for w in widgets(step.target, view) if w.boxes or w.cells or w.field]
        return captions or (others if match_best(step.target, view, others) else inputs)

    def plain(view: View) -> list[Control]:
        return [replace(c, spare=False) for c in view.touchable() if c.role == "text" and not c.whole]

    into = step.verb == "type" and (step.target.exact or " into " in step.said)
    shown = into and match(exact := replace(step.target, exact=True), state.view, plain(state.view))
    try:
        return (yield from locate(state, step, pool))
    except Blocked as blocked:
        if step.readings or (step.verb == "type" and " into " not in step.said and '"' not in step.said):
            raise Blocked(f"{blocked} If that is part of the text, put the text in quotes.") from None
        if shown:
            return (yield from locate(state, replace(step, target=exact), plain))
        raise


def _newly_shown(state: GoalState) -> list[Control]:
    """The one field that the last tap brought up."""
    effect = state.actions[-1].effect if state.actions else None
    new = [control for control in state.view.inputs() if effect and control in effect.appeared]
    return new if len(new) == 1 else [field for field in new if field.focused]


def _search_box(state: GoalState, step: Step) -> Moves[Control]:
    """The box, once whatever opens it has been tapped."""
    for _ in range(3):
        view, fields = state.view, _fields(state.view)
        named = match_best(step.target, view, fields) or [f for f in fields if is_for("search", f)]
        boxes = named or _newly_shown(state)
        buttons = (c for c in view.touchable() if c.role in ("button", "tab") and not c.selected)
        openers = [button for button in buttons if is_for("search", button)]
        if not boxes and len(fields) == 1:
            boxes = [f for f in fields if not f.name or f.guessed or f.focused or openers]
        boxes = [box for box in boxes if box.value] or boxes  # The one that gave the results in view.
        if len(boxes) > 1:
            raise Blocked(f"Not sure which box to search in: {', '.join(map(str, boxes[:3]))}.")
        if boxes:
            return boxes[0]
        if openers:
            yield from act_on(state, min(openers, key=lambda c: (c.role == "tab", len(words(c.name)))), "tap")
        elif not state.look():
            break
    raise Blocked("This screen has no search box.")


def _send_message(state: GoalState, step: Step) -> Moves[None]:
    view = state.view
    if step.target.text and not anchors(step.target.text, view):
        raise Blocked(f"This screen does not show {step.target}; open that chat first.")
    openers = [] if _fields(view) else match(Target("Message", readings=(Target("Send message"),)), view)
    if len(openers) == 1:  # As on a contact's page.
        yield from act_on(state, openers[0], "tap")
    boxes = [field for field in _fields(state.view) if is_for("message", field) or is_for("comment", field)]
    yield from fill(state, step, boxes[0] if len(boxes) == 1 else _ready_field(state.view))
    names = tuple(Target(name) for name in ("Send message", "Post", "Reply", "Comment"))
    send = Step("tap", "Send", Target("Send", phrase="Send", readings=names))
    yield from use(state, send, View.touchable, "tap")
