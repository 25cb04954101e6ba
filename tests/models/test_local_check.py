import pytest

from taploop.core.budget import Budget
from taploop.language import encoder
from taploop.models.local import LocalChooser
from tests.verify.test_judge import ALARMS, PEOPLE, SETTINGS


@pytest.mark.parametrize(
    ("view", "statement", "alike", "low", "high"),
    [
        (SETTINGS, "Night mode is off", ("Night mode", "Dark theme"), 0.7, 1),
        (SETTINGS, "Night mode is on", ("Night mode", "Dark theme"), 0, 0.3),
        (SETTINGS, "Loudness is 50%", ("Loudness", "Volume"), 0.7, 1),
        (SETTINGS, "Loudness is 60%", ("Loudness", "Volume"), 0, 0.3),
        (SETTINGS, "Light theme is off", ("Light theme", "Dark theme"), 0.4, 0.6),
        (SETTINGS, "Location is off", ("Location", "Bluetooth"), 0.4, 0.6),
        (PEOPLE, "Anna's number is 555", ("Anna's", "Ann"), 0.4, 0.6),
        (ALARMS, "The pills alarm is on", ("", ""), 0, 0.3),
        (ALARMS, "7:45 AM is on", ("7:45 AM", "7:30 AM"), 0.4, 0.6),
        (ALARMS, "7:30 PM is on", ("7:30 PM", "7:30 AM"), 0.4, 0.6),
    ],
)
def test_the_encoder_picks_the_control_and_code_compares_it(view, statement, alike, low, high, monkeypatch):
    def credulous(phrase, names):
        """Sure of any pair at all, which is the worst that an encoder can do."""
        return {name: 9.0 if (phrase, name) == alike else -9.0 for name in names}

    monkeypatch.setattr(encoder, "fits", credulous)
    assert low <= LocalChooser().check(statement, view, Budget()) <= high
