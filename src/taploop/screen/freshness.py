"""Whether an action chosen from one read of the screen still means the same on a later one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from taploop.screen.elements import Element
from taploop.screen.labels import states
from taploop.screen.scrolls import Scroll
from taploop.screen.survey import Survey, survey
from taploop.screen.ticks import ticked, without_digits
from taploop.screen.tree import Point
from taploop.screen.view import Candidate, Control, View

TITLE_BAR = 0.15
_ANSWER = re.compile(
    r"ok(ay)?|yes|no|next|continue|confirm|accept|agree|allow|deny|proceed|cancel|delete|remove|skip|"
    r"确定|确认|是|否|下一步|继续|允许|取消|删除|はい|いいえ|次へ|続行|許可|削除|キャンセル",
    re.IGNORECASE,
)
"""Buttons that mean nothing without the words around them."""


def find_again(candidate: Candidate, chosen_from: View, fresh: View) -> Candidate | None:
    """The candidate as it stands on `fresh`, or None if sending it there might do something else."""
    if candidate.kind in ("open_app", "home", "wait"):
        return candidate
    old, new = survey(chosen_from.screen), survey(fresh.screen)
    if (old.screen.app, old.screen.size) != (new.screen.app, new.screen.size):
        return None
    if candidate.kind == "hide_keyboard":
        return candidate if new.keyboard or new.screen.url else None  # A page only gives up its focus.
    if candidate.control is None and candidate.point and candidate.kind != "scroll":
        points = filter(None, (candidate.point, candidate.end))
        return candidate if all(_over(old, point) == _over(new, point) for point in points) else None
    if not _same_page(old, new):
        return None
    if candidate.kind == "scroll":
        return _scroll_again(candidate, old, new)
    if candidate.kind == "drag" and _under(old, candidate.end) != _under(new, candidate.end):
        return None
    if candidate.kind == "key" and _focused(old) != _focused(new):
        return None
    if candidate.control:
        return _touch_again(candidate, candidate.control, old, new)
    # Back closes a keyboard if there is one, and leaves the page if not.
    return candidate if bool(old.keyboard) == bool(new.keyboard) else None


def _over(seen: Survey, point: Point) -> tuple[object, ...]:
    """What stands between a finger and the page at `point`."""
    covers = seen.layout.stack.layers[0].covers if seen.layout.stack.layers else ()
    return seen.dialog, [cover for cover in covers if cover.holds(point)]


def _under(seen: Survey, point: Point | None) -> list[str]:
    return [element.key for element in seen.elements if point and element.control.bounds.holds(point)]


def _focused(seen: Survey) -> list[str]:
    return [element.key for element in seen.elements if element.box.node.focused]


def _same_page(old: Survey, new: Survey) -> bool:
    """The same dialog, or the same title over mostly the same things."""
    if old.dialog != new.dialog or bool(old.screen.unreadable) != bool(new.screen.unreadable):
        return False
    if old.dialog:  # "Delete 1 photo?" is not "Delete 90 photos?", but a download's figures may run on.
        running = any(element.control.role == "progress" for element in new.elements)
        if not _pairwise(_same_text if running else ticked, _plain_words(old), _plain_words(new)):
            return False
    now = {without_digits(element.control.name) for element in new.elements}
    lasting = (e.control for e in old.elements if e.control.role not in ("progress", "field"))
    before = [c for c in lasting if not (new.keyboard and new.keyboard.holds(c.bounds.centre))]
    titles = [c for c in before if c.role == "text" and c.bounds.bottom < old.screen.size[1] * TITLE_BAR]
    if titles and without_digits(titles[0].name) not in now:
        return False
    return sum(without_digits(control.name) in now for control in before) * 2 >= len(before)


def _plain_words(seen: Survey) -> list[str]:
    return [element.control.name for element in seen.elements if element.control.role == "text"]


def _pairwise(same: Callable[[str, str], bool], old: Sequence[str], new: Sequence[str]) -> bool:
    return len(old) == len(new) and all(map(same, old, new))


def _same_text(old: str, new: str) -> bool:
    """A count may run on, unless it is a price or stands in a question."""
    counted = without_digits(old) == without_digits(new) and not re.search(r"[?？$€£¥￥₹元円]", old)
    return counted or ticked(old, new)


def _touch_again(candidate: Candidate, control: Control, old: Survey, new: Survey) -> Candidate | None:
    if control.whole:
        found = _touch_again(candidate, control.whole, old, new)
        return candidate if found and found.point == candidate.point else None
    was = next((element for element in old.elements if element.control == control), None)
    if was is None:  # A control that seems covered, or one of the paper's nodes that is no control to us.
        return candidate if _unchanged(old, new) else None
    alike = [e for e in new.elements if _in_place(control, e.control) and _same_element(was, e)]
    now = max(alike, key=lambda element: (element.key == was.key, element.control == control), default=None)
    if now is None:
        return None
    if _ANSWER.fullmatch(control.name):  # The page's first words, and those nearest to it, must stay too.
        before = [*_plain_words(old)[:1], control.context]
        if not _pairwise(_same_text, before, [*_plain_words(new)[:1], now.control.context]):
            return None
    if candidate.kind == "enter":
        return replace(candidate, control=now.control) if now.control.focused == control.focused else None
    point = candidate.point
    if _blocked(now, point, new) and not _blocked(was, point, old):
        point = None if candidate.kind == "set" or candidate.end else now.point
    elif now.box.node.touch and point == was.point:
        point = now.point
    return replace(candidate, point=point, control=now.control) if point else None


def _in_place(a: Control, b: Control) -> bool:
    """Words that tick may change their width."""
    level = a.bounds.top == b.bounds.top and b.bounds.holds(a.bounds.centre)
    wavers = a.pixels == "text" and b.bounds.holds(a.bounds.centre)  # So does a box that OCR gives.
    return a.bounds == b.bounds or wavers or (level and a.name != b.name)


def _same_element(was: Element, now: Element) -> bool:
    a, b = was.control, now.control
    return (
        (a.role, a.resource_id) == (b.role, b.resource_id)
        and (a.value == b.value or a.role == "slider")
        and {*states(a), "focused"} == {*states(b), "focused"}
        and ticked(a.name, b.name)
        and ticked(a.detail, b.detail)
        and _same_row(was, now)
    )


def _same_row(was: Element, now: Element) -> bool:
    """Twins and the parts of a list's rows act on whatever their row now shows."""
    twin = bool(was.control.position or now.control.position)
    if not was.row:
        return not twin or bool(was.control.detail) or _same_text(was.control.context, now.control.context)
    listed = was.box.scroller is not None
    return not (twin or listed) or _pairwise(ticked, sorted(was.row), sorted(now.row))


def _blocked(element: Element, point: Point | None, seen: Survey) -> bool:
    if point is None or element.box.node.touch or element.box.widget == "wheel":
        return element.point is None
    return seen.layout.obstacle(element.box, point) is not None


def _unchanged(old: Survey, new: Survey) -> bool:
    before, after = ([(e.key, e.control.bounds, states(e.control)) for e in s.elements] for s in (old, new))
    return before == after and old.keyboard == new.keyboard


def _scroll_again(candidate: Candidate, old: Survey, new: Survey) -> Candidate | None:
    def matching(seen: Survey) -> list[Scroll]:
        bounds = candidate.control and candidate.control.bounds
        return [s for s, _ in seen.scrolls if s.direction == candidate.direction and s.box.rect == bounds]

    was, now = matching(old), matching(new)
    if not was:
        return candidate if old.keyboard == new.keyboard else None
    if not now:
        return None
    moved = (was[0].start, was[0].end) != (now[0].start, now[0].end)
    return replace(candidate, point=now[0].start, end=now[0].end) if moved else candidate
