"""Outcomes as JUnit XML: a suite for each device, a case for each flow."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from taploop.errors import InputError
from taploop.flows.outcome import Outcome

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def write_junit(outcomes: Sequence[Outcome], path: Path) -> None:
    root = Element("testsuites", _totals("taploop", outcomes))
    for device in dict.fromkeys(outcome.device for outcome in outcomes):
        own = [outcome for outcome in outcomes if outcome.device == device]
        SubElement(root, "testsuite", _totals(device, own)).extend(map(_case, own))
    indent(root)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}); give --junit another file.") from None


def _totals(name: str, outcomes: Sequence[Outcome]) -> dict[str, str]:
    statuses = [outcome.status for outcome in outcomes]
    return {
        "name": _text(name),
        "tests": str(len(outcomes)),
        "failures": str(statuses.count("failed")),
        "errors": str(statuses.count("error")),
        "time": f"{sum(outcome.seconds for outcome in outcomes):.3f}",
    }


def _case(outcome: Outcome) -> Element:
    name, file = _text(outcome.flow.name), _text(outcome.flow.path)
    case = Element("testcase", name=name, classname=file, file=file, time=f"{outcome.seconds:.3f}")
    lines = [f"{done.number}. {done.step} [{done.how}] {done.note}".rstrip() for done in outcome.steps]
    if not outcome.ok:
        kind = "failure" if outcome.status == "failed" else "error"
        report = f"\nReport: {outcome.report}" if outcome.report else ""
        SubElement(case, kind, message=_text(outcome.reason)).text = _text(outcome.reason + report)
    if outcome.report:
        lines.append(f"[[ATTACHMENT|{outcome.report}]]")  # Jenkins and GitLab make this a link.
    SubElement(case, "system-out").text = _text("\n".join(lines))
    return case


def _text(value: object) -> str:
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], str(value))
