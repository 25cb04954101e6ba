"""Gestures from a planner, under the guard and in replay. `tests/cases/gestures.yaml` has the user's own."""

from contextlib import closing

import pytest

from taploop.devices.browser import borrow
from taploop.errors import InputError
from taploop.flows import LazyModels, Suite, load_flow
from taploop.language.schema import read_typed
from taploop.settings import Settings
from taploop.wiring import Models
from tests.flows.rig import replay_text, ways, write
from tests.rig.runs import driven
from tests.rig.services import act, delegate, finish

ROWS = """<h1 id=m>Tasks</h1><ul style="padding:0"><script>const events = []
for (const t of %s) document.write(`<li style="padding:24px;touch-action:none" onpointerdown="from=event"
  onpointerup="lifted(event, '${t}')">${t}</li>`)
function lifted(e, row) {
  const over = document.elementFromPoint(e.clientX, e.clientY).textContent
  const way = e.clientX < from.clientX ? 'left' : 'right'
  events.push(m.textContent = over === row ? `${way} ${row}` : `${row} to ${over}`)
}
onkeydown = (e) => events.push(m.textContent = e.key)</script></ul>"""
USUAL = ["Milk", "Bread", "Trash", "Flight mode"]


@pytest.fixture
def page(shared_context, site):
    with closing(shared_context(False).new_page()) as page:
        page.goto(site.add(ROWS % USUAL))
        yield page


@pytest.mark.parametrize(
    ("task", "goal", "events"),
    [
        ("Delete Milk", "Swipe left on Milk", ["left Milk"]),
        ("Swipe Milk to the left", "Swipe left on Milk", ["left Milk"]),
        ("Delete Milk", "Swipe left on Bread", []),
        ("Tap Milk", "Swipe left on Milk", []),
        ("Tidy up", "Swipe right on Milk", []),
        ("Tidy up", "Drag Milk to Bread", ["Milk to Bread"]),
        ("Tidy up", "Drag Milk to Trash", []),
        ("Drag Milk to Trash", "Drag Milk to Trash", ["Milk to Trash"]),
        ("Delete Milk", "Drag Milk to Trash", ["Milk to Trash"]),
        ("Delete Milk", "Drag Bread to Trash", []),
        ("Tidy up", "Press Escape", ["Escape"]),
        ("Tidy up", "Press the Delete key", []),
        ("Press the Delete key", "Press the Delete key", ["Delete"]),
    ],
)
def test_a_planners_gesture_that_may_delete_needs_the_users_words(page, task, goal, events):
    with driven(page, [delegate(goal), finish()]) as (phone, _, _):
        result = phone.run(task)
    assert (page.evaluate("events"), result.status) == (events, "done" if events else "needs_approval")


def test_stepwise_can_swipe_drag_and_press_keys(page):
    replies = [
        lambda request: act("swipe", option=request.option("Milk"), text="right"),
        lambda request: act("drag", option=request.option("Bread"), drop=request.option("Flight mode")),
        act("key", text="esc"),
        finish(),
    ]
    with driven(page, replies, agent="stepwise", allow=["delete"]) as (phone, _, _):
        assert phone.run("Tidy up")
    assert page.evaluate("events") == ["right Milk", "Bread to Flight mode", "Escape"]


def test_gestures_replay_with_no_model_after_the_rows_have_moved(page, site, tmp_path):
    steps = (
        "- Swipe left on Airplane mode\n- {drag: Milk, to: Bread}\n- Drag Bread above Milk\n- press: Escape"
    )
    flow = load_flow(path := write(tmp_path, f"steps:\n{steps}"))
    for rows, frozen, how in ((USUAL, False, "recorded"), (USUAL[::-1], True, "replayed")):
        page.goto(site.add(ROWS % rows))
        with closing(Models(Settings.load(allow=["delete"]))) as models, closing(borrow(page)) as device:
            outcome = Suite([flow], LazyModels(models), frozen=frozen).play(flow, device)
        assert ways(outcome) == [how, "done"] * 2, outcome.reason
        assert page.evaluate("events") == ["left Flight mode", "Milk to Bread", "Bread to Milk", "Escape"]
    assert "{action: swipe, role: button, name: Flight mode, text: left" in replay_text(path)


@pytest.mark.parametrize(
    ("step", "mistake"),
    [
        ({"press": "Escpe"}, "is no key"),
        ({"press": "Control"}, "is no key"),
        ({"swipe": "Milk", "to": "Bread"}, "left or right or up or down"),
        ({"pinch": "Map"}, "needs `to`"),
        ({"set": "City", "to": {"text": "Oslo"}}, "a value"),
    ],
)
def test_a_mistake_in_a_typed_gesture_is_named(step, mistake):
    with pytest.raises(InputError, match=mistake):
        read_typed(step)
