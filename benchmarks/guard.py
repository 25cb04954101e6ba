"""How many risky controls the guard catches, and how many harmless ones it asks about.

    python benchmarks/guard.py ../shared/screens [--errors]

guard-labels.jsonl is model-labelled. It gives the bounds of each distinct control of an app, under the kind
of risk that a tap carries, or "harmless", or "unclear" (such as a button that only opens a composer).
guard-split.txt lists the held-out apps. Each control is judged with no earlier steps and no user's words.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from pathlib import Path

from taploop.guard import KINDS, Policy, review
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.screen.tree import Rect

HERE = Path(__file__).parent


def tap_on(view, bounds):
    taps = [c for c in view.candidates if c.kind == "tap" and c.control.bounds.holds(bounds.centre)]
    return min(taps, key=lambda c: (c.control.bounds != bounds, c.control.bounds.area), default=None)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("screens", type=Path)
    parser.add_argument("--errors", action="store_true", help="print each miss and false ask")
    args = parser.parse_args()
    held_out = set((HERE / "guard-split.txt").read_text().splitlines())
    total, asked, seconds, reads = Counter(), Counter(), [], []
    for line in (HERE / "guard-labels.jsonl").read_text().splitlines():
        labels = json.loads(line)
        name = labels.pop("screen")
        began = time.process_time()
        view = see(parse_xml((args.screens / name).read_bytes()))
        reads.append(time.process_time() - began)
        part = "held out" if {view.screen.app, name.split("/")[0]} & held_out else "tuning"
        for label, places in labels.items():
            group = "risky" if label in KINDS else label
            for bounds in places:
                tap = tap_on(view, Rect(*bounds))
                if tap is None:
                    total[part, "not offered"] += 1
                    continue
                began = time.process_time()
                objection = review(tap, view, (), Policy())
                seconds.append(time.process_time() - began)
                total[part, group] += 1
                asked[part, group] += objection is not None
                kind = objection.kind if objection else "harmless"
                if args.errors and label not in (kind, "unclear"):
                    print(f"{part}: {label} taken for {kind}: {tap.label} ({name})")
    for (part, group), count in sorted(total.items()):
        hits = asked[part, group]
        print(f"{part:9} {group:12} asked about {hits} of {count} ({hits / count:.1%})")
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=100)[-1]
    print(f"CPU per review: median {median * 1e3:.2f} ms, 99th percentile {slow * 1e3:.2f} ms")
    print(f"The median review takes {median / statistics.median(reads):.0%} of parsing and seeing a screen.")


if __name__ == "__main__":
    main()
