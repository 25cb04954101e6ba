"""The keyless `check`. The embedder only says which control is meant; code compares states and numbers."""

from collections.abc import Sequence

from taploop.core.claims import judge
from taploop.models.local.embedder import Embedder
from taploop.screen.view import View

_SURE = {True: 0.99, False: 0.01}
_LIKELY = {True: 0.85, False: 0.15, None: 0.5}


def probability(statement: str, view: View, embedder: Embedder) -> float:
    """How likely the screen shows `statement` to be true; 0.5 if it does not tell."""

    def similar(phrase: str, names: Sequence[str]) -> list[float]:
        return [float(cosine) for cosine in embedder.embed(names) @ embedder.embed([phrase])[0]]

    holds = judge(statement, view).holds
    return _LIKELY[judge(statement, view, similar).holds] if holds is None else _SURE[holds]
