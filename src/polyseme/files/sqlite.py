"""Naming a file to SQLite."""

import os
from pathlib import PurePath
from urllib.parse import quote


def sqlite_uri(path: PurePath, query: str) -> str:
    """The URI of an absolute path. Unlike `as_uri`, it gives a Windows share no authority."""
    posix = path.as_posix()
    return f"file://{'' if posix.startswith('/') else '/'}{quote(os.fsencode(posix), '/:')}?{query}"
