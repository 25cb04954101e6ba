"""Finding a step's control: by its very name, further along, by a partial name, or by the chooser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from taploop.agent.pixels import is_other_icon, name_icons, with_pixels
from taploop.agent.search import (
    GLANCE,
    Blocked,
    GoalState,
    Moves,
    Sought,
    after,
    find,
    search,
    search_sections,
    send,
    uncover,
    wait,
)
from taploop.core.goals import Choice
from taploop.core.steps import ENTERING, Step, Target
from taploop.language.reader import with_target
from taploop.language.words import occurrences, same
from taploop.screen import gestures
from taploop.screen.neighbours import is_vague
from taploop.screen.see import numbered
from taploop.screen.survey import survey
from taploop.screen.tree import Direction
from taploop.screen.view import Control, Kind, View
from taploop.verify import sections
from taploop.verify.match import anchors, match, match_best, nearest
from taploop.verify.presence import working
from taploop.verify.rows import titles
from taploop.verify.veto import veto

Pool = Callable[[View], Sequence[Control]]
ABSENT = 0.3
"""Where the chooser gives less chance than this that a control fits, it is looked for further on."""
SURELY_ABSENT = 0.1
"""The same for a free goal, whose words the screen may well not use."""


def use(state: GoalState, step: Step, pool: Pool, *kinds: Kind) -> Moves[Control]:
    """Send the first of `kinds` that the step's control takes."""
    while not (yield from act_on(state, control := (yield from locate(state, step, pool)), *kinds)):
        pass
    return control


def act_on(state: GoalState, control: Control, *kinds: Kind, text: str | None = None) -> Moves[bool]:
    if action := state.view.on(control, *kinds, text=text):
        return (yield from send(state, action))
    refusal = f"does not take this {'value' if text else 'action'}" if control.enabled else "is disabled"
    raise Blocked(f"{control} {refusal}.")


def press(state: GoalState, key: str) -> Moves[str | None]:
    while actions := [candidate for candidate in state.view.candidates if candidate.kind == key]:
        if (yield from send(state, actions[0])):
            return None
    if key in ("nothing", "hide_keyboard"):
        return "nothing had to be done"
    if key == "enter" and not any(box.node.focused for box in survey(state.view.screen).layout.boxes):
        raise Blocked("Nothing here takes the enter key.")
    while not (yield from send(state, gestures.key("Enter" if key == "enter" else key))):
        pass
    return None


def locate(state: GoalState, step: Step, pool: Pool, first: Direction | None = None) -> Moves[Control]:
    if not match_best(step.target, state.view, pool(state.view)):
        step = with_target(step)
    first = first or ("right" if step.target.role == "tab" else None)
    control = yield from _Locator(state, step, pool, first).locate()
    # A scroll would change what an order or a place means.
    if not step.target.nth and step.target.place == (None, None) and (yield from uncover(state, control)):
        return (yield from _Locator(state, step, pool, first).locate())
    return control


@dataclass(slots=True)
class _Locator:
    """One search for a step's control. A substitute is a partial name, an icon or a paraphrase."""

    state: GoalState
    step: Step
    pool: Pool
    first: Direction | None
    doubts: list[str] = field(default_factory=list)
    """Why the chooser's picks were refused."""
    substitutes: dict[str, list[Control]] = field(default_factory=dict)
    """By screen text, so that the chooser is asked once for each."""
    passed_substitute: bool = False
    """The search for the very name went past one, which is worth coming back for."""

    def locate(self) -> Moves[Control]:
        state, target = self.state, self.step.target
        if self.step.verb in ("tap", "long_press", "open", "select") and target.text:
            state.read_text(missing=not self._exact(state.view))
        if self._may_be_icon and self._is_icon and not self._partial(state.view):
            state.look()
        found = yield from self._name_first() if self._is_name() else self._substitute_first()
        if not found and not state.interrupted(state.view):
            found = yield from search_sections(state, self._partial, target)
        control = self._the_one(found or [])
        if not control.enabled:
            control = (wait(state, self._enabled, after(state.timeout)) or [control])[0]
        if not self._has_name(control):
            state.stand_ins[target.text] = control
        return control

    def _is_name(self) -> bool:
        """Whether the very name is worth a search before any substitute in view."""
        view, target = self.state.view, self.step.target
        return bool(
            target.exact
            or (target.named and (view.screen.url or self.state.timeout))
            or any(sections.lists(control, target.text, view) for control in view.controls)
            or self._exact(view)
            or any(not control.guessed for control in self._partial(view))
        )

    def _name_first(self) -> Moves[list[Control] | None]:
        state, view, sought = self.state, self.state.view, Sought(self.step.target, opens=True)
        partial = self._partial(view)

        def exact(view: View) -> list[Control]:
            found = self._exact(view)
            self.passed_substitute = self.passed_substitute or bool(not found and self._partial(view))
            return found

        # Words further along come before an icon, but the search must know to come back for it.
        if self._may_be_icon and view.offered("scroll") and not partial:
            self.passed_substitute = bool(self._exact(with_pixels(view, name_icons, state.screenshot)))
        # Plain words of the very name are meant, unless they head a screen whose button is yet to come.
        there = any(self._has_name(c) and c.spare and (c.whole or c not in titles(view)) for c in partial)
        patience = min(GLANCE, state.timeout) if there and not working(view) else None
        found = yield from find(state, exact, self.first, sought._replace(by_name=True), patience)
        if found or state.interrupted(state.view):
            return found
        if (found := self._substitute(state.view)) or not self.passed_substitute:
            return found
        return (yield from search(state, self._substitute, self.first, sought))

    def _substitute_first(self) -> Moves[list[Control] | None]:
        state, sought = self.state, Sought(self.step.target, opens=True)
        if (found := self._substitute(state.view)) or not _seems_absent(state, self.step):
            return found
        return (yield from find(state, lambda v: self._exact(v) or self._substitute(v), self.first, sought))

    def _the_one(self, found: list[Control]) -> Control:
        target = self.step.target
        if self.step.verb == "tap":  # A field may share its name with the button that submits it.
            buttons = {c.name for c in found if c.role == "button" and not c.markup.link}
            found = [c for c in found if c.role != "field" or c.markup.submits not in buttons - {""}]
        if len(found) > 1 and target.place != (None, None):
            found = _paraphrased(self.state, self.step, found, self.doubts) or found
        if len(found) > 1:
            twins = ", ".join(map(str, found[:3]))
            raise Blocked(f"Not sure which is meant by {target}: {twins}. Name its row.")
        if found:
            return found[0]
        near = ", ".join(map(str, nearest(target, self.pool(self.state.view))))
        why = f": {self.doubts[0]}." if self.doubts else f". Nearest: {near}." if near else "."
        raise Blocked(f"Nothing here matches {target}{why}")

    def _exact(self, view: View) -> list[Control]:
        found = match(self.step.target, view, self._among(view))
        return found if any(control.enabled or self._has_name(control) for control in found) else []

    def _partial(self, view: View) -> list[Control]:
        """With a disabled look-alike, which the search goes past."""
        return match_best(self.step.target, view, self._among(view))

    def _substitute(self, view: View) -> list[Control]:
        """After a scroll, a screenshot is taken only for a step that is likely to need it."""
        likely = self._is_icon or self.step.target.within or self.passed_substitute or not self.substitutes
        looks = self._may_be_icon and likely and not self._partial(view)
        if looks and (self._is_icon or all(is_vague(control.name) for control in self._by_words(view))):
            self.state.look()
        return self._by_words(self.state.view)

    def _by_words(self, view: View) -> list[Control]:
        if view.text not in self.substitutes:
            target = self.step.target
            # With the icons named, to pick one that has no name would be a guess.
            named = self._is_icon and view.screen.icons and not target.located
            others = [] if target.exact else [c for c in self._among(view) if c.name or not named]
            found = self._partial(view) or _paraphrased(self.state, self.step, others, self.doubts)
            self.substitutes[view.text] = found
        return self.substitutes[view.text]

    def _enabled(self, view: View) -> list[Control]:
        return [control for control in match(self.step.target, view, self.pool(view)) if control.enabled]

    def _among(self, view: View) -> list[Control]:
        """Not the row that only lists the name, nor other words that may be misread."""
        usable = (c for c in self.pool(view) if c.pixels != "text" or self._has_name(c))
        return [c for c in usable if not sections.lists(c.whole or c, self.step.target.text, view)]

    def _has_name(self, control: Control) -> bool:
        target = self.step.target
        return not target.text or any(same(each.text, control.name) for each in (*target.readings, target))

    @property
    def _may_be_icon(self) -> bool:
        return self.step.verb not in ("read", *ENTERING)

    @property
    def _is_icon(self) -> bool:
        """A planner copies an icon's name in lower case, or has counted it among the unnamed ones."""
        target = self.step.target
        copied = (target.exact or target.guess) and target.text.islower()
        return bool("icon" in target.phrase or copied or (target.pointed and target.pointed.guessed))


def scroll_to(state: GoalState, step: Step, pane: str = "") -> Moves[Control]:
    """Failing its whole name, "the Travel shelf" is Travel."""
    name, _, sort = step.target.text.rpartition(" ")
    described = step.target.phrase.startswith("the ") and name[:1].isupper() and sort.islower()
    for target in (step.target, *[replace(step.target, text=name, readings=())] * described):

        def there(view: View, target: Target = target) -> list[Control]:
            return match_best(target, view) or anchors(target.text, view)

        sought = Sought(target, opens=True, by_name=True, pane=pane)
        if found := there(state.view) or (yield from search(state, there, step.direction, sought)):
            state.stand_ins |= {} if target is step.target else {step.target.text: found[0]}
            return found[0]
    raise Blocked(f"{step.target} did not come into view.")


def ask(state: GoalState, step: Step, view: View, doubts: list[str]) -> Choice:
    """The chooser's answer, unless code can tell that its pick is a look-alike."""
    choice = state.answer = state.choose(step, view)
    control = choice.candidate and choice.candidate.kind != "scroll" and choice.candidate.control
    if control and (reason := veto(step, control, state.view)):
        doubts.append(reason)
        refusal = replace(choice, verdict="blocked", candidate=None, reason=reason, fits=0.0)
        if step.target.named:  # Beside a look-alike, the name itself may lie further along.
            state.answer = refusal
        return refusal
    doubts += [choice.reason.rstrip(".")] * (choice.verdict == "blocked" and bool(choice.reason))
    return choice


def _paraphrased(state: GoalState, step: Step, pool: Sequence[Control], doubts: list[str]) -> list[Control]:
    touch: Kind = "long_press" if step.verb == "long_press" else "tap"
    kinds: tuple[Kind, ...] = (touch,) if step.value is None else ("type", "set", "tap")
    offered = [state.view.on(control, *kinds, text=step.value) for control in pool]
    if step.verb == "set":  # A widget goes by its caption, which takes no action itself.
        captions = (c for c in pool if c.role == "text" and not state.view.on(c, "tap"))
        offered += numbered((gestures.tap(state.view, c) for c in captions), len(state.view.candidates) + 1)
    if not (candidates := tuple(filter(None, offered))):
        return []
    picked = ask(state, step, replace(state.view, candidates=candidates), doubts).candidate
    if not (picked and (control := picked.control)) or is_other_icon(control, step.target.text):
        return []
    if control.pixels and not step.target.located:
        row = control.context.split(", ")[0]  # Equal icons differ in nothing else.
        return [control] if occurrences(row, step.said) else [c for c in pool if c.name == control.name]
    return [control]


def _seems_absent(state: GoalState, step: Step) -> bool:
    """Whoever describes a control's place or its icon was looking at it."""
    fits = state.answer.fits if state.answer and state.answer.fits is not None else 0.0
    pictured = step.target.place != (None, None) or step.target.nth or "icon" in step.target.phrase
    if (state.view.screen.url or step.target.named) and step.verb != "free" and not pictured:
        return True  # A name may well lie further on, and on a page it costs little to look.
    if state.view.offered("hide_keyboard") or state.timeout:
        return fits <= 1 - ABSENT
    return not pictured and fits <= (SURELY_ABSENT if step.verb == "free" else ABSENT)
