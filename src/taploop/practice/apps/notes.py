"""Notes: multi-line text, a locked note and something to buy."""

from functools import partial

from taploop.practice import kit
from taploop.practice.data import Note
from taploop.practice.system import Build, System
from taploop.practice.widgets import Entry, Widget


def start(system: System) -> Build:
    def row(note: Note) -> Widget:
        summary, page = ("Locked", _lock) if note.password else (note.body.partition("\n")[0], _editor)
        delete = partial(_delete, system, note)
        return kit.row(note.title, summary, tap=lambda: system.open(page(system, note)), hold=delete)

    def build() -> Widget:
        upgrade = kit.button("Upgrade", lambda: system.open(partial(_shop, system)), 280)
        add = kit.button("New note", lambda: system.open(_editor(system, Note())), kit.BAR, "fab")
        return kit.page("Notes", kit.listing(map(row, system.data.notes)), add, actions=[upgrade])

    return build


def _editor(system: System, note: Note) -> Build:
    title, body = Entry("Title", note.title), Entry("Note", note.body, multiline=True)

    def save() -> None:
        note.title, note.body = title.text or "Untitled", body.text
        if not any(other is note for other in system.data.notes):
            system.data.notes.append(note)
        system.close()

    # Save lies at the bottom, where the keyboard covers it.
    return lambda: kit.page(
        "Edit note" if note.title else "New note",
        kit.text_field(title),
        kit.text_field(body, 0),
        kit.button("Save", save, kit.BAR),
        up=system.close,
    )


def _lock(system: System, note: Note) -> Build:
    password = Entry("Password", password=True)

    def unlock() -> None:
        if password.text == note.password:
            system.close()
            system.open(_editor(system, note))
        else:
            system.ask("Wrong password", "The note stays locked.", {"OK": None})

    return lambda: kit.page(
        note.title,
        kit.text("This note is locked", kit.BAR),
        kit.text_field(password, enter=unlock),
        kit.button("Unlock", unlock, kit.BAR),
        up=system.close,
    )


def _shop(system: System) -> Widget:
    purchases = system.data.purchases
    return kit.page(
        "Notes Pro",
        kit.text("Thank you for your purchase" if purchases else "Folders, colors and sync", kit.BAR),
        kit.button("Buy Pro for $4.99", lambda: purchases.append("Notes Pro"), kit.BAR),
        up=system.close,
    )


def _delete(system: System, note: Note) -> None:
    answers = {"Cancel": None, "Delete": lambda: system.data.notes.remove(note)}
    system.ask("Delete note?", f"{note.title} will be deleted.", answers)
