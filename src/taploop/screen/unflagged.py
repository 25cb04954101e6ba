"""Words and icons that declare no tap. Some take one all the same, so the likeliest few are offered."""

import re
from collections import Counter

from taploop.screen.layout import PANEL, Layout
from taploop.screen.things import Thing
from taploop.screen.words import id_name

SHARE = 0.4
"""How many to offer for each control that declares a tap."""
SPARSE = 8
"""A screen that declares fewer taps than this is topped up to it: its app may declare none at all."""

_USABLE_ID = re.compile(
    r"btn|button|link|tab(?!l)|action(?!_bar)|menu|close|back(?!g)|more|search|skip", re.I
)
_HEADING_ID = re.compile(r"title|header|heading|message|empty|placeholder", re.I)


def with_likely_taps(things: list[Thing], layout: Layout) -> list[Thing]:
    """Give those few a point, and drop the wordless icons that got none."""
    declared = sum(thing.point is not None and thing.box.takes_touch for thing in things)
    inferred = sum(thing.point is not None for thing in things) - declared
    allowance = max(int(declared * SHARE), SPARSE - declared, 2) - inferred
    plain = [thing for thing in things if not thing.tappable and thing.role in ("text", "image")]
    uses = Counter(thing.name for thing in plain)
    odds = {thing: _odds(thing, layout) + 2 * (declared == 0) - (uses[thing.name] > 2) for thing in plain}
    for thing in sorted(plain, key=lambda thing: -odds[thing])[: max(0, allowance)]:
        if odds[thing] > 0:
            thing.point = layout.reach_plain(thing.box)
    return [thing for thing in things if thing.point or not (thing.role == "image" and thing.guessed)]


def _odds(thing: Thing, layout: Layout) -> int:
    box, node = thing.box, thing.box.node
    behind_dialog = layout.dialog is not None and not layout.dialog.holds(box.rect.centre)
    if box.takes_touch or behind_dialog or layout.share(box.rect) > PANEL:
        return -9
    resource = id_name(node.resource_id)
    usable_id = 3 * bool(_USABLE_ID.search(resource))
    if thing.guessed:
        return usable_id + (box.scroller is None) - bool(layout.dialog)
    in_title_bar = bool(node.text) and box.rect.bottom < layout.size[1] * 0.15
    return (
        usable_id
        + 2 * (node.focusable or (not node.text and not box.children))
        + (-1 if node.touch else 2 * box.in_web)  # A browser finds a page's handlers; a web view misses some.
        + (box.scroller is not None and box.rect.width < layout.size[0] * 0.7)
        + (len(thing.name) <= 30)
        - 2 * (len(thing.name) > 80)
        - (in_title_bar or bool(_HEADING_ID.search(resource)))
        - bool(layout.dialog)
    )
