"""Words, cut and folded so that a step's can be compared with a screen's."""

import re
import unicodedata
from functools import lru_cache

_CJK = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_CJK}]+|(?:(?<!\w)-)?\d+(?:[:.]\d+)*|[^\W\d_{_CJK}]+|[+#*×<>⋮☰]|(?<!\S)\.\.\.")
_UNSPACED = re.compile(rf"[{_CJK}]")
_SET_APART = re.compile("按钮|图标|标签|选项|开关|输入框|页面|界面|的|一个|这个|那个|一下|ボタン|を|の")
_PLURAL = re.compile(r"(?<=\w[^\Ws])(?<!new)s$")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed)$")
_WHOLE = frozenset(("setting", "theme", "note", "here"))  # Their stems are other words.
_FINAL = re.compile(r"(?<=\w{3})(?:ie|[eyi])$|(?<=\w{2}([bdgmnpt]))\1$")
_JOINED = re.compile(
    r"\b(?:wi[-‐ ]fi|e-mail|to-do|(?:log|sign)[- ](?:in|out|up)|check[- ](?:box|out)|drop[- ]down|text box)\b"
)
_APOSTROPHE = re.compile(r"(?<=\w)['’](?:s\b|(?=t\b))")


@lru_cache(8192)
def words(text: str) -> tuple[str, ...]:
    """Stems in lower case. Scripts that have no spaces are cut into overlapping pairs of characters."""
    folded = _APOSTROPHE.sub("", unicodedata.normalize("NFKC", text).casefold())
    folded = _SET_APART.sub(r" \g<0> ", folded)
    found: list[str] = []
    for word in _WORD.findall(_JOINED.sub(lambda match: re.sub("[-‐ ]", "", match[0]), folded)):
        if unspaced(word):
            found += [word[i : i + 2] for i in range(max(1, len(word) - 1))]
        else:
            found.append(word.lstrip("0") if re.match(r"0\d:", word) and word[1] != "0" else _stem(word))
    return tuple(found)


def unspaced(word: str) -> bool:
    return bool(_UNSPACED.match(word))


def _stem(word: str) -> str:
    word = _PLURAL.sub("", word) if len(word) > 3 else word
    return word if word in _WHOLE or not word.isalpha() else _FINAL.sub("", _ENDING.sub("", word))


FILLER = frozenset(
    words(
        "a an the to of in on at for from with by into as and or is are be it its this that these those "
        "my me i your you one there here which so him her them his their only below above has have "
        "的 了 一个 这个 那个 一下 を の に"
    )
)
"""Words that say nothing about which control is meant."""
WIDGETS = frozenset(
    words(
        "button btn icon tab option textbox checkbox radio dropdown webpage interface symbol element "
        "按钮 图标 标签 选项 开关 输入框 ボタン"
    )
)
"""Words that only ever say what kind of control is meant."""
KINDS = WIDGETS | frozenset(
    words(
        "item entry row link field box bar input switch toggle slider section page screen "
        "sign key card app mode 页面 界面"
    )
)
"""With those that may also be part of a name, as in "Add card"."""


def keywords(text: str, kinds: frozenset[str] = KINDS) -> tuple[str, ...]:
    """The words that tell one control from another; all of them if none does."""
    every = words(text)
    meant = tuple(word for word in every if word not in FILLER)
    return tuple(word for word in meant if word not in kinds) or meant or every


def telling(text: str) -> bool:
    """Whether it says more than "the button" does."""
    return any(word not in FILLER and word not in KINDS for word in words(text))


def share(wanted: str, text: str) -> float:
    """The share of `wanted`'s keywords that `text` holds."""
    keys, held = keywords(wanted), set(words(text))
    return sum(key in held for key in keys) / len(keys) if keys else 0.0
