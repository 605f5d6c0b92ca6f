"""A word's passages in the review: its concordance, and what is made from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Query, Request, Response

from polyseme.entries import Usage
from polyseme.errors import InputError, UnknownTermError
from polyseme.review.errors import ConflictError
from polyseme.review.records import Change
from polyseme.web.pages import page
from polyseme.web.routes.review import Id, Place, listed_word
from polyseme.web.workbench import Bench

api = APIRouter(prefix="/review/words/{id}", tags=["Review"])
pages = APIRouter(prefix="/review/words/{id}")

PAGE = 50  # passages
MAX_CHOSEN = 6
"""The model reads no more of them for one draft."""

Offset = Annotated[int, Query(ge=0, description=f"The first of the {PAGE} passages to list.")]


@dataclass(frozen=True)
class Passages:
    passages: Sequence[Usage]
    next_offset: int | None


@api.get("/passages")
def concordance(bench: Bench, id: Id, offset: Offset = 0) -> Passages:
    """Every passage with a word, the most defining first."""
    end = offset + PAGE
    try:
        found = bench.model.usages(bench.store.word(id).word, end + 1)
    except UnknownTermError:
        found = []
    return Passages(found[offset:end], end if len(found) > end else None)


@api.post("/drafts")
def draft_again(bench: Bench, id: Id, passages: Annotated[list[Usage], Body(embed=True)]) -> Place:
    """Have a word drafted from some of its passages, ahead of any other word."""
    if not 0 < len(passages) <= MAX_CHOSEN:
        raise InputError(f"choose 1 to {MAX_CHOSEN} passages to draft from")
    bench.drafter.redraft(bench.store.word(id), [_located(bench, each) for each in passages])
    return listed_word(bench, id)


@api.post("/quotations")
def take_passage(bench: Bench, id: Id, passage: Annotated[Usage, Body(embed=True)]) -> Change:
    """Add a passage as an accepted definition."""
    pos = next((item.pos for item in bench.store.word(id).items), None)
    return bench.store.quote(id, _located(bench, passage), pos)


@pages.get("/passages")
def concordance_page(request: Request, bench: Bench, id: Id, offset: Offset = 0) -> Response:
    view, word = concordance(bench, id, offset), bench.store.word(id)
    return page(request, "passages", view=view, word=word)


def _located(bench: Bench, passage: Usage) -> Usage:
    now = bench.model.documents().locate(passage)
    if now is None or now.text != passage.text:
        raise ConflictError("the documents no longer have this passage; open the passages again")
    return now
