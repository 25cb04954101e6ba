from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.devices.browser.fields import FORMATTED, input_value
from taploop.errors import NotSent


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("date", "12/25/2031", "2031-12-25"),
        ("date", "25.12.2031", "2031-12-25"),
        ("date", "4/4/2031", "2031-04-04"),
        ("date", "Monday, the 1st of Sept 2031", "2031-09-01"),
        ("date", "2031年3月4日", "2031-03-04"),
        ("time", "7 p.m.", "19:00"),
        ("time", "12:05AM", "00:05"),
        ("time", "07:30:15", "07:30:15"),
        ("time", "noon", "12:00"),
        ("datetime-local", "Aug 2, 2031 at 9:15 am", "2031-08-02T09:15"),
        ("datetime-local", "2031-08-02T09:15", "2031-08-02T09:15"),
        ("month", "May 2031", "2031-05"),
        ("color", "#FF0000", "#ff0000"),
        ("date", "", ""),
    ],
)
def test_everyday_spellings_become_the_inputs_own(kind, text, value):
    assert input_value(kind, text) == value


@pytest.mark.parametrize("text", ["03/04/2031", "February 30, 2031", "March 4", "soon"])
def test_a_date_without_exactly_one_meaning_is_refused(text):
    with pytest.raises(NotSent, match="2031-12-25"):
        input_value("date", text)


@given(st.dates(min_value=date(1900, 1, 1)), st.sampled_from(["%Y-%m-%d", "%A, %B %d, %Y", "%d %b %Y"]))
def test_any_date_survives_its_spelling(day, spelling):
    assert input_value("date", day.strftime(spelling)) == day.isoformat()


@given(st.sampled_from(sorted(FORMATTED)), st.text())
def test_a_refusal_never_quotes_the_text(kind, text):
    with pytest.raises(NotSent) as refusal:
        input_value(kind, f"hunter2{text}")
    assert "hunter2" not in str(refusal.value)
