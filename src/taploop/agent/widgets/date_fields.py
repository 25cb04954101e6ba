"""Dates and times that are typed: in a field's own format, or a part in each of several fields."""

import re
from functools import partial

from taploop.agent.search import Blocked, GoalState, Moves
from taploop.agent.widgets.clocks import has_half, set_half
from taploop.agent.widgets.opened import blur
from taploop.agent.widgets.parts import Scale, around, box_of, moment_of, move, number_of
from taploop.language.vocabulary import entry
from taploop.screen.text import id_words
from taploop.screen.view import Control, View
from taploop.verify.moments import MONTHS, PARTS, Moment, half_of, moments

_FORMAT = re.compile(
    r"\b(?:(?:yyyy|yy|mmm?m?|m|dd?|hh?|ss)(?:[-/.:, ]+|\b)){2,}(?:aa?\b|am/pm)?", re.IGNORECASE
)
_LETTERS = {"y": "year", "m": "month", "d": "day", "h": "hour", "a": "hour", "s": "second"}
_HELD = (
    (r"\d\d?:\d\d", "hh:mm"),
    (r"(?<=mm:)\d\d", "ss"),
    (r"[ap]m$", "a"),
    (r"\d{4}(.)\d\d?(.)\d\d?", r"yyyy\1mm\2dd"),
    (r"(?:1[3-9]|[23]\d)(.)\d\d?(.)\d{4}", r"dd\1mm\2yyyy"),
    (r"\d\d?(.)(?:1[3-9]|[23]\d)(.)\d{4}", r"mm\1dd\2yyyy"),
)


def find(view: View) -> list[Scale]:
    groups = enumerate(_groups(view))
    return [Scale([*group.values()], partial(_set, n), [*group]) for n, group in groups if len(group) > 1]


def _groups(view: View) -> list[dict[str, Control]]:
    """Fields that follow one another, each for another part."""
    groups: list[dict[str, Control]] = [{}]
    for field in (c for c in view.inputs() if c.role != "slider" and box_of(c, view).widget != "wheel"):
        group = groups[-1]
        part, last = _part(field, group), next(reversed(group.values()), field).bounds
        apart = field.bounds.top - last.bottom > 2 * field.bounds.height
        new_line = len(group) > 1 and part in ("month", "day", "hour") and not last.level_with(field.bounds)
        if not part or part in group or apart or new_line:
            groups.append({})
        if part:
            groups[-1][part] = field
    return [group for group in groups if group]


def _part(field: Control, before: dict[str, Control]) -> str:
    if half_of(field.value or "") is not None or re.search("meridiem|am/pm", field.name, re.IGNORECASE):
        return "half"
    for text in field.name, field.detail, field.markup.placeholder, id_words(field.resource_id):
        said = set(re.findall(r"\w+", text.lower()))  # Whole words: 日期 is no day.
        parts = [part for part in PARTS if said & {*entry("pickers.parts")[part].split(", ")}]
        if len(parts) == 1 and not _FORMAT.search(text):
            return parts[0]
        if text.lower() == "mm":
            return "minute" if "hour" in before else "month"
    return ""


def _set(place: int, state: GoalState, value: str) -> Moves[bool]:
    def group() -> dict[str, Control]:
        return next(iter(_groups(state.view)[place:]), {})

    wants, start = dict(moment_of(value)), group()
    near = around(start.values())
    if "hour" in wants and ("half" in start or (yield from set_half(state, wants["hour"], near))):
        wants |= {"hour": wants["hour"] % 12 or 12, "half": wants["hour"] // 12}
    order = [part for part in (*PARTS, "half") if part in wants and part in start]
    texts = {part: _text(part, wants[part], start[part], state.view) for part in order}
    for part, text in [*texts.items()] * 2:
        if (field := group().get(part)) and number_of(field.value or "") != wants[part]:
            if field.role == "picker" and part == "half" and not box_of(field, state.view).node.options:
                yield from set_half(state, 12 * wants[part], near)
            else:
                yield from move(state, field, text)
    if any(field.focused for field in group().values()):
        yield from blur(state)  # Some take a value, or correct it, only when the focus leaves.
    if all(part in group() and number_of(group()[part].value or "") == wants[part] for part in texts):
        return "half" not in wants or has_half(12 * wants["half"], state.view, near)
    for part, old in start.items():
        if (field := group().get(part)) and field.value != old.value and (field.role == "field" or old.value):
            yield from move(state, field, old.value or "")
    raise Blocked(f'The fields do not take "{value}".')


def _text(part: str, number: int, field: Control, view: View) -> str:
    if options := box_of(field, view).node.options:
        if own := [option for option in options if number_of(option) == number]:
            return own[0]
        raise Blocked(f"{field} has no such {part}.")
    return ("AM", "PM")[number] if part == "half" else f"{number:02}"


def format_of(field: Control) -> str:
    """As its hint spells it, or as the value that it holds does, if that has one meaning."""
    hints = (field.markup.placeholder, field.detail, field.name, field.markup.message, field.value or "")
    if found := next(filter(None, map(_FORMAT.search, hints)), None):
        return found[0].strip(" ,").lower()
    if len(moments(held := (field.value or "").lower())) != 1:
        return ""
    for pattern, form in _HELD:
        held = re.sub(pattern, form, held, count=1)
    return held if _FORMAT.fullmatch(held) else ""


def written(moment: Moment, form: str) -> str:
    """Raises `Blocked` unless the two have the same parts."""
    halved, used = bool(re.search(r"\ba", form)), {"second"}

    def fill(mark: re.Match[str]) -> str:
        letter, size = mark[0][0], len(mark[0])
        is_minute = letter == "m" and form[: mark.start()].endswith(":")
        part = "minute" if is_minute else _LETTERS[letter]
        if (number := moment.get(part, 0 if part == "second" else None)) is None:
            raise Blocked(f"The field also needs the {part}.")
        used.add(part)
        if letter == "a":
            return ("AM", "PM")[number // 12]
        if letter == "m" and size > 2:
            return MONTHS[number - 1].title()[: 3 if size == 3 else None]
        if halved and part == "hour":
            number = number % 12 or 12
        return f"{number % 100 if mark[0] == 'yy' else number:0{size}}"

    text = re.sub(r"am/pm|a+|y+|m+|d+|h+|s+", fill, form)
    if unused := moment.keys() - used:
        raise Blocked(f"The field takes no {min(unused)}.")
    return text
