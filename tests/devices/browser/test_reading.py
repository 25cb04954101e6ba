import pytest

from taploop.screen.see import see
from tests.rig.browser import act, nodes, read_until, shows, targets, words

FULL = "position:fixed;inset:0"


def widget(node):
    return node.class_name.rpartition(".")[2]


def test_controls_become_the_nearest_android_widgets(show):
    screen = show("""
        <label>Name <input value="Ann"></label><label><input type=checkbox checked> News</label>
        <input type=radio id=r><label for=r>Small</label><button role=switch aria-checked=true>Dark</button>
        <input type=range aria-label=Volume min=2 max=8 value=3><button disabled>Save</button>
        <span id=c>Colour</span>
        <select aria-labelledby=c><option>Red<option selected>Blue<option disabled>Grey</select>
        <div role=tab aria-selected=true>Home</div><div contenteditable title=Note>Hi</div>""").read()
    found = targets(screen)
    assert {name: widget(node) for name, node in found.items()} == {
        "Name": "EditText", "News": "CheckBox", "Small": "RadioButton", "Dark": "Switch", "Volume": "SeekBar",
        "Save": "Button", "Colour": "Spinner", "Home": "ActionBar$Tab", "Note": "EditText",
    }  # fmt: skip
    assert [found[name].text for name in ("Name", "Volume", "Colour", "Note")] == ["Ann", "3", "Blue", "Hi"]
    assert [found[name].checked for name in ("News", "Small", "Dark")] == [True, False, True]
    assert (found["Volume"].span, found["Colour"].options) == ((2, 8), ("Red", "Blue"))
    assert found["Home"].selected and not found["Save"].enabled


def test_a_password_is_never_read_even_after_the_page_reveals_it(show):
    device = show("""<input id=p type=password value=hunter2 aria-label=Password>
        <button onclick="p.type='text'">Show</button>""")
    assert "hunter2" not in repr(device.read())
    act(device, "tap", "Show")
    device.page.wait_for_function("p.type == 'text'")
    screen = device.read()
    assert targets(screen)["Password"].password and "hunter2" not in repr(screen)


def test_controls_without_a_role_are_found_by_every_kind_of_signal(show):
    screen = show("""
        <div id=a>listener</div><div onclick="1">attribute</div><div id=b>react</div><div id=c>solid</div>
        <div style="cursor:pointer"><span>cursor</span></div><div class=row>closest</div>
        <div data-go-to=x>dataset</div><ul id=d><li>one<li>two</ul><p>plain</p>
        <script>
        a.addEventListener("touchend", () => {}); b.__reactProps$x = {onPointerDown() {}};
        c.$$click = () => {}; d.onclick = () => {};
        document.addEventListener("click", (e) => e.target.closest(".row") || e.target.dataset.goTo);
        </script>""").read()
    assert list(targets(screen)) == [
        "listener", "attribute", "react", "solid", "cursor", "closest", "dataset", "one", "two",
    ]  # fmt: skip
    assert sum(node.clickable for node in nodes(screen)) == 9


def test_an_unlabelled_icon_goes_by_its_class_or_id(show):
    screen = show("""<style>span, svg {display:inline-block;width:20px;height:20px}</style>
        <span class="trash w-5" onclick="1"></span><span id=star onclick="1"></span>
        <button class="p-2 rounded-full"><svg class="lucide lucide-arrow-left"></svg></button>""").read()
    assert list(targets(screen)) == ["trash", "star", "arrow-left"]


def test_drawn_switches_and_checkboxes_report_their_state(show):
    screen = show("""<style>
        .pill {display:block;position:relative;width:44px;height:24px;border-radius:12px;background:#ccc}
        i, .drawn::before {position:absolute;left:2px;width:20px;height:20px;border-radius:50%;content:""}
        :checked + .drawn::before {transform:translateX(20px)}</style>
        <div class=pill id=on onclick="1"><i style="left:22px"></i></div>
        <div class=pill id=off onclick="1"><i></i></div>
        <label><input type=checkbox checked hidden><span class="pill drawn"></span>Sync</label>""").read()
    states = {name: (widget(node), node.checked) for name, node in targets(screen).items()}
    assert states == {"on": ("Switch", True), "off": ("Switch", False), "Sync": ("Switch", True)}


def test_inline_text_reads_as_one_sentence(show):
    screen = show("<p>One <b>bo</b>ld<br>word, a <a href=#>link</a> too</p><p>Next</p>").read()
    assert words(screen) == ["One bold word, a", "link", "too", "Next"]


@pytest.mark.parametrize(
    "style",
    ["", "pointer-events:none", "display:none", "visibility:hidden", "transform:translateX(-30%)"],
)
def test_a_covered_screen_does_not_appear(show, style):
    screen = show(f"""<div style="{FULL};{style}"><p>Old text</p><button>Old</button><input value=old></div>
        <div style="{FULL};background:#fff"><button>New</button></div>""").read()
    assert words(screen) == ["New"]


def test_what_a_person_cannot_see_does_not_appear(show):
    screen = show("""<p style="opacity:0">faded</p><p style="position:absolute;top:3000px">far</p>
        <p style="height:0;overflow:hidden">folded</p><details><summary>More</summary>closed</details>
        <p style="position:absolute;width:1px;height:1px;overflow:hidden">spoken</p>""").read()
    assert words(screen) == ["More"]


def test_text_shows_through_clear_glass_and_in_a_toast_that_lets_touches_through(show):
    screen = show(f"""<button>Under</button><div style="{FULL}"></div>
        <p style="position:fixed;top:200px;pointer-events:none;background:#000">Saved</p>""").read()
    assert (words(screen), targets(screen)) == (["Under", "Saved"], {})


def test_a_modal_dialog_hides_the_page_and_stops_its_scrolling(show):
    screen = show("""<p style="height:3000px">Page</p><dialog id=d>Sure?<button>Yes</button></dialog>
        <script>d.showModal()</script>""").read()
    assert words(screen) == ["Sure?", "Yes"]
    assert "Dialog" in map(widget, nodes(screen)) and not any(node.scrollable for node in nodes(screen))


def test_a_fixed_bar_is_found_inside_an_ancestor_that_is_off_screen(show):
    device = show("""<style>.bar {position:fixed;top:0}</style>
        <div style="margin-top:3000px;height:50px;overflow:hidden"><p><button id=b>Buy</button></p></div>""")
    assert targets(device.read()) == {}
    device.page.evaluate("b.className = 'bar'")
    assert list(targets(device.read())) == ["Buy"]


def test_a_touch_point_avoids_covers_and_inner_controls(show):
    device = show("""<div style="height:60px;position:relative" onclick="out.append('row')">Row
        <button style="position:absolute;inset:0 30%" onclick="out.append('inner')">Inner</button></div>
        <p id=out></p>""")
    act(device, "tap", "Row")
    assert "row" in words(shows(device, "row"))


def test_only_the_visible_part_of_a_long_text_is_read(show):
    lines = "\n".join(f"line{number}" for number in range(2000))
    device = show(f"<pre>{lines}</pre><script>scrollTo(0, 9000)</script>")
    [text] = words(device.read())
    assert 40 < len(text.split()) < 90 and "line0" not in text


def test_open_shadow_roots_and_slots_are_read_and_used(show):
    device = show("""<x-card>Slotted</x-card><script>
        document.querySelector("x-card").attachShadow({mode: "open"}).innerHTML =
            "<p>Inside</p><button><slot></slot></button><label>City <input></label>"</script>""")
    assert words(device.read())[:2] == ["Inside", "Slotted"]
    assert list(targets(device.read())) == ["Slotted", "City"]
    assert act(device, "type", "City", text="Oslo").status == "verified"


@pytest.mark.parametrize("origin", ["origin", "other_origin"])
def test_frames_are_read_and_used_where_they_are_drawn(show, site, origin):
    site.add(
        """<input aria-label=Card><div id=p>Pay</div><p style="margin-top:100px">Under the bar</p>
        <script>p.addEventListener("click", () => p.textContent = "Paid")</script>""",
        "/inner",
    )
    device = show(f"""<iframe src="{getattr(site, origin)}/inner" height=300
        style="position:fixed;top:100px;left:50px;transform:scale(.8);transform-origin:0 0"></iframe>
        <div style="{FULL};top:190px;background:#fff"></div>""")
    assert act(device, "type", "Card", text="4242").status == "verified"
    act(device, "tap", "Pay")
    assert words(shows(device, "Paid")) == ["4242", "Paid"]
    device.page.reload()
    shows(device, "Pay")


def test_buttons_that_wait_for_the_mouse_are_offered_only_with_one(show):
    html = "<style>p button {opacity:0} p:hover button {opacity:1}</style><p>Mail <button>Archive</button>"
    assert list(targets(show(html, desktop=True).read())) == ["Archive"]
    assert targets(show(html).read()) == {}


def test_a_page_laid_out_for_a_desktop_is_usable_on_the_phone(show):
    device = show("""<script>document.querySelector("[name=viewport]").content = "width=1200"</script>
        <button style="margin:1500px 0 0 1000px" onclick="this.textContent = 'Hit'">Far</button>""")
    act(device, "tap", "Far")
    assert shows(device, "Hit").size[0] >= 1200


def test_a_pages_own_keyboard_is_a_keyboard_window_and_can_be_hidden(show):
    keys = "".join(f"<button>{key}</button>" for key in "qwertyuiopasdfghjklzxcvbnm")
    device = show(f"""<input aria-label=Search onfocus="k.hidden = false" onblur="k.hidden = true">
        <button style="position:fixed;bottom:9px">Send</button>
        <div id=k hidden style="{FULL};top:70%;background:#ddd">{keys}</div>""")
    act(device, "type", "Search", text="tea")
    screen = device.read()
    assert [window.kind for window in screen.windows] == ["app", "keyboard"]
    assert list(targets(screen)) == ["Search"]
    act(device, "hide_keyboard")
    assert len(read_until(device, lambda screen: "Send" in targets(screen)).windows) == 1


def test_the_chooser_reads_a_form_as_it_would_on_a_phone(show):
    screen = show("""<h1>Sign up</h1><div><label>Name</label><div><input placeholder="Jo Bloggs"></div></div>
        <label for=p>Password</label><input id=p type=password value=hunter2>
        <p><label><input type=checkbox> I agree to the <a href=#>terms</a></label></p>
        <div role=tab aria-selected=true><a href=#>Plans</a></div>""").read()
    assert see(screen).text.splitlines()[1:] == [
        '"Sign up"',
        'field "Name" "Jo Bloggs" empty',
        'field "Password" = "••••" password',
        'checkbox "I agree to the terms" unchecked',
        'button "terms"',
        'tab "Plans" selected',
    ]
