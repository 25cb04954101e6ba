"""Text that only the pixels show: on a canvas in Chromium, and in a dump with a picture."""

import json
from contextlib import closing

import pytest
from PIL import Image, ImageDraw, ImageFont

import taploop
from taploop.agent import run, texts
from taploop.devices.browser import borrow
from taploop.errors import CannotTell
from taploop.flows import LazyModels, Suite, load_flow
from taploop.ledger.events import Captured
from taploop.screen.see import see
from taploop.settings import Settings
from taploop.wiring import Models
from tests.flows.rig import ways, write
from tests.rig.runs import events
from tests.screen.build import button, node, screen

CANVAS = """<body style="margin:0">%s<canvas id=c width=300 height=400></canvas><script>
const pen = c.getContext('2d'), taps = [], screens = %s
let lines
function draw(next, ink = 'black') {
  pen.fillStyle = 'white'; pen.fillRect(0, 0, 300, 400); pen.fillStyle = ink; pen.font = '22px sans-serif'
  for (const [at, line] of (lines = next).entries()) pen.fillText(line, 30, 48 + 80 * at)
}
c.onclick = (event) => {
  const line = lines[Math.floor(event.offsetY / 80)]
  taps.push(line)
  if (screens[line]) draw(screens[line])
}
draw(screens[''])</script>"""
GAME = {"": ["New game", "Options", "Pay now"], "New game": ["Level 1"], "Pay now": ["Thank you"]}


@pytest.fixture(scope="module")
def page(shared_context):
    with closing(shared_context(False).new_page()) as page:
        yield page


@pytest.fixture
def on(page, site, monkeypatch):
    """Connects to a canvas that shows `screens[""]`, and after a tap on a line, the lines under its name."""
    monkeypatch.setattr(run, "USUAL_ANSWER_SECONDS", 0.1)

    def on(screens, html="", **settings):
        page.goto(site.add(CANVAS % (html, json.dumps(screens))))
        return taploop.connect(page, chooser="local", **settings)

    return on


def taps(page):
    return page.evaluate("taps")


@pytest.mark.parametrize(
    ("step", "status", "tapped"),
    [("Tap the New game button", "done", ["New game"]), ("Tap Options", "unverified", ["Options"])],
)
def test_a_tap_on_a_canvas_is_done_only_if_its_text_answers(on, page, step, status, tapped):
    with on(GAME) as phone:
        assert (phone.do(step).status, taps(page)) == (status, tapped)


@pytest.mark.parametrize(("lines", "kind"), [(["Pay now"], "pay"), (["Delete this save?", "OK"], "delete")])
def test_the_guard_reads_a_canvas(on, page, lines, kind):
    asked = []
    with on({"": lines}, approve=asked.append) as phone:
        phone.act(phone.look({"tap": lines[-1]}).choice)
    assert ([objection.kind for objection in asked], taps(page)) == ([kind], [])


def test_a_text_that_is_dimmed_before_the_tap_is_not_tapped(on, page):
    def dim(objection):
        page.evaluate("draw(lines, '#999')")
        return True

    with on(GAME, approve=dim) as phone:
        assert (phone.act(phone.look("Tap Pay now").choice).status, taps(page)) == ("blocked", [])


def test_a_check_waits_for_the_pixels_and_takes_no_absence_from_them(on, page):
    with on({"": ["Ready"]}, "<h1>Arcade</h1>") as phone:
        page.evaluate("setTimeout(() => draw(['Game over']), 500)")
        assert phone.do('Wait until "Game over" is shown').ok
        assert phone.check('"Game over" is not shown') is False
        with pytest.raises(CannotTell):
            phone.check('"Ready" is not shown')


def test_a_step_that_the_tree_settles_takes_no_screenshot(on):
    with on(GAME, "<button onclick='this.remove()'>Help</button>") as phone:
        assert events(phone.do("Tap Help"), Captured) == []


def test_a_flow_replays_frozen(on, page, tmp_path):
    path = write(tmp_path, "steps:\n  - Tap New game\n  - see: Level 1\n")
    for frozen, how in (False, "recorded"), (True, "replayed"):
        on(GAME).close()
        with closing(Models(Settings.load())) as models, closing(borrow(page)) as device:
            outcome = Suite([flow := load_flow(path)], LazyModels(models), frozen=frozen).play(flow, device)
        assert (ways(outcome), taps(page)) == ([how, "checked"], ["New game"])


def test_a_canvas_that_nearly_spells_a_secret_is_not_read(on, page, monkeypatch):
    monkeypatch.setenv("KEY", "Zq7xv9Kpt")
    with on({"": ["Key: Zq7xw9Kpt", "Continue"]}, secret=["KEY"]) as phone:
        result = phone.do({"tap": "Key: Z"})
        assert (result.status, phone.look({"tap": "Continue"}).verdict) == ("blocked", "blocked")
        page.evaluate("draw(['Continue'])")
        assert phone.look({"tap": "Continue"}).verdict == "act"
    assert "9Kpt" not in f"{result} {events(result)}"


def test_without_the_extra_a_refusal_names_it(on, monkeypatch):
    monkeypatch.setattr(texts, "INSTALLED", False)
    with on(GAME) as phone:
        result = phone.do({"tap": "New game"})
    assert (result.status, len(events(result, Captured))) == ("blocked", 1)  # The report's.
    assert "`vision`" in result.reason


def xml(widget, bounds=(0, 0, 360, 480), *children, more=""):
    box = "[{},{}][{},{}]".format(*bounds)
    return f'<node class="{widget}" package="a.b" bounds="{box}" {more}>{"".join(children)}</node>'


SURFACE = xml("android.view.SurfaceView")


@pytest.fixture
def look(tmp_path):
    """Looks at a dump of `nodes`, whose picture has each text at its place."""

    def look(nodes, written, goal=None):
        picture = Image.new("RGB", (360, 480), "white")
        for place, text in written.items():
            ImageDraw.Draw(picture).text(place, text, "black", ImageFont.load_default(22))
        picture.save(tmp_path / "a.png")
        root = xml("android.widget.FrameLayout", (0, 0, 360, 480), nodes)
        (tmp_path / "a.xml").write_text(f"<hierarchy>{root}</hierarchy>")
        return taploop.look(tmp_path / "a.xml", goal, screenshot=tmp_path / "a.png", chooser="local")

    return look


SHOP = {
    (20, 40): "Sword", (250, 40): "Buy", (20, 110): "Shield", (250, 110): "Buy",
    (20, 180): "Delete all saves", (20, 250): "Do not", (20, 274): "save",
    (20, 340): "-5", (295, 410): "Quit game",
}  # fmt: skip


@pytest.mark.parametrize(
    ("step", "at"),
    [
        ("Tap Buy next to Shield", 110),
        ("Tap Do not save", 262),
        ("Tap Buy", None),
        ("Tap Delete", None),
        ("Tap Erase all saves", None),
        ("Tap Save", None),
        ("Tap 5", None),
        ("Tap Quit", None),
    ],
)
def test_only_a_whole_name_in_one_place_is_tapped(look, step, at):
    choice = look(SURFACE, SHOP, step).choice
    assert (choice and choice.point[1]) == (at and pytest.approx(at + 14, abs=8))


def test_the_words_in_a_picture_are_not_the_apps(look):
    assert look(xml("android.widget.ImageView"), SHOP, {"tap": "Sword"}).verdict == "blocked"


def test_figures_are_compared_whole_and_with_their_own_row(look):
    rows = {(20, 40): "Income", (20, 66): "Balance", (200, 40): "$1,000", (200, 66): "-$250"}
    view = look(SURFACE, rows | {(20, 150): "Battery", (200, 150): "100 %", (333, 300): "4500"})
    true = ("Balance is -$250", "Income is $1,000", "Battery is 100%")
    others = ("Balance is $250", "Balance is $1,000", '"Balance $1,000" is shown', '"45" is shown')
    assert [said for said in (*true, *others) if taploop.judge(said, view)] == list(true)


@pytest.mark.parametrize("said", ["Score is 6", "Score is not 5", '"6" is shown', "Score is more than 5"])
@pytest.mark.parametrize(("pixels", "holds"), [("text", True), ("unsure", None)])
def test_no_verdict_rests_on_a_text_that_may_be_misread(said, pixels, holds):
    read = (
        node("", (40, 400, 200, 460), text="Score", pixels="text"),
        node("", (300, 400, 340, 460), text="6", pixels=pixels),
    )
    view = see(screen(node("a.SurfaceView", (0, 300, 1080, 700), *read), button("Help", (0, 900, 200, 990))))
    assert taploop.judge(said, view).holds is holds


def test_a_line_of_a_merged_node_is_placed(look):
    sheet = xml(
        "android.view.View", (0, 200, 360, 400), more='clickable="true" content-desc="Share&#10;Rename"'
    )
    assert look(sheet, {(20, 230): "Share", (20, 340): "Rename"}, "Tap Rename").choice.point[1] > 340
    assert look(sheet, {(20, 230): "Share"}, "Tap Rename").verdict == "blocked"


@pytest.mark.parametrize(("written", "verdict"), [({(40, 210): "Archive"}, "act"), ({}, "blocked")])
def test_a_control_under_a_doubted_layer_is_tapped_only_if_its_words_show(look, written, verdict):
    archive = xml("android.widget.Button", (20, 200, 200, 250), more='clickable="true" text="Archive"')
    layer = xml("android.view.View", (0, 100, 360, 400), more='clickable="true"')
    assert look(archive + layer, written, {"tap": "Archive"}).verdict == verdict
