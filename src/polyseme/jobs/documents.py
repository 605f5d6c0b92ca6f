"""Keeping a model of some documents beside a glossary, and building it anew when they change."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from polyseme.building import build
from polyseme.corpus.finding import find_files
from polyseme.corpus.omissions import Report
from polyseme.corpus.settings import CorpusSettings
from polyseme.errors import InputError, ModelError, require_extra
from polyseme.progress import log
from polyseme.store import hashes, storage

_STAMP = "documents"
"""Among the settings of a build, the hash of what it read."""


def model_folder(output: Path) -> Path:
    return output.with_suffix(".model")


def ensure_model(path: Path, folder: Path, settings: dict[str, Any], output: Path) -> None:
    """Have in `folder` the model of the documents as they are now, less our own files."""
    require_extra("corpus", "reading a corpus")
    if output.resolve() == path.resolve():
        raise InputError(f"{output} is the document to read; choose another --output")
    ours = (output, Path(f"{output}.partial"), folder)
    inside = [own.resolve() for own in ours if own.resolve().is_relative_to(path.resolve())]
    patterns = [_literal(own.relative_to(path.resolve())) for own in inside]
    settings = settings | {"exclude": [*settings["exclude"], *patterns]}
    files = find_files(path, CorpusSettings(**settings), Report())
    stats = [(name, file.stat()) for name, file in files if file.exists()]
    seen = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats]
    stamp = hashes.digest(seen, settings, hashes.RESULTS["corpus"], storage.FORMAT)
    before = _stamp_of(folder)
    if before == stamp:
        return
    if folder.exists() and before is None and any(folder.iterdir()):
        raise ModelError(
            f"{folder} is in the way of this glossary's model; move it, or choose another --output"
        )
    storage.check_target(folder, force=True)
    if before:
        log.info("The documents or the settings have changed, so %s is built again", folder)
    model = build(corpus=path, **settings)
    model.manifest = replace(model.manifest, build=model.manifest.build | {_STAMP: stamp})
    model.save(folder, force=True)


def _stamp_of(folder: Path) -> str | None:
    """None for a folder that this command did not write, or that was trained since."""
    if not (folder / storage.MANIFEST).is_file():
        return None
    manifest, _ = storage.read_model(folder)
    return None if manifest.training else manifest.build.get(_STAMP)


def _literal(path: Path) -> str:
    """The pattern, in gitignore's syntax, for just this path."""
    return "/" + re.sub(r"([][*?\\ ])", r"\\\1", path.as_posix())
