"""Reviewing: the list, its words, the decisions and the exports."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, get_args

from fastapi import APIRouter, Body, Path, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from polyseme.export import Format, write_entries
from polyseme.review.decisions import MAX_TEXT
from polyseme.review.errors import ConflictError
from polyseme.review.records import (
    Action,
    Added,
    Change,
    Listed,
    Order,
    Progress,
    Reviewed,
    Scope,
    ordered,
    unfinished,
)
from polyseme.review.store import MAX_WORDS
from polyseme.web.lists import load_list
from polyseme.web.pages import page
from polyseme.web.workbench import Bench

api, pages = APIRouter(prefix="/review", tags=["Review"]), APIRouter(prefix="/review")

PAGE = 120  # words

Id = Annotated[int, Path(ge=0, lt=2**63)]
Offset = Annotated[int, Query(ge=0, description=f"The first of the {PAGE} words to list.")]
Ordering = Annotated[Order, Query(description="With confidence, the least sure come first.")]
Table = Annotated[bool, Query(description="The list is CSV or TSV, with a column named word.")]
_EXTENSIONS = {"text": "txt", "tbx2": "tbx"}
_TEXT_BODY = {"requestBody": {"content": {"text/plain": {"schema": {"type": "string"}}}}}


@dataclass(frozen=True)
class Overview:
    progress: Progress
    words: Sequence[Listed]
    first_outdated: int | None
    """The id of the first word whose cited passages have changed or gone."""
    drafting_all: bool
    trouble: str | None


@dataclass(frozen=True)
class Place:
    """A word, and where it stands in the list."""

    word: Reviewed
    number: int
    previous: int | None
    next: int | None
    next_unfinished: int | None
    progress: Progress
    trouble: str | None
    redrafting: bool
    """Whether it is being drafted again, from passages that were chosen."""
    redrafted: str | None
    """What came of that."""


@dataclass(frozen=True)
class Count:
    words: int


@dataclass(frozen=True)
class Wording:
    text: str
    pos: str | None = None


@dataclass(frozen=True)
class Decision:
    action: Action
    revision: Annotated[int, Field(ge=0)]
    text: str = ""
    pos: str | None = None


@api.get("")
def overview(bench: Bench, offset: Offset = 0, order: Ordering = "list") -> Overview:
    """The review's progress, and a page of its list."""
    words, drafter = ordered(bench.store.words(), order), bench.drafter
    bench.batcher.wake()
    shown = words[offset : offset + PAGE]
    outdated = next((word.id for word in words if word.outdated), None)
    return Overview(Progress.of(words), shown, outdated, drafter.everything, drafter.trouble)


@api.post("/words", openapi_extra=_TEXT_BODY)
async def load_words(request: Request, bench: Bench, table: Table = False) -> Added:
    """Add a list with a word on each line, or what `gaps --format jsonl` printed."""
    new = await run_in_threadpool(load_list, bench.store, await request.body(), table)
    bench.batcher.wake()
    return new


@api.post("/terms")
def load_terms(bench: Bench, limit: Annotated[int, Body(embed=True, le=MAX_WORDS)]) -> Count:
    """Add the terms that are most particular to the model's corpus."""
    new = bench.store.add_words(bench.model.terms(limit), restore=False)
    bench.batcher.wake()
    return Count(new)


@api.delete("/words")
def clear(bench: Bench) -> Count:
    """Take every word that has no decision off the list."""
    return Count(bench.store.remove())


@api.post("/drafting")
def draft_all(bench: Bench, everything: Annotated[bool, Body(embed=True)]) -> Overview:
    """Draft the whole list in the background or, as at first, only the next words."""
    bench.drafter.everything = everything
    return overview(bench)


@api.get("/export", response_class=Response, responses={200: {"description": "The file"}})
def export(bench: Bench, format: Format = "jsonl", scope: Scope = "reviewed") -> Response:
    """The reviewed senses, the undecided drafts, or both with each one's status."""
    if not (entries := bench.store.entries(scope)):
        raise ConflictError("there is nothing of that kind to export yet")
    file = io.BytesIO()
    write_entries(entries, file, format, field=bench.model.field, language=bench.model.language)
    name = f"glossary-{scope}.{_EXTENSIONS.get(format, format)}"
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(file.getvalue(), media_type="application/octet-stream", headers=headers)


@api.get("/words/{id}")
def listed_word(bench: Bench, id: Id, order: Ordering = "list") -> Place:
    """A word with its senses. The words from it on are then drafted in the background."""
    redrafting = id in bench.drafter.asked  # first, or its drafts could arrive unseen in between
    words, word = ordered(bench.store.words(), order), bench.store.word(id)
    bench.draft_from(id)
    at = next((place for place, other in enumerate(words) if other.id == id), 0)
    return Place(
        word,
        number=at + 1,
        previous=words[at - 1].id if at else None,
        next=words[at + 1].id if at + 1 < len(words) else None,
        next_unfinished=next((o.id for o in unfinished(words, id) if o.id != id), None),
        progress=Progress.of(words),
        trouble=bench.drafter.trouble,
        redrafting=redrafting,
        redrafted=None if redrafting else bench.drafter.outcomes.get(id),
    )


@api.delete("/words/{id}")
def remove_word(bench: Bench, id: Id) -> Count:
    """Take a word that has no decision off the list."""
    return Count(bench.store.remove(id))


@api.post("/words/{id}/restore")
def restore_word(bench: Bench, id: Id) -> Count:
    """Put a word that was taken off back in its place, with its drafts."""
    restored = bench.store.restore([id])
    bench.store.word(id)  # which says so if there is no such word
    return Count(restored)


@api.post("/words/{id}/senses")
def add_sense(bench: Bench, id: Id, wording: Wording) -> Change:
    """Add a sense in your own words."""
    return bench.store.add(id, wording.text, wording.pos)


@api.post("/senses/{id}")
def decide(bench: Bench, id: Id, decision: Decision) -> Change:
    """Decide on a sense. If it has changed since `revision`, the answer is 409."""
    return bench.store.decide(id, decision.revision, decision.action, decision.text, decision.pos)


@api.post("/changes/{id}/undo")
def undo(bench: Bench, id: Id) -> Change:
    """Take back a change. If its sense has changed again since, the answer is 409."""
    return bench.store.undo(id)


@pages.get("")
def overview_page(
    request: Request, bench: Bench, offset: Offset = 0, order: Ordering = "list"
) -> Response:
    view, formats = overview(bench, offset, order), get_args(Format)
    return page(
        request,
        "review",
        view=view,
        offset=offset,
        step=PAGE,
        formats=formats,
        order=order,
        query=_query(order),
    )


@pages.get("/next")
def next_page(bench: Bench, word: str | None = None, order: Ordering = "list") -> Response:
    """The page of a named word, or else of the first that needs work."""
    if word:
        found: Listed | None = bench.store.find(word)
    else:
        found = next(iter(unfinished(ordered(bench.store.words(), order))), None)
    address = f"/review/words/{found.id}" if found else "/review"
    return RedirectResponse(address + _query(order), 303)


@pages.get("/words/{id}")
def word_page(request: Request, bench: Bench, id: Id, order: Ordering = "list") -> Response:
    view = listed_word(bench, id, order)
    return page(request, "review-word", view=view, max_text=MAX_TEXT, query=_query(order))


def _query(order: Order) -> str:
    """What keeps an order from page to page."""
    return "" if order == "list" else f"?order={order}"
