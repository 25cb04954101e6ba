"""Checks, conditions and reads by id, row, role and order. What does not show must not pass."""

from contextlib import closing

import pytest

import taploop
from taploop.core.steps import Shown
from taploop.devices.browser import borrow
from taploop.errors import CannotTell, InputError
from taploop.flows import load_flow
from taploop.language.schema import read_typed
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.verify.judge import judge
from taploop.verify.match import match
from tests.flows.rig import play, write
from tests.flows.test_control import NO_MODEL, on_page

PAGE = """
<style>.ring { width: 30px; height: 30px; border: 3px solid }</style>
<main id=room-view data-testid="room view"><h1>Shop</h1>
  <p>Total <span id=total>5 <b>EUR</b></span> in all</p>
  <section id=cart><p>Hinges</p><p>Not paid</p><button onclick="out.append('cart')">Edit</button>
    <label id=caption>Count <input value=2></label><input type=password value=hunter2></section>
  <section id=saved><p>Nails</p><button onclick="out.append('saved')">Edit</button>
    <label>Count <input id=later value=3></label></section>
  <ul><li>Bolts <span>Sold out</span> <button>Order</button><li>Rivets <span>In stock</span></ul>
  <div id=spinner><div class=ring></div></div><div id=slot style="height:20px"></div>
  <div id=none hidden>A</div><div id=unseen style="visibility:hidden">B</div>
  <div style="opacity:0"><div id=faded class=ring>C</div></div>
  <div style="height:0;overflow:hidden"><div id=folded class=ring>D</div></div>
  <div id=aside class=ring style="position:fixed;left:-200px;top:0">E</div>
  <p>login</p><button class=trash onclick="0" style="width:30px;height:30px"></button><p id=out></p>
</main><div style="height:3000px"></div><footer id=foot><p>Imprint</p></footer>
<div id=portal><div id=layer><p style="position:fixed;bottom:0;right:0">Toast</p></div></div>
"""
DIALOG = """<main id=room><p>Hello</p><div id=ring style="height:30px;background:red"></div></main>
<dialog id=promo><p>Try our new offer</p><button onclick="promo.close()">Not now</button></dialog>
<script>promo.showModal()</script>"""


def target(**keys):
    return read_typed({"tap": {key.rstrip("_"): value for key, value in keys.items()}}).target


def shows(view, **keys):
    return judge([Shown(target(**keys))], view).holds


def test_on_a_page_an_id_counts_only_where_it_shows(show):
    view = taploop.connect(show(PAGE), chooser=NO_MODEL).look()
    there = "room-view", "room view", "total", "cart", "caption", "later", "spinner", "portal", "layer"
    gone = "room", "slot", "none", "unseen", "faded", "folded", "aside", "foot", "login"
    assert {id: shows(view, id=id) for id in there + gone} == {id: id in there for id in there + gone}
    assert shows(view, id="trash") is None
    for keys, holds in [
        ({"id": "total", "text": "5 EUR"}, True),
        ({"id": "total", "text": "Total"}, False),
        ({"id": "cart", "text": "Nails"}, False),
        ({"id": "cart", "text": "paid"}, None),
        ({"text": "Hinges", "in": {"id": "cart"}}, True),
        ({"text": "Hinges", "in": {"id": "saved"}}, False),
        ({"text": "Hinges", "in": {"id": "none"}}, False),
        ({"id": "later", "in": {"id": "saved"}}, True),
        ({"id": "later", "in": {"id": "cart"}}, False),
        ({"id": "room-view", "in": {"id": "cart"}}, False),
        ({"text": "Sold out", "in": "Bolts"}, True),
        ({"text": "Sold out", "in": "Rivets"}, False),
        ({"text": "Order", "in": "Rivets"}, False),
        ({"text": "Edit", "role": "button", "nth": 2}, True),
        ({"text": "Edit", "nth": 3}, None),
        ({"role": "switch"}, False),
    ]:
        assert shows(view, **keys) is holds, keys


def test_a_container_is_read_acted_in_and_scrolled_to(show):
    phone = taploop.connect(show(PAGE), chooser=NO_MODEL)
    assert phone.read({"id": "total"}) == "5 EUR"
    assert phone.read({"id": "cart"}) == "Hinges Not paid Edit Count 2"
    assert phone.read({"text": "Count", "in": {"id": "saved"}}) == "3"
    saved = {"in": {"id": "saved"}}
    assert phone.do({"tap": {"text": "Edit", **saved}}, {"type": "7", "into": {"text": "Count", **saved}})
    assert [phone.read({"id": id}) for id in ("out", "later")] == ["saved", "7"]
    assert phone.do({"scroll_to": {"id": "foot"}}) and "Imprint" in phone.look().text
    phone = taploop.connect(show("<div id=none hidden>A</div><p>B"), chooser=NO_MODEL)
    assert not phone.do({"scroll_to": {"id": "none"}})
    with pytest.raises(CannotTell):
        phone.read({"id": "none"})


def test_contains_takes_whole_words_of_one_name_and_approves_no_more_than_they_say(show):
    names = (
        "Videos (12)",
        "Don't save",
        "Room 12",
        "Edit name",
        "Edit photo",
        "Open",
        "Open all",
        "Delete account",
    )
    buttons = "".join(f"<p><button onclick='this.append(`!`)'>{name}</button>" for name in names)
    phone = taploop.connect(show(buttons), chooser=NO_MODEL)
    view = phone.look()
    meant = {"videos": ["Videos (12)"], "Video": [], "save": [], "Room 1": [], "Open": ["Open"]}
    for words, found in (meant | {"Edit": ["Edit name", "Edit photo"]}).items():
        assert [control.name for control in match(target(contains=words), view)] == found
    assert not match(target(text="Videos"), view) and shows(view, contains="photo", role="button")
    statuses = [phone.do({"tap": {"contains": words}}).status for words in ("Videos", "Edit", "account")]
    assert statuses == ["done", "blocked", "needs_approval"]


def test_flows_check_ids_past_a_scroll_and_not_through_a_dialog(shared_context, site, tmp_path):
    def passes(html, *steps):
        page.goto(site.add(html))
        flow = write(tmp_path, "timeout: 0\nsteps:\n" + "".join(f"- {step}\n" for step in steps))
        with closing(borrow(page)) as device:
            return on_page(flow, device, frozen=True).ok

    with closing(shared_context(False).new_page()) as page:
        far = "<p>Top</p><div style='height:1200px'></div><div id=foot><p>End</p></div>"
        assert passes(
            far, "not_see: {id: gone}", "{if: {see: {id: gone}}, then: [see: No], else: [see: {id: foot}]}"
        )
        assert not passes(far, "not_see: {id: foot}")
        assert not passes(DIALOG, "not_see: {id: promo}")
        assert passes(far, "{if: {platform: web}, then: [see: Top], else: [see: No]}")
        page.goto(site.add(DIALOG))
        view = taploop.connect(page, chooser=NO_MODEL).look()
        assert [shows(view, id=id) for id in ("promo", "room", "ring")] == [True, False, False]
        assert not passes(DIALOG.replace("Not now", "Buy"), "not_see: {id: room}")


def node(id, box, *children, kind="FrameLayout", **more):
    own = " ".join(f'{name.replace("_", "-")}="{value}"' for name, value in more.items())
    bounds = "[{},{}][{},{}]".format(*box)
    return (
        f'<node class="android.widget.{kind}" resource-id="a.b:id/{id}" bounds="{bounds}" {own}>'
        f"{''.join(children)}</node>"
    )


def text(id, top, words, **more):
    return node(id, (0, top, 900, top + 80), kind="TextView", text=words, **more)


def android(*windows):
    return see(parse_xml(f'<hierarchy width="1000" height="2000">{"".join(windows)}</hierarchy>'))


WHOLE = (0, 0, 1000, 2000)
ROOM = node(
    "room",
    WHOLE,
    node(
        "row",
        (0, 200, 1000, 400),
        text("title", 210, "Hinges"),
        text("note", 300, "Sold out"),
        clickable="true",
    ),
    node("bar", (0, 500, 1000, 600), text("edit", 510, "Edit", clickable="true")),
    node("tools", (0, 600, 1000, 700), text("edit", 610, "Edit", clickable="true")),
    node("map", (0, 700, 1000, 1200), kind="ImageView"),
    node("slot", (0, 1200, 1000, 1300)),
    text("error", 1300, ""),
    node("flat", (0, 1400, 1000, 1400)),
    node("below", (0, 2100, 1000, 2300), text("far", 2100, "Far")),
    node("hidden", (0, 1500, 1000, 1600), text("secret", 1500, "Hidden"), visible_to_user="false"),
)
SHEET = node("sheet", (100, 800, 900, 1200), text("ok", 900, "OK", clickable="true"))


def test_on_android_an_id_counts_only_where_it_shows():
    view = android(ROOM)
    there, gone = (
        ("room", "a.b:id/room", "row", "note", "map"),
        ("error", "flat", "below", "hidden", "Sold out"),
    )
    assert {id: shows(view, id=id) for id in there + gone} == {id: id in there for id in there + gone}
    assert shows(view, id="slot") is None
    assert [shows(view, id="note", text=words) for words in ("Sold out", "Hinges")] == [True, False]
    assert [shows(view, id="note", in_={"id": id}) for id in ("row", "bar")] == [True, False]
    assert [shows(view, text="Sold out", in_=row) for row in ("Hinges", "Nails")] == [True, False]
    [edit] = match(target(text="Edit", in_={"id": "tools"}), view)
    assert edit.bounds.top == 610


@pytest.mark.parametrize(
    "windows", [(ROOM, SHEET), (node("root", WHOLE, ROOM, node("scrim", WHOLE, clickable="true"), SHEET),)]
)
def test_on_android_nothing_behind_a_dialog_shows(windows):
    view = android(*windows)
    assert [id for id in ("room", "row", "note", "map", "slot", "sheet") if shows(view, id=id)] == ["sheet"]


def test_a_branch_for_another_platform_is_passed_over(tmp_path):
    branches = "".join(
        f"- {{if: {{platform: {name}}}, then: [{step}]}}\n"
        for name, step in (("ios", "see: No"), ("web", "reload: true"), ("Android", "tap: Display"))
    )
    outcome = play(write(tmp_path, f"app: Settings\nsteps:\n{branches}"), frozen=True)
    assert outcome.ok
    assert [str(done.step) for done in outcome.steps][2:] == ["if platform: Android", "tap: Display"]


@pytest.mark.parametrize(
    ("step", "error"),
    [
        ("platform: web", "is a condition"),
        ("{if: {platform: tv}, then: [see: A]}", "android, web or ios"),
        ("see: {name: A}", "`see.name`: is not a key"),
        ("tap: {text: A, contains: B}", "not both"),
        ("not_see: {in: A}", "give its text, id or role"),
        ("see: {text: A, in: {text: B}}", "`see.in"),
    ],
)
def test_a_mistake_is_named(tmp_path, step, error):
    with pytest.raises(InputError, match=error):
        load_flow(write(tmp_path, f"steps:\n- {step}"))
