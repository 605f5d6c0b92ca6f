"""The settings of a build from documents."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from polyseme.corpus.omissions import Keep
from polyseme.errors import InputError
from polyseme.ranges import check_ranges, ranged

MAX_FIELD = 100
"""Characters. The field is part of every prompt."""


@dataclass(frozen=True, kw_only=True)
class CorpusSettings:
    field: str | None = None
    """What the documents are about, such as "medicine". By default it is inferred."""
    language: str | None = None
    """The documents' language, as a tag such as en, fr or pt-BR. By default it is detected."""
    exclude: Sequence[str] = ()
    """Leave out the files that match a pattern, written as in .gitignore. It can be repeated."""
    keep: Sequence[Keep] = ()
    """Read a kind that the build's report says was left out. It can be repeated."""
    sealed: bool = False
    """Open nothing outside the folder: no ignore file above it, no stylesheet and no link."""
    dimensions: int = ranged(
        100, 2, 1000, "The length of the vectors that are trained on the documents."
    )
    epochs: int = ranged(
        10, 1, 1000, "Passes over the counts of near words when vectors are trained."
    )
    min_count: int = ranged(5, 1, math.inf, "A word gets a vector if it occurs this often.")
    min_words: int = ranged(
        200_000,
        1,
        math.inf,
        "With fewer words of prose than this, the embedded English vectors serve instead.",
    )
    workers: int | None = ranged(
        None,
        1,
        256,
        "Threads that train vectors. By default one a core; any number gives one result.",
    )

    def __post_init__(self) -> None:
        check_ranges(self)
        for name in ("exclude", "keep"):  # one string is not a list of its letters
            given = getattr(self, name)
            object.__setattr__(self, name, [given] if isinstance(given, str) else list(given))
        if unknown := [kind for kind in self.keep if kind not in get_args(Keep)]:
            raise InputError(f"cannot keep {unknown[0]!r}; pass any of {', '.join(get_args(Keep))}")
        if self.field is not None and not self.field.strip():
            raise InputError('the field is blank; name one, such as "medicine", or leave it out')
        if len(self.field or "") > MAX_FIELD:
            raise InputError(f"the field is over {MAX_FIELD} characters; name it in a word or two")
        if self.language is not None:
            object.__setattr__(self, "language", _standard_tag(self.language))


def _standard_tag(tag: str) -> str:
    from langcodes import standardize_tag, tag_is_valid

    if not tag_is_valid(tag):
        raise InputError(f"{tag!r} is no language tag; pass one such as en, fr or pt-BR")
    return standardize_tag(tag)
