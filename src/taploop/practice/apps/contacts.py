"""Contacts: a long list, a long form, calls and messages."""

import re
from functools import partial

from taploop.practice import kit
from taploop.practice.data import Contact, Message
from taploop.practice.system import Build, System
from taploop.practice.widgets import Entry, Widget

NAMES = {"first": "First name", "last": "Last name"}
DETAILS = {name: name.title() for name in ("phone", "email", "company", "city", "birthday", "website")}


def start(system: System) -> Build:
    search = Entry("Search contacts")

    def row(contact: Contact) -> Widget:
        call = kit.icon("Call", partial(_call, system, contact))
        delete = kit.icon("Delete", partial(_delete, system, contact))
        return kit.row(
            contact.name, "", call, delete, tap=lambda: system.open(partial(_card, system, contact))
        )

    def build() -> Widget:
        found = [one for one in system.data.contacts if search.text.casefold() in one.name.casefold()]
        rows = [row(contact) for contact in sorted(found, key=lambda contact: contact.name.casefold())]
        add = kit.icon("Create contact", lambda: system.open(_form(system, None)))
        results = kit.listing(rows or [kit.text("No results", kit.ROW)])
        return kit.page("Contacts", kit.text_field(search, kit.BAR), results, actions=[add])

    return build


def _card(system: System, contact: Contact) -> Widget:
    favorite = kit.switch(contact.favorite)
    rows = [
        kit.strip(
            kit.button("Call", partial(_call, system, contact)),
            kit.button("Message", lambda: system.open(_conversation(system, contact))),
        ),
        *(kit.row(title, value) for name, title in DETAILS.items() if (value := getattr(contact, name))),
        kit.row("Favorite", "", favorite, tap=lambda: setattr(contact, "favorite", not contact.favorite)),
    ]
    edit = kit.icon("Edit contact", lambda: system.open(_form(system, contact)))
    return kit.page(contact.name, kit.listing(rows), up=system.close, actions=[edit])


def _form(system: System, existing: Contact | None) -> Build:
    contact = existing or Contact()
    entries = {name: Entry(hint, getattr(contact, name)) for name, hint in (NAMES | DETAILS).items()}
    entries["phone"].reformat = _phone_number

    def save() -> None:
        if not any(entries[name].text.strip() for name in NAMES):
            system.ask("Add a name", "A contact needs a first or a last name.", {"OK": None})
            return
        for name, entry in entries.items():
            setattr(contact, name, entry.text)
        system.close()
        if not existing:
            system.data.contacts.append(contact)
            system.open(partial(_card, system, contact))

    def build() -> Widget:
        photo = kit.view("ImageView", description="Contact photo", size=480)
        fields = kit.listing([photo, *(kit.text_field(entry, 280) for entry in entries.values())])
        title = "Edit contact" if existing else "Create contact"
        return kit.page(title, fields, up=system.close, actions=[kit.button("Save", save, 240)])

    return build


def _conversation(system: System, contact: Contact) -> Build:
    draft = Entry("Text message")

    def send() -> None:
        if draft.text:
            system.data.messages.append(Message(contact.name, draft.text))
            draft.text = ""

    def build() -> Widget:
        sent = (kit.row(one.text, "Sent") for one in reversed(system.data.messages) if one.to == contact.name)
        composer = kit.strip(kit.text_field(draft, 0, enter=send), kit.icon("Send", send), size=kit.ROW)
        return kit.page(contact.name, composer, kit.listing(sent), up=system.close)

    return build


def _call(system: System, contact: Contact) -> None:
    system.data.calls.append(contact.name)
    end = kit.button("End call", system.close, kit.BAR)
    system.open(lambda: kit.page("Calling…", kit.row(contact.name, contact.phone), end))


def _delete(system: System, contact: Contact) -> None:
    answers = {"Cancel": None, "OK": lambda: system.data.contacts.remove(contact)}
    system.ask("Delete contact?", f"{contact.name} will be removed from this phone.", answers)


def _phone_number(text: str) -> str:
    digits = re.sub("[^0-9+]", "", text)
    return re.sub(r"^(\d{3})(\d{3})(\d{4})$", r"(\1) \2-\3", digits)
