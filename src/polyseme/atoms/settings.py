"""The settings of a build. The flags of `polyseme build` and the saved JSON come from here."""

from dataclasses import dataclass

from polyseme.errors import InputError

MAX_ATOMS = 20_000  # their Gram matrix takes 1.6 GB
MAX_SPARSITY = 50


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
        for name in ("atoms", "sparsity", "limit", "learn_words", "rounds"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"{name} must be at least 1, not {value}")
        if self.seed < 0:
            raise InputError(f"seed must be at least 0, not {self.seed}")
        for name, most in (("atoms", MAX_ATOMS), ("sparsity", MAX_SPARSITY)):
            if (value := getattr(self, name) or 0) > most:
                raise InputError(f"{name} can be at most {most:,}, not {value:,}")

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
