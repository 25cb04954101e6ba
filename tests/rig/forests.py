"""Forests as AndroidWorld's forwarder builds them: real protobufs if android_env is installed."""

from collections import deque
from types import SimpleNamespace

try:
    from android_env.proto.a11y.android_accessibility_forest_pb2 import AndroidAccessibilityForest
except ImportError:
    AndroidAccessibilityForest = None

FOCUS, CLEAR_FOCUS, FORWARD, BACKWARD = 1, 2, 4096, 8192
TYPES = {"app": 1, "keyboard": 2, "system": 3, "overlay": 4, "divider": 5}
WORDS = ("class_name", "text", "content_description", "hint_text", "tooltip_text", "view_id_resource_name")
FLAGS = (
    "clickable", "long_clickable", "editable", "scrollable", "checkable", "checked", "selected", "enabled",
    "focusable", "password",
)  # fmt: skip
BLANK = (
    dict.fromkeys(WORDS, "")
    | {f"is_{flag}": flag == "enabled" for flag in FLAGS}
    | {"is_focused": False, "is_visible_to_user": True, "drawing_order": 0}
)


def node(bounds, *children, actions=(), **fields):
    listed = [{"id": action} for action in actions]
    return BLANK | fields | {"bounds_in_screen": _rect(bounds), "actions": listed, "children": children}


def window(root, kind="app", layer=0, app="com.example.app", bounds=None):
    """Flat and breadth-first, with ids that start again in each window."""
    nodes, waiting = [], deque([root])
    while waiting:
        fields = dict(waiting.popleft())
        first, children = len(nodes) + len(waiting) + 1, fields.pop("children")
        ids = {"unique_id": len(nodes), "child_ids": list(range(first, first + len(children)))}
        nodes.append(fields | ids | {"package_name": app})
        waiting.extend(children)
    place = _rect(bounds) if bounds else root["bounds_in_screen"]
    return {"window_type": TYPES[kind], "layer": layer, "bounds_in_screen": place, "tree": {"nodes": nodes}}


def forest(*windows):
    if AndroidAccessibilityForest:
        return AndroidAccessibilityForest(windows=windows)
    return _with_attributes({"windows": list(windows)})


def forest_of(screen, *, tells_focus=True):
    """Front window first, an invisible node in each, hints as text, and the focus only among the actions."""

    def convert(each, *more):
        focus = [CLEAR_FOCUS if each.focused else FOCUS] * (tells_focus and (each.focusable or each.focused))
        return node(
            each.bounds,
            *map(convert, each.children),
            *more,
            actions=focus + [FORWARD, BACKWARD] * each.scrollable,
            class_name=each.class_name,
            text=each.text or (each.hint if each.editable else ""),
            content_description=each.description,
            hint_text=each.hint,
            view_id_resource_name=each.resource_id,
            drawing_order=each.drawing_order,
            **{f"is_{flag}": getattr(each, flag) for flag in FLAGS},
        )

    unseen = node((0, 300, 500, 400), text="Out of sight", is_clickable=True, is_visible_to_user=False)
    windows = [window(convert(w.root, unseen), w.kind, n, w.app) for n, w in enumerate(screen.windows)]
    return forest(*reversed(windows))


def _rect(bounds):
    return dict(zip(("left", "top", "right", "bottom"), bounds, strict=True))


def _with_attributes(value):
    if isinstance(value, dict):
        return SimpleNamespace(**{name: _with_attributes(each) for name, each in value.items()})
    return [_with_attributes(each) for each in value] if isinstance(value, list) else value
