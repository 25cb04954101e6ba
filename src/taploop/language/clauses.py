"""The quotes and clauses of a sentence."""

import re

QUOTE = "[\U000f0000-\U000fffff]"
"""Matches the one character that stands for a quote in `Quoted.hidden`."""
_QUOTE = re.compile(
    rf"""(?<![A-Za-z\d])" (?: [^"] | (?<=\s)"(?=\w)[^"]*+"(?=[^"]*+") | (?<=\S)"(?=[A-Za-z\d]) )*+ "
      | (?<![A-Za-z\d])' (?: [^'] | (?<=\S)'(?=[A-Za-z\d]) )*+ '(?![A-Za-z\d])
      | [„“”][^„“”]*+[“”] | [‚‘](?:[^‘’]|’(?=[A-Za-z]))*+[‘’] | 「[^「」]*+」 | 『[^『』]*+』
      | 【[^【】]*+】 | «[^«»]*+» | »[^«»]*+« | `[^`]*+` | {QUOTE}""",
    re.VERBOSE,
)
PRESS = r"(?:click|tap|press|hit|touch|push)"
TYPE = r"(?:type|enter|input|write|key in|jot down|fill(?: in| out)?)"
CHECK = (
    r"(?:check (?:to see )?(?:that|if|whether)|expected(?: result)?(?=:)|verify|assert|ensure|make sure"
    r"|expect|validate|confirm that)"
)
_VERB = (
    rf"(?:{PRESS}|{TYPE}|{CHECK}|select|choose|pick|open|launch|scroll|swipe|go|navigate|search"
    r"|look (?:up|for)|(?:un)?check"
    r"|(?:un)?tick|turn|switch|toggle|enable|disable|set|change|hide|dismiss|find|wait|long[- ]press)"
)
_FINISH = r"(?:submit|save|send|confirm|search|post|apply|start|continue|(?:log|sign) ?in)"
_COMMAND = (
    rf"(?:{_FINISH}|delete|remove|share|call|add|create|edit|rename|archive|copy|close|play|reply|buy|pay"
    r"|accept|mark|clear|stop|download|(?:un)?install|text|block)"
)
_PREFACE = "(?:in|into|on|under|from|at|for|next to|beside|when|if|once|after|to)"
_JOINT = re.compile(
    r"([,.;]? (?i:(?:and )?(?:then|after that)),? |,? (?:and|&) |[,;.] |\r?\n| (?:>|->|→) "
    r"|[，,；]?(?:然后|接着|并且?|再)(?=点击|按回车|选择|输入|打开)|[，；](?=点击|按回车|选择|输入|打开))"
)
_DICTATES = re.compile(
    r" (?:saying|that says|titled)\b|^(?:text|tell|message|remind|don'?t|do not|never) ", re.I
)
_WRAPPER = re.compile(
    r"(?:(?:please|kindly|now(?= [a-z])|then|next,|first,|finally|just|go ahead and|(?:can|could) you(?! see)"
    r"|let'?s|try to|step \d+[:.]|\d+[.)]|(?:I|you)(?: want| need| would like|'d like) to"
    rf"|(?:given|when|and|but)(?= (?:I|the user) )|(?:I|we|to [a-z][^,]*,)(?= {_VERB} )),? +(?=\S)"
    r"|(?:请(?!求)|帮我|然后)(?=\S))+",
    re.IGNORECASE,
)
_THIRD_PERSON = re.compile(rf"^(?:the )?user ({_VERB})e?s (?!is |are )", re.IGNORECASE)


def unwrapped(text: str) -> str:
    """Without the courtesy, number, purpose or Gherkin keyword that stands before an order."""
    wrapper = _WRAPPER.match(text := text.strip())
    return _THIRD_PERSON.sub(r"\1 ", text[wrapper.end() :] if wrapper else text)


def pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE | re.DOTALL)


class Quoted:
    """A text with one character in place of each quote, so that no pattern reads the words inside it."""

    def __init__(self, text: str) -> None:
        self.quotes: list[str] = []
        self.hidden = _QUOTE.sub(self._hide, text)

    def show(self, part: str) -> str:
        return re.sub(QUOTE, lambda mark: self.quotes[ord(mark[0]) - 0xF0000], part)

    def unquote(self, part: str) -> str:
        """As `show`, without the quotation marks."""
        return re.sub(
            QUOTE, lambda mark: quote[1:-1] if len(quote := self.show(mark[0])) > 1 else quote, part
        )

    def _hide(self, quote: re.Match[str]) -> str:
        self.quotes.append(quote[0])
        return chr(0xF0000 + len(self.quotes) - 1)


def clauses(text: str) -> list[str]:
    """The single steps in `text`. A label such as "Save and close" and bare text to type stay whole."""
    quoted = Quoted(text.strip())
    order = unwrapped(quoted.hidden)
    first, *rest = _JOINT.split(order if order == quoted.hidden else order.removesuffix("?"))
    found = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        if (clause := _next_clause(found[-1], joint.strip().lower(), piece)) is None:
            found[-1] += joint + piece
        else:
            found.append(clause)
    return [quoted.show(clause) for clause in found if clause.strip()] or [text]


def _starts(verbs: str, text: str) -> bool:
    return re.match(rf"(?:please )?{verbs}(?:\b|(?<={QUOTE}))", text, re.IGNORECASE) is not None


def _next_clause(left: str, joint: str, piece: str) -> str | None:
    """`piece` as a step of its own, or None if it goes on from `left`."""
    listing = joint in ("and", "&", ",")
    typing = _starts(f"(?:{TYPE}|search|look (?:up|for))", left)
    open_text = typing and not re.search(rf"{QUOTE}| (?:in|into|as|with) ", left)
    if joint in (">", "->", "→"):
        return f"Tap {piece}" if _starts(f"(?:{PRESS}|open|go to|navigate to)", left) else None
    if _starts(_PREFACE, left) and not re.search(rf"(?i)(?<!the )\b{_VERB} ", left):
        return None
    if "then" in joint or "after" in joint or not joint.isascii() or (joint == ";" and not open_text):
        return piece
    if _starts(rf"{PRESS} \S+", piece) and not (piece[0].isupper() and joint == "and"):
        return piece
    if _DICTATES.search(left) and not re.search(QUOTE, left):
        return None
    if " should " in piece and not open_text and _starts(_VERB, left) and not _starts(CHECK, left):
        return piece
    if joint in ("and", "&") and ((piece[:1].isupper() and _starts(_VERB, piece)) or " " not in left):
        return None
    if re.fullmatch(rf"(?i)(?:{_FINISH}|{_COMMAND} (?:it|him|her|them|the \w+))\W*", piece):
        # After a tap, one more verb may be the rest of a label.
        label = listing and " " not in piece and not (typing or _starts("(?:set|select|choose|tick)", left))
        return None if label and not re.search(QUOTE, left) else piece
    if open_text:
        commands = _starts(rf"(?:{_VERB}|{_COMMAND})(?: \w+)? (?:it|him|her|them|the|(?-i:[A-Z])\w*)", piece)
        return piece if commands and " into " not in piece else None
    if _starts(rf"{_VERB} \S+", piece):
        return piece
    if _starts(_COMMAND, piece) and (" " in piece or not listing or typing):
        in_value = listing and _starts("(?:set|change)", left) and not re.search(QUOTE, left)
        return piece if not in_value and (not listing or _starts(_VERB, left) or " the " in left) else None
    # In "Type A into B and C into D", the second half borrows its verb.
    links = f"into|as|with|{QUOTE}" if typing else "to" if _starts("(?:set|change)", left) else ""
    linked = links and all(re.search(rf"(?:^| )(?:{links})(?:\W|$)", half) for half in (left, piece))
    return f"{left.split()[0]} {piece}" if linked and (listing or joint == ", and") else None
