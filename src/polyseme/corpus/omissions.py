"""The record of what a build left out of a corpus, and why."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, NamedTuple

Keep = Literal["ignored", "dependencies", "dotfiles", "links", "unknown", "hidden", "repeats"]
"""The kinds that are left out unless they are asked for."""

_MAX_NAMED = 100


class Cause(Enum):
    """Each has its wording, and the kind to keep or some other remedy."""

    EXCLUDED = "excluded", ""
    IGNORED = "ignored by git", "--keep ignored"
    DEPENDENCY = "of installed packages", "--keep dependencies"
    DOTFILE = "named with a dot", "--keep dotfiles"
    LINK = "linked from outside the corpus", "--keep links"
    UNKNOWN = "of unknown type", "--keep unknown"
    COPY = "copied from others", "--keep repeats"
    BINARY = "binary", ""
    EMPTY = "with no prose", "a scan needs OCR first"
    UNREADABLE = "unreadable", "check the permissions"
    ENCODING = "not UTF-8", "save as UTF-8"
    TOO_LARGE = "too large", "split, or save as text"
    BROKEN = "broken or locked", "save again, with no password"
    HIDDEN = "read without their hidden text", "--keep hidden"
    REPEATS = "read without the paragraphs that other pages had", "--keep repeats"

    def __init__(self, wording: str, remedy: str) -> None:
        self.wording, self.remedy = wording, remedy


_FAULTS = (Cause.EMPTY, Cause.UNREADABLE, Cause.ENCODING, Cause.TOO_LARGE, Cause.BROKEN)


class Omission(NamedTuple):
    name: str
    """A path within the corpus. A folder's ends in a slash."""
    cause: Cause
    files: int = 1


class SkipError(Exception):
    """A file is not read."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


@dataclass
class Report:
    read: int = 0
    """Files that gave some text."""
    omissions: list[Omission] = field(default_factory=list)

    def add(self, name: str, cause: Cause, files: int = 1) -> None:
        if files:
            self.omissions.append(Omission(name, cause, files))

    def lines(self) -> list[str]:
        """One for each cause. Files that could not be read are named, and of the rest a few."""
        lines = []
        for cause in Cause:
            if found := [omission for omission in self.omissions if omission.cause is cause]:
                most = _MAX_NAMED if cause in _FAULTS else 2
                names = [omission.name for omission in found[:most]] + ["..."] * (len(found) > most)
                count = sum(omission.files for omission in found)
                remedy = cause.remedy and f"; {cause.remedy}"
                lines.append(f"{count:,} {cause.wording} ({', '.join(names)}){remedy}")
        return lines
