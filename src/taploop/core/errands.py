"""What a step still asks for after its actions: no word that matters may go unanswered."""

import re
from collections.abc import Iterable, Sequence

from taploop.core.actions import ActionRecord
from taploop.core.claims import judge
from taploop.core.concepts import COMMITS, DEEDS, LOOKS, SORTS, VIEWING, meanings
from taploop.core.intent import Intent, read_step
from taploop.core.wording import hide_quotes, quotes
from taploop.core.words import FILLER, KINDS, keywords, share, unspaced, words
from taploop.screen.survey import survey
from taploop.screen.view import Control, View
from taploop.screen.words import id_words

YES = frozenset(map(words, ("OK", "Okay", "Yes", "Confirm", "Proceed", "确定", "确认", "是", "はい")))
NO = frozenset(map(words, ("Cancel", "No", "Keep", "Not now", "取消", "否", "キャンセル", "いいえ")))
_NO_DEED = FILLER | KINDS | SORTS | LOOKS | VIEWING
_PARTICULAR = re.compile(
    r"(?<= )[A-Z]\w+|(?<![\w.:])\d[\d.:]*(?<![.:])(?!st|nd|rd|th)"
    r"|(?<= )(?:two|three|four|five|six|ten|all|both|every|each)\b"
)
_TROUBLE = re.compile(r"\b(?:error|warning|dialog|pop-?up|confirmation)", re.IGNORECASE)
_FURTHER = re.compile(r"(?:^| )(?:and|then|&) ")
_OBJECT_ENDS = re.compile(r" (?:to|from|in|into|on) ")
_CONDITION = re.compile(r" (?:at|for|until|when|while|during|after|before) ")
_PURPOSE = re.compile(r" (?:to|be) ([a-z]+)")
_DICTATES = re.compile(r" (?:with|saying) ")
_PRESSES = re.compile(r" (?:click|tap|press|hit) ")


def verb_of(intent: Intent) -> str:
    """The first word of a wish such as "archive the note". Empty where a tap on its object is all it asks."""
    if intent.literal or intent.verb != "tap" or intent.state is not None:
        return ""
    verb = next((word for word in words(intent.target) if word != "get"), "")
    idle = verb in _NO_DEED or (unspaced(verb) and verb not in DEEDS)
    return verb if verb in DEEDS or (verb.isalpha() and not idle) else ""


def says(text: str, word: str, said: str) -> bool:
    """Whether `text` holds a word of `said`, or what it means there."""
    senses = meanings(said).get(word, frozenset())
    return word in words(text) or any(senses & own for own in meanings(text).values())


def owes_verb(intent: Intent, steps: Sequence[ActionRecord]) -> bool:
    """A tap on the note does not archive it. A control that shares no word may say the wish another way."""
    verb, touched = verb_of(intent), _touched(steps)
    if (verb,) in YES:  # Any word on a button may mean yes.
        return False
    if not verb or not touched or any(says(_own(control), verb, intent.said) for control in touched):
        return False
    if any(_picks(step) and says(step.shown, verb, intent.said) for step in steps):  # Under "Sort by".
        return False
    names_object = any(share(intent.target, _own(control)) for control in touched)
    return verb in DEEDS or names_object


def left_over(intent: Intent, steps: Sequence[ActionRecord]) -> str:
    """The first words of the step that none of its actions answers, such as a time or a second clause."""
    touched = _touched(steps)
    if not touched or intent.app:
        return ""
    own = " ".join([*(f"{_own(c)} {c.context}" for c in touched), *(s.action.text or "" for s in steps)])
    # Elsewhere on the screen, a name may be the page's subject. Among twins it is another row's.
    around = " ".join([own, *(s.shown for s in steps if s.action.control and not s.action.control.position)])
    asked = intent.target
    for clause in _tails(_FURTHER, asked):
        if not any(says(own, key, asked) for key in keywords(_OBJECT_ENDS.split(clause)[0])):
            return clause
    if intent.picks and intent.verb == "tap" and touched[-1].role == "picker":
        return asked if share(asked, f"{own} dropdown picker list menu") < 1 else ""
    switches = intent.state is not None and not intent.picks
    details = [*_tails(_CONDITION, asked)] if switches else []
    if intent.verb == "tap" and not intent.literal:
        details += [*quotes(asked), *(d for d in _PARTICULAR.findall(asked) if _NO_DEED.isdisjoint(words(d)))]
    return next((d for d in details if not all(says(around, key, asked) for key in keywords(d))), "")


def buried(intent: Intent, steps: Sequence[ActionRecord]) -> bool:
    """Whether a deed or a text deep in the sentence, as in "it should be deleted", has had no action."""
    said, hidden = intent.said, hide_quotes(intent.said)
    if intent.verb == "scroll":
        return not intent.target and _PRESSES.search(hidden) is not None
    # "Tap X to delete it" asks for the tap, and "use X to delete it" for the deed.
    if (intent.literal and not said.casefold().startswith("use ")) or not (touched := _touched(steps)):
        return False
    own = " ".join([*map(_own, touched), *(step.action.text or "" for step in steps)])
    deeds = {word for verb in _PURPOSE.findall(hidden) for word in words(verb)} & COMMITS
    texts = (quote for tail in _tails(_DICTATES, said) for quote in quotes(tail)[:1])
    return any(not says(own, deed, said) for deed in deeds) or any(share(text, own) < 1 for text in texts)


def awaits_answer(intent: Intent, steps: Sequence[ActionRecord], view: View, then: Sequence[str]) -> bool:
    """Whether a wish such as "delete the note" has only raised a dialog, which no later step takes up."""
    verb = verb_of(intent)
    if not verb or not _open(steps, view) or left_to_next(steps, view, then):
        return False
    return verb in COMMITS or _picks(steps[-1])


def unpicked(intent: Intent, view: View) -> Control | None:
    """An option that a wish such as "sort by size" names, and that is not chosen yet."""
    radios = [c for c in view.controls if c.role == "radio" and share(c.name, intent.said) == 1]
    closest = [
        c for c in radios if not any(share(c.name, o.name) == 1 > share(o.name, c.name) for o in radios)
    ]
    return next((c for c in closest if not c.checked), None) if verb_of(intent) else None


def left_to_next(steps: Sequence[ActionRecord], view: View, then: Sequence[str]) -> bool:
    """Whether the last action raised a dialog that the user goes on to answer or check."""
    texts = [control.name for control in view.controls if control.role == "text"]
    expected = any(_takes_up(read_step(step), view) for step in then) or _foreseen(texts, then)
    return expected and _open(steps, view)


def refusal(intent: Intent, steps: Sequence[ActionRecord], view: View, then: Sequence[str]) -> str:
    """The error that a wish such as "submit the form" has just brought up, unless a later step expects it."""
    if verb_of(intent) not in COMMITS or not steps or not (error := judge("an error is shown", view)).holds:
        return ""
    texts = [item.text for item in error.evidence if item.text not in steps[0].shown]
    return texts[0] if texts and not _foreseen(texts, then) else ""


def agreeing(controls: Iterable[Control]) -> Control | None:
    """The button that says yes, where a dialog offers just that and a way out."""
    buttons = [control for control in controls if control.role not in ("text", "image")]
    others = [button for button in buttons if words(button.name) not in NO]
    return others[0] if len(buttons) == 2 and len(others) == 1 and others[0].role == "button" else None


def _open(steps: Sequence[ActionRecord], view: View) -> bool:
    """Whether a dialog shows that the last action raised, or made a choice in."""
    concerned = bool(steps) and ("dialog opened" in steps[-1].change or _picks(steps[-1]))
    return concerned and survey(view.screen).dialog is not None


def _picks(step: ActionRecord) -> bool:
    return step.action.control is not None and step.action.control.role == "radio"


def _foreseen(texts: Sequence[str], then: Sequence[str]) -> bool:
    def speaks_of(step: str, text: str) -> bool:
        return share(text, step) >= 0.6 or any(share(quote, text) == 1 for quote in quotes(step))

    return any(_TROUBLE.search(step) or any(speaks_of(step, text) for text in texts) for step in then)


def _takes_up(intent: Intent, view: View) -> bool:
    if intent.verb != "tap":
        return intent.verb == "back" or any(control.role == "field" for control in view.controls)
    answers = [*YES, *NO, words("dismiss"), *(words(c.name) for c in view.controls if c.role != "text")]
    return any(answer and set(answer) <= set(words(intent.said)) for answer in answers)


def _touched(steps: Sequence[ActionRecord]) -> list[Control]:
    touches = (step.action for step in steps if step.action.kind in ("tap", "long_press", "type", "set"))
    return [action.control for action in touches if action.control]


def _own(control: Control) -> str:
    return f"{control.name}, {control.detail}, {control.value or ''}, {id_words(control.resource_id)}"


def _tails(joint: re.Pattern[str], text: str) -> list[str]:
    return [text[found.end() :] for found in joint.finditer(hide_quotes(text))]
