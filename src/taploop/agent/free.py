"""A goal that could not be typed. The chooser leads, and code goes on where the way is evident."""

from collections.abc import Iterable

from taploop.agent.cycles import MAX_CHOICES, Cycles
from taploop.agent.entering import enter
from taploop.agent.locate import act_on, ask, locate
from taploop.agent.pixels import is_unsettled
from taploop.agent.search import Blocked, Circling, GoalState, Moves, send
from taploop.core.steps import Step, Target
from taploop.language.vocabulary import keywords, listed, says, stem_set
from taploop.language.words import occurrences, same, stems
from taploop.screen.survey import survey
from taploop.screen.view import Control, View
from taploop.verify.match import anchors, match
from taploop.verify.names import is_command, polarity
from taploop.verify.outcome import left_undone, owes_command, touched_by
from taploop.verify.veto import conflicts, objects_of

MAX_TOUCHES = 5
"""The object, its menu, the verb and a confirmation."""
_MENUS = ("More options", "More actions", "More", "Options", "Actions")


def pursue(state: GoalState, step: Step) -> Moves[str | None]:
    start = state.view
    for key in (reading.text for reading in step.target.readings if reading.role == "header"):
        pickers = [c for c in start.inputs() if c.role == "picker" and "sort" in stems(c.name)]
        if pickers:
            return (yield from enter(state, Step("set", step.said, Target(pickers[0].name, exact=True), key)))
    if not touched_by(state.actions) and (proof := (yield from _begin(state, step))):
        return proof
    if any(same(control.name, step.said) for control in touched_by(state.actions)):
        return None  # A bare label asks for one tap.
    if state.leads() and not (state.answer and state.answer.verdict == "done"):
        yield from _follow_chooser(state, step, start)
    while (control := _next(state, step)) and state.actions[-1].changed:
        if len(touched_by(state.actions)) >= MAX_TOUCHES:
            break
        yield from act_on(state, control, "tap")
    if _left_to_next(state, step):
        return None
    if undone := left_undone(step, state.actions, start):
        raise Blocked(
            f"It got as far as {touched_by(state.actions)[-1]}. "
            f'Nothing has carried out "{undone[:80]}"; give that a step of its own.'
        )
    if button := _yes_on_page(state, step):  # The guard takes it for a second act, which needs its own words.
        raise Blocked(f"The page asks to confirm; add the step `Tap {button}`.")
    if step.command in stem_set("commits") and _asks(state):
        question = next((control.name for control in state.view.controls if control.role == "text"), "")
        raise Blocked(f'A dialog ("{question[:80]}") is open; add a step that answers it.')
    return None


def agreeing(controls: Iterable[Control]) -> Control | None:
    """The button that says yes, where a dialog offers just that and a way out."""
    buttons = [control for control in controls if control.role not in ("text", "image")]
    others = [button for button in buttons if not listed("screen.no").names(button.name)]
    return others[0] if len(buttons) == 2 and len(others) == 1 and others[0].role == "button" else None


def _follow_chooser(state: GoalState, step: Step, start: View) -> Moves[None]:
    """Until it says DONE, or gives up where code knows the way on."""
    cycles = Cycles(state.actions)
    for record in state.actions[:1]:
        cycles.note(record.action, start)
    for _ in range(MAX_CHOICES):
        view = state.view
        if is_unsettled(choice := state.choose(step, view)) and state.look():
            choice = state.choose(step, view := state.view)
        state.answer = choice
        if (action := choice.candidate) is None:
            if choice.verdict == "done" or _next(state, step):
                return
            raise Blocked(choice.reason or "No control fits.")
        if reason := action.control and conflicts(step, action.control, view):
            raise Blocked(f"{reason}.")
        if reason := cycles.closed_by(action, view):
            raise Circling(reason)
        if (yield from send(state, action)):
            cycles.note(action, view)
    raise Blocked(f"It was not met after {MAX_CHOICES} choices.")


def _begin(state: GoalState, step: Step) -> Moves[str | None]:
    view = state.view
    if step.hedged and not (state.leads() or any(same(c.name, step.said) for c in view.controls)):
        raise Blocked("The step sets a condition or rules something out; say just what to do.")
    if not match(step.target, view, view.touchable()):
        says_yes = listed("screen.yes").names(step.said.split()[0]) and len(keywords(step.said)) < 3
        if says_yes and (button := agreeing(view.controls)):
            return None if (yield from act_on(state, button, "tap")) else (yield from _begin(state, step))
        if row := _item(state, step):
            yield from act_on(state, row, "long_press", "tap")
            return None
        if not _commanding(step, view) and (menu := _row_menu(state, step)):
            yield from act_on(state, menu, "tap")
            return None
        if (choice := state.leads() and ask(state, step, view, [])) and is_unsettled(choice) and state.look():
            choice = ask(state, step, state.view, [])
        if choice and choice.verdict != "blocked":
            if choice.candidate:
                yield from send(state, choice.candidate)
            return None
    try:
        control = yield from locate(state, step, View.touchable)
    except Blocked:
        if not (row := _item(state, step) or _row_menu(state, step)):
            raise
        control = row
    # A tap would undo "I want it to vibrate" where the switch is on.
    agrees = bool(polarity(step.said)) == bool(polarity(control.name))
    as_asked = control.checked == (agrees or (control.role == "radio" and not polarity(step.said)))
    if as_asked and not same(control.name, step.said):
        state.spared = state.view.on(control, "tap")
        return f"{control} is {'on' if control.checked else 'off'}"
    if control.role == "tab" and control.selected and not same(control.name, step.said):
        if step.command:
            raise Blocked(f"Nothing here matches {step.target}.")
        return f"{control} is selected"
    return None if (yield from act_on(state, control, "tap")) else (yield from _begin(state, step))


def _item(state: GoalState, step: Step) -> Control | None:
    """Where no control says the verb, the row that it is about, to be held or opened."""
    view = state.view
    if step.command not in stem_set("on_items") or _commanding(step, view):
        return None
    rows = [c for item in objects_of(step)[:1] for c in anchors(item[0], view) if c in view.touchable()]
    wide = len(rows) == 1 and rows[0].role == "button" and rows[0].bounds.width > view.screen.size[0] * 0.7
    return rows[0] if wide and not is_command(rows[0].name) else None


def _row_menu(state: GoalState, step: Step) -> Control | None:
    """The menu button in the row that the goal is about, which may hold its verb."""
    for row in objects_of(step)[:1] if step.command in stem_set("on_items") else ():
        menu = Target(_MENUS[0], within=row, readings=tuple(Target(name, within=row) for name in _MENUS))
        if len(found := match(menu, state.view, state.view.touchable())) == 1:
            return found[0]
    return None


def _commanding(step: Step, view: View) -> list[Control]:
    buttons = (c for c in view.touchable() if c.role == "button" and not listed("screen.no").names(c.name))
    return [button for button in buttons if step.command and says(button.name, step.command, step.said)]


def _next(state: GoalState, step: Step) -> Control | None:
    """The option that the goal names, the button with its verb, the overflow menu, or a plain yes."""
    view, touched = state.view, touched_by(state.actions)
    if not (step.command and touched) or _left_to_next(state, step):
        return None
    radios = [c for c in view.controls if c.role == "radio" and c.name and occurrences(c.name, step.said)]
    radios = [c for c in radios if not any(c.name != o.name and occurrences(c.name, o.name) for o in radios)]
    if unpicked := [radio for radio in radios if not radio.checked and radio not in touched]:
        return unpicked[0]
    commanding, picked = _commanding(step, view), touched[-1].role == "radio"
    if owes_command(step, touched):
        # A button that was there before is another item's.
        new = state.actions[-1].effect.appeared if state.actions[-1].effect else ()
        asked = (c for c in commanding if all(says(step.said, key, c.name) for key in keywords(c.name)))
        found = [button for button in asked if button in new]
        if not found and len(touched) == 1 and step.command in stem_set("on_items"):
            found = match(Target("More options"), view)
        return found[0] if len(found) == 1 and not found[0].position else None
    if _asks(state) and (picked or step.command in stem_set("commits")):
        button = agreeing(c for c in view.controls if c.checked is None or not picked)
        if button and (listed("screen.yes").names(button.name) or button in commanding):
            return button
    return None


def _yes_on_page(state: GoalState, step: Step) -> Control | None:
    """A page may ask in place of a dialog. Only a new button such as "Yes, delete it" shows that it does."""
    effect = state.actions[-1].effect if state.actions else None
    new = [c for c in _commanding(step, state.view) if effect and c in effect.appeared]
    yeses = [button for button in new if stems(button.name)[:1] == stems("yes")]
    return yeses[0] if len(yeses) == 1 and not survey(state.view.screen).dialog else None


def _asks(state: GoalState) -> bool:
    """Whether a dialog shows that the last action raised, or made a choice in."""
    last = state.actions[-1] if state.actions else None
    chose = last and last.action.control and last.action.control.role == "radio"
    return bool(last and last.effect and (last.effect.dialog or chose) and survey(state.view.screen).dialog)


def _left_to_next(state: GoalState, goal: Step) -> bool:
    """Whether the user's next step answers or checks the question that has just come up."""
    view = state.view

    def takes_up(step: Step) -> bool:
        answers = (
            listed("screen.yes").names(step.said)
            or step.value == "back"
            or match(step.target, view, view.touchable())
        )
        targets = (c.target for c in step.expect if hasattr(c, "target") and step.verb == "check")
        return bool(answers) or any(
            t.role in ("dialog", "error") or any(occurrences(t.text, c.own_words) for c in view.controls)
            for t in targets
        )

    return bool(_asks(state) or _yes_on_page(state, goal)) and any(map(takes_up, state.then))
