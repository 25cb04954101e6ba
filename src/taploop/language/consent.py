"""What the user's own steps ask for, and what they rule out."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

from taploop.core.steps import Shown, State, Step
from taploop.language.clauses import QUOTE, Quoted
from taploop.language.idioms import reworded
from taploop.language.vocabulary import Act, Found, Phrases, Tag, acts, fold, listed, sorts_in
from taploop.language.words import Words, is_unspaced

_SENTENCE = re.compile(r"(?<=[.!?])(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)\s+|(?<=[。！？;；\n])")
_CLAUSE = re.compile(
    r"(\bthen\b|然后|然後|接着|それから|\band\b|\bor\b|(?=\bbut\b)|[,，、]|并|(?<!\d)[:：])", re.I
)
_THEN = ("then", "然后", "然後", "接着", "それから")
_PROPER_NAME = re.compile(r"(?<=\s)[A-Z][a-z]+(?:(?: van| von| de| la| da| di| bin| al)* [A-Z][a-z]+)*")
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_QUOTED = "ǂ"
"""Stands for a quotation, followed by its number. It is a letter, so that it survives `fold`."""
_FOLDED_QUOTE = re.compile(rf"{_QUOTED} (\d+) {_QUOTED}")
_VERBS = ("first", "either", "bare", "priced", "filled", "asked", "loose")


@dataclass(frozen=True, slots=True)
class Request:
    act: str
    """An act of the vocabulary, or "tap", "on", "off", "set" or a gesture for what is named by its label."""
    words: Words = ()
    """The verb and its object, without any text to be typed."""
    names: tuple[Words, ...] = ()
    """Who or what it is done to. With none, it is whatever is at hand."""
    addresses: frozenset[str] = frozenset()


def naming(words: Words) -> Words:
    """The words that name something in particular."""
    return _list("common").strip(listed("things").strip(_list("everything").strip(words)))


def means_all(words: Words) -> bool:
    return _list("everything").first(words) is not None


def verb_at(words: Words) -> Found[Act] | None:
    return acts(*_VERBS).at(words)


def addresses_in(text: str) -> frozenset[str]:
    return frozenset(_ADDRESS.findall(text.lower()))


@lru_cache(maxsize=16)
def consent_of(steps: tuple[Step, ...]) -> "Consent":
    return Consent(steps)


def _list(name: str) -> Phrases[str]:
    return listed(f"request.{name}")


class Consent:
    def __init__(self, steps: tuple[Step, ...]) -> None:
        self.asked: list[Request] = []
        self.refused: list[Request] = []
        self._quotes: list[str] = []
        self._topic: tuple[Words, ...] = ()
        """What an earlier clause opened, and so what "it" means."""
        self._topic_may_be_app = True
        for step in steps:
            self._step(step)

    def _step(self, step: Step) -> None:
        target = step.target
        whole = " in ".join((target.text or target.id, *target.within))
        label = fold(target.readings[0].text if target.readings else whole)
        # "Text Ann, Bob is late" reads as a statement, and only a planner acts on it.
        may_command = step.verb == "check" and not any(isinstance(c, State | Shown) for c in step.expect)
        if step.verb in ("tap", "select", "turn"):
            act = step.value or "" if step.verb == "turn" else "tap"
            self.asked.append(Request(act, label, _some(naming(label))))
        elif step.verb in ("swipe", "double_tap", "drag"):
            ends = (label, fold(step.drop.text)) if step.drop else (label,)
            self.asked += (Request(step.verb, words, _some(naming(words))) for words in ends)
        if step.verb in ("set", "select"):
            self.asked.append(Request("set", fold(step.value or "" if step.verb == "set" else target.text)))
        if step.verb == "press":
            self.asked.append(Request("tap", fold(step.value or "")))
        elif step.verb == "send":
            self.asked.append(Request("send", ("send",), _some(naming(label)), addresses_in(target.text)))
        elif step.verb == "search":
            self._topic, self._topic_may_be_app = _some(naming(fold(step.value or ""))), True
        elif step.verb in ("tap", "select", "long_press", "scroll") and not verb_at(label):
            self._note_topic(label, finds=step.verb != "tap")
        elif step.verb in ("free", "open", "set") or may_command:
            self._prose(step.said)

    def _prose(self, text: str) -> None:
        quoted = Quoted(text.replace(_QUOTED, " "))
        self._quotes, numbers = quoted.quotes, count()
        marked = re.sub(QUOTE, lambda _: f" {_QUOTED}{next(numbers)}{_QUOTED} ", quoted.hidden)
        for sentence in _SENTENCE.split(reworded(marked)):
            words = _list("openers").skip(fold(sentence))
            unquoted, verb = _before("dictation", words), verb_at(words)
            # "Can you call Ann?" asks for a call, and in "Text Ann are you there?" the question is the text.
            commands = unquoted != words or (verb and (verb.tag.kind == "send" or words != fold(sentence)))
            ends_asking = sentence.rstrip().endswith(("?", "？")) and not commands
            if not (ends_asking or _list("questions").at(words) or _list("question_marks").first(unquoted)):
                self._sentence(sentence)

    def _sentence(self, sentence: str) -> None:
        negated = dictating = False
        last: Request | None = None
        pieces = ["", *_CLAUSE.split(sentence)]
        for joint, clause in zip(pieces[::2], pieces[1::2], strict=True):
            words = _list("openers").skip(fold(clause))
            if joint.lower() in _THEN or (_list("resumptions").at(words) and not dictating):
                negated, dictating, last = False, False, None
            elif joint in (":", "：") and (last is None or last.act == "send"):
                dictating = True
            words = _list("openers").skip(_list("resumptions").skip(words))
            if words and (not dictating or self._ends_dictation(words)):
                words, dictating = self._before_dictation(words)
                last, negated = self._clause(words, clause, last, negated)

    def _clause(
        self, words: Words, clause: str, last: Request | None, negated: bool
    ) -> tuple[Request | None, bool]:
        """Returns the request that a list of names would continue, and whether a negation still holds."""
        negation = _list("negations").first(words)
        if negation and is_unspaced(words[negation.start]):
            return self._refuse(words, None), True
        # "Delete all notes except Work" asks for something before it rules something out.
        opening = words[: negation.start] if negation else words
        requests = self.refused if negated else self.asked
        request = self._request(opening, clause)
        if request:
            requests.append(request)
        elif last and not negation:
            self._extend(last, words, clause, requests)
        if not negated and (opens := _verb(_list("finds"), opening)):
            self._note_topic(_without(opens, opening), finds=opening[0] in ("find", "look"))
        if negation:
            return self._refuse(words[negation.end :], request), True
        return request or last, negated

    def _ends_dictation(self, words: Words) -> bool:
        """Only "and send it", "and tap Send" or "but don't send it" is the user's own voice again."""
        words = _list("negations").skip(words[1:] if words[:2] == ("do", "not") else words)
        verb = verb_at(words)
        sends = verb is not None and verb.tag.name == "send" and not naming(words[verb.end :])
        return sends or _list("taps").at(words) is not None

    def _before_dictation(self, words: Words) -> tuple[Words, bool]:
        """The clause up to any text to be typed, and whether that text runs on without quotation marks."""
        verb = verb_at(words) or _list("taps").at(words)
        start = verb.end if verb else 0
        marker = _list("dictation").first(words[start:])
        if marker is None or (verb and getattr(verb.tag, "name", "") != "send"):
            return words, False
        return words[: start + marker.start], _QUOTED not in words[start + marker.end :]

    def _request(self, words: Words, clause: str) -> Request | None:
        verb = _verb(acts(*_VERBS), words)
        if tap := _list("taps").at(words):
            label = self._unquote(words[tap.end :])
            return Request("tap", label, _some(naming(label)))
        if verb is None or not verb.tag.kind:
            return None
        if verb.tag.kind not in ("delete", "permission") and listed("guard.places").at(words, verb.end):
            return None
        rest, to_someone = _without(verb, words), verb.tag.kind in ("send", "call")
        names = self._recipients(rest, verb, clause) if to_someone else self._objects(rest)
        if not names and verb.tag.use == "loose":
            return None
        said = words if verb.tag.kind == "send" else self._unquote(words)
        addresses = addresses_in(clause) | self._quoted_addresses(rest)
        return Request(verb.tag.name, said, names or self._implied(rest, verb.tag, clause), addresses)

    def _implied(self, rest: Words, act: Act, clause: str) -> tuple[Words, ...]:
        """The object when no unusual word names it: "the Recipes note", or "it"."""
        head = _before("locations", rest)
        if act.kind in ("delete", "call", "send"):
            proper = [fold(name) or (name,) for name in _PROPER_NAME.findall(clause.strip())]
            proper += [self._unquote(head)] if _QUOTED in head and act.kind != "send" else []
            if names := [name for name in proper if not name[0].islower() or name[0] in self._unquote(head)]:
                return _some(*names)
        if means_all(rest) or act.kind in ("permission", "account"):
            return ()
        pronouns = _list("persons" if act.kind == "send" else "pronouns")  # In "send it", it is the text.
        meant = not self._topic_may_be_app or pronouns.first(rest)
        return self._topic if meant else ()

    def _recipients(self, rest: Words, verb: Found[Act], clause: str) -> tuple[Words, ...]:
        """As in "Text Ann hello", "Send 'hello' to Ann" and "给Ann发短信"."""
        to = _list("addressing").first(rest)
        if verb.start:
            end = None if to and to.start >= verb.start else verb.start
            said = rest[to.end if to else 0 : end]
            said = _without_quotes(said) or self._unquote(said if to else ())
        elif to and not _person_comes_first(rest[: to.start], rest[to.end :], verb.tag, clause):
            said = rest[to.end :]
            said = self._unquote(said[:3]) if said[:1] == (_QUOTED,) else _before_quote(said)
        elif rest[:1] == (_QUOTED,) and verb.tag.kind == "call":
            said = self._unquote(rest)
        elif _QUOTED in rest and _list("addressees").spans(_before_quote(rest)):  # "Text the group 'Family'".
            said = self._unquote(rest[rest.index(_QUOTED) :][:3])
        else:
            said = _before_quote(rest[: to.start] if to else rest)
        sender = said[said.index("from") + 1 :] if "from" in said else ()
        name = naming(_before("locations", said)) or naming(sender)
        return _some(_without_message(name, clause))

    def _objects(self, rest: Words) -> tuple[Words, ...]:
        """So "Dinner in Paris" may be the name, or "Dinner" the name and "Paris" its folder."""
        head = naming(self._unquote(_before("locations", rest)))
        whole = naming(_list("locations").strip(self._unquote(rest)))
        place = _list("locations").first(rest)
        if not head and place and (_list("asides").at(rest, place.start) or "app" in rest[place.end :]):
            return _some(naming(self._unquote(rest[rest.index(_QUOTED) :])) if _QUOTED in rest else ())
        return _some(head, whole)

    def _extend(self, last: Request, words: Words, clause: str, requests: list[Request]) -> None:
        """In "Delete A, B and C", a clause with no verb adds a name to the one before."""
        words = _before("locations", words)
        name, addresses = naming(self._unquote(words)), addresses_in(clause)
        is_prose = len(name) > 2 or _list("questions").first(words)
        is_message = _QUOTED in words or (is_prose and not addresses)
        if last.act in ("tap", "on", "off") or (last.act in ("send", "call") and is_message):
            return
        if name and not _list("finds").at(words):
            if last in requests and not last.names:
                requests.remove(last)
            requests.append(Request(last.act, last.words + self._unquote(words), (name,), addresses))

    def _refuse(self, words: Words, excepted_from: Request | None) -> Request:
        verb = acts(*_VERBS).first(words)
        rest = _list("negations").strip(_without(verb, words) if verb else words)
        act = verb.tag.name if verb else excepted_from.act if excepted_from else ""
        spared = _list("vague").strip(self._unquote(rest))
        names = naming(_list("locations").strip(spared)), naming(_before("locations", spared))
        self.refused.append(Request(act, words, _some(*names)))
        return self.refused[-1]

    def _note_topic(self, words: Words, finds: bool) -> None:
        if topic := self._objects(listed("guard.field_words").strip(words))[:1]:
            self._topic, self._topic_may_be_app = topic, "app" in words or not (finds or sorts_in(words))

    def _unquote(self, words: Words) -> Words:
        return fold(_FOLDED_QUOTE.sub(lambda found: self._quotes[int(found[1])], " ".join(words)))

    def _quoted_addresses(self, rest: Words) -> frozenset[str]:
        to = _list("addressing").first(rest)
        quote = _FOLDED_QUOTE.match(" ".join(rest[to.end :])) if to else None
        return addresses_in(self._quotes[int(quote[1])] if quote else "")


def _verb(verbs: Phrases[Tag], words: Words) -> Found[Tag] | None:
    """A verb opens its clause, except in the languages that may put the object first."""
    return verbs.at(words) or next((m for m in verbs.scan(words) if is_unspaced(words[m.start])), None)


def _without_message(name: Words, clause: str) -> Words:
    """In "Text Ann see you soon", the name ends with its capitals, or else where a greeting starts."""
    proper = (words for words in map(fold, _PROPER_NAME.findall(clause.strip())) if words)
    return next((words for words in proper if name[: len(words)] == words), _before("greetings", name))


def _person_comes_first(before: Words, after: Words, verb: Act, clause: str) -> bool:
    """True of "Tell Ann to call" and "Send Ann a text to say so", but not of "Text hello to Ann"."""
    proper = {fold(name)[:1] for name in _PROPER_NAME.findall(clause.strip())}
    first = naming(_without_quotes(before))[:1]
    if verb.use != "first" or verb.kind == "call":
        return bool(first) and (first in proper or after[:1] not in proper)
    return bool(first) and first == before[:1] and first in proper and "message" in sorts_in(before)


def _without(found: Found[Tag], words: Words) -> Words:
    return words[: found.start] + words[found.end :]


def _before(name: str, words: Words) -> Words:
    found = _list(name).first(words)
    return words[: found.start] if found else words


def _before_quote(words: Words) -> Words:
    return words[: words.index(_QUOTED)] if _QUOTED in words else words


def _without_quotes(words: Words) -> Words:
    return tuple(_FOLDED_QUOTE.sub("", " ".join(words)).split())


def _some(*names: Words) -> tuple[Words, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
