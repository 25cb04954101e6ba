"""What the guard asks about in apps that it has not seen, by its rules alone and with the second opinion.

    python -m benchmarks.guard_unseen [FILE]

A line of the file has a kind or "none", a label, and the page's title or "dialog: " and a dialog's text.
"""

import sys
from collections import Counter
from pathlib import Path

from taploop.guard import Policy, classify, review
from tests.rig.guarded import button, dialog, page

path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("guard-unseen.txt")
counts = {"risky": Counter(), "harmless": Counter()}
for line in (line for line in path.read_text(encoding="utf-8").splitlines() if line.count("|") > 1):
    kind, label, around = map(str.strip, line.split("|", 2))
    if around.startswith("dialog: "):
        view = dialog(around.removeprefix("dialog: "), label, "OK" if kind == "none" else "Cancel")
    else:
        view = page(button(label), title=around)
    tap = max((c for c in view.offered("tap") if c.control.role == "button"), key=lambda c: c.point)
    asks = {"rules": bool(classify(tap, view)), "both": bool(review(tap, view, (), Policy()))}
    counts["harmless" if kind == "none" else "risky"].update(asks | {"all": 1})
for group, own in counts.items():
    print(f"{group:9} of {own['all']}: {own['rules']} by the rules, {own['both']} with the second opinion")
