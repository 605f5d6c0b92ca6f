"""The documents of a corpus, one after another, and a report of what was left out."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from polyseme.corpus.blocks import Block, Document
from polyseme.corpus.omissions import Cause, Report, SkipError
from polyseme.corpus.repeats import Repeats
from polyseme.corpus.settings import CorpusSettings
from polyseme.errors import InputError
from polyseme.progress import log, tracked
from polyseme.text.controls import printable

_REMEDY = "pass text, Markdown, HTML, PDF or office files that hold prose"


def read_documents(
    path: Path, settings: CorpusSettings | None = None, report: Report | None = None
) -> Iterator[Document]:
    """Each document under a path. What is left out is added to `report`, and logged at the end."""
    from polyseme.corpus.finding import find_files
    from polyseme.corpus.readers import Source, read_blocks

    settings, report = settings or CorpusSettings(), report or Report()
    keep = settings.keep
    files = find_files(path, settings, report)
    boundary = path.resolve() if settings.sealed else None
    with closing(Repeats()) as repeats:
        for name, file in tracked(files, "Reading documents", len(files)):
            source = Source(file, keeps_hidden="hidden" in keep, boundary=boundary)
            repeated = repeats.count
            try:
                blocks = read_blocks(source, any_type="unknown" in keep or file == path)
                if not (first := next(blocks, None)):
                    raise SkipError(Cause.EMPTY)
                title = " ".join(first.text.split()) if first.heading else None
                if "repeats" not in keep:
                    blocks = repeats.unseen(chain([first], blocks), source.is_paged)
                    if not (first := next(blocks, None)):
                        raise SkipError(Cause.COPY)
            except SkipError as skip:
                report.add(name, skip.cause)
            else:
                report.read += 1
                yield Document(name, title, _guarded(chain([first], blocks), name, report))
                report.add(name, Cause.REPEATS, repeats.count > repeated)
            report.add(name, Cause.HIDDEN, source.had_hidden)
    _announce(path, report)


def _guarded(blocks: Iterator[Block], name: str, report: Report) -> Iterator[Block]:
    """Plain text is read as it is used, so its file can fail halfway, as when a disk is pulled."""
    try:
        yield from blocks
    except SkipError as skip:
        report.add(name, skip.cause)


def _announce(path: Path, report: Report) -> None:
    lines = [printable(line) for line in report.lines()]
    if not report.read:
        cause = f"no text to read [{'] ['.join(lines)}]" if lines else "no files"
        raise InputError(f"the corpus {path} has {cause}; {_REMEDY}")
    if lines:
        log.warning("%s: files read: %s; left out:", printable(str(path)), f"{report.read:,}")
        for line in lines:
            log.warning("  %s", line)
