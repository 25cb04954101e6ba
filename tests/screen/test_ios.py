"""XCUITest page sources, invented after what WebDriverAgent writes, on a screen of 390 by 844 points."""

from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taploop
from taploop.core.actions import Outcome
from taploop.errors import InputError
from taploop.screen.parse import MAX_DEPTH, parse_xml
from taploop.screen.see import see
from taploop.screen.tree import Rect
from tests.rig.still import CHOOSER

FULL = (0, 0, 390, 844)


def el(kind, frame, label="", *children, **attributes):
    said = {"name": label, "label": label} if label else {}
    frame = dict(zip(("x", "y", "width", "height"), frame, strict=True))
    attributes = {"enabled": "true", "visible": "true", "accessible": "false"} | said | frame | attributes
    written = " ".join(f"{key}={quoteattr(str(v))}" for key, v in attributes.items() if v is not None)
    return f"<XCUIElementType{kind} {written}>{''.join(children)}</XCUIElementType{kind}>"


def source(*children, over=""):
    window = el("Window", FULL, "", *children)
    app = el("Application", FULL, "Pantry", window, over, bundleId="com.example.pantry")
    return f'<?xml version="1.0" encoding="UTF-8"?><AppiumAUT>{app}</AppiumAUT>'


def text(words, top, **attributes):
    return el("StaticText", (20, top, 200, 21), words, value=words, **attributes)


def button(words, top, **attributes):
    return el("Button", (20, top, 350, 44), words, **attributes)


def cell(words, top, *children, **attributes):
    return el("Cell", (0, top, 390, 44), "", text(words, top + 12, **attributes), *children, **attributes)


def view(*children, over=""):
    return see(parse_xml(source(*children, over=over)))


def lines(*children, over=""):
    return view(*children, over=over).text.split("\n")[1:]


def tap(seen, name):
    (found,) = (each for each in seen.offered("tap") if each.control.name == name)
    return found


def test_a_source_is_read_with_or_without_its_wrapper(tmp_path):
    whole = source(button("Save", 100, name="save_button"))
    bare = whole.partition("<AppiumAUT>")[2].removesuffix("</AppiumAUT>")
    (file := tmp_path / "source.xml").write_text(whole)
    seen = taploop.look(file)
    assert seen.screen == parse_xml(bare)
    assert (seen.screen.app, seen.screen.size) == ("com.example.pantry", (390, 844))
    assert (tap(seen, "Save").point, tap(seen, "Save").control.resource_id) == ((195, 122), "save_button")
    assert parse_xml(bare.replace("bundleId", "other")).app == "Pantry"


def test_bad_sources_are_refused():
    deep = source("<XCUIElementTypeOther>" * MAX_DEPTH + "</XCUIElementTypeOther>" * MAX_DEPTH)
    for data, fault in (
        (deep, "limit of"),
        (source()[:-60], "cut short"),
        ("<XCUIElementTypeApplication/>", "no window"),
    ):
        with pytest.raises(InputError, match=fault):
            parse_xml(data)


def test_only_what_is_visible_shows():
    lifted = el(
        "Other", FULL, "", text("Shown", 100), button("Hidden", 200, visible="false"), visible="false"
    )
    status = el("Window", FULL, "", el("StatusBar", (0, 0, 390, 47), "", text("9:41", 10)))
    assert lines(lifted, over=status) == ['"Shown"']


def test_without_visible_the_last_page_and_the_rows_on_screen_show():
    away = el("Cell", (0, 900, 390, 44), "", text("Rice", 100))
    pages = el("Other", FULL, "", button("Behind", 300)), el("Other", FULL, "", cell("Oats", 200), away)
    assert see(parse_xml(source(*pages).replace(' visible="true"', ""))).text.endswith(
        'pantry\nbutton "Oats"'
    )


def test_a_row_is_one_control_with_its_value_and_tick():
    chevron = el("Button", (358, 116, 12, 14), "chevron", enabled="false")
    joined = el("Cell", (0, 100, 390, 44), "Units, Metric", text("Units", 102), text("Metric", 122), chevron)
    ticked = cell("Daily", 144, el("Button", (348, 158, 20, 18), "checkmark", enabled="false"))
    valued = el("Cell", (0, 188, 390, 44), "Sound", value="Bell")
    heading = el("Other", (0, 60, 390, 40), "GENERAL", accessible="true")
    assert lines(el("Table", FULL, "", heading, joined, ticked, valued)) == [
        '"GENERAL"', 'button "Units" "Metric"', 'button "Daily" selected', 'button "Sound" "Bell"',
    ]  # fmt: skip


KNOB = (319, 107, 51, 31)


@pytest.mark.parametrize(
    "row",
    [
        el(
            "Cell", (0, 100, 390, 44), "Sync", text("Sync", 112), el("Switch", KNOB, "Sync", value=1), value=1
        ),
        cell("Sync", 100, el("Switch", KNOB, "Sync", value=1)),
        el("Switch", (0, 100, 390, 44), "Sync", text("Sync", 112), el("Switch", KNOB, value=1), value=1),
        el("Switch", (16, 100, 358, 44), "Sync", value=1),
    ],
)
def test_a_switch_is_offered_once_and_tapped_on_its_knob(row):
    seen = view(el("Table", FULL, "", row))
    assert seen.text.endswith('pantry\nswitch "Sync" on')
    assert [Rect(319, 107, 370, 138).holds(each.point) for each in seen.offered("tap")] == [True]


@pytest.mark.parametrize(
    ("kind", "attributes", "line"),
    [
        ("TextField", {"value": "Name", "placeholderValue": "Name"}, 'field "Name" empty'),
        ("TextField", {"value": "Ann", "label": "Name", "focused": "true"}, 'field "Name" = "Ann" focused'),
        ("SearchField", {"value": "Search", "label": "Search"}, 'field "Search" empty'),
        ("TextView", {"value": "Buy oats", "label": "Notes"}, 'field "Notes" = "Buy oats"'),
        ("TextView", {"value": "Terms", "traits": "StaticText"}, '"Terms"'),
        ("SecureTextField", {"value": "PIN", "placeholderValue": "PIN"}, 'field "PIN" password empty'),
        ("SecureTextField", {"value": "Password"}, 'field "Password" password empty'),
        ("SecureTextField", {"value": "•" * 9, "placeholderValue": "PIN"}, 'field "PIN" = "••••" password'),
        ("Slider", {"value": "40%", "label": "Volume"}, 'slider "Volume" = "40%"'),
        ("PageIndicator", {"value": "page 1 of 3"}, '"page 1 of 3"'),
        ("ActivityIndicator", {"value": "1", "label": "In progress"}, 'progress "In progress"'),
        ("Other", {"label": "Pay", "accessible": "true"}, 'button "Pay"'),
        ("Other", {"label": "Pay", "accessible": None}, 'button "Pay"'),
        ("Other", {"label": "Pay", "accessible": "true", "traits": "Header"}, '"Pay"'),
        ("StaticText", {"label": "Pay", "traits": "Button, NotEnabled"}, 'button "Pay" disabled'),
    ],
)  # fmt: skip
def test_each_type_reads_as_its_android_widget(kind, attributes, line):
    assert lines(el(kind, (20, 300, 350, 44), **attributes)) == [line]


@pytest.mark.parametrize("placeholder", [None, "PIN"])
@pytest.mark.parametrize("values", [("•" * 5, "•" * 12), ("tulip", "another-secret")])
def test_a_secure_field_keeps_neither_its_text_nor_its_length(values, placeholder):
    def read(value):
        inner = text(value, 310)
        return parse_xml(
            source(
                el(
                    "SecureTextField",
                    (20, 300, 350, 44),
                    "",
                    inner,
                    value=value,
                    placeholderValue=placeholder,
                )
            )
        )

    assert read(values[0]) == read(values[1])


def test_groups_give_way_to_what_they_hold():
    touchable = el("Other", (20, 100, 350, 44), "Pay", accessible="true")
    joined = el("Other", FULL, "Pay Far below", touchable, text("Far below", 2000, visible="false"))
    parts = el("Image", (24, 204, 30, 30), "move"), text("Import", 210)
    custom = el("Other", (20, 200, 350, 44), "", *parts, name="importButton")
    assert lines(joined, custom) == ['button "Pay"', 'button "Import"']


def test_tabs_segments_and_the_back_button():
    back, edit = el("Button", (0, 47, 90, 44), "Shelves"), el("Button", (100, 47, 50, 44), "Edit")
    old = el("Button", (0, 762, 195, 48), "Home", value=1), el("Button", (195, 762, 195, 48), "Find")
    day = el("Button", (0, 100, 195, 32), "Day", value=1, traits="Button")
    week = el("Button", (195, 100, 195, 32), "Week", value=1, traits="Selected, Button")
    seen = view(
        el("NavigationBar", (0, 47, 390, 44), "", back, edit, name="Oats"),
        el("SegmentedControl", (0, 100, 390, 32), "", day, week),
        el("TabBar", (0, 761, 390, 83), "Tab Bar", el("Other", (0, 761, 390, 83), "", *old)),
    )
    assert [tap(seen, name).control.resource_id for name in ("Back", "Edit")] == ["BackButton", ""]
    assert seen.text.split("\n")[3:] == [
        'tab "Day" "1"',
        'tab "Week" selected',
        'tab "Home" selected',
        'tab "Find"',
    ]


def test_rows_end_at_the_bars_that_lie_over_their_list():
    rows = (cell(f"Jar {top}", top) for top in (40, 84, 740, 784))
    bars = el("NavigationBar", (0, 47, 390, 60)), el("TabBar", (0, 761, 390, 83))
    seen = view(bars[0], el("Table", FULL, "", *rows), bars[1])
    assert [each.control.bounds[1::2] for each in seen.offered("tap")] == [(107, 128), (740, 761)]
    assert seen.text.endswith("More content: below, above")


@pytest.mark.parametrize(
    ("label", "value", "ways"),
    [
        ("Vertical scroll bar, 1 page", "0%", []),
        ("Vertical scroll bar, 3 pages", "0%", ["down"]),
        ("Vertical scroll bar, 3 pages", "40%", ["down", "up"]),
        ("Vertikaler Rollbalken, 3 Seiten", "100 %", ["up"]),
    ],
)
def test_a_scroll_bar_tells_which_sides_have_more(label, value, ways):
    bar = el("Other", (357, 0, 30, 844), label, value=value)
    seen = view(el("CollectionView", FULL, "", cell("Oats", 100), bar))
    assert [each.direction for each in seen.offered("scroll")] == ways
    assert [control.name for control in seen.controls] == ["Oats"]


@pytest.mark.parametrize("kind", ["Alert", "Sheet", "Popover", "Menu"])
@pytest.mark.parametrize("visible", ["true", "false"])
def test_nothing_behind_a_dialog_is_offered(kind, visible):
    inner = text("Empty the jar?", 410, visible=visible), button("Empty", 450, visible=visible)
    shown = lines(button("Behind", 100), el(kind, (10, 400, 370, 120), "Empty the jar?", *inner))
    assert shown == ["A dialog or menu is open.", '"Empty the jar?"', 'button "Empty"']


def test_a_popover_is_dismissed_beside_it():
    region = el("Other", FULL, "dismiss popup", name="PopoverDismissRegion")
    seen = view(region, el("Popover", (10, 100, 370, 400), "", button("Share", 110)))
    assert tap(seen, "dismiss popup").point == (195, 672)


def test_the_keyboard_hides_its_keys_and_the_page_but_not_its_toolbar():
    keys = el("Keyboard", (0, 553, 390, 233), "", el("Key", (0, 560, 39, 54), "q"))
    suggestions = el("Other", (0, 509, 390, 44), "", text("the", 520), name="SystemInputAssistantView")
    done = el("Toolbar", (0, 465, 390, 44), "Toolbar", button("Done", 465))
    over = el("Window", FULL, "", done, suggestions, keys, el("Button", (313, 775, 69, 69), "Dictate"))
    assert lines(button("Under", 600), over=over) == ["The keyboard is open.", 'button "Done"']


def test_a_sheet_of_another_process_is_moved_to_its_place():
    remote = el("Other", (0, 0, 390, 772), "", button("Cancel", 20))
    assert tap(view(el("Other", (0, 72, 390, 772), "", remote)), "Cancel").point == (195, 114)


class Wheels:
    """A device whose wheels take a row's exact words, as XCTest's do. VoiceOver adds to those words."""

    name = "wheels"

    def __init__(self, kind, *columns):
        self.kind, self.columns, self.values = kind, columns, [rows[0] for rows, _ in columns]

    def read(self):
        wheels = (
            el("PickerWheel", (n * 130, 400, 130, 216), value=value + self.columns[n][1])
            for n, value in enumerate(self.values)
        )
        return parse_xml(source(text("Delivery", 370), el(self.kind, (0, 400, 390, 216), "", *wheels)))

    def send(self, action):
        column = action.point[0] // 130
        if action.kind == "set" and action.text in self.columns[column][0]:
            self.values[column] = action.text
        return Outcome("sent")

    def apps(self):
        return []

    def close(self):
        pass


def numbers(first, last, width=1):
    return [str(n).zfill(width) for n in range(last, first - 1, -1)]


CLOCK = (numbers(1, 12), " o’clock"), (numbers(0, 59, 2), " minutes"), (["AM", "PM"], "")
CALENDAR = (["June", "March"], ""), (numbers(1, 31), ""), (numbers(1990, 2030), "")


@pytest.mark.parametrize(
    ("kind", "columns", "value", "status", "values"),
    [
        ("DatePicker", CLOCK, "16:05", "done", ["4", "05", "PM"]),
        ("DatePicker", CALENDAR, "2021-03-09", "done", ["March", "9", "2021"]),
        ("DatePicker", CALENDAR, "1980-03-09", "blocked", ["June", "31", "2030"]),
        ("Picker", [(["By post", "By courier"], ", 1 of 2")], "By courier", "done", ["By courier"]),
        ("Picker", [(["10 days", "5 days"], "")], "5 days", "done", ["5 days"]),
    ],
)
def test_wheels_are_set_by_value(kind, columns, value, status, values):
    with taploop.connect(device := Wheels(kind, *columns), chooser=CHOOSER) as phone:
        result = phone.do({"set": "Delivery", "to": value})
    assert (result.status, device.values) == (status, values), result.reason


KINDS = (
    "Other Cell Table Button Switch SecureTextField PickerWheel Alert Keyboard NavigationBar Slider WebView"
)
FRAMES = st.tuples(*[st.sampled_from([-50, 0, 44, 390, 900, "inf", ""])] * 4)
WORDS = st.sampled_from(["", "1", "a, b", "0%", "x, 2 pages"])
TREES = st.recursive(
    st.just(""),
    lambda inner: st.builds(
        lambda kind, frame, label, value, children: el(kind, frame, label, *children, value=value),
        st.sampled_from(KINDS.split()), FRAMES, WORDS, WORDS, st.lists(inner, max_size=3),
    ),
    max_leaves=8,
)  # fmt: skip


@given(TREES)
def test_any_tree_is_read_and_its_taps_land_on_the_screen(tree):
    assert all(Rect(*FULL).holds(each.point) for each in view(tree).offered("tap"))
