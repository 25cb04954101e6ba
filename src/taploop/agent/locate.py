"""Finding a step's control: by its very name, further along, by a partial name, or by the chooser."""

from collections.abc import Callable, Sequence
from dataclasses import replace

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
from taploop.verify.match import anchors, match, match_partly, nearest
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
    if not any(finds(step.target, state.view, pool(state.view)) for finds in (match, match_partly)):
        step = with_target(step)
    control = yield from _locate(state, step, pool, first)
    # A scroll would change what an order or a place means.
    if not step.target.nth and step.target.place == (None, None) and (yield from uncover(state, control)):
        return (yield from _locate(state, step, pool, first))
    return control


def _locate(state: GoalState, step: Step, pool: Pool, first: Direction | None) -> Moves[Control]:
    target, doubts, lesser_seen = step.target, list[str](), list[bool]()
    asked: dict[str, list[Control]] = {}
    looks = step.verb not in ("read", *ENTERING)
    # A planner copies an icon's name from the screen text, where it is in lower case.
    iconic = "icon" in target.phrase or bool((target.exact or target.guess) and target.text.islower())
    iconic |= bool(target.pointed and target.pointed.guessed)  # It was counted among the unnamed ones alone.

    def very(control: Control) -> bool:
        return any(same(each.text, control.name) for each in (*target.readings, target)) or not target.text

    def among(view: View) -> list[Control]:
        return [
            control
            for control in pool(view)
            if not sections.lists(control.whole or control, target.text, view)
            and (control.pixels != "text" or very(control))
        ]

    def exact(view: View) -> list[Control]:
        found = match(target, view, among(view))
        return found if any(control.enabled or very(control) for control in found) else []

    def partly(view: View) -> list[Control]:
        """With a disabled look-alike, which the search goes past."""
        return match(target, view, among(view)) or match_partly(target, view, among(view))

    def worded(view: View) -> list[Control]:
        if view.text not in asked:
            # With the icons named, to pick one that has no name would be a guess.
            seen = iconic and view.screen.icons and not target.located
            others = [] if target.exact else [c for c in among(view) if c.name or not seen]
            asked[view.text] = partly(view) or _paraphrased(state, step, others, doubts)
        return asked.get(view.text, [])

    def lesser(view: View) -> list[Control]:
        """After a scroll, a screenshot is taken only for a step that is likely to need it."""
        likely = looks and (iconic or target.within or lesser_seen or not asked) and not partly(view)
        if likely and (iconic or all(is_vague(control.name) for control in worded(view))):
            state.look()
        return worded(state.view)

    def exact_first(view: View) -> list[Control]:
        found = exact(view)
        if not (found or lesser_seen) and partly(view):
            lesser_seen.append(True)
        return found

    if step.verb in ("tap", "long_press", "open", "select") and target.text:
        state.read_text(missing=not exact(state.view))
    if looks and iconic and not partly(state.view):
        state.look()
    first = first or ("right" if target.role == "tab" else None)
    more = target.named and (state.view.screen.url or state.timeout)
    sought = Sought(target, opens=True)
    listed = any(sections.lists(control, target.text, state.view) for control in state.view.controls)
    found: list[Control] | None
    if more or target.exact or listed or exact(state.view) or any(not c.guessed for c in partly(state.view)):
        # Words further along come before an icon, but the search must know to come back for it.
        if looks and state.view.offered("scroll") and not partly(state.view):
            lesser_seen += map(bool, exact(with_pixels(state.view, name_icons, state.screenshot)))
        # Plain words of the very name are meant, unless they head a screen whose button is yet to come.
        there = any(
            very(c) and c.spare and (c.whole or c not in titles(state.view)) for c in partly(state.view)
        )
        patience = min(GLANCE, state.timeout) if there and not working(state.view) else None
        found = yield from find(state, exact_first, first, sought._replace(by_name=True), patience)
        if not found and not state.interrupted(state.view):
            found = (
                lesser(state.view)
                or (lesser_seen and (yield from search(state, lesser, first, sought)))
                or []
            )
    elif not (found := lesser(state.view)) and _seems_absent(state, step):
        found = yield from find(state, lambda view: exact(view) or lesser(view), first, sought)
    if not found and not state.interrupted(state.view):
        found = yield from search_sections(state, partly, target)
    if found and len(found) > 1 and target.place != (None, None):
        found = _paraphrased(state, step, found, doubts) or found
    if not found:
        near = ", ".join(map(str, nearest(target, pool(state.view))))
        raise Blocked(
            f"Nothing here matches {target}"
            + (f": {doubts[0]}." if doubts else f". Nearest: {near}." if near else ".")
        )
    if len(found) > 1:
        raise Blocked(f"Not sure which is meant by {target}: {', '.join(map(str, found[:3]))}. Name its row.")
    if not found[0].enabled:
        found = (
            wait(
                state,
                lambda view: [c for c in match(target, view, pool(view)) if c.enabled],
                after(state.timeout),
            )
            or found
        )
    if not very(found[0]):
        state.stand_ins[target.text] = found[0]
    return found[0]


def scroll_to(state: GoalState, step: Step, pane: str = "") -> Moves[Control]:
    """Failing its whole name, "the Travel shelf" is Travel."""
    name, _, sort = step.target.text.rpartition(" ")
    described = step.target.phrase.startswith("the ") and name[:1].isupper() and sort.islower()
    for target in (step.target, *[replace(step.target, text=name, readings=())] * described):

        def there(view: View, target: Target = target) -> list[Control]:
            return match(target, view) or match_partly(target, view) or anchors(target.text, view)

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
    kinds = (
        ("type", "set", "tap")
        if step.value is not None
        else ("long_press" if step.verb == "long_press" else "tap",)
    )
    offered = [state.view.on(control, *kinds, text=step.value) for control in pool]
    if step.verb == "set":  # A widget goes by its caption, which takes no action itself.
        captions = (c for c in pool if c.role == "text" and not state.view.on(c, "tap"))
        offered += numbered((gestures.tap(state.view, c) for c in captions), len(state.view.candidates) + 1)
    if not (candidates := tuple(filter(None, offered))):
        return []
    picked = ask(state, step, replace(state.view, candidates=candidates), doubts).candidate
    if picked and picked.control and is_other_icon(picked.control, step.target.text):
        return []
    if (icon := picked and picked.control) and icon.pixels and not step.target.located:
        row = icon.context.split(", ")[0]  # Equal icons differ in nothing else.
        return [icon] if occurrences(row, step.said) else [c for c in pool if c.name == icon.name]
    return [picked.control] if picked and picked.control else []


def _seems_absent(state: GoalState, step: Step) -> bool:
    """Whoever describes a control's place or its icon was looking at it."""
    fits = state.answer.fits if state.answer and state.answer.fits is not None else 0.0
    pictured = step.target.place != (None, None) or step.target.nth or "icon" in step.target.phrase
    if (state.view.screen.url or step.target.named) and step.verb != "free" and not pictured:
        return True  # A name may well lie further on, and on a page it costs little to look.
    if state.view.offered("hide_keyboard") or state.timeout:
        return fits <= 1 - ABSENT
    return not pictured and fits <= (SURELY_ABSENT if step.verb == "free" else ABSENT)
