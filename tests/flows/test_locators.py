"""Finding a recorded control again, and telling an offer from a message."""

from dataclasses import replace

import pytest

from taploop.agent.popups import popup_in
from taploop.core.goals import Goal
from taploop.flows.locators import describe, find
from taploop.flows.variables import Template
from taploop.practice import INSTANT, PracticePhone
from taploop.screen.parse import parse_xml
from taploop.screen.see import see


def test_each_control_of_a_real_screen_is_found_again_and_no_other_in_its_place(shared):
    taps = found = 0
    for dump in sorted((shared / "screens").rglob("*.xml"))[::12]:
        view = see(parse_xml(dump.read_bytes()))
        for tap in [c for c in view.candidates if c.kind == "tap"][:30]:
            move = describe(tap, view, Goal(tap.label), Template("", {}))
            assert find(move, view) in (tap, None)
            taps, found = taps + 1, found + (find(move, view) == tap)
            without = replace(view, candidates=tuple(c for c in view.candidates if c is not tap))
            assert find(move, without) is None, (dump.name, move)
    assert found > 0.99 * taps > 300


@pytest.mark.parametrize(
    ("title", "buttons", "taken"),
    [
        ("Turn on sync?", ("Turn on", "No thanks"), "No thanks"),
        ("What's new", ("OK",), "OK"),
        ("We use cookies", ("Accept all", "Reject all"), "Reject all"),
        ("Special offer", ("Buy", "Close"), "Close"),
        ("We use cookies", ("Accept all", "Settings"), None),
        ("We use cookies", ("Accept",), "Accept"),
        ("Our terms have changed", ("Accept",), None),
        ("Update available", ("Cancel", "OK"), None),
        ("Your card was charged twice", ("Close",), None),
        ("Sync failed", ("Retry", "Not now"), None),
        ("No internet connection. Your changes were not saved.", ("Got it",), None),
        ("Your booking was cancelled", ("Got it",), None),
        ("Update error", ("OK",), None),
        ("Delete 9 photos?", ("Delete", "Not now"), None),
    ],
)
def test_only_an_offer_or_a_notice_is_declined(title, buttons, taken):
    phone = PracticePhone(latency=INSTANT)
    phone.system.ask(title, "", dict.fromkeys(buttons))
    popup = popup_in(see(parse_xml(phone.rpc("dumpWindowHierarchy", [False, 50]))))
    assert (popup and popup.button.control.name) == taken
