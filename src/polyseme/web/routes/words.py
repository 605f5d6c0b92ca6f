"""Exploring: words, their definitions, and atoms."""

import io
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from starlette.concurrency import run_in_threadpool

from polyseme.define.large import FOOTPRINT
from polyseme.entries import Entry
from polyseme.export import write_entries
from polyseme.review.errors import SaveError
from polyseme.senses.queries import MAX_CONTEXT
from polyseme.web.pages import page, word_url
from polyseme.web.views import AtomView, WordView, atom_view, word_view
from polyseme.web.wordmap import layout_labels
from polyseme.web.workbench import Bench

api, pages = APIRouter(tags=["Words and atoms"]), APIRouter()

Context = Annotated[
    str | None,
    Query(description=f"A sentence of up to {MAX_CONTEXT:,} characters that uses the word."),
]
All = Annotated[bool, Query(description="Also give the doubtful definitions.")]
Best = Annotated[bool, Query(description="Write with the large model too, as `--best` does.")]


@api.get("/define/{word:path}", response_model=Entry)
async def define(
    request: Request,
    bench: Bench,
    word: str,
    context: Context = None,
    all: All = False,
    best: Best = False,
) -> Response:
    """A word's definitions: the line that `define --format jsonl` writes."""
    entry, line = await bench.define(request, word, context, all, best), io.BytesIO()
    write_entries([entry], line, "jsonl", field=bench.model.field, language=bench.model.language)
    return Response(line.getvalue(), media_type="application/json")


@api.get("/word/{word:path}")
def senses(bench: Bench, word: str, context: Context = None) -> WordView:
    """A word's senses, their shares of its vector, and the map of its near words."""
    query = bench.query(word, context)
    # A context leaves the query one sense, but the picture is of the whole vector.
    return word_view(bench.model, bench.query(word) if query.senses else query)


@api.get("/gates/{word:path}")
async def gates(request: Request, bench: Bench, word: str) -> list[dict[str, Any]]:
    """For each definition of an LSTM, what each input of the gate contributed to each token."""
    return [asdict(trace) for trace in await bench.gates(request, word)]


@api.get("/atom/{number}")
def atom(bench: Bench, number: int) -> AtomView:
    """An atom's nearest words, the words that use it, and the atoms most like it."""
    return atom_view(bench.model.space, number, bench.model.pipeline.filtered)


@pages.get("/search")
def search(q: str = "") -> Response:
    return RedirectResponse(word_url(q.strip()) if q.strip() else "/", 303)


@pages.get("/word/{word:path}")
async def word_page(
    request: Request,
    bench: Bench,
    word: str,
    q: str = "",
    context: str = "",
    all: bool = False,
    best: bool = False,
    wait: bool = False,
) -> Response:
    """The senses at once. The page then asks for itself with `wait`, to get the definitions."""
    if not (word := word or q):
        return RedirectResponse("/", 303)
    context = context.strip()
    entry = await bench.define(request, word, context, all, best) if wait else None
    traces = await bench.gates(request, word) if wait and bench.kind == "lstm" else []

    def render() -> Response:
        view, reviewed = senses(bench, word, context), None
        with suppress(SaveError):  # which the review's own pages report
            reviewed = bench.store.find(view.word)
        known = entry
        if known is None and bench.kind != "lstm":  # whose gates are never cached
            known = bench.pipelines[best].cached(bench.query(word, context), all)
        return page(
            request,
            "word",
            view=view,
            map=layout_labels(view.map),
            entry=known,
            gates={trace.sense and trace.sense.atom: trace for trace in traces},
            reviewed=reviewed,
            context=context,
            all=all,
            best=best,
            download=FOOTPRINT.download,
            max_context=MAX_CONTEXT,
        )

    return await run_in_threadpool(render)


@pages.get("/atom/{number}")
def atom_page(request: Request, bench: Bench, number: int) -> Response:
    return page(request, "atom", view=atom(bench, number))
