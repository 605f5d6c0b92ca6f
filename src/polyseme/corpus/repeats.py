"""Counting once what several documents share: copies, other editions and boilerplate."""

import re
import sqlite3
import string
from collections.abc import Iterable, Iterator
from itertools import batched, groupby

from polyseme.corpus.blocks import Block

_LAYOUT = (string.whitespace + string.punctuation).encode().translate(None, b"+#<=>")
_TYPOGRAPHY = re.compile("[‘’“”–—…\xa0]")
_BATCH = 200
_CLAIM = """
INSERT INTO seen SELECT value, ? FROM json_each(?) WHERE true
ON CONFLICT DO UPDATE SET page = page WHERE page = excluded.page RETURNING hash
"""
"""Gives the hashes that no other page owns."""


class Repeats:
    """Remembers each paragraph's hash in a temporary file, so that memory stays flat."""

    def __init__(self) -> None:
        self.count = 0
        """Paragraphs that were left out."""
        self._page = 0
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (hash INTEGER PRIMARY KEY, page INTEGER)")

    def close(self) -> None:
        self._seen.close()

    def unseen(self, blocks: Iterable[Block], paged: bool) -> Iterator[Block]:
        """The blocks that no earlier page had, and the headings above them.

        A document is one page, unless it is `paged`.
        """
        waiting: list[Block] = []
        for _, page in groupby(blocks, lambda block: paged and block.line):
            self._page += 1
            for block, is_new in self._judged(page):
                if block.heading:
                    waiting = [above for above in waiting if above.heading < block.heading]
                    waiting.append(block)
                if not is_new:
                    self.count += not block.heading
                    continue
                yield from waiting
                waiting.clear()
                if not block.heading:
                    yield block

    def _judged(self, page: Iterable[Block]) -> Iterator[tuple[Block, bool]]:
        for batch in batched(page, _BATCH, strict=False):
            hashes = list(map(_hash, batch))
            own = {row[0] for row in self._seen.execute(_CLAIM, (self._page, str(hashes)))}
            yield from zip(batch, map(own.__contains__, hashes), strict=True)


def _hash(block: Block) -> int:
    text = block.label + block.text if block.label else block.text
    if not text.isascii():  # editions in two formats differ in their quotes and dashes
        text = _TYPOGRAPHY.sub("", text)
    return hash(text.encode(errors="replace").translate(None, _LAYOUT))
