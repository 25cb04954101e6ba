"""How often a check is right, wrong or cannot tell, with code alone and with the local chooser.

python benchmarks/checks.py SCREENS_FOLDER
"""

import statistics
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from taploop.agent.check import SURE
from taploop.core.budget import Budget
from taploop.language.conditions import read_statement
from taploop.models.local import LocalChooser
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.verify.judge import judge

LABELS = {"T": True, "F": False, "?": None}
OUTCOMES = ("right", "wrong True", "wrong False", "cannot tell")


def cases(screens):
    for line in Path(__file__).with_name("checks-statements.txt").read_text("utf-8").splitlines():
        mark, _, rest = line.partition(" ")
        if mark.startswith("["):
            group, view = mark.strip("[]"), see(parse_xml((screens / rest).read_bytes()))
        elif mark in LABELS:
            yield group, view, rest, LABELS[mark]


def outcome(answer, label):
    return "right" if answer is label else "cannot tell" if answer is None else f"wrong {answer}"


def main(screens):
    chooser, counts, seconds = LocalChooser(), defaultdict(Counter), []
    for group, view, statement, label in cases(screens):
        began = time.process_time()
        by_code = judge(read_statement(statement), view).holds  # A recording stands for all that scrolls.
        seconds.append(time.process_time() - began)
        p = chooser.check(statement, view, Budget()) if by_code is None else float(by_code)
        counts[group, "code"][outcome(by_code, label)] += 1
        counts[group, "local"][outcome(True if p >= SURE else False if p <= 1 - SURE else None, label)] += 1
    for (group, who), count in counts.items():
        shares = (f"{name} {count[name]} ({count[name] / count.total():.0%})" for name in OUTCOMES)
        print(f"{group:7} {who:6} of {count.total()}:", ", ".join(shares))
    print(f"code alone: {statistics.median(seconds) * 1000:.2f} ms of CPU, median")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
