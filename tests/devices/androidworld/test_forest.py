import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.devices.androidworld.forest import to_screen
from taploop.errors import InputError, ReadFailed
from taploop.practice import INSTANT, PracticePhone
from taploop.screen.paper import see_raw
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.screen.view import Offer
from tests.rig.forests import BACKWARD, CLEAR_FOCUS, FOCUS, FORWARD, forest, forest_of, node, window

SIZE, WHOLE = (1080, 2400), (0, 0, 1080, 2400)
SCROLL_UP, SCROLL_LEFT, SCROLL_DOWN, PAGE_RIGHT = 16908344, 16908345, 16908346, 16908361


def button(text, top=500, **fields):
    return node((100, top, 900, top + 150), text=text, is_clickable=True, **fields)


def field(top=300, **fields):
    flags = {"is_editable": True, "is_clickable": True, "is_focusable": True}
    return node((100, top, 900, top + 150), class_name="android.widget.EditText", **flags | fields)


def page(*nodes):
    return window(node(WHOLE, *nodes))


def screen(*windows):
    return to_screen(forest(*windows), SIZE)


def labels(view, kind):
    return [candidate.label for candidate in view.candidates if candidate.kind == kind]


def without_scroll_ends(each):
    return replace(each, more=None, children=tuple(map(without_scroll_ends, each.children)))


def assert_survives(original):
    converted = to_screen(forest_of(original), original.size)
    roots = [without_scroll_ends(each.root) for each in converted.windows]
    assert roots == [each.root for each in original.windows]
    assert [each.kind for each in converted.windows] == [each.kind for each in original.windows]
    assert labels(see(converted), "tap") == labels(see(original), "tap")


@pytest.mark.parametrize("app", ["com.android.settings", "com.google.android.contacts", "com.example.notes"])
def test_a_practice_screen_is_the_same_through_a_forest(app):
    phone = PracticePhone(latency=INSTANT)
    phone.shell(f"monkey -p {app} 1")
    original = parse_xml(phone.rpc("dumpWindowHierarchy", [False, 50]))
    assert_survives(original)
    assert to_screen(forest_of(original), SIZE).app == app


def test_recorded_screens_are_the_same_through_a_forest(shared):
    index = (shared / "screens" / "index.jsonl").read_text().splitlines()
    checked = 0
    for line in index[:: len(index) // 60]:
        try:
            original = parse_xml((shared / "screens" / json.loads(line)["file"]).read_bytes())
        except InputError:
            continue
        assert_survives(original)
        checked += 1
    assert checked > 50


def test_layers_and_not_the_list_order_say_which_window_is_in_front():
    dialog = window(node((80, 900, 1000, 1500), button("Allow", 1200)), layer=5, app="com.android.permission")
    for windows in (dialog, page(button("Send"))), (page(button("Send")), dialog):
        shown = screen(*windows)
        assert (shown.app, labels(see(shown), "tap")) == ("com.android.permission", ["Tap Allow"])


def test_a_keyboard_is_known_by_its_type_and_covers_only_its_window():
    keys = window(node(WHOLE), "keyboard", 2, "org.unheard.of", bounds=(0, 1500, 1080, 2400))
    view = see(screen(keys, page(button("Title"), button("Save", 2000))))
    assert labels(view, "tap") == ["Tap Title"]
    assert labels(view, "hide_keyboard")


def test_a_status_bar_offers_nothing_but_an_open_shade_does():
    bar = window(node((0, 0, 1080, 120), node((0, 0, 200, 120), text="15:34")), "system", 3, "systemui")
    shade = window(node(WHOLE, button("Bluetooth", 900)), "system", 3, "systemui")
    assert labels(see(screen(bar, page(button("Send")))), "tap") == ["Tap Send"]
    assert labels(see(screen(shade, page(button("Send")))), "tap") == ["Tap Bluetooth"]


@pytest.mark.parametrize(
    ("kind", "app"), [("overlay", "a.b"), ("divider", "a.b"), ("system", "com.example.androidworld")]
)
def test_overlays_reach_no_model(kind, app):
    overlay = window(node(WHOLE, button("NotesIsTodo")), kind, 9, app)
    shown = screen(overlay, page(button("Send")))
    assert "NotesIsTodo" not in see_raw(shown).text and labels(see(shown), "tap") == ["Tap Send"]


def test_invisible_nodes_go_but_what_shows_inside_them_stays():
    hidden = node((0, 0, 0, 0), button("Inside"), is_visible_to_user=False)
    shown = screen(page(hidden, button("Gone", 900, is_visible_to_user=False)))
    assert labels(see(shown), "tap") == ["Tap Inside"]


def test_a_hint_is_not_a_value_and_a_password_is_not_kept():
    name, secret = field(text="Name", hint_text="Name"), field(600, text="hunter2", is_password=True)
    shown = screen(page(name, secret))
    assert shown.windows[0].root.children[0].text == ""
    assert "hunter2" not in repr(shown)


def test_a_tooltip_names_an_icon_with_no_other_words():
    assert labels(see(screen(page(button("", tooltip_text="Undo")))), "tap") == ["Tap Undo"]


def test_the_paper_types_only_into_the_field_whose_actions_show_the_focus():
    def typed(*second):
        fields = field(hint_text="First", actions=[FOCUS]), field(600, hint_text="Last", actions=second)
        return labels(see_raw(screen(page(*fields)), Offer(("Ann",))), "type")

    assert typed(CLEAR_FOCUS) == ['Type "Ann" into Last [2]']
    assert typed(FOCUS) == []


ROWS = [button(f"Row {n}", 300 + n * 150) for n in range(12)]
CHIPS = [node((n * 270, 300, n * 270 + 270, 700), text=f"Chip {n}", is_clickable=True) for n in range(4)]


@pytest.mark.parametrize(
    ("kind", "items", "actions", "offered"),
    [
        ("RecyclerView", ROWS, [FORWARD], {"down"}),
        ("RecyclerView", ROWS, [BACKWARD], {"up"}),
        ("RecyclerView", ROWS, [FORWARD, BACKWARD], {"up", "down"}),
        ("RecyclerView", CHIPS, [FORWARD], {"right"}),
        ("ViewPager", ROWS, [BACKWARD], {"left"}),
        ("ScrollView", ROWS, [FORWARD, SCROLL_DOWN], {"down"}),
        ("ScrollView", ROWS, [FORWARD, PAGE_RIGHT], {"right"}),  # A launcher's pages.
        ("WebView", ROWS, [BACKWARD, SCROLL_UP, SCROLL_LEFT], {"up", "left"}),
    ],
)
def test_only_the_scrolls_that_a_view_lists_are_offered(kind, items, actions, offered):
    scroller = node((0, 300, 1080, 2100), *items, class_name=kind, is_scrollable=True, actions=actions)
    assert {c.direction for c in see(screen(page(scroller))).candidates if c.kind == "scroll"} == offered


@pytest.mark.parametrize(
    ("bounds", "size"), [((0, 0, 2400, 1080), (2400, 1080)), ((600, 0, 1680, 2400), SIZE), (WHOLE, SIZE)]
)
def test_a_turned_screen_is_told_from_a_sliding_one(bounds, size):
    assert screen(window(node(bounds))).size == size


def test_a_forest_with_nothing_to_see_is_no_screen():
    assert screen() is None
    assert screen(window(node(WHOLE, is_visible_to_user=False))) is None
    assert screen(page() | {"tree": {"nodes": []}}) is None


def test_a_tree_past_the_depth_limit_is_a_failed_read():
    deep = node(WHOLE)
    for _ in range(2000):
        deep = node(WHOLE, deep)
    with pytest.raises(ReadFailed, match="deeper"):
        screen(window(deep))


@given(st.lists(st.lists(st.integers(0, 12), max_size=4), min_size=1, max_size=10))
def test_ids_that_loop_or_lead_nowhere_show_each_node_at_most_once(children):
    tangled = page(*(button(f"B{n}") for n in range(len(children) - 1)))
    for each, ids in zip(tangled["tree"]["nodes"], children, strict=True):
        each["child_ids"] = ids
    texts = [each.text for each in screen(tangled).windows[0].root.walk()]
    assert len(texts) == len(set(texts))
