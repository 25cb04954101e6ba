"""A plain subset of WebDriverAgent's locators."""

import re

from tests.appium.wire import Refusal, Unmodelled

LITERAL = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+|true|false|YES|NO"""
COMPARISON = re.compile(rf"\s*([\w.]+)\s*(==|!=|=|CONTAINS|BEGINSWITH|ENDSWITH)\s*({LITERAL})\s*(AND|OR|$)")
LINK = re.compile(r"(\*\*/)?(\*|XCUIElementType\w+)(?:\[`([^`]*)`\])?(?:\[(-?[1-9]\d*)\])?(?:/|$)")
OPERATORS = {
    "==": str.__eq__,
    "=": str.__eq__,
    "!=": str.__ne__,
    "CONTAINS": str.__contains__,
    "BEGINSWITH": str.startswith,
    "ENDSWITH": str.endswith,
}
TRUTHS = {"true": "1", "YES": "1", "false": "0", "NO": "0"}


def find(root, using, value):
    match using:
        case "class name":
            return [view for view in root.walk() if view.attributes["type"] == value]
        case "accessibility id" | "id" | "name":
            return [view for view in root.walk() if view.attributes["name"] == value]
        case "predicate string":
            return list(filter(_predicate(value), root.walk()))
        case "class chain":
            return _chain(root, value)
        case "xpath" | "link text" | "partial link text":
            raise Unmodelled(f"finding by {using}")
    raise Refusal("invalid argument", f"Invalid locator requested: {using}")


def _pieces(pattern, text):
    pieces = list(pattern.finditer(text))
    if not text or "".join(piece[0] for piece in pieces) != text:
        raise Unmodelled(f"the locator {text!r}")
    return [piece.groups() for piece in pieces]


def _predicate(text):
    """Comparisons joined by AND and OR, with no brackets."""
    alternatives = [[]]
    for name, operator, literal, joint in _pieces(COMPARISON, text):
        wanted = (
            re.sub(r"\\(.)", r"\1", literal[1:-1]) if literal[0] in "'\"" else TRUTHS.get(literal, literal)
        )
        alternatives[-1].append((name.removeprefix("rect."), OPERATORS[operator], wanted, name))
        if joint == "OR":
            alternatives.append([])

    def holds(view, key, operator, wanted, name):
        if key not in view.attributes or name in ("x", "y", "width", "height"):
            raise Unmodelled(f"{name!r} in a predicate")
        actual = view.attributes[key]
        if actual is None:
            return operator is str.__ne__
        return operator(str(int(actual) if isinstance(actual, bool) else actual), wanted)

    return lambda view: any(all(holds(view, *each) for each in both) for both in alternatives)


def _chain(root, text):
    found = [root]
    for deep, kind, predicate, position in _pieces(LINK, text):
        below = (view for each in found for view in (list(each.walk())[1:] if deep else each.children))
        found = [view for view in dict.fromkeys(below) if kind in ("*", view.attributes["type"])]
        if predicate:
            found = list(filter(_predicate(predicate), found))
        if position:
            number = int(position)
            found = [found[number - (number > 0)]] if abs(number) <= len(found) else []
    return found
