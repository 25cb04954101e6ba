"""An XCUITest page source to the `Screen` that Android would give for the same app. Bounds are in points."""

import re
from dataclasses import dataclass, replace

from lxml.etree import _Element as Source

from taploop.screen.text import PASSWORD_HINT, one_line
from taploop.screen.tree import OPPOSITE, Direction, Node, Rect, Screen, Window

BACK_BUTTON = "BackButton"
"""The id of a navigation bar's back button. iOS 26 gives it, and older versions get it here."""
SWITCH_WIDTH = 70
"""A switch and its margin, at the end of a row that reports itself as the switch."""

_FIELDS = ("TextField", "SecureTextField", "SearchField", "TextView")
_BUTTONS = ("Button", "Link", "Icon", "Key", "MenuItem", "MenuButton", "PopUpButton", "ColorWell", "Tab")
_TOGGLES = ("Switch", "Toggle", "CheckBox", "RadioButton")
_SCROLLERS = ("Table", "CollectionView", "ScrollView", "WebView")
_MODALS = ("Alert", "Sheet", "Dialog", "Popover", "Menu")
_BARS = ("NavigationBar", "TabBar", "Toolbar")
_PLAIN = {
    "StaticText": "TextView", "TextView": "TextView", "PageIndicator": "TextView", "Image": "ImageView",
    "Slider": "SeekBar", "ProgressIndicator": "ProgressBar", "ActivityIndicator": "ProgressBar",
    "Map": "MapView",
}  # fmt: skip
_GROUP = "android.view.View"  # Like a view of iOS, it does not clip its children.


@dataclass(frozen=True, slots=True)
class _Page:
    shown: set[Source]
    bars: list[Source]
    keyboard: Rect | None


def read_source(app: Source) -> Screen | None:
    """None if the application has no size."""
    whole, name = _rect(app), one_line(app.get("bundleId") or app.get("name", ""))
    if not whole.area:
        return None
    _move_remote_views(app, whole)
    shown = set(_shown(app, whole))
    found = [each for each in app.iter() if each in shown and _rect(each).clip(whole).area]
    keyboard = _keyboard(found, whole)
    modal = next((each for each in reversed(found) if _type(each) in _MODALS), None)
    if modal is not None and shown.isdisjoint(modal):  # Some sheets call all that they hold hidden.
        shown.update(modal.iter())
    top = app if modal is None else modal
    page = _Page(shown, [each for each in top.iter() if each in shown and _is_bar(each, whole)], keyboard)
    children = _children(top, page, frozenset())
    if modal is not None:
        children = _dialog(Node(_rect(modal), "android.app.Dialog", children=children), app)
    status = [_rect(each) for each in found if _type(each) == "StatusBar"][:1]
    windows = [Window(Node(whole, _GROUP, children=children), name)]
    windows += [Window(Node(keyboard), name, "keyboard")] if keyboard else []
    windows += [Window(Node(rect), name, "system") for rect in status]
    return Screen((whole.right, whole.bottom), tuple(windows), name)


def _type(source: Source) -> str:
    return str(source.tag).removeprefix("XCUIElementType")


def _rect(source: Source) -> Rect:
    numbers = (re.match(r"-?\d{1,10}", source.get(key, "")) for key in ("x", "y", "width", "height"))
    x, y, width, height = (int(number[0]) if number else 0 for number in numbers)
    return Rect(x, y, x + width, y + height)


def _labelled(source: Source) -> bool:
    return any(each.get("label") for each in source.iterdescendants())


def _move_remote_views(app: Source, whole: Rect) -> None:
    """A sheet that another process draws, such as the photo picker, counts from its own corner."""
    for host in (each for each in app.iter() if len(each) == 1):
        rect = _rect(host)
        if rect.top > 0 and rect.area * 4 > whole.area and _rect(host[0]) == (0, 0, rect.width, rect.height):
            for each in host.iterdescendants():
                left, top, _, _ = _rect(each)
                each.attrib.update({"x": str(left + rect.left), "y": str(top + rect.top)})


def _shown(source: Source, whole: Rect) -> list[Source]:
    """What is visible, and its ancestors: iOS judges an element by its centre alone."""
    children, rect, visible = list(source), _rect(source), source.get("visible")
    if visible is None and rect.area and not rect.clip(whole).area:
        return []  # The children of a row that is out of view report places on the screen.
    if visible is None and _type(source) == "Window":  # Each presented page covers the last.
        pages = [n for n, child in enumerate(children) if _rect(child).contains(whole) and _labelled(child)]
        children = children[max(pages, default=0) :]
    inner = [each for child in children for each in _shown(child, whole)]
    return [source, *inner] if inner or visible != "false" else []


def _keyboard(found: list[Source], whole: Rect) -> Rect | None:
    """With the suggestions above its keys, and the strip below them."""
    if not (keys := next((_rect(each) for each in found if _type(each) == "Keyboard"), None)):
        return None
    tops = [_rect(each).top for each in found if each.get("name") == "SystemInputAssistantView"]
    return whole._replace(top=min([keys.top, *tops])) if keys.width > whole.width * 0.7 else keys


def _dialog(dialog: Node, app: Source) -> tuple[Node, ...]:
    """A popover has no Cancel button. A tap above or below it closes it."""
    around = _rect(app)._replace(bottom=dialog.bounds.top), _rect(app)._replace(top=dialog.bounds.bottom)
    free = max(around, key=lambda rect: rect.area)
    outside = Node(free, "android.widget.Button", description="dismiss popup", clickable=True)
    return (outside, dialog) if app.xpath(".//*[@name='PopoverDismissRegion']") else (dialog,)


def _is_bar(source: Source, whole: Rect) -> bool:
    """iOS 26 also reports toolbars that are empty, or as large as the screen."""
    filled = _type(source) in _BARS and (_type(source) != "Toolbar" or _labelled(source))
    return filled and _rect(source).height < whole.height / 2


def _children(source: Source, page: _Page, around: frozenset[str]) -> tuple[Node, ...]:
    around |= {_type(source)}
    shown = (each for each in source if each in page.shown and not _is_trim(each, page, around))
    nodes = [_node(each, page, around) for each in shown]
    switches = {part.text for node in nodes if "Cell" in around for part in node.walk() if part.checkable}
    return tuple(node for node in nodes if node.clickable or not node.text or node.text not in switches)


def _is_trim(source: Source, page: _Page, around: frozenset[str]) -> bool:
    """What the system draws: its bars and keys, scroll bars, and the mark at the end of a row."""
    kind, name = _type(source), source.get("name", "")
    inert = kind != "Button" or source.get("enabled") == "false"
    mark = inert and (name.startswith("chevron") or name == "checkmark")
    keys = page.keyboard and _rect(source).area and page.keyboard.contains(_rect(source))
    return bool(kind == "StatusBar" or keys or _scroll_bar(source) or (mark and around & {"Cell", "Button"}))


def _node(source: Source, page: _Page, around: frozenset[str]) -> Node:
    kind, get = _type(source), source.get
    label, value, traits = get("label", ""), get("value", ""), get("traits", "").split(", ")
    tapped = kind in _BUTTONS or bool({"Button", "Link"} & {*traits}) or _is_touchable(source, around)
    children = _children(source, page, around | {"Button"} if tapped else around)
    # `name` is the identifier, or else the label. A bar's is its title.
    named = get("name", "") != label and kind not in _BARS
    ticked = kind == "Cell" and bool(source.xpath("*[@name='checkmark' and @enabled='false']"))
    pressed = (kind, value, get("traits")) == ("Button", "1", None)  # How older servers say "selected".
    node = Node(
        _rect(source),
        _GROUP,
        resource_id=BACK_BUTTON if _goes_back(source) else get("name", "") * named,
        selected="Selected" in traits or get("selected") == "true" or ticked or pressed,
        enabled=get("enabled") != "false" and "NotEnabled" not in traits,
        focused="true" in (get("focused"), get("hasFocus")),
        children=children,
    )
    linked = kind == "TextView" and source.find(".//XCUIElementTypeLink") is not None
    if kind in _FIELDS and not (linked or (kind == "TextView" and "StaticText" in traits)):
        return _field(node, source)
    if kind in _TOGGLES or "ToggleButton" in traits:
        return _toggle(node, kind if kind in ("CheckBox", "RadioButton") else "Switch", label, value)
    if kind == "PickerWheel":
        return _wheel(node, label, value, "DatePicker" in around)
    if kind in _SCROLLERS:
        bounds = _viewport(source, page)
        more = _more(source, bounds)
        widget = f"android.widget.{kind if kind in ('ScrollView', 'WebView') else 'ListView'}"
        return replace(node, bounds=bounds, class_name=widget, more=more, scrollable=bool(more))
    if tapped or kind == "Cell":
        return _button(node, source, "TabView" if around & {"TabBar", "SegmentedControl"} else "Button")
    if kind in _PLAIN and not any(child.words == (value or label) for child in children):
        text = "" if kind in ("Image", "ActivityIndicator") else value or label * (_PLAIN[kind] == "TextView")
        described = label * (label != text and not (kind == "Image" and around & {"Button"}))
        return replace(node, class_name=f"android.widget.{_PLAIN[kind]}", text=text, description=described)
    if kind != "Other" or _labelled(source):
        return node  # A group's label strings together its children's, also those that are out of view.
    words = replace(node, description=label) if "Button" in around else replace(node, text=label)
    return replace(words, children=_with_value(words, label, value))


def _is_touchable(source: Source, around: frozenset[str]) -> bool:
    """React Native's and custom controls have no type. VoiceOver stops at them, or their id says so."""
    heading = "Header" in source.get("traits", "") or around & {"Table", "Cell"} == {"Table"}
    if _type(source) != "Other" or heading or around & {"Button", "WebView"}:
        return False
    label, accessible = source.get("label"), source.get("accessible")
    if label and accessible:
        return accessible == "true"
    if not (label or source.get("name", "").lower().endswith("button")):
        return False
    inner = [each for each in source.iterdescendants() if each.get("label")]
    return len(inner) <= 4 and all(_type(each) in ("Other", "StaticText", "Image") for each in inner)


def _goes_back(source: Source) -> bool:
    """Only the system's own button starts at the very edge of its bar."""
    bar = source.getparent()
    if bar is None or (_type(bar), _type(source)) != ("NavigationBar", "Button"):
        return False
    return _rect(source).left == _rect(bar).left or source.get("label") == "Back"


def _field(node: Node, source: Source) -> Node:
    """An empty field reports its placeholder as its value. Older servers do not say which it is."""
    label, text, hint = (source.get(key, "") for key in ("label", "value", "placeholderValue"))
    password = _type(source) == "SecureTextField"
    if password and not hint and "•" not in text:
        text, hint = "", text * bool(PASSWORD_HINT.fullmatch(text))
    elif text == hint or (text == label and not hint and _type(source) == "SearchField"):
        text = ""
    buttons = tuple(part for child in node.children for part in child.walk() if part.clickable)
    node = replace(node, class_name="android.widget.EditText", text=text, hint=hint, children=buttons)
    label = label * (label != text)
    return replace(node, description=label, clickable=True, editable=True, password=password).masked()


def _toggle(node: Node, widget: str, label: str, value: str) -> Node:
    """A whole row may report itself as the switch, though only the switch at its end takes the tap."""
    parts, row = [part for child in node.children for part in child.walk()], node.bounds
    end = row._replace(left=row.right - SWITCH_WIDTH) if widget == "Switch" and row.width > 200 else row
    bounds = next((part.bounds for part in parts if part.checkable), end)
    toggle = replace(node, bounds=bounds, class_name=f"android.widget.{widget}", text=label, children=())
    toggle = replace(toggle, clickable=True, checkable=True, checked=value == "1", selected=False)
    rest = [part for part in parts if part.words not in ("", label) and not part.checkable]
    return Node(row, _GROUP, children=(*rest, toggle)) if rest else toggle


def _wheel(node: Node, label: str, value: str, dated: bool) -> Node:
    """A NumberPicker that tells of one row. VoiceOver adds the row's place, and a clock's units."""
    value = re.sub(r", \d+ of \d+$", "", value)
    if dated and (spoken := re.fullmatch(r"(\d+) (?:o.clock|(minutes))", value)):
        value, label = spoken[1], spoken[2] or "hours"
    row = Node(node.bounds, "android.widget.EditText", text=value, editable=True)
    return replace(node, class_name="android.widget.NumberPicker", description=label, children=(row,))


def _button(node: Node, source: Source, widget: str) -> Node:
    label, value, bounds = source.get("label", ""), source.get("value", ""), node.bounds
    parts = [part for child in node.children for part in child.walk()]
    twins = [part for part in parts if part.clickable and part.words == label != ""]
    if any(twin.checkable or _type(source) != "Cell" or twin.bounds.area * 2 > bounds.area for twin in twins):
        return node  # The inner one is where the tap counts.
    if node.resource_id == BACK_BUTTON:  # Its label is the title of another page.
        return replace(node, description=f"Back\n{label}", clickable=True, children=())
    flag = value in ("0", "1") and (node.selected or any(part.checkable for part in parts))
    children = _with_value(node, label, "" if flag else value)
    if ", " in label and {part.words for part in parts} >= {*label.split(", ")}:
        label = ""  # It only strings its children's words together.
    elif not (label or _type(source) == "Cell" or any(part.words for part in parts)):
        label = next(filter(None, (each.get("label") for each in source.iterdescendants())), "")
    # A label does not say whether it is drawn. An icon is about square, and a row's words are its children's.
    drawn = bounds.width > bounds.height * 1.2 and "\n" not in label and not any(part.text for part in parts)
    node = replace(node, class_name=f"android.widget.{widget}", clickable=True, children=children)
    return replace(node, text=label) if drawn else replace(node, description=label)


def _with_value(node: Node, label: str, value: str) -> tuple[Node, ...]:
    said = not label or value in label or any(value in part.words for part in node.walk())
    return node.children if said else (*node.children, Node(node.bounds, _GROUP, description=value))


def _viewport(source: Source, page: _Page) -> Rect:
    """The part that no bar or keyboard lies over. Lists run on beneath them."""
    view = _rect(source)
    bars = [_rect(bar) for bar in page.bars if source not in bar.iterancestors()]
    for bar in (bar for bar in bars if bar.clip(view).area and not bar.contains(view)):
        above = bar.centre[1] < _rect(source).centre[1]
        view = view._replace(top=bar.bottom) if above else view._replace(bottom=bar.top)
    keys = page.keyboard
    return view._replace(bottom=min(view.bottom, keys.top)) if keys and keys.width >= view.width else view


def _scroll_bar(source: Source) -> tuple[int, int] | None:
    """Its pages and percentage. Its words, "Vertical scroll bar, 2 pages", are in the phone's language."""
    share = re.fullmatch(r"(\d{1,3})\s?%", source.get("value", ""))
    pages = re.search(r"[,、，]\s?(\d{1,9})\s?[^\d%]+$", source.get("label", ""))
    return (int(pages[1]), int(share[1])) if share and pages and _type(source) == "Other" else None


def _more(source: Source, view: Rect) -> frozenset[Direction] | None:
    """By its scroll bars, and by content that lies past an edge. A collection lists only what shows."""
    sides: list[tuple[Direction, bool]] = []
    pending = list(source)
    for each in pending:
        rect = _rect(each)
        if bar := _scroll_bar(each):
            first: Direction = "up" if rect.height > rect.width else "left"
            sides += (first, bar[0] > 1 and bar[1] > 0), (OPPOSITE[first], bar[0] > 1 and bar[1] < 100)
        elif _type(each) == "Other" and len(each):
            pending += each
        elif rect.area and (each.get("label") or _type(each) not in ("Other", "Image")):
            sides += ("up", rect.top < view.top - 1), ("down", rect.bottom > view.bottom + 1)
            if _type(source) != "Table":
                sides += ("left", rect.left < view.left - 1), ("right", rect.right > view.right + 1)
    known = _type(source) != "CollectionView" or any(map(_scroll_bar, source))
    return frozenset(side for side, holds in sides if holds) or (frozenset() if known else None)
