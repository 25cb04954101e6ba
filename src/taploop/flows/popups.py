"""Pop-ups that can be waved away: offers and announcements, never an error or a question about the work."""

import re

from taploop.agent.guard import classify
from taploop.screen.survey import survey
from taploop.screen.view import Candidate, View

_DECLINES = re.compile(
    r"not now|no,? thanks?( you)?|(maybe |remind me |ask me )?later|not interested|skip for now"
    r"|以后再说|稍后再说|暂不|下次再说|後で|あとで|今はしない",
    re.IGNORECASE,
)
_CLOSES = re.compile(
    r"(close|dismiss|skip)( \w+)?|got it|[x×✕✖]|(reject|decline)( all)?( cookies)?"
    r"|(only )?(necessary|essential)( cookies)?( only)?|关闭|我?知道了|跳过|閉じる",
    re.IGNORECASE,
)
_NODS = re.compile(r"ok(ay)?|好的?", re.IGNORECASE)
_PITCH = re.compile(
    r"\b(what.s new|new (feature|version|look|in)|introducing|announc|update|welcome|tips?\b|did you know"
    r"|tour\b|rate\b|rating|enjoy|feedback|survey|newsletter|subscribe|offer|promo|sale\b|discount|premium"
    r"|cookie)|% off|新功能|新版本|评分|优惠|新機能|評価",
    re.IGNORECASE,
)
_TROUBLE = re.compile(
    r"\b(error|fail|wrong|invalid|incorrect|unable|cannot|can.t|could ?n.t|could not|denied|declined|expired"
    r"|crash|stopp|not responding|problem|sorry|warning|unavailable|required|must|unsaved|lost|lose\b|delet"
    r"|remov|erase|discard|are you sure)|错误|失败|无法|删除|エラー|失敗|削除",
    re.IGNORECASE,
)


def way_out(view: View) -> Candidate | None:
    """The button that declines the open dialog, if that is safe to tap unasked."""
    if (box := survey(view.screen).dialog) is None:
        return None
    words = " ".join(f"{c.name} {c.detail}" for c in view.controls if box.holds(c.bounds.centre))
    if _TROUBLE.search(words):
        return None
    buttons = [
        (c.control.name.strip(".! "), c)
        for c in view.candidates
        if c.kind == "tap" and c.control and c.control.role == "button" and box.holds(c.control.bounds.centre)
    ]
    # "Close" could hide any message, and "OK" beside another button agrees to something.
    pitch = bool(_PITCH.search(words))
    ways = [_DECLINES, *[_CLOSES] * pitch, *[_NODS] * (pitch and len(buttons) == 1)]
    found = (button for way in ways for name, button in buttons if way.fullmatch(name))
    return next((button for button in found if classify(button, view) is None), None)
