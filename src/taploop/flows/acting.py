"""One step of a flow: replayed where its recording still fits, and worked out afresh where not."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from taploop.agent import loop
from taploop.agent.briefing import Task
from taploop.agent.check import check
from taploop.agent.driver import Script, drive, refuted
from taploop.agent.planning import plan_and_act
from taploop.agent.popups import dialog_title
from taploop.agent.run import Events, Run, Verdict
from taploop.agent.search import Blocked, GoalState, Moves
from taploop.core.goals import Choice, Goal
from taploop.core.history import GoalRecord
from taploop.core.steps import Step, map_text
from taploop.errors import InputError
from taploop.flows import locators
from taploop.flows.flow import FlowStep
from taploop.flows.models import LazyModels
from taploop.flows.outcome import How, StepFailed, StepOutcome
from taploop.flows.recording import Entry, RecordedGoal
from taploop.flows.replay import afresh, replay
from taploop.flows.variables import Template
from taploop.language.steps import read_goal, read_outcome
from taploop.ledger.events import HandedBack
from taploop.screen.view import View
from taploop.verify.outcome import contradicted, evidence, new_error

_BY_CODE = ("scroll", "wait", "press", "refresh", "check", "read")
"""Steps that code does afresh each time, since no model has a part in them."""
_CANNOT_TELL = 0.5
_FROZEN = "No model is asked under --frozen; run without it to record."


class Lost(StepFailed):
    """No control fits. Nothing speaks against trying another way."""


@dataclass(frozen=True, slots=True)
class Context:
    """What the steps of one flow share."""

    run: Run
    models: LazyModels
    frozen: bool
    in_the_way: Callable[[View], bool]
    """Whether a dialog shows that `clear` would deal with."""
    clear: Callable[[], Events[bool]]
    """Get a pop-up out of the way. False if there is none, or it must stay."""
    values: dict[str, str]  # What has been read.


class StepPlayer:
    def __init__(self, context: Context, step: FlowStep, entry: Entry | None) -> None:
        self.context, self.run, self.step, self.entry = context, context.run, step, entry
        self._planned = step.kind == "run"
        self._template = Template(step.template, step.variables, {*context.values, "UNIQUE"})
        self._misfit = ""
        """Why the recording was not enough."""
        self._doubt = ""
        """Why only a later check can tell whether the step worked."""
        self._notes: list[str] = []
        self._asked = False

    def play(self, later: tuple[Step, ...]) -> Events[StepOutcome]:
        try:
            if not self.step.acts:
                return (yield from self._check())
            goals = yield from self._task() if self._planned else self._steps(later)
        except StepFailed as failure:
            if not self.step.optional:
                raise
            return self._skipped(failure)
        entry = None if goals is None else Entry.of(self.step, goals=goals)
        how: How = "healed" if self.entry else "recorded"
        if (self.step.exact or "repeat" in self.step.under) and not (self.entry or self._asked):
            how, entry = "done", None  # Code finds it again, and each turn may meet another control.
        if self.entry and entry and not self._misfit and entry.actions == self.entry.actions:
            how, entry = "replayed", self.entry
        note = " ".join(filter(None, (self._misfit, *self._notes, self._doubt)))
        return StepOutcome(self.step, how, note, entry, unanswered=bool(self._doubt))

    def _skipped(self, failure: StepFailed) -> StepOutcome:
        entry = self.entry or (Entry.of(self.step) if self.step.acts and not self.step.exact else None)
        dialog = dialog_title(self.run.watch.latest.view)
        if entry and self._asked and dialog and dialog not in entry.unlike:
            entry = replace(entry, unlike=(*entry.unlike, dialog))
        return StepOutcome(self.step, "skipped", "" if isinstance(failure, Lost) else str(failure), entry)

    def _check(self) -> Events[StepOutcome]:
        conditions = tuple(condition for each in self.step.steps for condition in each.expect)
        step = Step("check", ". ".join(each.said for each in self.step.steps), expect=conditions)
        kept = map_text(self.entry.evidence if self.entry else (), self.step.fill)
        in_words, frozen = self.step.kind in ("check", "do"), self.context.frozen

        def script(state: GoalState) -> Moves[Verdict]:
            verdict = state.verdict = yield from check(state, step, kept, ask=in_words and not frozen)
            # A pop-up hides the page, and with it what must be absent.
            absent = any(item.state == "absent" for item in verdict.evidence)
            told = verdict.holds is not None if self.step.control else verdict
            if told and not ((absent or not verdict) and state.interrupted(state.view)):
                return "done", str(verdict)
            needs_model = verdict.holds is None and in_words and frozen
            raise Blocked(f"{refuted(state, step)} {_FROZEN}" if needs_model else refuted(state, step))

        back, state = yield from self._pursue(Goal.of(step), script)
        if back.why != "done":
            raise StepFailed(back.detail)
        kept_as_is = StepOutcome(self.step, "checked", entry=self.entry, holds=state.verdict.holds)
        if not in_words or (not self._asked and (self.entry or self.step.control)):
            return kept_as_is
        if not (state.verdict and state.verdict.evidence):
            note = "It rests on nothing that code can find again, so it needs a model."
            return replace(kept_as_is, note=note, entry=self.entry if self.step.control else None)
        label = self._template.label
        found = tuple(replace(map_text(item, label), state=item.state) for item in state.verdict.evidence)
        how: How = "healed" if self.entry else "recorded" if self._asked else "checked"
        return replace(kept_as_is, how=how, entry=Entry.of(self.step, evidence=found))

    def _steps(self, later: tuple[Step, ...]) -> Events[tuple[RecordedGoal, ...]]:
        steps, goals = self.step.steps, []
        kept = self.entry.goals if self.entry else ()
        if self.entry and len(steps) == 1:  # The release that recorded it may have read it as several.
            kept = (RecordedGoal(actions=self.entry.actions),)
        for at, step in enumerate(steps):
            goal = Goal.of(step, loop.following((*steps[at + 1 :], *later)))
            own = kept[at] if len(kept) == len(steps) else RecordedGoal()
            goals.append((yield from self._goal(goal, own)))
        return tuple(goals)

    def _task(self) -> Events[tuple[RecordedGoal, ...] | None]:
        """None if it cannot be recorded."""
        run, goals = self.run, []
        if self.entry and self.entry.goals:
            try:
                for kept in self.entry.goals:
                    self._doubt = ""  # The planner went on from there too.
                    goal = _planners_goal(map_text(kept, self.step.fill))
                    goals.append((yield from self._goal(goal, kept)))
                if doubt := contradicted(read_outcome(self.step.words), run.settle().view):
                    raise Lost(_sentence(doubt))
                return tuple(goals)
            except Lost as lost:
                if self.context.frozen:
                    raise
                self._misfit, self._doubt = str(lost), ""
        if refusal := self._ask_models():
            raise Lost(refusal)
        try:
            team = self.context.models.team(planned=True)
        except InputError as error:
            raise StepFailed(f"{self._misfit or 'This step has no recording.'} {error}") from None
        first = len(run.history.goals)
        ending = yield from plan_and_act(run, Task(self.step.words), team)
        if ending.status != "done":
            raise Lost(ending.reason)
        for record in run.history.goals[first:]:
            if record.goal.target and record.actions:
                self._notes.append("Its target is not in the tree, so it cannot be recorded.")
                return None
            if actions := locators.recorded(record, self._template, planned=True):
                expect = self._template.text(record.goal.expect) if record.why == "done" else ""
                goals.append(RecordedGoal(self._template.text(record.goal.text), expect, actions))
        if not goals:  # An empty recording would pass on any screen.
            self._notes.append("It needed no action, so it cannot be recorded.")
        return tuple(goals) or None

    def _goal(self, goal: Goal, kept: RecordedGoal) -> Events[RecordedGoal]:
        """Replay as far as the recording goes, and work out the rest."""
        by_code = not self._planned and goal.steps[0].verb in _BY_CODE
        left = [] if by_code else list(map_text(kept.actions, self.step.fill))
        lost = None
        if left:
            back, state = yield from self._pursue(goal, lambda state: replay(state, goal.steps[0], left))
            if not left:
                yield from self._conclude(goal, back, state)
                return kept
            self._misfit, lost = _sentence(back.detail), left[0]
            if back.why == "refused":
                raise StepFailed(self._misfit)
            if self.context.frozen:
                raise Lost(f"{self._misfit} {_FROZEN}")
            if self._planned and not lost.role:
                raise Lost(self._misfit)
        replays = len(self._attempts(goal))
        back, state = yield from self._pursue(goal, lambda s: afresh(s, goal, lost, self._attempts(goal)))
        if back.why in ("blocked", "cycle"):
            cause = f"{self._misfit} Nothing was found in its place: " if lost else ""
            raise Lost(_sentence(cause + back.detail))
        yield from self._conclude(goal, back, state)
        self._notes += (f'Used {control} for "{words}".' for words, control in state.stand_ins.items())
        self.context.values.update(state.values)
        self._notes += (f'{name} is "{value}".' for name, value in state.values.items())
        if by_code:
            return kept
        actions = kept.actions[: len(kept.actions) - len(left)]
        for record in self._attempts(goal)[replays:]:
            actions += locators.recorded(record, self._template, planned=self._planned)
        if state.spared and not actions:  # On another phone the switch may not stand as asked.
            tap = locators.describe(state.spared, state.view, goal, self._template)
            on = state.spared.control and state.spared.control.checked
            actions = (replace(tap, turns="on" if on else "off"),)
        return replace(kept, actions=actions)

    def _attempts(self, goal: Goal) -> list[GoalRecord]:
        return [record for record in self.run.history.goals if record.goal is goal]

    def _conclude(self, goal: Goal, back: HandedBack, state: GoalState) -> Events[None]:
        """A tap may show nothing, raise an error or ask for confirmation, if a check follows."""
        last = state.actions[-1] if state.actions else None
        if back.why == "done":
            return
        if back.why == "surprise":
            raise Lost(_sentence(back.detail))
        if back.why != "unverified" or not last or last.crash or last.action.kind in ("type", "set"):
            raise StepFailed(_sentence(back.detail))
        switch = locators.toggled(last.action)
        if new_error(last):
            self._doubt = _sentence(back.detail)
        elif not (switch or last.changed):
            self._doubt = f"{last.action.label} changed nothing on the screen."
        else:
            cleared = yield from self.context.clear()
            view = self.run.settle().view
            if cleared and evidence(goal.steps[0], state.actions, view):
                return
            if not (switch and last.effect and last.effect.dialog and dialog_title(view)):
                raise StepFailed(_sentence(f"{back.detail} ({last})"))
            self._doubt = f"{last.action.label} opened a dialog, which hides whether it worked."

    def _pursue(self, goal: Goal, script: Script) -> Events[tuple[HandedBack, GoalState]]:
        """Try again each time that a pop-up has been got out of the way."""
        states: list[GoalState] = []

        def attempt(state: GoalState) -> Moves[Verdict]:
            states.append(state)
            self._prepare(state, goal.steps[0])
            verdict = yield from script(state)
            return _unwatched(self.run, state) if self._planned else verdict

        while True:
            back = yield from loop.pursue(self.run, goal, drive(self.run, goal, attempt))
            if back.why != "blocked" or self.step.optional or not (yield from self.context.clear()):
                return back, states[-1]

    def _prepare(self, state: GoalState, step: Step) -> None:
        choose, chance = state.choose, state.check

        def choose_if_allowed(step: Step, view: View) -> Choice:
            refusal = self._ask_models()
            return Choice("blocked", reason=refusal) if refusal else choose(step, view)

        state.choose = choose_if_allowed
        state.check = lambda statement: _CANNOT_TELL if self._ask_models() else chance(statement)
        state.timeout, state.scrolls = self.step.timeout, not self.step.optional or step.verb == "scroll"
        if not self.step.optional:
            state.interrupted = self.context.in_the_way

    def _ask_models(self) -> str:
        """Note that a model is about to be asked, or return why none may be."""
        if self.context.frozen:
            return f"{self._misfit or 'This step has no recording.'} {_FROZEN}"
        if self.step.optional and self.step.acts and self.entry:
            # It is absent from most runs, so only a dialog that no model has seen is worth a call.
            dialog = dialog_title(self.run.watch.latest.view)
            if not dialog or dialog in self.entry.unlike:
                return "There is no sign of it."
        self._asked = True
        return ""


def _planners_goal(kept: RecordedGoal) -> Goal:
    texts = tuple(action.text for action in kept.actions if action.text is not None and action.role)
    steps = read_goal(kept.goal, texts) or (Step("free", kept.goal, author="model"),)
    return Goal(kept.goal, texts, kept.expect, steps=steps)


def _unwatched(run: Run, state: GoalState) -> Verdict:
    """The verdict on a planner's goal, when no planner will look in the end."""
    for sent in state.actions:
        if locators.toggled(sent.action) and not sent.changed:
            return "surprise", f"{sent.action.label} changed nothing"
    verdict = loop.expected(run)
    if verdict[0] == "done" and state.actions:
        last = state.actions[-1]
        if error := new_error(last):
            return "unverified", f'the app answered "{error[:80]}"'
        if last.action.kind == "tap" and not last.changed:
            return "unverified", f"{last.action.label} changed nothing"
    return verdict


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "."
