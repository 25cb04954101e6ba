"""Steps carried out on screens that are given in advance, with the real local chooser."""

from taploop.agent.driver import carry_out, first_choice
from taploop.agent.offer import offer_for
from taploop.agent.search import Blocked, GoalState
from taploop.core.actions import ActionRecord, Outcome
from taploop.core.budget import Budget, Limits
from taploop.core.goals import Goal, Question
from taploop.language.schema import read_typed
from taploop.language.steps import read_goal, read_steps
from taploop.models.local import LocalChooser
from taploop.screen.change import Change, between
from taploop.screen.see import see

CHOOSER = LocalChooser()
ANSWERED = Change(moved="apart")


def goal_of(step, *then):
    if isinstance(step, Goal):
        return step
    read = read_typed(step) if isinstance(step, dict) else read_steps(step)[0]
    return Goal.of(read, tuple(read_steps(later)[0] for later in then))


def planned(text, *texts):
    return Goal(text, texts, steps=read_goal(text, texts))


def ask(step, where, sent=(), apps=(), sight=see):
    goal = goal_of(step)
    return first_choice(Question(goal, sight(where, offer_for(goal, apps)), tuple(sent)), CHOOSER, Budget())


def play(step, where, *later, outcome="verified", moves=lambda sent: True, apps=(), sight=see):
    """The actions sent and how the step ended. Each of `later` follows one action; then nothing changes."""
    goal, screens, budget = goal_of(step), list(later), Budget(Limits(calls=1000))

    def choose(own, view):
        return CHOOSER.choose(Question(Goal.of(own), view), budget)

    def check(said):
        return CHOOSER.check(said, state.view, budget)

    state = GoalState(sight(where, offer_for(goal, apps)), [], choose, check, then=goal.then)
    script = carry_out(state, goal)
    try:
        while True:
            action, before = next(script).candidate, state.view
            effect = ANSWERED if moves(state.actions) else Change()
            if screens:
                state.view = sight(screens.pop(0), offer_for(goal, apps))
                effect = between(before, state.view)
            status = outcome if action.kind in ("type", "set", "open_app") else "sent"
            state.actions.append(ActionRecord(action, Outcome(status), effect))
            assert len(state.actions) <= 200
    except StopIteration as stop:
        verdict = stop.value
    except Blocked as blocked:
        verdict = "blocked", str(blocked)
    return [record.action for record in state.actions], verdict
