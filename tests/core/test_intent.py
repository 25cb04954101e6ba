import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.core.goals import Goal
from taploop.core.intent import MAX_STEP, goals_of, intents_of, read_step
from taploop.core.words import share, words
from taploop.errors import InputError


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("Please click on Save.", {"verb": "tap", "target": "Save"}),
        ("press and hold Ada", {"verb": "hold", "holds": True, "target": "Ada"}),
        ("长按“草稿”", {"holds": True}),
        ("Turn Bluetooth off", {"state": False, "target": "Bluetooth"}),
        ("Set NFC to on", {"verb": "tap", "state": True, "text": None}),
        ("make sure that Sync is enabled", {"state": True, "target": "Sync"}),
        ("通知をオフにして", {"state": False, "target": "通知"}),
        ("Open the Weather app", {"app": "Weather", "app_only": True}),
        ("open Weather", {"app": "Weather", "app_only": False}),
        ("Open the side menu", {"app": ""}),
        ("Scroll up", {"verb": "scroll", "direction": "up"}),
        ("Swipe up", {"verb": "scroll", "direction": "down"}),
        ("scroll down until Zurich shows up", {"direction": "down", "target": "Zurich"}),
        ("Scroll to the top", {"direction": "up", "to_end": True, "target": ""}),
        ("go back", {"verb": "back"}),
        ("Go to the home screen", {"verb": "home"}),
        ("hit Enter", {"verb": "enter"}),
        ("Double-tap the photo", {"verb": "gesture"}),
        ("Wait until Ready appears", {"verb": "wait", "target": "Ready"}),
        ("tap the 3rd Buy button", {"ordinal": 3, "target": "the Buy button"}),
        ("tap the second star from the right", {"ordinal": -2, "place": (None, None)}),
        ("tap the icon in the top right corner", {"place": (1, -1), "target": "the icon"}),
        ("tap the bin to the left of Rent", {"near": "Rent", "side": "left", "target": "the bin"}),
        ("Input email address", {"verb": "type", "text": None, "target": "email address"}),
        ("Type the code from the message into Code", {"verb": "type", "text": None}),
        ("Type the word shown into Answer", {"verb": "type", "text": None}),
        ("Type it into Name", {"verb": "type", "text": None}),
        ('Type "it" into Country', {"text": "it"}),
        ("Enter 9:37 PM as the time", {"text": "9:37 PM"}),
        ("Enter the billing page", {"verb": "tap"}),
        ("Write a review", {"verb": "tap"}),
        ('Tap "Scroll down"', {"verb": "tap"}),
        ("swipe from right to left", {"direction": "right"}),
        ("swipe from bottom to top", {"direction": "down", "to_end": False}),
        ("press Ada for a long time", {"verb": "hold", "target": "Ada"}),
        ("clik Help in the pop-up menu", {"target": "Help"}),
        ("open the drawer by tapping the three lines", {"target": "the three lines"}),
        ("tap the button to add a stop", {"target": "the button to add a stop"}),
        ("delete the first note", {"literal": False, "ordinal": 1}),
    ],
)
def test_a_step_is_read_for_what_it_asks(step, expected):
    intent = read_step(step)
    assert {name: getattr(intent, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("step", "text"),
    [
        ("Type Ada into Name", "Ada"),
        ("type ${PASSWORD} into Password", "${PASSWORD}"),
        ("Enter password ${PW}", "${PW}"),
        ("""Type "a$b "c" & d's" into Name""", """a$b "c" & d's"""),
        ("Type 'it's fine' in the comment box", "it's fine"),
        ("Type one\ntwo 👍🏽 into Note", "one\ntwo 👍🏽"),
        ("type meet me in the park", "meet me in the park"),
        ("Type stop and go home into Title", "stop and go home"),
        ('Type "wait, then tap OK" into Title', "wait, then tap OK"),
        ("Search for salt and pepper.", "salt and pepper"),
        ("Fill in City with São Paulo", "São Paulo"),
        ("Set the title to Go to work", "Go to work"),
        ("Clear the name field", ""),
        ("In the search bar, input boots", "boots"),
        ("input boots to the search bar", "boots"),
        ("Enter city: Oslo", "Oslo"),
        ("type the word cat", "cat"),
        ("type promo code FALL5", "FALL5"),
        ("Type hi, call me later", "hi, call me later"),
        ("Set the title to Eat and play", "Eat and play"),
        ("在备注里输入“你好，世界”", "你好，世界"),
        ("名前に「花子」と入力して", "花子"),
    ],
)
def test_the_text_to_type_is_taken_exactly(step, text):
    assert goals_of(step) == (Goal(step, (text,)),)


@given(st.text(st.characters(exclude_characters='"'), max_size=40))
def test_any_quoted_text_survives(text):
    (goal,) = goals_of(f'Type "{text}" into Notes')
    assert goal.texts == (text,)


@pytest.mark.parametrize(
    ("step", "parts"),
    [
        ("type cats into Search and press enter", ["type cats into Search", "press enter"]),
        ("Select Tea and click Submit.", ["Select Tea", "click Submit."]),
        ('Enter the user "a" and the pin "b"', ['Enter the user "a"', 'Enter the pin "b"']),
        ("Type Ada into Name and 5 into Age", ["Type Ada into Name", "Type 5 into Age"]),
        ("Open Settings > Display", ["Open Settings", "Tap Display"]),
        ("Find Ada and tap it", ["tap Ada"]),
        ("Search for cats and press enter", ["Search for cats"]),
        ('Type "hi" and send', ['Type "hi"', "send"]),
        ('Type "hi" & send', ['Type "hi"', "send"]),
        ("Type Ada into Name and save the form", ["Type Ada into Name", "save the form"]),
        ("Open Notes and delete Trip", ["Open Notes", "delete Trip"]),
        ("Set age to 3 and size to L", ["Set age to 3", "Set size to L"]),
        ('Send "hi"', ['Type "hi" in the message box', "Send"]),
        ("Tap Next 3 times", ["Tap Next"] * 3),
        ("Tap Save and close", ["Tap Save and close"]),
        ("Tap Point and Click Games", ["Tap Point and Click Games"]),
        ("In the dialog, tap OK", ["In the dialog, tap OK"]),
    ],
)
def test_a_step_is_split_only_where_that_is_clear(step, parts):
    assert [goal.text for goal in goals_of(step)] == parts


@pytest.mark.parametrize("step", ["", " \n", "x" * (MAX_STEP + 1)], ids=["empty", "blank", "long"])
def test_an_unusable_step_is_refused(step):
    with pytest.raises(InputError, match="step"):
        goals_of(step)


PIECES = ["type", "tap", "and", "then", "into", "in", "to", "set", "it", "first", "below", "scroll", "find"]
PIECES += ['"', "'", ",", ".", ">", "\n", "x", "5", "at the top", "输入", "打开", "open", "search", "\ue000"]
STEPS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map(" ".join).filter(str.strip)


@given(STEPS | st.text(min_size=1).filter(str.strip))
def test_no_text_is_ever_made_up(step):
    for goal in goals_of(step):
        assert all(text in step for text in goal.texts)


@given(STEPS, st.lists(st.sampled_from(["Ada", "5", ""]), unique=True))
def test_a_planners_texts_are_each_typed_whatever_the_wording(wording, texts):
    assert set(texts) <= {intent.text for intent in intents_of(Goal(wording, tuple(texts)))}


def test_a_planners_texts_go_to_the_fields_named_beside_them():
    intents = intents_of(Goal("Give Ada as first name, Byron as last name, then tap Save", ("Byron", "Ada")))
    fields = {intent.text: intent.target for intent in intents}
    assert "first name" in fields["Ada"] and "last name" in fields["Byron"] and intents[-1].target == "Save"


@pytest.mark.parametrize(("a", "b"), [("Wi‑Fi", "wifi"), ("Log in", "LOGIN"), ("Batteries", "battery")])
def test_spellings_of_one_word_are_alike(a, b):
    assert words(a) == words(b)


@pytest.mark.parametrize("word", ["Name", "Call", "Title", "Label", "Display", "Theme", "Place", "Show"])
def test_a_word_that_names_a_control_is_never_taken_for_filler(word):
    assert share(f"{word} Ada", "Ada") == 0.5


@pytest.mark.parametrize(("a", "b"), [("Settings", "Set"), ("Notes", "Not"), ("News", "New"), ("-5", "5")])
def test_stems_do_not_merge_different_words(a, b):
    assert share(a, b) == 0
