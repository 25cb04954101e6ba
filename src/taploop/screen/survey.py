"""All that can be said of a screen whatever the goal. It is worked out once for each screen."""

from collections import Counter
from dataclasses import dataclass

from taploop.screen.elements import Element, elements_of
from taploop.screen.layout import Box, Layout
from taploop.screen.neighbours import name_from_surroundings
from taploop.screen.recent import recent
from taploop.screen.scrolls import Scroll, scrolls_of
from taploop.screen.text import id_name, id_words, lines, one_line
from taploop.screen.ticks import has_clock, has_seconds, without_clocks
from taploop.screen.tree import NO_MARKUP, Markup, Rect, Screen
from taploop.screen.view import Control, View


@dataclass(frozen=True, slots=True)
class Survey:
    screen: Screen
    layout: Layout
    elements: tuple[Element, ...]
    """In reading order."""
    scrolls: tuple[tuple[Scroll, Element], ...]
    keyboard: Rect | None
    dialog: Rect | None
    doubted: tuple[Element, ...]
    """Controls that are left out as covered."""


@recent
def survey(screen: Screen) -> Survey:
    layout = Layout(Screen(screen.size, ()) if screen.unreadable else screen)
    shown, doubted = elements_of(layout)
    elements = tuple(name_from_surroundings(shown, layout, dict(screen.icons)))
    timed = [element for element in elements if element.box.scroller and _has_time(element)]
    times = Counter(element.box.scroller for element in timed)
    for element in timed:
        element.lists_time = times[element.box.scroller] > 1
    keys: Counter[str] = Counter()
    for element in elements:
        if (markup := element.box.node.markup) and (cells := lines(markup.cells)) and element.tappable:
            element.row, element.context = [*cells, *element.row], ", ".join([*cells, *element.row][:5])
        element.control, element.key = control_of(element), _numbered(_key(element), keys)
    found = scrolls_of(layout)
    lists = {box: _list(box, elements, keys) for box in dict.fromkeys(scroll.box for scroll in found)}
    scrolls = tuple((scroll, lists[scroll.box]) for scroll in found)
    return Survey(screen, layout, elements, scrolls, layout.stack.keyboard, layout.dialog, doubted)


def _has_time(element: Element) -> bool:
    words = " ".join((element.name, *element.details))
    return has_clock(words) and not has_seconds(words)


def page_is_hidden(view: View) -> bool:
    """Whether a dialog is all that can be read."""
    box, named = survey(view.screen).dialog, (c for c in view.controls if c.name and not c.guessed)
    return box is not None and all(box.holds(control.bounds.centre) for control in named)


def control_of(element: Element) -> Control:
    node = element.box.node
    return Control(
        role=element.role,
        bounds=element.box.rect,
        name=element.name,
        detail=", ".join(element.details),
        context=element.context,
        position=element.position,
        resource_id=one_line(node.resource_id),
        value=element.value,
        checked=element.checked,
        selected=element.selected,
        enabled=node.enabled,
        focused=node.focused and element.role == "field",
        password=node.password,
        site=node.site,
        guessed=element.guessed,
        pixels=element.pixels,
        merged=element.merged,
        markup=node.markup or (Markup(placeholder=one_line(node.hint)) if node.hint else NO_MARKUP),
        path=element.box.path,
        item=element.box.item,
    )


def _key(element: Element) -> str:
    resource_id = element.box.node.resource_id
    icon_in_list = element.box.scroller is not None and not element.written and element.role == "button"
    known_by_row = element.role != "field" and (bool(element.position) or icon_in_list)
    # A tab is known by a selection, and a field's placeholder goes once text is typed. Both change.
    role = "button" if element.role == "tab" else element.role
    name = "" if role == "field" and resource_id else element.name[:80]
    mark = next((word for word in element.row if not word.isdecimal()), "")[:80] if known_by_row else ""
    name = name if element.lists_time else without_clocks(name)
    return f"{role}|{id_name(resource_id)}|{name}|{mark}"


def _numbered(key: str, keys: Counter[str]) -> str:
    """Twins that their rows do not tell apart are known by their order."""
    keys[key] += 1
    return f"{keys[key]}|{key}"


def _list(box: Box, elements: tuple[Element, ...], keys: Counter[str]) -> Element:
    """A scrolling container as a control. Its context is the first words in it."""
    inside = (element.control for element in elements if element.box.within(box) and not element.guessed)
    first = next(filter(None, (control.name for control in inside)), "")
    node = box.node
    own = next((element.control.value for element in elements if element.box is box), None)
    name = one_line(node.description) or id_words(node.resource_id)
    context = one_line(own or first)
    found = Element(box, key=_numbered(f"list|{id_name(node.resource_id)}|{box.widget}", keys))
    found.control = Control("list", box.rect, name, context=context, resource_id=one_line(node.resource_id))
    return found
