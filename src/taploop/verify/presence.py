"""Whether a text, an error or work in progress shows."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from taploop.core.steps import Target
from taploop.language.vocabulary import fold, keywords, listed, stem_set, word_set
from taploop.language.words import occurrences, same, segments, stems, words
from taploop.screen.containers import containers
from taploop.screen.survey import survey
from taploop.screen.view import Control, View
from taploop.verify.judgement import UNSEEN, UNSURE, Evidence, Judgement
from taploop.verify.match import anchors, match, match_best, placed
from taploop.verify.rows import level, owned, title_stems

_WRAPPED = re.compile(
    r"(?:(?:text|words?|message|label|heading|title) )?(.+?)(?: (?:text|message|label|heading|title"
    r"|option|item|row))?"
)


def texts(control: Control, typed: Collection[str] = ()) -> list[str]:
    """What the app shows in it: no guessed name, no placeholder, and nothing that the run typed."""
    own = ["" if control.guessed else control.name, control.detail]
    if control.role == "field":
        own = [text for text in (own[0], *control.detail.split(", ")) if text != control.markup.placeholder]
    echoes = control.password or (
        control.role == "field" and any(same(t, control.value or "") for t in typed)
    )
    return [text for text in (*own, "" if echoes else control.value) if text]


def affirms(text: str, phrase: str) -> bool:
    """`text` holds `phrase`, and is not "Not saved" or "Partly saved" to its "Saved"."""
    denials = word_set("negations", "hedges")
    parts = [part for part in segments(text)[1:] if occurrences(phrase, part)] or [text]
    befores = (
        words(part)[max(0, start - 3) : start] for part in parts for start, _ in occurrences(phrase, part)
    )
    return any(denials.isdisjoint(before) and before[-2:] != ("failed", "to") for before in befores)


def at_work(control: Control) -> bool:
    """A spinner, or words such as "Saving…"."""
    said, verbs = fold(control.name), listed("screen.working")
    if control.name.endswith(("…", "...")) and control.role != "field" and said:
        return bool(verbs.at(said)) or (said[0].endswith("ing") and len(said) <= 4)
    return (control.role == "progress" and control.value is None) or (
        control.role == "text" and verbs.spans(said)
    )


def working(view: View) -> bool:
    """Whether the screen is blank or shows work in progress, so that what is absent may yet come."""
    blank = not any(control.own_words for control in view.controls) and not view.offered("scroll")
    return view.screen.busy or bool(view.screen.unreadable) or blank or any(map(at_work, view.controls))


def error_in(controls: Iterable[Control]) -> Judgement:
    """True with the error's words; None where words only may be one."""
    verdict = Judgement(False, (Evidence("error", "absent"),), unseen=True)
    for control in controls:
        if control.markup.invalid:
            return Judgement(True, (Evidence(control.markup.message or control.name),))
        line = control.name if control.role == "text" else control.detail if control.role != "field" else ""
        said = fold(line)
        found = [
            f for f in listed("screen.errors").scan(said) if said[: f.start][-1:] not in (("no",), ("0",))
        ]
        troubled = listed("screen.troubles").first(said) is not None
        marked = control.markup.alert or "error" in stems(control.resource_id)
        pleased = (
            listed("screen.successes").first(said) and not troubled and word_set("negations").isdisjoint(said)
        )
        if line and (found or (marked and not pleased)):
            return Judgement(True, (Evidence(line),))
        verdict = UNSURE if troubled else verdict
    return verdict


def shown(target: Target, view: View, typed: Collection[str]) -> Judgement:
    if target.role == "keyboard":
        there = any(window.kind == "keyboard" for window in view.screen.windows)
        return Judgement(there, (Evidence("keyboard", "open" if there else "closed"),))
    if target.role == "dialog" and survey(view.screen).dialog:
        return Judgement(True, (Evidence("dialog", "open"),))
    verdict = error_in(view.controls) if target.role == "error" else _text(target, view, typed)
    return UNSURE if verdict.holds is False and verdict.unseen and working(view) else verdict


def _selected(target: Target, view: View, typed: Collection[str]) -> Judgement:
    """Its text is whole words, as in `see`. With a role, it is the control's very name."""
    text, name = target.text * (not target.role), target.text or target.id or target.role
    named = [[c] for c in match(target, view) if c.role != "text"]
    pool = [c for each in containers(target.inside, view) for c in each] if target.inside else view.controls
    every = containers(target.id, view) if target.id else [[c] for c in pool]
    near = [each for each in every if not text or any(occurrences(text, t) for t in _lines(each, typed))]
    near = named if target.role else placed(target, near, view)
    sure = [one for one in near if one and (not text or any(affirms(t, text) for t in _lines(one, typed)))]
    if sure and (target.role or len(sure) >= abs(target.nth)):
        return Judgement(True, (Evidence(name),))
    if near != sure or (target.id and named and not every):  # An action also takes a class for an id.
        return UNSURE
    counted = abs(target.nth) > 1 and view.offered("scroll")  # An order is counted in view.
    return UNSEEN if counted else Judgement(False, (Evidence(name, "absent"),), unseen=True)


def _text(target: Target, view: View, typed: Collection[str]) -> Judgement:
    if target.id or (target.exact and (target.located or (target.role and not target.text))):
        return _selected(target, view, typed)
    lines = _lines(view.controls, typed)
    holders = [c for c in view.controls if occurrences(target.text, c.own_words)]
    if holders and not target.exact and all(_only_mentions(c, target.text) for c in holders):
        return UNSEEN
    wrapped = _WRAPPED.fullmatch(target.text)
    phrases = [reading.text for reading in target.readings if not (reading.within or reading.role)]
    if not (target.role or target.within):
        phrases += [target.text, wrapped[1] if wrapped and not (target.exact and not target.readings) else ""]
    for phrase in filter(None, phrases):
        if any(affirms(line, phrase) for line in lines if not _echoes(line, phrase, typed)):
            return Judgement(True, (Evidence(phrase),))
    visible = [c for c in view.controls if c.role != "field" or target.role]
    if target.text and not (target.exact and not target.role):
        if found := match_best(target, view, visible):
            return Judgement(True, (Evidence.of(found[0]),))
        holders = [c for c in visible if any(affirms(t, target.text) for t in texts(c, typed))]
        rows = () if target.role else target.within[:1]
        if any(owned(anchor, holders, view) for row in rows for anchor in anchors(row, view)):
            return Judgement(True, (Evidence(target.text, row=target.within[0]),))
    name = next(reversed(list(filter(None, phrases))), target.text) if not target.role else target.text
    if any(occurrences(f"no {name}", line) for line in lines):
        return Judgement(False, (Evidence(f"no {name}"),))
    if not target.role and not target.within and any(occurrences(name, line) for line in lines):
        return UNSURE
    if not name or not (target.exact or (target.named and not _nearly(target, name, lines, view))):
        return UNSEEN
    return Judgement(False, (Evidence(name, "absent"),), unseen=True)


def _echoes(line: str, phrase: str, typed: Collection[str]) -> bool:
    """In "Results for Dune", the app only repeats the query that the run typed."""
    leads = (
        f"{lead} {phrase}" for lead in ("results for", "result for", "matches for", "matching", "found for")
    )
    return any(same(phrase, text) for text in typed) and any(occurrences(lead, line) for lead in leads)


def _only_mentions(control: Control, phrase: str) -> bool:
    """A "Show word count" setting is no word count, and the box that searches for Bob is not Bob."""
    setting = control.checked is not None and words(control.name)[:1] in (("show",), ("hide",), ("display",))
    searching = control.role == "field" and "search" in words(control.name)
    return (setting or searching) and not same(phrase, control.name)


def _lines(controls: Iterable[Control], typed: Collection[str]) -> list[str]:
    """Each control's texts, then each line's, then each pair that reads as a caption and its value."""
    own = [(control, found) for control in controls if (found := texts(control, typed))]
    lines = [text for _, found in own for text in found]
    runs: list[str] = []
    for (before, _), (control, found) in pairwise([*own[:1], *own]):
        if before is not control and level(before, control):
            apart = control.role == before.role == "button"
            runs[-1] += " | " * apart + " " + " ".join(found)
        else:
            runs.append(" ".join(found))
    return lines + [run for run in runs if run not in lines]


def _nearly(target: Target, name: str, lines: list[str], view: View) -> bool:
    """Words that are not quoted may be a loose description of something that is there, or a count."""
    wanted = set(keywords(name, "widgets")) - title_stems(view)
    logic = not {"or", "all", "only", "both"}.isdisjoint(words(name)) or re.match(r"\d+ [a-z]", name)
    described = any(word.islower() for word in name.split()[1:]) and not any(map(str.isdigit, name))
    half = any(len(wanted & set(stems(line))) * 2 >= len(wanted) > 0 for line in lines)
    close = described and not target.role and half
    return bool(logic or close) or not stem_set("sweeping").isdisjoint(wanted)
