"""Fine-tune the text encoder on all its tasks at once, and write it into the package.

python training/train_encoder.py ac_test.json
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from random import Random

import public
import torch
import written
from made_up import Made, Maker, as_written
from network import Network
from torch import Tensor
from written import Marked, Written

from taploop.language.encoder import MARKS, RISKS, VERBS, tokens
from taploop.language.steps import read_steps
from taploop.language.vocabulary import acts, fold, listed
from taploop.language.words import stems
from taploop.models.local import wording
from taploop.runtime import WEIGHTS
from taploop.screen.tree import Rect
from taploop.screen.view import Control

BASE = "sentence-transformers/all-MiniLM-L6-v2"
RATE, HEAD_RATE, WORD_RATE = 1e-4, 2e-3, 1e-3
ROWS = 6
"""Screens, or groups of other texts, between two updates."""
GROUP = 16
MADE_UP = 3
"""Steps for each screen and epoch."""
WITHOUT_TARGET = 0.3
"""The weight of a step whose target has been taken off the screen, so that nothing fits."""
random = Random(0)
Row = Callable[[Network], Tensor]


def surprise(logits: Tensor, right: Tensor) -> Tensor:
    """For each row, the negative log of the probability of all its right columns together."""
    return logits.logsumexp(-1) - logits.masked_fill(~right, -1e4).logsumexp(-1)


def recased(text: str) -> str:
    return random.choices((text, text.lower(), text[:1].upper() + text[1:], text.upper()), (70, 15, 13, 2))[0]


def fits(network: Network, texts: list[str], steps: Sequence[Made]) -> tuple[Tensor, Tensor]:
    """For each step and control, the log odds and whether it is right. The last column is "none"."""
    controls = list(dict.fromkeys(control for step in steps for control in step.controls))
    labels = [wording.of_control(control) for control in controls]
    logits = network.read(texts, labels).fits
    offered = torch.tensor([[control in step.controls for control in controls] for step in steps])
    right = torch.tensor([[*(c in step.right for c in controls), not step.right] for step in steps])
    return torch.cat([logits.masked_fill(~offered, -1e4), torch.zeros(len(steps), 1)], 1), right


def ranking(steps: list[Made], network: Network) -> Tensor:
    logits, right = fits(network, [recased(step.step) for step in steps], steps)
    none = torch.zeros_like(right)
    none[:, -1] = True
    without = surprise(logits.masked_fill(right & ~none, -1e4), none)[~right[:, -1]]
    return (surprise(logits, right).sum() + WITHOUT_TARGET * without.sum()) / GROUP


def reading(steps: Sequence[Marked], network: Network) -> Tensor:
    texts = ["".join(part for part, _ in step.parts) for step in steps]
    marks = []
    for step, text in zip(steps, texts, strict=True):
        by_character = [own for part, own in step.parts for _ in part]
        marks += (by_character[t.start] if t.end else ("",) for t in tokens(text, network.tokenizer))
    read = network.read(texts)
    verbs = surprise(read.verbs, torch.tensor([[verb in step.verbs for verb in VERBS] for step in steps]))
    spans = surprise(read.marks, torch.tensor([[mark in own for mark in MARKS] for own in marks]))
    return (0.3 * verbs.sum() + 0.3 * spans.sum()) / GROUP


def judging(controls: Sequence[tuple[str, str, str]], network: Network) -> Tensor:
    texts = [f"{recased(label)} | {around}" for _, label, around in controls]
    right = torch.tensor([[kind == each for each in RISKS] for kind, _, _ in controls])
    return surprise(network.read(texts).risks, right).sum() / GROUP


def screen_rows(screens: Sequence[Written]) -> Iterator[Row]:
    """Each screen, with a few controls of others, since real screens hold much that is beside the point."""
    everywhere = [control for screen in screens for control in screen.controls]
    names = [control.name for control in everywhere if 2 < len(control.name) < 30]
    for screen in screens:
        said = {stem for step, _ in screen.steps for stem in stems(step)}
        strangers = [c for c in random.sample(everywhere, 2) if said.isdisjoint(stems(c.name))]
        screen = Written(screen.controls + strangers, screen.steps)
        made = list(Maker(screen.view, names, random).worded())
        steps = as_written(screen) + [as_read(each) for each in random.sample(made, min(MADE_UP, len(made)))]
        yield partial(ranking, steps)


def synonym_rows(count: int) -> Iterator[Row]:
    """Screens of controls that each mean something else, called by their other names."""
    lines = written.synonyms()
    for _ in range(count):
        own: list[list[str]] = []
        for line in random.sample(lines, GROUP):
            own += [line] * all(set(line).isdisjoint(other) for other in own)
        pairs = [random.sample(line, 2) for line in own]
        controls = [Control("button", Rect(0, 0, 1, 1), recased(name.capitalize())) for name, _ in pairs]
        maker = Maker(Written(controls, []).view, [], random)
        steps = [maker.say(other, [control]) for (_, other), control in zip(pairs, controls, strict=True)]
        yield partial(ranking, steps)


def as_read(made: Made) -> Made:
    """Of a typing step, the encoder reads only the words for the field."""
    typing = made.step.startswith('Type "')
    return replace(made, step=wording.of_step(read_steps(made.step)[0])) if typing else made


def reworded(steps: Sequence[Marked]) -> Iterator[Marked]:
    """Each step that gives a text to type, with another step's text."""
    typing = [step for step in steps if {"type", "search"} & set(step.verbs) and "tap" not in step.verbs]
    values = [part for step in typing for part in step.parts if part[1] == ("value",)]
    for step in typing:
        parts = [random.choice(values) if part[1] == ("value",) else part for part in step.parts]
        if random.random() < 0.2:
            parts = [(text.lower(), marks) for text, marks in parts]
        yield Marked(step.verbs, parts)


def harmless(screens: Sequence[Written]) -> Iterator[tuple[str, str, str]]:
    """Ordinary labels that hold no verb of the guard's, some beside words that speak of a risk."""
    verbs, arounds = acts("first", "either", "bare", "loose", "asked"), [each[2] for each in written.risks()]
    for screen in random.sample(screens, 1500):
        control = random.choice(screen.controls)
        if control.role != "text" and not verbs.first(words := fold(control.name)):
            answers = listed("guard.agreements").first(words) or len(words) > 2
            yield "none", control.name, "" if answers or random.random() < 0.5 else random.choice(arounds)


def grouped(loss: Callable[..., Tensor], examples: Sequence[object]) -> Iterator[Row]:
    shuffled = random.sample(examples, len(examples))
    return (partial(loss, shuffled[at : at + GROUP]) for at in range(0, len(shuffled), GROUP))


def epoch(screens: Sequence[Written], people: Sequence[Marked]) -> list[Row]:
    typing = [step for step in people if "type" in step.verbs]
    marked = [*written.marked_steps(), *typing, *typing, *random.sample(people, 400)]
    rows = [
        *screen_rows(screens), *synonym_rows(250), *grouped(reading, [*marked, *reworded(marked)]),
        *grouped(judging, [*written.risks(), *harmless(screens)]),
    ]  # fmt: skip
    return random.sample(rows, len(rows))


@torch.no_grad()
def report(network: Network, screens: Sequence[Written]) -> str:
    """On the screens that are kept from it, by the encoder alone."""
    network.eval()
    picks = []
    for steps in map(as_written, screens):
        logits, right = fits(network, [step.step for step in steps], steps)
        for shares, own in zip(logits.softmax(1), right, strict=True):
            best = shares[:-1].argmax()
            picks.append((float(shares[best]), bool(own[best]), not own[-1]))
    network.train()
    picks.sort(reverse=True)
    due, hits = sum(due for *_, due in picks), list(accumulate(right for _, right, _ in picks))
    precise = max((count for at, count in enumerate(hits, 1) if count >= 0.95 * at), default=0)
    return f"top control right {hits[-1] / due:.1%}; answered rightly at 95% precision {precise / due:.1%}"


def train(network: Network, epochs: int, people: Sequence[Marked]) -> None:
    screens, kept = written.split()
    heads = [each for name, each in network.named_parameters() if not name.startswith(("bert", "words"))]
    dense = torch.optim.AdamW([{"params": network.bert.parameters()}, {"params": heads}], fused=True)
    sparse = torch.optim.SparseAdam(network.words.parameters())
    began = time.process_time()
    for number in range(epochs):
        rows = epoch(screens, people)
        for at in range(0, len(rows), ROWS):
            done = (number + at / len(rows)) / epochs
            for group, rate in zip(
                dense.param_groups + sparse.param_groups, (RATE, HEAD_RATE, WORD_RATE), strict=True
            ):
                group["lr"] = rate * min(done / 0.05, 1 - done) + 1e-9
            for row in rows[at : at + ROWS]:
                row(network).backward()
            torch.nn.utils.clip_grad_norm_(network.bert.parameters(), 5.0)
            for optimiser in dense, sparse:
                optimiser.step()
                optimiser.zero_grad()
        print(
            f"Epoch {number + 1}, {time.process_time() - began:.0f} CPU s: {report(network, kept)}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("android_control", type=Path, help="AndroidControl's test steps, as JSON")
    parser.add_argument("--base", default=BASE, help="a BERT with 12 heads, on Hugging Face")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    network = Network(arguments.base)
    print("Untrained:", report(network, written.split()[1]), flush=True)
    train(network, arguments.epochs, list(public.marked_steps(arguments.android_control)))
    network.export(arguments.out)


if __name__ == "__main__":
    main()
