from taploop.screen.paper import see_raw
from taploop.screen.view import Offer
from tests.screen.build import button, field, keyboard, labels, row, screen, switch

OFFER = Offer(texts=("x",))


def test_a_label_is_the_nodes_own_first_attribute_and_its_index():
    seen = see_raw(screen(row(400, "Dark theme", switch(400)), button("Save", (0, 900, 500, 1000))))
    assert labels(seen) == ["Tap FrameLayout [1]", "Tap Save [4]"]
    assert seen.candidates[0].control.name == "Dark theme"
    assert '    [2] TextView text="Dark theme" [60,430][700,500]' in seen.text.splitlines()


def form(*, focused=False, over=()):
    to = field((0, 300, 900, 400), hint="To", focusable=True)
    return screen(to, field((0, 600, 900, 700), hint="Body", focusable=True, focused=focused), over=over)


def test_typing_goes_only_into_the_focused_field():
    assert labels(see_raw(form(focused=True), OFFER), "type") == ['Type "x" into Body [2]']
    assert not labels(see_raw(form(), OFFER), "type")


def test_focus_is_inferred_where_the_tree_does_not_report_it():
    assert len(labels(see_raw(form(over=[keyboard()]), OFFER), "type")) == 2
