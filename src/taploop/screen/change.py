"""Comparing screens: what changed, whether it has settled, and whether it has been seen before."""

import re
from collections import Counter
from dataclasses import dataclass
from hashlib import blake2b
from itertools import permutations
from typing import Literal

from taploop.screen.elements import Element
from taploop.screen.labels import states
from taploop.screen.recent import recent
from taploop.screen.survey import Survey, survey
from taploop.screen.text import one_line, quoted, shortened
from taploop.screen.ticks import ticked, without_clocks, without_digits
from taploop.screen.tree import Direction
from taploop.screen.view import Control, View

LISTED = 4
"""How many controls of each kind a summary names."""
_LOADING = re.compile(
    r"(loading|please wait|just a (moment|sec)|正在加载|加载中|読み込み中|読み込んでいます)\W*", re.I
)

Pair = tuple[Control, Control]


@dataclass(frozen=True, slots=True)
class Change:
    """What an action did. A clock, timer or spinner alone is no change."""

    app: str | None = None
    """The app that came to the front."""
    readable: bool | None = None
    dialog: bool | None = None
    """Whether one opened or closed; None if neither. `readable` and `keyboard` are alike."""
    keyboard: bool | None = None
    moved: Direction | Literal["apart"] | None = None
    """The side that a scroll revealed, or `apart` if things did not move as one."""
    downloaded: tuple[str, ...] = ()
    altered: tuple[Pair, ...] = ()
    appeared: tuple[Control, ...] = ()
    gone: tuple[Control, ...] = ()
    revealed: tuple[str, ...] = ()
    """Texts that show now and did not before."""
    wording: str = ""
    """All that `abridged` keeps."""

    def abridged(self) -> "Change":
        """For display alone, so that a long run does not keep the controls of every screen."""
        return Change(wording=str(self)) if self.meaningful else self

    @property
    def meaningful(self) -> bool:
        return self != Change()

    @property
    def fresh(self) -> list[Control]:
        """The controls that are new, or are not as they were."""
        return [*self.appeared, *(now for _, now in self.altered)]

    def __str__(self) -> str:
        if self.wording:
            return self.wording
        notes = [] if self.app is None else [f"now in {one_line(self.app) or 'another app'}"]
        if self.readable is not None:
            notes.append("the screen can be read again" if self.readable else "the screen cannot be read")
        for what, opened in ("dialog", self.dialog), ("keyboard", self.keyboard):
            notes += [] if opened is None else [f"{what} {'opened' if opened else 'closed'}"]
        if self.moved:
            notes.append("something moved" if self.moved == "apart" else f"scrolled {self.moved}")
        notes += _listed("downloaded ", [_brief(name) for name in self.downloaded])
        notes += _listed("", [_difference(a, b) for a, b in self.altered])
        was = {(c.bounds, c.context): c for c in self.gone}
        usable = (c for c in self.appeared if c.role != "text" and len(was) <= 2)
        redrawn = {c: old for c in usable if (old := was.get((c.bounds, c.context)))}
        notes += _listed("", [_became(_mention(old), _mention(new)) for new, old in redrawn.items()])
        appeared = [_mention(c) for c in self.appeared if c not in redrawn]
        notes += _listed("appeared: ", appeared)
        gone = [_mention(c) for c in self.gone if c not in redrawn.values()]
        notes += _listed("gone: ", gone, 1 if appeared else LISTED)
        return "; ".join(notes) or "no change"


@recent
def between(before: View, after: View) -> Change:
    old, new = (survey(view.screen.bare or view.screen) for view in (before, after))
    pairs, gone, come = _matched(_no_spinners(old), _no_spinners(new))
    ticking = any(a.name != b.name and ticked(a.name, b.name) for a, b in pairs)
    altered = tuple((a, b) for a, b in pairs if _differs(a, b, playing=ticking))
    known = {text for element in old.elements for text in _texts(element)}
    fresh = {*come, *(b for _, b in altered)}
    texts = (text for element in new.elements if element.control in fresh for text in _texts(element))
    return Change(
        app=new.screen.app if new.screen.app != old.screen.app else None,
        readable=_turned(not old.screen.unreadable, not new.screen.unreadable),
        dialog=_turned(old.dialog, new.dialog),
        keyboard=_turned(old.keyboard, new.keyboard),
        moved=_movement(pairs, pushed=bool(come) and not gone),
        downloaded=new.screen.downloads[len(old.screen.downloads) :],
        altered=altered,
        appeared=tuple(come),
        gone=tuple(gone),
        revealed=tuple(dict.fromkeys(text for text in texts if text not in known)),
    )


def redrawn(before: View, after: View) -> Change:
    """In the texts read from pixels. A place that wavers is no change, nor is a text that may be misread."""

    def stays(a: Control, view: View) -> bool:
        unsure = (b for b in view.controls if b.pixels == "unsure" and b.bounds.clip(a.bounds).area)
        return a.pixels != "text" or any(unsure) or any(ticked(a.name, b.name) for b in view.controls)

    gone, come = (tuple(c for c in a.controls if not stays(c, b)) for a, b in permutations((before, after)))
    return Change(appeared=come, gone=gone, revealed=tuple(control.name for control in come))


@recent
def steady(a: View, b: View) -> bool:
    """Whether two reads show one settled screen. Numbers may tick and spinners turn."""
    old, new = survey(a.screen), survey(b.screen)
    before, after = _no_spinners(old), _no_spinners(new)
    if _frame(old) != _frame(new) or len(before) != len(after):
        return False
    unequal = [(x.control, y.control) for x, y in zip(before, after, strict=True) if x.control != y.control]
    # When most rows have new numbers, a list has moved by a whole number of rows.
    counted = sum(without_clocks(x.name) != without_clocks(y.name) for x, y in unequal)
    return counted <= max(3, len(before) // 2) and all(_only_digits_differ(x, y) for x, y in unequal)


@recent
def loading(view: View) -> bool:
    """Whether the device says so, or the screen is blank but for a spinner and a toolbar."""
    screen = view.screen
    if screen.busy or screen.unreadable:
        return screen.busy
    body = _body(survey(screen))
    waiting = [control for control in body if _spins(control)]
    if waiting:  # A long bar may only show a level, such as storage used.
        bars_only = all(c.role == "progress" and c.bounds.width > c.bounds.height * 2 for c in waiting)
        return len(body) - len(waiting) <= (0 if bars_only else 2)
    return blank(view)


def blank(view: View) -> bool:
    """Whether nothing shows but an empty web view and toolbars, or nothing at all. It may stay so."""
    seen = survey(view.screen)
    if view.screen.busy or _body(seen):
        return False
    large = [box for box in seen.layout.boxes if seen.layout.share(box.rect) > 0.4]
    webs = (box for box in large if box.widget == "web" and box.end - box.index <= 2)
    if any(not any(e.box is not web and e.box.within(web) for e in seen.elements) for web in webs):
        return True
    return not (seen.elements or seen.scrolls or any(box.widget in ("canvas", "image") for box in large))


@recent
def signature(view: View) -> int:
    """Equal for the same screen in the same state, whatever the time, in any process."""
    seen = survey(view.screen.bare or view.screen)
    parts = [_frame(seen), *(_state(element) for element in _no_spinners(seen))]
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=7).digest())


def _body(seen: Survey) -> list[Control]:
    """What shows between the toolbars."""
    height = seen.screen.size[1]
    controls = (element.control for element in seen.elements if element.box.widget != "web")
    return [control for control in controls if height * 0.15 < control.bounds.centre[1] < height * 0.88]


def _no_spinners(seen: Survey) -> list[Element]:
    return [element for element in seen.elements if element.control.role != "progress"]


def _frame(seen: Survey) -> tuple[object, ...]:
    screen = seen.screen
    return screen.app, screen.size, bool(screen.unreadable), seen.keyboard, seen.dialog


def _state(element: Element) -> tuple[object, ...]:
    control = element.control
    words, bounds = f"{control.name}\n{control.detail}", tuple(control.bounds)
    if not element.lists_time and (timeless := without_clocks(words)) != words:
        words, bounds = timeless, (control.bounds.top,)
    return control.role, words, bounds, control.value, states(control)


def _spins(control: Control) -> bool:
    if control.role == "progress":
        return control.value is None
    return control.role == "text" and _LOADING.fullmatch(control.name) is not None


def _only_digits_differ(a: Control, b: Control) -> bool:
    words = [without_digits(control.name) + without_digits(control.detail) for control in (a, b)]
    reworded = (a.name, a.detail) != (b.name, b.detail)
    in_place = a.bounds == b.bounds or (reworded and a.bounds.top == b.bounds.top)
    same_value = a.value == b.value or a.role == "slider"  # A player's position creeps along.
    return a.role == b.role and words[0] == words[1] and in_place and same_value and states(a) == states(b)


def _matched(old: list[Element], new: list[Element]) -> tuple[list[Pair], list[Control], list[Control]]:
    """Pair controls by key, then by place. The rest have gone or come."""
    left = {element.key: element.control for element in old}
    paired = {element.key: (left.pop(element.key), element.control) for element in new if element.key in left}
    places = {_place(control): key for key, control in left.items()}
    pairs, come = list(paired.values()), []
    for control in (element.control for element in new if element.key not in paired):
        key = places.pop(_place(control), None)
        if key is not None and (left[key].name != control.name or control.role == "field"):
            pairs.append((left.pop(key), control))
        else:
            come.append(control)
    return pairs, list(left.values()), come


def _place(control: Control) -> tuple[object, ...]:
    words = without_digits(control.name) if control.role != "field" else ""
    return control.role, control.resource_id, control.bounds.top, control.bounds.left // 200, words


def _differs(a: Control, b: Control, *, playing: bool) -> bool:
    same_value = a.value == b.value or (playing and a.role == "slider")
    same_words = ticked(a.name, b.name) and ticked(a.detail, b.detail)
    return not (same_value and same_words and states(a) == states(b))


def _turned(was: object, now: object) -> bool | None:
    return bool(now) if bool(was) != bool(now) else None


def _movement(pairs: list[Pair], *, pushed: bool) -> Direction | Literal["apart"] | None:
    """Rows that a new one has `pushed` aside move together too, but nothing leaves the screen."""
    # Twins are paired by their order, which says nothing of where each one went.
    moved = [(a, b) for a, b in pairs if a.bounds != b.bounds and a.name == b.name]
    telling = [(a, b) for a, b in moved if not (a.position or b.position)] or moved
    ways = Counter(way for a, b in telling if (way := _way(a, b)))
    if not ways:
        return None
    way, count = ways.most_common(1)[0]
    return way if count > 1 and count * 4 >= ways.total() * 3 and not pushed else "apart"


def _way(a: Control, b: Control) -> Direction | None:
    """The side revealed by a control's move. None if it only grew or shrank."""
    left, top, right, bottom = (new - old for old, new in zip(a.bounds, b.bounds, strict=True))
    if top * bottom > 0:
        return "down" if top < 0 else "up"
    return ("right" if left < 0 else "left") if left * right > 0 else None


def _listed(opening: str, items: list[str], most: int = LISTED) -> list[str]:
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return [f"{opening}{', '.join(items[:most])}{more}"] if items else []


def _brief(text: str) -> str:
    return quoted(shortened(text, 40))


def _mention(control: Control) -> str:
    value = [f"= {_brief(control.value)}"] if control.value and not control.password else []
    return " ".join([_brief(control.name) if control.name else control.role, *value, *states(control)])


def _became(old: str, new: str) -> str:
    return f"{old} became {new}" if old != new else f"{new} looks different"


def _difference(a: Control, b: Control) -> str:
    row = f" by {_brief(a.context)}" if a.position and a.context else ""
    name = (_brief(a.name) if a.name else a.role) + row
    if a.value != b.value:
        return f"{name} is now {_brief(b.value) if b.value else 'empty'}"
    was, now = states(a), states(b)
    if was != now:
        gained = [state for state in now if state not in was]
        lost = [state for state in was if state not in now]
        return f"{name} is {'now' if gained else 'no longer'} {' '.join(gained or lost)}"
    return f"{name} became {_brief(b.name)}" if a.name != b.name else f"{name} now says {_brief(b.detail)}"


def _texts(element: Element) -> list[str]:
    """Its words that show. A row's lines stay together, so that a value keeps its label."""
    control = element.control
    value = "" if control.password else control.value
    words = filter(None, ("" if element.guessed else control.name, control.detail, value))
    return [text] if (text := ": ".join(words)) else []
