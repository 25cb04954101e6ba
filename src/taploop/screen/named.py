"""Taps that are offered only to a step that names their words."""

from collections.abc import Iterator
from dataclasses import replace

from taploop.screen.elements import Element
from taploop.screen.survey import Survey, control_of
from taploop.screen.text import lines, one_line
from taploop.screen.unflagged import odds_of
from taploop.screen.view import Offer


def named_taps(seen: Survey, offer: Offer) -> Iterator[Element]:
    """Copies of elements, each with a point. A name that a control in view bears needs none."""
    layout, wanted = seen.layout, set(map(letters, offer.names))
    bearers = [element for element in seen.elements if wanted and letters(element.name) in wanted]
    if offer.texts:  # Some apps enable a field when it is touched.
        yield from (e for e in bearers if e.role == "field" and not e.control.enabled)
    if not (wanted := wanted - {letters(element.name) for element in bearers if element.tappable}):
        return
    # Not a text that may be misread, nor its twin, nor the twin of a line that only seems to wrap.
    wrapped = (e.box.node.text for e in seen.elements if e.pixels and "\n" in e.box.node.text)
    unsure = {letters(e.name) for e in bearers if e.pixels == "unsure"}
    unsure |= {letters(line) for text in wrapped for line in lines(text)}
    for element in bearers:
        box = element.box
        plain = not (element.point or box.takes_touch or element.guessed or letters(element.name) in unsure)
        if plain and letters(element.name) in wanted and not any(_heads(element, e) for e in seen.elements):
            # A browser finds nearly all of a page's handlers.
            spare = not box.node.pixels and (bool(box.node.touch) or odds_of(element, layout) <= 0)
            control = replace(element.control, spare=spare)
            yield replace(element, point=layout.reach_plain(box), control=control)
    for element in seen.elements:
        if element.point and element.control.enabled and element.role in ("button", "tab"):
            yield from _parts(element, wanted, seen)
    for element in seen.doubted:
        if element.box.node.enabled and letters(element.name) in wanted:
            control = replace(control_of(element), spare=True)
            point, key = layout.reach_through(element.box), f"doubted|{element.box.index}|{element.name}"
            yield replace(element, point=point, control=control, key=key)


def _heads(words: Element, tile: Element) -> bool:
    """Whether they are the caption of a wordless control as wide as they are, which takes the tap."""
    a, b = words.box.rect, tile.box.rect
    return tile.tappable and tile.guessed and (a.left, a.right, a.bottom) == (b.left, b.right, b.top)


def _parts(element: Element, wanted: set[str], seen: Survey) -> Iterator[Element]:
    """Texts that look alike may each be a control. Any other is a second line."""
    whole = element.control
    for box in element.members:
        name = one_line(box.node.words)
        if box.has_words and wanted & {letters(name), letters(name.partition(" (")[0] or name)}:
            others = ", ".join(word for word in (element.name, *element.details) if word != name)
            part = replace(whole, name=name, detail=others, bounds=box.rect, path=box.path, whole=whole)
            part = replace(part, pixels=box.node.pixels)
            part = replace(part, merged=False) if whole.merged else replace(part, role="text", spare=True)
            yield replace(element, point=seen.layout.reach(box), control=part, key=f"{element.key}|{name}")
            return


def letters(name: str) -> str:
    """Looser than any match of names, which has the last word."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()
