"""Whether two names mean one thing, and how a look-alike differs from what was asked for."""

import re
from difflib import SequenceMatcher
from functools import cache

from taploop.language.vocabulary import entry, is_common, keywords, says, stem_set, word_set
from taploop.language.words import is_unspaced, occurrences, same, segments, stems, words

_COUNT = re.compile(r"\s*[(\[]\d+\+?[)\]]$")
_TO = re.compile(r" (?:to|into|from|before|after|[-–→>]|->) ")
_ASIDE = re.compile(r"\s*[(\[].*[)\]]$")
_PRICE = re.compile(r"(?:for )?(?:[$€£¥₹] [\d.,]+|[\d.,]+ [$€£¥₹])")
_LONG = 4
"""A name of more words than this is a sentence, which people call by a part."""
_LITERAL = re.compile(r"(?<= )[A-Z]\S*|\S*(?:\d|\w\.\w|[a-z][A-Z])\S*")
_REWORDED, _RENAMED = 1.5, 4.0
"""The log odds that a description needs, and that a name needs."""


def without_count(name: str) -> str:
    return _COUNT.sub("", name)


def parts(name: str) -> list[str]:
    """`name` and its segments. "Ann, Bob" is one group, which is neither of its members."""
    members = name.split(", ")
    is_group = all(
        member.istitle() and member.isalpha() and not is_common(stems(member)[0]) for member in members
    )
    return [name] if is_group else segments(name)


def also_called(wanted: str, name: str) -> bool:
    """Whether `name` is `wanted` with a count, or with a state or a second line after a comma or colon."""
    first, *rest = parts(name)[1:] or [""]
    stated = words(" ".join(rest)) in (("on",), ("off",))
    return same(wanted, without_count(name)) or (same(wanted, first) and (stated or not is_command(first)))


def fits(wanted: str, name: str) -> bool:
    """Whether `name` adds only words that do not matter: "Save changes", "Pay $20", "Ann Lee"."""
    if not words(wanted):
        return False
    stem, _, extension = name.rpartition(".")
    if same(wanted, _ASIDE.sub("", name)) or (
        same(wanted, stem) and extension.lower() in word_set("extensions")
    ):
        return not (is_command(name) and polarity(name) - polarity(wanted))
    if not is_command(name) and any(same(wanted, part) for part in re.split(" (?:and|&) ", name)):
        return True
    have, creates = words(name), set(words(wanted)) <= word_set("creating")
    for start, end in occurrences(wanted, name):
        before, after = set(have[:start]), have[end:]
        numbered = any(map(str.isdigit, wanted))
        sorts = stem_set("nouns") if creates or numbered else frozenset()
        harmless = set(after) <= word_set("endings", "extensions") or (
            creates and set(stems(" ".join(after))) <= sorts
        )
        priced = _PRICE.fullmatch(" ".join(after)) and not numbered
        opened = before <= word_set("openings") or (numbered and set(stems(" ".join(before))) <= sorts)
        if opened and (harmless or priced or (not before and _is_person(name))):
            return True
    return False


def opposes(wanted: str, name: str) -> bool:
    """Whether `name` negates `wanted`, says the opposite, or has another number."""
    own, other = set(stems(wanted)) - set(stems(name)), set(stems(name)) - set(stems(wanted))
    shares = not set(keywords(wanted)).isdisjoint(stems(name))
    denies = any(not says(wanted, stem, name) for stem in polarity(_ASIDE.sub("", name)))
    negated = denies and shares and not polarity(wanted)
    contrasts = any(own & group and other & group for group in _contrasts())
    prefixed = ((prefix, a, b) for prefix in ("un", "de", "dis", "non") for a in own for b in other)
    reversed_ = any(prefix + a == b or prefix + b == a for prefix, a, b in prefixed)
    renumbered = _numbers(wanted) - _numbers(name) and _numbers(name) - _numbers(wanted)
    return bool(negated or contrasts or reversed_ or renumbered or _runs_backwards(wanted, name))


def _runs_backwards(wanted: str, name: str) -> bool:
    """As "Oslo to Lima" does to "Lima to Oslo"."""
    sides = [[set(keywords(side)) for side in _TO.split(text, maxsplit=1)] for text in (wanted, name)]
    if any(len(each) < 2 for each in sides):
        return False
    (start, end), (other_start, other_end) = sides
    return bool(start & other_end - end and end & other_start - start)


def qualifies(wanted: str, name: str, around: str, described: bool) -> bool:
    """Whether the two share a word and differ in another that matters, as Save and Save draft do.

    `around` holds words that the control's surroundings lend it. `described`: `wanted` is no name.
    """
    extension = same(wanted, name.rpartition(".")[2]) and "." in name
    if extension or fits(wanted, name) or set(keywords(wanted, "widgets")).isdisjoint(stems(name)):
        return False
    if is_unspaced(name):  # Pairs of characters are too rough to compare one by one.
        return name.startswith(wanted)
    idle = stem_set("fillers", "widgets", "kinds", "sorts", "openings", "endings")
    # Beside a name, even a small word makes another: "Save as", "Twenty-one".
    spare = idle if described else stem_set("widgets", "openings", "endings")
    spare |= frozenset() if is_command(name) else stem_set("sorts")
    added = [stem for stem in stems(name) if stem not in spare and not says(wanted, stem, name)]
    lacking = [
        stem for stem in stems(wanted) if stem not in idle and not says(f"{name} {around}", stem, wanted)
    ]
    lacking = [stem for stem in lacking if stem not in stem_set("nouns") or is_command(name)]
    if described:
        proper = stems(" ".join(word for word in wanted.split() if word[0].isupper()))
        rare = [stem for stem in lacking if len(stem) > 3 and stem not in proper and not is_common(stem)]
        slips = {a: b for a in rare for b in added if SequenceMatcher(None, a, b).ratio() > 0.85}
        added, lacking = [s for s in added if s not in slips.values()], [s for s in lacking if s not in slips]
        lacking = [stem for stem in lacking if stem not in stem_set("looks") or added]
    # "The politics podcast" describes a title, and does not name it.
    titled = described and " " in wanted and len(words(name)) > 2 and not is_command(name)
    other_words = (lacking and (added or described)) or (added and titled)
    if other_words and rewords(wanted, name, around, described):
        return False
    inflected = any(inflects(a, b) for a in words(wanted) for b in words(name))
    in_part = len(words(name)) > _LONG and not is_command(name) and (described or len(words(wanted)) > 2)
    return bool(lacking or (added and not in_part) or (inflected and (not described or is_command(wanted))))


def rewords(wanted: str, name: str, around: str = "", described: bool = True) -> bool:
    """Whether the encoder is sure that both say the same, as "flight mode" and "Airplane mode" do."""
    from taploop.language.encoder import fits  # Slow to load, and most steps never get here.

    least = _REWORDED if described else _RENAMED
    return not lacks_literal(wanted, f"{name} {around}") and fits(wanted, [name])[name] >= least


def lacks_literal(wanted: str, text: str) -> bool:
    """A proper name, a number, a file's name or "all" has no other wording: GitLab is not GitHub."""
    literal = {*stems(" ".join(_LITERAL.findall(wanted))), *stem_set("sweeping").intersection(stems(wanted))}
    return not literal <= {*stems(text), *stem_set("fillers")}


def inflects(verb: str, word: str) -> bool:
    """As "Archived" does "archive", and "Following" does "follow"."""
    return stems(verb) == stems(word) and not same(verb, word) and word.endswith(("ed", "ing"))


def swaps_a_word(wanted: str, name: str) -> bool:
    """For a free goal, which may say much that no label does: "Dark red" for "pick dark blue"."""
    said, own = keywords(wanted), keywords(name)
    added = [stem for stem in own if not says(wanted, stem, name)]
    if not added or is_unspaced(own[0]):
        return False
    acts = is_command(name) or own[0] in stem_set("steps")
    if set(said) <= set(own) or (stem_set("sweeping").intersection(added) and acts):
        return not fits(wanted, name)
    lacking = [stem for stem in said if not says(name, stem, wanted)]
    if is_command(name) and all(stem_set("nouns").intersection(odd) for odd in (added, lacking)):
        return not rewords(wanted, name)  # It does that to another sort of thing.
    if lacks_literal(wanted, name) and len(stems(name)) > 2:  # "Save to PDF" for "Save to Drive".
        said, own = stems(wanted), stems(name)
    before = [
        {keys[at - 1] for at, stem in enumerate(keys) if at and stem in odd}
        for keys, odd in ((said, lacking), (own, added))
    ]
    return len(added) == 1 and len(own) > 2 and bool(before[0] & before[1]) and not rewords(wanted, name)


def polarity(text: str) -> set[str]:
    return set(stems(text)) & stem_set("negations", "reversals")


def _numbers(text: str) -> set[str]:
    return {stem.lstrip("0") for stem in stems(text) if stem[-1].isdigit()}


def is_command(name: str) -> bool:
    return not stem_set("on_items", "commits", "commands").isdisjoint(stems(name)[:1])


def _is_person(name: str) -> bool:
    two_words = re.fullmatch(r"[^\W\d_]+ [^\W\d_]+", name) is not None
    return two_words and name.istitle() and not any(map(is_common, stems(name)))


@cache
def _contrasts() -> list[frozenset[str]]:
    return [frozenset(stem for word in group.split() for stem in stems(word)) for group in entry("contrasts")]
