"""Middleware that checks each request's host, origin, token and size."""

import secrets
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from polyseme.web.pages import failure, is_api

MAX_BODY = 4 << 20  # bytes
MAX_SIGN_IN = 4 << 10
MAX_URL = 16 << 10
UPLOADS = "/api/glossary/uploads/"
"""A PUT here goes to the disk as it comes. Its route holds it to the size that was agreed on."""
LOOPBACK = ("localhost", "127.0.0.1", "::1")

HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Access:
    """The names that the server answers to, and the token that it demands, if any."""

    def __init__(self, hosts: Collection[str] = (), token: str | None = None) -> None:
        self.hosts = {host.lower().strip("[]") for host in (*LOOPBACK, *hosts)}
        self.token = token
        # Browsers show a cookie to every port of a host, so it holds no more than this run's pass.
        self._cookie, self._pass = f"polyseme-{secrets.token_hex(4)}", secrets.token_urlsafe(32)

    def allows_host(self, request: Request) -> bool:
        """Whether the Host header names this server. Another name may be DNS rebinding."""
        try:
            host = urlsplit(f"//{request.headers.get('host', '')}")
        except ValueError:
            return False
        reached, _ = request.scope.get("server") or (None, None)
        return bool(host.hostname) and host.hostname in (*self.hosts, reached)

    def is_token(self, given: str) -> bool:
        return self.token is not None and _constant_time_equal(given, self.token)

    def is_authorised(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        return (
            self.token is None
            or (scheme.lower() == "bearer" and self.is_token(given))
            or _constant_time_equal(request.cookies.get(self._cookie, ""), self._pass)
        )

    def sign_in(self, request: Request, response: Response) -> None:
        secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(
            self._cookie, self._pass, httponly=True, samesite="strict", secure=secure
        )


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers["cache-control"] = "no-cache" if _is_static(request) else "no-store"
            await send(message)

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        request = Request(scope, receive)
        try:
            limit = self._check(request)
            streams = request.method == "PUT" and scope["path"].startswith(UPLOADS)
            body = None if streams else await _read(request, limit)
        except HTTPException as refusal:
            response = failure(request, refusal.status_code, refusal.detail, bare=True)
            response.headers.update({"connection": "close", **(refusal.headers or {})})
            return await response(scope, receive, send_guarded)
        except ClientDisconnect:
            return None
        unread: list[Message] = [] if body is None else [{"type": "http.request", "body": body}]
        return await self.app(scope, replay, send_guarded)

    def _check(self, request: Request) -> int:
        """Refuse a request, or say how large its body may be."""
        if not self.access.allows_host(request):
            raise HTTPException(
                400, "the Host header names another server; to use that name, pass --allow-host"
            )
        if len(request.scope["path"]) + len(request.scope["query_string"]) > MAX_URL:
            raise HTTPException(414, f"the address is over {MAX_URL >> 10} KiB; shorten it")
        if _is_cross_origin(request) and not _is_navigation(request):
            raise HTTPException(403, "this request comes from another site; use the workbench")
        if self.access.is_authorised(request):
            return MAX_BODY
        if _is_static(request) or request.scope["path"] == "/sign-in":
            return MAX_SIGN_IN
        raise HTTPException(
            401,
            "this workbench needs its token; sign in, or send Authorization: Bearer TOKEN",
            {"www-authenticate": "Bearer"},
        )


def _is_static(request: Request) -> bool:
    return request.scope["path"].startswith("/static/")


def _is_cross_origin(request: Request) -> bool:
    """Whether a browser sent this for another origin. Programs send neither header."""
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    origin, host = request.headers.get("origin"), request.headers["host"]
    return origin is not None and origin.partition("://")[2].lower() != host.lower()


def _is_navigation(request: Request) -> bool:
    """Whether a person is following a link to a page, which any site may offer."""
    whole_page = request.headers.get("sec-fetch-dest") == "document"
    return request.method == "GET" and whole_page and not is_api(request)


async def _read(request: Request, limit: int) -> bytes:
    """The body, which is counted as it comes, since a chunked one states no length."""
    too_large = HTTPException(413, f"the request is over {limit >> 10:,} KiB; send it in parts")
    stated = request.headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def _constant_time_equal(given: str, secret: str) -> bool:
    return secrets.compare_digest(ascii(given), ascii(secret))
