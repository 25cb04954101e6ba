"""Learn how to weigh the encoder against words, roles and places. Run it after train_encoder.py.

python training/train_ranker.py dev.tfrecord
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import public
import written
from made_up import Made, Maker, as_written
from numpy.typing import NDArray
from priors import FIXED, PRIORS

from taploop.language.steps import read_steps
from taploop.models.local.features import describe
from taploop.models.local.geometry import Features
from taploop.runtime import WEIGHTS
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.screen.view import View

MADE_UP = 0.25
"""The weight of a made-up step beside a written one."""
SHRINKAGE = 2.0
random = Random(0)


@dataclass(frozen=True)
class Example:
    rows: list[Features]
    right: list[int]
    """The last row stands for "none of these"."""
    weight: float


def example(made: Made, view: View, weight: float, placed: bool) -> Iterator[Example]:
    """`placed`: the view has a real layout, so that a step may speak of places."""
    step = read_steps(made.step)[0]
    if step.target.phrase and (placed or not (step.target.nth or step.target.place != (None, None))):
        right = [at for at, control in enumerate(made.controls) if control in made.right]
        yield Example(describe(step, made.controls, view), right or [len(made.controls)], weight)


def invented() -> Iterator[Example]:
    screens = written.split()[1]
    names = [c.name for screen in screens for c in screen.controls if 2 < len(c.name) < 30]
    for screen in screens:
        view = screen.view
        for made in as_written(screen):
            yield from example(made, view, 1.0, placed=False)
        made_up = list(Maker(view, names, random).worded())
        for made in random.sample(made_up, len(made_up) // 2):
            yield from example(made, view, MADE_UP, placed=False)


def recorded(path: Path) -> Iterator[Example]:
    for step, dump, target in public.uibert(path):
        view = see(parse_xml(dump))
        controls = view.touchable()
        if right := [c for c in controls if target.holds(c.bounds.centre)]:
            yield from example(Made(step, controls, right), view, MADE_UP, placed=True)
        made_up = list(Maker(view, [], random).located())
        for made in random.sample(made_up, len(made_up) // 2):
            yield from example(made, view, MADE_UP, placed=True)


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
        free = ((weights != 0) | (slope * priors < 0)) & [name not in FIXED for name in names]
        step = np.linalg.solve((curve + SHRINKAGE * np.eye(len(names)))[np.ix_(free, free)], slope[free])
        weights[free] -= step / max(1.0, np.abs(step).max())
        weights[weights * priors < 0] = 0.0
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("uibert", type=Path, help="UIBert's ref_exp/dev.tfrecord")
    examples = [*invented(), *recorded(parser.parse_args().uibert)]
    (WEIGHTS / "ranker.json").write_text(f"{json.dumps(fit(examples), indent=1)}\n", encoding="utf-8")
    print(f"Learned from {len(examples)} examples.")


if __name__ == "__main__":
    main()
