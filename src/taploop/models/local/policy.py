"""The next move for a goal: rules for the verb and the progress, the ranker for the control."""

from functools import partial

from taploop.core.errands import verb_of
from taploop.core.goals import Choice, Question
from taploop.core.grammar import NEGATED, RETREAT, TOUCH, UNWANTED
from taploop.core.intent import Intent
from taploop.core.progress import Stage, is_as_asked, names, says_the_verb, showing, stages
from taploop.core.words import share, words
from taploop.models.local.options import BLOCKED, DONE, Move, Options
from taploop.models.local.ranker import Ranker, Ranking
from taploop.models.local.turn import Turn
from taploop.models.local.values import enter_value, follow_value
from taploop.models.local.wishes import answer, approach, go_on
from taploop.screen.view import Candidate, Control

MAX_SCROLLS = 25
"""To the end of a list, or to a target that is said to lie that way."""
MAX_WAITS = 5


def decide(question: Question, ranker: Ranker) -> Choice:
    options = Options(question.view)
    progress = stages(question.goal, question.steps, question.view)
    latest = max((at for at, stage in enumerate(progress) if stage.steps), default=0)
    for stage in progress[latest:]:
        turn = Turn(stage.intent, stage.steps, options, ranker)
        choice = _choose(stage, turn, last=stage is progress[-1])
        if choice.verdict == "done" and stage is progress[-1]:
            choice = go_on(turn, question.goal.then) or choice
        if choice.verdict != "done":
            break
    return choice


def _choose(stage: Stage, turn: Turn, *, last: bool) -> Choice:
    options = turn.options
    match stage.intent.verb:
        case "type" | "set" if stage.finished:
            return options.ruled(follow_value(turn) or DONE)
        case verb if stage.finished or (verb == "tap" and turn.sent("long_press")):
            return _switch_behind_row(turn) or options.ruled(DONE)
        case "tap" | "hold":
            if stage.intent.app:
                return _open(turn)
            ranking = _targets(turn)
            move = (
                None if ranking.sure else answer(turn) or _retreat(turn) or (approach(turn) if last else None)
            )
            return options.ruled(move) if move else _touch(turn, ranking)
        case "type" | "set":
            return enter_value(turn)
        case "scroll" | "wait" if showing(stage.intent.target, options.view):
            return options.ruled(DONE)
        case "wait" if len(stage.steps) >= MAX_WAITS:
            return options.ruled(BLOCKED, f'"{stage.intent.target[:80]}" did not appear.')
        case "scroll":
            return _scroll(turn)
        case "nothing":
            return options.ruled(DONE)
        case "gesture":
            return options.ruled(BLOCKED, "Double taps, pinches and drags need a planner; use taploop run.")
        case "hide_keyboard":
            return options.ruled(options.first("hide_keyboard") or DONE)
        case key:
            move = options.first(key)
            return options.ruled(move or BLOCKED, "" if move else f"Nothing here takes the {key} key.")


def _retreat(turn: Turn) -> Candidate | None:
    return turn.options.first("back") if RETREAT.search(turn.intent.said) else None


def _targets(turn: Turn) -> Ranking:
    controls = turn.options.touchable()
    if NEGATED.match(turn.intent.target):  # "Don't save" is a button; "don't tap Save" is no order to.
        controls = [c for c in controls if c.checked is not None or UNWANTED.search(c.name)]
    return turn.rank(controls)


def _touch(turn: Turn, ranking: Ranking) -> Choice:
    return turn.settle(ranking, partial(_press, turn))


def _press(turn: Turn, control: Control) -> Move:
    intent = turn.intent
    if is_as_asked(intent, control) or _is_as_wished(intent, control):
        return DONE
    if control.role == "tab" and control.selected and not (intent.holds or TOUCH.match(intent.said)):
        return BLOCKED if verb_of(intent) and not names(intent.target, control) else DONE
    move = turn.options.on(control, "long_press" if intent.holds else "tap")
    return move or (DONE if control.selected and not intent.holds else BLOCKED)


def _is_as_wished(intent: Intent, control: Control) -> bool:
    """A tap would undo "I want it to vibrate" where the switch is on. A bare label still means a tap."""
    if control.checked is None or intent.literal or words(intent.said) == words(control.name):
        return False
    if not UNWANTED.search(intent.said):
        return control.checked
    return not (control.checked or UNWANTED.search(control.name)) and share(control.name, intent.said) == 1


def _switch_behind_row(turn: Turn) -> Choice | None:
    """Settings often keep a switch on a page of its own, behind a row that mentions it."""
    intent, taps, controls = turn.intent, turn.sent("tap"), turn.options.touchable()
    row = taps[-1].action.control if taps and taps[-1].changed else None
    if intent.state is None or intent.picks or row is None or row.checked is not None:
        return None
    switches = [c for c in controls if c.checked is not None and names(intent.target, c)]
    stayed = any(control.name == row.name for control in controls)
    if not switches and (stayed or says_the_verb(intent, row)):
        return None
    return _touch(turn, turn.rank(switches))


def _open(turn: Turn) -> Choice:
    """A control of that very name, else the app, else a control that mentions it."""
    intent, options = turn.intent, turn.options
    if failed := turn.sent("open_app"):
        return options.ruled(BLOCKED, f'"{intent.app}" could not be opened: {failed[0].outcome.detail}')
    ranking, name = _targets(turn), words(intent.app)
    apps = [app for app in options.of_kind("open_app") if intent.app_only or words(app.text or "") == name]
    app = max(apps, key=lambda app: (words(app.text or "") == name, bool(app.app)), default=None)
    control = ranking.sure
    shown = control is not None and words(control.name) == name and control.role != "text"
    in_front = app is not None and app.app != "" and app.app == options.view.screen.app
    if in_front and (intent.app_only or not shown):
        return options.ruled(DONE)
    if app and not shown and (app.app or intent.app_only):
        return options.ruled(app)
    choice = _touch(turn, ranking)
    # Whether the launcher holds such an app is worth finding out only once this screen has been searched.
    return options.ruled(app) if app and choice.verdict == "blocked" and ranking.absent > 0.5 else choice


def _scroll(turn: Turn) -> Choice:
    intent, options = turn.intent, turn.options
    if intent.direction:
        move = turn.scroll(intent.direction, MAX_SCROLLS)
    else:
        move = turn.look_further() if intent.target else turn.scroll("down", 1) or turn.scroll("right", 1)
    if move or (intent.to_end and len(turn.sent("scroll")) < MAX_SCROLLS):
        return options.ruled(move or DONE)
    if intent.target:
        return options.ruled(BLOCKED, f'"{intent.target[:80]}" did not come into view.')
    if intent.to_end:
        return options.ruled(BLOCKED, f"The list has not ended after {MAX_SCROLLS} scrolls.")
    return options.ruled(BLOCKED, f"Nothing here scrolls further {intent.direction or 'down'}.")
