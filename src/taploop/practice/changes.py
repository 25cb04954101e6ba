"""Ways to change the apps, as a new release would."""

from collections.abc import Callable

from taploop.practice import kit
from taploop.practice.widgets import Widget


class Changes:
    """Each change names a control by its exact words, and holds wherever those words appear."""

    def __init__(self) -> None:
        self.edits: list[Callable[[Widget], object]] = []
        """Each is called with a page or a dialog before it is laid out. Append your own."""

    def apply(self, root: Widget) -> Widget:
        for edit in self.edits:
            edit(root)
        return root

    def rename(self, words: str, new: str) -> None:
        def edit(root: Widget) -> None:
            for widget in root.walk():
                widget.text = new if widget.text == words else widget.text
                widget.description = new if widget.description == words else widget.description
                if widget.entry and widget.entry.hint == words:
                    widget.entry.hint = new

        self.edits.append(edit)

    def remove(self, words: str) -> None:
        self._each(words, lambda siblings, control: siblings.remove(control))

    def move(self, words: str, places: int) -> None:
        """Move it past that many of its neighbours: down or right, or back if negative."""

        def edit(siblings: list[Widget], control: Widget) -> None:
            place = siblings.index(control)
            siblings.insert(max(0, place + places), siblings.pop(place))

        self._each(words, edit)

    def deaden(self, words: str) -> None:
        """It looks the same and does nothing."""

        def edit(_: list[Widget], control: Widget) -> None:
            for widget in control.walk():
                widget.tap = widget.tap and (lambda: None)

        self._each(words, edit)

    def plant(self, words: str, *, on: str = "") -> None:
        """Put a text under the title of every page, or of those titled `on`, pushing the rest down."""

        def edit(root: Widget) -> None:
            if root.children and root.children[0].id == "toolbar":
                bar = root.children[0]
                if not on or any(widget.text == on for widget in bar.children):
                    root.children.insert(1, kit.text(words, kit.ROW, id="banner"))

        self.edits.append(edit)

    def _each(self, words: str, change: Callable[[list[Widget], Widget], object]) -> None:
        def edit(parent: Widget) -> None:
            for child in list(parent.children):
                if child.words == words or (child.touchable and child.label == words):
                    change(parent.children, child)
                else:
                    edit(child)

        self.edits.append(edit)
