"""Time one read of a large page against Playwright's aria snapshot of it, in turns, in the same run.

python benchmarks/page_read.py [ELEMENTS]
"""

import sys
from collections.abc import Callable
from statistics import median
from time import perf_counter

from taploop.devices.browser import borrow, launch, new_page

ROUNDS = 15
ROW = """<li style="display:flex;gap:8px;padding:8px">
<input type=checkbox aria-label="Pick {0}">
<div><a href="#{0}">Order {0}</a><p>Sent to <b>depot {0}</b></p></div>
<span onclick="void 0">Track</span><button><i class=icon-trash></i><span>Remove</span></button></li>"""
ELEMENTS_IN_ROW = 10


def milliseconds(call: Callable[[], object]) -> float:
    start = perf_counter()
    call()
    return (perf_counter() - start) * 1000


def main(elements: int = 5000) -> None:
    rows = "".join(map(ROW.format, range(elements // ELEMENTS_IN_ROW)))
    with launch() as browser:
        for screen in ("phone", "desktop"):
            page = new_page(browser, desktop=screen == "desktop")
            page.set_content(
                f"<!doctype html><meta name=viewport content='width=device-width'><ul>{rows}</ul>"
            )
            page.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
            device = borrow(page)
            times = [(milliseconds(device.read), milliseconds(page.aria_snapshot)) for _ in range(ROUNDS)]
            ours, theirs = map(median, zip(*times, strict=True))
            changed = []
            for number in range(ROUNDS):
                page.evaluate(f"document.body.className = 'state{number}'")
                changed.append(milliseconds(device.read))
            print(
                f"{screen}, {page.locator('*').count()} elements: read {ours:.0f} ms "
                f"(the first {times[0][0]:.0f} ms, after a change {median(changed):.0f} ms), "
                f"aria snapshot {theirs:.0f} ms, {theirs / ours:.1f} times faster"
            )
            page.context.close()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
