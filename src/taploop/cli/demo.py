"""`taploop demo`: the real loop and the real local chooser, on the practice phone."""

from dataclasses import replace

from taploop.cli.driving import drive
from taploop.cli.terminal import plain, say
from taploop.core.result import Result
from taploop.practice import PracticePhone
from taploop.settings import Settings

STEPS = (
    "Open the Settings app",
    "Go to the display settings",
    "Turn on dark theme",
    "Open the Clock app",
    "Switch on the gym alarm",
    "Open the Notes app",
    "Write a new note",
    'Type "Café at 9 ☕" as the title',
    "Save the note",
)


def show(settings: Settings, as_json: bool) -> None:
    say(
        plain(
            "This phone is simulated. The chooser is real, runs on this computer, and nothing is scripted.",
            "bold",
        )
    )
    practice = PracticePhone()
    own = Settings(chooser="local", chooser_model=settings.chooser_model, runs_dir=settings.runs_dir)
    drive(
        own,
        lambda phone: _checked(phone.do(*STEPS), practice),
        planned=False,
        as_json=as_json,
        device=practice,
    )


def _checked(result: Result, practice: PracticePhone) -> Result:
    if result.status != "error":
        facts = {
            "dark theme is on": practice.settings["dark_theme"] is True,
            "the gym alarm, and no other, is on": [alarm.label for alarm in practice.alarms if alarm.on]
            == ["Gym"],
            "the note is saved": any(note.title == "Café at 9 ☕" for note in practice.notes),
        }
        say(plain("The simulated phone's final state:", "bold"))
        for fact, holds in facts.items():
            say(plain("   ✓", "green") if holds else plain("   ✗", "red"), plain(fact))
        if result.ok and not all(facts.values()):
            result = replace(result, status="unverified", reason="The phone's final state is not as asked.")
    return result
