"""Which wheels, slider, calendar or clock a caption stands for."""

import re
from dataclasses import replace

from taploop.agent.widgets import calendars, clocks, date_fields, sliders, wheels
from taploop.agent.widgets.parts import Scale
from taploop.core.steps import Target
from taploop.language.vocabulary import fold, listed
from taploop.language.words import occurrences
from taploop.screen.view import Control, View
from taploop.verify.match import match, match_partly
from taploop.verify.moments import DATE, TIME, half_of, is_for, is_month_or_weekday, moments
from taploop.verify.values import after_label
from taploop.verify.widgets import INPUTS


def scales_for(value: str, view: View) -> list[Scale]:
    """Those in view that could take it."""
    found = wheels.find(view) + sliders.find(view)
    if moments(value):
        found += calendars.find(view) + clocks.find(view) + date_fields.find(view)
    return sorted((s for s in found if not s.takes or is_for(s.takes, value)), key=lambda s: s.parts[0].path)


def named(target: Target, view: View) -> list[Control]:
    bare = replace(target, text=_less_sort(target.text), role="", readings=())
    ways = (target, bare) if target.role != "field" and bare.text else (target,)
    found = next(filter(None, (way(each, view) for way in (match, match_partly) for each in ways)), [])
    return found or [c for c in view.controls if c.role == "text" and after_label(bare.text, c.name)]


def is_general(target: Target, scale: Scale) -> bool:
    """As in "set the time to 7:30", which names no caption."""
    word = _less_sort(target.text).lower()
    return word in ("", "date", "time") and not target.id and scale.parts[0].role != "slider"


def scale_of(control: Control, scales: list[Scale], view: View) -> Scale | None:
    """The widget that `control` is part of, or that follows it with no other caption between."""
    if own := [scale for scale in scales if control in scale.parts]:
        return own[0]
    later = view.controls[view.controls.index(control) + 1 :]
    scale = next((s for s in scales if s.parts[0] in later), None)
    if not scale or control.role in INPUTS or control.checked is not None:
        return None
    if control.role != "text" and (control.detail or control.markup.popup) and not scale.takes:
        return None  # A row with a value of its own.
    first, bounds, line = scale.parts[0], scale.bounds, max(view.screen.size) // 30
    worded = not first.guessed and len(scale.parts) == 1 and any(map(str.isalpha, _less_sort(first.name)))
    if first.role == "slider" and worded and not occurrences(control.name, first.name):
        return None
    reach = 9 if first.role not in INPUTS else 3
    between = later[: later.index(first)]
    foreign = (c for c in between if not _is_trim(c, drawn=reach > 3))
    return scale if bounds.top - control.bounds.bottom < reach * line and not any(foreign) else None


def _less_sort(name: str) -> str:
    """Without a last word such as "wheel"."""
    rest, _, last = name.rpartition(" ")
    return rest if listed("pickers.sorts").names(last) else name


def _is_trim(control: Control, *, drawn: bool) -> bool:
    """Whether it may stand between a caption and its widget. A `drawn` calendar or clock has a heading."""
    name = control.value or ("" if control.guessed else control.name)
    is_wordless = not re.search(r"[^\W\d]{3}", name)
    is_date = bool(is_month_or_weekday(name) or moments(name) or half_of(name) is not None)
    if control.role in INPUTS or control.checked is not None:
        return drawn and (is_date or bool(re.fullmatch(r"\d{4}", name)))
    if control.role == "text":
        is_heading = listed("pickers.parts").names(name) or listed("pickers.prompts").names(name)
        return is_wordless or is_date or is_heading
    is_answer = listed("screen.no").names(name) or listed("screen.applies").names(name)
    return drawn or is_wordless or is_date or is_answer


def picker_button(caption: Control, value: str, view: View) -> Control | None:
    """The button after a caption that shows a date or a time, or offers to pick one."""
    if caption.role not in ("text", "button") or caption.detail or not is_for(DATE + TIME, value):
        return None
    later = (c for c in view.controls if c.role == "button" and c.path > caption.path)
    for button in (c for c in later if c.bounds.level_with(caption.bounds)):
        shown, offers = moments(button.name), listed("pickers.openers").first(fold(button.name))
        fits = all(is_for(DATE if "day" in moment else TIME, value) for moment in shown)
        if fits and (shown or (offers and not button.guessed)):
            return button
    return None
