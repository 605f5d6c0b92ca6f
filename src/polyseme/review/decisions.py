"""What a reviewer's action does to a sense."""

import unicodedata

from polyseme.entries import PARTS_OF_SPEECH
from polyseme.errors import InputError
from polyseme.review.changes import Outcome
from polyseme.review.records import Action, Item
from polyseme.text.words import tidy

MAX_TEXT = 2_000  # characters


def outcome_of(item: Item, action: Action, pos: str | None, text: str) -> Outcome:
    """The status, part of speech and text that an action leaves."""
    if action == "reject":
        return "rejected", item.pos, item.text
    if action == "reopen":
        if item.draft is None:
            raise InputError("a sense that was added has no draft to go back to; reject it instead")
        return "machine-written", item.draft.pos, item.draft.text
    wording = check_wording(pos, text) if action == "edit" else (item.pos, item.text)
    if item.draft is None:
        return "added", *wording
    return "accepted" if wording == (item.draft.pos, item.draft.text) else "edited", *wording


def check_wording(pos: str | None, text: str) -> tuple[str | None, str]:
    text = tidy(text)
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"write a definition of 1 to {MAX_TEXT:,} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError("the definition holds a control character; type it again as plain text")
    if pos and pos not in PARTS_OF_SPEECH:
        raise InputError(f"choose a part of speech from {', '.join(PARTS_OF_SPEECH)}, or none")
    return pos or None, text
