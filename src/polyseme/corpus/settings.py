"""The settings of a build from documents."""

from dataclasses import dataclass

from polyseme.errors import InputError

MAX_DIMENSIONS = 1000


@dataclass(frozen=True, kw_only=True)
class CorpusSettings:
    field: str | None = None
    """What the documents are about, such as "medicine". By default it is inferred."""
    dimensions: int = 100
    """The length of the vectors that are trained on the documents."""
    epochs: int = 10
    """Passes over the documents when vectors are trained."""
    min_count: int = 5
    """A word gets a vector if it occurs this often."""
    min_words: int = 200_000
    """With fewer words of prose than this, the embedded English vectors serve instead."""
    workers: int | None = None
    """Threads that train vectors. By default one a core; only with 1 is a build repeatable."""

    def __post_init__(self) -> None:
        for name in ("epochs", "min_count", "min_words", "workers"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"{name} must be at least 1, not {value}")
        if not 2 <= self.dimensions <= MAX_DIMENSIONS:
            raise InputError(
                f"dimensions must be from 2 to {MAX_DIMENSIONS:,}, not {self.dimensions:,}"
            )
        if self.field is not None and not self.field.strip():
            raise InputError('the field is blank; name one, such as "medicine", or leave it out')
