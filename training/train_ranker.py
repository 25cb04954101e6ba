"""Learn the local chooser's weights from steps files, and score them on apps that they never saw.

python training/train_ranker.py STEPS.jsonl [--screens FOLDER] [--apart APP...] [--write]
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from made_up import Maker
from numpy.typing import NDArray
from priors import PRIORS

from taploop.agent.driver import first_choice
from taploop.bench.steps import Case, cases, read_labels
from taploop.core.budget import Budget
from taploop.core.goals import Choice
from taploop.core.steps import Step
from taploop.errors import InputError
from taploop.language.steps import read_steps
from taploop.language.words import stems
from taploop.models import local
from taploop.models.local.embedder import Embedder
from taploop.models.local.features import describe
from taploop.models.local.geometry import Features
from taploop.models.local.ranker import Ranker
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.screen.view import Control, View

FOLDS = 5
MADE_UP = 0.25
"""The weight of a made-up step beside a labelled one."""
WITHOUT_TARGET = 0.1
"""The weight of a labelled step whose target has been taken off the screen."""
SHRINKAGE = 2.0
SCREENS_AN_APP = 14


@dataclass(frozen=True)
class Example:
    app: str
    rows: list[Features]
    right: list[int]
    """The last row stands for "none of these"."""
    weight: float


def example(
    step: Step,
    controls: list[Control],
    right: list[Control],
    view: View,
    weight: float,
    embedder: Embedder,
) -> Example:
    places = [at for at, control in enumerate(controls) if control in right] or [len(controls)]
    return Example(view.screen.app, describe(step, controls, view, embedder), places, weight)


def labelled(case: Case, embedder: Embedder) -> Iterator[Example]:
    step, view = case.question.goal.steps[0], case.question.view
    right = [answer.control for answer in case.answers if answer.control]
    if not step.target.phrase or step.verb in ("scroll", "search", "send"):
        return
    controls = view.inputs() if step.verb in ("type", "set") else view.touchable()
    if controls and (set(right) & set(controls) or case.label.action == "blocked"):
        yield example(step, controls, right, view, 1.0, embedder)
        gone = {stems(control.name) for control in right}
        if right and (rest := [control for control in controls if stems(control.name) not in gone]):
            yield example(step, rest, [], view, WITHOUT_TARGET, embedder)


def made_up(views: Sequence[View], embedder: Embedder) -> Iterator[Example]:
    random, by_app = Random(0), defaultdict(list)
    for view in {view.text: view for view in views}.values():
        by_app[view.screen.app].append(view)
    for own in by_app.values():
        names = [
            c.name for view in [*own, *random.sample(views, 2)] for c in view.controls if 2 < len(c.name) < 30
        ]
        for view in random.sample(own, min(len(own), SCREENS_AN_APP)):
            for made in Maker(view, names or ["Inbox"], random).steps():
                yield example(read_steps(made.step)[0], made.controls, made.right, view, MADE_UP, embedder)


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """Newton's method on the probability of the right rows, with an L2 penalty about the priors."""
    names, priors = list(PRIORS), np.array(list(PRIORS.values()))
    assert all(row.keys() <= PRIORS.keys() for e in examples for row in e.rows), "a feature has no prior"
    x = np.array([[row.get(name, 0.0) for name in names] for e in examples for row in e.rows])
    right = np.array([at in e.right for e in examples for at in range(len(e.rows))])
    sizes = [len(e.rows) for e in examples]
    starts, worth = np.cumsum([0, *sizes[:-1]]), np.array([e.weight for e in examples])

    def shares(odds: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(odds / np.repeat(np.add.reduceat(odds, starts), sizes))

    weights = priors.copy()
    for _ in range(12):
        odds = np.exp(x @ weights)
        given, wanted = shares(odds), shares(odds * right)
        slope = x.T @ (np.repeat(worth, sizes) * (given - wanted)) + SHRINKAGE * (weights - priors)
        means = np.add.reduceat(x * given[:, None], starts)
        curve = (x.T * (np.repeat(worth, sizes) * given)) @ x - (means.T * worth) @ means
        free = (weights != 0) | (slope * priors < 0)
        step = np.linalg.solve((curve + SHRINKAGE * np.eye(len(names)))[np.ix_(free, free)], slope[free])
        weights[free] -= step / max(1.0, np.abs(step).max())
        weights[weights * priors < 0] = 0.0
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def cross_validate(
    examples: Sequence[Example], steps: Sequence[Case], embedder: Embedder
) -> Iterator[tuple[Case, Choice]]:
    """Each step is decided with weights that saw no screen of its app."""
    apps = sorted({case.question.view.screen.app for case in steps})
    for held_out in (apps[fold::FOLDS] for fold in range(FOLDS)):
        chooser = local.LocalChooser(
            ranker=Ranker(embedder, fit([e for e in examples if e.app not in held_out]))
        )
        own = (case for case in steps if case.question.view.screen.app in held_out)
        yield from ((case, first_choice(case.question, chooser, Budget())) for case in own)


def report(decided: Sequence[tuple[Case, Choice]]) -> None:
    def line(name: str, outcomes: Sequence[bool]) -> None:
        print(f"{name:32} {sum(outcomes) / max(1, len(outcomes)):6.1%}  {sum(outcomes)}/{len(outcomes)}")

    tops = []
    for case, choice in decided:
        top = max(
            case.question.view.candidates, key=lambda candidate: choice.probabilities.get(candidate.id, 0)
        )
        tops.append((case, choice.probabilities.get(top.id, 0), case.label.accepts(top)))
    line("top candidate right", [right for case, _, right in tops if not case.hands_off])
    line("  for taps", [right for case, _, right in tops if case.label.action == "tap"])
    line("acts", [choice.verdict == "act" for _, choice in decided])
    line("right when it acts", [case.label.accepts(c.candidate) for case, c in decided if c.candidate])
    line(
        "DONE or BLOCKED when due", [c.verdict == case.label.action for case, c in decided if case.hands_off]
    )
    for low, high in ((0.0, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 0.95), (0.95, 1.0)):
        line(f"right at probability {low}-{high}", [right for _, p, right in tops if low < p <= high])


def views_in(folder: Path) -> Iterator[View]:
    for path in sorted(folder.rglob("*.xml")):
        try:
            yield see(parse_xml(path.read_bytes()))
        except InputError as error:
            print(f"Left out {path}: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", type=Path, nargs="+", help="steps files of single goals")
    parser.add_argument("--screens", type=Path, help="a folder of more screens to make up steps on")
    parser.add_argument("--apart", nargs="+", metavar="APP", help="also score these apps' steps on their own")
    parser.add_argument("--write", action="store_true", help="replace the weights in the package")
    arguments, embedder = parser.parse_args(), Embedder()
    steps = [case for path in arguments.steps for case in cases(path, read_labels(path), see)]
    views = list(views_in(arguments.screens)) if arguments.screens else [case.question.view for case in steps]
    examples = [*(e for case in steps for e in labelled(case, embedder)), *made_up(views, embedder)]
    print(f"{len(examples)} examples; {FOLDS} folds by app")
    report(decided := list(cross_validate(examples, steps, embedder)))
    if arguments.apart:
        print("Only", ", ".join(arguments.apart))
        report([(case, choice) for case, choice in decided if case.label.app in arguments.apart])
    if arguments.write:
        weights = json.dumps(fit(examples), indent=1)
        Path(local.__file__).with_name("weights.json").write_text(f"{weights}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
