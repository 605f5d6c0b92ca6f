"""Markdown: CommonMark with GitHub's extensions, footnotes and definition lists."""

import re

import comrak

from polyseme.corpus.blocks import Block
from polyseme.corpus.readers.dialects import to_commonmark
from polyseme.corpus.readers.html import page_blocks
from polyseme.corpus.readers.source import Source

_EXTENSIONS = comrak.ExtensionOptions()
_EXTENSIONS.description_lists = _EXTENSIONS.footnotes = _EXTENSIONS.strikethrough = True
_EXTENSIONS.table = _EXTENSIONS.tasklist = _EXTENSIONS.wikilinks_title_after_pipe = True
_RENDERING = comrak.RenderOptions()
_RENDERING.sourcepos = _RENDERING.unsafe_ = True  # the HTML is only ever parsed

_SWALLOWING = re.compile(r"<(?=(iframe|plaintext|script|style|textarea|title|xmp)\b)", re.I)
"""Left open, as a placeholder in prose, such a tag would take the rest of the file for its own."""


def read(source: Source) -> list[Block]:
    return commonmark_blocks(to_commonmark(source.text()), source)


def commonmark_blocks(text: str, source: Source) -> list[Block]:
    page = comrak.render_markdown(text, _EXTENSIONS, None, _RENDERING)
    closed = {tag.lower() for tag in re.findall(r"</(\w+)", text)}
    page = _SWALLOWING.sub(lambda tag: "<" if tag[1].lower() in closed else "&lt;", page)
    return page_blocks(page, source, converted=True)
