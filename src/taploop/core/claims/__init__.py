"""Whether a screen shows a plain-language statement to be true, as far as code can be sure."""

from taploop.core.claims.evidence import Evidence, Judgement
from taploop.core.claims.judging import evidence_holds, judge
from taploop.core.claims.subjects import Similar
from taploop.core.claims.support import evidence_for
from taploop.core.claims.veto import contradicted

__all__ = ["Evidence", "Judgement", "Similar", "contradicted", "evidence_for", "evidence_holds", "judge"]
