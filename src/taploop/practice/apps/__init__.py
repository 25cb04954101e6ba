"""The apps. A page is a function that builds its widgets from the phone's data as it is now."""

from functools import partial

from taploop.practice import kit
from taploop.practice.apps import clock, contacts, notes, planner, settings
from taploop.practice.system import LAUNCHER, App, Build, System
from taploop.practice.widgets import Widget


def launcher(system: System) -> Build:
    def shortcut(package: str) -> Widget:
        name, tap = APPS[package].name, partial(system.launch, package)
        return kit.view("TextView", text=name, description=name, id="icon", tap=tap)

    def build() -> Widget:
        icons = [shortcut(package) for package in APPS if package != LAUNCHER]
        rows = (kit.strip(*row, size=280) for row in (icons[:4], [*icons[4:], kit.column(size=810)]))
        return kit.column(kit.text(f"{system.now():%A, %B %d}", 300, "date"), *rows)

    return build


APPS = {
    LAUNCHER: App("Home", ".NexusLauncherActivity", launcher),
    "com.google.android.deskclock": App("Clock", "com.android.deskclock.DeskClock", clock.start),
    "com.google.android.contacts": App("Contacts", "com.android.contacts.PeopleActivity", contacts.start),
    "com.example.notes": App("Notes", ".MainActivity", notes.start),
    "com.android.settings": App("Settings", ".Settings", settings.start),
    "com.example.planner": App("Planner", ".MainActivity", planner.start),
}
