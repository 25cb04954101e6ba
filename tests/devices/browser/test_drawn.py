"""Apps that build their controls from plain boxes."""

from taploop.screen.survey import survey
from tests.rig.browser import act, read_until, shows, targets, words

SCRIM = "position:fixed;inset:0;background:#0008"
PANEL = "position:fixed;inset:70% 0 0;background:#fff"


def test_what_lies_on_a_scrim_over_words_is_a_dialog(show):
    device = show("<p id=page style='height:100vh'>Inbox</p><div id=over></div>")

    def overlaid(html):
        device.page.evaluate("html => over.innerHTML = html", html)
        return device.read()

    sheet = f'<div id=panel style="{PANEL}">Sure? <button>Yes</button></div>'
    for html in (f'<div style="{SCRIM}"></div>{sheet}', f'<div style="{SCRIM}" onclick=1>{sheet}</div>'):
        assert survey(overlaid(html)).dialog.top > 600
    device.page.evaluate("panel.addEventListener('click', (e) => e.stopPropagation())")
    assert list(targets(device.read())) == ["touch_outside", "Yes"]
    device.page.evaluate("page.textContent = ''")
    assert survey(device.read()).dialog is None


def test_siblings_come_in_reading_order_whatever_the_markup_says(show):
    screen = show("""<div style="display:flex;flex-direction:column-reverse"><p>two</p><p>one</p></div>
        <div style="display:flex"><p style="order:1">four</p><p>three</p></div>""").read()
    assert words(screen) == ["one", "two", "three", "four"]


def test_controls_that_take_no_room_until_hovered_over_are_offered_and_clicked(show):
    row = """<div class=row>{0} <span class=pin onclick="out.append('Pinned {0}')">Pin {0}</span>
        <span class=acts><button onclick="out.append('Filed {0}')">File {0}</button><button hidden>No</button>
        </span></div>"""
    device = show(
        f"""<style>.acts {{display:none}} .pin {{visibility:hidden}} .row:hover .acts {{display:inline}}
        .row:hover .pin {{visibility:visible}}</style>{row.format("A")}{row.format("B")}<p id=out></p>""",
        desktop=True,
    )
    assert set(targets(device.read())) == {"Pin A", "File A", "Pin B", "File B"}
    act(device, "tap", "File B")
    act(device, "tap", "Pin A")
    shows(device, "Filed BPinned A")


def test_delegates_and_the_items_of_a_hanging_menu_are_found(show):
    screen = show("""<div class=row>Mail</div><div style="cursor:pointer;position:relative">Size
        <div style="position:absolute"><div>Small</div><div>Large</div></div></div><script>
        const App = {route(e) { e.target.closest(".row") }};
        document.addEventListener("click", (e) => App.route(e))</script>""").read()
    assert list(targets(screen)) == ["Mail", "Size", "Small", "Large"]


def test_ticks_fills_and_colours_are_read_from_their_looks(show):
    swatches = "".join(f"<b onclick=1 style='background:{fill}'></b>" for fill in ("#e33", "#28e", "#999"))
    screen = show(f"""<style>b, svg {{display:inline-block;width:20px;height:20px}}</style>
        <div onclick=1><svg class=lucide-check></svg>Never</div>
        <p><b id=all class="checkbox checked" onclick=1></b>
        <p><button><svg class=lucide-heart stroke=red fill=red></svg></button>
        <button><svg class=lucide-star stroke=red fill=none></svg></button><p>{swatches}""").read()
    found = targets(screen)
    assert list(found) == ["Never", "all", "heart_filled", "star", "red", "blue", "grey"]
    assert found["Never"].selected and found["all"].checked


def test_a_screen_is_reused_only_while_even_its_looks_are_the_same(show):
    device = show("<button id=a>★</button><button>★</button>")
    first = read_until(device, lambda screen: not screen.busy)
    assert device.read() is first
    device.page.evaluate("a.style.color = 'gold'")
    assert read_until(device, lambda screen: not screen.busy) is not first


def test_a_bare_slider_is_dragged_and_home_swipes_up_from_a_gesture_bar(show):
    device = show("""<div id=track style="position:relative;width:200px;height:20px;touch-action:none"
        onpointerdown=1 onpointermove="knob.style.left = (event.x - this.offsetLeft) / 2 + '%'">
        <i id=knob style="position:absolute;left:20%"></i></div><p id=out></p>
        <div style="position:fixed;inset:auto 0 0;padding:8px;touch-action:none" onpointerdown=1
        onpointerup="if (event.y < 800) out.append('Launcher')">
        <div style="margin:auto;width:99px;height:4px">""")
    [slider] = (target for target in survey(device.read()).elements if target.control.role == "slider")
    assert slider.control.value == "20%"
    assert act(device, "set", point=slider.control.bounds.centre, text="75%").status == "verified"
    act(device, "home")
    assert words(shows(device, "Launcher")) == ["75%", "Launcher"]
