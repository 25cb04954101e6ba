"""Stretches of events to build ledgers from. Every choice is between Wi-Fi and Sound."""

from taploop.core.usage import ModelCall, Retry
from taploop.ledger import events as e

CONTROLS = (("button", "Wi-Fi", (0, 200, 1000, 400)), ("switch", "Sound", (0, 400, 1000, 600)))
SCREEN = e.Observed(1, "settings", (1000, 2000), "Wi-Fi\nSound", CONTROLS)
IDS = {"Tap Wi-Fi": "1", "Tap Sound": "2", "DONE": "DONE", "BLOCKED": "BLOCKED"}
PLANS = [e.Planning(1)]


def started(task="A task", command="run"):
    return [e.Started(task, command, "taploop", "practice", {}, "2030-01-02T03:04:05+00:00", 1), SCREEN]


def ended(status, error="", **more):
    return [e.Ended(status, "", None, 0, **{"seconds": 1.0} | more, error=error)]


def choice(label, p=0.9, met=None, observation=1):
    options = tuple((id, name, p if name == label else (1 - p) / 3) for name, id in IDS.items())
    acts = label.startswith("Tap")
    return [
        e.Chose(observation, "act" if acts else label.lower(), IDS[label] if acts else None, options, met)
    ]


def tap(label, step=1, p=0.9, changed=True, status="sent", observation=1):
    action = e.Action(IDS[label], "tap", label, (250, 300), bounds=CONTROLS[0][2])
    return [
        *choice(label, p, observation=observation),
        e.Sending(step, action, observation, observation + 1, 0.01),
        e.Sent(step, status, "", 0.02),
        e.Settled(step, observation, changed, "a list appeared" if changed else ""),
    ]


def goal(text, *moves, back="done", number=1):
    return [e.GoalSet(number, text), *(event for move in moves for event in move), e.HandedBack(number, back)]


def every_kind(text):
    """One event of each kind, with `text` wherever words can go."""
    action = e.Action("1", "drag", text, (1, 2), (3, 4), (0, 0, 9, 9), text)
    return [
        e.Started(text, text, text, text, {"planner": text}, text, 1),
        e.Observed(
            1, text, (1000, 2000), text, (("text", text, (0, 0, 9000, 50)), (text, text, (5, 5, 1, 1)))
        ),
        e.Captured(1, "", text),
        e.StepBegan(1, text, text),
        e.Planning(1, (1,)),
        e.Pinned(text, False),
        ModelCall("planner", text, 1.0, reply={text: text}),
        ModelCall("chooser", text, 1.0, error=text),
        Retry(text, text, 0.5),
        e.GoalSet(1, text, (text,), text, text),
        e.Chose(1, "act", "1", (("1", text, 0.6), ("2", text, None)), 0.1, 0.9, text),
        e.Refused(action, "guard", text),
        e.Approved(text, text),
        e.Sending(1, action, 1, 2, 0.0),
        e.Sent(1, "mismatch", text, 0.1),
        e.Settled(1, 1, True, text, text),
        e.HandedBack(1, "cycle", text),
        e.Checked(text, 1, True, text),
        e.StepEnded(1, "failed", text),
        e.Failed(1, ((0.1, "crash", text), (0.0, text, text)), text),
        e.Ended("blocked", text, {text: text}, 1, 2.0, time={text: 1.0}),
    ]


EVERY_KIND = [
    *every_kind("Wi-Fi"),
    *tap("Tap Sound"),
    *choice("DONE"),
    *choice("BLOCKED"),
    *started(command="do"),
    e.StepEnded(1, "checked"),
    e.Failed(0),
    *(e.HandedBack(1, why) for why in ("done", "blocked", "refused", "surprise")),
    *(e.Checked("It is on", 7, holds) for holds in (False, None)),
    *(event for status in ("done", "error", "out_of_budget") for event in ended(status)),
]
