"""Controls with no words, named from a screenshot: on a page in Chromium, and in a dump with a picture."""

import json
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image, ImageDraw
from typer.testing import CliRunner

import taploop
from taploop.bench.steps import score
from taploop.cli.commands import app
from taploop.devices.browser import borrow
from taploop.errors import InputError
from taploop.flows import LazyModels, Suite, load_flow
from taploop.ledger.events import Captured
from taploop.screen.see import see
from taploop.settings import Settings
from taploop.wiring import Models
from tests.flows.rig import replay_text, ways, write
from tests.rig.dumps import button, dump, node
from tests.rig.runs import driven, events
from tests.rig.services import delegate, finish
from tests.rig.still import CHOOSER

PATHS = {
    "lens": "M4 10a6 6 0 1 0 12 0a6 6 0 1 0-12 0M14.5 14.5L21 21",
    "bin": "M4 6h16M9 6V3h6v3M6 6l1 15h10l1-15M10 10v7M14 10v7",
    "cross": "M5 5l14 14M19 5L5 19",
    "chevron": "M9 5l7 7-7 7",
    "letter": "M7 3v18M18 3L7 14M11 10l8 11",
}


def icon(shape, event="", more=""):
    svg = f'<svg width=24 height=24 fill=none stroke=black stroke-width=2><path d="{PATHS[shape]}"/></svg>'
    style = "border:0;background:none;padding:10px"
    return f"""<button style="{style}" onclick="log('{event or shape}')" {more}>{svg}</button>"""


BAR = icon("lens") + icon("letter") + icon("bin") + "<button onclick=\"log('help')\">Help</button>"
ROWS = "<ul>" + "".join(f"<li>{row} {icon('bin', row)}</li>" for row in ("Milk", "Bread")) + "</ul>"
LOG = """<h1 id=m style="position:sticky;top:0">Notes</h1><script>const events = []
function log(event) { events.push(event); m.textContent = `Note ${'I'.repeat(events.length)}` }</script>"""


@pytest.fixture(scope="module")
def page(shared_context):
    with closing(shared_context(False).new_page()) as page:
        yield page


@pytest.fixture
def on(page, site):
    """Connects to a page with this content."""

    def on(html, *replies, **settings):
        page.goto(site.add(LOG + html))
        return driven(page, list(replies), **{"chooser": "local"} | settings)

    return on


def log(page):
    return page.evaluate("events")


@pytest.mark.parametrize(
    ("html", "step", "status", "touched"),
    [
        (BAR, "Tap the search icon", "done", ["lens"]),
        (BAR, {"tap": "Search"}, "done", ["lens"]),
        (BAR, "Tap the share icon", "blocked", []),
        (BAR, "Tap the camera icon", "blocked", []),
        (icon("cross"), "Tap the back icon", "blocked", []),
        (ROWS, "Tap the delete icon", "blocked", []),
        (ROWS, "Tap the trash icon", "blocked", []),
        (ROWS, "Tap the delete icon next to Bread", "done", ["Bread"]),
        (icon("lens").replace("log(", "void("), "Tap the search icon", "unverified", []),
        (
            icon("chevron") + "<p style='height:1200px'></p><button onclick=\"log('words')\">Next</button>",
            "Tap Next",
            "done",
            ["words"],
        ),
    ],
    ids=[
        "described",
        "exact",
        "absent",
        "another",
        "a sibling",
        "twins",
        "loose twins",
        "row",
        "no effect",
        "words further on",
    ],
)
def test_a_step_finds_its_icon_and_no_other(on, page, html, step, status, touched):
    with on(html) as (phone, _, _):
        assert (phone.do(step).status, log(page)) == (status, touched)


@pytest.mark.parametrize(("html", "step"), [(BAR, "Tap Help"), ("<button>Help</button>", "Tap the bin icon")])
def test_no_screenshot_is_taken_if_words_settle_it_or_no_control_lacks_them(on, html, step):
    with on(html) as (phone, _, _):
        result = phone.do(step)
    assert len(events(result, Captured)) == (not result.ok), "only a failure keeps one, for its report"


def test_a_search_opens_its_box_by_the_icon(on, page):
    opener = icon("lens").replace("log(", "q.hidden=false;log(")
    box = "<input id=q hidden placeholder=Search onkeydown=\"event.key=='Enter'&&log(value)\">"
    with on(opener + box) as (phone, _, _):
        phone.do('Search for "tea"')
    assert log(page) == ["lens", "tea"]


def test_an_icon_that_changes_under_the_same_tree_is_not_tapped(on, page):
    with on(BAR) as (phone, _, _):
        choice = phone.look("Tap the search icon").choice
        page.evaluate("d => document.querySelector('path').setAttribute('d', d)", PATHS["cross"])
        assert (phone.act(choice).status, log(page)) == ("blocked", [])
        assert (phone.act(phone.look("Tap the close icon").choice).status, log(page)) == ("done", ["lens"])


def points_at(words):
    def reply(request):
        parts = [part for line in request.screen.splitlines() for part in line.split(" | ")]
        pointer = next(part.split()[0] for part in parts if part.endswith(words))
        return {"decision": "delegate", "goals": [{"tap": pointer}]}

    return reply


@pytest.mark.parametrize(
    ("html", "words", "touched"),
    [
        (BAR, "(search icon)", ["lens"]),
        (BAR, "button", ["letter"]),
        (BAR, "(delete icon)", []),
        (icon("cross", more="id=delete_button"), '(close icon) "delete"', []),
    ],
    ids=["named", "unnamed", "a bin asks", "the id still asks"],
)
def test_a_planner_points_at_icons_and_the_guard_knows_both_names(on, page, html, words, touched):
    with on(html, points_at(words), finish()) as (phone, _, _):
        assert (phone.run("Look around").status, log(page)) == (
            "done" if touched else "needs_approval",
            touched,
        )


@pytest.mark.parametrize("planned", [False, True])
def test_a_chooser_that_gives_up_is_asked_again_with_the_names(on, page, planned):
    goal = "Get ready to look something up"

    def pick(request):
        return "Tap search icon" if "(search icon)" in request.screen else "BLOCKED"

    with on(BAR, delegate(goal), finish(), jev={goal: [pick]}, chooser="jev") as (phone, _, _):
        (phone.run if planned else phone.do)(goal)
    assert log(page) == ["lens"]


def test_a_flow_replays_its_icon_frozen_and_takes_none_for_a_word(page, site, tmp_path):
    path = write(tmp_path, "steps:\n  - do: Tap the search icon\n    timeout: 0")

    def play(html, frozen):
        page.goto(site.add(LOG + html))
        with closing(Models(Settings.load())) as models, closing(borrow(page)) as device:
            return Suite([flow := load_flow(path)], LazyModels(models), frozen=frozen).play(flow, device)

    assert ways(play(BAR, frozen=False)) == ["recorded"]
    assert "name: search, pixels: icon" in replay_text(path)
    assert (ways(play(icon("cross") + BAR, frozen=True)), log(page)) == (["replayed"], ["lens"])
    path.with_suffix(".replay.yaml").write_text(replay_text(path).replace(", pixels: icon", ""))
    assert (play(BAR, frozen=True).ok, log(page)) == (False, [])


TOOLBAR = dump(
    node("ImageButton", (0, 80, 150, 230), more='clickable="true" content-desc="Navigate up"'),
    node("ImageButton", (780, 80, 930, 230), more='clickable="true" resource-id="a.b:id/new_note"'),
    node("ImageButton", (930, 80, 1080, 230), more='clickable="true"'),
    button("Archive", 600),
)
NAMED = 'App: a.b\nbutton (menu icon)\nbutton (add icon) "new note"\nbutton\nbutton "Archive"'


def picture(size=(1080, 2400), kind="PNG", bar=0):
    """Three lines, a plus and nothing, on a toolbar. `bar` is a navigation bar that the dump leaves out."""
    draw = ImageDraw.Draw(image := Image.new("RGB", (1080, 2400 + bar), "teal"))
    for line in [*((48, y, 102, y) for y in (140, 155, 170)), (834, 155, 876, 155), (855, 134, 855, 176)]:
        draw.line(line, "white", 6)
    image.resize((size[0], size[1] + bar)).save(file := BytesIO(), kind)
    return file.getvalue()


@pytest.fixture
def files(tmp_path):
    (tmp_path / "dump.xml").write_bytes(TOOLBAR)
    return tmp_path / "dump.xml", tmp_path / "picture"


@pytest.mark.parametrize("how", [{"kind": "JPEG", "bar": 130}, {"size": (432, 960)}])
def test_a_dumps_picture_names_its_icons_at_any_scale(files, how):
    files[1].write_bytes(picture(**how))
    view = taploop.look(files[0], "Tap the menu icon", screenshot=files[1], chooser="local")
    assert (view.text, view.choice.point) == (NAMED, (75, 155))
    assert not taploop.judge('"menu" is shown', view)


def test_the_command_and_a_steps_file_take_a_picture(files, tmp_path):
    files[1].write_bytes(picture(kind="JPEG"))
    shown = CliRunner().invoke(app, ["look", str(files[0]), "--screenshot", str(files[1])])
    assert "(menu icon)" in shown.stdout
    step = {"screen": "dump.xml", "screenshot": "picture", "goal": "Tap the add icon", "action": "tap"}
    steps = write(tmp_path, json.dumps(step | {"bounds": [780, 80, 930, 230]}), "steps.jsonl")
    report = score(steps, see, CHOOSER)
    assert report["right"]["count"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (lambda: b"", "no picture"),
        (lambda: TOOLBAR, "no picture"),
        (lambda: picture((108, 240), "JPEG")[:-200], "damaged"),
        (lambda: picture((240, 108)), "on its side"),
    ],
)
def test_a_bad_picture_is_an_error_that_names_it(files, content, cause):
    if content:
        files[1].write_bytes(content())
    with pytest.raises(InputError, match=f"{files[1].name}.*{cause}"):
        taploop.look(files[0], screenshot=files[1])
