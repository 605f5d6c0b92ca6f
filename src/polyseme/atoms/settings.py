"""The settings of a build. The flags of `polyseme build` and the saved JSON come from here."""

import math
from dataclasses import dataclass

from polyseme.errors import InputError
from polyseme.ranges import MAX_SEED, check_ranges, ranged

MAX_ATOMS = 20_000  # their Gram matrix takes 400 MB


@dataclass(frozen=True, kw_only=True)
class BuildSettings:
    atoms: int | None = ranged(
        None,
        1,
        MAX_ATOMS,
        "How many atoms to learn. By default one for 12 words, and 4,000 at most.",
    )
    sparsity: int = ranged(5, 1, 50, "How many atoms make up a word.")
    limit: int | None = ranged(
        None, 1, math.inf, "Read only this many words, from the top of the file."
    )
    learn_words: int = ranged(
        100_000,
        1,
        math.inf,
        "Learn atoms on this many of the first words. The others are only coded.",
    )
    rounds: int = ranged(20, 1, 1000, "Rounds of k-SVD.")
    seed: int = ranged(0, 0, MAX_SEED, "The same seed gives the same atoms.")

    def __post_init__(self) -> None:
        check_ranges(self)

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
