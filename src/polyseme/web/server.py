"""Listening on a port, and stopping cleanly."""

import errno
import ipaddress
import re
import signal
import socket
from collections.abc import Sequence
from pathlib import Path
from types import FrameType

import uvicorn

from polyseme.errors import InputError
from polyseme.progress import log
from polyseme.store import storage
from polyseme.web.app import create_app
from polyseme.web.glossary.project import Project
from polyseme.web.guard import Access
from polyseme.web.workbench import Workbench

TOKEN = "POLYSEME_TOKEN"
"""The variable that holds the token. An option would show it in the list of processes."""
MIN_TOKEN = 16  # characters
MAX_CONNECTIONS = 512


def access_for(host: str, names: Sequence[str], token: str | None) -> Access:
    """Who may use a server. Any that other machines can reach must have a token."""
    weak = token is not None and not re.fullmatch(f"[!-~]{{{MIN_TOKEN},}}", token)
    if weak or (token is None and (names or not _is_loopback(host))):
        cause = "is too weak" if weak else "is needed to serve other machines"
        raise InputError(
            f"{TOKEN} {cause}; set it to {MIN_TOKEN} or more plain characters, as from: "
            'python -c "import secrets; print(secrets.token_urlsafe())"'
        )
    if not _is_loopback(host):
        log.warning("Traffic to %s is not encrypted; use a network that you trust.", host)
    return Access([host, *names], token)


def store_for(model: Path | None, store: Path | None) -> Path:
    """The review's file: by default beside the model's folder, or else in the current one."""
    if store is None and model is not None:
        folder = model.expanduser().resolve()
        store = folder.with_name(f"{folder.name}.review.sqlite")
    store = (store or Path("english.review.sqlite")).expanduser().resolve()
    if any((parent / storage.MANIFEST).is_file() for parent in store.parents):
        raise InputError(
            f"{store} is inside a model, which a rebuild replaces; pass another --store"
        )
    if store.is_dir() or not store.parent.is_dir():
        raise InputError(
            f"cannot keep a review in {store}; pass --store a file in a folder that exists"
        )
    return store


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError("--port takes a number up to 65535, or 0 for any free port")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use; stop what is using it, or pass another --port"
            ) from None
        raise InputError(f"cannot listen on {host}: {error}; check --host and --port") from None
    # Connections inherit this. Without it, each answer on one that is kept open waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


class Server(uvicorn.Server):
    def __init__(
        self, workbench: Workbench, access: Access, project: Project | None = None
    ) -> None:
        self._workbench, self._project = workbench, project
        config = uvicorn.Config(
            create_app(workbench, access, project),
            log_config=None,
            log_level="error",
            access_log=False,  # which would record the sentences that people type
            server_header=False,
            proxy_headers=False,
            lifespan="off",
            ws="none",
            limit_concurrency=MAX_CONNECTIONS,
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        signal.signal(sig, signal.SIG_DFL)  # a second one kills, which loses nothing that was saved

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        benches = {self._workbench}
        if self._project:
            benches.add(self._project.close())
        for bench in benches:
            bench.batcher.close()  # so that queued requests are refused, not waited for
        log.info("Stopping, once the words in hand are done. Ctrl-C again stops at once.")
        await super().shutdown(sockets)
        for bench in benches:
            bench.batcher.join()


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
