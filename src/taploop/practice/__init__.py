"""A simulated Android phone, for the demo and for tests. It uses nothing else in taploop."""

from taploop.practice.data import Alarm, Contact, Message, Note
from taploop.practice.inputs import Gesture
from taploop.practice.phone import PracticePhone
from taploop.practice.server import RpcError
from taploop.practice.simulation import EVENTS, FAULTS
from taploop.practice.system import INSTANT, Latency

__all__ = [
    "EVENTS",
    "FAULTS",
    "INSTANT",
    "Alarm",
    "Contact",
    "Gesture",
    "Latency",
    "Message",
    "Note",
    "PracticePhone",
    "RpcError",
]
