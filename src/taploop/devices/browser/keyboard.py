"""The keyboard that a page which imitates a phone draws for itself."""

import re
from dataclasses import replace
from string import ascii_lowercase

from taploop.screen.tree import Node, Point

_HIDE = re.compile(r"hide|dismiss|collapse|(chevron|arrow)[-_ ]?down|收起|隐藏", re.IGNORECASE)


def split_keyboard(root: Node) -> tuple[Node, Node | None]:
    """The page without its keyboard, and the keyboard.

    The keys stay in the page if it has no real field, for then they are the only way to type.
    """
    if not any(node.editable for node in root.walk()):
        return root, None
    keyboard = _keyboard_in(root, below=root.bounds.height * 2 // 5)
    return (_without(root, keyboard), keyboard) if keyboard else (root, None)


def hide_key(keyboard: Node) -> Point | None:
    keys = (node for node in keyboard.walk() if node.clickable)
    return next(
        (
            key.touch
            for key in keys
            if any(_HIDE.search(f"{part.description} {part.resource_id}") for part in key.walk())
        ),
        None,
    )


def _keyboard_in(node: Node, below: int) -> Node | None:
    """The outermost group low on the screen that holds the letters, in a keyboard's order, and no field."""
    letters = "".join(part.text.lower() for part in node.walk() if len(part.text) == 1)
    if not set(letters) >= set(ascii_lowercase) or "ert" not in letters:
        return None
    if node.bounds.top >= below and not any(part.editable for part in node.walk()):
        return node
    return next(filter(None, (_keyboard_in(child, below) for child in node.children)), None)


def _without(node: Node, unwanted: Node) -> Node:
    return replace(node, children=tuple(_without(c, unwanted) for c in node.children if c is not unwanted))
