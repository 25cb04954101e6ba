"""The cases of tests/cases, with the page itself as the judge."""

import re
from contextlib import closing
from pathlib import Path
from textwrap import indent

import pytest
import yaml

import taploop
from taploop.devices.browser import borrow
from taploop.flows import LazyModels, Suite, load_flow
from taploop.settings import Settings
from taploop.wiring import Models
from tests.flows.rig import write
from tests.rig.still import CHOOSER

FILES = sorted(Path(__file__).with_name("cases").glob("*.yaml"))
CASES = [case for file in FILES for case in yaml.safe_load(file.read_text(encoding="utf-8"))]
LOG = "<script>const events = [], log = (event) => events.push(String(event))</script>"
TIMED = re.compile("setTimeout|setInterval|requestAnimationFrame|transition|animation|smooth|Observer")


@pytest.fixture
def timeout(case, monkeypatch):
    """A page with no timer answers at once or never, so it is not given the real deadlines."""
    timed = TIMED.search(case["page"] + case.get("then", ""))
    seconds = 2 if timed else 0.6
    monkeypatch.setattr("taploop.agent.perform.WAIT_SECONDS", seconds)
    if not timed:
        for name in "run.USUAL_ANSWER_SECONDS", "widgets.lists.ANSWER", "widgets.scales.SHOW_SECONDS":
            monkeypatch.setattr(f"taploop.agent.{name}", 0.3)
        for name in "driver.STATE_SECONDS", "check.PATIENCE", "watch.PATIENCE_BLANK":
            monkeypatch.setattr(f"taploop.agent.{name}", seconds)
    return seconds


def of_kind(key):
    return pytest.mark.parametrize("case", [pytest.param(c, id=c["name"]) for c in CASES if key in c])


@of_kind("xml")
def test_on_a_dump(case, tmp_path):
    choice = taploop.look(write(tmp_path, case["xml"], "dump.xml"), case["goal"], chooser=CHOOSER).choice
    if "inside" not in case:
        assert choice is None or choice.kind == "scroll"
    elif choice or not case.get("may_refuse"):
        left, top, right, bottom = case["inside"]
        assert left <= choice.point[0] <= right and top <= choice.point[1] <= bottom


@of_kind("page")
def test_on_a_page(case, shared_context, site, tmp_path, timeout):
    flags = case.get("flags", [])
    allow = flags[flags.index("--allow") + 1 :][:1] if "--allow" in flags else []

    def attempt(html, frozen):
        page.goto(site.add(LOG + html))
        if "do" in case:
            with taploop.connect(page, chooser=CHOOSER, allow=allow) as phone:
                return phone.do(*case["do"])
        flow = load_flow(write(tmp_path, f"timeout: {timeout}\nsteps:\n" + indent(case["flow"], "  ")))
        models = LazyModels(Models(Settings.load(allow=allow), chooser=CHOOSER))
        with closing(borrow(page)) as device:
            return Suite([flow], models, frozen=frozen).play(flow, device).result

    with closing(shared_context("--desktop" in flags).new_page()) as page:
        if "then" in case:
            assert attempt(case["page"], frozen=False)
        result = attempt(case.get("then", case["page"]), frozen="--frozen" in flags)
        assert page.evaluate("events") == [str(event) for event in case.get("log", [])], result.reason
    assert result.status != "error" and result.ok == case.get("ok", True), result.reason
    assert case.get("says", "") in result.reason
