"""Clock: alarms and a timer."""

import math
import time
from functools import partial

from taploop.practice import kit
from taploop.practice.data import DAYS, Alarm
from taploop.practice.system import Build, System
from taploop.practice.widgets import Entry, Widget


def start(system: System) -> Build:
    minutes, seconds = Entry("Minutes", reformat=kit.two_digits), Entry("Seconds", reformat=kit.two_digits)
    tabs = {"Alarm": partial(_alarms, system), "Timer": partial(_timer, system, minutes, seconds)}
    current = "Alarm"

    def choose(name: str) -> None:
        nonlocal current
        current = name
        system.show_keyboard(False)

    def tab(name: str) -> Widget:
        tap = partial(choose, name)
        return kit.view("FrameLayout", description=name, selected=name == current, tap=tap)

    return lambda: kit.page("Clock", *tabs[current](), kit.strip(*map(tab, tabs)))


def _alarms(system: System) -> list[Widget]:
    def row(alarm: Alarm) -> Widget:
        days = ", ".join(day[:3] for day in DAYS if day in alarm.days) or "Once"
        switch = kit.switch(alarm.on, lambda: setattr(alarm, "on", not alarm.on))
        summary = f"{alarm.label}: {days}" if alarm.label else days
        return kit.row(_time(alarm), summary, switch, tap=lambda: system.open(_editor(system, alarm)))

    add = kit.button("Add alarm", lambda: system.open(_editor(system, None)), kit.BAR, "fab")
    return [kit.listing(map(row, sorted(system.data.alarms, key=_time))), add]


def _editor(system: System, alarm: Alarm | None) -> Build:
    hour = Entry("Hour", str(alarm.hour) if alarm else "", reformat=kit.two_digits)
    minute = Entry("Minute", f"{alarm.minute:02}" if alarm else "", reformat=kit.two_digits)
    label = Entry("Label", alarm.label if alarm else "")
    days = set(alarm.days if alarm else ())

    def leave(*replacement: Alarm) -> None:
        system.data.alarms[:] = [*(other for other in system.data.alarms if other is not alarm), *replacement]
        system.close()

    def save() -> None:
        if hour.text and int(hour.text) < 24 and int(minute.text or 0) < 60:
            leave(Alarm(int(hour.text), int(minute.text or 0), days, label.text))
        else:
            system.ask("Enter a valid time", "Hours run from 0 to 23, minutes from 0 to 59.", {"OK": None})

    def day(name: str) -> Widget:
        flip = partial(days.symmetric_difference_update, {name})
        return kit.view("CheckBox", text=name[:3], description=name, checked=name in days, tap=flip)

    def build() -> Widget:
        form = [
            kit.strip(kit.text_field(hour, 0), kit.text_field(minute, 0), size=kit.ROW),
            kit.text("Repeat", 100),
            kit.strip(*map(day, DAYS)),
            kit.text_field(label),
            *([kit.button("Delete alarm", leave, kit.BAR)] if alarm else []),
        ]
        title, actions = "Edit alarm" if alarm else "New alarm", [kit.button("Save", save, 240)]
        return kit.page(title, kit.listing(form), up=system.close, actions=actions)

    return build


def _timer(system: System, minutes: Entry, seconds: Entry) -> list[Widget]:
    timer = system.data.timer

    def begin() -> None:
        if total := int(minutes.text or 0) * 60 + int(seconds.text or 0):
            timer.seconds, timer.started = total, time.monotonic()
            system.show_keyboard(False)

    if timer.started is None:
        fields = kit.strip(kit.text_field(minutes, 0), kit.text_field(seconds, 0), size=kit.ROW)
        return [fields, kit.button("Start", begin, kit.BAR), kit.column()]
    left = max(0, math.ceil(timer.seconds - (time.monotonic() - timer.started)))
    return [
        kit.text("Timer for {} min {} sec".format(*divmod(timer.seconds, 60)), kit.BAR),
        kit.text("{}:{:02}".format(*divmod(left, 60)), kit.BAR, "countdown"),
        kit.button("Stop", lambda: setattr(timer, "started", None), kit.BAR),
        kit.column(),
    ]


def _time(alarm: Alarm) -> str:
    return f"{alarm.hour:02}:{alarm.minute:02}"
