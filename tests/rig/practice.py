"""Using a practice phone as a person would, by the words on its screen."""

import re

from lxml import etree

FOCUSED = {"mask": 131072, "childOrSibling": [], "childOrSiblingSelector": [], "focused": True}


def dump(phone):
    return etree.fromstring(phone.rpc("dumpWindowHierarchy", [False, 50]).encode())


def nodes(phone, words):
    return dump(phone).xpath("//node[@text=$w or @content-desc=$w or @hint=$w]", w=words)


def bounds(node):
    return tuple(map(int, re.findall(r"-?\d+", node.get("bounds"))))


def tap(phone, *targets, hold=100):
    for words in targets:
        left, top, right, bottom = bounds(nodes(phone, words)[-1])
        phone.rpc("click", [(left + right) // 2, (top + bottom) // 2, hold])


def fill(phone, hint, text):
    tap(phone, hint)
    phone.rpc("setText", [FOCUSED, text])


def scroll_to(phone, words):
    height = phone.rpc("deviceInfo")["displayHeight"]
    for _ in range(40):
        if nodes(phone, words):
            return
        phone.rpc("swipe", [300, height * 3 // 5, 300, height * 2 // 5, 20])
    raise AssertionError(f"{words!r} is not in the list")
