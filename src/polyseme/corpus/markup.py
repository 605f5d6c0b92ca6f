"""The prose of Markdown and HTML."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TextIO

from polyseme.corpus.blocks import Block
from polyseme.corpus.sentences import LABEL
from polyseme.files.unpacking import TooLargeError

MAX_MARKDOWN_DEPTH = 100
"""A list within a list takes two levels."""

_PAGE_END = re.compile(r"</(?:html|body) *>", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_INLINE_TAGS = frozenset(
    """
    a abbr acronym b bdi big cite code del dfn em font i ins kbd mark q s samp small span strong
    sub sup time tt u var wbr
    """.split()  # noqa: SIM905
)
_HIDDEN_TAGS = frozenset(
    """
    aside button footer head math menu nav noscript pre script select style svg template textarea
    """.split()  # noqa: SIM905
)
_HIDDEN_NAMES = re.compile(
    r"(?:^|\s)(?:nav|navbar|navigation|navheader|navfooter|banner|contentinfo|search|menu|sidebar"
    r"|breadcrumbs?|footer|toc|headerlink)(?:\s|$)"
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def markdown_blocks(file: TextIO) -> Iterator[Block]:
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), file.read())
    opener = ""
    tokens = _markdown().parse(text)
    if any(token.level + 1 >= MAX_MARKDOWN_DEPTH for token in tokens):  # the rest was dropped
        raise TooLargeError("nested too deeply")
    for token in tokens:
        if token.type == "inline" and opener in ("paragraph_open", "heading_open"):
            yield from _entries(_inline_text(token), token.map[0] + 1, opener == "heading_open")
        opener = token.type


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_DEPTH})
    return parser.enable(["table", "strikethrough"])


def _inline_text(token: Any) -> str:
    parts, linked, in_link = [], 0, False
    for child in token.children:
        if child.type in ("text", "code_inline"):
            parts.append(child.content)
            linked += in_link * len(child.content)
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif child.type in ("link_open", "link_close"):
            in_link = child.type == "link_open"
    return _unless_navigation("".join(parts), linked).replace("\n: ", ":\n")  # a definition list


def _entries(text: str, line: int, heading: bool) -> Iterator[Block]:
    """A paragraph, or each of its lines if they are all lines of a glossary."""
    lines = text.split("\n")
    for offset, part in enumerate(lines if all(map(LABEL.match, lines)) else [text]):
        yield Block(part, line + offset, heading)


def _unless_navigation(text: str, linked: int) -> str:
    return "" if linked > 0.8 * len(text.strip()) else text


def html_blocks(file: TextIO) -> Iterator[Block]:
    from lxml import etree

    # Without huge_tree, libxml2 stops in silence at a large inline image or at 256 open tags.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # A browser shows what follows the end of the page, and libxml2 would drop it.
    root = etree.fromstring(_PAGE_END.sub("", file.read()).encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise TooLargeError("nested too deeply")
    if root is None:
        return
    term = ""
    for tag, block in _runs(root):
        if tag == "dt":
            term = " ".join(block.text.split()).rstrip(":") + ": "
        else:
            yield block._replace(text=term + block.text)
            term = ""


def _runs(root: Any) -> Iterator[tuple[str, Block]]:
    """The text between one block's tag and the next, with the tag that ends it."""
    from lxml import etree

    parts: list[str] = []
    line, linked = 1, 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if tag == "br" and not _ends_entry(element):
            parts.append(" ")
        elif tag not in _INLINE_TAGS and tag != "img":
            text = _unless_navigation("".join(parts), linked)
            if prose := text.strip():
                line += text.count("\n", 0, len(text) - len(text.lstrip()))
                yield (
                    tag if event == "end" else "",
                    Block(prose, line, tag in _HEADINGS and event == "end"),
                )
            line = element.sourceline if event == "start" else line + prose.count("\n")
            parts, linked = [], 0
        if event == "end":
            parts.append(element.tail or "")
        elif _is_hidden(element):
            walk.skip_subtree()
        else:
            parts.append(element.text or "")
            if tag == "a" and element.get("href") and not [*element.iterancestors("a")]:
                linked += sum(map(len, element.itertext()))


def _ends_entry(line_break: Any) -> bool:
    """Whether a line break stands between two lines of a glossary, or before other markup."""
    tail = (line_break.tail or "").strip()
    return not tail or bool(LABEL.match(tail))


def _is_hidden(element: Any) -> bool:
    if element.tag == "table":  # one that holds headings is the layout of an old page
        return next(element.iter(*_HEADINGS), None) is None
    if element.tag == "sup":  # the mark of a footnote
        return element.find("a") is not None
    names = " ".join(filter(None, map(element.get, ("role", "class", "id"))))
    named = element.tag not in ("html", "body", "section") and _HIDDEN_NAMES.search(names)
    return element.tag in _HIDDEN_TAGS or bool(named)
