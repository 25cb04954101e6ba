"""Reads the two public data sets of steps that people wrote. docs/local-chooser.md says where they are."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from tfrecord import tfrecord_loader
from written import Marked

from taploop.screen.tree import Rect

WIDTH, HEIGHT = 1080, 1920
_VERBS = {
    "click": ("tap", "long_press", "turn_on", "turn_off", "set", "other"),
    "input_text": ("type", "search", "set"),
    "scroll": ("scroll",),
    "navigate_back": ("back",),
}
_CLASSES = {
    "TEXT_VIEW": "TextView", "TEXT_BUTTON": "Button", "IMAGE_BUTTON": "ImageButton",
    "IMAGE_VIEW": "ImageView", "TEXT_INPUT": "EditText", "CHECK_BOX": "CheckBox",
    "RADIO_BUTTON": "RadioButton", "SWITCH": "Switch",
}  # fmt: skip


def android_control(path: Path, held_out: bool) -> Iterator[tuple[str, str, str]]:
    """Each step, its action and any typed text. Four episodes in ten are held out."""
    for row in json.loads(path.read_bytes()):
        if (int(re.findall(r"\d+", row["image"])[0]) % 10 < 4) == held_out:
            yield row["task"].strip(), row["gt"]["action_type"], row["gt"].get("text", "").strip()


def marked_steps(path: Path) -> Iterator[Marked]:
    """Only the text to type is known, so any other word may be part of a target or a row."""
    unknown = ("", "target", "row")
    for step, action, text in dict.fromkeys(android_control(path, held_out=False)):
        if text and (found := re.search(re.escape(text), step, re.IGNORECASE)):
            parts = [(step[: found.start()], unknown), (found[0], ("value",)), (step[found.end() :], unknown)]
            yield Marked(_VERBS[action], parts)
        elif action in _VERBS and not text:
            yield Marked(_VERBS[action], [(step, (*unknown, "value") if action == "click" else unknown)])


def uibert(path: Path) -> Iterator[tuple[str, bytes, Rect]]:
    """Each step, its screen as a dump, and its target. The data has only leaves; all become clickable."""
    for row in tfrecord_loader(str(path), None):
        root = SubElement(
            top := Element("hierarchy"), "node", _node(Rect(0, 0, WIDTH, HEIGHT), "FrameLayout")
        )
        keys = ("class/name", "text", "description", "id/name")
        texts = (_texts(row[f"image/view_hierarchy/{key}"]) for key in keys)
        leaves = []
        for box, kind, text, description, id in zip(_boxes(row, "view_hierarchy"), *texts, strict=False):
            own = {"text": text, "content-desc": description, "resource-id": id and f"app:id/{id}"}
            usable = not id.endswith("BarBackground") and box.area < WIDTH * HEIGHT / 2
            if box.area and usable:
                leaves.append(box)
                SubElement(root, "node", _node(box, _CLASSES.get(kind, "View")) | own | {"clickable": "true"})
        seen = _boxes(row, "object")[row["image/ref_exp/label"][0]]
        target = min(
            (box for box in leaves if box.holds(seen.centre)), key=lambda box: box.area, default=seen
        )
        if step := row["image/ref_exp/text"].decode().strip():
            yield step, tostring(top), target


def _node(box: Rect, kind: str) -> dict[str, str]:
    bounds = f"[{box.left},{box.top}][{box.right},{box.bottom}]"
    return {"class": f"android.widget.{kind}", "package": "app", "bounds": bounds, "enabled": "true"}


def _texts(values: object) -> list[str]:
    return [value.decode(errors="replace") for value in ([values] if isinstance(values, bytes) else values)]


def _boxes(row: dict, part: str) -> list[Rect]:
    sides = (row[f"image/{part}/bbox/{side}"] for side in ("xmin", "ymin", "xmax", "ymax"))
    return [Rect(*map(int, box)) for box in (np.stack(list(sides), 1) * ((WIDTH, HEIGHT) * 2)).round()]
