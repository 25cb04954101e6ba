"""uiautomator XML, in any of its dialects, or an XCUITest page source, to a `Screen`."""

import codecs
import re
from dataclasses import replace
from typing import NoReturn

from lxml import etree

from taploop.errors import InputError
from taploop.screen.ios import read_source
from taploop.screen.text import PASSWORD_HINT, one_line, shortened
from taploop.screen.tree import Node, Rect, Screen, Window
from taploop.screen.widgets import widget_of
from taploop.screen.windows import apps_of, is_bar, is_navigation, is_side_handle, keys_of, stack_of

MAX_BYTES = 32_000_000
MAX_NODES = 50_000
MAX_DEPTH = 150
MAX_WINDOWS = 100

_SYSTEM_UI = "com.android.systemui"
_KEYBOARDS = re.compile(
    r"inputmethod|keyboard|honeyboard|swiftkey|florisboard|\.ime\b|\.latin$|"
    r"^com\.(baidu\.input|sohu\.input|tencent\.(wetype|qqpinyin)|adamrocker\.android\.input)"
)
_BOUNDS = re.compile(r"\[(-?\d{1,10}), ?(-?\d{1,10})\] ?\[(-?\d{1,10}), ?(-?\d{1,10})\]")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_REFERENCES = re.compile(rb"(?:&#(?:x[0-9a-fA-F]{1,5}|\d{1,6});)+")
_ROOT = re.compile(rb"<(hierarchy|XCUIElementTypeApplication)")
_ADVICE = "Save the screen again with `adb exec-out uiautomator dump /dev/tty`, or as Appium's page source."
_NO_WINDOW = "has no window: the screen was off or changing"


def parse_xml(data: bytes | str, *, keyboard: str = "", size: tuple[int, int] | None = None) -> Screen:
    """Read a dump. `keyboard` is the input method's package and `size` the display's, if known."""
    hierarchy = _hierarchy(data)
    if hierarchy.xpath("*/" * MAX_DEPTH + "*"):
        _refuse(f"is nested deeper than the limit of {MAX_DEPTH} levels")
    if hierarchy.tag != "hierarchy":
        return read_source(hierarchy) or _refuse(_NO_WINDOW)
    # A dump holds every display, but taps go to the default one.
    elements = [each for each in hierarchy if _shown(each) and each.get("display-id", "0") == "0"]
    if len(elements) > MAX_WINDOWS:
        _refuse(f"has more than {MAX_WINDOWS} windows")
    windows = [Window(_node(element), one_line(_package(element))) for element in elements]
    windows = [window for window in windows if window.root.bounds.area]
    if not windows:
        _refuse(_NO_WINDOW)
    size = _size(hierarchy, [window.root.bounds for window in windows], size)
    if len(windows) > 1:
        windows = [_classified(window, keyboard, size) for window in windows]
        apps = apps_of(windows, size)
        windows = [replace(w, kind="system") if w.kind == "app" and w.app not in apps else w for w in windows]
        windows.sort(key=_depth)
    elif windows[0].app == _SYSTEM_UI:
        windows = [_classified(windows[0], keyboard, size)]
    layers = stack_of(Screen(size, tuple(windows))).layers
    return Screen(size, tuple(windows), layers[0].window.app if layers else _SYSTEM_UI)


def _refuse(fault: str) -> NoReturn:
    raise InputError(f"The screen dump {fault}. {_ADVICE}")


def _hierarchy(data: bytes | str) -> etree._Element:
    if len(data) > MAX_BYTES:
        _refuse(f"is larger than the limit of {MAX_BYTES // 1_000_000} MB")
    if isinstance(data, bytes):
        utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        data = data.decode("utf-16" if utf16 else "utf-8", errors="replace")
    xml = data.encode(errors="replace").translate(None, _CONTROLS)
    # Cutting at the root drops adb's chatter, and with it any DTD: no entity is ever defined.
    if not (root := _ROOT.search(xml)):
        said = shortened(one_line(data[:400]), 120)
        only = f", only {said!r}" if said and "<" not in said else ""
        _refuse(f"holds no <hierarchy> or <XCUIElementTypeApplication>{only}")
    closing = b"</%b>" % root[1]
    nests = root[1] != b"hierarchy"  # One application may hold another.
    end = xml.rfind(closing) if nests else xml.find(closing, root.end())
    xml = xml[root.start() : end + len(closing) if end > 0 else xml.rfind(b">") + 1]
    if xml.count(b"<") - xml.count(b"</") > MAX_NODES + 1:
        _refuse(f"has more than the limit of {MAX_NODES:,} nodes")
    xml = _REFERENCES.sub(_legal, xml) if b"&#" in xml else xml
    # Appium names elements after classes, and an inner class has a `$`, which no XML name may.
    xml = re.sub(rb"(</?[\w.]+)\$[\w$.]*", rb"\1", xml) if b"$" in xml else xml
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(xml, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            _refuse(f"is nested deeper than the limit of {MAX_DEPTH} levels")
        # The parser's own message may quote the screen, and so a password.
        _refuse(f"is cut short or is not well-formed XML (line {error.lineno})")


def _legal(references: re.Match[bytes]) -> bytes:
    """Old dumpers write control characters, and an emoji as its two UTF-16 halves. XML forbids both."""
    codes = (int(code[1:], 16) if b"x" in code else int(code) for code in re.findall(rb"\w+", references[0]))
    text = "".join(map(chr, codes)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    legal = (c for c in text if c in "\t\n\r" or (c >= " " and c not in "\ufffe\uffff"))
    return "".join(f"&#{ord(character)};" for character in legal).encode()


def _shown(element: etree._Element) -> bool:
    return element.get("visible-to-user") != "false" and element.get("displayed") != "false"


def _package(element: etree._Element) -> str:
    """Reduced dialects name the package only in resource ids."""
    ids = (node.get("resource-id", "").partition(":id/") for node in element.iter())
    return element.get("package") or next((app for app, found, _ in ids if found and app != "android"), "")


def _node(element: etree._Element) -> Node:
    get = dict(element.items()).get
    class_name = get("class") or str(element.tag)
    text, description, hint = get("text", ""), get("content-desc", ""), get("hint", "")
    editable = widget_of(class_name) == "field" or get("editable") == "true"
    password = get("password") == "true"
    # An empty field reports its hint as its text.
    if get("showing-hint") == "true" or (password and not hint and PASSWORD_HINT.fullmatch(text)):
        text, hint = "", hint or text
    elif editable and text == hint:
        text = ""
    bounds = _BOUNDS.fullmatch(get("bounds", ""))
    order = get("drawing-order", "")
    return Node(
        bounds=Rect(*map(int, bounds.groups())) if bounds else Rect(0, 0, 0, 0),
        class_name=class_name,
        text=text,
        description=description,
        hint=hint,
        resource_id=get("resource-id", ""),
        clickable=get("clickable") == "true",
        long_clickable=get("long-clickable") == "true",
        editable=editable,
        scrollable=get("scrollable") == "true",
        checkable=get("checkable") == "true",
        checked=get("checked") == "true",
        selected=get("selected") == "true",
        enabled=get("enabled") != "false",
        focusable=get("focusable") == "true",
        focused=get("focused") == "true",
        password=password,
        drawing_order=int(order[:9]) if order.isdecimal() else 0,
        children=tuple([_node(child) for child in element if _shown(child)]),
    ).masked()


def _size(hierarchy: etree._Element, roots: list[Rect], known: tuple[int, int] | None) -> tuple[int, int]:
    right, bottom = max(1, *(root.right for root in roots)), max(1, *(root.bottom for root in roots))
    stated = hierarchy.get("width", ""), hierarchy.get("height", "")
    if known is None and all(side.isdecimal() for side in stated):
        known = int(stated[0][:9]), int(stated[1][:9])
    if known:
        width, height = known
        if (right > width or bottom > height) and right <= height and bottom <= width:
            return height, width  # The screen has turned since its size was read.
        return max(width, right), max(height, bottom)
    left, top, edge, _ = max(roots, key=lambda root: root.area)
    if left <= 0 or top <= 0 or any(min(root[:2]) <= 0 and root.bottom == bottom for root in roots):
        return right, bottom
    # Only a dialog or menu was dumped. A wide one is centred; a menu says little of the screen's height.
    width = max(right, edge + left) if left < right // 4 else right
    upright = hierarchy.get("rotation") not in ("1", "3")
    return width, max(bottom + min(top, bottom // 8), width * 16 // 9 if upright else width * 9 // 16)


def _classified(window: Window, keyboard: str, size: tuple[int, int]) -> Window:
    named = bool(keyboard) and window.app == keyboard.partition("/")[0]
    if named or (_KEYBOARDS.search(window.app) and window.root.bounds.bottom > size[1] * 0.85):
        keys = keys_of(window.root, size)
        if keys is None or keys.top > size[1] * 0.15:  # Otherwise it is the keyboard's own settings.
            return replace(window, kind="keyboard")
    system_bar = window.app == _SYSTEM_UI and is_bar(window.root, size)
    if system_bar or is_navigation(window.root, size) or is_side_handle(window.root, size):
        return replace(window, kind="system")
    return window


def _depth(window: Window) -> tuple[object, ...]:
    """uiautomator2 lists windows in no order. The smaller of two lies in front, or nobody would see it."""
    nodes = [(node.bounds, node.resource_id, node.text, node.description) for node in window.root.walk()]
    kind = ("app", "keyboard", "system").index(window.kind)
    return kind, window.app == _SYSTEM_UI, -window.root.bounds.area, -len(nodes), window.app, nodes
