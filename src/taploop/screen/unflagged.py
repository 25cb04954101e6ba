"""Words and icons that declare no tap. Some take one all the same, so the likeliest few are offered."""

import re
from collections import Counter

from taploop.screen.elements import Element
from taploop.screen.layout import PANEL, Layout
from taploop.screen.text import id_name

SHARE = 0.4
"""How many to offer for each control that declares a tap."""
SPARSE = 8
"""A screen that declares fewer taps than this is topped up to it: its app may declare none at all."""

_USABLE_ID = re.compile(
    r"btn|button|link|tab(?!l)|action(?!_bar)|menu|close|back(?!g)|more|search|skip", re.I
)
_HEADING_ID = re.compile(r"title|header|heading|message|empty|placeholder", re.I)


def with_likely_taps(elements: list[Element], layout: Layout) -> list[Element]:
    """Give those few a point, and drop the wordless icons that got none."""
    declared = sum(element.point is not None and element.box.takes_touch for element in elements)
    inferred = sum(element.point is not None for element in elements) - declared
    allowance = max(int(declared * SHARE), SPARSE - declared, 2) - inferred
    plain = [element for element in elements if not element.tappable and element.role in ("text", "image")]
    uses = Counter(element.name for element in plain)
    odds = {e: odds_of(e, layout) + 2 * (declared == 0) - (uses[e.name] > 2) for e in plain}
    for element in sorted(plain, key=lambda element: -odds[element])[: max(0, allowance)]:
        if odds[element] > 0:
            element.point = layout.reach_plain(element.box)
    return [e for e in elements if e.point or not (e.role == "image" and e.guessed)]


def odds_of(element: Element, layout: Layout) -> int:
    """Above 0 if it is likely to take a tap."""
    box, node = element.box, element.box.node
    behind_dialog = layout.dialog is not None and not layout.dialog.holds(box.rect.centre)
    if box.takes_touch or node.pixels or behind_dialog or layout.share(box.rect) > PANEL:
        return -9
    resource = id_name(node.resource_id)
    usable_id = 3 * bool(_USABLE_ID.search(resource))
    if element.guessed:
        return usable_id + (box.scroller is None) - bool(layout.dialog)
    in_title_bar = bool(node.text) and box.rect.bottom < layout.size[1] * 0.15
    return (
        usable_id
        + 2 * (node.focusable or (not node.text and not box.children))
        + (-1 if node.touch else 2 * box.in_web)  # A browser finds a page's handlers; a web view misses some.
        + (box.scroller is not None and box.rect.width < layout.size[0] * 0.7)
        + (len(element.name) <= 30)
        - 2 * (len(element.name) > 80)
        - (in_title_bar or bool(_HEADING_ID.search(resource)))
        - bool(layout.dialog)
    )
