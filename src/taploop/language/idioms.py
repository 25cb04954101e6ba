"""Everyday ways to ask, reworded as a verb followed by its object."""

import re

_NAME = r"(?-i:[A-Z][A-Za-z]+)"
_WHO = r"(?!me\b|us\b)((?:\S+ ){0,2}?\S+)"
_KIN = "friend|sister|brother|mom|mum|mother|dad|father|wife|husband|son|daughter|boss|colleague|coworker"
_GREETING = r"hi|hello|thanks|sorry|happy birthday|good \w+"
_CLAUSE_START = r"(?:^|(?<=[,.] )|(?<=\band )|(?<=\bthen )|(?<=\bplease )|(?<=\byou ))"
_OPENINGS = {
    rf"(?:use (?:the )?{_NAME}(?: app)? to|(?:in|on|using) (?:the )?{_NAME}(?: app)?(?= (?-i:[a-z]))) ": "",
    rf"give {_WHO} a (?:quick )?(?:call|ring|buzz)\b": r"call \1",
    rf"get {_WHO} on the (?:phone|line)\b": r"call \1",
    rf"let {_WHO} know\b": r"tell \1 that",
    rf"(?:shoot|drop|write) {_WHO} an? (?:quick |short )?(?:text|message|line|email)\b": r"text \1",
    rf"(?:ping|notify|inform|remind|wish|thank|answer|congratulate) (?={_NAME})": "tell ",
    rf"(?:say|write) +({_GREETING}|ǂ\d+ǂ) +to (?={_NAME})": r"text \1 to ",
    rf"say ({_GREETING})\b(?! to)": r"text \1",
    r"(?:move|put|send) (.+?) (?:to|in|into) (?:the )?(?:trash|bin|recycle bin)\b": r"delete \1",
    rf"search for ((?:{_NAME} ?)+)(?=,? (?:and|then) \w+ (?:it|him|her)\b)": r"find \1",
    rf"(?:delete|remove) (?:the )?((?:{_NAME} )+)app\b(?= from|[.,]|$)": r"uninstall \1",
    r"(?:reply to|respond to|answer) ((?:\w+ )?\w+)['’]s (?:\w+ )?(?:message|text|e?mail)\b": r"reply to \1",
    r"confirm(?: it| that| the \w+)?\.?$": "tap confirm",
}
_ANYWHERE = {
    rf"\bmy (?:{_KIN}),? (?={_NAME})": "",
    r"['’]s (?=(?:contact|chat|conversation)\b(?! \w+ing\b| photo| picture))": " ",
    r"\b((?:call|dial|text|to) (?:\w+ )?\w+)['’]s (?:phone number|number|mobile|cell|phone)\b": r"\1",
    r"\b(all|every\w*)\b([^.,]*?),? but (?!do|never|keep|leave)": r"\1\2 except ",
    r"(给.{1,12}?发)(?= ǂ)": r"\1消息",
    r"^[A-Za-z]+で": "",
    r"に[^、。]+?と(?:伝えて|連絡して|送って)": "に送って",
    r"(?:跟|对|和)(.{1,12}?)说|(?:发消息|发短信|发微信)?告诉([^我].{0,11}?)(?=我)": r"给\1\2发消息说",
}
_IDIOMS = {_CLAUSE_START + opening: plain for opening, plain in _OPENINGS.items()} | _ANYWHERE


def reworded(text: str) -> str:
    """`text` has its quotations hidden as ǂ1ǂ, so that none is changed."""
    for idiom, plain in _IDIOMS.items():
        text = re.sub(idiom, plain, text, flags=re.IGNORECASE)
    return text
