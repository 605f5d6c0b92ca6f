"""`--best` for words: both language models write, and the large one judges."""

from dataclasses import replace
from pathlib import Path

from polyseme.atoms.space import Space
from polyseme.define.backend import Definer
from polyseme.define.large import BASE, LARGE, load_large
from polyseme.define.lm import LanguageModelBackend
from polyseme.engine.kernels.threads import cores
from polyseme.select import rank

ADAPTER = Path(__file__).with_name("adapter")
VERIFIER = ADAPTER / "verifier"
ATTEMPTS = 15


class BestBackend(LanguageModelBackend):
    """Its `folder` has the small model's adapter."""

    kind = "best"
    ranker_weights = rank.POOLED_WEIGHTS

    @property
    def batch_size(self) -> int:
        return min(2 * cores(), 8)  # few, as their keys and values stay in memory

    def networks(self) -> list[str]:
        return [*super().networks(), BASE]

    def sources(self) -> list[Path | str]:
        return [self.folder, LARGE, ADAPTER]

    def load(self, space: Space) -> Definer:
        from polyseme.define.best.definer import PooledDefiner
        from polyseme.define.lm.definer import Effort
        from polyseme.engine.adapter import Adapter

        adapter = Adapter.load(ADAPTER)
        base = load_large()  # first, since it may be refused
        small = self.load_small(space)
        large = replace(
            small,
            generator=base.adapted(adapter),
            max_tokens=adapter.max_tokens,
            effort=Effort(ATTEMPTS, beams=1),
        )
        return PooledDefiner(small, large, base.adapted(Adapter.load(VERIFIER)))
