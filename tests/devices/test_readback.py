import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.devices.readback import read_back


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("2025550143", "(202) 555-0143"),
        ("202-555-0143", "2025550143"),
        ("4111111111111111", "4111 1111 1111 1111"),
        ("1234.5", "$1,234.50"),
        ("7", "07"),
        ("ab12cd", "AB12-CD"),
        ("two\nlines", "two lines"),
        ("padded ", "padded"),
        ("e\u0301", "é"),
        ("שלום", "\u200fשלום"),
    ],
)
def test_a_fields_own_format_is_no_mismatch(wanted, found):
    assert read_back(wanted, found).status == "reformatted"


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("France", "Frace"),
        ("France", "Frnace"),
        ("new", "newold tail"),
        ("1.5", "15"),
        ("15", "0.15"),
        ("-5", "5"),
        ("007", "7"),
        ("a$b", "ab"),
        ("100%sure", "100 ure"),
        ("room 12", "room12"),
        ("café", "cafe"),
        ("hi 😀", "hi "),
        ("text", ""),
        ("", "left over"),
    ],
)
def test_a_change_of_meaning_is_a_mismatch(wanted, found):
    assert read_back(wanted, found).status == "mismatch"


@pytest.mark.parametrize(
    ("wanted", "found", "password"),
    [("hi 😀", "hi ..", False), ("text", None, False), ("hunter2", "••••", True), ("hunter2", "", True)],
)
def test_what_the_screen_cannot_show_is_unverifiable(wanted, found, password):
    assert read_back(wanted, found, password).status == "unverifiable"


def test_a_password_that_can_be_read_must_be_exact():
    assert read_back("Hunter2", "Hunter2", True).status == "verified"
    assert read_back("Hunter2", "hunter2", True).status == "mismatch"


@given(st.text())
def test_the_same_text_is_verified(text):
    assert read_back(text, text).status == "verified"


@given(st.text("abcXYZ123", min_size=2), st.data())
def test_a_lost_key_is_always_caught(text, data):
    lost = data.draw(st.integers(0, len(text) - 1))
    assert read_back(text, text[:lost] + text[lost + 1 :]).status == "mismatch"


@given(st.text(), st.text(), st.booleans())
def test_no_outcome_quotes_either_value(wanted, found, password):
    assert "zq7" not in read_back(f"zq7{wanted}", f"zq7{found}", password).detail
