"""The small trained text encoder, which training/train_encoder.py writes."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from taploop.language.words import UNSPACED
from taploop.runtime import WEIGHTS, infer

MAX_TOKENS = 64
"""Of one text. The rest is not read."""
VERBS = (
    "tap",
    "long_press",
    "turn_on",
    "turn_off",
    "type",
    "search",
    "set",
    "scroll",
    "back",
    "check",
    "other",
)
MARKS = ("", "value", "target", "row")
RISKS = ("none", "pay", "wipe", "send", "call", "delete", "install", "permission", "account")
_PIECE = re.compile(rf"[^\W_{UNSPACED}]+|[^\s\ud800-\udfff]")

Array = NDArray[Any]


class Token(NamedTuple):
    id: int
    start: int
    end: int
    """Where its word or sign stands in the text."""


class Encoded(NamedTuple):
    """Log odds."""

    fits: Array
    """That a step (the row) means a label (the column), against meaning none."""
    verbs: Array
    risks: Array
    marks: Array
    """A row for each token of the steps; the others have one for each step."""


def encode(step: str, labels: Sequence[str] = ()) -> Encoded:
    return Encoded(*infer(WEIGHTS / "encoder.onnx", **packed([step], labels or [""], tokenizer())))


def fits(step: str, labels: Iterable[str]) -> dict[str, float]:
    """For each label, the log odds that `step` means it rather than none."""
    own = list(dict.fromkeys(labels))
    return dict(zip(own, map(float, encode(step, own).fits[0]), strict=False))


def risks(label: str, around: str) -> dict[str, float]:
    """The probability of each of `RISKS` for a tap on `label`. `around` is its dialog or title."""
    return dict(zip(RISKS, map(float, softmax(encode(f"{label} | {around}").risks[0])), strict=True))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


@lru_cache(1024)
def tokens(text: str, tokenizer: Any) -> tuple[Token, ...]:
    first, last = tokenizer.encode("").ids
    pieces = _PIECE.finditer(text[: MAX_TOKENS * 8])
    own = [Token(id, *piece.span()) for piece in pieces for id in tokenizer.encode(piece[0]).ids[1:-1]]
    return Token(first, 0, 0), *own[: MAX_TOKENS - 2], Token(last, 0, 0)


def packed(steps: Sequence[str], labels: Sequence[str], tokenizer: Any) -> dict[str, Array]:
    """All texts in one row, which needs no padding. A token sees only those of its own text."""
    rows, inputs = list[tuple[int, int, bool]](), {}
    for name, texts in ("steps", steps), ("labels", labels):
        each = [tokens(text, tokenizer) for text in texts]
        inputs[name] = np.eye(len(texts), dtype=np.float32).repeat([len(own) for own in each], axis=0)
        for text, own in zip(texts, each, strict=True):
            rows += ((id, at, text[start:end][:1].isupper()) for at, (id, start, end) in enumerate(own))
    ids, positions, capitals = np.array(rows, dtype=np.int64).T.copy()
    return {"ids": ids, "positions": positions, "capitals": capitals, **inputs}


@cache
def tokenizer() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(WEIGHTS / "tokenizer.json")).compile()
