"""The folder `OUTPUT.partial`, in which a job keeps its work until the output is whole.

It holds a line of JSON for each word done, in order. Every format is exported from those lines at
the end, so none has to be appended to, and the output does not show where a run was stopped.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from polyseme.entries import Entry
from polyseme.errors import InputError
from polyseme.files.writing import fsync_and_copy_mode
from polyseme.jobs.batches import Outcome

_FILES = _PLACED, _JOB, _LINES, _DRAFT, _LOCK = "placed", "job.json", "done.jsonl", "draft", "lock"


@contextmanager
def journal_of(
    output: Path, description: Mapping[str, object], force: bool, restart: bool
) -> Iterator[Journal]:
    """Yield an output's journal, locked. It is kept after a failure, if it holds any work."""
    journal = Journal(output, force)
    lock = journal.lock()
    try:
        journal.begin(description, restart)
        yield journal
        journal.discard()
    finally:
        journal.clean_up()
        lock.release()


class Journal:
    def __init__(self, output: Path, force: bool) -> None:
        self._name, self._force = output, force
        self._output = Path(os.path.realpath(output))  # so that two names share one lock
        self._folder = Path(f"{self._output}.partial")
        self._lines = self._folder / _LINES
        self.count = 0
        """How many words are done."""

    def lock(self) -> FileLock:
        """Make the folder, which also shows that the output can be written, and claim it."""
        with self._writing():
            self.check_output()
            if self._folder.exists() and not (self._folder.is_dir() and _is_journal(self._folder)):
                raise InputError(f"{self._folder} is not the work of define; move it away")
            self._folder.mkdir(exist_ok=True)
            lock = FileLock(self._folder / _LOCK)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise InputError(
                    f"another process is writing {self._name}; wait for it, or stop it"
                ) from None
        return lock

    def begin(self, description: Mapping[str, object], restart: bool) -> None:
        """Go on from the last whole line of the same job, or start a new one."""
        with self._writing():
            size = 0
            if self._lines.exists() and not restart:
                for line, _ in self._read():
                    self.count, size = self.count + 1, size + len(line)
            if self.count:
                self._check_job(description)
                os.truncate(self._lines, size)
            else:
                _write(self._lines, "wb", b"")
                _write(self._folder / _JOB, "wb", json.dumps(description).encode())

    def add(self, outcomes: Sequence[Outcome]) -> None:
        records = (o.to_dict() if isinstance(o, Entry) else {"unknown": o} for o in outcomes)
        with self._writing():
            _write(self._lines, "ab", "".join(json.dumps(r) + "\n" for r in records).encode())
        self.count += len(outcomes)

    def outcomes(self) -> Iterator[Outcome]:
        found = 0
        for _, outcome in self._read():
            found += 1
            yield outcome
        if found != self.count:
            raise InputError(f"{self._lines} changed during the run; run the same command again")

    @contextmanager
    def output(self) -> Iterator[BinaryIO]:
        """Yield a file that becomes the output once it is whole.

        Unlike `whole_file`'s, it lies in the journal, so that a killed run leaves nothing else.
        """
        draft = self._folder / _DRAFT
        with self._writing():
            with draft.open("wb") as file:
                yield file
            fsync_and_copy_mode(draft, self._output)
            self.check_output()  # again, for hours may have passed
            # A run that is killed just after the rename must not find its own output in the way.
            _write(self._folder / _PLACED, "wb", _stamp(draft))
            draft.replace(self._output)

    def discard(self) -> None:
        for name in (_LINES, _PLACED):
            (self._folder / name).unlink()

    def clean_up(self) -> None:
        """Remove a draft, which may have filled the disk, and the folder if it holds no work."""
        with suppress(OSError):
            (self._folder / _DRAFT).unlink(missing_ok=True)
            if not (self._lines.exists() and self._lines.stat().st_size):
                for name in _FILES:
                    (self._folder / name).unlink(missing_ok=True)
                self._folder.rmdir()

    def _read(self) -> Iterator[tuple[bytes, Outcome]]:
        """The lines up to the first that a kill, a full disk or a power cut has torn."""
        with self._lines.open("rb") as file:
            for line in file:
                try:
                    record = json.loads(line)
                    outcome = record["unknown"] if "unknown" in record else Entry.from_dict(record)
                except ValueError, KeyError, TypeError:
                    return
                if line.endswith(b"\n"):
                    yield line, outcome

    def _check_job(self, description: Mapping[str, object]) -> None:
        try:
            begun = json.loads((self._folder / _JOB).read_bytes())
            others = [name for name, value in description.items() if begun[name] != value]
        except FileNotFoundError, ValueError, KeyError, TypeError:
            others = [f"settings that its {_JOB} no longer tells"]
        if others:
            raise InputError(
                f"{self._folder} was begun with {' and '.join(others)} (words done: "
                f"{self.count:,}); repeat that run, name another output, or pass --restart to "
                "discard its work"
            )

    def check_output(self) -> None:
        if not self._output.parent.is_dir():
            raise InputError(
                f"cannot write {self._name}: there is no folder {self._name.parent}; create it"
            )
        if not self._name.exists():
            return
        if not self._name.is_file():
            raise InputError(f"{self._name} exists; name a file")
        placed = self._folder / _PLACED
        if not (self._force or (placed.is_file() and placed.read_bytes() == _stamp(self._output))):
            raise InputError(f"{self._name} exists; pass --force to replace it")
        if not os.access(self._output, os.W_OK):
            raise InputError(f"{self._name} is read-only; name another file")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remedy = "name another file, or put that right"
            if self.count:
                remedy = "put that right, and the same command goes on where it stopped"
            cause = error.strerror or error
            raise InputError(f"cannot write {self._name}: {cause}; {remedy}") from error


def _is_journal(folder: Path) -> bool:
    # Hidden files are left by NFS, for a deleted file that is still open, and by file managers.
    return all(path.name in _FILES or path.name.startswith(".") for path in folder.iterdir())


def _write(path: Path, mode: str, data: bytes) -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _stamp(path: Path) -> bytes:
    """What tells a file from any other, and survives its renaming."""
    facts = path.stat()
    return f"{facts.st_ino} {facts.st_size} {facts.st_mtime_ns}".encode()
