"""Converted models in the user's cache: made once, then used with no network."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from safetensors import SafetensorError

from polyseme.engine.footprint import Footprint
from polyseme.engine.hub import Pretrained, fetch, local_stamp
from polyseme.errors import ModelError
from polyseme.files.stored import cache_folder
from polyseme.files.writing import fsync_and_copy_mode
from polyseme.progress import log

RECIPE = 3  # raise it when a conversion changes


def converted(
    name: str,
    revision: str,
    variant: str,
    convert: Callable[[Pretrained, Path], None],
    footprint: Footprint | None = None,
) -> Path:
    """The folder of a converted model. `variant` tells apart conversions of one revision."""
    identity = [RECIPE, name, revision, variant, *local_stamp(name)]
    root = cache_folder()
    folder = root / f"{Path(name).name}-{hashlib.sha256(repr(identity).encode()).hexdigest()[:16]}"
    if folder.is_dir():
        return folder
    from filelock import FileLock

    try:
        root.mkdir(parents=True, exist_ok=True)
        # The folder appears only by a rename, so it is whole. The lock makes a second process wait
        # for it, and makes it safe to clear what a killed one left.
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                shutil.rmtree(f"{folder}.partial", ignore_errors=True)
                if footprint:
                    footprint.check_disk(name, revision)
                _prepare(fetch(name, revision), convert, folder)
    except OSError as error:
        size = footprint.converted if footprint else 0.5
        raise ModelError(
            f"cannot write the cache {root} ({error.strerror or error}); "
            f"set POLYSEME_CACHE to a writable folder with {size} GB free"
        ) from error
    except (SafetensorError, KeyError, ValueError) as error:
        raise ModelError(f"the files of {name} are damaged ({error}); fetch them again") from error
    return folder


def _prepare(base: Pretrained, convert: Callable[[Pretrained, Path], None], folder: Path) -> None:
    log.info("Preparing %s, which happens once", base.name)
    partial = Path(f"{folder}.partial")
    try:
        partial.mkdir()
        convert(base, partial)
        for path in partial.iterdir():
            fsync_and_copy_mode(path, folder / path.name)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
