"""Finding the forms of a term in text."""

import re
from dataclasses import dataclass
from functools import cached_property

_GAP = re.compile(r"(?<=[^\W_])[\s_‐‑-](?=[^\W_])")
_GLUED_BEFORE, _GLUED_AFTER = re.compile(r"[-./$%@<=]"), re.compile(r"[-./]\w|[=>/]|['’]s\b")
_CODE = re.compile(r"_|[a-z][A-Z]")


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
        options, initials = [], ""
        for spelling in sorted(filter(None, self.spellings), key=len, reverse=True):
            first, words = spelling[0], _GAP.split(spelling)
            words[0] = words[0][1:]
            escaped = (re.sub("['’]", "['’]", re.escape(word)) for word in words)
            rest = """["”]?[ _‐‑-]""".join(escaped)  # as in: a "tree" object
            option = f"(?<={re.escape(first)}){rest}"
            options.append(option if spelling in self.exact else f"(?i:{option})")
            initials += re.escape(first + first.swapcase())
        # Opening with a set of characters makes a search many times faster. `C` is not in `C++`.
        body = "|".join(dict.fromkeys(options))
        return re.compile(rf"[{initials}](?<!\w.)(?:{body})(?!\w|\+\+|#(?!\w))")

    def stands_free(self, match: re.Match[str]) -> bool:
        """Whether a match is more than a part of a compound, a path, an option or an identifier."""
        text, (start, end) = match.string, match.span()
        glued = _GLUED_BEFORE.match(text[start - 1 : start]) or _GLUED_AFTER.match(text, end)
        return not glued and (not _CODE.search(match[0]) or bool(_CODE.search(self.spellings[0])))
