"""`do` and `run` steps: replayed where the recording still fits, and given to the models where not."""

from collections.abc import Callable, Sequence
from itertools import chain, zip_longest

from taploop.agent import loop
from taploop.agent.decide import Decider
from taploop.agent.evidence import evidence
from taploop.agent.run import Events, Run
from taploop.core.claims import contradicted
from taploop.core.claims.words import terms
from taploop.core.goals import Goal
from taploop.core.history import GoalRecord
from taploop.core.intent import goals_of, in_sequence, read_step
from taploop.errors import InputError
from taploop.flows.flow import FlowStep
from taploop.flows.marks import dialog_title, passes_for
from taploop.flows.recording import Entry, Leg, Move, pinned
from taploop.flows.replay import Replayer, moves_of, spared_tap
from taploop.flows.scene import Passed, Scene, StepFailed, sentence, unrecorded
from taploop.flows.seeking import after, waiting
from taploop.flows.variables import Template, fill, used
from taploop.ledger.events import HandedBack
from taploop.screen.view import Candidate

MAX_SIGNS = 40


class Lost(StepFailed):
    """No control fits. Nothing speaks against trying another way."""


def goals_in(step: FlowStep) -> list[Goal]:
    """The words are split before they are filled, so that a value is never read as an instruction."""
    goals: list[Goal] = []
    for goal in goals_of(step.template):
        text, texts = fill(goal.text, step.variables), tuple(fill(t, step.variables) for t in goal.texts)
        if not texts:
            goals += goals_of(text) if text.strip() else ()
        elif goals_of(text) == (Goal(text, texts),):
            goals.append(Goal(text, texts))
        else:
            typed = used(goal.texts[0], step.variables)
            rest = {name: value for name, value in step.variables.items() if name not in typed}
            goals.append(Goal(fill(goal.text, rest), texts))
    return goals


class Act:
    """One `do` or `run` step, once."""

    def __init__(self, scene: Scene, step: FlowStep, entry: Entry | None, then: tuple[str, ...] = ()) -> None:
        self._then = then
        self.scene, self.run, self.step, self.entry = scene, scene.run, step, entry
        self._template = Template(step.template, step.variables)
        self._planned = step.kind == "run"
        self._legs: list[Leg] = []
        self._asked = ""
        """Why a model was asked, if one was."""
        self._unanswered = ""
        self._by_sight = False

    def play(self) -> Events[Passed]:
        try:
            yield from self._task() if self._planned else self._goals()
        except StepFailed as failure:
            if not self.step.optional:
                raise
            return self._skipped(failure)
        notes = [self._unanswered]
        if not self._asked:
            return Passed("replayed", self.entry, self._unanswered, bool(self._unanswered))
        notes += [sentence(self._asked)] * bool(self.entry)
        notes += ["Its target is not in the tree, so it cannot be recorded."] * self._by_sight
        entry = None if self._by_sight else self._entry(self._legs)
        return Passed("healed" if self.entry else "recorded", entry, " ".join(notes).strip(), bool(notes[0]))

    def _skipped(self, failure: StepFailed) -> Passed:
        entry = self.entry or self._entry(())
        if self._asked:
            unlike = tuple(dict.fromkeys((*self._signs(), *entry.unlike)))[:MAX_SIGNS]
            entry = entry.model_copy(update={"unlike": unlike})
        return Passed("skipped", entry, "" if isinstance(failure, Lost) else str(failure))

    def _goals(self) -> Events[None]:
        goals = in_sequence(goals_in(self.step), self._then)
        legs = self.entry.goals if self.entry and len(self.entry.goals) == len(goals) else ()
        for goal, leg in zip_longest(goals, legs):
            yield from self._goal(goal, leg, loop.witnessed)

    def _task(self) -> Events[None]:
        variables, why = self.step.variables, unrecorded(self.step)
        if self.entry and (self.entry.goals or not self.step.optional):
            try:
                for leg in self.entry.goals:
                    texts = (fill(m.text, variables) for m in leg.actions if m.text is not None and m.role)
                    goal = Goal(fill(leg.goal, variables), tuple(texts), fill(leg.expect, variables))
                    yield from self._goal(goal, leg, _as_planned)
                if doubt := contradicted(self.step.words, self.run.settle().view):
                    raise Lost(sentence(doubt))
                self._note_dead_end()
                return
            except Lost as lost:
                if self.scene.frozen:
                    raise
                why = str(lost)
        try:
            self._call_models(why, planned=True)
        except InputError as error:
            raise StepFailed(f"{sentence(why)} {error}") from None
        first = len(self.run.history.goals)
        ending = yield from loop.plan_and_act(self.run, loop.Task(self.step.words))
        self.run.watch.pixels_suffice = False
        if ending.status != "done":
            raise Lost(ending.reason)
        for record in self.run.history.goals[first:]:
            if moves := self._moves(record):
                goal, met = record.goal, record.ending.startswith("done")
                written = (self._template.text(words) for words in (goal.text, goal.expect * met))
                self._legs.append(Leg(goal=next(written), expect=next(written), actions=tuple(moves)))

    def _note_dead_end(self) -> None:
        """A planner ends a task on a tap that worked."""
        steps = self.run.history.goals[-1].steps if self._legs else []
        if steps and steps[-1].action.kind == "tap" and not steps[-1].changed:
            self._unanswered = f"{steps[-1].action.label} changed nothing on the screen."

    def _goal(self, goal: Goal, leg: Leg | None, confirm: Callable[[Run], loop.Verdict]) -> Events[None]:
        """Replay as far as the recording goes, and let the chooser do the rest."""
        kept, why, lost = list[Move](), unrecorded(self.step), None
        if leg is not None:
            back, done = yield from self._replay(goal, leg.actions, confirm)
            kept = list(leg.actions[:done])
            if done == len(leg.actions) and (done or back.why == "done"):
                self._legs.append(leg)
                return (yield from self._conclude(goal, back))
            if back.why == "refused":
                raise StepFailed(sentence(back.detail))
            lost = leg.actions[done].filled(self.step.variables) if leg.actions else None
            why = back.detail if lost else "nothing had to be done here when the step was recorded"
        if self._planned and (lost is None or not lost.role):
            raise Lost(sentence(why))
        self._call_models(why, barred=lambda candidate: self._barred(candidate, goal, lost))
        while True:
            back = yield from self.scene.pursue(Decider(self.run), goal)
            record = self.run.history.goals[-1]
            kept += [m for m in self._moves(record) if back.why != "blocked" or m.action != "scroll"]
            if back.why != "blocked" or self.step.optional or not (yield from self.scene.clear(True)):
                break
        self._legs.append((leg or Leg()).model_copy(update={"actions": tuple(kept)}))
        if back.why == "blocked" or (self._planned and back.why != "done"):
            cause = f"{sentence(why)} The chooser found nothing in its place" if lost else "No way was found"
            raise Lost(sentence(f"{cause}: {back.detail}"))
        return (yield from self._conclude(goal, back))

    def _replay(
        self, goal: Goal, moves: Sequence[Move], confirm: Callable[[Run], loop.Verdict]
    ) -> Events[tuple[HandedBack, int]]:
        """How it ended, and how many of the moves are behind it."""
        step, done = self.step, 0
        while True:
            left = [move.filled(step.variables) for move in moves[done:]]
            searches = not step.optional or any(move.direction for move in left)
            replayer = Replayer(self.run, left, step.timeout, searches=searches)
            back = yield from self.scene.pursue(replayer, goal, confirm)
            done += replayer.done
            stuck = back.why == "blocked" or (not moves and back.why != "done")
            if not stuck or step.optional or not (yield from self.scene.clear(True)):
                return back, done

    def _conclude(self, goal: Goal, back: HandedBack) -> Events[None]:
        """A tap may show nothing, or ask for confirmation. All else that code cannot confirm has failed."""
        if back.why == "done":
            return
        if back.why == "surprise":
            raise Lost(sentence(back.detail))
        run, steps = self.run, self.run.history.goals[-1].steps
        if back.why != "unverified" or not steps or steps[-1].crash:
            raise StepFailed(sentence(back.detail))
        last = steps[-1]
        if last.outcome.status == "mismatch":
            raise StepFailed(sentence(f"the text did not read back: {last}"))

        def shown() -> bool:
            looks = chain([run.settle()], waiting(run, after(self.step.timeout)))
            return any(evidence(goal, steps, run.view(seen, goal)) for seen in looks)

        toggled = last.action.control is not None and last.action.control.checked is not None
        if not (toggled or last.changed or read_step(goal.text).verb in ("type", "set")):
            self._unanswered = f"{last.action.label} changed nothing on the screen."
        elif not (yield from self.scene.clear(False)) and toggled and self._dialog_opened():
            self._unanswered = f"{last.action.label} opened a dialog, which hides whether it worked."
        elif not (shown() or ((yield from self.scene.clear(True)) and shown())):
            raise StepFailed(sentence(f"{back.detail} ({last})"))

    def _dialog_opened(self) -> bool:
        before = self.run.history.goals[-1].screens[-1:]
        return dialog_title(self.run.settle().view) not in ("", *map(dialog_title, before))

    def _call_models(
        self, why: str, *, planned: bool = False, barred: Callable[[Candidate], bool] = lambda _: False
    ) -> None:
        """An optional step goes back to the models only for something that they have not yet ruled out."""
        if self.step.optional and self.entry and set(self._signs()) <= set(self.entry.unlike):
            raise Lost("There is no sign of it.")
        self.scene.call_models(why, planned=planned, barred=barred)
        self._asked = self._asked or why

    def _signs(self) -> list[str]:
        """What on the screen an optional step might mean: a dialog, or things that share its words."""
        view, wanted = self.run.settle().view, terms(self.step.words)
        never_met = not (self.entry and self.entry.goals)
        names = [c.name[:80] for c in view.controls if never_met and terms(c.name) & wanted]
        return [name for name in (dialog_title(view), *names) if name][:MAX_SIGNS]

    def _barred(self, candidate: Candidate, goal: Goal, lost: Move | None) -> bool:
        if candidate.kind == "scroll":  # A pop-up is in view or nowhere.
            return self.step.optional and read_step(goal.text).verb != "scroll"
        return bool(lost and candidate.control and passes_for(candidate.control, lost, goal.text))

    def _moves(self, record: GoalRecord) -> list[Move]:
        self._by_sight |= bool(record.goal.target and record.steps)
        moves = moves_of(record, self._template, planned=self._planned)
        if not self._planned and not any(move.role for move in moves):
            return spared_tap(record.goal, self.run.settle().view, self._template) or moves
        return moves

    def _entry(self, legs: Sequence[Leg]) -> Entry:
        entry = Entry.model_validate({self.step.kind: self.step.template, "goals": legs})
        return pinned(entry, self._template, [move for leg in legs for move in leg.actions])


def _as_planned(run: Run) -> loop.Verdict:
    """No planner will look in the end, so a switch must be seen to have turned."""
    steps = run.history.goals[-1].steps
    for step in steps:
        if step.action.control and step.action.control.checked is not None and not step.changed:
            return "surprise", f"{step.action.label} changed nothing"
    return loop.expected(run)
