"""Score the keyless chooser on the parts of the public data that no training sees.

python training/score.py ac_test.json test.tfrecord FOLDER

It prints how the texts to type are read, and writes UIBert's steps into FOLDER for `taploop bench steps`.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import public

from taploop.core.steps import ENTERING
from taploop.language.steps import read_steps


def read_texts(path: Path) -> Counter[str]:
    """Of the distinct typing steps that hold their text. People changed its case as they typed."""
    counts = Counter[str]()
    for said, _, text in dict.fromkeys(public.android_control(path, held_out=True)):
        if text and text.lower() in said.lower():
            typed = next((s.value for s in read_steps(said) if s.verb in ENTERING and s.value), "")
            counts[
                "none" if not typed else "exact" if typed.strip().lower() == text.lower() else "wrong"
            ] += 1
    return counts


def write_steps(path: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with (folder / "steps.jsonl").open("x", encoding="utf-8") as steps:
        for number, (step, dump, target) in enumerate(public.uibert(path)):
            (folder / f"{number}.xml").write_bytes(dump)
            print(
                json.dumps({"screen": f"{number}.xml", "goal": step, "action": "tap", "bounds": target}),
                file=steps,
            )


if __name__ == "__main__":
    android_control, uibert, out = map(Path, sys.argv[1:])
    print(dict(read_texts(android_control)))
    write_steps(uibert, out)
