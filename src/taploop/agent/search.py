"""Looking for something that is not in view: the one search by scrolling, and the one wait."""

import time
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from taploop.agent.pixels import name_icons, with_pixels
from taploop.agent.texts import TextReader
from taploop.core.actions import ActionRecord, Screenshot
from taploop.core.goals import Choice
from taploop.core.history import Setting
from taploop.core.secrets import Secrets
from taploop.core.steps import Condition, Step, Target
from taploop.guard import classify
from taploop.screen.change import signature
from taploop.screen.outline import Outline, Piece
from taploop.screen.scrolls import VERTICAL, Scroll, holds_value, may_search, refreshes
from taploop.screen.see import scroll_key
from taploop.screen.survey import survey
from taploop.screen.tree import OPPOSITE, Direction, Reader
from taploop.screen.view import Candidate, Control, View
from taploop.verify import sections
from taploop.verify.judge import judge
from taploop.verify.judgement import UNSURE, Judgement
from taploop.verify.places import places

T = TypeVar("T")
Moves = Generator[Choice, None, T]
"""Yields each action to send, and returns a `T`. Whoever sends one brings the `GoalState` up to date."""

MAX_SCROLLS = 20
"""In one direction: a feed has no end."""
MAX_BLANKS = 3
"""Scrolls in a row that may show nothing new while the device says that there is more."""
MAX_PLACES = 6
"""Of those that an outline proposes. With more, scrolling past them all is as quick."""
NO_PULL = 0.1
"""A stroke of this share of the screen is too short to refresh a list, which takes 128 dp."""
GLANCE = 0.5
"""Seconds to wait for something where it should be, before scrolling away from there."""


class Blocked(Exception):
    """The step cannot go on. The message says why."""


class Circling(Blocked):
    """The chooser keeps picking what leads nowhere new."""


class Sought(NamedTuple):
    """What a search is after, and how far it may go."""

    target: Target = Target()
    opens: bool = False
    """It may open a collapsed section."""
    by_name: bool = False
    """Only its words can match, so that a page whose whole outline lacks them need not be scrolled."""
    pane: str = ""


@dataclass(slots=True)
class GoalState:
    """All that code knows while it works on one goal."""

    view: View
    actions: list[ActionRecord]
    choose: Callable[[Step, View], Choice]
    check: Callable[[str], float]
    poll: Callable[[float], bool] = lambda _: False
    """Waits until the view has changed. False if the deadline comes first."""
    typed: Collection[str] = ()
    timeout: float = 0.0
    scrolls: bool = True
    interrupted: Callable[[View], bool] = lambda _: False
    """Whether a pop-up is in the way, so that searching and waiting are of no use."""
    page: Callable[[], View | None] = lambda: None
    """What lies behind a dialog, as the run last saw it."""
    outline: Callable[[], Outline | None] = lambda: None
    screenshot: Callable[[], Screenshot | None] = lambda: None
    """Of the present view, with any secret blacked out. It costs a round trip, so words go first."""
    then: tuple[Step, ...] = ()
    """The user's next step and any checks before it."""
    last_used: Callable[[], Control | None] = lambda: None
    """The control of the run's last action, which an earlier goal may have sent."""
    leads: Callable[[], bool] = bool
    """Whether the chooser can work through a free goal, and not only say which control is meant."""
    verdict: Judgement = UNSURE
    """Of the last check."""
    answer: Choice | None = None
    """The chooser's last, until an action is sent."""
    stand_ins: dict[str, Control] = field(default_factory=dict)
    """By the words of the step, the controls that were used although they are called otherwise."""
    spared: Candidate | None = None
    """The tap on a switch that already stood as asked."""
    settings: list[Setting] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    """What `read` steps have taken, by name."""
    cut_short: bool = False
    """The last search did not reach the end."""
    passed_section: bool = False
    """A search saw a collapsed section whose content is unknown."""
    secrets: Secrets = field(default_factory=Secrets)
    reader: TextReader | None = None
    """It reads each new view, for the rest of the step."""

    def judge(self, conditions: Iterable[Condition]) -> Judgement:
        return judge(conditions, self.view, self.typed)

    def read_text(self, missing: bool = True) -> None:
        if self.view.offer and not (self.reader and self.reader.missing):
            self.reader = TextReader(self.view.offer.names, self.secrets, missing)
            self.look(self.reader)

    def look(self, reader: Reader = name_icons) -> bool:
        """Add what the pixels show to the view, until the next read. False if that is nothing new."""
        before, self.view = self.view, with_pixels(self.view, reader, self.screenshot)
        return self.view.text != before.text


def send(state: GoalState, action: Candidate) -> Moves[bool]:
    """False if the screen changed first, so that nothing was sent."""
    before, answer, state.answer = len(state.actions), state.answer, None
    shares = dict(answer.probabilities) if answer else {action.id: 1.0}
    if answer and action.id not in shares:  # The target may be on no part of this screen.
        shares[action.id] = shares["BLOCKED"] = shares.get("BLOCKED", 0.0) / 2
    yield Choice("act", action, shares)
    return len(state.actions) > before


def find(
    state: GoalState,
    found: Callable[[View], T],
    first: Direction | None,
    sought: Sought,
    seconds: float | None = None,
) -> Moves[T | None]:
    """What `found` first gives: in view, after a moment, by scrolling, or before `seconds` or the timeout."""
    deadline = after(state.timeout if seconds is None else seconds)
    hit: T | None = wait(state, found, min(deadline, after(GLANCE)) if first is None else 0)
    while not hit and not state.interrupted(state.view):
        if (hit := (yield from search(state, found, first, sought))) or not state.poll(deadline):
            break
        hit = found(state.view)
    return hit


def wait(state: GoalState, found: Callable[[View], T], deadline: float) -> T:
    while not (hit := found(state.view)) and not state.interrupted(state.view) and state.poll(deadline):
        pass
    return hit


def search(
    state: GoalState, found: Callable[[View], T], first: Direction | None, sought: Sought
) -> Moves[T | None]:
    state.cut_short = False
    return _until(state, found, _route(state, first or "down", sought))


def search_sections(state: GoalState, found: Callable[[View], T], target: Target) -> Moves[T | None]:
    """Open the sections that may hold the target. That may close another, so it comes after a search."""
    return _until(state, found, _unfold(state, target) if state.passed_section else iter(()))


def _until(state: GoalState, found: Callable[[View], T], actions: Iterator[Candidate]) -> Moves[T | None]:
    for action in actions if state.scrolls else ():
        yield from send(state, action)
        if (hit := found(state.view)) or state.interrupted(state.view):
            return hit
    return None


def to_end(
    state: GoalState,
    direction: Direction,
    pane: str = "",
    limit: float = MAX_SCROLLS,
    searching: bool = False,
) -> Iterator[Candidate]:
    """The scrolls that take one pane, by default the largest, to its end. Each is sent before the next."""
    visited, blanks, sent = set[int](), 0, 0
    while found := [
        s for s in _scrolls(state.view, searching) if s[1].direction == direction and pane in ("", s[0])
    ]:
        (pane, action, scroll), before = found[0], len(state.actions)
        known = scroll.box.node.more is not None
        if sent >= limit or blanks >= MAX_BLANKS:
            state.cut_short |= known or direction in VERTICAL or not searching  # A carousel need not end.
            return
        if searching and direction == "up" and not scroll.sure and refreshes(scroll.box):
            if scroll.box.node.markup:
                return  # On a page, the shortest pull may refresh.
            made = [r.action.direction for r in state.actions if r.changed and pane in r.action.key]
            if made.count("down") - made.count("up") < 2:  # The top may be within one stroke.
                x, y = scroll.start
                action = replace(action, end=(x, y + int(state.view.screen.size[1] * NO_PULL)))
        yield action
        sent += 1
        if len(state.actions) > before:
            moved = state.actions[-1].changed
            if not known and (not moved or signature(state.view) in visited):
                return  # The end, or a carousel that has come round.
            blanks = 0 if moved or not state.view.controls else blanks + 1
            visited.add(signature(state.view))


def uncover(state: GoalState, control: Control) -> Moves[bool]:
    """Scroll a control into view if only a sliver of it shows, at its pane's edge or past a bar."""
    box, tap = control.bounds, state.view.on(control, "tap")
    if not (tap and tap.point and state.scrolls):
        return False
    for _, action, scroll in reversed(_scrolls(state.view, True)):
        side = ("left", "up", "right", "down").index(scroll.direction)
        axis, pane, at = side % 2, scroll.box.rect, tap.point[side % 2]
        thin = min(at - box[axis], box[axis + 2] - at) < max(state.view.screen.size) / 120
        pushed = scroll.direction in VERTICAL and abs(at - box.centre[axis]) > box.height * 0.3
        that_way = (at > pane.centre[axis]) == (side > 1) and scroll.box.index in control.path
        if thin and that_way and (pushed or box[side] == pane[side]):
            return (yield from send(state, action))
    return False


def pane_of(control: Control, view: View) -> str:
    """The innermost pane that holds a control."""
    panes = ((pane, action.control) for pane, action, _ in reversed(_scrolls(view)))
    return next((pane for pane, own in panes if own and own.bounds.holds(control.bounds.centre)), "")


def after(seconds: float) -> float:
    return time.monotonic() + seconds


def _route(state: GoalState, first: Direction, sought: Sought) -> Iterator[Candidate]:
    """The keyboard away, and to each place that an outline proposes. Then along the panes."""
    yield from state.view.offered("hide_keyboard")
    if (yield from _by_outline(state, first, sought)):
        return
    scrolls = _sweep(state, first, sought.pane)
    while True:
        view = state.view
        state.passed_section |= bool(sections.collapsed(view) or sections.groups(view))
        for row in view.touchable() if sought.opens else ():
            if sections.lists(row, sought.target.text, view):
                yield from _tap(state, row)
        if not (action := next(scrolls, None)):
            return
        yield action


def _sweep(state: GoalState, first: Direction, main: str) -> Iterator[Candidate]:
    """To one end, then to the other with each smaller pane on the way."""
    ways, swept = (first, OPPOSITE[first]), set[tuple[str, str]]()
    main = main or next((pane for pane, a, _ in _scrolls(state.view, True) if a.direction in ways), "")

    def others() -> Iterator[Candidate]:
        for pane, action, scroll in _scrolls(state.view, True):
            along = scroll.direction in ways
            start = action.key, action.control.context if action.control else ""
            # An app's pager that fills the screen, or has tabs, leads to other screens.
            own = scroll.box.node.more is not None or along or not _turns_screens(scroll, state.view)
            if (pane != main or not along) and own and (start not in swept or scroll.box.node.more):
                swept.add(start)
                yield from to_end(state, scroll.direction, pane, searching=True)

    yield from to_end(state, first, main, searching=True)
    yield from others()
    for action in to_end(state, ways[1], main, 2 * MAX_SCROLLS, searching=True):
        yield action
        yield from others()


def _turns_screens(scroll: Scroll, view: View) -> bool:
    share = survey(view.screen).layout.share(scroll.box.rect)
    tabbed = any(control.role == "tab" for control in view.controls)
    return scroll.direction in VERTICAL or share > (0.25 if tabbed else 0.5) or bool(scroll.box.node.markup)


def _by_outline(state: GoalState, first: Direction, sought: Sought) -> Generator[Candidate, None, bool]:
    """True if the target can be nowhere else. An order is counted in view, so no outline helps with one."""
    target, tried, probes = sought.target, set[str](), sought.by_name
    while (target.text or target.id) and not target.nth and (outline := state.outline()):
        state.passed_section |= any(piece.folded for piece in outline.pieces)
        found = places(target, outline.pieces, first)
        due = (piece for piece, very in found if (very and sought.opens if piece.folded else piece.side))
        if piece := next((piece for piece in due if piece.place not in tried), None):
            if len(tried) == MAX_PLACES:
                break
            tried.add(piece.place)
            yield from _visit(state, piece, target)
        elif probes and outline.whole:
            probes, known, grew = False, {piece.texts for piece in outline.pieces}, False
            for end in outline.ends:
                yield _move(end, target, f"Scroll to the {'top' if end.side == 'up' else 'bottom'}")
                grew |= not (later := state.outline()) or any(p.texts not in known for p in later.pieces)
            if not grew:
                return True
        else:
            break
    return False


def _visit(state: GoalState, piece: Piece, target: Target) -> Iterator[Candidate]:
    if piece.side:
        yield _move(piece, target, f"Scroll to {target}")
    later = state.outline() if piece.folded else None
    now = next((p.bounds for p in later.pieces if p.place == piece.place), None) if later else None
    headers = [
        c for c in state.view.touchable() if now and c.markup.expanded is False and now.holds(c.bounds.centre)
    ]
    if len(headers) == 1:
        yield from _tap(state, headers[0])


def _move(piece: Piece, target: Target, label: str) -> Candidate:
    text, key = target.text or target.id, f"scroll|{piece.place}"
    return Candidate("scroll", "scroll", label, text=text, direction=piece.side, key=key, place=piece.place)


def _tap(state: GoalState, header: Control) -> Iterator[Candidate]:
    """A section called "Delete account" is the user's to open."""
    if (action := state.view.on(header, "tap")) and not classify(action, state.view):
        yield replace(action, unfolds=True)


def _unfold(state: GoalState, target: Target) -> Iterator[Candidate]:
    tried = set[str]()
    while len(tried) < MAX_SCROLLS and (outline := state.outline()):
        likely = [p for p, very in places(target, outline.pieces) if p.folded or (tried and very and p.side)]
        blind = [p for p in outline.pieces if p.folded and not (p.texts or p.ids)]
        if not (piece := next((p for p in likely + blind if p.place not in tried), None)):
            return
        tried.add(piece.place)
        yield from _visit(state, piece, target)
    if state.view.screen.url:
        return
    yield from _each_group(state)
    scrolls = to_end(state, "down", searching=True)
    while True:
        if row := next((c for c in sections.collapsed(state.view) if c.name not in tried), None):
            tried.add(row.name)
            yield from _tap(state, row)
        elif action := next(scrolls, None):
            yield action
        else:
            return


def _each_group(state: GoalState) -> Iterator[Candidate]:
    """The first row is a group, and so is the row after a closed group. So each is closed again."""
    at = 0
    # In a list that scrolls, opening and closing a group look alike.
    while not state.view.offered("scroll") and at < len(rows := sections.groups(state.view)):
        for _ in range(2):
            before = len(state.actions)
            if sections.groups(state.view)[: at + 1] == rows[: at + 1]:
                yield from _tap(state, rows[at])
            now = sections.groups(state.view)
            if len(state.actions) == before or now[: at + 1] != rows[: at + 1]:
                return
            if {row.name for row in now} <= {row.name for row in rows} and len(now) <= len(rows):
                break
            yield from _sweep(state, "down", "")
        else:
            return
        at += 1


def _scrolls(view: View, searching: bool = False) -> list[tuple[str, Candidate, Scroll]]:
    """Each scroll with its pane, the largest first. A wheel is left out, since its value would change."""
    seen, offered = survey(view.screen), {action.key: action for action in view.offered("scroll")}
    return [
        (pane.key, action, scroll)
        for scroll, pane in seen.scrolls
        if (action := offered.get(scroll_key(pane.key, scroll.direction)))
        and not holds_value(scroll.box, seen.layout)
        and (not searching or may_search(scroll, seen.layout))
    ]
