"""All that can be said of a screen whatever the goal. It is worked out once for each screen."""

from collections import Counter, deque
from dataclasses import dataclass

from taploop.screen.layout import Box, Layout
from taploop.screen.neighbours import name_from_surroundings
from taploop.screen.scrolls import Scroll, scrolls_of
from taploop.screen.things import PANEL, Thing, things_of
from taploop.screen.ticks import without_clocks
from taploop.screen.tree import Point, Rect, Screen
from taploop.screen.view import Control
from taploop.screen.words import id_name, id_words, one_line

_DIALOG_IDS = frozenset({"parentPanel", "alertTitle", "design_bottom_sheet"})


@dataclass(frozen=True, slots=True)
class Target:
    control: Control
    key: str
    box: Box
    point: Point | None
    """Where a touch reaches it. None if it takes none."""
    guessed: bool = False
    """Its name is not on the screen."""


@dataclass(frozen=True, slots=True)
class Survey:
    screen: Screen
    layout: Layout
    targets: tuple[Target, ...]
    """In reading order."""
    scrolls: tuple[tuple[Scroll, Target], ...]
    dialog: Rect | None

    @property
    def keyboard(self) -> Rect | None:
        return self.layout.stack.keyboard


_recent: deque[Survey] = deque(maxlen=6)


def survey(screen: Screen) -> Survey:
    for known in tuple(_recent):  # By identity: hashing a tree costs as much as surveying it.
        if known.screen is screen:
            return known
    layout = Layout(Screen(screen.size, ()) if screen.unreadable else screen)
    things = name_from_surroundings(things_of(layout), layout)
    _open_up_plain_words(things, layout)
    keys: Counter[str] = Counter()
    targets = tuple(_target(thing, keys) for thing in things)
    scrolls = scrolls_of(layout)
    lists = {box: _list(box, targets, keys) for box in dict.fromkeys(scroll.box for scroll in scrolls)}
    found = Survey(screen, layout, targets, tuple((s, lists[s.box]) for s in scrolls), _dialog(layout))
    _recent.appendleft(found)
    return found


def _open_up_plain_words(things: list[Thing], layout: Layout) -> None:
    """Offer the likeliest few of the words and pictures that declare no tap, since some take one."""
    plain = [thing for thing in things if not thing.tappable and thing.role in ("text", "image")]
    odds = {thing: _odds(thing, layout) for thing in plain}
    declared = sum(thing.point is not None for thing in things)
    allowance = max(declared // 3, 2) if declared > 1 else 12
    for thing in sorted(plain, key=lambda thing: -odds[thing])[:allowance]:
        if odds[thing] > 0 or declared <= 1:
            thing.point = layout.reach(thing.box)


def _odds(thing: Thing, layout: Layout) -> int:
    box, node = thing.box, thing.box.node
    if layout.share(box.rect) > PANEL or box.takes_touch:
        return -9
    title = box.rect.bottom < layout.size[1] * 0.15 and thing.role == "text" and bool(node.text)
    hinted = any(
        word in node.resource_id.lower() for word in ("btn", "button", "link", "tab", "action", "menu")
    )
    return (
        1
        + 3 * hinted
        + 2 * (node.focusable or not node.text)
        + (box.in_web or box.scroller is not None)
        + (len(thing.name) <= 20)
        - 2 * (len(thing.name) > 50)
        - 2 * (title or "title" in node.resource_id.lower())
    )


def _target(thing: Thing, keys: Counter[str]) -> Target:
    node = thing.box.node
    control = Control(
        role=thing.role,
        bounds=thing.box.rect,
        name=thing.name,
        detail=", ".join(thing.details),
        context=thing.context,
        position=thing.position,
        resource_id=one_line(node.resource_id),
        value=thing.value,
        checked=thing.checked,
        selected=thing.selected,
        enabled=node.enabled,
        focused=node.focused and thing.role == "field",
        password=node.password,
    )
    return Target(control, _key(control, keys), thing.box, thing.point, thing.guessed)


def _key(control: Control, keys: Counter[str]) -> str:
    """Twins are told apart by their rows, and only then by their order."""
    role = (
        "button" if control.role == "tab" else control.role
    )  # A tab is known by a selection, which changes.
    resource = id_name(control.resource_id)
    name = "" if role == "field" and resource else control.name  # A placeholder goes once text is typed.
    row = control.context.partition(", ")[0] if control.position and role != "field" else ""
    key = without_clocks("|".join((role, resource, name[:80], row)))
    keys[key] += 1
    return key if keys[key] == 1 else f"{key}#{keys[key]}"


def _list(box: Box, targets: tuple[Target, ...], keys: Counter[str]) -> Target:
    """A scrolling container as a control. Its context is the first words in it."""
    inside = (target.control for target in targets if target.box.within(box))
    first = next((control.value or control.name for control in inside if control.name or control.value), "")
    name = one_line(box.node.description) or id_words(box.node.resource_id)
    bare = Control("list", box.rect, resource_id=one_line(box.node.resource_id))
    control = Control("list", box.rect, name, context=one_line(first), resource_id=bare.resource_id)
    return Target(control, _key(bare, keys), box, None)


def _dialog(layout: Layout) -> Rect | None:
    marked = (
        box.rect
        for box in layout.boxes
        if box.widget == "dialog" or box.node.resource_id.rpartition("/")[2] in _DIALOG_IDS
    )
    return layout.stack.dialog or next(marked, None)
