"""The icon classifier: a small CNN that names what a control shows. training/train_icons.py trains it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from taploop.runtime import WEIGHTS, infer

SIDE = 40
"""Pixels each way. The glyph on a floating button is a third as wide."""
_FAINT = 32
"""Less contrast than this, of 255, is not stretched: it is noise or a shadow."""
SURE = 0.8
"""A name with a lesser chance is not given."""


def classify(controls: list[Image.Image]) -> list[str]:
    """A name for each picture, or "" for a doubt, a rare icon, a letter, a logo or a photograph."""
    chances, names = infer(WEIGHTS / "icons.onnx", glyphs=np.stack([glyph(each) for each in controls]))
    return [names[row.argmax()] if row.max() >= SURE else "" for row in chances]


@cache
def known() -> frozenset[str]:
    return frozenset(infer(WEIGHTS / "icons.onnx", glyphs=np.zeros((1, 2, SIDE, SIDE), np.float32))[1])


def glyph(control: Image.Image) -> NDArray[np.float32]:
    """The classifier's input for an RGB picture of one control: a square around what differs from the
    border's colour. Its two planes are the size of that difference, and how much lighter it is."""
    pixels = np.asarray(control.reduce(max(1, min(control.size) // (2 * SIDE))), dtype=np.float32)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    red, green, blue = (pixels - np.median(border, axis=0)).transpose(2, 0, 1)
    distance = np.maximum(np.maximum(abs(red), abs(green)), abs(blue))
    ink = distance >= 0.3 * distance.max()
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    half = max(np.ptp(rows), np.ptp(columns)) * 0.55 + 1
    x, y = (columns[0] + columns[-1] + 1) / 2, (rows[0] + rows[-1] + 1) / 2
    square = (x - half, y - half, x + half, y + half)
    planes = (Image.fromarray(plane).crop(square) for plane in (distance, (red + green + blue) / 3))
    scaled = [plane.resize((SIDE, SIDE), Image.Resampling.BILINEAR) for plane in planes]
    return np.array(scaled, np.float32) / np.float32(max(distance.max(), _FAINT))
