"""What holds for any tree, and for every recorded screen."""

import json
from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.screen.change import between, loading, signature, steady
from taploop.screen.freshness import find_again
from taploop.screen.index import Index
from taploop.screen.paper import see_raw
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.screen.tree import Node, Rect, Screen, Window
from taploop.screen.view import App, Offer

PASSWORD = "hunter2"
OFFER = Offer(texts=("7", "50%", ""), apps=(App("Maps"),), holds=True)
CLASSES = "TextView Button EditText Switch SeekBar NumberPicker Spinner ListView ScrollView WebView ImageView"
FLAGS = "clickable long_clickable editable scrollable checkable checked selected focusable focused password"


def random_node(rng, within, depth):
    def edge(low, high):
        return rng.choice([low, high, rng.randint(low - 50, max(low, high) + 50)])

    def words():
        return rng.choice(["", "", "", "OK", "9:41", "Item 3", "设置", 'a"\n\x1b[2Jb', " ", "\ue710"])

    left, right = sorted(edge(within.left, within.right) for _ in range(2))
    top, bottom = sorted(edge(within.top, within.bottom) for _ in range(2))
    bounds = within if rng.random() < 0.3 else Rect(left, top, right, bottom)
    node = Node(
        bounds,
        rng.choice([*CLASSES.split(), "DrawerLayout", "ProgressBar", "android.view.View", ""]),
        words(),
        words(),
        words(),
        rng.choice(["", "a:id/title", "a:id/close"]),
        enabled=rng.random() < 0.9,
        drawing_order=rng.randint(0, 3),
        touch=rng.choice([None] * 8 + [bounds.centre]),
        more=rng.choice([None] * 8 + [frozenset(), frozenset({"down", "left"})]),
        span=rng.choice([None] * 20 + [(0, 10), (3, 3)]),
        options=rng.choice([()] * 20 + [("7", "8")]),
        children=tuple(random_node(rng, bounds, depth + 1) for _ in range(rng.randint(0, 4 - depth))),
        **{flag: rng.random() < 0.2 for flag in FLAGS.split()},
    )
    return replace(node, text=PASSWORD, description=rng.choice(["", PASSWORD])) if node.password else node


def random_screen(seed):
    rng = Random(seed)
    size = rng.choice([(1080, 2400), (2400, 1080), (160, 210)])
    kinds = ["app", *rng.choices(["app", "keyboard", "system"], k=rng.randint(0, 2))]
    return Screen(
        size, tuple(Window(random_node(rng, Rect(0, 0, *size), 0), "a", kind) for kind in kinds), "a"
    )


seeds = st.integers(0, 2**32)


def check(screen, look):
    view, again = look(screen, OFFER), look(deepcopy(screen), OFFER)
    assert view == again
    assert len({c.id for c in view.candidates}) == len(view.candidates)
    assert len({c.key for c in view.candidates}) == len(view.candidates)
    points = [point for c in view.candidates for point in (c.point, c.end) if point]
    assert all(map(Rect(0, 0, *screen.size).holds, points))
    said = (
        view.text + "".join(c.label + c.key + repr(c.control) for c in view.candidates) + repr(view.controls)
    )
    assert PASSWORD not in said
    assert "\x1b" not in said
    assert steady(view, again)
    assert signature(view) == signature(again)
    assert loading(view) == loading(again)
    assert not between(view, again).meaningful
    assert [find_again(c, view, again) for c in view.candidates] == list(view.candidates)


@pytest.mark.parametrize("look", [see, see_raw])
@given(seed=seeds)
def test_any_tree_gives_a_sound_view_and_an_idle_screen_rejects_nothing(seed, look):
    check(random_screen(seed), look)


@given(seeds, seeds)
def test_any_two_screens_can_be_compared_without_a_password_showing(first, second):
    before, after = see(random_screen(first), OFFER), see(random_screen(second), OFFER)
    change = between(before, after)
    assert PASSWORD not in repr(change)
    assert change.meaningful == (str(change) != "no change")
    for candidate in before.candidates:
        again = find_again(candidate, before, after)
        assert again is None or (again.id, again.text) == (candidate.id, candidate.text)


@pytest.mark.parametrize("filler", ["7", ".", "1:", "A", "\x9b1"])
def test_very_long_words_are_cut_to_what_a_screen_can_show(filler):
    words = filler * 100_000 + "!"
    node = Node(Rect(0, 0, 500, 500), text=words, description=words, resource_id=words, clickable=True)
    screen = Screen((1080, 2400), (Window(node),))
    check(screen, see)
    assert len(see(screen).text) < 10_000


def test_a_tree_from_any_device_may_be_deeper_than_pythons_stack():
    node = Node(Rect(0, 0, 500, 500), text="Deep", clickable=True)
    for _ in range(3000):
        node = Node(node.bounds, children=(node,))
    assert see(Screen((1080, 2400), (Window(node),))).candidates[0].label == "Tap Deep"


rects = st.builds(lambda x, y, w, h: Rect(x, y, x + w, y + h), *[st.integers(1, 30)] * 4)


@given(st.lists(rects, max_size=30), rects)
def test_the_index_finds_exactly_the_overlapping_rectangles(items, area):
    assert list(Index(items, items).over(area)) == [rect for rect in reversed(items) if rect.clip(area).area]


def test_every_recorded_screen_gives_a_sound_view(shared):
    paths = sorted((shared / "screens").rglob("*.xml"))
    assert paths
    for path in paths:
        check(parse_xml(path.read_bytes()), see)


def test_recorded_taps_are_covered(shared):
    files = (shared / "steps" / name for name in ("droidtask.jsonl", "goals.jsonl"))
    lines = (line for path in files for line in path.read_text("utf-8").splitlines())
    taps = [step for step in map(json.loads, lines) if step["action"] == "tap"]
    covered = 0
    for step in taps:
        view = see(parse_xml((shared / "steps" / step["screen"]).read_bytes()))
        covered += any(c.kind == "tap" and Rect(*step["bounds"]).holds(c.point) for c in view.candidates)
    assert covered / len(taps) >= 0.99
