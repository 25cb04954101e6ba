"""What the user's own words ask for, and what they rule out."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from taploop.agent.guard.lexicon import Act as Verb
from taploop.agent.guard.lexicon import Match, Phrases, Words, acts, fold, is_unspaced, listed

_QUOTE = re.compile(
    r'"[^"]*"?|“[^”]*”?|„[^“”]*[“”]|«[^»]*»|「[^」]*」|『[^』]*』|`[^`]*`|(?<!\w)[\'‘].*?[\'’](?!\w)', re.S
)
_SENTENCE = re.compile(r"(?<=[.!?])(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)\s+|(?<=[。！？;；\n])")
_CLAUSE = re.compile(
    r"(\bthen\b|然后|然後|接着|それから|\band\b|\bor\b|(?=\bbut\b)|[,，、]|并|(?<!\d)[:：])", re.I
)
_THEN = ("then", "然后", "然後", "接着", "それから")
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_QUOTED = "ǂ"
"""Stands for a quotation, followed by its number. It is a letter, so that it survives `fold`."""
_VERBS = ("first", "either", "bare", "priced", "drafted", "filled", "asked")


@dataclass(frozen=True, slots=True)
class Request:
    act: str
    """An act of acts.toml, or "tap", "on" or "off" for a control named by its label."""
    words: Words = ()
    """The verb and its object, without any text to be typed."""
    names: tuple[Words, ...] = ()
    """Who or what it is done to. With none, it is whatever is at hand."""
    addresses: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Wishes:
    asked: tuple[Request, ...]
    refused: tuple[Request, ...]


def naming(words: Words) -> Words:
    """The words that name something in particular."""
    return _list("common").strip(listed("things").strip(_list("everything").strip(words)))


def addresses_in(text: str) -> frozenset[str]:
    return frozenset(_ADDRESS.findall(text.lower()))


@lru_cache(maxsize=16)
def wishes(texts: tuple[str, ...]) -> Wishes:
    reader = _Reader()
    for text in texts:
        reader.read(text)
    return Wishes(tuple(reader.asked), tuple(reader.refused))


def _list(name: str) -> Phrases[str]:
    return listed(f"request.{name}")


class _Reader:
    def __init__(self) -> None:
        self.asked: list[Request] = []
        self.refused: list[Request] = []
        self._quotes: list[str] = []
        self._topic: tuple[Words, ...] = ()
        """What an earlier clause opened, and so what "it" means."""

    def read(self, text: str) -> None:
        for sentence in _SENTENCE.split(_QUOTE.sub(self._hide, text.replace(_QUOTED, " "))):
            words = _list("openers").skip(fold(sentence))
            unquoted = words[: found.start] if (found := _list("dictation").first(words)) else words
            ends_asking = sentence.rstrip().endswith(("?", "？")) and not found
            if not (ends_asking or _list("questions").at(words) or _list("question_marks").first(unquoted)):
                self._sentence(sentence)

    def _hide(self, quote: re.Match[str]) -> str:
        self._quotes.append(quote[0])
        return f" {_QUOTED}{len(self._quotes) - 1}{_QUOTED} "

    def _sentence(self, sentence: str) -> None:
        negated = dictating = False
        last: Request | None = None
        pieces = ["", *_CLAUSE.split(sentence)]
        for joint, clause in zip(pieces[::2], pieces[1::2], strict=True):
            words = _list("openers").skip(fold(clause))
            if joint.lower() in _THEN or _list("resumptions").at(words):
                negated = dictating = False
                words, last = _list("openers").skip(_list("resumptions").skip(words)), None
            if joint in (":", "：") and (last is None or last.act == "send"):
                dictating = bool(last) or dictating
            if not words or (dictating and not self._ends_dictation(words)):
                continue
            words, dictating = self._before_dictation(words)
            negation = _list("negations").first(words)
            # "Delete all notes except Work" asks for something; "I do not want to" and "削除しない" do not.
            opening = words[: negation.start] if negation else words
            verb_last = negation is not None and is_unspaced(words[negation.start])
            request = None if verb_last else self._request(opening, clause)
            if request:
                (self.refused if negated else self.asked).append(request)
                last = request
            elif last and not negation:
                self._extend(last, words, clause, self.refused if negated else self.asked)
            elif not negated:
                self._note_topic(opening)
            if negation:
                negated, last = True, self._refuse(words if verb_last else words[negation.end :], request)

    def _ends_dictation(self, words: Words) -> bool:
        """Only "and send it" or "and tap Send" is taken for the user's own voice again."""
        verb = acts(*_VERBS).at(words)
        sends = verb is not None and verb.tag.name == "send" and not naming(words[verb.end :])
        return sends or _list("taps").at(words) is not None

    def _before_dictation(self, words: Words) -> tuple[Words, bool]:
        """The clause up to any text to be typed, and whether that text runs on without quotation marks."""
        verb = acts(*_VERBS).at(words) or _list("taps").at(words)
        start = verb.end if verb else 0
        marker = _list("dictation").first(words[start:])
        if marker is None or (verb and getattr(verb.tag, "name", "") != "send"):
            return words, False
        return words[: start + marker.start], _QUOTED not in words[start + marker.end :]

    def _request(self, words: Words, clause: str) -> Request | None:
        for act, verbs in (("on", "switch_on"), ("off", "switch_off"), ("tap", "taps")):
            if (found := _verb(_list(verbs), words)) and not _verb(_list("finds"), words[:1]):
                label = self._unquote(words[: found.start] + words[found.end :])
                return Request(act, label, (label,))
        verb = _verb(acts(*_VERBS), words)
        if verb is None or not verb.tag.kind:
            return None
        rest = words[: verb.start] + words[verb.end :]
        if verb.tag.kind not in ("delete", "permission") and listed("places").at(words, verb.end):
            return None
        names = self._recipients(rest, verb) if verb.tag.kind in ("send", "call") else self._objects(rest)
        if not names and not _list("everything").first(rest):
            names = self._topic
        said = words if verb.tag.kind == "send" else self._unquote(words)
        return Request(verb.tag.name, said, names, addresses_in(clause) | self._quoted_addresses(rest))

    def _recipients(self, rest: Words, verb: Match[Verb]) -> tuple[Words, ...]:
        """ "Text Ann hello", "Send 'hello' to Ann", "给Ann发短信"."""
        to = _list("addressing").first(rest)
        if verb.start:
            said = self._unquote(rest[: verb.start]) if to else _without_quotes(rest[: verb.start])
        elif to and not (verb.tag.use == "asked" and naming(_without_quotes(rest[: to.start]))):
            said = rest[to.end :]
            said = self._unquote(said[:3]) if said[:1] == (_QUOTED,) else _before_quote(said)
        elif rest[:1] == (_QUOTED,) and verb.tag.kind == "call":
            said = self._unquote(rest)
        else:
            said = _before_quote(rest)
        return _some(naming(_before(_list("locations"), said)) or naming(said if "from" in said else ()))

    def _objects(self, rest: Words) -> tuple[Words, ...]:
        """ "Dinner in Paris" may be the name, or "Dinner" the name and "Paris" its folder."""
        head = naming(self._unquote(_before(_list("locations"), rest)))
        whole = naming(_list("locations").strip(self._unquote(rest)))
        place = _list("locations").first(rest)
        if not head and place and (rest[place.start] in ("in", "using", "via") or "app" in rest[place.end :]):
            return _some(naming(self._unquote(rest[rest.index(_QUOTED) :])) if _QUOTED in rest else ())
        return _some(head, whole)

    def _extend(self, last: Request, words: Words, clause: str, requests: list[Request]) -> None:
        """ "Delete A, B and C": a clause with no verb adds a name to the one before."""
        words = _before(_list("locations"), words)
        name = naming(self._unquote(words))
        if last.act in ("send", "call") and (
            len(name) > 2 or _list("questions").first(words) or _QUOTED in words
        ):
            name = name if addresses_in(clause) and _QUOTED not in words else ()
        if name and not _list("finds").at(words):
            if last in requests and not last.names:
                requests.remove(last)
            requests.append(replace(last, names=(name,), addresses=addresses_in(clause)))

    def _refuse(self, words: Words, excepted_from: Request | None) -> Request:
        verb = acts(*_VERBS).first(words)
        rest = _list("negations").strip(words[: verb.start] + words[verb.end :] if verb else words)
        act = verb.tag.name if verb else excepted_from.act if excepted_from else ""
        name = naming(_list("locations").strip(_list("vague").strip(self._unquote(rest))))
        self.refused.append(Request(act, words, _some(name)))
        return self.refused[-1]

    def _note_topic(self, words: Words) -> None:
        found = _verb(_list("finds"), words)
        if found is None:
            return
        rest = words[: found.start] + words[found.end :]
        opens_app = "app" in rest or not (listed("things").first(rest) or words[0] in ("find", "long"))
        self._topic = () if opens_app else self._objects(rest)[:1]

    def _unquote(self, words: Words) -> Words:
        text = re.sub(
            f"{_QUOTED} (\\d+) {_QUOTED}", lambda found: self._quotes[int(found[1])], " ".join(words)
        )
        return fold(text)

    def _quoted_addresses(self, rest: Words) -> frozenset[str]:
        to = _list("addressing").first(rest)
        quoted = to is not None and rest[to.end : to.end + 1] == (_QUOTED,) and len(rest) > to.end + 1
        return addresses_in(self._quotes[int(rest[to.end + 1])]) if to and quoted else frozenset()


def _verb(verbs: Phrases, words: Words) -> Match | None:  # type: ignore[type-arg]
    """A verb opens its clause, except in the languages that may put the object first."""
    return verbs.at(words) or next((m for m in verbs.scan(words) if is_unspaced(words[m.start])), None)


def _before(phrases: Phrases[str], words: Words) -> Words:
    found = phrases.first(words)
    return words[: found.start] if found else words


def _before_quote(words: Words) -> Words:
    return words[: words.index(_QUOTED)] if _QUOTED in words else words


def _without_quotes(words: Words) -> Words:
    return tuple(re.sub(f"{_QUOTED} \\d+ {_QUOTED}", "", " ".join(words)).split())


def _some(*names: Words) -> tuple[Words, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
