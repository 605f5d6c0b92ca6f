"""Where polyseme keeps its own files, and how it reports one that cannot be read."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from safetensors import SafetensorError

from polyseme.errors import ModelError

ENGLISH = Path(__file__).parents[1] / "english"
DEFINER = "definer"
_DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, AttributeError, RuntimeError)


def cache_folder() -> Path:
    """Where polyseme keeps what it can make again."""
    return Path(os.environ.get("POLYSEME_CACHE") or platformdirs.user_cache_dir("polyseme"))


@contextmanager
def reading(path: Path, remedy: str = "copy or train the model again") -> Iterator[None]:
    """Report a stored file or folder that cannot be read in one line."""
    try:
        yield
    except PermissionError as error:
        raise ModelError(f"cannot read {error.filename or path}; check its permissions") from error
    except (*_DAMAGE, SafetensorError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:  # from mapping a file
            raise MemoryError from error
        cause = str(error).partition("\n")[0]
        raise ModelError(f"{path} is damaged ({cause}); {remedy}") from error


def file_stamp(path: Path) -> tuple[object, ...] | None:
    """What tells a file from any that replaces it, without reading it. None if it has gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    times = status.st_mtime_ns, status.st_ctime_ns
    return str(path.absolute()), status.st_ino, status.st_size, *times
