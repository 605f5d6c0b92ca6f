"""A review from the workbench, read as a dictionary of what its reviewers kept."""

from pathlib import Path

from polyseme.entries import Gloss
from polyseme.errors import InputError
from polyseme.review.store import Store

_SQLITE = b"SQLite format 3\0"


def is_review(path: Path) -> bool:
    """Whether a file is an SQLite database, whatever its name."""
    try:
        if not path.is_file():  # to look into a pipe would empty it
            return False
        with path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    except OSError:  # which the reader of other files reports
        return False


def read_review(path: Path) -> list[Gloss]:
    """The accepted, edited and added definitions; never an undecided or a rejected draft."""
    glosses = [
        Gloss(entry.word or "", kept.text, kept.pos, tuple(usage.text for usage in kept.usages))
        for entry in Store(path).entries("reviewed")
        for kept in entry.definitions
    ]
    if not glosses:
        raise InputError(f"{path} has no accepted definition; review some in polyseme serve")
    return glosses
