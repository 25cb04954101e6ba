"""A screen with each secret's name in place of its value, however the value is divided among nodes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import is_
from string import ascii_lowercase
from unicodedata import normalize

from taploop.core.redaction import SHORT_CODE, SHORTEST_PART, escaped, is_remnant, scattered
from taploop.core.secrets import Secrets
from taploop.core.steps import map_text
from taploop.screen.tree import NO_MARKUP, Node, Screen

Piece = tuple[int, str]
"""A text, after the `id` of the node that has it. The screen's own texts have 0."""
Span = tuple[Piece, int, int]

_IN_ORDER = " ".join(
    ("01234567890", "7894561230", "".join(map(str, range(61))), ascii_lowercase, "qwertyuiopasdfghjklzxcvbnm")
)
"""What keypads, calendars and indexes spell out."""


def mask_screen(screen: Screen, secrets: Secrets) -> Screen:
    """The same object if it shows no secret."""
    if not secrets.names:
        return screen
    parts: defaultdict[Piece, dict[int, str]] = defaultdict(dict)
    lanes = _lanes(screen)
    for name, value in secrets.values.items():
        for piece, start, end in _divided(value, screen, lanes):
            parts[piece] |= dict.fromkeys(range(start, end), name)

    def mask(owner: int, text: str) -> str:
        if names := parts.get((owner, text)):
            starts = {at: f"${{{name}}}" for at, name in names.items() if names.get(at - 1) != name}
            text = "".join(starts.get(at, "") if at in names else each for at, each in enumerate(text))
        return secrets.mask(text)

    # A column's header, a row's description and the like repeat the text of other nodes.
    copies = {text: mask(owner, text) for owner, text in parts if len(text) >= SHORTEST_PART}

    def copy(text: str) -> str:
        return copies.get(text) or secrets.mask(text)

    def mask_node(node: Node) -> Node:
        said = _texts(node)
        masked = [mask(id(node), text) if (id(node), text) in parts else copy(text) for text in said]
        if node.editable and masked[0] == node.text != node.hint:
            remnants = (name for name, value in secrets.values.items() if is_remnant(node.text, value))
            masked[0] = next((f"part of ${{{name}}}" for name in remnants), node.text)
        children = tuple(map(mask_node, node.children))
        markup = node.markup if node.markup is NO_MARKUP else map_text(node.markup, copy)
        if (tuple(masked), markup) == (said, node.markup) and all(map(is_, children, node.children)):
            return node
        text, description, hint, resource_id, *options = masked
        node = replace(node, text=text, description=description, hint=hint, resource_id=resource_id)
        node = replace(node, options=tuple(options), children=children)
        if markup and (markup.lead or markup.struck):  # Each is a part of the words, and may be the secret's.
            words = " ".join(part.text for part in node.walk())
            lead, struck = (each if each in words else "" for each in (markup.lead, markup.struck))
            markup = replace(markup, lead=lead, struck=struck)
        return replace(node, markup=markup)

    windows = tuple(replace(window, root=mask_node(window.root)) for window in screen.windows)
    unchanged = all(new.root is old.root for new, old in zip(windows, screen.windows, strict=True))
    url, title, *downloads = texts = [mask(0, text) for text in _own_texts(screen)]
    if unchanged and texts == _own_texts(screen):
        return screen
    return replace(screen, windows=windows, url=url, title=title, downloads=tuple(downloads))


def _texts(node: Node) -> tuple[str, ...]:
    return node.text, node.description, node.hint, node.resource_id, *node.options


def _own_texts(screen: Screen) -> list[str]:
    return [screen.url, screen.title, *screen.downloads]


def _lanes(screen: Screen) -> list[list[Piece]]:
    """Each order in which texts may be read one after another. The first has them all."""
    nodes = screen.nodes()
    rows: defaultdict[tuple[int, int, str], list[Node]] = defaultdict(list)
    for node in nodes:
        rows[node.bounds.top, node.bounds.bottom, node.class_name].append(node)
    own = [(0, text) for text in _own_texts(screen)]
    by_place = sorted(nodes, key=lambda node: (node.bounds.top, node.bounds.left))
    lanes = [
        own + [(id(node), text) for node in nodes for text in _texts(node)],
        own + [(id(node), node.words) for node in nodes],
        *([(id(node), _texts(node)[which]) for node in nodes] for which in range(3)),
        [(id(node), text) for node in nodes for text in (node.text, *node.options)],
        *([(id(node), node.words) for node in each] for each in (by_place, *rows.values()) if len(each) > 1),
    ]
    return [[piece for piece in lane if piece[1]] for lane in lanes]


def _divided(value: str, screen: Screen, lanes: list[list[Piece]]) -> Iterator[Span]:
    """Where the parts of a value are, for those that no one text holds whole."""
    for lane in (lane for lane in lanes if len(lane) > 1):
        yield from _across(lane, _folded(value, True), True)
        for form in escaped(value):
            yield from _across(lane, _folded(form, False), False)
    loose = [piece for piece in lanes[0] if value not in piece[1]]
    for part in scattered(value, "\0".join(text for _, text in loose)):
        yield from (
            (each, *found.span()) for each in loose for found in re.finditer(re.escape(part), each[1])
        )
    for area in (node for node in screen.nodes() if node.scrollable):
        yield from _at_edges([(id(node), node.words) for node in area.walk() if node.words], value)


def _across(lane: Sequence[Piece], wanted: str, letters: bool) -> Iterator[Span]:
    texts = [_folded(text, letters) for _, text in lane]
    joined, start = "".join(texts), -1
    while len(wanted) > 1 + letters and (start := joined.find(wanted, start + 1)) >= 0:
        end = start + len(wanted)
        spans = list(_spans(lane, start, end, letters))
        if len(spans) < 2:
            continue
        if len(wanted) <= SHORT_CODE:  # It turns up by chance among numbers and keys.
            (first, begins, _), (last, _, ends) = spans[0], spans[-1]
            wider = {joined[max(0, start - 1) : end], joined[start : end + 1]} - {wanted}
            in_a_word = first[1][:begins][-1:].isalnum() or last[1][ends:][:1].isalnum()
            if in_a_word or any(each in _IN_ORDER for each in wider):
                continue
        yield from spans


def _at_edges(lane: Sequence[Piece], value: str) -> Iterator[Span]:
    """The start of a value at the end of a scroll area, or its end at the start: the rest is out of view."""
    joined, wanted = "".join(_folded(text, False) for _, text in lane), _folded(value, False)
    for size in range(SHORTEST_PART, min(len(wanted), len(joined) + 1)):
        for start, part in (len(joined) - size, wanted[:size]), (0, wanted[-size:]):
            if joined.startswith(part, start) and not part.isalpha():  # A plain word may be the app's own.
                yield from _spans(lane, start, start + size, False)


def _spans(lane: Sequence[Piece], start: int, end: int, letters: bool) -> Iterator[Span]:
    """From a stretch of the folded and joined texts back to the texts themselves."""
    for piece, (begins, ends) in zip(lane, _extents((text for _, text in lane), letters), strict=True):
        if begins < end and ends > start:
            extents = enumerate(_extents(piece[1], letters))
            inside = [at for at, (a, b) in extents if begins + a < end and begins + b > start]
            yield piece, inside[0], inside[-1] + 1


def _extents(texts: Iterable[str], letters: bool) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate((len(_folded(text, letters)) for text in texts), initial=0))


@lru_cache(maxsize=8192)
def _folded(text: str, letters: bool) -> str:
    """Without case, width and spaces, and with `letters` without punctuation. Characters fold one by one."""
    plain = normalize("NFKD", text).casefold()
    return "".join(filter(str.isalnum, plain) if letters else plain.split())
