"""Whether a statement about the screen is true: code judges first, the chooser where code cannot."""

from taploop.agent.run import Events, Run
from taploop.core.claims import Judgement, evidence_for, judge
from taploop.ledger.events import Checked

SURE = 0.7


def check(run: Run, statement: str) -> Events[Judgement]:
    seen = run.settle()
    judgement = judge(statement, seen.view)
    if judgement.holds is None:
        probability = run.consult("chooser", lambda: run.chooser.check(statement, seen.view, run.budget))
        if probability >= SURE:
            judgement = Judgement(True, evidence_for(statement, seen.view))
        elif probability <= 1 - SURE:
            judgement = Judgement(False, ())
    yield Checked(statement, seen.id, judgement.holds, "; ".join(map(str, judgement.evidence)))
    return judgement
