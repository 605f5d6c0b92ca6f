"""The prose of PDF and DOCX. A block's line is its page in a PDF, and its paragraph in a DOCX."""

import json
import re
import signal
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from io import BytesIO

from polyseme.corpus.blocks import GLOSSARY_LINE, Block
from polyseme.corpus.readers import pdf_text
from polyseme.files.unpacking import TooLargeError

MAX_PDF_MEMORY = 1 << 30
MAX_PDF_SECONDS = 600

_BULLET = re.compile(r"[•◦▪‣\uf0b7*–-]\s+|\(?(?:\d{1,3}|[a-z])[.)]\s+")
_BROKEN_WORD = re.compile("[\x02\ufffe]")  # PDFium's marks for a hyphen at the end of a line
_NOT_PROSE = re.compile(r"toc|code|macro|preformatted|verbatim|table of|index", re.IGNORECASE)


def pdf_blocks(data: bytes) -> Iterator[Block]:
    command = [sys.executable, "-P", pdf_text.__file__, str(MAX_PDF_MEMORY)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MAX_PDF_SECONDS)
    except subprocess.TimeoutExpired:
        raise TooLargeError("PDFium ran out of time") from None
    # Short of memory, PDFium stops itself or is killed. A bad access is the mark of a broken file.
    if done.returncode < 0 and -done.returncode not in (signal.SIGSEGV, signal.SIGBUS):
        raise TooLargeError("PDFium ran out of memory")
    done.check_returncode()
    for number, text in enumerate(json.loads(done.stdout), 1):
        yield from _page_blocks(unicodedata.normalize("NFKC", _BROKEN_WORD.sub("", text)), number)


def _page_blocks(text: str, page: int) -> Iterator[Block]:
    """A PDF has only lines. A paragraph ends where one stops well short of the margin."""
    lines = list(filter(None, map(str.strip, text.splitlines())))
    if not lines:
        return
    width = sorted(map(len, lines))[len(lines) * 3 // 4]
    paragraph: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        bullet = None if paragraph else _BULLET.match(line)
        paragraph.append(line[bullet.end() :] if bullet else line)
        short = len(line) < 0.7 * width and not following[:1].islower()
        listed = GLOSSARY_LINE.match(paragraph[0]) and GLOSSARY_LINE.match(following)
        if short or listed or not following or _BULLET.match(following):
            heading = (
                len(paragraph) == 1
                and short
                and line[-1].isalpha()
                and not GLOSSARY_LINE.match(line)
            )
            yield Block(" ".join(paragraph), page, heading)
            paragraph = []


def docx_blocks(data: bytes) -> Iterator[Block]:
    from docx import Document

    document = Document(BytesIO(data))
    # Asking each paragraph for its style would search all the styles each time.
    styles = {style.style_id: style.name or "" for style in document.styles}
    for number, paragraph in enumerate(document.paragraphs, 1):
        style = styles.get(paragraph._p.style, "")
        if not _NOT_PROSE.search(style):
            heading = style.lower().startswith(("heading", "title"))
            yield Block(" ".join(paragraph.text.split()), number, heading)
