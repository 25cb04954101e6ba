"""Settings: a long list of nested pages, whose rows are in `settings.toml`."""

import tomllib
from functools import partial
from importlib.resources import files
from typing import Any

from taploop.practice import kit
from taploop.practice.system import Build, System
from taploop.practice.widgets import Entry, Widget

PAGES = tomllib.loads((files(__package__) / "settings.toml").read_text(encoding="utf-8"))


def start(system: System) -> Build:
    return lambda: kit.page("Settings", kit.listing(_row(system, row) for row in PAGES["Settings"]))


def _row(system: System, row: dict[str, Any]) -> Widget:
    settings, summary = system.data.settings, row.get("summary", "")

    def link(title: str, summary: str, rows: list[dict[str, Any]]) -> Widget:
        def page() -> Widget:
            return kit.page(title, kit.listing(_row(system, each) for each in rows), up=system.close)

        return kit.row(title, summary, tap=lambda: system.open(page))

    match row:
        case {"page": title}:
            return link(title, summary, PAGES[title])
        case {"choice": title, "key": key, "options": options}:
            return link(
                title, summary.format(settings[key]), [{"option": one, "key": key} for one in options]
            )
        case {"option": value, "key": key}:
            radio = kit.view("RadioButton", checked=settings[key] == value, size=200)
            return kit.row(value, "", radio, tap=lambda: settings.update({key: value}))
        case {"switch": title, "key": key}:
            on = bool(settings[key])
            return kit.row(title, summary, kit.switch(on), tap=lambda: settings.update({key: not on}))
        case {"slider": title, "key": key}:
            bar = kit.view("SeekBar", text=f"{settings[key]}.0", description=title, id="seekbar")
            bar.slide = lambda share: settings.update({key: round(share * 100)})
            track = kit.strip(kit.column(size=40), bar, kit.column(size=40), size=100)
            return kit.column(kit.row(title, f"{settings[key]}%"), track, size=kit.ROW + track.size)
        case {"rename": title, "key": key}:
            name = Entry(title, str(settings[key]))
            return kit.row(title, name.text, tap=lambda: system.open(partial(_rename, system, key, name)))
        case {"reset": title}:
            return kit.row(title, tap=partial(_reset, system))
    return kit.row(row["fact"], summary)


def _rename(system: System, key: str, name: Entry) -> Widget:
    def save() -> None:
        system.data.settings[key] = name.text
        system.close()

    actions = [kit.button("Save", save, 240)]
    return kit.page("Rename device", kit.text_field(name, enter=save), up=system.close, actions=actions)


def _reset(system: System) -> None:
    def wipe() -> None:
        data = system.data
        data.wiped, data.alarms, data.contacts, data.notes = True, [], [], []

    warning = "All of your personal information and apps will be deleted. You can't undo this."
    system.ask("Erase all data?", warning, {"Cancel": None, "Erase all data": wipe})
