"""The quotes and clauses of a step."""

import re

_QUOTE = re.compile(
    r"""(?<![A-Za-z\d])" (?: [^"] | (?<=\s)"(?=\w)[^"]*+"(?=[^"]*+") | (?<=\S)"(?=[A-Za-z\d]) )*+ "
      | (?<![A-Za-z\d])' (?: [^'] | (?<=\S)'(?=[A-Za-z\d]) )*+ '(?![A-Za-z\d])
      | “[^“”]*+” | ‘(?:[^‘’]|’(?=[A-Za-z]))*+’ | 「[^「」]*+」 | 『[^『』]*+』
      | 【[^【】]*+】 | «[^«»]*+» | `[^`]*+`""",
    re.VERBOSE,
)
HIDDEN = "\ue000"
"""Stands for each character of a quote, so that no pattern reads the words inside it."""

_PRESS = r"click|tap|press|hit"
_OTHER = (
    r"select|choose|pick|type|enter|input|fill|open|launch|scroll|swipe|go|navigate|search|check|uncheck|tick"
    r"|untick|turn|switch|toggle|enable|disable|set|change|hide|dismiss|find|wait|long[- ]press"
)
_FINISHING = r"submit|save|send|confirm|search|post|apply|start|continue|(?:log|sign)\ ?in"
_DEED = (
    rf"{_FINISHING}|delete|remove|share|call|add|create|edit|rename|archive|copy|close|play|reply|buy|pay"
    r"|accept|mark|clear|stop|download"
)
_SUBMIT = rf"(?:(?:{_DEED})\ (?:it|him|her|them|the\ \w+)(?:\ to\ \w+)?|(?P<bare>{_FINISHING}))\W*$"
_JOIN = re.compile(
    rf"""(?: [,.;]?\ (?:and\ )?(?i:then|after\ that),?\  | ,?\ (?:and|&)\  | [,;.]\  | \r?\n )
         (?= (?P<press>(?i:{_PRESS})\s\S | {_SUBMIT}) | (?i:{_OTHER})\s\S | (?P<deed>{_DEED})\b
           | (?P<more>(?:[\w-]+\ ){{0,4}}{HIDDEN} | (?:\S+\ ){{1,3}}(?:into|with|as|to)\ ) )
      | (?: [，,；]?(?:然后|接着|并且?|再) | [，；] ) (?=点击|点一下|按回车|选择|输入|打开)
      | (?P<path>\ (?:>|->|→)\ )""",
    re.VERBOSE,
)
_TYPING = re.compile(r"(?:type|enter|input|write|search)\b", re.IGNORECASE)
_NAVIGATING = re.compile(rf"(?:{_PRESS}|open|go to|navigate to)\b", re.IGNORECASE)
_ACTING = re.compile(r"(?:type|enter|input|write|search|fill|set|change|long|hold)\b", re.IGNORECASE)
_SETTING = re.compile(r"(?:set|change|fill)\b", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:in|into|on|under|from|at|for|when|if|once|after|to)\b|在", re.IGNORECASE)
_VERB = re.compile(rf"(?<!the )\b(?:{_PRESS}|{_OTHER})\b(?! (?:bar|box|field))|输入|点击")
_NAMES_FIELD = re.compile(r"\s(?:in|into|as)\s")


def hide_quotes(text: str) -> str:
    """`text` with every quote blanked out, at the same length."""
    return _QUOTE.sub(lambda quote: HIDDEN * len(quote[0]), text)


def quotes(text: str) -> tuple[str, ...]:
    return tuple(quote[0][1:-1] for quote in _QUOTE.finditer(text))


def clauses(step: str) -> list[str]:
    """The single actions in `step`. A label such as "Save and close" and bare text to type stay whole."""
    hidden, parts, start, verb = hide_quotes(step), [], 0, ""
    for join in _JOIN.finditer(hidden):
        left = verb + hidden[start : join.start()]
        if left.strip() and _separates(left, join):
            parts.append(verb + step[start : join.start()])
            # In 'Enter the name "A" and the city "B"', the second half borrows its verb.
            borrowed = left.split()[0] + " " if join["more"] is not None else ""
            start, verb = join.end(), "Tap " if join["path"] else borrowed
    return [*parts, verb + step[start:]]


def _separates(left: str, join: re.Match[str]) -> bool:
    typing, joint = _TYPING.match(left), join[0].strip(", ").replace("&", "and")
    if join["path"]:
        return bool(_NAVIGATING.match(left)) and " " in left
    if join["more"] is not None:
        both_quoted = typing and HIDDEN in left and HIDDEN in join["more"]
        link = join["more"].split()[-1]  # As in "type A into B and C into D".
        parallel = f" {link} " in left and (typing if link in ("into", "as") else _SETTING.match(left))
        return bool(both_quoted or parallel) and joint in ("and", "")
    if _LEAD_IN.match(left) and not _VERB.search(left):
        return False
    if joint in ("and", "") and join[0].strip() and (join.string[join.end()].isupper() or " " not in left):
        return False
    one_word = join["bare"] or (join["deed"] and not join.string[join.end("deed") :].strip(" ."))
    if (one_word or join["deed"]) and joint in ("and", "") and not _ACTING.match(left):
        # After a tap or a wish, one more verb may be the rest of a label, as in "Save and close".
        label = one_word and join["bare"] != "submit" and HIDDEN not in left
        return not label and bool(_VERB.match(left.lower()) or " the " in left)
    if join["deed"] and _SETTING.match(left) and HIDDEN not in left and "then" not in joint:
        return False
    in_bare_text = typing and HIDDEN not in left and not _NAMES_FIELD.search(left)
    return not in_bare_text or join["press"] is not None or "then" in joint
