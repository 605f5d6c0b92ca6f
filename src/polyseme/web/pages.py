"""Filling the templates, which escape every value."""

import json
import re
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from polyseme.entries import PARTS_OF_SPEECH, UNSOURCED
from polyseme.review.records import spaced


def word_url(word: str) -> str:
    # A browser takes `.` and `..` for steps in a path, however they are escaped.
    return f"/word/{'?q=' if word in ('.', '..') else ''}{quote(word, safe='')}"


def sheet_url(judge: str, row: str | None) -> str:
    """The page of a row or, with none, of the judge's scores."""
    return f"/judge/{quote(judge, safe='')}/" + (f"rows/{quote(row, safe='')}" if row else "scores")


def sentence(message: str) -> str:
    """An error's message as a page shows it."""
    return message[:1].upper() + message[1:] + ("" if message.endswith((".", "?")) else ".")


def split_at_term(text: str, *names: str) -> list[str]:
    """A sentence in pieces, of which every second is one of a term's names, or an inflection."""
    forms = sorted(names, key=len, reverse=True)
    spellings = "|".join(r"[\s_-]".join(map(re.escape, spaced(form).split())) for form in forms)
    return re.split(rf"(?i)(?<!\w)((?:{spellings})(?:e?s|e?d|ing)?)(?!\w)", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


_templates = Environment(
    loader=PackageLoader("polyseme.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "address": word_url,
    "as_json": lambda record: json.dumps(asdict(record)),
    "split_at_term": split_at_term,
    "counted": counted,
    "segment": lambda name: quote(name, safe=""),
    "sentence": sentence,
    "spaced": spaced,
}
_templates.globals |= {
    "parts_of_speech": PARTS_OF_SPEECH,
    "sheet_url": sheet_url,
    "unsourced": UNSOURCED,
}


def page(request: Request, name: str, status: int = 200, **values: Any) -> HTMLResponse:
    shared = {"bench": request.app.state.workbench, "path": request.scope["path"], "bare": False}
    shared["takes_documents"] = request.app.state.project is not None
    return HTMLResponse(_templates.get_template(f"{name}.html").render(shared | values), status)


def is_api(request: Request) -> bool:
    return request.scope["path"].startswith("/api/")


def after_sign_in(request: Request) -> str:
    """The page of this site that someone who is signing in had asked for."""
    if request.scope["path"] == "/sign-in":
        wanted = request.query_params.get("next", "")
    else:
        parts = request.scope["raw_path"], request.scope["query_string"]
        wanted = b"?".join(filter(None, parts)).decode("latin-1")
    return wanted if re.fullmatch(r"/(?![/\\])[!-~]*", wanted) else "/"  # `//host` is another site


def sign_in_page(request: Request, status: int = 200) -> Response:
    wrong, wanted = request.method == "POST", after_sign_in(request)
    return page(request, "sign-in", status, bare=True, wrong=wrong, next=wanted)


def failure(
    request: Request, status: int, message: str, *, bare: bool = False, **more: Any
) -> Response:
    """A refusal, as JSON or as a page. A `bare` page says nothing of what is being served."""
    if is_api(request):
        return JSONResponse({"error": message, **more}, status)
    if status == 401:
        return sign_in_page(request, status)
    name = "unknown" if "suggestions" in more else "failure"
    return page(request, name, status, message=message, code=status, bare=bare, **more)
