"""A screen's own way back."""

from taploop.language.vocabulary import entry
from taploop.screen.survey import survey
from taploop.screen.tree import Point, Screen


def back_arrow(screen: Screen) -> Point | None:
    """The one control called Back, or else the one left arrow in the top left corner."""
    usable = [e for e in survey(screen).elements if e.point and e.control.enabled and e.role == "button"]
    corner = [
        e for e in usable if e.box.rect.top < screen.size[1] / 8 and e.box.rect.left < screen.size[0] / 5
    ]
    for name, elements in (("backs", usable), ("left_arrows", corner)):
        names = entry(f"screen.{name}").split(", ")
        if found := [e for e in elements if e.name.casefold().strip("‹←< ") in names or e.name in names]:
            return found[0].point if len(found) == 1 else None
    return None
