"""Signs that the app failed: on its screen, and in its log."""

import re
import time
from contextlib import suppress

from taploop.agent.watch import Watch
from taploop.core.actions import ActionRecord
from taploop.core.places import is_launcher
from taploop.errors import TaploopError
from taploop.ledger.events import Failed
from taploop.screen.gestures import GESTURES
from taploop.screen.survey import survey
from taploop.screen.view import View

_CRASHED = re.compile(r"keeps stopping|has stopped|(isn.t|not) responding")
_LEAVES = re.compile(
    r"\b(close|exit|quit|leave|up|back|home|done|finish)\b|退出|关闭|返回|終了|閉じる|戻る", re.I
)
_QUERY = re.compile(r"""(?<=://)[^\s/@]*@|(?<=[\w/])[?#][\w%.-]+=[^\s'"]*?(?=(:\d+:\d+\)?)?(?![^\s'"]))""")
MOST_CRASHES, MOST_LINES, LONGEST = 5, 15, 4000


def crash(record: ActionRecord, before: View, after: View) -> str:
    """What went wrong between `before` and `after`; empty if nothing shows that anything did."""
    was, now = before.screen.app, after.screen.app
    if now == "android" != was:
        for control in after.controls:
            if "aerr_" in control.resource_id or _CRASHED.search(control.name):
                return f"the app failed ({after.controls[0].name})"
    # Android shows no dialog for an app's first crash.
    touched = record.action.kind in ("tap", "long_press", "type", "set", "scroll", "enter", *GESTURES)
    left_app = is_launcher(now) and was not in (now, "android")
    if touched and left_app and not _LEAVES.search(record.action.label):
        return "the app closed, and may have crashed"
    reply_lost = record.outcome.status == "unknown"
    if reply_lost and survey(after.screen).dialog and not survey(before.screen).dialog:
        return "the reply was lost, and the dialog that opened may have another cause"
    return ""


def record_failure(watch: Watch) -> None:
    """Keep the screen and the app's log for the report. The failure itself matters more than either."""
    seen, log, withheld, names = 0, [], "", watch.secrets.names
    try:
        seen, screen = watch.latest.id, watch.latest.view.screen
        watch.capture()
        notes = watch.secret_fields.find(screen).notes
        if any(note.name not in names for note in notes.fields) or (notes.exposed and not names):
            withheld = "It could hold a secret that an earlier command typed, and that this one cannot mask."
        elif read := getattr(watch.device, "log", None):
            apps = [app for app in {*watch.apps, screen.app} if app and not is_launcher(app)]
            log = sorted(read(apps, time.monotonic() - watch.began), reverse=True)
    except TaploopError as error:
        withheld = watch.secrets.mask(str(error))
    kept = {*[line for line in log if line[1] == "crash"][-MOST_CRASHES:], *log[-MOST_LINES:]}
    # Masked first, since a secret that is cut may not be recognised. A URL's query may hold a token.
    masked = ((age, kind, watch.secrets.mask(text[: 5 * LONGEST])) for age, kind, text in sorted(kept)[::-1])
    lines = tuple((round(age, 3), kind, _QUERY.sub("", text[:LONGEST])) for age, kind, text in masked)
    with suppress(TaploopError):
        watch.journal.record(Failed(seen, lines, withheld))
