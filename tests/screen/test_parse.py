from contextlib import suppress
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.errors import InputError
from taploop.screen.parse import MAX_BYTES, MAX_DEPTH, MAX_NODES, parse_xml
from taploop.screen.see import see
from tests.screen.build import labels


def element(bounds="[0,0][1080,2400]", inner="", package="com.example.app", widget="FrameLayout", more=""):
    return (
        f'<node class="android.widget.{widget}" package="{package}" bounds="{bounds}" {more}>{inner}</node>'
    )


def button(words, bounds):
    return element(bounds, widget="Button", more=f'text="{words}" clickable="true"')


def dump(*roots):
    return (
        f"<?xml version='1.0' encoding='UTF-8' ?>\n<hierarchy rotation=\"0\">\n{''.join(roots)}\n</hierarchy>"
    )


def only_child(xml):
    return parse_xml(dump(element(inner=xml))).windows[0].root.children[0]


PAGE = element(inner=button("Café 你好", "[0,300][500,400]") + button("Low", "[0,2000][500,2100]"))
STATUS = element("[0,0][1080,80]", button("9:41", "[0,0][200,80]"), "com.android.systemui")
KEYS = button("q", "[0,1600][100,1700]")
ALERT = element(
    "[80,900][1000,1500]", button("OK", "[700,1300][950,1450]"), "com.android.permissioncontroller"
)


@pytest.mark.parametrize(
    "saved",
    [
        dump(PAGE),
        dump(PAGE).encode("utf-16"),
        b"\xfe\xff" + dump(PAGE).encode("utf-16-be"),
        dump(PAGE).encode("utf-8-sig"),
        dump(PAGE).replace("\n", "\r\r\n").encode(),
        b"* daemon started \xff\n" + dump(PAGE).encode() + b"UI hierchary dumped to: /dev/tty\n",
    ],
)
def test_a_dump_reads_the_same_however_it_was_saved(saved):
    assert parse_xml(saved) == parse_xml(dump(PAGE).encode())
    assert labels(see(parse_xml(saved))) == ["Tap Café 你好", "Tap Low"]


def test_appium_names_elements_after_classes_and_states_the_size():
    screen = parse_xml(
        '<hierarchy width="1080" height="2200">'
        '<android.widget.FrameLayout package="a" bounds="[0,0][1080,900]">'
        '<android.app.ActionBar$Tab class="android.app.ActionBar$Tab" text="$5" bounds="[0,0][300,200]"/>'
        '<android.widget.Button text="Hidden" clickable="true" displayed="false" bounds="[0,300][300,500]"/>'
        "</android.widget.FrameLayout></hierarchy>"
    )
    assert screen.size == (1080, 2200)
    assert labels(see(screen)) == ["Tap tab $5"]


def test_a_dialect_without_packages_takes_the_app_from_its_ids():
    xml = '<hierarchy><node bounds="[0,0][9,9]" resource-id="android:id/a"><node resource-id="org.b:id/c"/>'
    assert parse_xml(xml + "</node></hierarchy>").app == "org.b"


def test_the_order_of_windows_in_a_dump_does_not_matter():
    keys = element("[0,1500][1080,2400]", KEYS, "com.google.android.inputmethod.latin")
    first, *others = (parse_xml(dump(*order)) for order in permutations((PAGE, STATUS, keys, ALERT)))
    assert all(screen == first for screen in others)
    assert [window.kind for window in first.windows] == ["app", "app", "keyboard", "system"]
    assert first.app == "com.android.permissioncontroller"
    assert labels(see(first)) == ["Tap OK"]


def test_an_unknown_keyboard_is_known_by_the_package_that_the_device_names():
    xml = dump(PAGE, element("[0,80][1080,2400]", KEYS, "org.odd"))
    seen = see(parse_xml(xml, keyboard="org.odd/.Service"))
    assert labels(seen) == ["Tap Café 你好"]
    assert "The keyboard is open." in seen.text


def test_a_keyboards_own_settings_are_an_app():
    settings = element(inner=button("Theme", "[0,200][1080,400]"), package="com.android.inputmethod.latin")
    assert labels(see(parse_xml(dump(settings, STATUS)))) == ["Tap Theme"]


def test_the_status_bar_is_left_out_but_the_shade_is_usable():
    assert "9:41" not in see(parse_xml(dump(STATUS, PAGE))).text
    shade = element(inner=button("Clear all", "[600,1200][1000,1350]"), package="com.android.systemui")
    screen = parse_xml(dump(shade, PAGE))
    assert (screen.app, labels(see(screen))) == ("com.android.systemui", ["Tap Clear all"])


def test_a_notification_banner_covers_only_what_lies_under_it():
    banner = element("[0,0][1080,500]", button("Reply", "[0,300][400,450]"), "com.android.systemui")
    screen = parse_xml(dump(banner, PAGE))
    assert (screen.app, labels(see(screen))) == ("com.example.app", ["Tap Low", "Tap Reply"])


def test_a_size_read_before_the_screen_turned_is_turned_too():
    assert parse_xml(dump(element("[0,0][2400,1080]")), size=(1080, 2400)).size == (2400, 1080)


def test_a_password_is_dropped_but_not_whether_there_is_one():
    def password(more):
        return only_child(element(widget="EditText", more=f'password="true" {more}'))

    filled = password('text="hunter2" content-desc="PIN hunter2" hint="Secret"')
    assert "hunter2" not in repr(filled)
    assert (bool(filled.text), filled.hint) == (True, "Secret")
    assert password('text="x"').text == password('text="a much longer one"').text
    assert password('text="Secret" hint="Secret"').text == ""
    assert (password('text="Password"').text, password('text="Password"').hint) == ("", "Password")


def test_characters_that_xml_forbids_do_not_spoil_a_dump():
    said = only_child(button("a\x00&#1;&#x1b;b&#10;&#55357;&#56832;&#xD83D;&#xDE00;&#60;", "[0,0][9,9]")).text
    assert said == "ab\n😀😀<"


def test_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("marker")
    for definition in ('"marker"', f'SYSTEM "{secret.as_uri()}"'):
        body = element(inner="&e;" + button("&e;", "[0,0][9,9]"))
        with pytest.raises(InputError) as error:
            parse_xml(f"<!DOCTYPE hierarchy [<!ENTITY e {definition}>]><hierarchy>{body}</hierarchy>")
        assert "marker" not in str(error.value)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("ERROR: could not get idle state.", "could not get idle state"),
        ("", "no <hierarchy>"),
        ('<hierarchy rotation="0" />', "no window"),
        (dump(element("[0,0][0,0]")), "no window"),
        (dump(PAGE)[:-60], "cut short"),
    ],
)
def test_a_failed_dump_is_an_error_and_never_an_empty_screen(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_xml(data)


def nested(depth):
    return dump('<node bounds="[0,0][99,99]" text="x" clickable="true">' * depth + "</node>" * depth)


def test_input_past_a_limit_is_refused_and_names_it():
    too_many = dump(element(inner="<node/>" * MAX_NODES))
    for data in (too_many, nested(MAX_DEPTH + 1), nested(20_000), b" " * (MAX_BYTES + 1)):
        with pytest.raises(InputError, match="limit of"):
            parse_xml(data)


def test_input_at_the_limits_is_read():
    assert parse_xml(nested(MAX_DEPTH)) == parse_xml(nested(MAX_DEPTH))
    assert labels(see(parse_xml(nested(MAX_DEPTH)))) == ["Tap x"]
    cells = (
        f"[{i % 100 * 10},{i // 100 * 12}][{i % 100 * 10 + 10},{i // 100 * 12 + 12}]" for i in range(20_000)
    )
    crowded = dump(element(inner="".join(button(i, cell) for i, cell in enumerate(cells))))
    assert len(labels(see(parse_xml(crowded)))) == 20_000


SPLICES = st.sampled_from(
    ["<", ">", '"', "&", "&#", "&#x110000;", "-", "9" * 30, "<node>", "</node>", "<?a?>", "a:b"]
)


@given(
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 12), SPLICES | st.text(max_size=4)), max_size=4)
)
def test_a_damaged_dump_raises_only_our_own_error(edits):
    xml = dump(PAGE, STATUS, ALERT)
    for start, length, splice in edits:
        xml = xml[:start] + splice + xml[start + length :]
    with suppress(InputError):
        assert see(parse_xml(xml)).candidates


@given(st.binary(max_size=200), st.sampled_from([b"", b"\xff\xfe", b"<hierarchy>", b"<hierarchy><node "]))
def test_random_bytes_are_refused(data, opening):
    with pytest.raises(InputError):
        parse_xml(opening + data)
