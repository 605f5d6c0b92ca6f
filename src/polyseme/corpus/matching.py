"""Finding the forms of a term in text."""

import re
from dataclasses import dataclass
from functools import cached_property

_GAP = re.compile(r"(?<=[^\W_])[\s_‐‑-](?=[^\W_])")


@dataclass(frozen=True)
class Forms:
    """All the ways in which a term is written."""

    spellings: tuple[str, ...]
    """The usual one first, then variants, plurals and abbreviations."""
    exact: frozenset[str] = frozenset()
    """The spellings whose case matters."""
    longer: frozenset[str] = frozenset()
    """Longer terms that hold this one, in lower case."""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches any form. A space, a hyphen and an underscore between words are alike."""
        options = []
        for spelling in sorted(self.spellings, key=len, reverse=True):
            words = (re.sub("['’]", "['’]", re.escape(word)) for word in _GAP.split(spelling))
            option = "[ _‐‑-]".join(words)
            options.append(option if spelling in self.exact else f"(?i:{option})")
        # `C` is not in `C++` or `C#`.
        return re.compile(rf"(?<!\w)(?:{'|'.join(dict.fromkeys(options))})(?!\w|\+\+|#(?!\w))")
