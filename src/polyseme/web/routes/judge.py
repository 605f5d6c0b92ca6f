"""Judging: a study's sheets, row by row, and the scores at the end."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from polyseme.errors import InputError
from polyseme.evaluate.study.scores import Scores
from polyseme.evaluate.study.summary import score_tables
from polyseme.review.errors import MissingError
from polyseme.web.judging import MAX_TAG, Study, UnscoredError, scheme
from polyseme.web.pages import page, sheet_url
from polyseme.web.sheet import SheetRow
from polyseme.web.workbench import Bench

api, pages = APIRouter(prefix="/judge", tags=["Judging"]), APIRouter(prefix="/judge")

# Each part of speech and definition in `NOUN: a club | a flying mammal. VERB: strike.`
_REFERENCE = re.compile(r"(?:([A-Z]+): )?(.+?)(?: \| |\. (?=[A-Z]+: )|\.?$)")


@dataclass(frozen=True)
class Sheet:
    judge: str
    rows: int
    labelled: int
    problem: str | None = None
    """Why the sheet cannot be filled."""


@dataclass(frozen=True)
class RowView:
    row: SheetRow
    number: int
    previous: str | None
    next: str | None
    next_blank: str | None
    same_word: Sequence[SheetRow]
    tags: Sequence[str]
    """The senses that have been named under this word."""
    sheet: Sheet


@dataclass(frozen=True)
class Label:
    label: int
    revision: int
    sense: str = ""
    errors: tuple[str, ...] = ()


@api.get("")
def sheets(bench: Bench) -> list[Sheet]:
    """The people's sheets in the study, and how far each has come."""
    study = bench.study
    return [_sheet_or_problem(study, judge) for judge in study.judges] if study else []


@api.get("/{judge}")
def rows(bench: Bench, judge: str) -> list[SheetRow]:
    """A judge's rows. Nothing in them says which system wrote a definition."""
    return bench.judging().rows(judge)


@api.get("/{judge}/scores")
def scores(bench: Bench, judge: str) -> Scores:
    """The systems' scores by this judge. Until every row has a label, the answer is 409."""
    return bench.judging().scores(judge)


@api.get("/{judge}/rows/{id}")
def row(bench: Bench, judge: str, id: str) -> RowView:
    """One row, with the others of its word."""
    sheet = rows(bench, judge)
    ids = [other.id for other in sheet]
    if id not in ids:
        raise MissingError(f"the sheet of {judge} has no row {id!r}")
    at = ids.index(id)
    same = [other for other in sheet if other.word == sheet[at].word]
    return RowView(
        sheet[at],
        number=at + 1,
        previous=ids[at - 1] if at else None,
        next=ids[at + 1] if at + 1 < len(ids) else None,
        next_blank=next((r.id for r in sheet[at + 1 :] + sheet[:at] if r.label is None), None),
        same_word=same,
        tags=sorted({tag for other in same for tag in other.sense.split(", ") if tag}),
        sheet=_sheet(judge, sheet),
    )


@api.post("/{judge}/rows/{id}")
def label_row(bench: Bench, judge: str, id: str, given: Label) -> RowView:
    """Write a label into the sheet. If the row has changed since `revision`, the answer is 409."""
    bench.judging().label(judge, id, given.revision, given.label, given.sense, given.errors)
    return row(bench, judge, id)


@pages.get("")
def sheets_page(request: Request, bench: Bench) -> Response:
    return page(request, "judge", sheets=sheets(bench))


@pages.get("/{judge}")
def resume(bench: Bench, judge: str) -> Response:
    """The first blank row or, when there is none, the scores."""
    blank = next((row.id for row in rows(bench, judge) if row.label is None), None)
    return RedirectResponse(sheet_url(judge, blank), 303)


@pages.get("/{judge}/scores")
def scores_page(request: Request, bench: Bench, judge: str) -> Response:
    first = rows(bench, judge)[0].id
    try:
        result = scores(bench, judge)
    except UnscoredError as error:
        return page(request, "judge-done", judge=judge, first=first, reason=str(error))
    tables = score_tables(result)
    return page(request, "scores", judge=judge, scores=result, tables=tables, first=first)


@pages.get("/{judge}/rows/{id}")
def row_page(request: Request, bench: Bench, judge: str, id: str) -> Response:
    view = row(bench, judge, id)
    listed = _REFERENCE.findall(view.row.references)
    return page(
        request, "judge-row", view=view, references=listed, scheme=scheme(), max_tag=MAX_TAG
    )


def _sheet_or_problem(study: Study, judge: str) -> Sheet:
    try:
        return _sheet(judge, study.rows(judge))
    except InputError as error:
        return Sheet(judge, 0, 0, str(error))


def _sheet(judge: str, rows: Sequence[SheetRow]) -> Sheet:
    return Sheet(judge, len(rows), sum(row.label is not None for row in rows))
