"""Counting once what several documents share: copies, other editions and boilerplate."""

import sqlite3
import string
from collections.abc import Iterable, Iterator
from hashlib import blake2b

from polyseme.corpus.blocks import Block

_LAYOUT = (string.whitespace + string.punctuation).encode().translate(None, b"+#<=>")
_TYPOGRAPHY = "‘’“”–—…\xa0"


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
        line = None
        waiting: list[Block] = []
        for block in blocks:
            if line is None or (paged and block.line != line):
                self._page, line = self._page + 1, block.line
            is_new = self._is_new(block)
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

    def _is_new(self, block: Block) -> bool:
        text = block.label + block.text if block.label else block.text
        if not text.isascii():  # editions in two formats differ in their quotes and dashes
            for sign in _TYPOGRAPHY:
                text = text.replace(sign, "")
        letters = text.encode(errors="replace").translate(None, _LAYOUT)
        key = int.from_bytes(blake2b(letters, digest_size=8).digest(), signed=True)
        # A row changes unless another page owns it.
        claim = (
            "INSERT INTO seen VALUES (?, ?) ON CONFLICT DO UPDATE SET page = page "
            "WHERE page = excluded.page"
        )
        return self._seen.execute(claim, (key, self._page)).rowcount > 0
