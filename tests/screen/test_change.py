from dataclasses import replace

import pytest

from taploop.screen.change import Change, between, loading, signature, steady
from taploop.screen.freshness import find_again
from taploop.screen.paper import see_raw
from taploop.screen.see import see
from taploop.screen.tree import Rect
from taploop.screen.view import App, Candidate, Control
from tests.screen.build import (
    FULL,
    button,
    dialog,
    field,
    icon,
    keyboard,
    node,
    pick,
    row,
    rows,
    screen,
    switch,
    text,
    view,
)  # fmt: skip

TITLE = text("Settings", (60, 100, 600, 200))
SPINNER = node("ProgressBar", (480, 1140, 600, 1260))


def page(status="Ready", *extra, on=False, shift=0, **more):
    items = row(400 + shift, "Dark theme", switch(400 + shift, checked=on)), row(600 + shift, "Sound")
    width = 30 * len(status)
    parts = TITLE, rows(*items, bounds=(0, 300, 1080, 1400)), text(status, (60, 1900, 60 + width, 1960))
    return view(*parts, button("Save", (0, 2100, 1080, 2250)), *extra, **more)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("9:59", "10:00"),
        ("12:59 PM", "1:00 PM"),
        ("00:41.20", "00:41.87"),
        ("Resend in 30s", "Resend in 29s"),
    ],
)
def test_time_passing_is_no_answer_and_does_not_unsettle_a_screen(before, after):
    assert not between(page(before), page(after)).meaningful
    assert steady(page(before), page(after))
    assert find_again(pick(page(before), "Save"), page(before), page(after))


def test_a_spinner_alone_is_no_answer():
    assert not between(page(), page("Ready", SPINNER)).meaningful
    assert steady(page(), page("Ready", SPINNER))


@pytest.mark.parametrize(
    ("before", "after", "summary"),
    [
        (page("1"), page("2"), '"1" became "2"'),
        (page("7:00"), page("7:30"), '"7:00" became "7:30"'),
        (page(), page(on=True), '"Dark theme" is now on'),
        (page(), page(shift=-80), "scrolled down"),
        (
            page(),
            page("Ready", text("New", (60, 210, 600, 260)), shift=80),
            'something moved; appeared: "New"',
        ),
        (page(), page("Saved"), 'appeared: "Saved"; gone: "Ready"'),
        (page(), page(app="org.other"), "now in org.other"),
        (view(TITLE), view(TITLE, over=[keyboard()]), "keyboard opened"),
        (view(field(FULL, hint="To")), view(field(FULL, hint="To", text="Ann")), '"To" is now "Ann"'),
    ],
)
def test_an_answer_is_described(before, after, summary):
    change = between(before, after)
    assert (str(change), change.meaningful) == (summary, True)


def test_only_new_words_that_show_are_revealed():
    new = (
        row(1500, "Total", text("$12", (800, 1530, 1000, 1600))),
        icon((0, 1750, 99, 1850), resource_id="a:id/share"),
    )
    assert between(page(), page("Ready", *new, on=True)).revealed == ("Total: $12",)


def test_movement_and_flipped_states_are_not_steady():
    assert not steady(page(), page(shift=3))
    assert not steady(page(), page(on=True))
    assert not steady(page(), page("Saved"))


def test_a_list_that_moved_by_whole_rows_is_not_steady():
    def listing(first):
        return view(rows(*(row(300 + i * 200, f"Item {first + i}") for i in range(10))))

    assert not steady(listing(1), listing(3))


def test_a_signature_tells_states_places_and_counts_apart():
    views = page("1"), page("2"), page("1", on=True), page("1", shift=9), page("1", over=[keyboard()])
    assert len(set(map(signature, views))) == len(views)


def test_a_signature_ignores_the_offer_and_clocks_but_not_a_list_of_times():
    assert signature(page("9:59")) == signature(page("10:00", holds=True, apps=(App("Maps"),)))
    early, late = (view(rows(row(300, f"{hour}:00"), row(500, f"{hour}:30"))) for hour in (7, 9))
    assert signature(early) != signature(late)


def test_loading_is_a_blank_screen_a_lone_spinner_or_the_devices_word():
    blank_page = node("android.webkit.WebView", (0, 200, 1080, 2400))
    waiting = view(), view(TITLE, SPINNER), view(TITLE, blank_page), see(screen(TITLE, busy=True))
    assert all(map(loading, waiting))
    ready = page("Ready", SPINNER), view(TITLE), view(node("android.view.SurfaceView", FULL))
    assert not any(map(loading, ready))


def test_an_unrelated_change_does_not_void_a_choice():
    choice = pick(page(), "Sound")
    again = find_again(choice, page(), page("Synced", button("Undo", (800, 250, 1000, 290))))
    assert (again.id, again.point) == (choice.id, choice.point)


@pytest.mark.parametrize(
    "fresh",
    [page(shift=40), page(on=True), page(app="org.other"), page(over=[dialog("Rate us")]), view(TITLE)],
)
def test_a_target_that_moved_changed_or_is_covered_is_refused(fresh):
    assert find_again(pick(page(), "Dark theme"), page(), fresh) is None


def test_a_keyboard_voids_only_the_choices_that_it_covers():
    typing = page(over=[keyboard()])
    assert find_again(pick(page(), "Save"), page(), typing) is None
    assert find_again(pick(page(), "Sound"), page(), typing)
    assert find_again(pick(page(), "Go back"), typing, page()) is None
    assert find_again(pick(typing, "Hide"), typing, page()) is None


@pytest.mark.parametrize("other", ["Delete your account?", "Delete 90 photos?"])
def test_the_ok_of_another_dialog_is_refused(other):
    asked = page(over=[dialog("Delete 1 photo?")])
    assert find_again(pick(asked, "OK"), asked, page(over=[dialog("Delete 1 photo?")]))
    assert find_again(pick(asked, "OK"), asked, page(over=[dialog(other)])) is None


def test_the_confirm_of_another_price_is_refused():
    cheap, dear = (
        view(TITLE, text(price, (0, 900, 500, 990)), button("Confirm", (0, 2000, 900, 2200)))
        for price in ("$5", "$50")
    )
    assert find_again(pick(cheap, "Confirm"), cheap, dear) is None


@pytest.mark.parametrize("others", [1, 4])
def test_a_button_whose_row_changed_is_refused(others):
    def listing(first):
        names = [first, *(f"Other {i}" for i in range(others))]
        calls = (
            button("Call" if i == 0 or others > 1 else "Add", (800, 340 + i * 200, 1000, 460 + i * 200))
            for i in range(5)
        )
        return view(TITLE, rows(*(row(300 + i * 200, name, next(calls)) for i, name in enumerate(names))))

    choice = next(c for c in listing("Ann").candidates if c.label.startswith("Tap Call"))
    assert find_again(choice, listing("Ann"), listing("Ann")) == choice
    assert find_again(choice, listing("Ann"), listing("Bob")) is None


def test_back_and_scrolling_need_the_same_page_but_home_always_holds():
    elsewhere = view(text("Inbox", (60, 100, 600, 200)), rows(row(400, "Mail"), bounds=(0, 300, 1080, 1400)))
    for words in ("Go back", "Scroll down"):
        assert find_again(pick(page(), words), page(), page("Synced"))
        assert find_again(pick(page(), words), page(), elsewhere) is None
    assert find_again(pick(page(), "home"), page(), elsewhere)


def test_a_typing_choice_is_checked_against_a_view_that_offers_no_texts():
    form = view(field((0, 300, 900, 400), hint="To"), texts=("Ann",))
    again = find_again(pick(form, "Type"), form, view(field((0, 300, 900, 400), hint="To", focused=True)))
    assert again.text == "Ann"


def test_a_visual_target_is_refused_only_for_what_came_over_it():
    high = Candidate("v", "tap", "Tap the red dot", (500, 1000))
    assert find_again(high, page(), view(TITLE, over=[keyboard()])) == high
    assert find_again(replace(high, point=(500, 2000)), page(), page(over=[keyboard()])) is None
    assert find_again(high, page(), page(over=[dialog("Rate us")])) is None


def test_the_papers_candidates_are_checked_too():
    before, flipped = see_raw(page().screen), see_raw(page(on=True).screen)
    choice = next(c for c in before.candidates if c.control and c.control.name == "Dark theme")
    assert find_again(choice, before, see_raw(page("Synced").screen)) == choice
    assert find_again(choice, before, flipped) is None
    assert between(before, flipped).meaningful


def test_an_abridged_change_keeps_its_wording_and_no_control():
    def rows(word):
        return tuple(Control("text", Rect(0, i, 9, i + 1), f"{word} {i}") for i in range(50))

    whole = Change(altered=tuple(zip(rows("a"), rows("b"), strict=True)), appeared=rows("c"), gone=rows("d"))
    short = whole.abridged().abridged()
    assert str(short) == str(whole) and short.meaningful and not short.fresh + list(short.gone)
    assert not Change().abridged().meaningful
