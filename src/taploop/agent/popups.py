"""Pop-ups that may be declined: offers and announcements, never an error or a question about the work."""

from dataclasses import dataclass

from taploop.guard import classify
from taploop.language.vocabulary import fold, listed
from taploop.screen.elements import Element
from taploop.screen.survey import Survey, survey
from taploop.screen.view import Candidate, Control, View
from taploop.verify.presence import error_in

MAX_PANEL = 8
"""Controls in a pop-up that is not marked as a dialog. More make a page."""
UNTITLED = "(untitled)"


@dataclass(frozen=True, slots=True)
class Popup:
    title: str
    button: Candidate
    """It declines, and is safe to tap unasked."""
    names: tuple[str, ...]
    """Of all the controls in it."""


def dialog_title(view: View) -> str:
    """Empty if no dialog or menu is open."""
    if (box := survey(view.screen).dialog) is None:
        return ""
    texts = (c.name for c in view.controls if c.role == "text" and c.name and box.holds(c.bounds.centre))
    return next(texts, UNTITLED)


def popup_in(view: View) -> Popup | None:
    seen = survey(view.screen)
    for way in "declines", "closes", "nods", "consents":
        for element in seen.elements:
            name = "x" if element.control.name in ("×", "✕", "✖") else element.control.name
            if element.control.role != "button" or not listed(f"popup.{way}").names(name):
                continue
            panel, tap = _panel(element, seen), view.on(element.control, "tap")
            if tap and panel and _is_harmless(way, panel) and classify(tap, view) is None:
                title = next((c.name for c in panel if c.role == "text"), name)
                return Popup(title, tap, tuple(c.name for c in panel if c.name))
    return None


def _is_harmless(way: str, panel: list[Control]) -> bool:
    """Close could hide any message, and OK beside another button agrees to something."""
    said = fold(" ".join(c.own_words for c in panel if c.role != "button"))
    pitch, alone = listed("popup.pitches").first(said), sum(c.role == "button" for c in panel) == 1
    fits = {
        "declines": True,
        "closes": pitch,
        "nods": alone and pitch,
        "consents": alone and listed("guard.cookies").first(said),
    }
    return bool(fits[way]) and error_in(panel).holds is False and not listed("popup.losses").first(said)


def _panel(button: Element, seen: Survey) -> list[Control]:
    """The dialog that a button is in. Where none is marked, the smallest part of the page that has words."""
    if box := seen.dialog:
        inside = [e.control for e in seen.elements if box.holds(e.control.bounds.centre)]
        return inside if button.control in inside else []
    parts = ([e.control for e in seen.elements if e.box.within(box)] for box in button.box.ancestors())
    panel = next((part for part in parts if any(control.role == "text" for control in part)), [])
    return panel if len(panel) <= MAX_PANEL else []
