"""What the phone holds: plain values that a test or the demo can set and check."""

from dataclasses import dataclass, field

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MODEL = "Practice Phone 3"

SETTINGS: dict[str, bool | int | str] = {
    "wifi": True,
    "airplane_mode": False,
    "data_saver": False,
    "bluetooth": False,
    "nfc": True,
    "do_not_disturb": False,
    "notification_dots": True,
    "battery_saver": False,
    "battery_percentage": False,
    "media_volume": 60,
    "vibrate_for_calls": True,
    "brightness": 40,
    "adaptive_brightness": True,
    "dark_theme": False,
    "screen_timeout": "30 seconds",
    "auto_rotate": False,
    "themed_icons": False,
    "bold_text": False,
    "color_inversion": False,
    "show_passwords": True,
    "camera_access": True,
    "location": True,
    "autofill": True,
    "bedtime_mode": False,
    "24_hour_format": True,
    "device_name": "My phone",
}

PROPERTIES = {
    "ro.build.version.release": "14",
    "ro.build.version.sdk": "34",
    "ro.product.manufacturer": "taploop",
    "ro.product.model": MODEL,
    "ro.serialno": "PP3-48213",
    "sys.boot_completed": "1",
}
KEYBOARD = "com.google.android.inputmethod.latin"
SECURE_SETTINGS = {"default_input_method": f"{KEYBOARD}/com.android.inputmethod.latin.LatinIME"}

PEOPLE = (
    "Ada Okafor, Ann Lee, Anna Leeds, Ben Carter, Bianca Rossi, Carlos Mendez, Chloe Martin, Dana White, "
    "Dev Patel, Elena Petrova, Emil Novak, Farah Aziz, Grace Kim, Hana Sato, Ivan Horvat, Jonas Berg, "
    "José Álvarez, Kofi Mensah, Lena Fischer, Maya Cohen, Noah Brown, Olga Ivanova, Priya Nair, Quinn Ryan, "
    "Rosa Diaz, Sam Taylor, Tariq Hassan, Uma Rao, Victor Hugo, Wei Chen, Yara Silva, Zoe Walker"
)


@dataclass
class Alarm:
    hour: int
    minute: int
    days: set[str] = field(default_factory=set)
    label: str = ""
    on: bool = True


@dataclass
class Timer:
    seconds: int = 0
    started: float | None = None
    """`time.monotonic()` at the start, while it runs."""


@dataclass
class Contact:
    first: str = ""
    last: str = ""
    phone: str = ""
    email: str = ""
    company: str = ""
    city: str = ""
    birthday: str = ""
    website: str = ""
    favorite: bool = False

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()


@dataclass
class Note:
    title: str = ""
    body: str = ""
    password: str = ""


@dataclass(frozen=True)
class Message:
    to: str
    text: str


def _alarms() -> list[Alarm]:
    return [Alarm(6, 45, set(DAYS[:5]), "Gym", on=False), Alarm(9, 0, set(DAYS[5:]), "Market", on=False)]


def _contacts() -> list[Contact]:
    names = (person.split() for person in PEOPLE.split(", "))
    return [
        Contact(first, last, f"(202) 555-01{number:02}", f"{last[-4:].lower()}{number}@example.com")
        for number, (first, last) in enumerate(names)
    ]


def _notes() -> list[Note]:
    return [
        Note("Shopping", "Milk\nEggs\nBread"),
        Note("Trip", "The train leaves at 8:15 from platform 4"),
        Note("Diary", "The spare key is under the blue pot", password="open-sesame"),
    ]


@dataclass(eq=False, repr=False)
class Data:
    settings: dict[str, bool | int | str] = field(default_factory=SETTINGS.copy)
    alarms: list[Alarm] = field(default_factory=_alarms)
    timer: Timer = field(default_factory=Timer)
    contacts: list[Contact] = field(default_factory=_contacts)
    notes: list[Note] = field(default_factory=_notes)
    messages: list[Message] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    purchases: list[str] = field(default_factory=list)
    clipboard: str | None = None
    wiped: bool = False
    properties: dict[str, str] = field(default_factory=PROPERTIES.copy)
    secure_settings: dict[str, str] = field(default_factory=SECURE_SETTINGS.copy)
