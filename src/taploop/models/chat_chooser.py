"""Any chat model as the chooser. It is told what Jev is told, and nothing more."""

from taploop.core.budget import Budget
from taploop.core.goals import Choice, Question
from taploop.models.chat import ChatModel, Prompt
from taploop.models.choices import BLOCKED, DONE, as_picked
from taploop.models.prompts import render
from taploop.models.replies import Lenient, read_object, visible
from taploop.models.service import BadReply
from taploop.screen.view import View

TRUTH = {"true": 1.0, "false": 0.0, "unknown": 0.5}


class _Picked(Lenient):
    choice: str | bool


class ChatChooser(ChatModel):
    role = "chooser"

    def choose(self, question: Question, budget: Budget, then: Question | None = None) -> Choice:
        prompt = self._prompt(render("choose", question=question))
        return self._ask(prompt, lambda text: read_choice(text, question), budget)

    def check(self, statement: str, view: View, budget: Budget) -> float:
        return self._ask(self._prompt(render("check", statement=statement, view=view)), read_truth, budget)

    def _prompt(self, text: str) -> Prompt:
        return Prompt((text,), effort=self._effort, temperature=0, max_tokens=2048)


def read_choice(text: str, question: Question) -> Choice:
    candidates = question.view.candidates
    offered = {option.casefold(): option for option in (*(c.id for c in candidates), DONE, BLOCKED)}
    said = _word(text)
    if said not in offered:
        raise BadReply(f"it chose {said[:40]!r}, which is not the id of an option")
    return as_picked(offered[said], candidates, {offered[said]: 1.0})


def read_truth(text: str) -> float:
    said = _word(text)
    if said not in TRUTH:
        raise BadReply(f"it answered {said[:40]!r}, not true, false or unknown")
    return TRUTH[said]


def _word(text: str) -> str:
    """Small models often give the word alone."""
    said = read_object(text, _Picked).choice if "{" in visible(text) else visible(text)
    return str(said).strip(" \r\n`'\".").casefold()
