"""An iOS view tree, and how WebDriverAgent shows it: attributes, XML and a screenshot."""

import io
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from lxml import etree
from PIL import Image, ImageDraw, ImageFont

CONTENT, BARS, KEYBOARD, MODAL = range(4)
FIELDS = ("TextField", "SecureTextField", "SearchField", "TextView")
TRAITS = {
    "StaticText": "StaticText",
    "Button": "Button",
    "Switch": "Button, ToggleButton",
    "Icon": "Button, LaunchIcon",
    "Key": "KeyboardKey, PlaysSound",
    "SearchField": "SearchField",
    "Slider": "Adjustable",
    "PickerWheel": "Adjustable",
    "Image": "Image",
}
IN_SOURCE = "type value name label enabled visible accessible x y width height index placeholderValue traits"


@dataclass(eq=False)
class View:
    kind: str
    rect: tuple
    """x, y, width and height, in points."""
    label: str = ""
    children: list = field(default_factory=list)
    identifier: str = ""
    value: str = ""
    placeholder: str | None = None
    selected: bool = False
    enabled: bool = True
    layer: int = CONTENT
    """It hides the lower layers within its rect. Children inherit it."""
    tap: Callable | None = None
    drag: Callable | None = None
    """Takes the stroke, and returns False to leave it to the views beneath."""
    adjust: Callable | None = None
    entry: str | None = None
    """A field's key in the phone's `fields`."""
    id: str = ""
    index: int = 0
    visible: bool = True

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def holds(self, x, y):
        left, top, width, height = self.rect
        return left <= x < left + width and top <= y < top + height

    @property
    def centre(self):
        x, y, width, height = self.rect
        return x + width / 2, y + height / 2

    @property
    def attributes(self):
        stand_by = {"StaticText": self.label, "Button": "1" * self.selected}.get(self.kind, self.placeholder)
        return {
            "type": f"XCUIElementType{self.kind}",
            "value": self.value or stand_by or None,
            "name": self.identifier or self.label or None,
            "label": self.label or ("" if self.kind in FIELDS[:2] else None),
            "enabled": self.enabled,
            "visible": self.visible,
            "accessible": self.kind in TRAITS or self.kind in FIELDS,
            **dict(zip(("x", "y", "width", "height"), map(round, self.rect), strict=True)),
            "index": self.index,
            "placeholderValue": self.placeholder,
            "traits": "Selected, " * self.selected + TRAITS.get(self.kind, ""),
            "selected": self.selected,
            "hittable": self.visible,
            "focused": False,  # It is the focus of a remote control, not of the keyboard.
        }


def settle(root, page):
    """Give each view its index, its layer, its visibility, and an id that lasts as long as `page`."""
    covers = [view for view in root.walk() if view.layer]

    def visit(view, path, parent_visible):
        view.id = str(uuid.uuid5(uuid.NAMESPACE_OID, path)).upper()
        x, y, width, height = view.rect
        points = [(x + width / 2, y + down) for down in (1, height / 2, height - 1)]
        above = [cover for cover in covers if cover.layer > view.layer]
        shown = [point for point in points if root.holds(*point)]
        view.visible = parent_visible and any(not any(c.holds(*point) for c in above) for point in shown)
        seen = Counter()
        for index, child in enumerate(view.children):
            name = f"{child.kind}:{child.entry or child.identifier or child.label}"
            seen[name] += 1
            child.index, child.layer = index, child.layer or view.layer
            visit(child, f"{path}/{name}:{seen[name]}", view.visible or view.kind != "Cell")
        view.visible |= any(child.visible for child in view.children)

    visit(root, page, True)
    return root


def to_xml(root, excluded, scope, **of_application):
    left_out = excluded.lower().split(",")

    def node(view):
        known = view.attributes
        names = [name for name in IN_SOURCE.split() if name.lower() not in left_out]
        values = {name: known[name] for name in names if known[name] is not None}
        words = {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in values.items()}
        element = etree.Element(known["type"], words)
        element.extend(map(node, view.children))
        return element

    top = node(root)
    top.attrib.update(of_application)
    if scope:
        application, top = top, etree.Element(scope)
        top.append(application)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(top, encoding=str, pretty_print=True)


@cache
def _font(scale):
    return ImageFont.load_default(15 * scale)


def to_png(root, scale):
    image = Image.new("RGB", (root.rect[2] * scale, root.rect[3] * scale), "white")
    draw = ImageDraw.Draw(image)
    for view in sorted((view for view in root.walk() if view.visible), key=lambda view: view.layer):
        x, y, width, height = (side * scale for side in view.rect)
        if view.kind in ("NavigationBar", "TabBar", "Keyboard", "Alert", "Sheet", *FIELDS):
            draw.rectangle((x, y, x + width, y + height), "#eeeef2")
        if view.kind == "Switch":
            draw.rectangle((x, y, x + width, y + height), "green" if view.value == "1" else "grey")
        elif not view.children:
            words = view.value or view.placeholder or view.label
            draw.text((x + 4 * scale, y + height / 2), words, "black", _font(scale), anchor="lm")
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()
