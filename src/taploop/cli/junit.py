"""Outcomes as JUnit XML: a suite for each device, a case for each flow."""

import re
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from taploop.errors import InputError
from taploop.outputs import Output, is_stream

if TYPE_CHECKING:
    from taploop.flows import Outcome

JUNIT = Output("JUnit file", rb"\s*(<\?xml[^>]*>\s*)?<testsuites?[\s/>]")
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def mark_unfinished(arguments: Sequence[str]) -> None:
    """Runs before the flags are checked, so that no failure leaves an earlier run's result in place."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--junit", type=Path, nargs="?")
    path = parser.parse_known_args(arguments)[0].junit
    if path and not is_stream(path) and not {"-h", "--help"} & {*arguments}:
        write_junit([], path, "The run did not finish; see its output.")


def write_junit(outcomes: Sequence["Outcome"], path: Path, problem: str = "") -> None:
    """A `problem` of the whole run is one more case, in error."""
    if path.suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"--junit takes the file to write, and {path} is a flow's name; put FILE.xml first.")
    cases = [(outcome.device, _case(outcome)) for outcome in outcomes]
    if problem:
        cases.append(("taploop", case := Element("testcase", name="run", classname="taploop", time="0")))
        SubElement(case, "error", message=_text(problem))
    root = Element("testsuites", _totals("taploop", [case for _, case in cases]))
    for device in dict(cases):
        own = [case for name, case in cases if name == device]
        SubElement(root, "testsuite", _totals(device, own)).extend(own)
    indent(root)
    JUNIT.write(path, tostring(root, encoding="utf-8", xml_declaration=True))


def _totals(name: str, cases: Sequence[Element]) -> dict[str, str]:
    tags = [child.tag for case in cases for child in case]
    return {
        "name": _text(name),
        "tests": str(len(cases)),
        "failures": str(tags.count("failure")),
        "errors": str(tags.count("error")),
        "time": f"{sum(float(case.attrib['time']) for case in cases):.3f}",
    }


def _case(outcome: "Outcome") -> Element:
    name, file = _text(outcome.flow.name), _text(outcome.flow.path)
    case = Element("testcase", name=name, classname=file, file=file, time=f"{outcome.seconds:.3f}")
    lines = [f"{done.number}. {done.step} [{done.how}] {done.note}".rstrip() for done in outcome.steps]
    for each in (*[outcome] * (not outcome.ok), *outcome.failed_tries):
        kind = "failure" if each.status == "failed" else "error"
        if each is not outcome:  # As Maven's Surefire writes a retry.
            kind = ("flaky" if outcome.ok else "rerun") + kind.title()
        report = f"\nReport: {each.report}" if each.report else ""
        SubElement(case, kind, message=_text(each.reason)).text = _text(each.reason + report)
        lines += [f"[[ATTACHMENT|{each.report}]]"] * bool(report)  # Jenkins and GitLab make this a link.
    SubElement(case, "system-out").text = _text("\n".join(lines))
    return case


def _text(value: object) -> str:
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], str(value))
