"""Loose wording, with the real encoder."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taploop.language.steps import read_goal, read_steps
from taploop.screen.parse import parse_xml
from tests.rig.dumps import SHOPPING, buttons, dump, node
from tests.rig.still import ask


def form(*hints):
    places = ((40, 300 + 200 * at, 1040, 450 + 200 * at) for at in range(len(hints)))
    more = 'clickable="true" hint="{}"'.format
    return parse_xml(dump(*(node("EditText", at, more=more(h)) for at, h in zip(places, hints, strict=True))))


@pytest.mark.parametrize(
    ("step", "text", "field"),
    [
        ("Enter the title as Rainy day songs", "Rainy day songs", "Title"),
        ("Type Porto in the city field to look for a hotel.", "Porto", "City"),
        ("Type magazine articles in the title box", "magazine articles", "Title"),
        ("Enter a city as Porto", "Porto", "City"),
        ("Enter Porto in text field with city", "Porto", "City"),
        ("Type Call mum to confirm dinner in Title", "Call mum to confirm dinner", "Title"),
        ("Type a day in the park into Title", "a day in the park", "Title"),
        ("Add kim@example.com as the recipient.", "kim@example.com", "Recipient"),
        ('Enter kim@example.com in the "Recipient" text field.', "kim@example.com", "Recipient"),
        ('Type Ada into "Title"', "Ada", "Title"),
    ],
)
def test_the_text_goes_to_its_field(step, text, field):
    action = ask(step, form("Title", "City", "Recipient")).candidate
    assert (action.kind, action.text, action.control.name) == ("type", text, field)


@pytest.mark.parametrize(
    "step",
    [
        "Type Ada in Surname",
        "Enter Ada in text field with new password",
        "Add Saturday to the title",
        "Enter a valid city in City",
        "Create a note called Milk",
    ],
)
def test_nothing_is_typed_without_a_text_and_its_field(step):
    action = ask(step, form("City")).candidate
    assert action is None or action.kind != "type"


@pytest.mark.parametrize(
    "step",
    [
        "Search for cheap flights to Oslo",
        "Search for Gnocchi in marinara sauce",
        "Search for the old man and the sea",
    ],
)
def test_a_plain_search_keeps_all_its_words(step):
    assert read_steps(step)[0].value == step.removeprefix("Search for ")


WORDS = st.sampled_from(
    ["the", "in", "to", "as", "for", "Name", "box", "a@b.example", "7:30", "cats,", "end.", "é"]
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(["Type", "Enter", "Search for", "Add"]), st.lists(WORDS, min_size=1, max_size=8))
def test_a_text_to_type_is_always_a_part_of_the_step(verb, words):
    said = " ".join([verb, *words])
    for step in read_steps(said):
        assert all(each.value is None or each.value in said for each in (step, *step.readings))


def test_a_planners_text_is_typed_although_a_free_goal_may_be_read_as_typing_it():
    steps = read_goal("Add kim@example.com as the recipient", ["kim@example.com"])
    assert [(step.verb, step.value) for step in steps] == [("type", "kim@example.com")]


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ("Click on the OK button at the bottom right corner of the calendar.", "OK"),
        ("Click on Venus to learn about it.", "Venus"),
        ("Remove the application", "Uninstall"),
        ("tap save draft for now", None),
        ("pick any planet that is not venus", None),
        ("choose anything but Venus", None),
        ("Tap Venus express to learn about it", None),
    ],
)
def test_a_place_or_a_purpose_is_no_part_of_a_name_but_a_qualifier_is(step, name):
    action = ask(step, parse_xml(buttons("Save", "Venus", "Uninstall", "OK"))).candidate
    assert (action and action.control.name) == name


@pytest.mark.parametrize(
    "step", ["tap archive for cheese", "click on the archive button of the cheese row to tidy up"]
)
def test_a_row_that_is_absent_is_not_dropped(step):
    assert ask(step, parse_xml(SHOPPING)).candidate is None


@pytest.mark.parametrize(
    ("step", "label"),
    [
        ("open Winter Style", "Summer Style"),
        ('Tap "Clone from GitLab"', "Clone from GitHub"),
        ("Open Diary.txt", "Diary.pdf"),
        ("Save to Drive", "Save to PDF"),
    ],
)
def test_a_name_is_not_taken_for_its_sibling(step, label):
    assert ask(step, parse_xml(buttons(label, "Help"))).candidate is None


def test_a_hint_that_says_otherwise_keeps_text_out_of_a_field_known_by_its_id():
    field = node(
        "EditText", (40, 300, 1040, 450), text="First Name", more='clickable="true" resource-id="a.b:id/name"'
    )
    assert ask("Put Novak in the last name field", parse_xml(dump(field))).candidate is None


def test_an_option_that_says_no_is_picked_for_a_goal_that_means_it():
    radio = node(
        "RadioButton", (40, 300, 1040, 450), text="No sound", more='clickable="true" checkable="true"'
    )
    assert ask("make the reminder silent", parse_xml(dump(radio))).candidate.control.name == "No sound"


def test_two_everyday_words_are_no_persons_name():
    assert ask("Tap Font", parse_xml(buttons("Font Size"))).candidate is None
