"""From the words for a control to a `Target`."""

import re
from dataclasses import replace
from functools import cache, lru_cache

from taploop.core.steps import Target
from taploop.language.clauses import QUOTE, Quoted, pattern
from taploop.language.vocabulary import Phrases, entry, fold
from taploop.screen.tree import Direction

MAX_SPLITS = 4

_ARTICLE = pattern(r"^(?:the|an?|my|your|this|its|their) (?=\S)")
_PURPOSE = pattern(
    r"(?<=\S)(?<!\bnext),? (?:in order )?to (?:open|see|view|enter|go|get|show|start|select|find|search|make"
    r"|change|add|create|check|confirm|save|continue|proceed|return|close|expand|set|edit|switch|turn|send"
    r"|share|play|choose|log|sign|submit|finish|buy|pay|delete|remove|clear|cancel|read|sort|apply|hide"
    r"|mark)\b.*",
    r"(?<=\S)(?:, not|,? (?:and not|instead of|rather than)) .+",
)
_LINKING = pattern(r"(?<=\S),? (?:named|called|labell?ed|titled|saying|that says|displayed|located|shown)\b")
_CALLED = re.compile(
    r"(?:[a-z]+ ){1,3}(?:named|called|labell?ed|titled|with the (?:subject|title|name)) (.+)"
)
_SIDE = r"(?:top|bottom|upper|lower|left|right|middle|cent(?:er|re))"
_PLACE = pattern(
    rf"\b(?:at|in|on|from) (?:the )?(?:very |far )?{_SIDE}(?:[- ]{_SIDE})?"
    r"(?:[- ](?:corner|side|hand|edge|end|part|area|row|tabs?|(?:nav(?:igation)? |tool|tab )?bar|menu))*"
    r"(?: of (?:the )?(?:\w+ )?(?:screen|page|app|dialog|window|bar))?(?= *$|,| in | on | at )",
    r"\bat the (?:very )?(?:top|bottom)(?= of the form$)",
    r"\b(?:top|bottom|upper|lower)[- ](?:left|right)(?: corner)?\b|\b(?:top|bottom|left|right)-?most\b",
    r"(?<=the )(?-i:top|bottom|upper|lower|middle)\b(?! of)",
    r"(?:[左右][上下]角?|[顶底]部|中间|^[左右]侧)(?:的|那个|の)?",
)
_ACROSS = {-1: pattern("left|左"), 1: pattern("right|右"), 0: pattern("middle|cent|中")}
_DOWN = {-1: pattern("top|upper|上|顶"), 1: pattern("bottom|lower|下|底")}
_ANYWHERE = pattern(
    r"(?<=\S) (?:in|of|on) (?:(?:the )?(?:\w+ ){1,2}app|my phone)$",
    r"(?<=\S) (?:in|on|from|inside|within) (?:the|this) (?:(?:current|main|side|pop-?up|nav(?:igation)?|tab"
    r"|search|results?|options?) )?(?:menu|list|window|screen|page|sidebar|drawer|(?:tool)?bar|panel"
    r"|results)$",
)
_RELATION = pattern(
    r" (next to|besides?|near|under(?:neath)?|below|beneath|above|(?:(?:to|on|at) the )?(?:left|right) of"
    r"|in the (?:same )?(?:row|card|line) (?:of|for|with|as|containing)|for|in|on|of|inside|within|from"
    r"|by)(?= )"
)
_OWNED = re.compile(r"(.+?)['’]s (.+)|(.+?)(?:[左右旁]边|[左右]侧|[上下][面方])的(.+)")
_SIDES: dict[Direction, re.Pattern[str]] = {
    "left": pattern("left"),
    "right": pattern("right"),
    "up": pattern("above"),
    "down": pattern("below|beneath"),
}
_COUNTED = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ORDINALS = {word: n for row in (_COUNTED, "一二三四五六七八九十") for n, word in enumerate(row, 1)}
_ORDINAL = pattern(
    rf"(?:^|(?<=the ))(?-i:({'|'.join(_COUNTED)}|last|final))\b(?! ?name)|\b(\d{{1,3}})(?:st|nd|rd"
    r"|th)(?= \w)",
    r"第([一二三四五六七八九十]|\d{1,3})[个条项张行]|(最后)一[个条项张行]|(最後)の|(\d{1,3})番目の",
)
_FROM_LAST = pattern(rf"(?<=the )({'|'.join(_COUNTED[1:])}|next)[- ](?:to[- ]|from )?last\b")
_EVERY = pattern(r"^(?:both|each|every|all(?: the)?) (?=.*(?:field|box)e?s?$)")


@lru_cache(512)
def read_target(words: str) -> Target:
    """The most structured reading of `words`, with the more literal ones as its `readings`."""
    quoted = Quoted(" ".join(words.split()))
    text = quoted.hidden
    whole = Target(quoted.unquote(text))
    readings = [whole, replace(whole, text=quoted.unquote(_ARTICLE.sub("", text))), _plain(text, quoted)]
    if noun := re.fullmatch(rf"(?:the )?({QUOTE}) [a-z]+", text):  # As in 'the "Trip" folder'.
        readings.append(_plain(text if _plain(text, quoted).role else noun[1], quoted))
    if (called := _CALLED.fullmatch(text)) and not _plain(text, quoted).role:
        readings.append(_plain(called[1], quoted))
    if _plain(aim := _PURPOSE.sub("", text), quoted).text:
        text = aim
    text = _ANYWHERE.sub("", text)
    places = " ".join(_PLACE.findall(text))
    across, down = (
        next((n for n, at in axis.items() if at.search(places)), None) for axis in (_ACROSS, _DOWN)
    )
    text = " ".join(_PLACE.sub(" ", text).split())
    head = _counted(text, quoted)
    splits = [_split(text, relation, quoted) for relation in list(_RELATION.finditer(text))[:MAX_SPLITS]]
    if not splits and (owned := _OWNED.fullmatch(text)):
        row, rest = filter(None, owned.groups())
        splits.append(replace(_counted(rest, quoted), within=(row_name(quoted.show(row)),)))
    structured = [replace(reading, place=(across, down)) for reading in (head, *splits)]
    # In "the second from the right", the side says where to count.
    if structured[-1].nth and "from" in places:
        backwards = 1 in (across, down)
        structured = [replace(r, nth=-r.nth if backwards else r.nth, place=(None, None)) for r in structured]
    others = (r for r in dict.fromkeys((*readings, *structured)) if r != structured[-1] and r.text)
    return replace(structured[-1], readings=tuple(others))


def called(name: str, after: str) -> Target:
    """The control of just this name. The word `after` it may say its kind."""
    quoted = Quoted(f"{name} {after.rstrip('.,')}")
    with_kind = _plain(quoted.hidden, quoted)
    return with_kind if with_kind.role else _plain(quoted.hidden.rpartition(" ")[0], quoted)


def row_name(words: str) -> str:
    quoted = Quoted(words)
    return quoted.unquote(_LINKING.sub("", _ARTICLE.sub("", quoted.hidden)))


def _split(text: str, relation: re.Match[str], quoted: Quoted) -> Target:
    """As in "Edit next to Milk". In 'the button in the dialog labelled "OK"', the name comes last."""
    head, tail = text[: relation.start()], text[relation.end() + 1 :]
    if (link := _LINKING.search(tail)) and not _counted(head, quoted).text:
        head, tail = head + tail[link.end() :], tail[: link.start()]
    rows = re.split(r" (?:in|under|on) (?=the \S+ (?:\S+ )?(?:section|list|table|group|card|column)$)", tail)
    side = next((side for side, named in _SIDES.items() if named.search(relation[1])), None)
    within = tuple(row_name(quoted.show(row)) for row in rows)
    return replace(_counted(head, quoted), within=within, side=side)


def _counted(text: str, quoted: Quoted) -> Target:
    if every := _EVERY.match(text):
        return replace(_plain(re.sub("(?<=box)es$|s$", "", text[every.end() :]), quoted), every=True)
    if backwards := _FROM_LAST.search(text):
        rest = " ".join(text.replace(backwards[0], " ", 1).split())
        return replace(_plain(rest, quoted), nth=-_ORDINALS.get(backwards[1].lower(), 2))
    if not (ordinal := _ORDINAL.search(text)):
        return _plain(text, quoted)
    word = next(filter(None, ordinal.groups()))
    rest = " ".join(f"{text[: ordinal.start()]} {text[ordinal.end() :]}".split())
    return replace(_plain(rest, quoted), nth=int(word) if word.isdecimal() else _ORDINALS.get(word, -1))


def _plain(text: str, quoted: Quoted) -> Target:
    """A name, less its article and the words for its kind before or after it."""
    text = _LINKING.sub("", text)
    name = re.sub("(?<=.)(?=按钮$|图标$|标签$|开关$|输入框$|ボタン$)", " ", _ARTICLE.sub("", text)).split(" ")
    role = ""
    for cut in range(min(2, len(name)), 0, -1):
        for kind, rest in (name[-cut:], name[:-cut]), (name[:cut], name[cut:]):
            spelled = " ".join(kind)
            found = _roles().at(fold(spelled))
            # A capital makes it part of the name, as in "Copy Link".
            if not role and found and found.end == len(fold(spelled)) >= cut and spelled == spelled.lower():
                role, name = found.tag, rest
    own = "" if name == ["the"] else " ".join(name[bool(role) and name[:1] == ["with"] :])
    named = re.search(rf"{QUOTE}|^[A-Z$]|^\S*\d", own) is not None
    return Target(quoted.unquote(own), role=role, named=named, phrase=quoted.show(text))


@cache
def _roles() -> Phrases[str]:
    return Phrases({role: table["words"] for role, table in entry("roles").items()})
