"""All that can be said of a screen whatever the goal. It is worked out once for each screen."""

from collections import Counter
from dataclasses import dataclass

from taploop.screen.layout import Box, Layout
from taploop.screen.neighbours import name_from_surroundings
from taploop.screen.recent import recent
from taploop.screen.scrolls import Scroll, scrolls_of
from taploop.screen.things import Thing, things_of
from taploop.screen.ticks import has_clock, has_seconds, without_clocks
from taploop.screen.tree import Point, Rect, Screen
from taploop.screen.view import Control
from taploop.screen.words import id_name, id_words, one_line


@dataclass(frozen=True, slots=True)
class Target:
    control: Control
    key: str
    box: Box
    point: Point | None = None
    """Where a touch reaches it. None if it takes none."""
    guessed: bool = False
    """Its name is not on the screen."""
    row: tuple[str, ...] = ()
    """The other words in its row or on its line."""
    timetabled: bool = False
    """A time in it is content, such as one alarm's of several, and not a clock."""


@dataclass(frozen=True, slots=True)
class Survey:
    screen: Screen
    layout: Layout
    targets: tuple[Target, ...]
    """In reading order."""
    scrolls: tuple[tuple[Scroll, Target], ...]

    @property
    def keyboard(self) -> Rect | None:
        return self.layout.stack.keyboard

    @property
    def dialog(self) -> Rect | None:
        return self.layout.dialog


@recent
def survey(screen: Screen) -> Survey:
    layout = Layout(Screen(screen.size, ()) if screen.unreadable else screen)
    things = name_from_surroundings(things_of(layout), layout)
    keys: Counter[str] = Counter()
    timetabled = _timetabled(things)
    targets = tuple(_target(thing, keys, timetabled=thing in timetabled) for thing in things)
    scrolls = scrolls_of(layout)
    lists = {box: _list(box, targets, keys) for box in dict.fromkeys(scroll.box for scroll in scrolls)}
    return Survey(screen, layout, targets, tuple((scroll, lists[scroll.box]) for scroll in scrolls))


def _timetabled(things: list[Thing]) -> set[Thing]:
    listed = ((thing, " ".join((thing.name, *thing.details))) for thing in things if thing.box.scroller)
    timed = [thing for thing, words in listed if has_clock(words) and not has_seconds(words)]
    times = Counter(thing.box.scroller for thing in timed)
    return {thing for thing in timed if times[thing.box.scroller] > 1}


def _target(thing: Thing, keys: Counter[str], *, timetabled: bool) -> Target:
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
        site=node.site,
    )
    icon_in_list = thing.box.scroller is not None and not thing.written and thing.role == "button"
    known_by_row = thing.role != "field" and (bool(thing.position) or icon_in_list)
    # A tab is known by a selection, and a field's placeholder goes once text is typed. Both change.
    role = "button" if thing.role == "tab" else thing.role
    name = "" if role == "field" and node.resource_id else thing.name[:80]
    mark = next((word for word in thing.row if not word.isdecimal()), "")[:80] if known_by_row else ""
    key = f"{role}|{id_name(node.resource_id)}|{name if timetabled else without_clocks(name)}|{mark}"
    key = _numbered(key, keys)
    return Target(control, key, thing.box, thing.point, thing.guessed, tuple(thing.row), timetabled)


def _numbered(key: str, keys: Counter[str]) -> str:
    """Twins that their rows do not tell apart are known by their order."""
    keys[key] += 1
    return f"{keys[key]}|{key}"


def _list(box: Box, targets: tuple[Target, ...], keys: Counter[str]) -> Target:
    """A scrolling container as a control. Its context is the first words in it."""
    inside = (target.control for target in targets if target.box.within(box) and not target.guessed)
    first = next(filter(None, (control.name for control in inside)), "")
    node = box.node
    own = next((target.control.value for target in targets if target.box is box), None)
    name = one_line(node.description) or id_words(node.resource_id)
    context = one_line(own or first)
    control = Control("list", box.rect, name, context=context, resource_id=one_line(node.resource_id))
    return Target(control, _numbered(f"list|{id_name(node.resource_id)}|{box.widget}", keys), box)
