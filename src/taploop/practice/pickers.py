"""Android's time and date dialogs, with the trees and the touch handling of the framework's own."""

import calendar
import math
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from taploop.practice.controls import ITEM, WHEEL_ROW, Scroller, Wheel, spinner
from taploop.practice.kit import column, two_digits, view
from taploop.practice.system import Dialog, System
from taploop.practice.widgets import Entry, Point, Rect, Widget

HALVES = ("AM", "PM")
YEARS = range(1900, 2101)
DIAL_CENTRE, DIAL_RADIUS, SELECTOR_RADIUS = (470, 370), 280, 52
DIAL_NUMBER = "android.widget.RadialTimePickerView$RadialPickerTouchHelper"


class Picker:
    """A dialog that edits a copy of a moment, and saves it on OK."""

    def __init__(self, system: System, value: datetime, save: Callable[[datetime], object]) -> None:
        self.system, self.value, self._save = system, value, save
        self.content = self.start()
        system.focus(None)
        system.show(Dialog(system.package, self._build))

    def start(self) -> Callable[[], Widget]:
        raise NotImplementedError

    def confirm(self) -> None:
        self._close()
        self._save(self.value)

    def set_time(self, hour: int | None = None, minute: int | None = None, half: int | None = None) -> None:
        now = self.value
        hour = (now.hour if hour is None else hour) % 12 + 12 * (now.hour // 12 if half is None else half)
        self.value = now.replace(hour=hour, minute=now.minute if minute is None else minute)

    def add_months(self, months: int) -> None:
        self.value = _add_months(self.value, months)

    def set_year(self, year: int) -> None:
        self.add_months(12 * (year - self.value.year))

    def _close(self) -> None:
        self.system.focus(None)
        self.system.dialogs.pop()

    def _build(self) -> Widget:
        content = self.content()
        cancel = view("Button#button2", text="CANCEL", tap=self._close, size=220)
        ok = view("Button#button1", text="OK", tap=self.confirm, size=180)
        buttons = view("ScrollView#buttonPanel LinearLayout", cancel, ok, size=150, across=True, offset=-500)
        panel = view("FrameLayout#customPanel FrameLayout#custom", content)
        body = view("FrameLayout#content LinearLayout#parentPanel", panel, buttons, size=content.size + 150)
        return column(body)


class TimeDial(Picker):
    on_minutes = typing = refused = False

    def start(self) -> Callable[[], Widget]:
        self._fields = Entry("", reformat=two_digits), Entry("", reformat=two_digits)
        return self._picker

    def confirm(self) -> None:
        self.refused = self.typing and not self._take_text()
        if not self.refused:
            super().confirm()

    def _take_text(self) -> bool:
        hour, minute = (int(field.text or -1) for field in self._fields)
        self.set_time(hour if 1 <= hour <= 12 else None, minute if 0 <= minute < 60 else None)
        return 1 <= hour <= 12 and 0 <= minute < 60

    def _toggle(self) -> None:
        if self.typing:
            self._take_text()
        self.typing, self.refused = not self.typing, False
        self._fields[0].text, self._fields[1].text = str(_hour(self.value)), f"{self.value:%M}"
        self.system.focus(None)

    def _picker(self) -> Widget:
        parts = self._text_input() if self.typing else self._dial()
        words = f"Switch to {'clock' if self.typing else 'text input'} mode for the time input."
        toggle = view("ImageButton#toggle_mode", description=words, tap=self._toggle)
        toggle.place = Rect(30, 0, 156, ITEM)
        parts.append(column(toggle, size=ITEM))
        return view("TimePicker#timePicker LinearLayout", *parts, size=sum(part.size for part in parts))

    def _dial(self) -> list[Widget]:
        value, show = self.value, partial(setattr, self, "on_minutes")

        def half(n: int, name: str) -> Widget:
            checked, tap = value.hour // 12 == n, partial(self.set_time, half=n)
            return view(f"RadioButton#{name.lower()}_label", text=name, checked=checked, tap=tap)

        def number(n: int) -> Widget:
            angle, radius = math.radians(n * (6 if self.on_minutes else 30)), SELECTOR_RADIUS
            x, y = round(DIAL_RADIUS * math.sin(angle)), round(-DIAL_RADIUS * math.cos(angle))
            place = Rect.around(x, y, radius, radius).shift(*DIAL_CENTRE)
            selected = n == (value.minute if self.on_minutes else _hour(value))
            return view(DIAL_NUMBER, description=str(n), selected=selected, place=place)

        header = (
            view("TextView#hours", text=str(_hour(value)), tap=partial(show, False)),
            view("TextView#separator", text=":", size=60),
            view("TextView#minutes", text=f"{value:%M}", tap=partial(show, True)),
            view("RadioGroup#ampm_layout", *map(half, (0, 1), HALVES)),
        )
        numbers = sorted({*range(0, 60, 5), value.minute}) if self.on_minutes else range(1, 13)
        on = dict.fromkeys(("tap", "horizontal", "vertical"), self._touch)
        dial = view("View#radial_picker", *map(number, numbers), size=740, on=on)
        return [view("RelativeLayout#time_header", *header, size=250, across=True), dial]

    def _touch(self, _: Point, lift: Point) -> None:
        x, y = lift[0] - DIAL_CENTRE[0], lift[1] - DIAL_CENTRE[1]
        if math.hypot(x, y) < DIAL_RADIUS - SELECTOR_RADIUS:
            return
        degrees = round(math.degrees(math.atan2(x, -y))) % 360
        if self.on_minutes:
            # A multiple of five takes 14 degrees of the dial, and each other minute 4.
            fives, rest = divmod(degrees + 6, 30)
            self.set_time(minute=(5 * fives + max(0, (rest - 10) // 4)) % 60)
        else:
            self.set_time(hour=(degrees + 15) // 30)
        self.on_minutes = True

    def _text_input(self) -> list[Widget]:
        def field(name: str, entry: Entry, left: int) -> list[Widget]:
            box = view(f"EditText#input_{name}", entry=entry, place=Rect(left, 0, left + 140, ITEM))
            label = view(f"TextView#label_{name}", text=name, place=Rect(left, ITEM, left + 190, 190))
            return [box] if self.refused else [box, label]

        colon = view("TextView#input_separator", text=":", place=Rect(200, 0, 260, ITEM))
        parts = [*field("hour", self._fields[0], 60), colon, *field("minute", self._fields[1], 260)]
        if self.refused:
            error = view("TextView#label_error", text="Enter a valid time", place=Rect(60, ITEM, 600, 190))
            parts.append(error)
        now = HALVES[self.value.hour // 12]
        half = spinner(self.system, HALVES, now, lambda chosen: self.set_time(half=chosen == "PM"))
        half.id, half.place = "android:id/am_pm_spinner", Rect(660, 110, 880, 110 + ITEM)
        prompt = view("TextView#top_label", text="Type in time", size=110)
        block = view("RelativeLayout#input_block", *parts, place=Rect(0, 110, 600, 300))
        heading = view("TextView#input_header", text="Set time", size=220)
        return [heading, view("RelativeLayout#input_mode", prompt, block, half, size=320)]


class TimeWheels(Picker):
    def start(self) -> Callable[[], Widget]:
        def set_hour(new: int) -> None:
            self.set_time(new, half=(self.value.hour // 12) ^ ({_hour(self.value), new} == {11, 12}))

        def set_minute(new: int) -> None:
            self.value += timedelta(minutes=_carried(self.value.minute, new, 0, 59))

        def set_half(new: int) -> None:
            self.set_time(half=new)

        wheel = partial(Wheel, self.system)
        hour = wheel(lambda: range(1, 13), lambda: _hour(self.value), set_hour)
        minute = wheel(lambda: range(60), lambda: self.value.minute, set_minute, "{:02}".format)
        half = wheel(lambda: range(2), lambda: self.value.hour // 12, set_half, HALVES.__getitem__)

        def build() -> Widget:
            divider = view("TextView#divider", text=":", size=60)
            digits = view("LinearLayout", hour.build(), divider, minute.build(), size=500, across=True)
            return _wheels("TimePicker#timePicker LinearLayout#timePickerLayout", digits, half.build())

        return build

    def confirm(self) -> None:
        """Android's dialog reads the time before a wheel commits what was typed into it."""
        self._save(self.value)
        self._close()


class DateWheels(Picker):
    def start(self) -> Callable[[], Widget]:
        def days() -> range:
            return range(1, calendar.monthrange(self.value.year, self.value.month)[1] + 1)

        def set_day(new: int) -> None:
            self.value += timedelta(days=_carried(self.value.day, new, 1, days()[-1]))

        def set_month(new: int) -> None:
            self.add_months(_carried(self.value.month, new, 1, 12))

        wheel = partial(Wheel, self.system)
        wheels = (
            wheel(lambda: range(1, 13), lambda: self.value.month, set_month, calendar.month_abbr.__getitem__),
            wheel(days, lambda: self.value.day, set_day, "{:02}".format),
            wheel(lambda: YEARS, lambda: self.value.year, self.set_year),
        )
        path = "DatePicker#datePicker LinearLayout LinearLayout#pickers"
        return lambda: _wheels(path, *(one.build() for one in wheels))


class DateCalendar(Picker):
    years: Scroller | None = None

    def start(self) -> Callable[[], Widget]:
        self._month = self.value
        return self._picker

    def _picker(self) -> Widget:
        value, show = self.value, partial(setattr, self, "years")
        centred = Scroller(930, ITEM * (value.year - YEARS[0]) - (930 - ITEM) // 2)
        year = view("TextView#date_picker_header_year", text=str(value.year), tap=partial(show, centred))
        words = f"{value:%a, %b} {value.day}"
        day = view("TextView#date_picker_header_date", text=words, tap=partial(show, None))
        header = view("LinearLayout#date_picker_header LinearLayout", year, day, size=250)
        shown = self._years(self.years) if self.years else self._days()
        body = view("ScrollView ViewAnimator#animator", shown)
        return view("DatePicker#datePicker LinearLayout", header, body, size=1180)

    def _years(self, scroller: Scroller) -> Widget:
        def pick(year: int) -> None:
            self.set_year(year)
            self._month, self.years = self.value, None

        items = [view("TextView#text1", text=str(year), size=ITEM, tap=partial(pick, year)) for year in YEARS]
        return scroller.build("ListView#date_picker_year_picker", items)

    def _days(self) -> Widget:
        first, count = calendar.monthrange(self._month.year, self._month.month)

        def turn(months: int) -> None:
            self._month = _add_months(self._month, months)

        def cell(number: int) -> Widget:
            day, (week, weekday) = self._month.replace(day=number), divmod((first + 1) % 7 + number - 1, 7)
            chosen, tap = day == self.value, partial(setattr, self, "value", day)
            cell = view("View", text=str(number), description=f"{day:%d %B %Y}", selected=chosen, tap=tap)
            cell.place = Rect(64, 270, 180, 380).shift(116 * weekday, 110 * week)
            cell.flags = {"checked": chosen, "focusable": False}
            return cell

        def arrow(name: str, words: str, step: int, left: int) -> Widget:
            place = Rect(left, 28, left + 132, 160)
            return view(f"ImageButton#{name}", description=words, tap=partial(turn, step), place=place)

        month = view("View#month_view", *map(cell, range(1, count + 1)), flags={"focusable": True})
        pager = view("com.android.internal.widget.ViewPager#day_picker_view_pager", month)
        pager.flags = {"scrollable": True, "focusable": True}
        pager.on["horizontal"] = lambda a, b: turn(max(-1, min(1, round((a[0] - b[0]) / 940))))
        arrows = arrow("prev", "Previous month", -1, 44), arrow("next", "Next month", 1, 764)
        return view("ViewGroup#date_picker_day_picker", pager, *arrows)


def _wheels(path: str, *wheels: Widget) -> Widget:
    return view(path, *wheels, size=3 * WHEEL_ROW, across=True, offset=-140)


def _hour(value: datetime) -> int:
    return value.hour % 12 or 12


def _carried(old: int, new: int, first: int, last: int) -> int:
    """A wheel's change. Between its last value and its first it is one step, which moves the next unit."""
    return {(last, first): 1, (first, last): -1}.get((old, new), new - old)


def _add_months(value: datetime, months: int) -> datetime:
    year, month = divmod(value.year * 12 + value.month - 1 + months, 12)
    return value.replace(year, month + 1, min(value.day, calendar.monthrange(year, month + 1)[1]))
