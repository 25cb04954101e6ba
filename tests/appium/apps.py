"""The invented iPhone's screens. Each is a function from the phone to the views of its window."""

from functools import partial

from tests.appium.views import BARS, KEYBOARD, MODAL, View

HOME, GROCERIES, ACCOUNT = "com.apple.springboard", "com.example.groceries", "com.example.account"
NAMES = {HOME: " ", GROCERIES: "Groceries", ACCOUNT: "Account"}
ITEMS = """Apples Bagels Bananas Basil Beans Bread Butter Carrots Celery Cereal Cheese Cherries Coffee Cream
Dates Eggs Flour Garlic Ginger Grapes Honey Jam Leeks Lemons Lentils Milk Noodles Oats Olives Onions Pasta
Pears Pepper Rice Salt Spinach Sugar Tea Walnuts Yogurt"""
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
RETURN_KEYS = {"search": "search", "name": "done", "email": "return", "password": "go", "notes": "return"}
TOP, TAB_BAR, ROW, WHEEL_ROW, KEYS_HEIGHT = 91, 83, 44, 32, 291


def text(words, x, y, width=200):
    return View("StaticText", (x, y, width, 21), words)


def button(words, rect, tap, **more):
    return View("Button", rect, words, tap=tap, **more)


def navigation_bar(phone, title, *buttons):
    views = [*buttons, text(title, phone.width / 2 - 45, 58, 90)]
    views.sort(key=lambda view: view.rect[0])
    return View("NavigationBar", (0, 47, phone.width, 44), "", views, title, layer=BARS)


def tab_bar(phone):
    top, half = phone.height - TAB_BAR, phone.width / 2
    tabs = [
        button(name, (half * n, top, half, 49), partial(phone.show, page), selected=phone.page.draw is page)
        for n, (name, page) in enumerate({"List": listing, "Options": options}.items())
    ]
    return View("TabBar", (0, top, phone.width, TAB_BAR), "Tab Bar", tabs, layer=BARS)


def home(phone):
    return [
        View("Icon", (27 + 91 * n, 70, 64, 86), NAMES[app], tap=partial(phone.activate, app))
        for n, app in enumerate((GROCERIES, ACCOUNT))
    ]


def listing(phone):
    page, width = phone.page, phone.width

    def scroll(stroke):
        furthest = max(0, TOP + ROW * len(phone.items) + TAB_BAR - phone.height)
        page.offset = min(furthest, max(0, page.offset + round(stroke.start[1] - stroke.end[1])))
        page.swiped = None

    def swipe(item, stroke):
        left, down = stroke.start[0] - stroke.end[0], stroke.end[1] - stroke.start[1]
        if abs(left) <= abs(down):
            return False
        page.swiped = item if left > 40 else None
        if left > width * 0.6:
            phone.items.remove(item)
        return True

    def tap(item):
        if page.swiped not in phone.items:
            phone.push(detail, item)
        page.swiped = None

    def cell(item, y):
        # A row that is off the screen has no view yet, and its label reports a place at the table's top.
        views = [text(item, 16, y + 11 if -ROW < y < phone.height else TOP + 11)]
        if page.swiped == item:
            views.append(button("Delete", (width - 74, y, 74, ROW), partial(phone.items.remove, item)))
        handlers = {"tap": partial(tap, item), "drag": partial(swipe, item)}
        return View("Cell", (0, y, width, ROW), "", views, entry=item, **handlers)

    cells = [cell(item, TOP + ROW * n - page.offset) for n, item in enumerate(phone.items)]
    bar = navigation_bar(phone, "Groceries", button("Sort", (width - 60, 47, 52, 44), phone.items.reverse))
    return [bar, View("Table", (0, 0, width, phone.height), "", cells, drag=scroll), tab_bar(phone)]


def detail(phone):
    item = phone.page.item

    def delete():
        phone.items.remove(item)
        phone.pop()

    sharing = {way: partial(phone.shared.append, (item, way)) for way in ("Copy", "Print")}
    taps = {
        "Photo": partial(phone.push, photo, item),
        "Share": partial(phone.present, "Sheet", f"Share {item}", sharing | {"Cancel": None}),
        "Delete": partial(phone.present, "Alert", f"Delete {item}?", {"Cancel": None, "Delete": delete}),
    }
    back = button("Groceries", (0, 47, 104, 44), phone.pop, identifier="BackButton")
    buttons = [button(name, (16, 150 + 50 * n, 120, 44), taps[name]) for n, name in enumerate(taps)]
    return [navigation_bar(phone, item, back), text(f"Aisle {len(item)}", 16, 110), *buttons]


def photo(phone):
    return [View("Image", (0, 120, phone.width, 260), f"Photo of {phone.page.item}")]


def options(phone):
    width, chosen = phone.width, phone.options

    def slide(position):
        chosen["volume"] = round(100 * min(1, max(0, position)))

    def drag_thumb(stroke):
        if abs(stroke.start[0] - (31 + (width - 62) * chosen["volume"] / 100)) <= 22:
            slide((stroke.end[0] - 31) / (width - 62))

    def turn(rows):
        chosen["day"] = DAYS[min(len(DAYS) - 1, max(0, DAYS.index(chosen["day"]) + round(rows)))]

    def pick(day):
        if day in DAYS:
            chosen["day"] = day

    switch = View("Switch", (width - 67, TOP + 6, 51, 31), "Reminders", value=str(int(chosen["reminders"])))
    switch.tap = lambda: chosen.update(reminders=not chosen["reminders"])
    cell = View("Cell", (0, TOP, width, ROW), "", [text("Reminders", 16, TOP + 11), switch])
    slider = View("Slider", (16, 180, width - 32, 31), "Volume", value=f"{chosen['volume']}%")
    slider.adjust, slider.drag = slide, drag_thumb
    wheel = View("PickerWheel", (16, 260, width - 32, 216), value=chosen["day"], adjust=pick)
    wheel.drag = lambda stroke: turn((stroke.start[1] - stroke.end[1]) / WHEEL_ROW)
    wheel.tap = lambda: turn((phone.touched[1] - wheel.centre[1]) / WHEEL_ROW)
    return [
        navigation_bar(phone, "Options"),
        View("Table", (0, TOP, width, ROW), "", [cell]),
        text("Volume", 16, 150),
        slider,
        text("Delivery day", 16, 230),
        View("Picker", wheel.rect, "", [wheel]),
        tab_bar(phone),
    ]


def form(phone):
    def entry(kind, key, y, label="", placeholder=None, height=34):
        typed = phone.fields[key]
        view = View(kind, (16, y, phone.width - 32, height), label, placeholder=placeholder, entry=key)
        view.value = "•" * len(typed) if kind == "SecureTextField" else typed
        view.tap = partial(phone.focus_on, key)
        return view

    views = [
        entry("SearchField", "search", 100, "Search", "Search"),
        entry("TextField", "name", 150, "Name", "Your name"),
        entry("TextField", "email", 200, placeholder="Email"),
        entry("SecureTextField", "password", 250, placeholder="Password"),
        entry("TextView", "notes", 300, "Notes", height=100),
        *([text(phone.message, 16, 420, 358)] if phone.message else []),
        button("Sign in", (16, 620, 120, 44), phone.sign_in, enabled=bool(phone.fields["email"])),
    ]
    background = View("Other", (0, 0, phone.width, phone.height), "", views)
    background.tap = partial(phone.focus_on, None)
    return [navigation_bar(phone, "Account"), background]


def keyboard(phone):
    height = min(KEYS_HEIGHT, phone.height // 2)
    top, step, row = phone.height - height, phone.width / 10, height // 5

    def key(kind, label, typed, column, line, columns=1, identifier=""):
        rect = (column * step, top + line * row, columns * step, row)
        return View(kind, rect, label, identifier=identifier, tap=partial(phone.type, typed))

    lines = enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    keys = [key("Key", c, c, n + line * 0.6, line) for line, letters in lines for n, c in enumerate(letters)]
    enter = RETURN_KEYS[phone.focus]
    keys += [key("Key", "delete", "\b", 8.5, 2, 1.5), key("Key", "space", " ", 2.5, 3, 5)]
    keys.append(key("Button", enter, "\n", 7.5, 3, 2.5, enter.title()))
    rect = (0, top, phone.width, height)
    return View("Keyboard", rect, "", [View("Other", rect, "", keys)], layer=KEYBOARD)


def modal(phone):
    kind, title, choices = phone.modal
    height = 60 + ROW * len(choices)
    y = (phone.height - height) // 2 if kind == "Alert" else phone.height - height - 34
    x, width = (phone.width // 2 - 135, 270) if kind == "Alert" else (8, phone.width - 16)
    buttons = [
        button(name, (x, y + 60 + ROW * n, width, ROW), partial(phone.choose, name))
        for n, name in enumerate(choices)
    ]
    box = View(kind, (x, y, width, height), title, [text(title, x + 16, y + 20), *buttons])
    outside = partial(phone.choose, "Cancel") if kind == "Sheet" else None
    return View("Other", (0, 0, phone.width, phone.height), "", [box], layer=MODAL, tap=outside)


FIRST_PAGES = {HOME: home, GROCERIES: listing, ACCOUNT: form}
