"""PDF. A block's line is its page.

PDFium gives words and their places. The libraries that were to lay them out (pdftext, kreuzberg)
keep running heads, and mix columns that are drawn row by row.
"""

import json
import signal
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from polyseme.corpus.blocks import Block, visible
from polyseme.corpus.readers.pdf.columns import columns
from polyseme.corpus.readers.pdf.margins import without_running_heads
from polyseme.corpus.readers.pdf.paragraphs import column_blocks
from polyseme.corpus.readers.pdf.rows import Fragment, rows_of
from polyseme.corpus.readers.source import MAX_OFFICE, Source
from polyseme.files.unpacking import TooLargeError

MAX_MEMORY = 1 << 30
MAX_SECONDS = 600
_PROGRAM = Path(__file__).with_name("extract.py")


def read(source: Source) -> list[Block]:
    printed = _extract(source.data(MAX_OFFICE))
    pages = without_running_heads([rows_of(_fragments(page, source)) for page in printed])
    return column_blocks([(n, column) for n, p in enumerate(pages, 1) for column in columns(p)])


def _extract(data: bytes) -> list[bytes]:
    command = [sys.executable, "-P", str(_PROGRAM), str(MAX_MEMORY)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise TooLargeError("PDFium ran out of time") from None
    # Short of memory, PDFium stops itself or is killed. A bad access is the mark of a broken file.
    if done.returncode < 0 and -done.returncode not in (signal.SIGSEGV, signal.SIGBUS):
        raise TooLargeError("PDFium ran out of memory")
    done.check_returncode()
    return done.stdout.splitlines()


def _fragments(page: bytes, source: Source) -> Iterator[Fragment]:
    for order, (raw, left, right, y, size, hidden) in enumerate(json.loads(page)):
        runs = [(_composed(text), look) for text, look in raw]
        text = " ".join(text for text, _ in runs)
        if text.strip() and not (hidden and source.hides(text)):
            yield Fragment(text, runs, left, right, y, size, order)


def _composed(text: str) -> str:
    """Without ligatures. PDFium gives a rare character in two halves, and a damaged one in one."""
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFKC", visible(whole))
