"""The table's arithmetic."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from taploop.bench.records import Job, Record
from taploop.bench.suite import About, Episode

_Z = 1.959964


@dataclass(frozen=True, slots=True)
class Column:
    """One agent's figures. None where there is nothing to average, or nothing was published."""

    agent: str
    source: Literal["measured", "paper", "floor"]
    success_rate: float | None
    seconds_per_success: float | None = None
    executor_seconds_per_success: float | None = None
    dollars_per_success: float | None = None
    executor_dollars_summed: float | None = None
    """Over the successes."""
    common_seconds: float | None = None
    """The mean over the episodes that every agent solved."""
    common_dollars: float | None = None
    successes: int | None = None
    episodes: int | None = None
    interval: tuple[float, float] | None = None
    dollars_spent: float | None = None
    """On every attempt, failed and lost ones too."""
    failures: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Table:
    suite: str
    title: str
    planned: bool
    columns: tuple[Column, ...]
    common_episodes: int
    unplayed: int
    notes: tuple[str, ...]
    records: tuple[Record, ...]
    """One for each agent and episode that has been scored."""


PUBLISHED: dict[str, tuple[str, *tuple[Column, ...]]] = {
    "androidworld": (
        "The paper's columns are Table 1 of Jev-Mobile (arXiv 2609.30186), on the whole suite. "
        "They were not measured here.",
        Column("jev-mobile", "paper", 0.79, 132.67, 5.16, 0.072744, 0.013091),
        Column("stepwise", "paper", 0.84, 197.21, 94.30, 0.273694, 0.694774),
        Column("seeact-v", "paper", 0.78, 162.63, 12.37, 0.193207, 0.030579),
    ),
    "miniwob": (
        "The floor is what at most 8 random clicks win on the 91 default tasks, with 3 seeds each. "
        "It was not measured in this run.",
        Column("random", "floor", 0.154),
    ),
}
"""By suite: a note, and the figures that stand beside ours."""


def tabulate(about: About, jobs: Sequence[Job], attempts: Iterable[Record]) -> Table:
    """Of all the `attempts` in a results file, only those at `jobs` count."""
    wanted, agents = set(jobs), list(dict.fromkeys(job.agent for job in jobs))
    attempts = [record for record in attempts if record.attempt.job in wanted]
    by_job = {record.attempt.job: record for record in reversed(attempts) if not record.mishap}
    scored = [by_job[job] for job in jobs if job in by_job]
    solvers = Counter(record.attempt.job.episode for record in scored if record.success)
    common = {episode for episode, count in solvers.items() if count == len(agents)}
    columns = [_column(agent, scored, attempts, common) for agent in agents]
    unplayed, notes = len(jobs) - len(scored), []
    if unplayed:
        notes.append(f"Unfinished: {unplayed} of {len(jobs)} episodes are still to be played.")
    if not all(record.success for record in scored):
        notes.append("The cause of a failure is only what its ledger suggests.")
    if not about.planned:
        notes.append("No planner: each instruction went to `do` as one step.")
    if about.name in PUBLISHED:
        note, *published = PUBLISHED[about.name]
        notes, columns = [*notes, note], [*columns, *published]
    return Table(
        about.name, about.title, about.planned, tuple(columns), len(common), unplayed, tuple(notes),
        tuple(scored),
    )  # fmt: skip


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The 95% score interval, which holds up at 0% and 100% and for few trials."""
    centre = successes + _Z**2 / 2
    reach = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return max(0.0, (centre - reach) / (trials + _Z**2)), min(1.0, (centre + reach) / (trials + _Z**2))


def _column(agent: str, scored: list[Record], attempts: list[Record], common: set[Episode]) -> Column:
    own = [record for record in scored if record.attempt.job.agent == agent]
    won = [record for record in own if record.success]
    shared = [record for record in won if record.attempt.job.episode in common]
    return Column(
        agent,
        "measured",
        success_rate=_mean([record.success for record in own]),
        seconds_per_success=_mean([record.seconds for record in won]),
        executor_seconds_per_success=_mean([record.executor_seconds for record in won]),
        dollars_per_success=_mean([record.dollars for record in won]),
        executor_dollars_summed=sum(record.executor_dollars for record in won) if won else None,
        common_seconds=_mean([record.seconds for record in shared]),
        common_dollars=_mean([record.dollars for record in shared]),
        successes=len(won),
        episodes=len(own),
        interval=wilson(len(won), len(own)) if own else None,
        dollars_spent=sum(record.dollars for record in attempts if record.attempt.job.agent == agent),
        failures=dict(Counter(str(record.cause) for record in own if not record.success).most_common()),
    )


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
