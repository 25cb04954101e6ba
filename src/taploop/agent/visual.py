"""Targets that only the pixels show."""

from dataclasses import dataclass, replace

from taploop.agent.run import Run
from taploop.core.actions import Screenshot
from taploop.core.goals import Goal
from taploop.core.protocols import Grounder
from taploop.errors import NotSent
from taploop.screen.tree import Point
from taploop.screen.view import Candidate, View

PATCH = 0.04
"""Half the side of the square that must look the same, as a share of the image's shorter side."""
NOISE = 32
"""Grey levels that compression alone can account for."""
MAX_CHANGED = 0.04
"""The share of the square that may differ: enough for a blinking cursor."""


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a target was found, as fractions of the screenshot that showed it."""

    screenshot: Screenshot
    x: float
    y: float

    def unchanged_in(self, later: Screenshot) -> bool:
        from PIL import ImageChops

        old, new = self.screenshot.image(), later.image()
        if old.size != new.size:
            return False
        x, y, half = round(self.x * old.width), round(self.y * old.height), round(PATCH * min(old.size)) + 1
        box = (x - half, y - half, x + half, y + half)
        levels = ImageChops.difference(old.crop(box).convert("L"), new.crop(box).convert("L")).histogram()
        return sum(levels[NOISE:]) <= MAX_CHANGED * sum(levels)

    def point(self, size: tuple[int, int]) -> Point:
        image = self.screenshot.image()
        # A device may still report its size from before a rotation; the image's shape wins.
        width, height = sorted(size, reverse=image.width > image.height)
        return min(round(self.x * width), width - 1), min(round(self.y * height), height - 1)


def ground(
    run: Run, grounder: Grounder | None, goal: Goal, action: Candidate, view: View
) -> tuple[Candidate, Spot]:
    """`action`, aimed at the places that `goal` describes."""
    screenshot = run.watch.screenshot or run.watch.capture()
    if grounder is None or screenshot is None:
        raise NotSent(f"There is no {'screenshot' if grounder else 'grounder'} to find {goal.target} with.")

    def find(words: str) -> Spot:
        found = run.consult("grounder", lambda: grounder.locate(words, screenshot, run.budget))
        if found is None or not all(0 <= fraction <= 1 for fraction in found):
            raise NotSent(f"The grounder cannot find {words}.")
        return Spot(screenshot, *found)

    spot = find(goal.target)
    point = spot.point(view.screen.size)
    if action.kind == "type":  # Where the tree has the field, the device can read the text back.
        for field in view.candidates:
            if field.kind == "type" and field.control and field.control.bounds.holds(point):
                return field, spot
    end = find(goal.drop).point(view.screen.size) if goal.drop else action.end
    return replace(action, point=point, end=end, key=action.key or f"{action.kind} {goal.target}"), spot
