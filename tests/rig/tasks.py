"""Twelve practice-phone tasks, each with the goals and moves that solve it and a judge of the final state."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Move:
    kind: str
    words: str = ""
    text: str | None = None


def launch(app):
    return Move("open_app", app)


def tap(words):
    return Move("tap", words)


def fill(words, text):
    return Move("type", words, text)


BACK, HIDE_KEYBOARD = Move("back"), Move("hide_keyboard")


@dataclass(frozen=True)
class Part:
    """One goal."""

    text: str
    expect: str
    moves: tuple[Move, ...]

    @property
    def texts(self):
        return [move.text for move in self.moves if move.text is not None]


def part(text, expect, *moves):
    return Part(text, expect, moves)


@dataclass(frozen=True)
class Errand:
    text: str
    parts: tuple[Part, ...]
    judge: Callable = field(repr=False)


def errand(text, judge, *parts):
    return Errand(text, parts, judge)


DISPLAY = errand(
    "turn on dark theme and auto-rotate, and turn off adaptive brightness",
    lambda phone: [phone.settings[key] for key in ("dark_theme", "auto_rotate", "adaptive_brightness")]
    == [True, True, False],
    part("Open Settings, then Display", "Display settings", launch("Settings"), tap("Display")),
    part(
        "Turn on Dark theme and Auto-rotate screen, turn off Adaptive brightness", "Dark theme is on",
        tap("Dark theme"), tap("Auto-rotate screen"), tap("Adaptive brightness"),
    ),
)  # fmt: skip
RADIOS = errand(
    "turn on airplane mode and Bluetooth",
    lambda phone: phone.settings["airplane_mode"] and phone.settings["bluetooth"],
    part(
        "Open Settings, then Network & internet, and turn on Airplane mode", "Airplane mode is on",
        launch("Settings"), tap("Network & internet"), tap("Airplane mode"),
    ),
    part(
        "Go back, open Connected devices and turn on Bluetooth", "Bluetooth is on",
        BACK, tap("Connected devices"), tap("Bluetooth"),
    ),
)  # fmt: skip
TIMEOUT = errand(
    "make the screen time out after 10 minutes",
    lambda phone: phone.settings["screen_timeout"] == "10 minutes",
    part(
        "Open Settings, then Display, then Screen timeout", "A list of timeouts",
        launch("Settings"), tap("Display"), tap("Screen timeout"),
    ),
    part("Pick 10 minutes and go back", "After 10 minutes of inactivity", tap("10 minutes"), BACK),
)  # fmt: skip
ALARM = errand(
    "add an alarm for 7:30 on Mondays and Fridays",
    lambda phone: [alarm.days for alarm in phone.alarms if (alarm.hour, alarm.minute) == (7, 30)]
    == [{"Monday", "Friday"}],
    part("Open Clock and tap Add alarm", "The New alarm form", launch("Clock"), tap("Add alarm")),
    part("Type 7 into Hour and 30 into Minute", "Both are set", fill("Hour", "7"), fill("Minute", "30")),
    part("Tick Mon and Fri, then tap Save", "An alarm at 07:30", tap("Mon"), tap("Fri"), tap("Save")),
)  # fmt: skip
TIMER = errand(
    "start a timer for 25 minutes",
    lambda phone: phone.timer.seconds == 1500 and phone.timer.started is not None,
    part("Open Clock, then the Timer tab", "The timer's fields", launch("Clock"), tap("Timer")),
    part("Type 25 into Minutes and tap Start", "A running timer", fill("Minutes", "25"), tap("Start")),
)
CONTACT = errand(
    "add Mira Holm as a contact",
    lambda phone: [contact.name for contact in phone.contacts].count("Mira Holm") == 1,
    part("Open Contacts and tap Create contact", "An empty form", launch("Contacts"), tap("Create contact")),
    part(
        "Type Mira into First name and Holm into Last name, then tap Save", "Mira Holm's page",
        fill("First name", "Mira"), fill("Last name", "Holm"), tap("Save"),
    ),
)  # fmt: skip
MESSAGE = errand(
    "make Sam Taylor a favorite, and text Sam Taylor that I am running late",
    lambda phone: [(one.to, one.text) for one in phone.messages] == [("Sam Taylor", "Running late")]
    and [contact.name for contact in phone.contacts if contact.favorite] == ["Sam Taylor"],
    part(
        "Open Contacts, search for Sam and open Sam Taylor", "Sam Taylor's page",
        launch("Contacts"), fill("Search contacts", "Sam"), tap("Sam Taylor"),
    ),
    part("Turn on Favorite, then tap Message", "An empty chat", tap("Favorite"), tap("Message")),
    part("Type the message and tap Send", "It is sent", fill("Text message", "Running late"), tap("Send")),
)  # fmt: skip
NOTE = errand(
    "write a note called Errands that says Post the parcel",
    lambda phone: [note.body for note in phone.notes if note.title == "Errands"] == ["Post the parcel"],
    part("Open Notes and tap New note", "An empty note", launch("Notes"), tap("New note")),
    part(
        "Type the title and the note", "Both are filled in",
        fill("Title", "Errands"), fill("Note", "Post the parcel"),
    ),
    part("Hide the keyboard and tap Save", "Errands is listed", HIDE_KEYBOARD, tap("Save")),
)  # fmt: skip


@dataclass(frozen=True)
class Task:
    length: str
    errands: tuple[Errand, ...]
    surprise: bool = False
    """A pop-up opens as the first goal's last action lands."""

    @property
    def text(self):
        text = "; ".join(errand.text for errand in self.errands)
        return text[0].upper() + text[1:]

    @property
    def parts(self):
        return [part for errand in self.errands for part in errand.parts]

    def judge(self, phone):
        return all(errand.judge(phone) for errand in self.errands)


TASKS = (
    Task("short", (RADIOS,)),
    Task("short", (ALARM,)),
    Task("short", (CONTACT,)),
    Task("short", (NOTE,), surprise=True),
    Task("medium", (DISPLAY, ALARM)),
    Task("medium", (TIMER, MESSAGE)),
    Task("medium", (RADIOS, NOTE)),
    Task("medium", (TIMEOUT, MESSAGE), surprise=True),
    Task("long", (RADIOS, ALARM, MESSAGE)),
    Task("long", (DISPLAY, TIMER, CONTACT, NOTE)),
    Task("long", (TIMEOUT, ALARM, MESSAGE)),
    Task("long", (ALARM, NOTE, MESSAGE), surprise=True),
)
