"""Comparing screens: what changed, whether it has settled, and whether it has been seen before."""

import re
from collections import Counter
from dataclasses import dataclass
from hashlib import blake2b

from taploop.screen.freshness import find_again
from taploop.screen.layout import Box
from taploop.screen.recent import recent
from taploop.screen.survey import Survey, Target, survey
from taploop.screen.ticks import ticked, without_clocks, without_digits
from taploop.screen.view import Control, View
from taploop.screen.wording import states
from taploop.screen.words import one_line, quoted, shortened

__all__ = ["Change", "between", "find_again", "loading", "signature", "steady"]

LISTED = 4
"""How many things of each kind a summary names."""
_LOADING = re.compile(
    r"(loading|please wait|just a (moment|sec)|正在加载|加载中|読み込み中|読み込んでいます)\W*", re.I
)

Pair = tuple[Control, Control]


@dataclass(frozen=True, slots=True)
class Change:
    summary: str
    revealed: tuple[str, ...] = ()
    """Texts that show now and did not before."""
    meaningful: bool = False
    """The screen answered. A clock, timer or spinner alone is no answer."""


@recent
def between(before: View, after: View) -> Change:
    old, new = survey(before.screen), survey(after.screen)
    pairs, gone, come = _matched(_still(old), _still(new))
    ticking = any(a.name != b.name and ticked(a.name, b.name) for a, b in pairs)
    changed = [(a, b) for a, b in pairs if _differs(a, b, playing=ticking)]
    notes = [
        *_surroundings(old, new),
        *_movement(pairs, pushed=bool(come) and not gone),
        *_listed("", [_difference(a, b) for a, b in changed]),
        *_listed("appeared: ", [_mention(control) for control in come]),
        *_listed("gone: ", [_mention(control) for control in gone], 1 if come else LISTED),
    ]
    known = {text for target in old.targets for text in _texts(target)}
    fresh = {*come, *(b for _, b in changed)}
    texts = (text for target in new.targets if target.control in fresh for text in _texts(target))
    revealed = tuple(dict.fromkeys(text for text in texts if text not in known))
    return Change("; ".join(notes) or "no change", revealed, bool(notes))


@recent
def steady(a: View, b: View) -> bool:
    """Whether two reads show one settled screen. Numbers may tick and spinners turn."""
    old, new = survey(a.screen), survey(b.screen)
    before, after = _still(old), _still(new)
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
    seen = survey(screen)
    boxes, height = seen.layout.boxes, screen.size[1]
    large = [box for box in boxes if seen.layout.share(box.rect) > 0.4]
    if any(box.widget == "web" and box.end - box.index <= 2 and not _has_words(box, seen) for box in large):
        return True
    body = [t.control for t in seen.targets if height * 0.15 < t.control.bounds.centre[1] < height * 0.88]
    waiting = [control for control in body if _spins(control)]
    if waiting:  # A long bar may only show a level, such as storage used.
        bars_only = all(c.role == "progress" and c.bounds.width > c.bounds.height * 2 for c in waiting)
        return len(body) - len(waiting) <= (0 if bars_only else 2)
    return not (seen.targets or seen.scrolls or any(box.widget in ("canvas", "image") for box in large))


@recent
def signature(view: View) -> int:
    """Equal for the same screen in the same state, whatever the time, in any process."""
    seen = survey(view.screen)
    parts = [_frame(seen), *(_essence(target) for target in _still(seen))]
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=7).digest())


def _still(seen: Survey) -> list[Target]:
    return [target for target in seen.targets if target.control.role != "progress"]


def _frame(seen: Survey) -> tuple[object, ...]:
    screen = seen.screen
    return screen.app, screen.size, bool(screen.unreadable), seen.keyboard, seen.dialog


def _essence(target: Target) -> tuple[object, ...]:
    control = target.control
    words, bounds = f"{control.name}\n{control.detail}", tuple(control.bounds)
    if not target.timetabled and (timeless := without_clocks(words)) != words:
        words, bounds = timeless, (control.bounds.top,)
    return control.role, words, bounds, control.value, states(control)


def _spins(control: Control) -> bool:
    if control.role == "progress":
        return control.value is None
    return control.role == "text" and _LOADING.fullmatch(control.name) is not None


def _has_words(box: Box, seen: Survey) -> bool:
    return any(target.box is not box and target.box.within(box) for target in seen.targets)


def _only_digits_differ(a: Control, b: Control) -> bool:
    words = [without_digits(control.name) + without_digits(control.detail) for control in (a, b)]
    reworded = (a.name, a.detail) != (b.name, b.detail)
    in_place = a.bounds == b.bounds or (reworded and a.bounds.top == b.bounds.top)
    same_value = a.value == b.value or a.role == "slider"  # A player's position creeps along.
    return a.role == b.role and words[0] == words[1] and in_place and same_value and states(a) == states(b)


def _matched(old: list[Target], new: list[Target]) -> tuple[list[Pair], list[Control], list[Control]]:
    """Pair controls by key, then by place. The rest have gone or come."""
    left = {target.key: target.control for target in old}
    pairs = [(left.pop(target.key), target) for target in new if target.key in left]
    paired = {target.key for _, target in pairs}
    places = {_place(control): key for key, control in left.items()}
    come = []
    for target in new:
        if target.key not in paired:
            key = places.pop(_place(target.control), None)
            if key is not None and _same_control(left[key], target.control):
                pairs.append((left.pop(key), target))
            else:
                come.append(target.control)
    return [(control, target.control) for control, target in pairs], list(left.values()), come


def _place(control: Control) -> tuple[object, ...]:
    words = without_digits(control.name) if control.role != "field" else ""
    return control.role, control.resource_id, control.bounds.top, control.bounds.left // 200, words


def _same_control(a: Control, b: Control) -> bool:
    return a.name != b.name or a.role == "field"


def _differs(a: Control, b: Control, *, playing: bool) -> bool:
    same_value = a.value == b.value or (playing and a.role == "slider")
    return not (
        same_value and states(a) == states(b) and ticked(a.name, b.name) and ticked(a.detail, b.detail)
    )


def _surroundings(old: Survey, new: Survey) -> list[str]:
    a, b = old.screen, new.screen
    notes = [f"now in {one_line(b.app) or 'another app'}"] if a.app != b.app else []
    if bool(a.unreadable) != bool(b.unreadable):
        notes.append("the screen cannot be read" if b.unreadable else "the screen can be read again")
    for what, was, now in (("dialog", old.dialog, new.dialog), ("keyboard", old.keyboard, new.keyboard)):
        if bool(was) != bool(now):
            notes.append(f"{what} {'opened' if now else 'closed'}")
    return notes


def _movement(pairs: list[Pair], *, pushed: bool) -> list[str]:
    """Rows that a new one has `pushed` aside move together too, but nothing leaves the screen."""
    ways = Counter(_way(a, b) for a, b in pairs if a.bounds != b.bounds and a.name == b.name)
    ways.pop("", None)
    if not ways:
        return []
    way, count = ways.most_common(1)[0]
    together = count > 1 and count * 4 >= ways.total() * 3
    return [f"scrolled {way}" if together and not pushed else "something moved"]


def _way(a: Control, b: Control) -> str:
    """The side revealed by a control's move. Nothing if it only grew or shrank."""
    left, top, right, bottom = (new - old for old, new in zip(a.bounds, b.bounds, strict=True))
    if top * bottom > 0:
        return "down" if top < 0 else "up"
    return ("right" if left < 0 else "left") if left * right > 0 else ""


def _listed(opening: str, items: list[str], most: int = LISTED) -> list[str]:
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return [f"{opening}{', '.join(items[:most])}{more}"] if items else []


def _brief(text: str) -> str:
    return quoted(shortened(text, 40))


def _mention(control: Control) -> str:
    return _brief(control.name or control.value or "") if control.name or control.value else control.role


def _difference(a: Control, b: Control) -> str:
    name = _brief(a.name) if a.name else a.role
    if a.value != b.value:
        return f"{name} is now {_brief(b.value) if b.value else 'empty'}"
    was, now = states(a), states(b)
    if was != now:
        gained = [state for state in now if state not in was]
        lost = [state for state in was if state not in now]
        return f"{name} is {'now' if gained else 'no longer'} {' '.join(gained or lost)}"
    return f"{name} became {_brief(b.name)}" if a.name != b.name else f"{name} now says {_brief(b.detail)}"


def _texts(target: Target) -> list[str]:
    """Its words that show. A row's lines stay together, so that a value keeps its label."""
    control = target.control
    value = "" if control.password else control.value
    words = filter(None, ("" if target.guessed else control.name, control.detail, value))
    return [text] if (text := ": ".join(words)) else []
