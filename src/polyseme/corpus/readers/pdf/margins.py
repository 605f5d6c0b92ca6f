"""Running heads, running feet and page numbers: what returns in one place, page after page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from polyseme.corpus.readers.pdf.rows import Row, longest, text_of

_DEPTH = 3
"""Rows at each end of a page that may be in its margin."""
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:[Pp]age|[Pp]ágina|Pagina|Seite|p\.) )?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|\w\w\w?) ?\d+)?\W*"
)
_NUMBER = re.compile(r"\d{1,6}")
_OUTER_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")


def without_running_heads(pages: list[list[Row]]) -> list[list[Row]]:
    pages = list(_without_copies(pages))
    sizes = [longest(row).size for page in pages for row in page]
    body = median(sizes) if sizes else 0
    for end, inward in ((0, 1), (-1, -1)) * _DEPTH:
        places = defaultdict(list)
        for number, page in enumerate(pages):
            if page:
                places[round(longest(page[end]).y / 4)].append((number, page[::inward][:2]))
        for edges in places.values():
            for number in list(_in_margin(edges, body)):
                del pages[number][end]
    return pages


def _without_copies(pages: list[list[Row]]) -> Iterator[list[Row]]:
    """Or else every row of a page that is there twice would seem to be a running head."""
    seen = set()
    for page in pages:
        texts = tuple(text for text in map(text_of, page) if not _PAGE_NUMBER.fullmatch(text))
        yield [] if texts in seen else page
        seen.add(texts)


def _in_margin(edges: list[tuple[int, list[Row]]], body: float) -> Iterator[int]:
    """Of some pages whose outermost rows are at one height, those where it is no part of the text.

    Each comes with its number, and that row and the next one.
    """
    keys = {number: _keys(text_of(rows[0]), number) for number, rows in edges}
    counts = Counter(key for own in keys.values() for key in own)
    repeated = {number for number, own in keys.items() if any(counts[key] > 1 for key in own)}
    is_margin = 2 * len(repeated) > len(edges)
    for number, rows in edges:
        row, text = longest(rows[0]), text_of(rows[0])
        apart = len(rows) > 1 and abs(longest(rows[1]).y - row.y) > 1.8 * row.size
        if row.size > 1.15 * body:  # "Chapter 3" is a heading
            is_furniture = counts[text] > max(2, len(edges) / 2)
        elif is_margin:
            is_furniture = number in repeated or (apart and text[-1] not in ".,")
        else:
            is_furniture = apart and bool(_PAGE_NUMBER.fullmatch(text))
        if is_furniture:
            yield number


def _keys(text: str, page: int) -> set[str | int]:
    """What a running head shares with others: its words, or its count of the pages."""
    if text.endswith(".") and not re.search(r"(?i)\bpage \d", text):  # sentences may be much alike
        return {text}
    offsets = (int(number) - page for number in _OUTER_NUMBER.findall(text))
    return {text, _NUMBER.sub("#", text), *offsets}
