"""A JavaScript dialog, which has no DOM, laid out as Android would show it."""

from typing import TYPE_CHECKING

from taploop.screen.tree import Node, Point, Rect

if TYPE_CHECKING:
    from playwright.sync_api import Dialog

_LEAVING = "Leave this page? Changes may not be saved."


class OpenDialog:
    def __init__(self, dialog: "Dialog") -> None:
        self._dialog = dialog
        self.text = dialog.default_value
        self.asks_for_text = dialog.type == "prompt"

    def tree(self, size: tuple[int, int]) -> Node:
        width, height = size

        def part(widget: str, cells: Rect, text: str) -> Node:
            """`cells` are on a grid of ten by ten."""
            left, top, right, bottom = cells
            bounds = Rect(left * width // 10, top * height // 10, right * width // 10, bottom * height // 10)
            field = widget == "EditText"
            return Node(
                bounds,
                f"android.widget.{widget}",
                text,
                hint=self._dialog.message if field else "",
                clickable=widget != "TextView",
                editable=field,
                focused=field,
                touch=bounds.centre,
            )

        kind = self._dialog.type
        parts = [
            part("TextView", Rect(1, 3, 9, 5), self._dialog.message or _LEAVING * (kind == "beforeunload"))
        ]
        if self.asks_for_text:
            parts.append(part("EditText", Rect(1, 5, 9, 6), self.text))
        if kind != "alert":
            parts.append(part("Button", Rect(1, 6, 5, 7), "Cancel"))
        parts.append(part("Button", Rect(5, 6, 9, 7), "OK"))
        bounds = parts[0].bounds._replace(bottom=parts[-1].bounds.bottom)
        return Node(bounds, "android.app.Dialog", children=tuple(parts))

    def part_at(self, point: Point, size: tuple[int, int]) -> Node | None:
        return next((part for part in self.tree(size).children if part.bounds.holds(point)), None)

    def accept(self) -> None:
        self._dialog.accept(self.text)

    def dismiss(self) -> None:
        self._dialog.dismiss()
