"""What a screenshot adds to a view, where the tree's words are not enough."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from taploop.core.actions import Screenshot
from taploop.core.goals import Choice
from taploop.language.vocabulary import word_set
from taploop.screen.neighbours import is_vague, may_be_icon
from taploop.screen.see import see
from taploop.screen.survey import survey
from taploop.screen.tree import Reader, Rect, Screen
from taploop.screen.view import Candidate, Control, View

if TYPE_CHECKING:
    from PIL.Image import Image


def with_pixels(view: View, reader: Reader, screenshot: Callable[[], Screenshot | None]) -> View:
    """`view` with what `reader` makes out. The screenshot is taken only if the reader asks for a crop."""
    screen, taken = view.screen, cache(screenshot)
    if view.offer is None or reader in screen.readers:
        return view

    def crop(rect: Rect) -> "Image | None":
        if not (image := (shot := taken()) and decoded(shot)):
            return None
        # A dump may leave out the navigation bar, and one of a menu only comes near the screen's width.
        scale = min(image.size) / min(screen.size)
        rect = Rect(*(round(edge * (1 if 1 < scale < 1.05 else scale)) for edge in rect))
        return image.crop(rect).convert("RGB") if rect.area else None

    if (read := reader(screen, crop)) is screen:
        return view
    return see(replace(read, bare=screen.bare or screen, readers=(*screen.readers, reader)), view.offer)


@lru_cache(maxsize=1)
def decoded(screenshot: Screenshot) -> "Image | None":
    from PIL.Image import DecompressionBombError

    try:
        (image := screenshot.image()).load()
    except (OSError, ValueError, SyntaxError, DecompressionBombError):
        return None
    return image


def in_tree(action: Candidate, bare: View) -> Candidate:
    """The action, with its control as the tree alone describes it."""
    if not (was := action.control) or was in bare.controls:
        return action
    there = [c for c in bare.controls if (c.bounds, c.role) == (was.bounds, was.role)]
    return replace(action, control=next((c for c in there if c.name == was.name), there[0] if there else was))


def is_unsettled(choice: Choice) -> bool:
    """Whether a chooser that leads has given up, or picked a control that it knows nothing about."""
    touched = choice.candidate and choice.candidate.kind == "tap" and choice.candidate.control
    return choice.verdict == "blocked" or bool(touched and is_vague(touched.name))


def is_other_icon(control: Control, wanted: str) -> bool:
    """The classifier tells all its names apart, so its share icon is not the send icon."""
    if control.pixels != "icon" or wanted.lower() in (control.name, *word_set("vague_icons")):
        return False
    from taploop.models.icons import known

    return wanted.lower() in known()


def name_icons(screen: Screen, crop: Callable[[Rect], "Image | None"]) -> Screen:
    places = (e.box.rect for e in survey(screen).elements if e.point and may_be_icon(e, screen.size))
    if not (pictures := {place: picture for place in places if (picture := crop(place))}):
        return screen
    from taploop.models.icons import classify  # NumPy is slow to load.

    return replace(screen, icons=tuple(zip(pictures, classify(list(pictures.values())), strict=True)))
