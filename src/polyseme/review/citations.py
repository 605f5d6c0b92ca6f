"""Marking the senses whose cited passages the documents have reworded or lost."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace

from polyseme.entries import Definition, Usage
from polyseme.review.database import transaction
from polyseme.review.records import Outdated
from polyseme.review.store import Store

type Locate = Callable[[Usage], Usage | None]
"""A passage as and where the documents have it now, or None if they have nothing like it."""

_STANDING = """
SELECT id, draft, outdated FROM senses
WHERE draft IS NOT NULL AND (revision > 0 OR model IS NOT ?1 OR outdated IS NOT NULL)
"""
# The mark belongs to a revision, so the next decision clears it, and undoing that brings it back.
_MARK = """
UPDATE senses
SET draft = ?1, outdated = ?2, outdated_at = iif(?3, revision, outdated_at) WHERE id = ?4
"""


def mark_outdated(store: Store, locate: Locate) -> None:
    """Compare each citation with the documents. One that has only moved gets its new place."""
    with transaction(store.path) as database:
        rows = database.execute(_STANDING, (store.model,)).fetchall()
    marks = []
    for id, stored, marked in rows:  # which is slow, so holds no lock
        if not (draft := store.parse(Definition.from_dict, stored)):
            continue
        found = [(cited, locate(cited) if cited.file else cited) for cited in draft.usages]
        usages = tuple(now if now and now.text == cited.text else cited for cited, now in found)
        lost = tuple(Outdated(c, now) for c, now in found if not now or now.text != c.text)
        known = store.parse(Outdated.from_list, marked) or ()
        if (usages, lost) != (draft.usages, known):
            evidence = json.dumps(asdict(replace(draft, usages=usages)), ensure_ascii=False)
            outdated = json.dumps([asdict(each) for each in lost]) if lost else None
            is_news = [each.wordings for each in lost] != [each.wordings for each in known]
            marks.append((evidence, outdated, is_news, id))
    if marks:
        with transaction(store.path, write=True) as database:
            database.executemany(_MARK, marks)
