"""Atomic writes: a file is written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from polyseme.errors import InputError


@contextmanager
def whole_file(path: Path, *, overwrite: bool = True) -> Iterator[Path]:
    """Yield a temporary path beside `path`, and rename it to `path` on success."""
    if path.exists() and not (overwrite and path.is_file() and os.access(path, os.W_OK)):
        cause = "it is read-only, or not a file" if overwrite else "it exists"
        raise InputError(f"cannot write {path}: {cause}; choose another path")
    target = path.resolve()
    partial = target.with_name(f".{target.stem}.{secrets.token_hex(4)}.partial{path.suffix}")
    try:
        yield partial
        fsync_and_copy_mode(partial, target)
        partial.replace(target)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror or error}; choose another path"
        ) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def fsync_and_copy_mode(new: Path, old: Path) -> None:
    """Put a file on the disk, with the permissions of the one that it is about to replace."""
    with new.open("rb+") as file:
        os.fsync(file.fileno())
    with suppress(FileNotFoundError, PermissionError):  # no old file, or a disk with no modes
        shutil.copymode(old, new)


def write_file(path: Path, content: str | bytes, *, overwrite: bool = True) -> None:
    """Write bytes, or text as UTF-8. A failure leaves what was there before."""
    with whole_file(path, overwrite=overwrite) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def why_unwritable(folder: Path) -> str | None:
    """Why nothing can be written in a folder, which need not exist yet. Ask before long work."""
    nearest = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    if not nearest.is_dir():
        return f"{nearest} is not a folder"
    return None if os.access(nearest, os.W_OK | os.X_OK) else f"{nearest} is read-only"
