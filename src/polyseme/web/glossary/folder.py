"""A glossary on disk: copies of its documents, their model, its review, and how far it has got."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from polyseme.corpus.omissions import Cause, Omission
from polyseme.errors import InputError
from polyseme.files.writing import write_file
from polyseme.review.errors import ConflictError, SaveError

FORMAT = 1
_STATE, _LOCK = "glossary.json", "glossary.lock"
_OMISSIONS = ("not_taken", "not_read")


@dataclass(frozen=True)
class State:
    model: int = 0
    """The number of the last build that finished, or 0. Each has a folder of its own, since
    Windows cannot replace a model that is open."""
    stale: bool = False
    """Whether the documents have changed since."""
    open: bool = False
    """Whether the workbench shows this glossary, once it has a model."""
    problem: str | None = None
    """Why the last build failed."""
    read: int = 0
    not_taken: tuple[Omission, ...] = ()
    """What uploads left out."""
    not_read: tuple[Omission, ...] = ()
    """What the last build left out."""


class Folder:
    """Nothing is written until the first `changing`."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.documents, self.incoming = self.path / "documents", self.path / "incoming"
        self.review = self.path / "review.sqlite"
        self._lock = FileLock(self.path / _LOCK, blocking=False, thread_local=False)
        self.state = self._read()
        self.sizes = self._measure()
        """The bytes of each document, by its name."""

    def model(self, number: int) -> Path:
        return self.path / f"model-{number}"

    def contents(self) -> dict[str, int]:
        """Each file or folder that was dropped, with its number of documents."""
        return dict(sorted(Counter(map(top_of, self.sizes)).items()))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Every change is made in this. From the first on, no other process may make any."""
        try:
            if not self._lock.is_locked:
                self._claim()
            yield
        except Timeout:
            raise ConflictError(
                f"another workbench is using {self.path}; stop it, or pass another --glossary"
            ) from None
        except OSError as error:
            raise SaveError(
                f"cannot write in {self.path}: {error.strerror}; mend that, and try again"
            ) from error
        finally:
            self.sizes = self._measure()

    def update(self, **changes: Any) -> None:
        state = replace(self.state, **changes)
        stored = asdict(state) | {"format": FORMAT}
        for key in _OMISSIONS:
            stored[key] = [(name, cause.name, files) for name, cause, files in getattr(state, key)]
        write_file(self.path / _STATE, json.dumps(stored))
        self.state = state

    def note(self, problem: str) -> None:
        """Keep a problem to show, without the disk, which may be its cause."""
        self.state = replace(self.state, problem=problem)

    def place(self, name: str) -> Path:
        """Where a document is kept. No link that someone put in the folder is followed."""
        path = self.documents / name
        if not path.parent.resolve().is_relative_to(self.documents.resolve()):
            raise InputError(f"{name!r} would lie outside {self.documents}; rename it")
        return path

    def discard(self, name: str) -> None:
        path = self.place(name)
        if path.is_dir(follow_symlinks=False):
            shutil.rmtree(path)
        elif path.exists(follow_symlinks=False):
            path.unlink()

    def discard_other_models(self) -> None:
        for path in self.path.glob("model-*"):
            if path != self.model(self.state.model):
                shutil.rmtree(path, ignore_errors=True)

    def release(self) -> None:
        self._lock.release()

    def _claim(self) -> None:
        begun = (self.path / _LOCK).exists() or (self.path / _STATE).exists()
        if not begun and self.path.is_dir() and any(self.path.iterdir()):
            raise ConflictError(f"{self.path} holds other files; move it, or pass --glossary")
        self.path.mkdir(parents=True, exist_ok=True)
        self._lock.acquire()
        self.state = self._read()
        if not (self.path / _STATE).exists():
            write_file(self.path / ".gitignore", "*\n")  # the copies are no part of a repository
            self.update()
        self.documents.mkdir(exist_ok=True)

    def _measure(self) -> dict[str, int]:
        files = (folder / name for folder, _, names in self.documents.walk() for name in names)
        return {path.relative_to(self.documents).as_posix(): path.lstat().st_size for path in files}

    def _read(self) -> State:
        path = self.path / _STATE
        if not path.is_file():
            return State()
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("format") > FORMAT:
                raise InputError(f"{self.path} is from a newer polyseme; upgrade polyseme")
            for key in _OMISSIONS:
                stored[key] = tuple(Omission(name, Cause[why], n) for name, why, n in stored[key])
            return State(**stored)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(
                f"{path} is damaged; remove it and build again, which keeps the review"
            ) from error


def top_of(name: str) -> str:
    """`guide/` for `guide/pumps.md`."""
    return "".join(name.partition("/")[:2])
