"""What the guard is told during one step, which earlier steps must neither approve nor hinder."""

import re
from collections import deque
from collections.abc import Sequence

from taploop.agent.guard.requests import wishes
from taploop.agent.guard.risks import past_act
from taploop.core.actions import Step
from taploop.core.claims.words import terms

REMEMBERED = 12
"""Earlier steps that may have said whom a later one is about."""


class Consent:
    def __init__(self) -> None:
        self._mentions: deque[str] = deque(maxlen=REMEMBERED)
        self._deeds: list[tuple[str, list[frozenset[str]]]] = []
        """The words of each step that may have done something risky, and of the controls that did it."""

    def words(self, own: str) -> tuple[str, ...]:
        """The guard counts a request against all that the run has sent, so it is made once more for each
        earlier step that used the same one up."""
        asked = terms(own)
        used_up = sum(
            words == own or any(name and name <= asked for name in names) for words, names in self._deeds
        )
        return *self._mentions, *(own,) * (1 + used_up)

    def note(self, words: str, sent: Sequence[Step]) -> None:
        names = [terms(step.action.control.name) for step in sent if step.action.control and past_act(step)]
        if names or any(step.action.kind == "enter" for step in sent):
            self._deeds.append((words, names))
        # As a text to type, "Tap Ann Lee" still names her, and no longer asks for anything.
        quoted = 'Type "{}"'.format(" ".join(re.findall(r"\w+", words)))
        self._mentions.append(quoted if wishes((words,)).asked else words)
