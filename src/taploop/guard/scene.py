"""What surrounds an action. It is read from the tree, so every kind of view is judged alike."""

import re
from collections.abc import Iterator
from functools import cached_property
from statistics import median_low

from taploop.language.vocabulary import fold, listed
from taploop.language.words import Words
from taploop.screen.tree import Node, Point, Rect, Screen
from taploop.screen.view import Candidate

_LISTS = ("RecyclerView", "ListView", "GridView")
_TOP_BAR = 0.18
"""The share of the screen's height in which a title lies."""
_DIALOG_TEXTS = 12
_KEY = re.compile(r"([0-9])(?:[ ,\n]+[A-Z+]*)?")
_PHONE_NUMBER = re.compile(r"[+(]*\d(?:[\s().\-\u2010-\u2015]*\d){5,14}")


def words_of(node: Node) -> str:
    return node.text or node.description


def id_words(resource_id: str) -> Words:
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", resource_id.rpartition("/")[2]))


def has_price(words: Words) -> bool:
    return any(map(str.isdigit, words)) and ("$" in words or bool(listed("guard.currencies").first(words)))


def is_phone_number(text: str) -> bool:
    return _PHONE_NUMBER.fullmatch(text.strip("\u202a\u202c\u200e ")) is not None


def side_by_side(a: Rect, b: Rect) -> bool:
    return a.top < b.centre[1] < a.bottom or b.top < a.centre[1] < b.bottom


class Scene:
    def __init__(self, action: Candidate, screen: Screen, point: Point | None):
        self.action, self.screen, self.point = action, screen, point
        self.control = action.control if point == action.point else None
        self.nodes: list[Node] = []
        self._listed: set[int] = set()
        self._scrolling: set[int] = set()
        for window in screen.windows:
            if window.kind == "app" or (
                window.kind == "system" and point and window.root.bounds.holds(point)
            ):
                self._gather(window.root)

    def _gather(self, root: Node) -> None:
        stack = [(root, False, False)]
        while stack:
            node, in_list, scrolls = stack.pop()
            self.nodes.append(node)
            if in_list:
                self._listed.add(id(node))
            if scrolls:
                self._scrolling.add(id(node))
            if node.children:
                page = node.class_name.endswith(("ScrollView", "WebView", "Pager"))
                in_list = in_list or node.class_name.endswith(_LISTS) or (node.scrollable and not page)
                stack += [(child, in_list, scrolls or page) for child in reversed(node.children)]

    @cached_property
    def target(self) -> Node | None:
        """The node that takes the touch, or the field that takes the key."""
        if self.point is None:
            box = self.control.bounds if self.control else None
            return next((f for f in self.fields if f.focused or (box and f.bounds.holds(box.centre))), None)
        under = [node for node in reversed(self.nodes) if node.bounds.holds(self.point)]
        named = [node for node in under if self.control and node.bounds == self.control.bounds]
        usable = [node for node in named or under if node.clickable or node.editable or node.checkable]
        return min(usable or named or under, key=lambda node: node.bounds.area, default=None)

    @cached_property
    def labels(self) -> list[str]:
        """Each thing that the target is called. A row's later lines are content, and left out."""
        labels = [self.control.name] if self.control else []
        if node := self.target:
            inner = [text for text in _inner_words(node) if text]
            if not self.is_row and len(inner) <= 4:
                labels += inner
            elif not words_of(node):
                labels += inner[:1]
            labels += [node.text, node.description]
        return list(dict.fromkeys(filter(None, labels)))

    def in_list(self, node: Node | None) -> bool:
        return id(node) in self._listed

    @cached_property
    def is_row(self) -> bool:
        """An item of a list, whose words may be anyone's."""
        node = self.target
        if node is None:
            return False
        if self.in_list(node) and not node.class_name.endswith("Button"):
            return node.bounds.width > 0.7 * self.screen.size[0] or _lines(node) > 2
        # A page marks no lists: there, rows are the look-alikes that each hold several texts.
        alike = (n for n in self.nodes if n.clickable and n.bounds.width == node.bounds.width)
        return self.on_web and _lines(node) > 1 and sum(_lines(other) > 1 for other in alike) > 2

    @property
    def on_web(self) -> bool:
        return "://" in self.screen.app

    @cached_property
    def toggle(self) -> Node | None:
        """The switch, checkbox or radio button that the touch changes."""
        inside = list(self.target.walk()) if self.target else []
        toggles = [node for node in inside if node.checkable or node.class_name.endswith("Switch")]
        return toggles[0] if len(toggles) == 1 and len(inside) < 16 else None

    @cached_property
    def texts(self) -> list[Node]:
        """What the screen says, apart from its fields, buttons and options."""
        return [
            node
            for node in self.nodes
            if words_of(node) and not (node.editable or node.checkable or node.class_name.endswith("Button"))
        ]

    @cached_property
    def prompt(self) -> list[str]:
        """The text of the dialog that the target answers; empty if there is no dialog."""
        if self.target is None:
            return []
        box = self.target.bounds
        own = {id(node) for node in self.target.walk()}
        above = [
            n for n in self.texts if n.bounds.top < box.top and id(n) not in own and not self._cancels(n)
        ]
        if self.in_window:
            return [words_of(node) for node in above if not self.in_list(node)][:_DIALOG_TEXTS]
        if len(self.texts) <= _DIALOG_TEXTS // 2 or self._has_cancel(box):
            before = {id(node) for node in self.nodes[: self.nodes.index(self.target)]}
            return [words_of(node) for node in above if id(node) in before][-4:]
        return []

    @cached_property
    def in_window(self) -> bool:
        """A dialog, sheet or menu with a window of its own."""
        windows = [window for window in self.screen.windows if window.kind == "app"]
        return (
            bool(windows) and windows[-1].root.bounds.area < 0.8 * self.screen.size[0] * self.screen.size[1]
        )

    @cached_property
    def is_dialog(self) -> bool:
        return self.in_window or (self.target is not None and self._has_cancel(self.target.bounds))

    @cached_property
    def opposes_cancel(self) -> bool:
        """The one other answer beside Cancel is a yes, whatever it is called."""
        if self.target is None or not self.target.clickable or not self._has_cancel(self.target.bounds):
            return False
        answers = [node for node in self._near(self.target.bounds) if node.clickable and not node.checkable]
        refuses = any(listed("guard.refusals").at(fold(label)) for label in self.labels)
        return len(answers) == 2 and not refuses and not any(map(self._cancels, self.target.walk()))

    def _has_cancel(self, box: Rect) -> bool:
        return any(map(self._cancels, self._near(box)))

    def _near(self, box: Rect) -> list[Node]:
        return [node for node in self.nodes if abs(node.bounds.centre[1] - box.centre[1]) < 2.5 * box.height]

    @staticmethod
    def _cancels(node: Node) -> bool:
        return listed("guard.cancels").spans(fold(words_of(node)))

    @cached_property
    def headings(self) -> list[str]:
        """The texts of the top bar. What lies in a list, such as a message, is never one."""
        if self.on_web and (heading := self._section_heading()):
            return [heading]
        limit = _TOP_BAR * self.screen.size[1]
        top = [n for n in self.nodes if n.bounds.centre[1] < limit and not self.in_list(n)]
        top = sorted(
            (n for n in top if not n.editable), key=lambda n: (id(n) in self._scrolling, n.bounds.top)
        )
        return [n.text for n in top if n.text] or [
            n.description for n in top if n.description and not n.clickable and "Image" not in n.class_name
        ]

    def _section_heading(self) -> str:
        """A page's top bar names the site. The first large text in the target's own section says more."""
        sizes = {id(node): _type_size(node) for node in self.texts if node.text}
        if self.target is None or not sizes:
            return ""
        box, large = self.target.bounds, 1.15 * median_low(sizes.values())
        sections = sorted((n for n in self.nodes if n.bounds.holds(box.centre)), key=lambda n: n.bounds.area)
        above = (node for section in sections for node in section.walk() if node.bounds.bottom <= box.top)
        return next((node.text for node in above if sizes.get(id(node), 0) >= large), "")

    @cached_property
    def fields(self) -> list[Node]:
        return [node for node in self.nodes if node.editable]

    @cached_property
    def message_boxes(self) -> list[Node]:
        return [field for field in self.fields if self._takes_messages(field)]

    def _takes_messages(self, field: Node) -> bool:
        if field.password or self.is_for("search_boxes", field):
            return False
        beside = (
            node for node in self.nodes if node is not field and side_by_side(node.bounds, field.bounds)
        )
        return self.is_for("message_boxes", field) or any(
            listed("guard.send_buttons").first(fold(words_of(node))[:3] + id_words(node.resource_id))
            for node in beside
            if node.bounds.left >= field.bounds.centre[0]
        )

    def is_for(self, purpose: str, field: Node) -> bool:
        """A caption, or a hint given as the text, may be anyone's words, so it only adds caution."""
        names = [fold(field.hint), fold(field.description), id_words(field.resource_id)]
        if purpose != "search_boxes":
            names += [fold(self.control.name)] if self.control and field is self.target else []
            names += [fold(field.text)] if not field.hint and len(fold(field.text)) <= 6 else []
        return any(map(listed(f"guard.{purpose}").first, names))

    @cached_property
    def shows_price(self) -> bool:
        return any(has_price(fold(words_of(node))) for node in self.nodes)

    @cached_property
    def amounts(self) -> list[Words]:
        """The short texts that state a sum. Beside a message box, those in a list are messages."""
        talk = self.message_boxes
        nodes = (n for n in self.nodes if not (talk and (self.in_list(n) or n in talk)))
        return [words for node in nodes if len(words := fold(node.text)) <= 7 and has_price(words)]

    @cached_property
    def has_keypad(self) -> bool:
        """Ten digits in a grid. Ten messages of one digit each are no keypad."""
        keys = {key[1]: node.bounds.top for node in self.nodes if (key := _KEY.fullmatch(words_of(node)))}
        return len(keys) == 10 and len({top * 40 // self.screen.size[1] for top in keys.values()}) <= 6

    def beside(self, box: Rect) -> list[Node]:
        return [node for node in self.nodes if words_of(node) and side_by_side(node.bounds, box)]


def is_filled(field: Node) -> bool:
    return bool(field.text) and field.text != field.hint


def _lines(node: Node) -> int:
    return sum(map(bool, _inner_words(node)))


def _type_size(node: Node) -> float:
    """The height of a text's line, estimated so that wrapping a long text does not make it larger."""
    return min(node.bounds.height, 3 * node.bounds.width / len(node.text))


def _inner_words(node: Node) -> Iterator[str]:
    """The words inside a node, but for those of the controls that it holds."""
    stack = list(reversed(node.children))
    while stack:
        child = stack.pop()
        if not child.clickable:
            yield words_of(child)
            stack += reversed(child.children)
