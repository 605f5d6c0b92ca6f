"""The table of terms: sorting and filtering it, and keeping, dropping, merging and respelling."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Body, Depends, Query, Request, Response
from pydantic import BeforeValidator

from polyseme.review.terms import Mark
from polyseme.web.glossary.writer import writer_of
from polyseme.web.pages import page
from polyseme.web.terms import PAGE, Filter, Marked, Page, Sort
from polyseme.web.workbench import Bench

api, pages = APIRouter(prefix="/terms", tags=["Terms"]), APIRouter(prefix="/terms")

Bound = Annotated[int | None, BeforeValidator(lambda given: given or None)]  # a form's may be blank


@dataclass(frozen=True)
class Wanted:
    q: Annotated[str, Query(description="Some text in any spelling of a term.")] = ""
    mark: Mark | Literal["any"] = "any"
    least: Annotated[Bound, Query(description="The lowest count.")] = None
    most: Annotated[Bound, Query(description="The highest count.")] = None
    sort: Sort = "rank"
    reverse: bool = False
    offset: Annotated[int, Query(ge=0, description=f"The first of {PAGE} terms to list.")] = 0

    @property
    def filter(self) -> Filter:
        return Filter(self.q, self.mark, self.least or 0, self.most)

    def link(self, **changes: object) -> str:
        """The address of this page with some other values, from its first term unless told."""
        values, usual = asdict(self) | {"offset": 0} | changes, asdict(Wanted())
        return "/terms?" + urlencode({k: v for k, v in values.items() if v != usual[k]})


@dataclass(frozen=True)
class Marking:
    mark: Mark
    terms: list[str] | Filter
    """Some headwords, or every term that a filter lets through."""


@dataclass(frozen=True)
class Merger:
    terms: list[str]
    headword: str


@dataclass(frozen=True)
class Headwords:
    terms: list[str]


@api.get("")
def term_table(bench: Bench, wanted: Annotated[Wanted, Depends()]) -> Page:
    """A page of the documents' terms, and of the review's other words."""
    return bench.term_table().page(wanted.filter, wanted.sort, wanted.reverse, wanted.offset)


@api.post("/marks")
def mark_terms(bench: Bench, marking: Marking) -> Marked:
    """Keep terms, which puts them on the review's list, or drop them, or do neither."""
    marked = bench.term_table().mark(marking.terms, marking.mark)
    if marking.mark == "kept":
        bench.batcher.wake()
    return marked


@api.post("/merge")
def merge_terms(bench: Bench, merger: Merger) -> Headwords:
    """Make some terms one, with all their passages and decisions. With one term, respell it."""
    return Headwords([bench.term_table().merge(merger.terms, merger.headword)])


@api.post("/separate")
def separate_term(bench: Bench, term: Annotated[str, Body(embed=True)]) -> Headwords:
    """Undo a merge or a respelling. The senses stay with the first of the terms."""
    return Headwords(bench.term_table().separate(term))


@pages.get("")
def terms_page(request: Request, bench: Bench, wanted: Annotated[Wanted, Depends()]) -> Response:
    view = term_table(bench, wanted)
    if wanted.offset and not view.rows:  # the last page has been emptied
        wanted = replace(wanted, offset=max(view.matching - 1, 0) // PAGE * PAGE)
        view = term_table(bench, wanted)
    writer = writer_of(bench.model.choice) if bench.kind == "passages" else None
    return page(request, "terms", view=view, wanted=wanted, step=PAGE, writer=writer)
