"""The markup within a paragraph of reStructuredText, or of plain text that borrows from it."""

import re

from polyseme.corpus.blocks import Mark, MarkKind, mark, visible
from polyseme.corpus.readers.directives import role_kind

_INLINE = re.compile(
    r"(?=[`:*\[])(?:``(?P<code>[^`]+)``"
    r"|(?::(?P<role>[\w:+-]{1,30}):)?`[~!]?(?P<words>[^`<]*[^`<\s])(?:\s*<[^`>]*>)?`(?P<link>_{0,2})"
    r"|(?<![\w*])\*{1,2}(?P<emphasis>[^\s*](?:[^*]*[^\s*])?)\*{1,2}(?![\w*])"
    r"|\[[\w#*-]+\]_)"
)


def without_markup(text: str) -> tuple[str, tuple[Mark, ...]]:
    text = visible(text)
    if "`" not in text and "*" not in text and "]_" not in text:
        return text, ()
    marks = []

    def shown(markup: re.Match[str]) -> str:
        words = markup["code"] or markup["words"] or markup["emphasis"] or ""
        kind: MarkKind = "code" if markup["code"] else role_kind(markup["role"] or "")
        if found := mark(words, "link" if markup["link"] else kind):
            marks.append(found)
        return words

    return _INLINE.sub(shown, text), tuple(marks)
