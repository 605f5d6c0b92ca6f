"""AsciiDoc, rewritten as CommonMark with each line in its place."""

import re
from collections.abc import Iterator

from polyseme.corpus.blocks import Block
from polyseme.corpus.readers.markdown import commonmark_blocks
from polyseme.corpus.readers.source import Source

_VERBATIM = re.compile(r"(?:-{4,}|\.{4,}|\+{4,}|/{4,})$|```")
_NO_TEXT = re.compile(r"(?:={4,}|\*{4,}|_{4,}|--|\+|<<<|''')$|\[.*\]$|\w+::\S*\[.*\]$|\.[^\s.]")
_ATTRIBUTE = re.compile(r":!?([\w-]+)!?:(?:\s+(.*))?$")
_HEADING = re.compile(r"(={1,6}) +")
_TERM = re.compile(r"(\S.{0,100}?)(?:::{1,3}|;;)(?:\s+(.*))?$")
_PREFIX = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): |(\*+|\.+|<\d+>) +")
_INLINE = re.compile(
    r"\{(?P<attribute>[\w-]+)\}|<<(?:[^,<>]*,)?(?P<reference>[^<>]*)>>"
    r"|\b(?:footnote|image|indexterm):[^\s\[]{0,200}\[[^\[\]]*\]|\[\[[^\[\]]*\]\]|\({3}[^()]*\){3}"
    r"|\b(?:https?|link\w*|xref|mailto|kbd|btn):(?P<to>[^\s\[]{0,200})\[(?P<words>[^\[\]]*)\]"
)


def read(source: Source) -> list[Block]:
    return commonmark_blocks("\n".join(_lines(source.text())), source)


def _lines(text: str) -> Iterator[str]:
    attributes: dict[str, str] = {}

    def replacement(markup: re.Match[str]) -> str:
        if name := markup["attribute"]:
            return attributes.get(name, markup[0])
        return markup["reference"] or markup["words"] or markup["to"] or ""

    until: str | None = None  # the line that ends a block of code or a comment
    in_table = in_paragraph = after_term = False
    for line in map(str.rstrip, text.split("\n")):
        kept = ""
        if until is not None:
            until = None if line == until else until
        elif _VERBATIM.match(line):
            until = "```" if line[0] == "`" else line
        elif line.startswith("|==="):
            in_table = not in_table
        elif attribute := _ATTRIBUTE.match(line):
            attributes[attribute[1]] = (attribute[2] or "")[:200]
        elif line.startswith("//"):
            kept = "<span></span>" * in_paragraph
        elif not _NO_TEXT.match(line) and (in_paragraph or after_term or line[:1] not in " \t"):
            kept = _block(_INLINE.sub(replacement, line.strip()), in_table)
        if line:
            after_term = bool(kept) and line.endswith(("::", ";;"))
        in_paragraph = bool(kept)
        yield kept


def _block(text: str, in_table: bool) -> str:
    if heading := _HEADING.match(text):
        return f"{'#' * len(heading[1])} {text[heading.end() :]}"
    if in_table and "|" in text:
        cells = [cell.strip() for cell in text.split("|")[1:]]
        return f"- {cells[0]}: {' '.join(cells[1:])}" if cells[1:] else f"- {cells[0]}"
    if term := _TERM.match(text):
        # After the empty span, the rest of the line is still read as Markdown.
        return f"- <span></span><dt>{term[1]}</dt>{term[2] or ''}"
    if prefix := _PREFIX.match(text):
        return "- " * bool(prefix[1]) + text[prefix.end() :]
    return text
