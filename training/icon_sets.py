"""The icons of the installed Iconify sets, as masks, sorted under the classifier's names."""

import io
import json
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image

NO_NAME = ""
SETS = (
    "bi fa6-regular fa6-solid fluent heroicons ic ion lucide material-symbols mdi ph ri simple-icons tabler"
)
UNNAMED_PER_SET = 900

STYLE = re.compile(
    r"^(baseline|outline|round|sharp)-"
    r"|(-(outline|rounded|sharp|fill|filled|line|bold|light|regular|solid|24))+$"
)
SKIPPED = re.compile(r"twotone|duotone|-thin$|-color$|-(10|12|16|20|28|32|48)-")
"""Styles that apps seldom use, and the same icon at other sizes."""
NEAR_MISS = re.compile(r"-(off|slash|plus|minus|add|remove|broken|open|down|up|left|right)$")
"""A bell that is struck through is no bell. A "bell-2" may well be one, so it is no example of either."""


def masks(folder: Path) -> dict[str, list[Image.Image]]:
    table = tomllib.loads(Path(__file__).with_name("icon_names.toml").read_text())
    names = {stem: name for name, stems in table.items() for stem in stems.split()}
    found = defaultdict(list)
    for prefix in SETS.split():
        unnamed = []
        for stem, svg in _icons(folder / "node_modules" / "@iconify-json" / prefix / "icons.json"):
            name = names.get(f"{prefix}:{stem}", names.get(stem)) if prefix != "simple-icons" else None
            if name:
                # Most Android apps use Google's icons.
                found[name] += [_mask(svg)] * (3 if prefix == "ic" else 1)
            elif stem.split("-")[0] not in names or NEAR_MISS.search(stem):
                unnamed.append(svg)
        found[NO_NAME] += map(_mask, random.sample(unnamed, min(len(unnamed), UNNAMED_PER_SET)))
    del found["-"]
    named = [mask for name, group in found.items() if name for mask in group]
    found[NO_NAME] = _unlike(found[NO_NAME], named)
    return dict(sorted(found.items()))


def _icons(file: Path) -> Iterator[tuple[str, str]]:
    """Each icon's name without its style, and its SVG."""
    collection = json.loads(file.read_text())
    for name, icon in collection["icons"].items():
        if not SKIPPED.search(name):
            box = " ".join(str(icon.get(key, collection.get(key, 16))) for key in ("width", "height"))
            svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {box}">{icon["body"]}</svg>'
            yield STYLE.sub("", name), svg


def _mask(svg: str) -> Image.Image:
    """The icon's opacity, trimmed to its ink."""
    png = resvg_py.svg_to_bytes(svg_string=svg, height=80, skip_system_fonts=True)
    mask = Image.open(io.BytesIO(bytes(png))).getchannel("A")
    return mask.crop(mask.getbbox())


def _unlike(unnamed: list[Image.Image], named: list[Image.Image]) -> list[Image.Image]:
    """The sets hold one picture under several names, and it must not be taught as both named and not."""

    def vectors(group: list[Image.Image]) -> np.ndarray:
        squares = []
        for mask in group:
            side = max(mask.size) + 2
            left, top = (mask.width - side) // 2, (mask.height - side) // 2
            squares.append(mask.crop((left, top, left + side, top + side)).resize((20, 20)))
        flat = np.stack(squares).reshape(len(group), -1).astype(np.float32)
        flat -= flat.mean(axis=1, keepdims=True)
        return flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1)

    likeness = (vectors(unnamed) @ vectors(named).T).max(axis=1)
    return [mask for mask, like in zip(unnamed, likeness, strict=True) if like < 0.92]
