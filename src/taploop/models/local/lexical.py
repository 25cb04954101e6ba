"""The features that come from comparing a step's words with a control's."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from taploop.core.steps import Step
from taploop.language.clauses import Quoted
from taploop.language.vocabulary import stem_set
from taploop.language.words import stems
from taploop.models.local.matching import FILLER, KINDS, Features, Phrase, id_words, own_words, phrase
from taploop.screen.view import Control, View
from taploop.verify.names import opposes

COMMANDS, MAKING = stem_set("on_items", "commits", "commands"), stem_set("making")
LOOKS, SORTS = stem_set("looks"), stem_set("sorts")
_PROPER = re.compile(r"\b[A-Z]\w+")
_HEAD_ENDS = re.compile(r" (?:of|for|on|in|from|to|with|at) ")


class Wording:
    """A step's words, cut up once for all the controls that compete for it."""

    def __init__(self, step: Step, controls: Sequence[Control], view: View) -> None:
        self.step, self.literal = step, step.verb != "free"
        self.target = _target(step, [phrase(control.name) for control in controls], _topic(view))
        self.said = phrase(step.said.replace(" ".join(step.target.within), "") if self.literal else step.said)
        self.verb = step.command
        self.command = next(
            (word for word in stems(step.target.phrase) if self.literal and word not in FILLER), ""
        )
        self.indefinite = {"the", "this"}.isdisjoint(self.said.words[1:2])
        self.shown = {word for control in view.controls for word in own_words(control).words}
        head, *rest = _HEAD_ENDS.split(step.target.phrase)
        self.head = phrase(head if rest else "")
        self.quotes = [phrase(quote) for quote in Quoted(step.target.phrase).quotes]
        self.proper = phrase(" ".join(_PROPER.findall(step.target.phrase, 0 if self.literal else 1)))
        self.counts = Counter(word for control in controls for word in set(own_words(control).words))
        self.letters = set(re.findall(r"\w+", step.target.phrase))
        spellings = sorted((self._spelling(control.name), stems(control.name)) for control in controls)
        self.best_spelling = {name: level for level, name in spellings}

    def features(self, control: Control) -> Features:
        around = phrase(f"{control.name[:80]} {id_words(control)} {control.context[:60]} {control.detail}")
        shared = self._shared(control, around)
        return shared | self._near_misses(control, around, shared)

    def _rarity(self, word: str) -> float:
        return float(self.counts[word] ** -0.5) if self.counts[word] else 0.7

    def _shared(self, control: Control, around: Phrase) -> Features:
        target, said, rarity = self.target, self.said, self._rarity
        name, identifier = phrase(control.name), phrase(id_words(control))
        in_name, named = target.loose_share_in(name, rarity), name.loose_share_in(target)
        in_id, anywhere = target.loose_share_in(identifier, rarity), target.loose_share_in(around, rarity)
        in_own = max(in_id, target.loose_share_in(own_words(control), rarity))
        has_verb = bool(self.verb) and name.nearly_holds(self.verb, said) >= 0.8
        wordless = set(name.words) <= set(identifier.words)
        same = "".join(name.keys) == "".join(target.keys) or name.words == said.words
        return {
            "exact": bool(name.words) and same,
            "quote": any(quote.words == name.words for quote in self.quotes),
            "in_name": in_name,
            "named": named,
            "both_ways": in_name * named,
            "name_said": name.loose_share_in(said),
            "detail_named": phrase(control.detail).share_in(target),
            "detail_exact": any(
                phrase(part).keys == target.keys != () for part in control.detail.split(", ")[:6]
            ),
            "caption": wordless and phrase(control.context.partition(", ")[0]).keys == target.keys != (),
            "in_own": in_own,
            "all_in_own": in_own >= 0.8,
            "in_id": in_id,
            "id_named": identifier.loose_share_in(target),
            "anywhere": anywhere,
            "all_anywhere": anywhere >= 0.8,
            "same_meaning": bool(target.meanings & name.meanings),
            "head": self.head.loose_share_in(name),
            "run": min(3, len(set(pairwise(said.words)).intersection(pairwise(name.words)))) / 3,
            "verb": has_verb,
            "verb_alone": has_verb and len(name.keys) == 1,
            "wordy": math.log(1 + len(name.words)),
        }

    def _near_misses(self, control: Control, around: Phrase, shared: Features) -> Features:
        """The signs that a control which shares words with the step is still not the one."""
        target, name, own = self.target, phrase(control.name), own_words(control)
        strange = [key for key in target.keys if around.nearly_holds(key, target) < 0.6]
        spelling, whole_name = self._spelling(control.name), name.share_in(target)
        lacks_verb = bool(self.verb) and self._lacks(control, self.verb)
        # "Add music" is often just Music, but "save the note" is never Note.
        for_short = self.verb in MAKING and control.role != "field" and whole_name == 1 and self.indefinite
        unknown = [key for key in strange if self.proper.holds(key)]
        is_field, tapping = control.role == "field", self.step.verb not in ("type", "set")
        names_field = self.step.verb == "set" or (self.step.verb == "type" and self.proper.words)
        return {
            "respelled": spelling < self.best_spelling[stems(control.name)],
            "inflected": len(name.words) == 1 and name.keys == target.keys and not spelling,
            "differs": whole_name > 0 and max(shared["in_name"], shared["named"]) < 0.8,
            "odd_one_out": _odd_one_out(target, name) * min(2, len(name.keys) - 1),
            "qualified": control.role == "radio"
            and whole_name == 1
            and not all(map(self.counts.get, strange)),
            "opposite": opposes(self.step.said, control.name) and control.checked is None,
            "command_missing": self.verb in COMMANDS and lacks_verb and not for_short,
            "field_asked": lacks_verb and is_field,
            "switch_asked": lacks_verb and control.role in ("switch", "checkbox") and shared["named"] < 0.8,
            "field_otherwise": is_field and tapping and bool(strange) and KINDS.isdisjoint(target.words),
            "command_unlabelled": self.command in COMMANDS
            and bool(control.name)
            and self._lacks(control, self.command),
            "command_unasked": any(
                word in COMMANDS and self.said.nearly_holds(word, name) < 0.8 for word in name.words[:1]
            ),
            "proper_missing": bool(unknown) and (self.literal or not self.shown.issuperset(unknown)),
            "other_row": self._other_row(control, strange),
            "quote_missing": any(quote.loose_share_in(around) < 0.8 for quote in self.quotes),
            "number_missing": any(key[0].isdigit() and not own.holds(key) for key in strange),
            "field_unrelated": bool(names_field and control.name) and not shared["in_own"],
            "mere_text": control.role == "text" and not (self.literal or shared["exact"]),
        }

    def _other_row(self, control: Control, strange: list[str]) -> bool:
        """For "call Ann Smith": this Call button is another person's."""
        acts = self.verb in COMMANDS - MAKING
        any_case = acts and self.indefinite and control.position
        names = [key for key in strange if any_case or self.proper.holds(key)]
        if control.position and not self.step.target.located:
            return bool(names) and (bool(self.verb) or not self.shown.issuperset(names))
        return acts and not self.shown.issuperset(names)

    def _lacks(self, control: Control, verb: str) -> bool:
        in_id = phrase(id_words(control)).holds(verb)
        return not in_id and own_words(control).nearly_holds(verb, self.said) < 0.8

    def _spelling(self, name: str) -> int:
        """3 for the very characters, 2 in another case, 1 for a plural, and 0 for Follow beside Following."""
        own, said = set(re.findall(r"\w+", name[:80])), self.letters
        folds = (str, str.casefold, lambda word: word.casefold().removesuffix("s"))
        return sum(set(map(fold, own)) <= set(map(fold, said)) for fold in folds)


def _topic(view: View) -> frozenset[str]:
    """What the title or the open tab calls everything here: among Notes, "note" tells nothing apart."""
    top = view.screen.size[1] / 8
    heads = (c for c in view.controls if c.selected or (c.role == "text" and c.bounds.top < top))
    return frozenset(name[0] for c in heads if len(name := stems(c.name)) == 1)


def _target(step: Step, names: list[Phrase], topic: frozenset[str]) -> Phrase:
    """The target, less the words for a kind or a look, unless a control is called by them."""
    target = phrase(step.target.phrase)
    looks = LOOKS if step.target.located or not KINDS.isdisjoint(target.words) else frozenset()
    if telling := set(target.keys) - FILLER - KINDS - SORTS - looks:
        telling = telling - topic.intersection(target.keys[-1:]) or telling
        kin = [name for name in names if not telling.isdisjoint(name.words)]
        keys = tuple(key for key in target.keys if key in telling or any(name.holds(key) for name in kin))
    elif step.target.located and not Quoted(step.target.phrase).quotes and step.target.phrase.islower():
        keys = tuple(key for key in target.words if key in target.senses and key not in KINDS | SORTS)
    else:  # Such as "the Me tab", or "the From field".
        said = f" {' '.join(target.words)} "
        spelled = [name for name in names if name.words and f" {' '.join(name.words)} " in said]
        named = max(spelled, key=lambda name: (KINDS.isdisjoint(name.words), len(name.joined)), default=None)
        keys = named.keys if named else tuple(target.senses) or target.keys
    return replace(target, keys=keys)


def _odd_one_out(target: Phrase, name: Phrase) -> bool:
    """The same words but for one, which is then the word that matters: "Dark red" for "Dark blue"."""
    if len(target.keys) != len(name.keys) or len(name.keys) < 2:
        return False
    odd = [key for key, other in zip(target.keys, name.keys, strict=True) if key != other]
    return len(odd) == 1 and name.nearly_holds(odd[0], target) < 0.8
