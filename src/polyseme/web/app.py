"""The ASGI application: the routes behind the guard, and a status for each kind of error."""

import mimetypes
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from polyseme.errors import InputError, PolysemeError, UnknownWordError
from polyseme.review.errors import ConflictError, MissingError, SaveError
from polyseme.web.batcher import BusyError
from polyseme.web.glossary.project import Project
from polyseme.web.guard import HEADERS, Access, Guard
from polyseme.web.pages import failure, is_api
from polyseme.web.routes import glossary, judge, passages, review, site, terms, words
from polyseme.web.workbench import Workbench

_STATUSES = {ConflictError: 409, MissingError: 404, SaveError: 507, InputError: 400}
_CONTENT_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Windows' registry may have others, with which a browser would refuse the files."""
_NOTHING = "there is nothing at this address"


@dataclass(frozen=True)
class ErrorBody:
    error: str
    """The cause, then the remedy."""


def create_app(
    workbench: Workbench, access: Access | None = None, project: Project | None = None
) -> FastAPI:
    """With a `project`, documents can be dropped in, and their workbench may take over."""
    for suffix, content_type in _CONTENT_TYPES.items():
        mimetypes.add_type(content_type, suffix)
    app = FastAPI(
        title="polyseme workbench",
        version=version("polyseme"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both of FastAPI's own pages load their code from another site
        redoc_url=None,
        redirect_slashes=False,
        responses={"default": {"model": ErrorBody, "description": "A refusal"}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.workbench, app.state.access = workbench, access or Access()
    app.state.project = project
    if project:
        project.follow(lambda bench: setattr(app.state, "workbench", bench))
    app.add_middleware(Guard, access=app.state.access)
    for module in (site, words, glossary, terms, review, passages, judge):
        app.include_router(module.api, prefix="/api")
        app.include_router(module.pages, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (PolysemeError, RequestValidationError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, _error_response)
    app.add_exception_handler(Exception, _internal_error)
    return app


async def _error_response(request: Request, error: Exception) -> Response:
    match error:
        case UnknownWordError(word=word, suggestions=near):
            return failure(request, 404, str(error), word=word, suggestions=near)
        case PolysemeError():
            status = next((s for kind, s in _STATUSES.items() if isinstance(error, kind)), 503)
            response = failure(request, status, str(error))
            if isinstance(error, BusyError):
                response.headers["retry-after"] = "5"
            return response
        case RequestValidationError():
            first = error.errors()[0]
            if first["loc"][0] == "path" and not is_api(request):
                return failure(request, 404, _NOTHING)
            return failure(request, 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        case HTTPException(status_code=status):
            message = _NOTHING if status == 404 else error.detail
            response = failure(request, status, message)
            response.headers.update(error.headers or {})
            return response
    return Response(status_code=499)  # the client has left, so nobody reads this


async def _internal_error(request: Request, error: Exception) -> Response:
    response = failure(request, 500, "a fault in polyseme; its terminal has the details", bare=True)
    response.headers.update(HEADERS)  # this handler alone runs outside the guard
    return response
