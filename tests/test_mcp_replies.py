"""A screen with ids says everything once."""

import re
from xml.sax.saxutils import quoteattr

from hypothesis import given
from hypothesis import strategies as st

from taploop.mcp.replies import screen
from taploop.screen.paper import see_raw
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.screen.view import Offer

WORDS = st.sampled_from(["OK", "OK", "ok x2", "App: a.b", "c1 Tap OK", 'a"\nc2 b', "确定", ""])


def buttons(labels):
    nodes = "".join(
        f'<node class="android.widget.Button" clickable="true" enabled="true" text={quoteattr(label)} '
        f'bounds="[0,{400 + at * 200}][1080,{550 + at * 200}]"/>'
        for at, label in enumerate(labels)
    )
    root = 'class="android.widget.FrameLayout" package="a.b" bounds="[0,0][1080,2400]"'
    return parse_xml(f'<hierarchy rotation="0"><node {root}>{nodes}</node></hierarchy>')


def ids(text):
    return sorted(a or b for a, b in re.findall(r"^(c\d+) |\(hold: (c\d+)\)$", text, re.MULTILINE))


@given(st.lists(WORDS, max_size=8), st.sampled_from([see, see_raw]))
def test_each_candidate_has_its_id_once_whatever_the_screen_says(labels, seeing):
    view = seeing(buttons(labels), Offer())
    assert ids(screen(view)) == sorted(c.id for c in view.candidates)


def test_twins_each_get_a_line():
    lines = screen(see(buttons(["OK", "OK", "ok x2"]))).split("\n")
    assert [line.partition(" by ")[0] for line in lines[1:4]] == [
        'c1 button "OK"',
        'c2 button "OK"',
        'c3 button "ok x2"',
    ]


def test_on_recorded_screens_each_tap_stands_on_its_own_things_line(shared):
    for path in sorted(shared.glob("screens/*/**/*.xml"))[::10]:
        view = see(parse_xml(path.read_bytes()))
        text = screen(view)
        assert ids(text) == sorted(c.id for c in view.candidates), path
        lines = {line.partition(" ")[0]: line for line in text.split("\n")}
        for tap in (c for c in view.candidates if c.kind == "tap"):
            word = re.search(r"\w*", tap.control.name)[0][:20]
            assert word in lines[tap.id] and not lines[tap.id].startswith(f"{tap.id} Tap "), path
