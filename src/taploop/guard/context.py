"""What surrounds an action. It is read from the tree, so every kind of view is judged alike."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from statistics import median_low

from taploop.core.actions import ActionRecord
from taploop.guard.phrases import begins, has_price, is_only, mentions, split_id
from taploop.language.vocabulary import fold, listed
from taploop.screen.survey import survey
from taploop.screen.tree import Node, Point, Screen
from taploop.screen.view import Candidate, Control

_PAGES = ("ScrollView", "WebView", "Pager")
_LISTS = ("RecyclerView", "ListView", "GridView")
_TOP_BAR = 0.18
"""The share of the screen's height in which a title lies."""
_DIALOG_TEXTS = 12
_KEY = re.compile(r"([0-9])(?:[ ,\n]+[A-Z+]*)?")


class ActionContext:
    """An action at one point of a screen. `history` is what the run has sent before it."""

    def __init__(
        self, action: Candidate, screen: Screen, point: Point | None, history: Sequence[ActionRecord]
    ) -> None:
        self.action, self.screen, self.history = action, screen, history
        pressed = action.text or "" if action.kind == "key" else ""
        self.key = "Enter" if action.kind == "enter" else pressed.split("+")[-1]
        """The key that the action presses, without its modifiers."""
        self.control = action.control if point == action.point else None
        self.nodes = [
            node
            for window in screen.windows
            if window.kind == "app" or (window.kind == "system" and point and window.root.bounds.holds(point))
            for node in window.root.walk()
        ]
        self.fields = [node for node in self.nodes if node.editable]
        plain = (node for node in self.nodes if not (node.editable or node.checkable))
        self.texts = [node for node in plain if node.words and not node.class_name.endswith("Button")]
        self.target = self._touched(point) if point else self._focused()
        """The node that takes the touch, or the field or button that takes the key."""
        self._stack = survey(screen).layout.stack
        self.in_window = self._stack.dialog is not None
        """A dialog, sheet or menu with a window of its own is in front."""
        self.on_web = "://" in screen.app
        self._listed = self._ids_inside(_is_list)

    def _touched(self, point: Point) -> Node | None:
        under = [node for node in reversed(self.nodes) if node.bounds.holds(point)]
        named = [node for node in under if self.control and node.bounds == self.control.bounds]
        usable = [node for node in named or under if node.clickable or node.editable or node.checkable]
        return min(usable or named or under, key=lambda node: node.bounds.area, default=None)

    def _focused(self) -> Node | None:
        centre = self.control.bounds.centre if self.control else None
        fields = (f for f in self.fields if f.focused or (centre and f.bounds.holds(centre)))
        pressed = (n for n in self.nodes if n.focused and n.clickable and self.key in ("Enter", "Space"))
        return next(chain(fields, pressed), None)

    def _ids_inside(self, is_group: Callable[[Node], bool]) -> set[int]:
        inside: set[int] = set()
        for node in self.nodes:
            if node.children and (id(node) in inside or is_group(node)):
                inside.update(map(id, node.children))
        return inside

    def in_list(self, node: Node | None) -> bool:
        return id(node) in self._listed

    def line_of(self, node: Node) -> list[Node]:
        """The nodes that are level with it, itself included."""
        return [other for other in self.nodes if other.bounds.level_with(node.bounds)]

    @cached_property
    def labels(self) -> list[str]:
        """Each thing that the target is called. A row's later lines are content, and left out."""
        labels = [self.control.name] if self.control else []
        if node := self.target:
            inner = _inner_words(node)
            if not self.is_row and len(inner) <= 4:
                labels += inner
            elif not node.words:
                labels += inner[:1]
            labels += [node.text, node.description]
        return list(dict.fromkeys(filter(None, labels)))

    @cached_property
    def cells(self) -> list[Control]:
        """What else is written in the control's row of a page's table."""
        own, written = self.control, (e.control for e in survey(self.screen).elements if e.written)
        return [c for c in written if own and c != own and c.markup.column and c.item == own.item is not None]

    @cached_property
    def is_row(self) -> bool:
        """An item of a list, whose words may be anyone's."""
        if (node := self.target) is None:
            return False
        lines = len(_inner_words(node))
        if self.in_list(node) and not node.class_name.endswith("Button"):
            return node.bounds.width > 0.7 * self.screen.size[0] or lines > 2
        # A page marks no lists: there, rows are the look-alikes that each hold several texts.
        alike = (n for n in self.nodes if n.clickable and n.bounds.width == node.bounds.width)
        return self.on_web and lines > 1 and sum(len(_inner_words(other)) > 1 for other in alike) > 2

    @cached_property
    def toggle(self) -> Node | None:
        """The switch, checkbox or radio button that the touch changes."""
        inside = list(self.target.walk()) if self.target else []
        toggles = [node for node in inside if node.checkable or node.class_name.endswith("Switch")]
        return toggles[0] if len(toggles) == 1 and len(inside) < 16 else None

    @cached_property
    def prompt(self) -> list[str]:
        """The texts that the target answers: those of its dialog, or the last few on a short page."""
        if (target := self.target) is None:
            return []
        own = set(map(id, target.walk()))
        above = [n for n in self.texts if n.bounds.top < target.bounds.top and id(n) not in own]
        above = [node for node in above if not _cancels(node)]
        if self.in_window:
            front = {id(node) for layer in self._stack.layers for node in layer.window.root.walk()}
            return [n.words for n in above if id(n) in front and not self.in_list(n)][:_DIALOG_TEXTS]
        if len(self.texts) > _DIALOG_TEXTS // 2 and not (self.is_dialog or target.pixels):
            return []
        before = set(map(id, self.nodes[: self.nodes.index(target)]))
        return [node.words for node in above if id(node) in before][-4:]

    @property
    def dialog_texts(self) -> list[str]:
        return self.prompt if self.is_dialog else []

    @cached_property
    def is_dialog(self) -> bool:
        return self.in_window or any(map(_cancels, self._near_target()))

    def opposes_cancel(self) -> bool:
        """The one other answer beside Cancel is a yes, whatever it is called."""
        near = self._near_target()
        if not (self.target and _takes_taps(self.target) and any(map(_cancels, near))):
            return False
        refuses = begins("refusals", *self.labels) or any(map(_cancels, self.target.walk()))
        return not refuses and sum(_takes_taps(node) and not node.checkable for node in near) == 2

    def _near_target(self) -> list[Node]:
        box = self.target and self.target.bounds
        return [n for n in self.nodes if box and abs(n.bounds.centre[1] - box.centre[1]) < 2.5 * box.height]

    @cached_property
    def headings(self) -> list[str]:
        """The texts of the top bar. What lies in a list, such as a message, is never one."""
        if self.on_web and (heading := self._section_heading()):
            return [heading]
        limit = _TOP_BAR * self.screen.size[1]
        scrolling = self._ids_inside(lambda node: node.class_name.endswith(_PAGES))
        top = [n for n in self.nodes if n.bounds.centre[1] < limit and not (self.in_list(n) or n.editable)]
        top.sort(key=lambda node: (id(node) in scrolling, node.bounds.top))
        described = [n for n in top if n.description and not n.clickable and "Image" not in n.class_name]
        return [node.text for node in top if node.text] or [node.description for node in described]

    @property
    def title(self) -> str:
        return self.headings[0] if self.headings else ""

    def _section_heading(self) -> str:
        """A page's top bar names the site. The first large text in the target's own section says more."""
        # A line's height, estimated so that wrapping a long text does not make it larger.
        sizes = {id(n): min(n.bounds.height, 3 * n.bounds.width / len(n.text)) for n in self.texts if n.text}
        if self.target is None or not sizes:
            return ""
        box, large = self.target.bounds, 1.15 * median_low(sizes.values())
        sections = sorted((n for n in self.nodes if n.bounds.holds(box.centre)), key=lambda n: n.bounds.area)
        above = (node for section in sections for node in section.walk() if node.bounds.bottom <= box.top)
        return next((node.text for node in above if sizes.get(id(node), 0) >= large), "")

    @cached_property
    def message_boxes(self) -> list[Node]:
        fields = (f for f in self.fields if not (f.password or is_search_box(f)))
        return [f for f in fields if self.is_for("message_boxes", f) or self._has_send_button(f)]

    def _has_send_button(self, field: Node) -> bool:
        after = (n for n in self.line_of(field) if n is not field and n.bounds.left >= field.bounds.centre[0])
        names = (fold(node.words)[:3] + fold(split_id(node.resource_id)) for node in after)
        return any(map(listed("guard.send_buttons").first, names))

    def is_for(self, purpose: str, field: Node) -> bool:
        caption = self.control.name if self.control and field is self.target else ""
        hint = field.hint or (field.text if len(fold(field.text)) <= 6 else "")
        return mentions(purpose, hint, caption, field.description, split_id(field.resource_id))

    def shows_price(self) -> bool:
        return any(has_price(fold(node.words)) for node in self.nodes)

    def has_keypad(self) -> bool:
        """Ten digits in a grid. Ten messages of one digit each are no keypad."""
        keys = {key[1]: node.bounds.top for node in self.nodes if (key := _KEY.fullmatch(node.words))}
        return len(keys) == 10 and len({top * 40 // self.screen.size[1] for top in keys.values()}) <= 6


def is_search_box(field: Node) -> bool:
    """A caption, or a hint given as the text, may be anyone's words, so neither counts here."""
    return mentions("search_boxes", field.hint, field.description, split_id(field.resource_id))


def is_filled(field: Node) -> bool:
    return bool(field.text) and field.text != field.hint


def _is_list(node: Node) -> bool:
    return node.class_name.endswith(_LISTS) or (node.scrollable and not node.class_name.endswith(_PAGES))


def _takes_taps(node: Node) -> bool:
    return node.clickable or bool(node.pixels and len(node.text.split()) < 4 and "?" not in node.text)


def _cancels(node: Node) -> bool:
    return is_only("cancels", node.words)


def _inner_words(node: Node) -> list[str]:
    """The words inside a node, but for those of the controls that it holds."""
    words, stack = [], list(reversed(node.children))
    while stack:
        if not (child := stack.pop()).clickable:
            words.append(child.words)
            stack += reversed(child.children)
    return list(filter(None, words))
