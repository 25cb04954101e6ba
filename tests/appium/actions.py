"""W3C actions, checked and turned into strokes as each on-device server does it."""

import math
from dataclasses import dataclass

from tests.appium.wire import Refusal, Unmodelled

SPECIAL_KEYS = {"\ue003": "\b", "\ue004": "\t", "\ue006": "\r", "\ue007": "\n", "\ue00d": " "}
POINTER_ITEMS = ("pause", "pointerDown", "pointerMove", "pointerUp")
SLOP = 10
ANDROID_TICK = 5


@dataclass
class Stroke:
    """One finger from down to up. Times are milliseconds."""

    start: tuple
    down: float
    end: tuple | None = None
    up: float | None = None
    moved_at: float | None = None

    def move(self, point, now):
        if self.up is None:
            self.end = point
            if self.moved_at is None and math.dist(point, self.start) > SLOP:
                self.moved_at = now

    @property
    def held(self):
        """How long it rested before it moved or lifted."""
        return (self.up if self.moved_at is None else self.moved_at) - self.down


def overlap(strokes):
    return len(strokes) > 1 and strokes[1].down < strokes[0].up


def for_ios(sources, centre):
    """The strokes and the typed text. `centre` gives the middle of an element that is an origin."""
    strokes, text = [], ""
    _check_ids(sources, "unknown error")
    for source in sources:
        items = source.get("actions")
        _require(items is not None, "It is mandatory to have at least one item defined for each action")
        if items and source.get("type") == "key":
            text += _typed(items)
        elif items:
            _require(source.get("type") == "pointer", "Only actions of '(pointer, key)' types are supported")
            touch = source.get("parameters", {}).get("pointerType") == "touch"
            _require(touch, "Only pointer type 'touch' is supported")
            strokes += _ios_strokes(items, centre)
    return _finished(strokes), text


def _ios_strokes(items, centre):
    strokes, point, now = [], None, 0
    for index, item in enumerate(items):
        kind, duration = item.get("type"), item.get("duration", 0)
        _require(kind in POINTER_ITEMS, f"action item type '{kind}' is not supported")
        _require(duration >= 0, "Duration must be a valid positive number")
        if kind == "pointerMove":
            point = _target(item, point, centre, "unknown error")
            if strokes:
                strokes[-1].move(point, now)
            else:  # WebDriverAgent puts the finger down at the end of the first move.
                strokes.append(Stroke(point, now + duration, point))
        elif kind != "pause":
            _require(point, f"The '{kind}' action item must be preceded by pointerMove item")
            earlier = [each["type"] for each in items[:index]]
            if kind == "pointerUp":
                strokes[-1].up = now
            elif earlier[-1] != "pointerMove" or set(earlier[:-1]) - {"pause"}:
                strokes.append(Stroke(point, now, point))
        now += duration
    return strokes


def _typed(items):
    for item in items:
        kind = item.get("type")
        _require(kind in ("keyDown", "keyUp", "pause"), f"action item type '{kind}' is not supported")
        _require("duration" in item if kind == "pause" else item.get("value"), f"Incomplete '{kind}' item")
    downs, ups = ([item["value"][0] for item in items if item["type"] == way] for way in ("keyDown", "keyUp"))
    _require(sorted(downs) == sorted(ups), "Key Down action must have a closing Key Up successor")
    return "".join(SPECIAL_KEYS.get(key, "" if "\ue000" <= key <= "\ue05d" else key) for key in ups)


def for_android(sources, centre):
    error, strokes = "invalid argument", []
    _check_ids(sources, error)
    for source in sources:
        _require(source.get("actions"), f"'{source['id']}' action should contain at least one item", error)
        if source.get("type") != "pointer":
            raise Unmodelled(f"{source.get('type')} actions on Android")
        point, now, own = None, 0, []
        for item in source["actions"]:
            kind, duration = item.get("type"), item.get("duration", -1)
            _require(kind in POINTER_ITEMS, f"Unexpected action item type '{kind}'", error)
            if kind in ("pause", "pointerMove"):
                _require(duration >= 0, f"Missing or negative duration key for action item '{kind}'", error)
                if kind == "pointerMove":
                    point = _target(item, point, centre, error)
                    if own:
                        own[-1].move(point, now)
                now += math.ceil(duration / ANDROID_TICK) * ANDROID_TICK
                continue
            _require(point, f"'{kind}' should be preceded with an item having absolute coordinates", error)
            twice = f"You cannot perform two or more '{kind}' actions without a pause between them"
            if kind == "pointerDown":
                _require(not own or (own[-1].up is not None and own[-1].down != now), twice, error)
                own.append(Stroke(point, now, point))
            else:
                own[-1].up = now
        strokes += own
    return _finished(strokes)


def _target(item, point, centre, error):
    origin = item.get("origin", "viewport")
    if origin == "viewport":
        _require("x" in item and "y" in item, "Both 'x' and 'y' options should be set", error)
        point = (0, 0)
    elif origin == "pointer":
        _require(point, "There is no previous item, however origin is set to 'pointer'", error)
    else:
        point = centre(next(iter(origin.values())) if isinstance(origin, dict) else origin)
    return point[0] + item.get("x", 0), point[1] + item.get("y", 0)


def _finished(strokes):
    if any(stroke.up is None for stroke in strokes):
        raise Unmodelled("a finger that never lifts; on iOS, a pause between the first move and pointerDown")
    return sorted(strokes, key=lambda stroke: stroke.down)


def _check_ids(sources, error):
    ids = [source.get("id") for source in sources]
    _require(all(ids), "The mandatory action id field is missing or empty", error)
    _require(len(set(ids)) == len(ids), "Action id is not unique", error)


def _require(condition, message, error="unknown error"):
    if not condition:
        raise Refusal(error, message)
