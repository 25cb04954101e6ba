"""The tokeniser. A value stays one word, with its sign: -50, 7:30, inv-12, a+, ann@example.com."""

import re
import unicodedata
from functools import lru_cache

Words = tuple[str, ...]

UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
"""Thai, kana, Han and Hangul, where each character counts as a word."""
_LETTER = rf"[^\W_{UNSPACED}]"
_WORD = re.compile(
    rf"""[{UNSPACED}$€£¥₹₩₽%]
      | (?<![\w.+-]) [a-z\d][a-z\d._+-]*+ @ [a-z\d-]++ (?:\.[a-z\d-]++)+
      | (?<![\w.-]) (?:[a-z\d][a-z\d_-]*+\.)+ [a-z][a-z\d]++
      | (?<!\w) (?:[a-z]|ab) (?:[+#]++|-) (?!\w)
      | (?:(?<![\w)%]) - (?=\d))? {_LETTER}++
        (?:(?:(?<=\d)[.,:/](?=\d) | (?<=\d)- | -(?=\d)) {_LETTER}++)*""",
    re.VERBOSE,
)
_UNSEEN = re.compile(
    "['’`\u00ad\u061c\u115f\u1160\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
_SIGNS = str.maketrans({"‐": "-", "‑": "-", "−": "-", "–": "-", "&": " and "})
_SPELLINGS = [
    (re.compile(source), target)
    for source, target in (
        (r"\b([ap])\.m\b\.?", r"\1m"),
        (r"(?<![\d:])(\d\d?) ?([ap]m)\b", r"\1:00 \2"),
        (r"(?<=:\d\d)(?=[ap]m\b)", " "),
        (r"^\(([$€£¥₹] ?[\d,.]+|[\d,]+\.\d\d)\)$", r"-\1"),  # How accounts write a negative amount.
        (r"(?<=\d) (?=\d{3}(?: \d{3})*(?:,\d\d)? ?(?:[€₽]|(?:kr|zł|kč|chf|ft)\b))", ""),  # 12 450 kr
        (r"(?<![\w)])-([$€£¥₹]) ?(?=\d)", r"\1-"),
    )
]
_PADDING = re.compile(r"(?<=\d),(?=\d{3}(?!\d))|(?<=\d)\.00$|^0(?=\d:)")
_RUN = re.compile(r"[$€£¥₹₩₽]|\d+|[^\W\d_]+")
_LOOKALIKES = str.maketrans("аеорсухіѕԁјкмнтвαεοινρτκı€£¥₹₩₽", "aeopcyxisdjkmhtbaeoivptki$$$$$$")
_COMPOUND = re.compile(
    r"\b(?:wi[-‐‑ ]fi|e-mail|to-do|(?:log|sign)[- ](?:in|out|up)|check[- ](?:box|out)|drop[- ]down"
    r"|text box|(?:file|user) name)\b",
    re.IGNORECASE,
)
_PARTICLE = re.compile("按钮|图标|标签|选项|开关|输入框|页面|界面|的|一个|这个|那个|一下|ボタン|を|の")
_PIECE = re.compile(rf"([{UNSPACED}]+)|([+#*×<>⋮☰](?!\w)|(?<!\S)\.\.\.)")
_PLURAL = re.compile(r"(?<=\w[^\Ws])(?<!new)s$")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed)$")
_FINAL = re.compile(r"(?<=\w{3})(?:ie|[eyi])$|(?<=\w{2}([bdgmnpt]))\1$")
_WHOLE = frozenset(("setting", "theme", "note", "here"))  # Their stems are other words.
_SEGMENT = re.compile(r"\s*(?:\n|[|·•;]|[,:.!?]\s|\s[-–—/]\s)\s*")


def plain(text: str) -> str:
    """`text` in one case, width and spelling."""
    text = _UNSEEN.sub("", unicodedata.normalize("NFKC", text)).translate(_SIGNS).casefold()
    for pattern, target in _SPELLINGS if any(map(str.isdigit, text)) else ():
        text = pattern.sub(target, text)
    return text


@lru_cache(8192)
def words(text: str) -> Words:
    return tuple(_PADDING.sub("", word) for word in _WORD.findall(plain(text)))


@lru_cache(8192)
def stems(text: str) -> Words:
    """For loose comparison. Scripts that have no spaces are cut into overlapping pairs of characters."""
    text = _COMPOUND.sub(lambda compound: re.sub(r"\W", "", compound[0]), re.sub(r"(?<=\w)['’]s\b", "", text))
    found: list[str] = []
    for piece in filter(None, _PIECE.split(_PARTICLE.sub(r" \g<0> ", text))):
        if is_unspaced(piece):
            found += (piece[i : i + 2] for i in range(max(1, len(piece) - 1)))
        elif _PIECE.fullmatch(piece):
            found.append(piece)
        else:
            parts = (re.findall(r"^-?\d+(?:[:.]\d+)*|\d+|[^\W\d_]+", word) for word in words(piece))
            found += (_stem(part) for own in parts for part in own)
    return tuple(found)


def skeleton(text: str) -> Words:
    """Bare letters and digits, whatever their accents or look-alikes. Each currency sign is a $."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return tuple(part for word in words(bare.translate(_LOOKALIKES)) for part in _RUN.findall(word))


def is_unspaced(word: str) -> bool:
    return re.match(f"[{UNSPACED}]", word) is not None


def same(a: str, b: str) -> bool:
    """Whatever their case, spacing and punctuation: Wi-Fi is WiFi. A lone symbol is only itself."""
    return _joined(words(a)) == _joined(words(b)) if words(a) else plain(a).strip() == plain(b).strip()


def occurrences(phrase: str, text: str) -> list[tuple[int, int]]:
    """The spans of `text`'s words that are `phrase`: 5 is not in 15, 1.5 or -5."""
    wanted, have = words(phrase), words(text)
    if not wanted:
        return [(0, 0)] if phrase.strip() and plain(phrase).strip() in plain(text) else []
    whole = _joined(wanted)
    starts = (start for start, word in enumerate(have) if whole[0] == word[0])
    lengths = range(max(1, len(wanted) - 2), len(wanted) + 3)
    spans = ((start, start + n) for start in starts for n in lengths if start + n <= len(have))
    return [(start, end) for start, end in spans if _joined(have[start:end]) == whole]


def segments(text: str) -> list[str]:
    """`text`, and the parts that its punctuation sets apart."""
    return list(dict.fromkeys(filter(None, (text, *_SEGMENT.split(text)))))


def _joined(parts: Words) -> str:
    """Two numbers stay apart, unless they are groups of a phone or card number."""
    text = re.sub(r"(?<=\w)-(?=\w)|(?<=\D) | (?=\D)", "", " ".join(parts))
    return text.replace(" ", "") if re.fullmatch(r"[\d ]{8,}", text) else text


def _stem(word: str) -> str:
    word = _PLURAL.sub("", word) if len(word) > 3 else word
    return word if word in _WHOLE or not word.isalpha() else _FINAL.sub("", _ENDING.sub("", word))
