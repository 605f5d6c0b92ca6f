"""A program that reads a PDF from standard input, and prints each page's `Fragment`s as JSON.

It has a process of its own because PDFium unpacks without bound, and aborts when memory runs out.
It imports nothing of polyseme, so that it starts quickly.
"""

import ctypes
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

_GAP = 0.75
"""In ems. Words that stand further apart may be in two columns."""
_WORD = re.compile(r"[^\s\0-\x1f\ufffe]+[\x02\ufffe]?")  # PDFium's signs for a line's last hyphen
_LOOKS = {
    "code": re.compile(rb"(?i)mono(?!type)|courier|consol|menlo|nimbusmon|(?:cm|sf)\w?tt"),
    "bold": re.compile(rb"(?i)bold|black|demi|-medi\b|-mediital|(?:cm|sf)(?:bx|b\d)"),
    "italic": re.compile(rb"(?i)ital|oblique|-it\b|(?:cm|sf)(?:ti|sl)"),
}
_NOTE_MARK = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[^\d\s][.,;:)”]))\d{1,3}$")


class Style(NamedTuple):
    size: float
    look: str
    angle: int
    invisible: bool


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """Of its baseline, downwards."""
    style: Style


class _Page:
    def __init__(self, page: Any) -> None:
        self._text, self._box = page.get_textpage(), page.get_bbox()
        self._raw = self._text.raw
        self._styles: dict[int | None, Style] = {}

    def words(self) -> Iterator[Word]:
        raw, (left, bottom, right, top) = self._raw, self._box
        codes = [pdfium.FPDFText_GetUnicode(raw, at) for at in range(self._text.count_chars())]
        x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        for found in _WORD.finditer("".join(chr(min(code, 0x10FFFF)) for code in codes)):
            text, first, last = found[0], found.start(), found.end() - 1
            style = self._style(first + (len(text) > 1 and text[0] in '(“‘"['))
            if (note := _NOTE_MARK.search(text)) and self._style(last).size < 0.85 * style.size:
                text = text[: note.start()]
            pdfium.FPDFText_GetCharOrigin(raw, first, x, y)
            pdfium.FPDFText_GetLooseCharBox(raw, last, box)
            if not (left - 1 <= x.value <= right and bottom <= y.value <= top):
                style = style._replace(invisible=True)
            # Turned so that the text runs to the right.
            cos, sin = math.cos(math.radians(style.angle)), math.sin(math.radians(style.angle))
            end = max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin)
            start, down = x.value * cos + y.value * sin, x.value * sin - y.value * cos
            text = text[:-1] + "-" if text[-1] in "\x02\ufffe\xad" else text
            yield Word(text, start, end, down, style)

    def _style(self, at: int) -> Style:
        piece = pdfium.FPDFText_GetTextObject(self._raw, at)
        if (key := ctypes.addressof(piece.contents) if piece else None) not in self._styles:
            matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(256)
            pdfium.FPDFText_GetMatrix(self._raw, at, matrix)
            pdfium.FPDFText_GetFontInfo(self._raw, at, name, len(name), None)
            size = pdfium.FPDFText_GetFontSize(self._raw, at) * math.hypot(matrix.c, matrix.d)
            mode = pdfium.FPDFTextObj_GetTextRenderMode(piece)
            self._styles[key] = Style(
                round(max(abs(size), 0.1), 1),
                next((look for look, fonts in _LOOKS.items() if fonts.search(name.value)), ""),
                5 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) % 360,
                mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE,
            )
        return self._styles[key]


def _fragments(page: Any) -> Iterator[tuple[Any, ...]]:
    words = list(_Page(page).words())
    # Text at another angle is a watermark or a stamp.
    angles = Counter(word.style.angle for word in words).most_common(1)
    words = [word for word in words if word.style.angle == angles[0][0]]
    # On a scan, the invisible text is what was recognised in the picture.
    is_scan = 2 * sum(word.style.invisible for word in words) > len(words) and any(
        page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])
    )
    gaps = [None, *(_gap(*pair) for pair in pairwise(words)), None]
    start = 0
    for end in range(1, len(words) + 1):
        if not _is_space(gaps[end], (gaps[end - 1], *gaps[end + 1 : end + 2])):
            yield _fragment(words[start:end], words[start].style.invisible and not is_scan)
            start = end


def _gap(word: Word, following: Word) -> float | None:
    """In ems, if the two are on one line."""
    size = max(word.style.size, following.style.size)
    gap = (following.left - word.right) / size
    level = abs(word.y - following.y) < 0.6 * size
    return gap if level and gap > -1 and word.style.invisible == following.style.invisible else None


def _is_space(gap: float | None, beside: tuple[float | None, ...]) -> bool:
    """A justified line has wide spaces too, but they are all alike."""
    return gap is not None and (gap < _GAP or any(g and abs(g - gap) < 0.1 for g in beside))


def _fragment(words: list[Word], hidden: bool) -> tuple[Any, ...]:
    usual = sorted(words, key=lambda word: word.style.size)[len(words) // 2]
    size = usual.style.size
    shown = [w for w in words if not (w.text.isdigit() and w.y < usual.y - 0.2 * size)]  # notes
    looks = groupby(shown, lambda word: word.style.look)
    runs = [(" ".join(word.text for word in run), look) for look, run in looks]
    return runs, words[0].left, words[-1].right, usual.y, size, hidden


def main(most_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        inherited, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if inherited == resource.RLIM_INFINITY or inherited > most_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for page in pypdfium2.PdfDocument(sys.stdin.buffer.read()):
        print(json.dumps(list(_fragments(page))))
        page.close()


if __name__ == "__main__":
    main(int(sys.argv[1]))
