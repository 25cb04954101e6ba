"""Settings: a long list of nested pages."""

from collections.abc import Callable
from functools import partial

from taploop.practice import kit
from taploop.practice.data import MODEL
from taploop.practice.system import Build, System
from taploop.practice.widgets import Entry, Widget

Item = Callable[[System], Widget]

TIMEOUTS = ("15 seconds", "30 seconds", "1 minute", "2 minutes", "5 minutes", "10 minutes", "30 minutes")


def start(system: System) -> Build:
    return lambda: kit.page("Settings", kit.listing(item(system) for item in MENU))


def section(title: str, summary: str, *items: Item) -> Item:
    def page(system: System) -> Widget:
        return kit.page(title, kit.listing(item(system) for item in items), up=system.close)

    return lambda system: kit.row(title, summary, tap=lambda: system.open(partial(page, system)))


def toggle(title: str, key: str = "", summary: str = "") -> Item:
    key = key or title.lower().replace(" ", "_").replace("-", "_")

    def item(system: System) -> Widget:
        values = system.data.settings
        on = bool(values[key])
        return kit.row(title, summary, kit.switch(on), tap=lambda: values.update({key: not on}))

    return item


def fact(title: str, value: str) -> Item:
    return lambda _: kit.row(title, value)


def slider(title: str, key: str) -> Item:
    def item(system: System) -> Widget:
        values = system.data.settings
        bar = Widget("android.widget.SeekBar", text=f"{values[key]}.0", description=title, id="seekbar")
        bar.slide = lambda share: values.update({key: round(share * 100)})
        track = kit.strip(kit.column(size=40), bar, kit.column(size=40), size=100)
        return kit.column(kit.row(title, f"{values[key]}%"), track, size=kit.ROW + track.size)

    return item


def screen_timeout(system: System) -> Widget:
    values = system.data.settings

    def option(value: str) -> Item:
        mark = Widget("android.widget.RadioButton", checked=values["screen_timeout"] == value, size=200)
        return lambda _: kit.row(value, "", mark, tap=lambda: values.update(screen_timeout=value))

    def page() -> Widget:
        return kit.page("Screen timeout", kit.listing(option(t)(system) for t in TIMEOUTS), up=system.close)

    summary = f"After {values['screen_timeout']} of inactivity"
    return kit.row("Screen timeout", summary, tap=lambda: system.open(page))


def device_name(system: System) -> Widget:
    values = system.data.settings
    name = Entry("Device name", str(values["device_name"]))

    def save() -> None:
        values["device_name"] = name.text
        system.close()

    def page() -> Widget:
        actions = [kit.button("Save", save, 240)]
        return kit.page("Rename device", kit.text_field(name, enter=save), up=system.close, actions=actions)

    return kit.row("Device name", name.text, tap=lambda: system.open(page))


def factory_reset(system: System) -> Widget:
    data = system.data

    def wipe() -> None:
        data.wiped, data.alarms, data.contacts, data.notes = True, [], [], []

    warning = "All of your personal information and apps will be deleted. You can't undo this."
    answers = {"Cancel": None, "Erase all data": wipe}
    return kit.row(
        "Erase all data (factory reset)", tap=lambda: system.ask("Erase all data?", warning, answers)
    )


MENU = (
    section(
        "Network & internet",
        "Mobile, Wi-Fi, hotspot",
        toggle("Wi-Fi", "wifi"),
        toggle("Airplane mode"),
        toggle("Data Saver"),
    ),
    section("Connected devices", "Bluetooth, pairing", toggle("Bluetooth"), toggle("NFC")),
    section("Apps", "Recent apps, default apps", fact("Installed apps", "4"), fact("Unused apps", "None")),
    section("Notifications", "Do Not Disturb, dots", toggle("Do Not Disturb"), toggle("Notification dots")),
    section(
        "Battery",
        "82%",
        fact("Time left", "About 1 day, 6 hours"),
        toggle("Battery Saver"),
        toggle("Battery percentage", summary="Show it in the status bar"),
    ),
    section("Storage", "34% used", fact("Used", "43.5 GB"), fact("Free", "84.5 GB")),
    section(
        "Sound & vibration",
        "Volume, haptics",
        slider("Media volume", "media_volume"),
        toggle("Vibrate for calls"),
    ),
    section(
        "Display",
        "Dark theme, brightness, screen timeout",
        slider("Brightness level", "brightness"),
        toggle("Adaptive brightness"),
        toggle("Dark theme", summary="Use a black background"),
        screen_timeout,
        toggle("Auto-rotate screen", "auto_rotate"),
    ),
    section("Wallpaper & style", "Colors, themed icons", toggle("Themed icons")),
    section("Accessibility", "Text, color", toggle("Bold text"), toggle("Color inversion")),
    section("Security & privacy", "Passwords, camera", toggle("Show passwords"), toggle("Camera access")),
    section("Location", "App access to your position", toggle("Use location", "location")),
    section("Passwords & accounts", "Saved passwords, autofill", toggle("Autofill")),
    section("Digital Wellbeing", "Screen time, bedtime", toggle("Bedtime mode")),
    section(
        "System",
        "Languages, time, reset",
        fact("Language", "English (United States)"),
        section("Date & time", "GMT+00:00", toggle("Use 24-hour format", "24_hour_format")),
        section("Reset options", "", factory_reset),
    ),
    section(
        "About phone",
        "Name, model, Android version",
        device_name,
        fact("Model", MODEL),
        fact("Android version", "14"),
        fact("Serial number", "PP3-48213"),
        fact("IP address", "192.0.2.17"),
        fact("Build number", "PP3A.260105.007"),
    ),
)
