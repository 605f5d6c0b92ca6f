"""The settings of a build. The flags of `polyseme build` and the saved JSON come from here."""

import math
from dataclasses import dataclass

from polyseme.errors import InputError
from polyseme.ranges import MAX_SEED, check_ranges

MAX_ATOMS = 20_000  # their Gram matrix takes 1.6 GB
MAX_SPARSITY = 50
MAX_ROUNDS = 1000


@dataclass(frozen=True, kw_only=True)
class BuildSettings:
    atoms: int | None = None
    """How many atoms to learn. By default one for 12 words, and 4,000 at most."""
    sparsity: int = 5
    """How many atoms make up a word."""
    limit: int | None = None
    """Read only this many words, from the top of the file."""
    learn_words: int = 100_000
    """Learn atoms on this many of the first words. The others are only coded."""
    rounds: int = 20
    """Rounds of k-SVD."""
    seed: int = 0
    """The same seed gives the same atoms."""

    def __post_init__(self) -> None:
        check_ranges(
            self,
            atoms=(1, MAX_ATOMS),
            sparsity=(1, MAX_SPARSITY),
            limit=(1, math.inf),
            learn_words=(1, math.inf),
            rounds=(1, MAX_ROUNDS),
            seed=(0, MAX_SEED),
        )

    def atom_count(self, words: int) -> int:
        """The number of atoms to learn from this many words."""
        if self.atoms is None:
            return min(4000, max(words // 12, min(words, 2 * self.sparsity)))
        if self.atoms > words:
            raise InputError(
                f"{self.atoms:,} atoms cannot be learned from {words:,} words; "
                "ask for fewer, or leave the number out"
            )
        return self.atoms
