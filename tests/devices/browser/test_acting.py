import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from taploop.errors import NotSent
from taploop.screen.see import see
from tests.rig.browser import act, nodes, read_until, shows, targets, words

BOTH = pytest.mark.parametrize("desktop", [False, True], ids=["touch", "mouse"])
ROWS = "".join(f"<div style='height:50px'>Row {number}</div>" for number in range(40))


def areas(device):
    return [node for node in nodes(device.read()) if node.scrollable]


@BOTH
def test_each_tap_is_one_trusted_click(show, desktop):
    device = show("<button onclick='out.append(+event.isTrusted)'>Add</button><p id=out>", desktop=desktop)
    for _ in range(3):
        assert act(device, "tap", "Add").status == "sent"
    assert words(shows(device, "111")) == ["Add", "111"]


def test_any_text_replaces_the_old_and_arrives_exactly(show):
    device = show("<textarea id=t aria-label=Note>old old old</textarea>")

    @settings(max_examples=12, suppress_health_check=list(HealthCheck))
    @given(
        st.lists(st.sampled_from([*"a\"'$\\<\n\t ", "%s", "é你好", "😀", "שלום"]), max_size=8).map("".join)
    )
    def check(text):
        assert act(device, "type", "Note", text=text).status == "verified"
        assert device.page.evaluate("t.value") == text

    check()


def test_typing_gives_frameworks_input_events_and_autocompletes_a_key(show):
    device = show("""<input aria-label=City oninput="a.textContent = this.value"
        onkeyup="b.textContent = 'Suggest ' + this.value"><p id=a></p><p id=b></p>""")
    act(device, "type", "City", text="Oslo")
    assert words(device.read())[-2:] == ["Oslo", "Suggest Oslo"]


def test_an_editor_is_replaced_and_read_back(show):
    device = show("<div contenteditable aria-label=Body><p>Old</p><p><b>words</b></p></div>")
    assert act(device, "type", "Body", text="New text").status == "verified"
    assert targets(device.read())["Body"].text == "New text"


def test_an_editor_takes_the_free_label_of_its_own_wrapper(show):
    editor = "<div><div><button>B</button></div><div><div contenteditable id={}></div></div></div>".format
    device = show(f"""<form>
        <div><h2><label for=a>Body</label></h2><div><input type=hidden id=a>{editor("one")}</div></div>
        <div><label for=b>Notes</label><textarea id=b hidden></textarea>{editor("two")}</div>
        <div><label>Title</label><input>{editor("three")}</div>
        <div><label><input type=checkbox hidden>Public</label>{editor("four")}</div>""")
    assert [node.hint for node in nodes(device.read()) if node.editable] == ["Body", "Notes", "Title", "", ""]


def test_a_field_that_drops_text_is_a_mismatch_that_quotes_nothing(show):
    outcome = act(show("<input aria-label=Code maxlength=4>"), "type", "Code", text="s3cret")
    assert outcome.status == "mismatch" and "s3c" not in outcome.detail


def test_a_password_is_typed_but_not_read_back(show):
    device = show("<input id=p type=password aria-label=Password>")
    assert act(device, "type", "Password", text="hunter2").status == "unverifiable"
    assert device.page.evaluate("p.value") == "hunter2"


def test_only_enter_submits_a_form_and_never_a_typed_line_break(show):
    device = show("<form onsubmit='out.append(`sent`); return false'><input aria-label=Say></form><p id=out>")
    act(device, "type", "Say", text="\n")
    act(device, "type", "Say", text="a\nb")
    assert "sent" not in words(device.read())
    act(device, "enter")
    shows(device, "sent")


def test_pickers_sliders_and_dates_are_set_and_announced(show):
    device = show("""<body onchange="out.append(event.target.value + ' ')">
        <select aria-label=Size><option>Small<option value=L>Large</select>
        <input type=range aria-label=Volume><input type=date aria-label=Day><input type=time aria-label=At>
        <p id=out>""")
    for kind, name, text in [
        ("set", "Size", "large"), ("set", "Volume", "70"), ("type", "Day", "March 4th, 2031"),
        ("type", "At", "7:30 pm"),
    ]:  # fmt: skip
        assert act(device, kind, name, text=text).status == "verified"
    assert words(device.read())[-1] == "L 70 2031-03-04 19:30"
    for kind, name, text in [("set", "Size", "Huge"), ("set", "Volume", "loud"), ("type", "Day", "3/4/2031")]:
        with pytest.raises(NotSent) as refusal:
            act(device, kind, name, text=text)
        assert text not in str(refusal.value)


def test_a_drawn_slider_is_stepped_with_the_arrow_keys(show):
    device = show("""<div role=slider tabindex=0 aria-label=Heat aria-valuenow=2 style="height:20px"
        onkeydown="this.ariaValueNow -= event.key == 'ArrowLeft' ? 2 : -2"></div>""")
    assert act(device, "set", "Heat", text="8").status == "verified"
    assert act(device, "set", "Heat", text="5").status == "mismatch"


def test_a_scroll_moves_the_inner_area_by_less_than_its_height_and_stops_at_its_end(show):
    device = show(f"<div id=box style='height:800px;overflow:auto'>{ROWS}</div><p style='height:2000px'>End")
    page, box = areas(device)
    assert page.more == box.more == {"down"}
    act(device, "scroll", point=box.bounds.centre, direction="down")
    assert device.page.evaluate("[scrollY, box.scrollTop]") == [0, 560]
    assert areas(device)[1].more == {"up", "down"}
    for _ in range(2):
        act(device, "scroll", point=box.bounds.centre, direction="down")
    assert areas(device)[1].more == {"up"}
    with pytest.raises(NotSent):
        act(device, "scroll", point=box.bounds.centre, direction="left")


@pytest.mark.parametrize(
    ("down", "move", "desktop"),
    [
        ("pointerdown", "pointermove", False),
        ("touchstart", "touchmove", False),
        ("mousedown", "mousemove", False),
        ("pointerdown", "pointermove", True),
    ],
)
def test_an_area_that_the_page_moves_itself_is_swiped(show, down, move, desktop):
    device = show(
        f"""<div id=box style="height:400px;overflow:hidden;touch-action:none;user-select:none">
        <div id=track>{ROWS}</div></div><script>
        let from; const y = (e) => (e.touches?.[0] ?? e).clientY;
        box.addEventListener("{down}", (e) => from = y(e));
        box.addEventListener("{move}", (e) => from && (track.style.translate = `0 ${{y(e) - from}}px`));
        </script>""",
        desktop=desktop,
    )
    [box] = areas(device)
    assert box.more == {"down"}
    act(device, "scroll", point=box.bounds.centre, direction="down")
    assert "Row 0" not in words(shows(device, "Row 12"))
    assert areas(device)[0].more == {"up", "down"}


@BOTH
def test_a_long_press_holds_or_opens_the_context_menu(show, desktop):
    device = show(
        """<p onpointerdown="t = setTimeout(() => this.append('!'), 500)"
        onpointerup="clearTimeout(t)">Hold</p>
        <p onclick="1" oncontextmenu="this.append('!'); return false">Menu</p>""",
        desktop=desktop,
    )
    for name in ("Hold", "Menu"):
        act(device, "long_press", name)
        shows(device, f"{name}!")


@BOTH
def test_a_drag_drops_on_its_end(show, desktop):
    device = show(
        """<p draggable=true>Card</p>
        <p style="height:99px" ondragover="return false" ondrop="this.append('!')" onclick="1">Done</p>""",
        desktop=desktop,
    )
    act(device, "drag", "Card", end=targets(device.read())["Done"].touch)
    shows(device, "Done!")


@BOTH
def test_a_javascript_dialog_waits_in_the_tree_for_its_answer(show, desktop):
    device = show(
        "<button onclick='out.textContent = confirm(`Delete?`)'>Go</button><p id=out>", desktop=desktop
    )
    for answer, result in [("Cancel", "false"), ("OK", "true")]:
        assert act(device, "tap", "Go").status == "sent"
        assert words(shows(device, "Delete?")) == ["Delete?", "Cancel", "OK"]
        with pytest.raises(NotSent, match="dialog"):
            act(device, "scroll", direction="down")
        act(device, "tap", answer)
        shows(device, result)


def test_a_prompt_takes_text_and_one_dialog_may_follow_another(show):
    device = show("<button onclick='alert(`Hi ` + prompt(`Name?`, `Bob`))'>Go</button>")
    act(device, "tap", "Go")
    assert act(device, "type", "Name?", text="Ann").status == "verified"
    act(device, "tap", "OK")
    assert words(shows(device, "Hi Ann")) == ["Hi Ann", "OK"]
    act(device, "back")
    shows(device, "Go")


@BOTH
def test_a_dialog_in_mid_gesture_leaves_no_finger_down(show, desktop):
    device = show(
        "<p onpointerdown='alert(`Held`)'>Hold</p><button onclick='this.append(`!`)'>Next</button>",
        desktop=desktop,
    )
    act(device, "long_press", "Hold")
    act(device, "tap", "OK")
    act(device, "tap", "Next")
    shows(device, "Next!")


def test_back_and_home_walk_the_history_and_never_leave_the_site(show, site):
    device = show(f"<a href='{site.add('<a href=#end onclick=append(`!`)>Second</a>')}'>First</a>")
    with pytest.raises(NotSent, match="no earlier page"):
        act(device, "back")
    for way_back in ("back", "home"):
        act(device, "tap", "First")
        shows(device, "Second")
        act(device, way_back)
        assert shows(device, "First").app == site.origin


def test_a_new_tab_comes_to_the_front_until_it_is_closed(show, site):
    other = site.add("<button onclick='window.close()'>Close</button>").replace(
        site.origin, site.other_origin
    )
    device = show(f"<a href='{other}' target=_blank>Open</a>")
    for leave in (["back"], ["tap", "Close"], ["home"]):
        act(device, "tap", "Open")
        assert read_until(device, lambda screen: "Close" in words(screen)).app == site.other_origin
        assert act(device, *leave).status == "sent"
        shows(device, "Open")


@pytest.mark.parametrize(
    ("kind", "fields"),
    [("open_app", {"text": "Mail"}), ("tap", {"point": (9999, 5)}), ("type", {"point": (5, 5), "text": "x"})],
)
def test_what_cannot_be_done_is_refused_before_it_touches_the_page(show, kind, fields):
    device = show("<body onpointerdown='this.append(`touched`)' style='margin:0'>Page")
    with pytest.raises(NotSent):
        act(device, kind, **fields)
    assert words(device.read()) == ["Page"]


def test_a_touch_is_not_drawn_off_to_a_control_nearby(show):
    device = show("""<div onclick="out.append('above')">Above</div>
        <div style="font-size:10px" onpointerup="out.append('thin')">Thin</div><p id=out></p>""")
    for _ in range(2):
        act(device, "tap", "Thin")
    shows(device, "thinthin")


@BOTH
def test_what_answers_only_to_a_double_click_gets_one(show, desktop):
    device = show("<p ondblclick='this.append(`!`)'>Rename</p>", desktop=desktop)
    act(device, "tap", "Rename")
    shows(device, "Rename!")


def test_a_slider_takes_a_share_at_its_nearest_step_also_behind_a_drawn_track(show):
    device = show("""<div style="height:20px" onmousedown="1">
        <input id=r type=range max=7 aria-label=Volume style="position:absolute;clip:rect(0 0 0 0)"></div>""")
    for text, value in [("max", "7"), ("25%", "2")]:
        assert act(device, "set", "Volume", text=text).status == "verified"
        assert targets(device.read())["Volume"].text == value
    assert act(device, "set", "Volume", text="2.5").status == "mismatch"


def test_text_never_goes_to_a_field_that_merely_kept_the_focus(show):
    device = show("<input id=a aria-label=First><input id=b aria-label=Second onmousedown='return false'>")
    act(device, "type", "First", text="one")
    act(device, "type", "Second", text="two")
    assert device.page.evaluate("[a.value, b.value]") == ["one", "two"]


def test_a_feed_that_holds_only_its_present_item_can_be_swiped(show):
    device = show("""<div style="position:fixed;inset:0" ontouchstart="y = event.touches[0].clientY"
        ontouchend="event.changedTouches[0].clientY < y - 99 && (this.textContent = 'Next')">First</div>""")
    device.send(next(c for c in see(device.read()).candidates if c.label == "Scroll down"))
    shows(device, "Next")


@pytest.mark.parametrize(
    "html",
    [
        "<dialog id=d>Sure?</dialog><script>d.showModal()</script>",
        """<div style="position:fixed;inset:0 95% 0 0;touch-action:none"
        onpointerup="event.clientX > 200 && cover.remove()"></div>
        <div id=cover style="position:fixed;inset:0 0 0 5%;background:#fff">Details</div>""",
    ],
    ids=["dialog", "edge strip"],
)
def test_back_with_no_history_takes_the_pages_own_way(show, html):
    device = show(f"<p style='margin:50px'>List</p>{html}")
    assert "List" not in words(device.read())
    act(device, "back")
    shows(device, "List")
