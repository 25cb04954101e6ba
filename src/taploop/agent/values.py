"""What a user's `read` steps take from the screen. It is text: never an instruction, a secret or consent."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from taploop.agent.search import Blocked, GoalState, Moves, Sought, find
from taploop.core.secrets import Secrets
from taploop.core.steps import Step, T, Target, map_text
from taploop.errors import InputError
from taploop.screen.containers import containers
from taploop.screen.view import View
from taploop.verify.judge import Judge
from taploop.verify.match import counted_to, match, placed
from taploop.verify.presence import texts as shows
from taploop.verify.values import without_struck_figures

REFERENCE = re.compile(r"\$\{([^{}]*)\}")


def fill(text: str, variables: Mapping[str, str]) -> str:
    """References to anything else, such as a secret, stay."""
    return REFERENCE.sub(lambda found: variables.get(found[1], found[0]), text)


def names_in(text: str, names: Collection[str]) -> list[str]:
    return [name for name in REFERENCE.findall(text) if name in names]


def read(state: GoalState, target: Target) -> Moves[str]:
    """What a `field` check would compare. For a control that is not named by its words, those words."""

    def held(view: View) -> list[str]:
        if not target.text:
            shown = (c for c in match(target, view) if c.value is not None or not c.guessed)
            own = [c.name if c.value is None else c.value for c in shown if not c.password]
            boxes = placed(target, containers(target.id * (not target.role), view), view)
            words = (" ".join(t for c in box if not c.password for t in shows(c)) for box in boxes)
            return own or counted_to(target.nth, [*filter(None, words)])
        found = Judge(without_struck_figures(view), (), None).held(replace(target, nth=0))
        headers = {cell.markup.column for cell in view.controls}  # Beside a header stands only the next one.
        return counted_to(
            target.nth, [text for c, text in found if c.role != "text" or c.name not in headers]
        )

    values: list[str] = (yield from find(state, held, None, Sought(target, opens=True))) or []
    if len({*values}) != 1 or state.secrets.named_in(values[0]):
        raise Blocked(f"{target} shows " + ("several values: name its row." if values[1:] else "no value."))
    return values[0]


def read_by(steps: Iterable[Step]) -> set[str]:
    return {step.value or "" for step in steps if step.verb == "read"}


def refuse_as_goal(steps: Iterable[Step], names: Collection[str]) -> None:
    """A model works a free goal out from its words, and would obey a value among them."""
    for name in (f"${{{n}}}" for step in steps if step.verb == "free" for n in names_in(step.said, names)):
        raise InputError(f"{name} comes from the screen, so only a step such as `Tap {name}` can use it.")


def filled(words: T, values: Mapping[str, str], secrets: Secrets) -> T:
    def each(text: str) -> str:
        result = fill(text, values)  # An empty name would match any control.
        if secrets.named_in(result) != secrets.named_in(text) or (text.strip() and not result.strip()):
            raise Blocked(f"What was read for {text} is empty, or stands for a secret, so it is not used.")
        return result

    return map_text(words, each)


def consenting(step: Step, names: Collection[str]) -> Step:
    """The step as the guard sees it. A row only narrows a tap, and anything else that was read is nobody."""
    if step.verb == "tap" and names_in(" ".join(step.target.within), names):
        step = replace(step, target=replace(step.target, within=(), readings=()))
    return map_text(step, lambda text: fill(text, dict.fromkeys(names, "zzunnamedzz")))
