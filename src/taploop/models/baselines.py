"""The paper's two baselines, as planners for the one loop: each call picks one action."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

from taploop.core.budget import Budget
from taploop.core.goals import Briefing, Finish, GiveUp, Goal
from taploop.models.briefing import finish, give_up, parts_of, visual
from taploop.models.chat import ChatModel, Prompt
from taploop.models.endpoint import PLANNER_MODEL, Endpoint
from taploop.models.failures import BadReply
from taploop.models.images import full_size
from taploop.models.prompts import render
from taploop.models.replies import Lenient, Text, Word, read_object
from taploop.screen.see import see
from taploop.screen.tree import Direction
from taploop.screen.view import App, Candidate, Kind, Offer, View

_REVEALS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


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


class _Baseline(ChatModel, ABC):
    by_sight: ClassVar[bool]

    def __init__(self, endpoint: Endpoint, *, effort: str = "low") -> None:
        super().__init__("planner", endpoint, PLANNER_MODEL)
        self._effort = effort

    def plan(self, briefing: Briefing, budget: Budget) -> Iterator[Goal | Finish | GiveUp]:
        task, situation, *picture = parts_of(briefing, full_size, with_text=not self.by_sight)
        options = [] if self.by_sight else [render("offered", candidates=briefing.view.candidates)]
        system = render("baseline", by_sight=self.by_sight)
        prompt = Prompt((task, situation, *options, *picture), system, effort=self._effort, stream=True)
        return self._converse(prompt, lambda text: [self.read(text, briefing)], budget)

    def read(self, text: str, briefing: Briefing) -> Goal | Finish | GiveUp:
        reply = read_object(text, _Reply)
        if reply.decision == "finish":
            return finish(reply.answer, briefing)
        if reply.decision == "blocked":
            return give_up(reply.reason)
        action = self._action(reply, briefing.view)
        texts = (action.text,) if action.kind in ("type", "set") and action.text is not None else ()
        goal = Goal(reply.why.strip() or action.label, texts, action=action)
        if self.by_sight and action.kind in ("tap", "long_press", "type", "drag"):
            return replace(goal, target=reply.target, drop=reply.drop if action.kind == "drag" else "")
        return goal

    @abstractmethod
    def _action(self, reply: _Reply, view: View) -> Candidate: ...


class StepwisePlanner(_Baseline):
    """The model picks every action, from the screenshot, the screen text and the history."""

    by_sight = False

    def _action(self, reply: _Reply, view: View) -> Candidate:
        option = next(
            (candidate for candidate in view.candidates if candidate.id == reply.option.strip()), None
        )
        if option is None:
            if reply.option or reply.action is None:
                raise BadReply('"option" was not the id of an option')
            return _untargeted(reply, view)
        typing = reply.action in ("type", "set") or (reply.action is None and bool(reply.text))
        if typing and reply.text is not None and reply.text != option.text:
            offer, kinds = Offer(texts=(reply.text,)), {"type", "set"}
        elif reply.action == "long_press":
            offer, kinds = Offer(holds=True), {"long_press"}
        elif reply.action in (None, option.kind) or (typing and option.kind == "set"):
            return option
        else:
            raise BadReply(f'option {option.id} does not go with the action "{reply.action}" as it was given')
        possible = [
            c for c in see(view.screen, offer).candidates if c.kind in kinds and c.control == option.control
        ]
        exact = [c for c in possible if (c.text or "").casefold() == "".join(offer.texts).casefold()]
        if not exact:
            values = ", ".join(str(c.text) for c in possible)
            raise BadReply(
                f"option {option.id} takes only: {values}" if values else f"option {option.id} cannot do that"
            )
        return exact[0]


class SeeActPlanner(_Baseline):
    """SeeAct-V: from the screenshot and the history alone, the model describes targets to the grounder."""

    by_sight = True

    def _action(self, reply: _Reply, view: View) -> Candidate:
        target = reply.target.strip()
        match reply.action:
            case "tap" | "long_press" if target:
                return visual(reply.action, target)
            case "type" if target and reply.text is not None:
                return visual("type", target, text=reply.text)
            case "drag" if target and reply.drop.strip():
                return visual("drag", target, drop=reply.drop.strip())
        return _untargeted(reply, view)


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
        case "back" | "home" | "enter" | "wait" | "hide_keyboard" as kind:
            own = (candidate for candidate in candidates if candidate.kind == kind)
            return next(own, None) or Candidate(kind, kind, kind.replace("_", " ").capitalize(), key=kind)
    raise BadReply('"action" was missing, or lacked a key that goes with it')


def _swipe(direction: Direction, size: tuple[int, int]) -> Candidate:
    """Across the middle of the screen, for content that the tree does not show to scroll."""
    x, y = size[0] // 2, size[1] // 2
    dx, dy = (sign * side * 3 // 10 for sign, side in zip(_REVEALS[direction], size, strict=True))
    start, end = (x + dx, y + dy), (x - dx, y - dy)
    return Candidate(
        "swipe",
        "scroll",
        f"Scroll {direction}",
        start,
        direction=direction,
        end=end,
        key=f"swipe|{direction}",
    )
