"""Hashes of everything that decides an entry: the keys of the result cache and of jobs."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import fields
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polyseme.atoms.space import Space
from polyseme.define.backend import Backend
from polyseme.engine.hub import local_folder, local_stamp
from polyseme.errors import ModelError
from polyseme.files.stored import file_stamp
from polyseme.store.storage import CORPUS

if TYPE_CHECKING:
    from polyseme.corpus import Corpus

_PACKAGE = Path(__file__).parents[1]
_PROBES = "store/probes"
_EVIDENCE_CODE = (
    ".",
    "atoms",
    "corpus",
    "define",
    "define/passages",
    "engine",
    "engine/kernels",
    "senses",
    "text",
)
_EVIDENCE_LIBRARIES = ("PyStemmer", "rapidfuzz", "simplemma", "wordfreq")


def digest(*parts: object) -> str:
    """A hash of arrays, and of other values that their `repr` tells apart."""
    state = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            state.update(f"{part.dtype}{part.shape}".encode())
            state.update(np.ascontiguousarray(part).data)
        else:
            state.update(f"{part!a}\n".encode())
    return state.hexdigest()


def files_digest(folder: Path, paths: Iterable[Path] | None = None) -> str:
    """A hash of the names and contents of some files in a folder, by default of all."""
    found = {}
    try:
        for path in folder.rglob("*") if paths is None else paths:
            if path.is_file() and not path.name.startswith("."):  # a file manager's notes
                with path.open("rb") as file:
                    content = hashlib.file_digest(file, "sha256").hexdigest()
                found[path.relative_to(folder).as_posix()] = content
    except OSError as error:
        raise ModelError(f"cannot read {error.filename}: {error.strerror}") from error
    return digest(sorted(found.items()))


def probe_file(family: str) -> Path:
    """What a `Backend.kind`, or "corpus", gives for fixed inputs. A test keeps the file true."""
    return _PACKAGE / _PROBES / f"{family}.json"


def results_digests() -> dict[str, str]:
    """For each family, a hash of its recorded results and of the weights that selection uses.

    It stands for the code: unlike a hash of the source, it changes only when results do.
    """
    weights = list((_PACKAGE / "select").glob("*.json"))
    probes = sorted((_PACKAGE / _PROBES).glob("*.json"))
    return {probe.stem: files_digest(_PACKAGE, [probe, *weights]) for probe in probes}


RESULTS = results_digests()
"""Those of the code that this process runs, whatever is installed later."""

_INSTALLED = [
    file_stamp(path)
    for folder in _EVIDENCE_CODE
    for path in sorted((_PACKAGE / folder).glob("*.*"))
]


def evidence_digest() -> str:
    """Hash of the code that finds a word's evidence. Unlike `RESULTS`, any edit changes it."""
    return digest(_INSTALLED, RESULTS, _versions(_EVIDENCE_LIBRARIES))


def space_digest(space: Space) -> str:
    """Hash of the vectors, and of what the fingerprint omits: packing, codes and tags."""
    values = (getattr(space, field.name) for field in fields(space) if field.name != "vectors")
    arrays = (value for value in values if isinstance(value, np.ndarray))
    return digest(space.fingerprint, space.sample_vectors(), *arrays)


def model_digest(space: Space, backend: Backend) -> str:
    """Hash of the space and the definer, the same for a copy on another machine."""
    sources = (files_digest(each) if isinstance(each, Path) else each for each in backend.sources())
    return digest(space_digest(space), backend.name, *sources)


def corpus_digest(corpus: Corpus | None, folder: Path | None) -> object:
    """Hash of a saved corpus, or a summary of one that was never saved."""
    if corpus and folder:
        return files_digest(folder / CORPUS)
    return (corpus.field, corpus.size, corpus.terms()) if corpus else None


def machine_digest(backend: Backend) -> str:
    """Hash of what may differ between machines with one model and one polyseme."""
    device = os.environ.get("POLYSEME_DEVICE", "cpu")
    names = backend.libraries + (() if device == "cpu" else ("torch", "transformers"))
    return digest(_versions(names), device, [local_stamp(name) for name in backend.networks()])


def _versions(names: Iterable[str]) -> list[list[str]]:
    return [[found.version for found in metadata.distributions(name=name)] for name in names]


def networks_digest(backend: Backend) -> str:
    """Hash of a definer's pretrained models, where a local folder gives them.

    It reads their files, so unlike `machine_digest` it is the same for a copy.
    """
    contents = {}
    for name in backend.networks():
        if local := local_folder(name):
            contents[name] = files_digest(local, [local / file for file, *_ in local_stamp(name)])
    return digest(contents)
