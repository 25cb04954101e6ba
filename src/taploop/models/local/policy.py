"""The next move for a goal: rules for the verb and the progress, the ranker for the control."""

import re
from collections.abc import Callable
from dataclasses import replace

from taploop.core.actions import Step
from taploop.core.goals import Choice, Question
from taploop.core.intent import Intent, intents_of
from taploop.core.progress import Stage, is_value, names, stages, state_of
from taploop.core.wording import quotes
from taploop.core.words import words
from taploop.models.local.options import BLOCKED, DONE, Move, Options
from taploop.models.local.ranker import Ranker, Ranking
from taploop.screen.tree import Direction
from taploop.screen.view import Candidate, Control

MAX_SCROLLS = 15
"""In one direction, in search of one target: some lists never end."""
ABSENT = 0.6
_CONFIRM = frozenset(map(words, ("OK", "Save", "Done", "Set", "Apply", "确定", "保存", "完成", "完了")))
_CANCEL = frozenset(map(words, ("Cancel", "取消", "キャンセル")))
_PICTURED = re.compile(r"\b(?:icon|arrow|symbol|logo|image|picture|dots|avatar)\b|图标", re.IGNORECASE)


def decide(question: Question, ranker: Ranker) -> Choice:
    options, intents = Options(question.view), list(intents_of(question.goal))
    while True:
        progress = stages(intents, question.steps)
        at = next((i for i, stage in enumerate(progress) if not stage.finished), len(progress) - 1)
        choice = _Turn(progress[at], options, ranker).choose()
        if choice.verdict != "done" or at == len(progress) - 1:
            return choice
        del intents[at]  # It held already, so its steps belong to the next.


class _Turn:
    """One decision about one of a goal's actions."""

    def __init__(self, stage: Stage, options: Options, ranker: Ranker) -> None:
        self.intent, self.steps, self.finished = stage.intent, stage.steps, stage.finished
        self.options, self.view, self.ranker = options, options.view, ranker

    def choose(self) -> Choice:
        verb = self.intent.verb
        if self.finished:
            return self.options.ruled(self._follow_up() or DONE)
        if verb in ("tap", "hold"):
            return self._open() if self.intent.app else self._touch()
        if verb in ("type", "set"):
            return self._enter_value()
        if verb == "scroll":
            return self._scroll()
        if keys := self.options.of_kind(verb):
            return self.options.ruled(keys[0])
        if verb == "hide_keyboard":
            return self.options.ruled(DONE)
        return self._touch(replace(self.intent, target=verb))

    def _sent(self, *kinds: str) -> list[Step]:
        return [step for step in self.steps if step.action.kind in kinds]

    def _rank(self, controls: list[Control], intent: Intent | None = None) -> Ranking:
        return self.ranker.rank(intent or self.intent, controls, self.view)

    def _follow_up(self) -> Candidate | None:
        """Submit a search, or confirm the dialog that was opened to take a value."""
        last = self.steps[-1].action
        if self.intent.verb not in ("type", "set") or last.kind == "enter":
            return None
        if self.intent.said.casefold().startswith(("search", "look up", "搜")):
            return next(iter(self.options.of_kind("enter")), None) if last.kind == "type" else None
        buttons = {words(control.name): control for control in self.options.controls("tap")}
        opened = any(step.action.kind == "tap" for step in self.steps[:-1])
        confirmed = last.control is not None and words(last.control.name) in _CONFIRM
        if self.intent.verb == "set" and opened and not confirmed and _CANCEL & buttons.keys():
            return next((self.options.on(c, "tap") for name, c in buttons.items() if name in _CONFIRM), None)
        return None

    def _touch(self, intent: Intent | None = None) -> Choice:
        ranking = self._rank(self.options.touchable(), intent)
        return self._settle(ranking, self._press)

    def _press(self, control: Control) -> Move:
        wanted = self.intent.state
        if wanted is not None and state_of(control) == wanted:
            return DONE
        move = self.options.on(control, "long_press" if self.intent.holds else "tap")
        return move or (DONE if control.selected and not self.intent.holds else BLOCKED)

    def _open(self) -> Choice:
        """A known app beats a control that merely mentions it, and a control beats a guess at the launcher."""
        app = next(iter(self.options.of_kind("open_app")), None)
        ranking = self._rank(self.options.touchable())
        control = ranking.sure
        shown = control is not None and words(control.name) == words(self.intent.app)
        if app and app.app and app.app == self.view.screen.app and (self.intent.app_only or not shown):
            return self.options.ruled(DONE)
        if app and not shown and (self.intent.app_only or (app.app and not control)):
            return self.options.ruled(app)
        choice = self._settle(ranking, self._press)
        if app and choice.verdict == "blocked" and ranking.absent >= 0.9 and not self.view.candidates[1:]:
            return self.options.ruled(app)
        return choice

    def _enter_value(self) -> Choice:
        intent, text = self.intent, self.intent.text
        tapped = {step.action.key for step in self._sent("tap")}
        if wrong := self._sent("type", "set")[1:]:
            return self.options.ruled(BLOCKED, f"The text did not read back twice: {wrong[-1]}")
        if text is None and tapped:
            return self.options.ruled(BLOCKED, "The step does not say what to type; put the text in quotes.")
        if intent.verb == "set" and text and (choice := self._pick(text)):
            return choice

        def fill(control: Control) -> Move:
            move = self.options.on(control, "type", "set", "tap", text=text)
            return BLOCKED if move is None or move.key in tapped else move

        takes_text = [c for c in self.view.controls if c.role == "field"] + self.options.controls(
            "type", "set"
        )
        fields = list(dict.fromkeys(takes_text))
        ready = [field for field in fields if len(fields) == 1 or field.focused]
        if ready and (tapped or not (intent.target or intent.ordinal or intent.near)):
            return self.options.ruled(fill(ready[0]), f"{_name(ready[0])} takes no text.")
        ranking = self._rank(fields)
        if not ranking.sure and len(tapped) < 2:
            # A row or an icon may open the field. A field of the same name is never the likelier, by now.
            others = [control for control in self.options.touchable() if control not in fields]
            opener = self._rank(others, replace(intent, verb="tap")) if intent.target else Ranking()
            if not fields or (opener.sure and ranking.absent >= ABSENT and names(intent.target, opener.sure)):
                ranking = opener
        return self._settle(ranking, fill)

    def _pick(self, value: str) -> Choice | None:
        """Choose `value` where the screen lists it, or see that it is set already."""
        target = self.intent.target
        for control in self.view.controls:
            shown = control.detail if control.value is None else control.value
            if words(shown) == words(value) != () and control.role != "field" and names(target, control):
                return self.options.ruled(DONE)
        listed = [c for c in self.options.touchable() if c.role != "field" and is_value(value, c.name)]
        if not listed or target == "search":
            return None
        ranking = self._rank(listed, Intent(value, target=value, near=target if listed[1:] else ""))
        return self._settle(ranking, lambda c: DONE if state_of(c) else self.options.on(c, "tap") or BLOCKED)

    def _scroll(self) -> Choice:
        intent = self.intent
        if intent.target and any(names(intent.target, control) for control in self.view.controls):
            return self.options.ruled(DONE)
        if intent.target and not intent.direction:
            move = self._look_further()
        else:
            move = self._scroll_on(intent.direction or "down", 4 * MAX_SCROLLS)
            move = move or (None if intent.direction else self._scroll_on("right", 1))
        if move:
            return self.options.ruled(move)
        if intent.to_end and len(self._sent("scroll")) < 4 * MAX_SCROLLS:
            return self.options.ruled(DONE)
        sought = f' to find "{intent.target}"' if intent.target else ""
        return self.options.ruled(BLOCKED, f"Nothing scrolls further {intent.direction or 'down'}{sought}.")

    def _scroll_on(self, direction: Direction, limit: int) -> Candidate | None:
        sent = [step for step in self._sent("scroll") if step.action.direction == direction]
        stuck = {step.action.key for step in sent if not step.changed}
        moves = (move for move in self.options.scrolls(direction) if move.key not in stuck)
        return next(moves, None) if len(sent) < limit else None

    def _look_further(self) -> Candidate | None:
        """Under the keyboard, down to the end, then up to the top; never down again."""
        if (hide := self.options.of_kind("hide_keyboard")) and not self._sent("hide_keyboard"):
            return hide[0]
        ways: list[Direction] = ["right", "left"] if "tab" in words(self.intent.said) else ["down", "up"]
        gone = [step.action.direction for step in self._sent("scroll")]
        onward = None if ways[1] in gone else self._scroll_on(ways[0], MAX_SCROLLS)
        return onward or self._scroll_on(ways[1], MAX_SCROLLS + gone.count(ways[0]))

    def _settle(self, ranking: Ranking, move_on: Callable[[Control], Move]) -> Choice:
        """Act on a sure ranking. Look further only for what seems absent, never for what is in doubt."""
        choice = self.options.ranked(ranking, move_on)
        if choice.verdict != "blocked":
            return choice
        if not ranking.sure and self._seems_absent(ranking) and (move := self._look_further()):
            shares = [(move_on(control), share) for control, share in ranking.controls]
            return self.options.chosen(move, [*shares, (move, ranking.absent / 2)], "Looking further.")
        return replace(choice, reason=self._doubt(ranking))

    def _seems_absent(self, ranking: Ranking) -> bool:
        intent = self.intent
        if self._sent("scroll", "hide_keyboard"):
            return ranking.absent >= ABSENT / 2
        if intent.ordinal or intent.place != (None, None) or _PICTURED.search(intent.said):
            return False  # Whoever wrote that was looking at the control.
        literal = intent.target != intent.said or quotes(intent.said)
        return ranking.absent >= (ABSENT if literal else 0.9)

    def _doubt(self, ranking: Ranking) -> str:
        wanted = (self.intent.target or self.intent.said)[:80]
        if control := ranking.sure:
            return f"{_name(control)} {'does not take this action' if control.enabled else 'is disabled'}."
        nearest = ", ".join(_name(control) for control, _ in ranking.controls[:3])
        if not nearest:
            what = "takes text" if self.intent.verb == "type" else "can be touched"
            return f"Nothing on this screen {what}."
        lead = "Nothing here matches" if ranking.absent >= 0.5 else "Not sure which control is meant by"
        return f'{lead} "{wanted}". Nearest: {nearest}.'


def _name(control: Control) -> str:
    where = control.context[:30] or control.position
    name = f'"{control.name[:40]}"' if control.name else f"an unnamed {control.role}"
    return f"{name} ({where})" if control.position else name
