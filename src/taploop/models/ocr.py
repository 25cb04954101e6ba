"""The texts in a picture, by the two models that the `rapidocr` package holds."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from PIL.Image import Image, frombytes

from taploop import runtime
from taploop.screen.tree import Node, Rect
from taploop.screen.windows import span


@lru_cache(maxsize=2)
def read(rgb: bytes, size: tuple[int, int], region: Rect) -> list[Node]:
    """In a picture of `region`. A label that wraps is one text, or a part of it would pass for a name."""
    image, scale, texts = frombytes("RGB", size, rgb), region.width / size[0], []
    with runtime.running:
        corners = getattr(_engine()(image, use_det=True, use_rec=False), "boxes", None)
        boxes = sorted(Rect(*map(int, (*c.min(0), *c.max(0)))) for c in (() if corners is None else corners))
        joined = _groups(boxes, lambda a, b: max(abs(a.top - b.top), b.left - a.right) < b.height / 4)
        spans = sorted(map(span, joined), key=lambda box: box.top)
        lines = {box: line for box in spans if (line := _line(image, box))[0]}
    # In a table, each figure belongs to the words on its own line.
    figures = [box for box in lines if any(map(str.isdigit, lines[box][0]))]
    rows = {each for box in lines for f in figures if f != box and f.level_with(box) for each in (f, box)}
    for group in _groups(lines, lambda a, b: rows.isdisjoint((a, b)) and _wraps(image, a, b, lines[b][0])):
        rect = Rect(*(round(edge * scale) + region[at % 2] for at, edge in enumerate(span(group))))
        words, ok = zip(*(lines[box] for box in group), strict=True)
        texts.append(
            Node(rect, "", "\n".join(words), touch=rect.centre, pixels="text" if all(ok) else "unsure")
        )
    return texts


def _line(image: Image, box: Rect, again: bool = True) -> tuple[str, bool]:
    """Its words, and whether each character is sure: a mean would hide one wrong digit."""
    found = _engine()(image.crop(box), use_det=False, use_rec=True, return_word_box=True)
    words, figure = found.txts[0], any(map(str.isdigit, found.txts[0]))
    confidences = zip(words, found.word_results[0].confs, strict=False)
    sure = min((p for c, p in confidences if c.isalnum() or (figure and c != " ")), default=0) >= 0.8
    # No word corrects a figure or a lone character, and its box may have missed a sign.
    if again and sure and (figure or len(words) < 3):
        wider = box._replace(left=box.left - box.height // 2, right=box.right + box.height // 2)
        wider = wider.clip(Rect(0, 0, *image.size))
        sure = _line(image, wider, False)[0].replace(" ", "") == "".join(words.split())
    return words.strip(), sure and box.left > 1 and box.right < image.width - 2  # Or it may be cut off.


def _groups(boxes: Iterable[Rect], continues: Callable[[Rect, Rect], bool]) -> list[list[Rect]]:
    groups: list[list[Rect]] = []
    for box in boxes:
        if not (group := next((group for group in groups if continues(group[-1], box)), [])):
            groups.append(group)
        group.append(box)
    return groups


def _wraps(image: Image, a: Rect, b: Rect, below: str) -> bool:
    """A row's second line is smaller or paler than its title, or stands further off."""
    low, gap = min(a.height, b.height), b.top - a.bottom
    if a.level_with(b) or min(abs(a.left - b.left), abs(a.centre[0] - b.centre[0])) > low or gap > low / 2:
        return False
    inks = zip(*(image.crop(box).convert("L").getextrema() for box in (a, b)), strict=True)
    alike = low > 0.7 * max(a.height, b.height) and all(abs(x - y) < 24 for x, y in inks)
    return below[0].islower() or (alike and gap < low / 4)


@cache
def _engine() -> Any:
    runtime.onnx()
    import rapidocr

    models = Path(rapidocr.__file__).with_name("models")  # Given no path, it may download a model.
    params: dict[str, object] = {
        "Det.model_path": models / "PP-OCRv6_det_small.onnx", "Det.limit_type": "max",
        "Det.limit_side_len": 960,  # Texts are found in a copy this small, and read at full size.
        "Rec.model_path": models / "PP-OCRv6_rec_small.onnx", "Rec.rec_img_shape": [3, 48, 96],
        "Global.use_cls": False, "Global.use_preprocess_img": False, "Global.log_level": "critical",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }  # fmt: skip
    return rapidocr.RapidOCR(params=params)
