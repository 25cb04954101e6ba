"""One step of a flow: replayed where its recording still fits, and worked out afresh where not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from taploop.agent import loop
from taploop.agent.check import check
from taploop.agent.driver import Script, carry_out, drive, refuted, witnessed
from taploop.agent.popups import dialog_title
from taploop.agent.run import Events, Run, Verdict
from taploop.agent.search import Blocked, GoalState, Moves, find, send
from taploop.core.goals import Choice, Goal
from taploop.core.steps import Step, map_text
from taploop.errors import InputError
from taploop.flows import locators
from taploop.flows.flow import FlowStep
from taploop.flows.models import LazyModels
from taploop.flows.outcome import Passed, StepFailed, sentence
from taploop.flows.recording import Entry, RecordedAction, RecordedGoal, pinned
from taploop.flows.variables import Template, fill
from taploop.language.steps import read_goal, read_outcome
from taploop.language.vocabulary import keywords
from taploop.language.words import same, stems
from taploop.ledger.events import HandedBack
from taploop.screen.view import Candidate, View
from taploop.verify.outcome import ON_THE_WAY, contradicted, evidence, new_error

MAX_SIGNS = 40
_BY_CODE = ("scroll", "wait", "press", "check")
"""Steps that code does afresh each time, since no model has a part in them."""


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


class StepPlayer:
    def __init__(
        self, context: Context, step: FlowStep, entry: Entry | None, then: tuple[Step, ...] = ()
    ) -> None:
        self.context, self.run, self.step, self.entry, self._then = context, context.run, step, entry, then
        self._template = Template(step.template, step.variables)
        self._goals: list[RecordedGoal] = []
        self._why = "this step has no recording" + " for these values" * ("${" in step.template)
        """What the recording could not do."""
        self._afresh = self._asked = self._by_sight = False
        self._lost: RecordedAction | None = None
        self._notes: list[str] = []
        self._unanswered = False

    def play(self) -> Events[Passed]:
        try:
            if not self.step.acts:
                return (yield from self._check())
            yield from self._task() if self.step.kind == "run" else self._steps()
        except StepFailed as failure:
            if not self.step.optional:
                raise
            entry = self.entry or (self._entry(()) if self.step.acts else None)
            if entry and self._asked:
                entry = entry.model_copy(
                    update={"unlike": tuple(dict.fromkeys((*self._signs(), *entry.unlike)))[:MAX_SIGNS]}
                )
            return Passed("skipped", entry, "" if isinstance(failure, Lost) else str(failure))
        if self.entry and not self._afresh:
            return Passed("replayed", self.entry, " ".join(self._notes), self._unanswered)
        notes = [sentence(self._why)] * bool(self.entry) + self._notes
        notes += ["Its target is not in the tree, so it cannot be recorded."] * self._by_sight
        entry = None if self._by_sight else self._entry(self._goals)
        return Passed("healed" if self.entry else "recorded", entry, " ".join(notes), self._unanswered)

    def _check(self) -> Events[Passed]:
        step = replace(self.step.steps[0], expect=tuple(c for each in self.step.steps for c in each.expect))
        kept = map_text(
            self.entry.evidence if self.entry else (), lambda text: fill(text, self.step.variables)
        )
        in_words = self.step.kind in ("check", "do")

        def script(state: GoalState) -> Moves[Verdict]:
            state.verdict = yield from check(state, step, kept, ask=in_words and not self.context.frozen)
            # A pop-up hides the page, and with it what must be absent.
            if not state.verdict or (
                state.verdict.evidence[:1]
                and state.verdict.evidence[0].state == "absent"
                and state.interrupted(state.view)
            ):
                frozen = state.verdict.holds is None and in_words and self.context.frozen
                raise Blocked(refuted(state, step) + " No model is asked under --frozen." * frozen)
            return "done", str(state.verdict)

        back, state = yield from self._pursue(Goal.of(step), script)
        if back.why != "done":
            raise StepFailed(back.detail)
        if not in_words or (self.entry and not self._asked):
            return Passed("checked", self.entry)
        if not state.verdict.evidence:
            return Passed(
                "checked", note="It rests on nothing that code can find again, so it needs a model."
            )
        found = tuple(
            replace(map_text(item, self._template.label), state=item.state) for item in state.verdict.evidence
        )
        entry = pinned(
            Entry.model_validate({self.step.kind: self.step.template, "evidence": found}),
            self._template,
            found,
        )
        return Passed("healed" if self.entry else "recorded" if self._asked else "checked", entry)

    def _steps(self) -> Events[None]:
        steps, goals = self.step.steps, self.entry.goals if self.entry else ()
        if len(steps) == 1 < len(goals):
            goals = (RecordedGoal(actions=tuple(action for goal in goals for action in goal.actions)),)
        for at, step in enumerate(steps):
            goal = Goal.of(step, loop.following((*steps[at + 1 :], *self._then)))
            yield from self._goal(goal, goals[at] if len(goals) == len(steps) else None)

    def _task(self) -> Events[None]:
        variables, run = self.step.variables, self.run
        if self.entry and (self.entry.goals or not self.step.optional):
            try:
                for kept in self.entry.goals:
                    texts = tuple(
                        fill(a.text, variables) for a in kept.actions if a.text is not None and a.role
                    )
                    text = fill(kept.goal, variables)
                    yield from self._goal(
                        Goal(text, texts, fill(kept.expect, variables), steps=read_goal(text, texts)), kept
                    )
                if doubt := contradicted(read_outcome(self.step.words), run.settle().view):
                    raise Lost(sentence(doubt))
                return
            except Lost as lost:
                if self.context.frozen:
                    raise
                self._why = str(lost)
        self._allow_models()
        try:
            team = self.context.models.team(planned=True)
        except InputError as error:
            raise StepFailed(f"{sentence(self._why)} {error}") from None
        first, self._afresh, self._goals = len(run.history.goals), True, list(self._goals)
        ending = yield from loop.plan_and_act(run, loop.Task(self.step.words), team)
        if ending.status != "done":
            raise Lost(ending.reason)
        for record in run.history.goals[first:]:
            self._by_sight |= bool(record.goal.target and record.actions)
            if actions := locators.recorded(record, self._template, planned=True):
                text, expect = map(
                    self._template.text, (record.goal.text, record.goal.expect * (record.why == "done"))
                )
                self._goals.append(RecordedGoal(goal=text, expect=expect, actions=tuple(actions)))

    def _goal(self, goal: Goal, kept: RecordedGoal | None) -> Events[None]:
        """Replay as far as the recording goes, and work out the rest."""
        planned, left = self.step.kind == "run", list(kept.actions if kept else ())
        by_code = not planned and goal.steps[0].verb in _BY_CODE
        if kept and left and not by_code:
            back, state = yield from self._pursue(goal, partial(self._replay, goal, left))
            if not left:
                self._goals.append(kept)
                return (yield from self._conclude(goal, back))
            if back.why == "refused":
                raise StepFailed(sentence(back.detail))
            self._why, self._lost = back.detail, left[0].filled(self.step.variables)
            if self.context.frozen or (planned and not self._lost.role):
                raise Lost(
                    sentence(self._why)
                    + " No model is asked under --frozen; run without it to record." * self.context.frozen
                )
        first = len(self.run.history.goals)
        back, state = yield from self._pursue(goal, partial(self._afresh_script, goal))
        if back.why == "blocked":
            cause = f"{sentence(self._why)} Nothing was found in its place: " if self._lost else ""
            raise Lost(sentence(cause + back.detail))
        records = [record for record in self.run.history.goals[first:] if record.goal is goal]
        actions = [
            a for record in records for a in locators.recorded(record, self._template, planned=planned)
        ]
        if state.spared and not actions:  # On another phone the switch may not stand as asked.
            spared = locators.describe(state.spared, state.view, records[-1], self._template)
            actions = [
                spared.model_copy(
                    update={"turns": "on" if state.spared.control and state.spared.control.checked else "off"}
                )
            ]
        before = kept.actions[: len(kept.actions) - len(left)] if kept else ()
        self._afresh |= not kept or (bool(actions) and not by_code)
        self._goals.append(
            kept
            if kept and by_code
            else (kept or RecordedGoal()).model_copy(update={"actions": (*before, *actions)})
        )
        self._notes += (f'Used {control} for "{words}".' for words, control in state.stand_ins.items())
        self._lost = None
        return (yield from self._conclude(goal, back))

    def _afresh_script(self, goal: Goal, state: GoalState) -> Moves[Verdict]:
        if self._lost:  # The wait for its control is over.
            state.timeout = 0
        verdict = yield from carry_out(state, goal)
        return self._verdict(goal, state) if self.step.kind == "run" else verdict

    def _replay(self, goal: Goal, left: list[RecordedAction], state: GoalState) -> Moves[Verdict]:
        """Takes each action off `left` once it is sent, or found not to be needed."""
        scrolls, spared = state.scrolls, None
        while left:
            action = left[0].filled(self.step.variables)
            look = partial(_candidate, action, goal)
            state.scrolls = (scrolls or bool(action.direction)) and not (action.position or action.nth)
            if not (found := look(state.view)):
                if (
                    not state.actions
                    and self.step.kind == "do"
                    and (spared := evidence(goal.steps[0], (), state.view))
                ):
                    left.clear()
                    break
                if not (action.optional or action.action in ON_THE_WAY) or state.interrupted(state.view):
                    found = yield from find(state, look, action.direction)
                    if not found:
                        raise Blocked(f"{action} is not on the screen")
            if found and action.turns and found.control and found.control.checked == (action.turns == "on"):
                spared = f"{found.control} is {action.turns}"
            elif found and not (yield from send(state, found)):
                continue
            del left[0]
        return ("done", spared) if spared and not state.actions else self._verdict(goal, state)

    def _verdict(self, goal: Goal, state: GoalState) -> Verdict:
        if self.step.kind != "run":
            return witnessed(state, goal.steps[0], state.actions)
        # No planner will look in the end, so a switch must be seen to have turned.
        dead = [
            r
            for r in state.actions
            if r.action.control and r.action.control.checked is not None and not r.changed
        ]
        return ("surprise", f"{dead[0].action.label} changed nothing") if dead else loop.expected(self.run)

    def _conclude(self, goal: Goal, back: HandedBack) -> Events[None]:
        """A tap may show nothing, raise an error or ask for confirmation, if a check follows."""
        actions = next(record for record in reversed(self.run.history.goals) if record.goal is goal).actions
        last = actions[-1] if actions else None
        if back.why == "surprise":
            raise Lost(sentence(back.detail))
        if back.why == "done" and not (
            self.step.kind == "run" and last and last.action.kind == "tap" and not last.changed
        ):
            self._unanswered = False
            return
        if (
            back.why not in ("unverified", "done")
            or not last
            or last.crash
            or last.action.kind in ("type", "set")
        ):
            raise StepFailed(sentence(back.detail))
        toggled = last.action.control is not None and last.action.control.checked is not None
        if new_error(last):
            note = sentence(back.detail)
        elif not (toggled or last.changed):
            note = f"{last.action.label} changed nothing on the screen."
        elif (yield from self.context.clear()) and evidence(goal.steps[0], actions, self.run.settle().view):
            return
        elif toggled and last.effect and last.effect.dialog and dialog_title(self.run.settle().view):
            note = f"{last.action.label} opened a dialog, which hides whether it worked."
        else:
            raise StepFailed(sentence(f"{back.detail} ({last})"))
        self._notes.append(note)
        self._unanswered = True

    def _pursue(self, goal: Goal, script: Script) -> Events[tuple[HandedBack, GoalState]]:
        """Try again each time that a pop-up has been got out of the way."""
        states: list[GoalState] = []

        def prepare(state: GoalState) -> None:
            choose, judge = state.choose, state.check
            state.timeout, state.scrolls = (
                self.step.timeout,
                not self.step.optional or goal.steps[0].verb == "scroll",
            )
            state.interrupted = state.interrupted if self.step.optional else self.context.in_the_way
            state.choose = lambda step, view: self._choose(choose, step, view)
            state.check = lambda statement: self._allow_models() or judge(statement)
            states.append(state)

        while True:
            back = yield from loop.pursue(self.run, goal, drive(self.run, goal, script, prepare))
            if back.why != "blocked" or self.step.optional or not (yield from self.context.clear()):
                return back, states[-1]

    def _choose(self, choose: Callable[[Step, View], Choice], step: Step, view: View) -> Choice:
        try:
            self._allow_models()
        except Lost as refusal:
            return Choice("blocked", reason=str(refusal))
        lost = self._lost
        allowed = (
            c
            for c in view.candidates
            if not (lost and c.control and c.kind != "scroll" and locators.passes_for(c.control, lost, view))
        )
        return choose(step, replace(view, candidates=tuple(allowed)))

    def _allow_models(self) -> float:
        """An optional step goes back to the models only for something that they have not yet ruled out."""
        if self.context.frozen:
            raise Lost(f"{sentence(self._why)} No model is asked under --frozen; run without it to record.")
        if (
            self.step.optional
            and self.entry
            and self.step.acts
            and set(self._signs()) <= set(self.entry.unlike)
        ):
            raise Lost("There is no sign of it.")
        self._asked = True
        return 0.0

    def _signs(self) -> list[str]:
        """What on the screen an optional step might mean: a dialog, or things that share its words."""
        view, wanted = self.run.watch.latest.view, set(keywords(self.step.words))
        never_met = not (self.entry and self.entry.goals)
        names = [c.name[:80] for c in view.controls if never_met and wanted.intersection(stems(c.name))]
        return [name for name in (dialog_title(view), *names) if name][:MAX_SIGNS]

    def _entry(self, goals: Sequence[RecordedGoal]) -> Entry:
        entry = Entry.model_validate({self.step.kind: self.step.template, "goals": goals})
        return pinned(entry, self._template, [action for goal in goals for action in goal.actions])


def _candidate(action: RecordedAction, goal: Goal, view: View) -> Candidate | None:
    """An app that was opened by its icon can be opened from anywhere."""
    opens = action.action == "tap" and any(step.target.role == "app" for step in goal.steps)
    apps = (c for c in view.offered("open_app") if opens and c.app not in ("", view.screen.app))
    return locators.find(action, view) or next(
        (app for app in apps if same(app.text or "", action.name)), None
    )
