"""Starting a glossary: uploading its documents, following their build, and opening it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request, Response

from polyseme.corpus.omissions import Cause, Omission
from polyseme.review.errors import MissingError
from polyseme.web.glossary import upload
from polyseme.web.glossary.build import Step
from polyseme.web.glossary.project import Project
from polyseme.web.glossary.upload import Offer
from polyseme.web.glossary.writer import Writer, writer_of
from polyseme.web.pages import page
from polyseme.web.workbench import Bench

api, pages = APIRouter(prefix="/glossary", tags=["Documents"]), APIRouter(prefix="/glossary")

_MAX_NAMED = 200
_FILE_BODY = {"requestBody": {"content": {"*/*": {"schema": {"type": "string"}}}}}
_ALONE = "to have one read, drop it by itself"
_REMEDIES = dict.fromkeys(Cause, "") | {Cause.IGNORED: _ALONE, Cause.DEPENDENCY: _ALONE}
"""In place of the remedies that name an option."""


@dataclass(frozen=True)
class LeftOut:
    cause: str
    remedy: str
    files: int
    names: list[str]
    """The first files and folders. A folder's name ends in a slash."""
    more: int


@dataclass(frozen=True)
class Status:
    documents: dict[str, int]
    """Each file or folder that was dropped, with the number of its files that are kept."""
    step: Step | None
    """Where the build is, if one is running."""
    builds: int
    stale: bool
    """Whether the documents have changed since the last build that finished."""
    open: bool
    problem: str | None
    read: int
    left_out: list[LeftOut]
    writer: Writer


@dataclass(frozen=True)
class Begun:
    id: str
    wanted: list[int]
    """The files to send, by their places in the list, from 0."""


async def _project(request: Request) -> Project:
    if (project := request.app.state.project) is None:
        raise MissingError("this workbench serves one model; to drop in documents, omit --model")
    return project


Glossary = Annotated[Project, Depends(_project)]


@api.get("")
def glossary_status(project: Glossary) -> Status:
    """The documents, how far their build is, and what was left out."""
    build = project.build  # which ends only after the state has its result
    state = project.folder.state
    return Status(
        project.folder.contents(),
        build.step if build else None,
        state.model,
        state.stale,
        project.is_open,
        state.problem,
        state.read,
        _left_out([*state.not_taken, *state.not_read]),
        writer_of(project.choice),
    )


@api.post("/uploads")
def begin_upload(
    project: Glossary, _: Bench, files: Annotated[list[Offer], Body(embed=True)]
) -> Begun:
    """List the files that are on offer. Those that would not be read are not wanted."""
    begun = project.begin_upload(files)
    return Begun(begun.id, list(begun.wanted))


@api.put("/uploads/{id}/{number}", openapi_extra=_FILE_BODY)
async def send_file(request: Request, project: Glossary, id: str, number: int) -> None:
    """Send one of the wanted files."""
    await project.upload(id).receive(number, request.stream())


@api.post("/uploads/{id}")
def finish_upload(project: Glossary, id: str) -> Status:
    """Add the files to the documents, in place of any with the same names, and build."""
    project.finish_upload(id)
    return glossary_status(project)


@api.delete("/documents")
def remove_documents(project: Glossary, _: Bench, name: Annotated[str, Body(embed=True)]) -> Status:
    """Remove a file or a folder that was dropped, and build. Every decision is kept."""
    project.remove(name)
    return glossary_status(project)


@api.post("/build")
def build_again(project: Glossary, _: Bench) -> Status:
    """Build the documents again, as after a failure."""
    project.rebuild()
    return glossary_status(project)


@api.post("/open")
def open_glossary(project: Glossary, _: Bench, open: Annotated[bool, Body(embed=True)]) -> Status:
    """Have the whole workbench show the glossary, or the embedded English model and its review."""
    project.set_open(open)
    return glossary_status(project)


@pages.get("")
def glossary_page(request: Request, project: Glossary) -> Response:
    view = glossary_status(project)
    return page(request, "glossary", view=view, limits=upload, folder=project.folder.path)


def _left_out(omissions: Sequence[Omission]) -> list[LeftOut]:
    groups = []
    for cause in Cause:
        if found := [omission for omission in omissions if omission.cause is cause]:
            remedy = _REMEDIES[cause] if cause.remedy.startswith("--") else cause.remedy
            names = [omission.name for omission in found[:_MAX_NAMED]]
            files = sum(omission.files for omission in found)
            groups.append(LeftOut(cause.wording, remedy, files, names, len(found) - len(names)))
    return groups
