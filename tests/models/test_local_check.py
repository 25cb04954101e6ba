import numpy as np
import pytest

from taploop.core.budget import Budget
from taploop.models.local import LocalChooser
from taploop.models.local.ranker import Ranker
from tests.verify.test_judge import ALARMS, PEOPLE, SETTINGS


class Credulous:
    """Finds one name to mean the same as anything at all, which is the worst that an embedder can do."""

    model, warm, close = "credulous", None, None

    def __init__(self, phrase, name):
        self.alike = (phrase, name)

    def embed(self, texts):
        return np.array([[1.0, 0.0] if text in self.alike else [0.0, 1.0] for text in texts])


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
def test_the_embedder_picks_the_control_and_code_compares_it(view, statement, alike, low, high):
    chooser = LocalChooser(ranker=Ranker(Credulous(*alike)))
    assert low <= chooser.check(statement, view, Budget()) <= high
