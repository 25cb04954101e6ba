"""Checks. Each is judged on the live screen, and waits up to its deadline to come true."""

from collections.abc import Callable, Iterable
from dataclasses import astuple

from taploop.agent.check import check
from taploop.agent.run import Events, Run
from taploop.agent.watch import Observation
from taploop.core.claims import Evidence, Judgement, evidence_holds, judge
from taploop.core.goals import Goal
from taploop.flows.exact import Fault, fault
from taploop.flows.flow import FlowStep
from taploop.flows.popups import way_out
from taploop.flows.recording import Entry, pinned
from taploop.flows.scene import Passed, Scene, StepFailed, unrecorded
from taploop.flows.seeking import after, sweeping, waiting
from taploop.flows.variables import Template, fill
from taploop.ledger.events import Checked, GoalSet, HandedBack
from taploop.screen.change import signature
from taploop.screen.view import View

GLANCE = 1.0
"""Seconds to wait for something to appear, before scrolling to look for it."""
Test = Callable[[View], Fault | None]
Sight = tuple[Observation, Fault | None]


def exactly(scene: Scene, step: FlowStep) -> Events[Passed]:
    seen, found = yield from _await(scene, step, lambda view: fault(step, view))
    yield Checked(str(step), seen.id, found is None, found.reason if found else "")
    if found:
        raise StepFailed(found.reason)
    return Passed("checked")


def in_words(scene: Scene, step: FlowStep, entry: Entry | None) -> Events[Passed]:
    """Code judges first, then the recorded evidence, and only then a model."""
    recorded = entry.evidence if entry else ()
    evidence = tuple(Evidence(*(fill(part, step.variables) for part in astuple(item))) for item in recorded)
    # Scrolling can bring a thing into view, but must not make an absence come true.
    findable = bool(evidence) and all(item.state != "absent" for item in evidence)

    def by_code(view: View) -> Judgement:
        verdict = judge(step.words, view)
        return (
            Judgement(True, evidence) if verdict.holds is None and evidence_holds(evidence, view) else verdict
        )

    def test(view: View) -> Fault | None:
        verdict = by_code(view)
        if verdict.holds or (verdict.holds is None and not evidence and not way_out(view)):
            return None
        unseen = verdict.holds is None or all(item.state == "absent" for item in verdict.evidence)
        return Fault(str(verdict), missing=findable and unseen)

    seen, _ = yield from _await(scene, step, test)
    verdict, asked = by_code(seen.view), False
    if verdict.holds is None:
        gone = f"the screen no longer shows that {Judgement(True, evidence)}"
        scene.call_models(gone if evidence else f"code cannot judge this, and {unrecorded(step)}")
        verdict, asked = (yield from _ask(scene, step, 0 if evidence else step.timeout)), True
    else:
        yield Checked(step.words, seen.id, verdict.holds, str(verdict))
    if verdict.holds is None:
        raise StepFailed(
            "The screen does not tell. Use the screen's own words, or an exact check such as `see`."
        )
    if not verdict.holds:
        raise StepFailed(
            f"It does not hold: {verdict}." if verdict.evidence else "The chooser judged it false."
        )
    if entry and not asked:
        return Passed("checked", entry)
    if not verdict.evidence:
        return Passed(
            "checked", note="It rests on nothing that code can find again, so it needs a model." * asked
        )
    return Passed("healed" if entry else "recorded" if asked else "checked", _entry(step, verdict))


def _ask(scene: Scene, step: FlowStep, timeout: float) -> Events[Judgement]:
    run, deadline = scene.run, after(timeout)
    verdict = yield from check(run, step.words)
    judged = {signature(run.watch.latest.view)}
    for seen in () if verdict.holds else waiting(run, deadline):
        if signature(seen.view) not in judged:
            judged.add(signature(seen.view))
            if (verdict := (yield from check(run, step.words))).holds:
                break
    return verdict


def _entry(step: FlowStep, verdict: Judgement) -> Entry:
    template = Template(step.template, step.variables)
    evidence = tuple(
        Evidence(template.label(e.text), e.state, template.label(e.value), template.label(e.row))
        for e in verdict.evidence
    )
    return pinned(Entry(check=step.template, evidence=evidence), template, evidence)


def _await(scene: Scene, step: FlowStep, test: Test) -> Events[Sight]:
    """The first screen that passes `test`, else the last one, with its fault."""
    run, deadline = scene.run, after(step.timeout)

    def first(looks: Iterable[Observation], unmarked: bool = False) -> Events[Sight]:
        for seen in looks:
            # A pop-up hides the page, and with it what `not_see` looks for.
            while (test(seen.view) or step.kind == "not_see") and not step.optional:
                if not (yield from scene.clear(unmarked)):
                    break
                seen = run.settle()
            if test(seen.view) is None:
                return seen, None
        seen = run.settle()
        return seen, test(seen.view)

    seen, found = yield from first([run.settle()])
    for until in min(deadline, after(GLANCE)), deadline:
        if found:
            seen, found = yield from first(waiting(run, until))
        if found and found.missing and not step.optional and _can_scroll(seen.view):
            seen, found = yield from _search(run, test)
    if found and found.missing:
        return (yield from first([seen], unmarked=True))
    return seen, found


def _search(run: Run, test: Test) -> Events[Sight]:
    record = run.history.begin(Goal("Scroll to find what is to be checked"))
    yield GoalSet(record.number, record.goal.text)
    in_view = (seen for seen in sweeping(run) if (found := test(seen.view)) is None or not found.missing)
    seen = next(in_view, None) or run.settle()
    record.ending = "done"
    yield HandedBack(record.number, "done")
    return seen, test(seen.view)


def _can_scroll(view: View) -> bool:
    return any(candidate.kind in ("scroll", "hide_keyboard") for candidate in view.candidates)
