"""Pop-ups that can be waved away: offers and announcements, never an error or a question about the work."""

import re
from dataclasses import dataclass

from taploop.guard import classify
from taploop.screen.survey import Survey, Target, survey
from taploop.screen.view import Candidate, Control, View

MAX_PANEL = 8
"""Things in a pop-up that is not marked as a dialog. More make a page."""

_DECLINES = re.compile(
    r"not now|no,? thanks?( you)?|(maybe |remind me |ask me )?later|not interested|skip for now|got it"
    r"|以后再说|稍后再说|暂不|下次再说|後で|あとで|今はしない",
    re.IGNORECASE,
)
_CLOSES = re.compile(
    r"(close|dismiss|skip)( \w+)?|[x×✕✖]|(reject|decline)( all)?( cookies)?"
    r"|(only )?(necessary|essential)( cookies)?( only)?|关闭|我?知道了|跳过|閉じる",
    re.IGNORECASE,
)
_NODS = re.compile(r"ok(ay)?|好的?", re.IGNORECASE)
_CONSENTS = re.compile(r"(accept|allow)( all)?( cookies)?", re.IGNORECASE)
_PITCH = re.compile(
    r"\b(what.s new|new (feature|version|look|in)|introducing|announc|update|welcome|tips?\b|did you know"
    r"|tour\b|rate\b|rating|enjoy|feedback|survey|newsletter|subscribe|offer|promo|sale\b|discount|premium"
    r"|cookie|news\b|new[!:]|maintenance)|% off|新功能|新版本|评分|优惠|新機能|評価",
    re.IGNORECASE,
)
_TROUBLE = re.compile(
    r"\b(error|fail|wrong|invalid|incorrect|unable|cannot|can.t|could ?n.t|could not|denied|declined|expired"
    r"|crash|stopp|not responding|problem|sorry|warning|unavailable|required|must|unsaved|lost|lose\b|delet"
    r"|remov|erase|discard|are you sure|try again)|错误|失败|无法|删除|エラー|失敗|削除",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Nuisance:
    title: str
    button: Candidate
    """It declines, and is safe to tap unasked."""
    names: tuple[str, ...]
    """Of all the things in it."""


def nuisance(view: View) -> Nuisance | None:
    seen = survey(view.screen)
    taps = {c.control: c for c in view.candidates if c.kind == "tap" and c.control}
    for way in _DECLINES, _CLOSES, _NODS, _CONSENTS:
        for target in seen.targets:
            control = target.control
            if (
                control.role != "button"
                or control not in taps
                or not way.fullmatch(control.name.strip(".! "))
            ):
                continue
            panel = _panel(target, seen)
            words = " ".join(f"{c.name} {c.detail}" for c in panel)
            alone = sum(c.role == "button" for c in panel) == 1
            # "Close" could hide any message, and "OK" beside another button agrees to something.
            fits = {
                _DECLINES: True,
                _CLOSES: _PITCH.search(words),
                _NODS: alone and _PITCH.search(words),
                _CONSENTS: alone and "cookie" in words.lower(),
            }
            if panel and fits[way] and not _TROUBLE.search(words) and classify(taps[control], view) is None:
                title = next((c.name for c in panel if c.role == "text"), control.name)
                return Nuisance(title, taps[control], tuple(c.name for c in panel if c.name))
    return None


def way_out(view: View) -> Candidate | None:
    """The button that declines the open dialog. What is not marked as one may be the page itself."""
    found = nuisance(view) if survey(view.screen).dialog else None
    return found.button if found else None


def _panel(button: Target, seen: Survey) -> list[Control]:
    """The dialog that a button is in. Where none is marked, the smallest part of the page that has words."""
    if box := seen.dialog:
        inside = [t.control for t in seen.targets if box.holds(t.control.bounds.centre)]
        return inside if button.control in inside else []
    parts = ([t.control for t in seen.targets if t.box.within(box)] for box in button.box.ancestors())
    panel = next((part for part in parts if any(control.role == "text" for control in part)), [])
    return panel if len(panel) <= MAX_PANEL else []
