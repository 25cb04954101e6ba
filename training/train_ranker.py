"""Learn the local chooser's weights from steps files, and score them on apps that they never saw.

python training/train_ranker.py STEPS.jsonl [--screens FOLDER] [--apart APP...] [--write]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from made_up import Maker
from numpy.typing import NDArray
from priors import PRIORS

from taploop.bench.steps import Case, cases, read_steps
from taploop.core.goals import Choice
from taploop.core.intent import Intent, intents_of, read_step
from taploop.core.words import words
from taploop.errors import InputError
from taploop.models.local import weights as weights_module
from taploop.models.local.embedder import Embedder
from taploop.models.local.features import describe
from taploop.models.local.matching import Features
from taploop.models.local.options import Options
from taploop.models.local.policy import decide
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
    intent: Intent,
    controls: list[Control],
    right: list[Control],
    view: View,
    weight: float,
    embedder: Embedder,
) -> Example:
    places = [at for at, control in enumerate(controls) if control in right] or [len(controls)]
    return Example(view.screen.app, describe(intent, controls, view, embedder), places, weight)


def labelled(case: Case, embedder: Embedder) -> Iterator[Example]:
    intent, view = intents_of(case.question.goal)[0], case.question.view
    options, right = Options(view), [answer.control for answer in case.answers if answer.control]
    if intent.verb not in ("tap", "hold") and not (intent.verb in ("type", "set") and intent.target):
        return
    controls = options.touchable() if intent.verb in ("tap", "hold") else options.fields()
    if controls and (set(right) & set(controls) or case.label.action == "blocked"):
        yield example(intent, controls, right, view, 1.0, embedder)
        gone = {words(control.name) for control in right}
        if right and (rest := [control for control in controls if words(control.name) not in gone]):
            yield example(intent, rest, [], view, WITHOUT_TARGET, embedder)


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
                yield example(read_step(made.step), made.controls, made.right, view, MADE_UP, embedder)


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
        ranker = Ranker(embedder, fit([e for e in examples if e.app not in held_out]))
        own = (case for case in steps if case.question.view.screen.app in held_out)
        yield from ((case, decide(case.question, ranker)) for case in own)


def report(decided: Sequence[tuple[Case, Choice]]) -> None:
    def line(name: str, outcomes: Sequence[bool]) -> None:
        print(f"{name:32} {sum(outcomes) / max(1, len(outcomes)):6.1%}  {sum(outcomes)}/{len(outcomes)}")

    tops = []
    for case, choice in decided:
        top = max(case.question.view.candidates, key=lambda candidate: choice.probabilities[candidate.id])
        tops.append((case, choice.probabilities[top.id], case.label.accepts(top)))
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
    steps = [case for path in arguments.steps for case in cases(path, read_steps(path), see)]
    views = list(views_in(arguments.screens)) if arguments.screens else [case.question.view for case in steps]
    examples = [*(e for case in steps for e in labelled(case, embedder)), *made_up(views, embedder)]
    print(f"{len(examples)} examples; {FOLDS} folds by app")
    report(decided := list(cross_validate(examples, steps, embedder)))
    if arguments.apart:
        print("Only", ", ".join(arguments.apart))
        report([(case, choice) for case, choice in decided if case.label.app in arguments.apart])
    if arguments.write:
        lines = "".join(f'    "{name}": {weight},\n' for name, weight in fit(examples).items())
        head = '"""The ranker\'s weights, written by training/train_ranker.py."""'
        Path(weights_module.__file__).write_text(f"{head}\n\nWEIGHTS = {{\n{lines}}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
