import io
import stat
import sys
from contextlib import ExitStack
from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from PIL import Image

from taploop.core.usage import ModelCall
from taploop.errors import InputError
from taploop.ledger.events import Captured, Checked, Event
from taploop.ledger.report import render, write_report
from taploop.ledger.store import Ledger
from tests.rig.ledgers import EVERY_KIND, PLANS, SCREEN, choice, ended, every_kind, goal, started, tap
from tests.rig.runs import driven
from tests.rig.services import delegate, finish

MARKUP = '"><b id=made>{{7*7}}</svg><script>document.title="ran"</script><img src=x>🙂' + "w" * 200
ONE_TAP = goal("Open Wi-Fi", tap("Tap Wi-Fi"), choice("DONE"))


@pytest.fixture
def report(tmp_path):
    def report(*stretches, files=None):
        ledger = Ledger(tmp_path)
        for stretch in stretches:
            for event in stretch:
                ledger.write(event)
        for name, data in (files or {}).items():
            ledger.attach(name, data)
        return write_report(tmp_path)

    return report


@pytest.fixture
def visit(shared_context):
    def visit(path, width=1280, **options):
        page = pages.enter_context(shared_context(True).new_page())
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(**options)
        page.goto(path.as_uri())
        return page

    with ExitStack() as pages:
        yield visit


def read(path, id):
    return " ".join(html.parse(path).getroot().get_element_by_id(id).text_content().split())


def png(colour):
    data = io.BytesIO()
    Image.new("RGB", (1000, 2000), colour).save(data, "PNG")
    return data.getvalue()


def colour_at(picture, x, y):
    image = Image.open(io.BytesIO(picture.screenshot())).convert("RGB")
    return image.getpixel((round(x * image.width), round(y * image.height)))


def test_a_real_run_shows_its_verdict_goals_and_screenshots(visit):
    with driven(chat=[delegate("Tap Notes"), finish("It is open")]) as (phone, _, _):
        page = visit(write_report(phone.run("Open my notes").run_dir))
    assert page.inner_text("#verdict") == "Done"
    assert page.inner_text(".answer pre") == "It is open"
    assert page.locator(".goal h4").all_inner_texts() == ["Tap Notes", "DONE"]
    assert page.locator("image").count() == 2
    assert page.locator("#suspicion").count() == 0


@pytest.mark.parametrize("width", [320, 1280])
def test_screen_text_stays_text_and_inside_the_page(report, visit, width):
    events = every_kind(MARKUP)
    assert {type(event) for event in events} == set(get_args(Event))
    page = visit(report(events), width)
    assert page.locator("#made, script, img").count() == 0
    assert "<script>" in page.inner_text("h1") and "{{7*7}}" in page.inner_text("#log pre")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_policy_stops_a_script_or_request_that_got_past_escaping(report, visit):
    path = report(started(), ended("done"))
    (path.parent / "x.png").write_bytes(png("red"))
    path.write_text(path.read_text() + '<script>document.title="ran"</script><img src="x.png">')
    page = visit(path)
    assert page.title() != "ran"
    assert page.evaluate("document.images[0].naturalWidth") == 0


def test_the_target_is_marked_on_the_screenshot_where_the_finger_landed(report, visit):
    page = visit(
        report(started(), [Captured(1, "a.png")], ONE_TAP, ended("done"), files={"a.png": png("blue")})
    )
    picture = page.locator(".shot svg").first
    finger, elsewhere = colour_at(picture, 0.25, 0.15), colour_at(picture, 0.5, 0.7)
    assert finger[0] > 180 and elsewhere[0] < 20 and elsewhere[2] > 230


def test_a_screen_grows_when_selected_and_the_page_follows_dark_mode(report, visit):
    path = report(started(), ONE_TAP, ended("done"))
    light, dark = (visit(path, color_scheme=scheme) for scheme in ("light", "dark"))
    assert sum(colour_at(light, 0.01, 0.01)) > 600 > 150 > sum(colour_at(dark, 0.01, 0.01))
    picture = dark.locator(".shot").first
    small = picture.bounding_box()["width"]
    picture.click()
    assert picture.bounding_box()["width"] > 2 * small


def test_a_failure_leads_with_its_goal_and_cause_and_the_rest_is_folded(report):
    lost = goal("Open Hotspot", choice("BLOCKED"), back="blocked", number=2)
    path = report(started(), PLANS, ONE_TAP, lost, ended("blocked"))
    assert read(path, "suspicion").startswith("coverage")
    assert read(path, "failure").startswith("Goal 2 Open Hotspot")
    assert html.parse(path).xpath("//li[details/@open]/@id") == ["goal-2"]


def test_time_and_money_add_up(report):
    calls = [ModelCall("planner", "big", 2.0, 1000, 200, dollars=0.01)] * 2
    path = report(
        started(), PLANS, calls, ONE_TAP, ended("done", seconds=10.0, time={"planner": 4, "read": 5})
    )
    assert read(path, "time") == (
        "Time 10.0 s for 1 action Watching the screen 5.0 s Planner 4.0 s Everything else 1.0 s"
    )
    assert "$0.0200 for 2 model calls" in read(path, "money") and "2,400" in read(path, "money")


def test_a_killed_run_says_that_its_last_action_may_have_been_sent(report):
    path = report(started(), goal("Open Wi-Fi", tap("Tap Wi-Fi"))[:3])
    assert read(path, "verdict") == "Unfinished"
    assert "Outcome unknown" in path.read_text()


def test_a_flow_fails_with_its_last_check_though_each_part_ended_done(report):
    path = report(
        started(), ONE_TAP, ended("done"), started(), [Checked("It is on", 1, False)], ended("done")
    )
    assert read(path, "verdict") == "Does not hold"
    assert len(html.parse(path).getroot().find_class("part")) == 2


@pytest.mark.parametrize("name", ["cut.png", "gone.png", "../outside.png"])
def test_a_screenshot_that_cannot_be_used_gives_way_to_a_wireframe(tmp_path, name):
    (run := tmp_path / "run").mkdir()
    (run / "cut.png").write_bytes(png("red")[:200])
    (tmp_path / "outside.png").write_bytes(png("red"))
    page = render([(0, event) for event in (*started(), Captured(1, name), *ONE_TAP)], run)
    assert "<image" not in page and ">Wi-Fi</text>" in page


def test_a_screen_that_comes_again_is_drawn_once(report):
    steps = [[replace(SCREEN, observation=n), *tap("Tap Sound", n, observation=n)] for n in range(1, 201)]
    page = report(started(), goal("Tap on", *steps), ended("done")).read_text()
    assert page.count(">Wi-Fi</text>") == 1 and page.count("<use ") == 200


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_the_user_can_read_a_report_even_if_its_file_was_there(report, tmp_path):
    path = report(started())
    path.chmod(0o644)
    assert stat.S_IMODE(write_report(tmp_path).stat().st_mode) == 0o600
    assert stat.S_IMODE(write_report(tmp_path, tmp_path / "new" / "r.html").stat().st_mode) == 0o600


def test_an_empty_ledger_or_an_impossible_path_gets_one_sentence(report, tmp_path):
    (tmp_path / "ledger.jsonl").touch()
    with pytest.raises(InputError, match="is empty"):
        write_report(tmp_path)
    with pytest.raises(InputError, match="Cannot write the run report"):
        write_report(tmp_path, report(started()) / "r.html")


@given(st.lists(st.sampled_from(EVERY_KIND + every_kind(MARKUP)), min_size=1, max_size=25))
def test_any_events_in_any_order_give_a_page(tmp_path_factory, events):
    page = render([(0.1, event) for event in events], tmp_path_factory.getbasetemp())
    assert 'id="verdict"' in page and "<script" not in page
