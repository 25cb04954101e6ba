"""Words, cut and folded so that a step's can be compared with a screen's."""

import re
import unicodedata
from functools import lru_cache

_CJK = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_CJK}]+|(?:(?<!\w)-)?\d+(?:[:.]\d+)*|[^\W\d_{_CJK}]+|[+#*×<>]")
_UNSPACED = re.compile(rf"[{_CJK}]")
_UNSPACED_WIDGETS = frozenset(
    words(
        "button btn icon tab option textbox checkbox radio dropdown webpage interface symbol element "
        "按钮 图标 标签 选项 开关 输入框 ボタン"
    )
)
"""Words that only ever say what kind of control is meant."""
KINDS = WIDGETS | frozenset(
    words(
        "item entry row link field box bar input switch toggle slider section page screen sign key card app"
    )
)
"""With those that may also be part of a name, as in "Add card"."""


def keywords(text: str, kinds: frozenset[str] = KINDS) -> tuple[str, ...]:
    """The words that tell one control from another; all of them if none does."""
    every = words(text)
    meant = tuple(word for word in every if word not in FILLER)
    return tuple(word for word in meant if word not in kinds) or meant or every


def share(wanted: str, text: str) -> float:
    """The share of `wanted`'s keywords that `text` holds."""
    keys, held = keywords(wanted), set(words(text))
    return sum(key in held for key in keys) / len(keys) if keys else 0.0
