"""What the planner is told at each call."""

from dataclasses import dataclass

from taploop.agent.finishing import Sight
from taploop.agent.offer import once_each
from taploop.agent.pixels import name_icons, with_pixels
from taploop.agent.recap import recap
from taploop.agent.run import Events, Run
from taploop.agent.watch import Observation
from taploop.core.actions import Screenshot
from taploop.core.goals import Briefing, Finish, Goal
from taploop.core.protocols import Team
from taploop.core.steps import Target
from taploop.ledger.events import Planning
from taploop.screen.change import steady
from taploop.screen.rows import outline_text, row_lines
from taploop.screen.tree import Rect
from taploop.screen.view import View
from taploop.verify.match import match

RETAKES = 2
BEYOND = 5000
"""Characters of what lies beyond the viewport."""


@dataclass(frozen=True, slots=True)
class Task:
    text: str
    output: type | None = None
    answer_format: str = ""


@dataclass(slots=True)
class Briefer:
    """The fields after `team` are for the next briefing alone."""

    run: Run
    task: Task
    team: Team
    trouble: bool = False
    remark: str = ""
    dropped: tuple[Goal, ...] = ()
    finish: Finish | None = None
    zoom: Target | None = None

    def brief(self) -> Events[tuple[Briefing, Sight]]:
        run = self.run
        seen, screenshot = self._one_moment()
        sight = Sight(seen.view, Sight.of(run).outline)
        view = with_pixels(seen.view, name_icons, lambda: screenshot)
        history, compacted = recap(run.history, "\n".join([seen.view.text, *row_lines(seen.view)]))
        yield Planning(seen.id, compacted)
        briefing = Briefing(
            self.task.text,
            view,
            screenshot,
            run.watch.now(),
            "\n".join(filter(None, (history, self.remark))),
            apps=tuple(app.name for app in once_each(run.device.apps())),
            secrets=run.secrets.names,
            trouble=self.trouble,
            can_ground=self.team.grounder is not None,
            output=self.task.output,
            answer_format=self.task.answer_format,
            beyond=run.secrets.mask(outline_text(sight.outline, seen.view, BEYOND)),
            dropped=self.dropped,
            finish=self.finish,
            zoom=_around(self.zoom, view) if self.zoom else None,
        )
        self.remark, self.dropped, self.finish, self.zoom = "", (), None, None
        return briefing, sight

    def _one_moment(self) -> tuple[Observation, Screenshot | None]:
        """A read after the picture shows whether the screen moved on while it was taken."""
        run = self.run
        for left in range(RETAKES if run.method.verifies else 0, -1, -1):
            seen, screenshot = run.settle(), run.watch.capture()
            if not (left and screenshot) or steady(seen.view, run.watch.read().view):
                break
        return seen, screenshot


def _around(target: Target, view: View) -> Rect:
    whole = Rect(0, 0, *view.screen.size)
    if len(found := match(target, view)) != 1:
        return whole
    (left, top, right, bottom), margin = found[0].bounds, min(view.screen.size) // 5
    return Rect(left - margin, top - margin, right + margin, bottom + margin).clip(whole)
