"""Taking in documents. The browser lists what was dropped, and sends only what would be read."""

import os
import secrets
import shutil
from collections.abc import AsyncIterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Annotated

from pydantic import Field
from starlette.concurrency import run_in_threadpool

from polyseme.corpus.omissions import Cause, Report
from polyseme.corpus.settings import CorpusSettings
from polyseme.errors import InputError, require_extra
from polyseme.files.writing import whole_file
from polyseme.review.errors import ConflictError, MissingError, SaveError
from polyseme.web.glossary.folder import Folder, top_of

MAX_LISTED = 30_000
"""Files in one drop, whether they are read or not."""
MAX_DOCUMENTS = 20_000
MAX_FILE, MAX_TOTAL = 200_000_000, 2_000_000_000  # bytes
MAX_NAME = 400  # characters, with its folders


@dataclass(frozen=True)
class Offer:
    """A file that was dropped."""

    name: str
    """Its path from what was dropped, with `/` between folders."""
    size: Annotated[int, Field(ge=0)]
    rules: str | None = None
    """The text of a `.gitignore` or a `.git/info/exclude`."""


class Upload:
    """Files arrive under their numbers, and join the documents only when all are there."""

    def __init__(self, folder: Folder, offers: Sequence[Offer]) -> None:
        require_extra("corpus", "reading documents")
        _check_names(offers)
        shutil.rmtree(folder.incoming, ignore_errors=True)
        self.id, self._folder, self._report = secrets.token_hex(8), folder, Report()
        self._staged, self._tops = folder.incoming / self.id, {top_of(o.name) for o in offers}
        self.wanted = _choose(offers, self._staged / "outline", self._report)
        self._check_room()

    async def receive(self, number: int, chunks: AsyncIterable[bytes]) -> None:
        if (offer := self.wanted.get(number)) is None:
            raise MissingError("this file was not asked for; send only those that are wanted")
        changed = InputError(f"{offer.name!r} is not {offer.size:,} bytes long; drop it again")
        with whole_file(self._staged / str(number)) as partial, partial.open("wb") as file:
            async for chunk in chunks:
                if file.tell() + len(chunk) > offer.size:
                    raise changed
                await run_in_threadpool(file.write, chunk)
            if file.tell() < offer.size:
                raise changed

    def check_complete(self) -> None:
        for number, offer in self.wanted.items():
            if not (self._staged / str(number)).is_file():
                raise ConflictError(f"{offer.name!r} has not arrived; send it, or drop it again")

    def commit(self) -> None:
        folder, omitted = self._folder, self._report.omissions
        earlier = (each for each in folder.state.not_taken if top_of(each.name) not in self._tops)
        folder.update(not_taken=(*earlier, *omitted))
        for omission in omitted:  # such as a file that git has ignored since it was last dropped
            folder.discard(omission.name)
        for number, offer in self.wanted.items():
            path = folder.place(offer.name)
            path.parent.mkdir(parents=True, exist_ok=True)
            (self._staged / str(number)).replace(path)
        shutil.rmtree(folder.incoming, ignore_errors=True)

    def _check_room(self) -> None:
        folder, new = self._folder, {offer.name: offer.size for offer in self.wanted.values()}
        sizes = folder.sizes | new
        if len(sizes) > MAX_DOCUMENTS or sum(sizes.values()) > MAX_TOTAL:
            raise InputError(
                f"a glossary takes {MAX_DOCUMENTS:,} documents and {MAX_TOTAL / 1e9:g} GB, and "
                f"these would make {len(sizes):,} and {sum(sizes.values()) / 1e9:.1f}; drop fewer"
            )
        if sum(new.values()) > shutil.disk_usage(folder.path).free:
            raise SaveError(f"the disk of {folder.path} has no room for these; free some space")
        folders = {parent.as_posix() for name in sizes for parent in PurePath(name).parents}
        if both := folders & sizes.keys():
            raise InputError(f"{min(both)!r} would be both a file and a folder; rename one")


def _check_names(offers: Sequence[Offer]) -> None:
    if not 0 < len(offers) <= MAX_LISTED:
        raise InputError(
            f"drop 1 to {MAX_LISTED:,} files at a time; choose just the folders with documents"
        )
    seen = set()
    for offer in offers:
        if len(offer.name) > MAX_NAME or not all(map(_is_plain, offer.name.split("/"))):
            raise InputError(f"cannot keep a file named {offer.name[:MAX_NAME]!r}; rename it")
        if offer.name in seen:
            raise InputError(f"two files are named {offer.name!r}; rename one")
        seen.add(offer.name)


def _is_plain(name: str) -> bool:
    """Whether it names one thing within a folder: it is no step up, drive, device or path."""
    reserved = getattr(os.path, "isreserved", lambda _: False)  # only Windows has any
    special = name in ("", "..") or "\0" in name or reserved(name)
    return not special and PurePath(name).name == name


def _choose(offers: Sequence[Offer], outline: Path, report: Report) -> dict[int, Offer]:
    """The files that a build would read. It looks at empty ones that have their names."""
    from polyseme.corpus.finding import find_files
    from polyseme.corpus.readers import Source, format_of

    outline.mkdir(parents=True)
    try:
        for offer in offers:
            _stand_in(outline, offer)
        found = dict(find_files(outline, CorpusSettings(sealed=True), report))
    finally:
        shutil.rmtree(outline)
    wanted = {}
    for number, offer in enumerate(offers):
        if (path := found.get(offer.name)) is None:
            continue
        if not format_of(Source(path)) and path.suffix.lower() != ".css":  # which may hide text
            report.add(offer.name, Cause.UNKNOWN)
        elif offer.size > MAX_FILE:
            report.add(offer.name, Cause.TOO_LARGE)
        else:
            wanted[number] = offer
    return wanted


def _stand_in(outline: Path, offer: Offer) -> None:
    path = outline / offer.name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", errors="replace") as file:
            file.write(offer.rules or "")
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "its name is not text")
        raise InputError(f"cannot keep a file named {offer.name!r} ({cause}); rename it") from None
