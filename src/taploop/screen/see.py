"""A screen as the chooser sees it: its text, and every action that is possible on it now."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from taploop.screen.elements import Element
from taploop.screen.labels import EXTRA, screen_text, title
from taploop.screen.named import named_taps
from taploop.screen.recent import recent
from taploop.screen.scrolls import Scroll
from taploop.screen.setters import picker_settings, slider_settings
from taploop.screen.survey import Survey, survey
from taploop.screen.text import one_line, printable, quoted, shortened
from taploop.screen.tree import Direction, Point, Screen
from taploop.screen.view import Candidate, Control, Kind, Offer, View

MAX_HOLDS = 24
"""When more controls than this declare a long press, they are offered only to a goal that speaks of one."""
_TOUCHES: tuple[tuple[Kind, str], ...] = (("tap", "Tap"), ("long_press", "Long press"))


@recent
def see(screen: Screen, offer: Offer = Offer()) -> View:  # noqa: B008
    seen = survey(screen)
    scrolls = [(s, pane) for s, pane in seen.scrolls if scroll_key(pane.key, s.direction) not in offer.ends]
    usable, taps = _usable(seen), _taps(seen)
    touches = _TOUCHES[: 1 + offer.holds]
    named = (element for element in named_taps(seen, offer) if element.point)
    others = (
        *(_on(e, kind, f"{verb} {title(e, screen.size)}", e.point) for e in named for kind, verb in touches),
        *_holds(usable, seen, asked=offer.holds),
        *_entries(usable, seen, offer),
        *_scrolls(scrolls, seen),
        *global_actions(seen, offer),
    )
    controls = tuple(element.control for element in seen.elements)
    text = screen_text(seen, scrolls)
    return View(text, taps + numbered(others, len(taps) + 1), controls, screen, offer=offer)


def tree_only(view: View) -> View:
    """Without what a screenshot has added."""
    return see(view.screen.bare, view.offer) if view.screen.bare and view.offer else view


def numbered(candidates: Iterable[Candidate], first: int = 1) -> tuple[Candidate, ...]:
    return tuple(replace(each, id=f"c{number}") for number, each in enumerate(candidates, first))


def scroll_key(key: str, direction: Direction) -> str:
    return f"scroll|{key}|{direction}"


def action_on(
    control: Control, key: str, kind: Kind, label: str, point: Point | None, text: str | None = None
) -> Candidate:
    key = f"{kind}|{key}" if text is None else f"{kind}|{key}|{text}"
    return Candidate("", kind, label, point, text, control=control, key=key)


def shown(text: str) -> str:
    """A text to enter, as a label quotes it. Both ends stay, so that similar texts differ."""
    text = printable(text)
    return quoted(text if len(text) <= 60 else f"{text[:40]}…{text[-19:]}")


def global_actions(seen: Survey, offer: Offer) -> Iterator[Candidate]:
    fields = [element for element in seen.elements if element.control.role == "field"]
    # Where the tree never reports focus, a keyboard and a lone field tell the same.
    focused = [field for field in fields if field.control.focused] or (fields if seen.keyboard else [])
    if len(focused) == 1:
        label = f"Press Enter in {title(focused[0], seen.screen.size, brief=True)}"
        yield _on(focused[0], "enter", label, None)
    elif focused or seen.keyboard:
        yield Candidate("", "enter", "Press Enter", key="enter")
    if seen.keyboard:
        yield Candidate("", "hide_keyboard", "Hide the keyboard", key="hide_keyboard")
    for app in dict.fromkeys(offer.apps):
        label, key = f"Open app {one_line(app.name)}", f"open_app|{app.name}|{app.id}"
        yield Candidate("", "open_app", label, text=app.name, app=app.id, key=key)
    yield Candidate("", "back", "Go back", key="back")
    yield Candidate("", "home", "Go to the home screen", key="home")
    yield Candidate("", "wait", "Wait", key="wait")


def _usable(seen: Survey) -> list[Element]:
    return [element for element in seen.elements if element.point and element.control.enabled]


@recent
def _taps(seen: Survey) -> tuple[Candidate, ...]:
    """They are the same for every goal, and come first."""
    return numbered(
        _on(element, "tap", f"Tap {title(element, seen.screen.size)}", element.point)
        for element in _usable(seen)
        if element.control.role != "slider" and element.box.widget != "wheel"
    )


def _holds(usable: list[Element], seen: Survey, *, asked: bool) -> Iterator[Candidate]:
    if asked:
        held = [element for element in usable if element.control.role not in ("slider", "picker")]
    else:  # Fields declare one for their text menu, and toolbar icons for a tooltip.
        declared = [element for element in usable if element.box.node.long_clickable]
        held = [e for e in declared if e.control.role not in ("field", "picker") and not _has_tooltip(e)]
        if len(held) > MAX_HOLDS:
            held = [element for element in held if not element.box.node.clickable]
    for element in held:
        label = f"Long press {title(element, seen.screen.size, brief=True)}"
        yield _on(element, "long_press", label, element.point)


def _has_tooltip(element: Element) -> bool:
    box, node = element.box, element.box.node
    in_toolbar = not box.children and (box.scroller is None or box.scroller.widget == "scroll")
    return in_toolbar and node.clickable and bool(node.description) and not node.text


def _entries(usable: list[Element], seen: Survey, offer: Offer) -> Iterator[Candidate]:
    """Typing into fields, and setting sliders and pickers."""
    size, texts = seen.screen.size, tuple(dict.fromkeys(offer.texts))
    many = sum(element.control.role == "slider" for element in usable) > 2
    for element in usable:
        role, box = element.control.role, element.box
        if role not in ("field", "slider", "picker"):
            continue
        name = title(element, size, brief=True)
        if role == "field":
            for text in texts:
                label = f"Type {shown(text)} into {name}" if text else f"Clear {name}"
                yield _on(element, "type", label, element.point, text)
        elif role == "slider":
            for text, point in slider_settings(element, texts, size, few=many):
                if box.node.touch or not seen.layout.obstacle(box, point):
                    yield _on(element, "set", f"Set {name} to {one_line(text)}", point, text)
        elif box.node.options or box.widget == "wheel":
            for text in picker_settings(element, texts, offer.wording):
                yield _on(element, "set", f"Set {name} to {shown(text)}", element.point, text)


def _scrolls(scrolls: list[tuple[Scroll, Element]], seen: Survey) -> Iterator[Candidate]:
    ways: Counter[str] = Counter()
    for scroll, element in scrolls:  # The largest comes first, and needs no name.
        control, label = element.control, f"Scroll {scroll.direction}"
        ways[scroll.direction] += 1
        small = seen.layout.share(control.bounds) < 0.2 and bool(control.context)
        if ways[scroll.direction] > 1 or small or scroll.box.widget == "wheel":
            what = "picker" if scroll.box.widget == "wheel" else "list"
            at = f"with {shortened(control.context, EXTRA)}" if control.context else ways[scroll.direction]
            label += f" in the {what} {at}"
        action, key = _on(element, "scroll", label, scroll.start), scroll_key(element.key, scroll.direction)
        yield replace(action, direction=scroll.direction, end=scroll.end, key=key)


def _on(element: Element, kind: Kind, label: str, point: Point | None, text: str | None = None) -> Candidate:
    return action_on(element.control, element.key, kind, label, point, text)
