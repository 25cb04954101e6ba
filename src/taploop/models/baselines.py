"""The paper's agents: Jev-Mobile as it was published, and its two baselines."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

from taploop.core.budget import Budget
from taploop.core.goals import Briefing, Choice, Finish, GiveUp, Goal, Question
from taploop.language.keys import key_named
from taploop.models import planner
from taploop.models.chat import Prompt
from taploop.models.choices import as_picked
from taploop.models.goals import visual, worded
from taploop.models.jev import Answer, Body, JevChooser, choice_question
from taploop.models.planner import ChatPlanner, PlanItem, prompt_parts
from taploop.models.prompts import phrases, render
from taploop.models.replies import Lenient, Text, Word, read_object
from taploop.models.service import BadReply
from taploop.screen import gestures
from taploop.screen.see import see
from taploop.screen.tree import TOWARDS, WAYS, Direction
from taploop.screen.view import App, Candidate, Control, Kind, Offer, View

FULL_SIZE = math.inf


def paper_request(question: Question, model: str) -> Body:
    say, view = phrases("jev"), question.view
    state = {
        "goal": question.goal.text,
        "observation": f"{zlib.crc32(view.text.encode()):08x}",
        "screen": view.text,
        "actions": [str(step) for step in question.steps],
    }
    questions = {"action": choice_question(say.action(), view.candidates, say.done())}
    return {"state": state, "model": model, "questions": questions}


class PaperChooser(JevChooser):
    """One choice a request, with no threshold on the answer."""

    repeats_slow_requests = False

    def _body(self, question: Question, then: Question | None = None) -> Body:
        return paper_request(question, self._endpoint.model)

    def _choice(self, question: Question, answers: dict[str, Answer], prefix: str) -> Choice:
        action = answers["action"]
        return as_picked(str(action.choice), question.view.candidates, action.probabilities)


class PaperPlanner(ChatPlanner):
    """One goal a call, from the full-size screenshot."""

    def plan(self, briefing: Briefing, budget: Budget) -> Iterator[PlanItem]:
        parts = prompt_parts(briefing, FULL_SIZE, briefing.view.text)
        prompt = Prompt(parts, render("paper"), effort=self._effort, stream=True)
        return self._stream(prompt, lambda text: self.read(text, briefing), budget)

    def read(self, text: str, briefing: Briefing) -> list[PlanItem]:
        reply = read_object(text, planner.PlanReply)
        if reply.decision == "delegate" and reply.goals:
            first = worded(reply.goals[0])
            return [Goal(first.goal, first.texts)]
        return planner.plan_items(reply, briefing)


class _Reply(Lenient):
    decision: Annotated[Literal["act", "finish", "blocked"], Word]
    why: str = ""
    action: Annotated[Kind, Word] | None = None
    option: Text = ""
    text: Text | None = None
    target: str = ""
    drop: str = ""
    direction: Annotated[Direction, Word] | None = None
    answer: Any = None
    reason: str = ""


class StepwisePlanner(ChatPlanner):
    """The model picks every action, from the screenshot, the screen text and the history."""

    by_sight = False

    def plan(self, briefing: Briefing, budget: Budget) -> Iterator[Goal | Finish | GiveUp]:
        screen = "" if self.by_sight else briefing.view.text
        task, situation, *picture = prompt_parts(briefing, FULL_SIZE, screen)
        options = [] if self.by_sight else [render("offered", candidates=briefing.view.candidates)]
        system = render("baseline", by_sight=self.by_sight)
        prompt = Prompt((task, situation, *options, *picture), system, effort=self._effort, stream=True)
        return self._stream(prompt, lambda text: [self.read(text, briefing)], budget)

    def read(self, text: str, briefing: Briefing) -> Goal | Finish | GiveUp:
        reply = read_object(text, _Reply)
        if reply.decision == "finish":
            return planner.finish(reply.answer, briefing)
        if reply.decision == "blocked":
            return planner.give_up(reply.reason)
        action = self._action(reply, briefing.view)
        texts = (action.text,) if action.kind in ("type", "set") and action.text is not None else ()
        goal = Goal(reply.why.strip() or action.label, texts, action=action)
        if self.by_sight and action.kind in ("tap", "long_press", "double_tap", "type", "drag"):
            return replace(goal, target=reply.target, drop=reply.drop if action.kind == "drag" else "")
        return goal

    def _action(self, reply: _Reply, view: View) -> Candidate:
        option = next((c for c in view.candidates if c.id == reply.option.strip()), None)
        if option is None:
            if reply.option or reply.action is None:
                raise BadReply('"option" was not the id of an option')
            return _untargeted(reply, view)
        if reply.action in gestures.GESTURES:
            return _gesture(reply, option.control, view)
        typing = reply.action in ("type", "set") or (reply.action is None and bool(reply.text))
        if typing and reply.text is not None and reply.text != option.text:
            offer, kinds = Offer(texts=(reply.text,)), {"type", "set"}
        elif reply.action == "long_press":
            offer, kinds = Offer(holds=True), {"long_press"}
        elif reply.action in (None, option.kind) or (typing and option.kind == "set"):
            return option
        else:
            raise BadReply(f'option {option.id} does not go with the action "{reply.action}" as it was given')
        candidates = see(view.screen, offer).candidates
        possible = [c for c in candidates if c.kind in kinds and c.control == option.control]
        if exact := [c for c in possible if (c.text or "").casefold() == "".join(offer.texts).casefold()]:
            return exact[0]
        values = ", ".join(str(c.text) for c in possible)
        raise BadReply(f"option {option.id} " + (f"takes only: {values}" if values else "cannot do that"))


class SeeActPlanner(StepwisePlanner):
    """SeeAct-V: from the screenshot and the history alone, the model describes targets to the grounder."""

    by_sight = True

    def _action(self, reply: _Reply, view: View) -> Candidate:
        target = reply.target.strip()
        match reply.action:
            case "tap" | "long_press" | "double_tap" if target:
                return visual(reply.action, target)
            case "type" if target and reply.text is not None:
                return visual("type", target, text=reply.text)
            case "drag" if target and reply.drop.strip():
                return visual("drag", target, drop=reply.drop.strip())
        return _untargeted(reply, view)


PLANNERS = {"jev-mobile": PaperPlanner, "stepwise": StepwisePlanner, "seeact-v": SeeActPlanner}


def _untargeted(reply: _Reply, view: View) -> Candidate:
    """The screen's own candidate where it has one, so that every agent sends the same gesture."""
    candidates = view.candidates
    match reply.action:
        case "open_app" if reply.text and reply.text.strip():
            candidates = see(view.screen, Offer(apps=(App(reply.text.strip()),))).candidates
            return next(candidate for candidate in candidates if candidate.kind == "open_app")
        case "scroll" if reply.direction:
            own = (c for c in candidates if c.kind == "scroll" and c.direction == reply.direction)
            return next(own, None) or _swipe(reply.direction, view.screen.size)
        case "key" if name := key_named(reply.text or ""):
            return gestures.key(name)
        case "swipe" | "pinch":
            return _gesture(reply, None, view)
        case "back" | "home" | "enter" | "wait" | "hide_keyboard" as kind:
            own = (candidate for candidate in candidates if candidate.kind == kind)
            return next(own, None) or Candidate(kind, kind, kind.replace("_", " ").capitalize(), key=kind)
    raise BadReply('"action" was missing, or lacked a key that goes with it')


def _gesture(reply: _Reply, control: Control | None, view: View) -> Candidate:
    drop = next((c.control for c in view.candidates if c.id == reply.drop.strip()), None)
    match reply.action, reply.text:
        case "double_tap", _:
            return gestures.double_tap(view, control)
        case "swipe", str(way) if way in WAYS:
            return gestures.swipe(view, control, WAYS[way])
        case "pinch", "in" | "out" as way:
            return gestures.pinch(view, control, way)
        case "drag", _ if control and drop:
            return gestures.drag(view, control, drop)
    raise BadReply(f'"{reply.action}" lacked a key that goes with it')


def _swipe(direction: Direction, size: tuple[int, int]) -> Candidate:
    """Across the middle of the screen, for content that the tree does not show to scroll."""
    x, y = size[0] // 2, size[1] // 2
    dx, dy = (sign * side * 3 // 10 for sign, side in zip(TOWARDS[direction], size, strict=True))
    start, end = (x + dx, y + dy), (x - dx, y - dy)
    label = f"Scroll {direction}"
    return Candidate("swipe", "scroll", label, start, direction=direction, end=end, key=f"swipe|{direction}")
