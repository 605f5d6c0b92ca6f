"""Temporary folders that do not outlive a killed process for long."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX, _DIGITS = ".polyseme-", 16


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a new private folder, after removing those that killed processes left in `parent`.

    Each has a lock file beside it, which the system releases when its process ends.
    """
    from filelock import FileLock

    for lock in parent.glob(f"{_PREFIX}{'[0-9a-f]' * _DIGITS}.lock"):
        with suppress(OSError):  # it is in use, or another user's
            with FileLock(lock, blocking=False):
                shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
            lock.unlink(missing_ok=True)
    folder = parent / f"{_PREFIX}{secrets.token_hex(_DIGITS // 2)}"
    lock = Path(f"{folder}.lock")
    try:
        with FileLock(lock):
            try:
                folder.mkdir(0o700)
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    finally:
        lock.unlink(missing_ok=True)
