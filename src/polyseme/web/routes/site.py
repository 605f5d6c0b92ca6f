"""The front page, signing in, and the API's own documentation."""

from typing import Annotated, Any
from urllib.parse import parse_qs

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from polyseme.web.pages import after_sign_in, failure, page, sign_in_page
from polyseme.web.workbench import Bench

api, pages = APIRouter(tags=["The model"]), APIRouter()

_EXAMPLES = ("mole", "bat", "pitch", "python", "bass", "scale", "switch")


@api.get("/info")
def info(bench: Bench) -> dict[str, Any]:
    """What the model holds, as `info --format json` gives it, and how many words are queued."""
    return bench.model.info() | {"queued": bench.batcher.waiting}


@api.get("/complete")
def complete(bench: Bench, q: str, limit: Annotated[int, Query(ge=1, le=100)] = 8) -> list[str]:
    """Words that start with `q`: a corpus's terms first, then the most frequent."""
    return bench.complete(q, limit)


@pages.get("/")
def home(request: Request, bench: Bench) -> Response:
    examples = bench.terms[:12] or [word for word in _EXAMPLES if word in bench.model]
    return page(request, "home", info=info(bench), examples=examples or bench.model.space.words[:8])


@pages.get("/api")
@pages.get("/docs")
def documentation(request: Request) -> Response:
    return page(request, "api", schema=request.app.openapi())


@pages.get("/sign-in")
def sign_in_form(request: Request) -> Response:
    needed = request.app.state.access.token is not None
    return sign_in_page(request) if needed else RedirectResponse(after_sign_in(request), 303)


@pages.post("/sign-in")
async def sign_in(request: Request) -> Response:
    """The token comes in a form's body, so it is in no address, log or Referer."""
    form = parse_qs((await request.body()).decode("latin-1"))
    access = request.app.state.access
    if not access.is_token(form.get("token", [""])[0].strip()):
        return failure(request, 401, "the token is wrong")
    response = RedirectResponse(after_sign_in(request), 303)
    access.sign_in(request, response)
    return response
