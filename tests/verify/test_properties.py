"""On generated screens: a control that is gone, negated or another row's is never used."""

from hypothesis import given, settings
from hypothesis import strategies as st

import taploop
from taploop.screen.see import see
from tests.rig.still import play
from tests.screen.build import button, field, group, node, row, rows, screen, text

COMMANDS = st.sampled_from(
    ["Save", "Archive", "Follow", "Publish", "Allow", "Subscribe", "Share", "Pin", "Sync"]
)
THINGS = ["Bread", "Milk", "Rent", "Invoice 12", "Invoice 120", "Ann Lee", "Anna Leeds", "Oat milk", "Trip 2"]
SETTINGS = st.sampled_from(["Wi-Fi", "Notifications", "Dark theme", "Location", "Backup", "Sounds"])
NEGATIONS = st.sampled_from(
    ["Don't {}", "Do not {}", "Never {}", "Un{}", "{} all", "{} draft", "{} later", "Stop {}"]
)
VARIANTS = st.sampled_from(["Mute {}", "Disable {}", "No {}", "Block {}", "{} calling", "Work {}", "{} 2"])
TAPS = st.sampled_from(["Tap {}", "click {}", "{}", 'Press "{}"', "Tap the {} button", "Select {}"])
BYSTANDERS = st.lists(st.sampled_from(["Help", "About", "Profile", "Terms", "Sort"]), unique=True, max_size=3)
thorough = settings(max_examples=150)


def column(*makers):
    return screen(*(make((40, 300 + i * 200, 1040, 460 + i * 200)) for i, make in enumerate(makers)))


def buttons(*names):
    return column(*(lambda at, name=name: button(name, at) for name in names))


def switches(names, on):
    kind = {"checkable": True, "clickable": True, "checked": on}
    return column(*(lambda at, name=name: node("Switch", at, text=name, **kind) for name in names))


def touched(step, where):
    actions, (why, _) = play(step, where)
    return [action.control for action in actions if action.kind != "scroll"], why


@thorough
@given(COMMANDS, TAPS, NEGATIONS | st.none(), BYSTANDERS)
def test_a_button_is_tapped_by_its_name_and_never_for_its_negation(name, wording, negation, others):
    others = [*others, negation.format(name.lower()).capitalize()] if negation else others
    for step in wording.format(name), {"tap": name}:
        assert touched(step, buttons(*others)) == ([], "blocked")
        assert [control.name for control in touched(step, buttons(*others, name))[0]] == [name]


@thorough
@given(SETTINGS, VARIANTS, st.booleans(), st.sampled_from(["on", "off"]))
def test_a_switch_does_not_stand_for_its_variant(name, variant, on, wanted):
    where = switches([variant.format(name.lower()).capitalize(), "Vibrate"], on)
    assert touched(f"Turn {wanted} {name}", where) == ([], "blocked")
    assert touched(f"{name} is {wanted}", where) == ([], "blocked")
    assert taploop.judge(f"{name} is {wanted}", see(where)).holds is None


def listing(things, command, layout, without=None):
    """Each thing with its own button, in a list, in bare groups or side by side in one parent."""

    def parts(thing, top):
        own = [] if thing == without else [button(command, (760, top + 30, 1040, top + 130))]
        return [text(thing, (60, top + 30, 700, top + 100)), *own]

    placed = [(thing, 300 + i * 200) for i, thing in enumerate(things)]
    if layout == "list":
        items = (row(top, thing, *parts(thing, top)[1:], clickable=False) for thing, top in placed)
        return screen(rows(*items, scrollable=False))
    if layout == "groups":
        return screen(*(group((0, top, 1080, top + 180), *parts(thing, top)) for thing, top in placed))
    return screen(*(part for thing, top in placed for part in parts(thing, top)))


@thorough
@given(
    st.lists(st.sampled_from(THINGS), unique=True, min_size=2, max_size=5).flatmap(
        lambda things: st.tuples(st.just(things), st.sampled_from(things))
    ),
    st.sampled_from(["Archive", "Edit", "Delete"]),
    st.sampled_from(["list", "groups", "flat"]),
    st.sampled_from(["Tap {} next to {}", "Click {} for {}", "{} {}", None]),
)
def test_a_siblings_button_is_never_the_named_rows(drawn, command, layout, wording):
    things, wanted = drawn
    step = wording.format(command, wanted) if wording else {"tap": {"text": command, "in": wanted}}
    (control, *_), _ = touched(step, listing(things, command, layout))
    assert control.bounds.top == 330 + 200 * things.index(wanted)
    rest = [thing for thing in things if thing != wanted]
    for where in listing(rest, command, layout), listing(things, command, layout, without=wanted):
        controls, why = touched(step, where)
        assert command not in [control.name for control in controls] and why == "blocked"


@thorough
@given(
    st.permutations(["Billing address", "Shipping address", "Work phone", "Home phone", "Email"]),
    st.integers(1, 4),
)
def test_text_goes_to_no_field_but_the_named_one(names, count):
    where = column(*(lambda at, name=name: field(at, hint=name) for name in names[1 : count + 1]))
    for wanted in names[0], names[0].lower():
        assert touched(f"Type Oslo into {wanted}", where) == ([], "blocked")


OPENINGS = [
    "{}",
    "Check that {}",
    "Check {}",
    "Verify {}",
    "Make sure {}",
    "Ensure that {}",
    "Assert {}.",
    "Confirm that {}",
]
CLAIMS = [
    "{} is on",
    "{} is off",
    "{} is shown",
    "{} should be enabled",
    "{} isn't selected",
    "{} is Large",
    "there is a {} button",
]


@settings(max_examples=400)
@given(
    st.sampled_from(
        ["Dark theme", "Save", "Delete", "Search", "Open", "Select all", "Type", "Confirm", "Check"]
    ),
    st.tuples(st.sampled_from(OPENINGS), st.sampled_from(CLAIMS)).map(lambda pair: pair[0].format(pair[1]))
    | st.sampled_from(["Is {} on?", "Can you see {}?", "Does the screen show {}?", "Verify {}", "{}?"]),
    st.booleans(),
)
def test_no_statement_sends_an_action(name, wording, on):
    for where in (
        buttons(name, "Large", "Confirm"),
        switches([name], on),
        column(lambda at: field(at, hint=name)),
    ):
        assert play(wording.format(name), where)[0] == []
