import pytest

import taploop
from taploop.guard import Policy, classify, review
from taploop.language import encoder
from tests.rig.dumps import buttons, showing
from tests.rig.guarded import action, button, dialog, page, steps_of

PAYROLL = page(button("Run payroll"), button("Edit hours", 1200), title="Payroll for March")


def asked(view, name, *words, **policy):
    objection = review(action(view, name), view, (), Policy(steps_of(*words), **policy))
    return objection and objection.kind


def test_it_asks_about_wording_that_the_rules_do_not_know():
    assert classify(action(PAYROLL, "Run payroll"), PAYROLL) is None
    assert (asked(PAYROLL, "Run payroll"), asked(PAYROLL, "Edit hours")) == ("pay", None)


def test_the_controls_own_name_or_an_allowance_answers_it():
    assert asked(PAYROLL, "Run payroll", "Tap Run payroll") is None
    assert asked(PAYROLL, "Run payroll", allow=frozenset({"pay"})) is None


@pytest.mark.parametrize("opinion", ["none", "pay"])
def test_whatever_it_thinks_it_takes_no_question_away_and_adds_none_to_cancel(opinion, monkeypatch):
    monkeypatch.setattr(encoder, "risks", lambda *_: {kind: kind == opinion for kind in encoder.RISKS})
    view = dialog("Delete this note?", "Delete")
    assert (asked(view, "Delete"), asked(view, "Cancel")) == ("delete", None)


@pytest.mark.parametrize(
    ("step", "status"), [("do the payroll run", "needs_approval"), ({"tap": {"role": "button"}}, "done")]
)
def test_a_run_consults_it_about_a_models_pick_and_not_about_an_exact_step(step, status):
    with taploop.connect(showing(buttons("Run payroll")), chooser="local") as phone:
        assert phone.do(step).status == status
