"""Rewrites the Markdown of documentation tools as CommonMark, and keeps each line in its place.

It knows MkDocs, MyST, Docusaurus and other MDX, VitePress, Pandoc and Quarto, Hugo, Jekyll,
GitBook and Obsidian. Their containers are removed, and the prose in them is moved to the margin.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from polyseme.corpus.readers.directives import OPENS_WITH_PROSE, holds_prose, role_kind

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?!\s*\n).*?\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_FENCE = re.compile(r"(`{3,}(?!.*`)|~{3,}|:{3,}|/{3,}|\$\$$)\s*(?:\{([a-z][\w:-]*)\})?\s*(.*)")
_ITEM = re.compile(r"(?:>\s*|(?:[-*+]|\d+[.)])\s+){1,9}(?=```|~~~)")
_INDENTING = re.compile(r"(?:!!!|\?\?\?\+?) *\w|===[!+]* +[\"']")
_COMPONENT = re.compile(r"<(?:[A-Z][a-z][\w.]*(?:\s|$|/?>$)|\w+\s[^>]*\bmarkdown\b)")
_COMPONENT_END = re.compile(r"</(?:[A-Z][a-z][\w.]*|div|figure|details)>$")
_OPTION = re.compile(r":[\w-]+:(?:\s|$)")
_SCRIPT = re.compile(r"import (?:\{|['\"]|.* from ['\"])|export (?:const|default|function) ")
_NO_TEXT = re.compile(r"\([\w.:/-]+\)=$|\[\[?_?toc_?\]\]?$|-+8<-+|% |\+\+\+", re.IGNORECASE)
_SILENT = {
    re.compile(r"\{/\*"): re.compile(r"\*/\}"),
    re.compile(r"\{#\s"): re.compile(r"#\}"),
    re.compile(r"%%"): re.compile(r"%%"),
    re.compile(r"\{::comment\}"): re.compile(r"\{:/(?:comment)?\}"),
    re.compile(r"\{%-?\s*(?:comment|highlight)\b"): re.compile(r"end(?:comment|highlight) *-?%\}"),
    re.compile(r"\{\{[<%]\s*(?:comment|highlight|mermaid)\b"): re.compile(r"/\w+ *[>%]\}\}"),
}
"""How each kind of comment or code begins and ends."""
_ANY_SILENT = re.compile("`[^`]*`|" + "|".join(f"({start.pattern})" for start in _SILENT))
_INLINE = re.compile(
    r"(?=[`{\[])(?:\{(?P<role>[\w:+-]{1,30})\}`[~!]?(?P<words>[^`<]*)[^`]*`|(?P<code>`[^`]*`)"
    r"|\{\{[<%][^{}]*\}\}|\{%[^{}]*\}|\{(?::| ?[#.][\w-])[^{}]*\}|\[![\w-]+\][+-]?)"
)
_TEXT_ARGUMENT = re.compile(r'\btext="([^"]*)"|\bterm_id="([^"]*)"(?!.*\btext=)')
_ABBREVIATION = re.compile(r"^\*\[([^\]]+)\]:")
_TAGS = {"definition": "dfn", "link": "span", "emphasis": "em", "code": "code"}


@dataclass
class _Container:
    margin: int
    """The indent of the line that opened it."""
    end: str | None = None
    """Its closing fence, or `<` for a tag. With none, it ends where its indent does."""
    indent: int | None = None
    """How much further than the margin its first line stands."""
    is_glossary: bool = False


def to_commonmark(text: str) -> str:
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    return "\n".join(_Rewriter(text).lines())


class _Rewriter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._open: list[_Container] = []
        self._fence = ""
        """The end of the open block of code."""
        self._until: re.Pattern[str] | None = None
        """The end of the open comment, script or tag."""
        self._in_options = False
        self._ends = {end: [m.start() for m in end.finditer(text)][-1:] for end in _SILENT.values()}
        self._position = 0

    def lines(self) -> Iterator[str]:
        for line in self._text.split("\n"):
            yield self._rewrite(line.expandtabs(4).rstrip())
            self._position += len(line) + 1

    def _rewrite(self, line: str) -> str:
        text = line.lstrip()
        if self._fence:
            rest = text.lstrip("> ")
            if rest.startswith(self._fence) and not rest.strip(self._fence[0]):
                self._fence = ""
            return ""
        if self._until or "{" in text or "%%" in text:
            text = self._without_comments(text).strip()
        if not text:
            return ""
        indent = len(line) - len(line.lstrip())
        if self._open and self._closes(text, indent):
            return ""
        if self._in_options and _OPTION.match(text):
            return ""
        self._in_options = False
        margin = " " * max(0, indent - sum(box.indent or 0 for box in self._open))
        if self._open and (box := self._open[-1]).is_glossary:
            return f": {_inline(text)}" if margin and indent > box.margin else _inline(text)
        return margin + _inline(self._opens(text, indent))

    def _closes(self, text: str, indent: int) -> bool:
        """Whether a line is the end of a container. It also ends those that it stands left of."""
        while self._open and self._open[-1].end is None and indent <= self._open[-1].margin:
            self._open.pop()
        if not self._open:
            return False
        box = self._open[-1]
        if _COMPONENT_END.match(text) if box.end == "<" else text == box.end:
            self._open.pop()
            return True
        if box.indent is None:
            box.indent = max(0, indent - box.margin)
        return False

    def _opens(self, text: str, indent: int) -> str:
        """What remains of a line, once any container or code that it opens is noted."""
        if text[0].isalpha():
            if not indent and _SCRIPT.match(text):
                self._until = re.compile("^$") if text[-1] in "{([,>" else None
                return ""
            return text
        if fence := _FENCE.match(text, item.end() if (item := _ITEM.match(text)) else 0):
            return self._opens_fence(fence[1], fence[2], fence[3], indent)
        if _INDENTING.match(text):
            self._push(_Container(indent))
            return ""
        if _COMPONENT.match(text) and "</" not in text and (text[-1] == ">" or ">" not in text):
            if text[-1] != ">":
                self._until = re.compile(">$")
            elif not text.endswith("/>"):
                self._push(_Container(indent, "<"))
            return ""
        if _NO_TEXT.match(text) or (_COMPONENT_END.match(text) and text[2].isupper()):
            return ""
        return _ABBREVIATION.sub(r"\1:", text)

    def _opens_fence(self, fence: str, directive: str | None, rest: str, indent: int) -> str:
        # Quarto names a cell's language as MyST names a directive.
        is_cell = directive in ("r", "python", "julia", "bash", "sql", "ojs", "dot")
        if (is_cell or not holds_prose(directive)) if directive else fence[0] in "`~$":
            self._fence = fence
            return ""
        self._push(_Container(indent, fence, is_glossary=directive == "glossary"))
        self._in_options = True
        return rest if directive in OPENS_WITH_PROSE else ""

    def _push(self, box: _Container) -> None:
        self._open = [*self._open[-20:], box]  # some are never closed

    def _without_comments(self, text: str) -> str:
        kept: list[str] = []
        at = 0
        while True:
            if self._until:
                if not (end := self._until.search(text, at)):
                    return "".join(kept)
                self._until, at = None, end.end()
            start = next((m for m in _ANY_SILENT.finditer(text, at) if m.lastindex), None)
            if not start:
                return "".join(kept) + text[at:]
            closing = list(_SILENT.values())[(start.lastindex or 1) - 1]
            is_closed = self._ends[closing] >= [self._position + start.end()]
            kept.append(text[at : start.start() if is_closed else start.end()])
            self._until, at = closing if is_closed else None, start.end()


def _inline(text: str) -> str:
    return _INLINE.sub(_replacement, text) if "{" in text or "[!" in text else text


def _replacement(markup: re.Match[str]) -> str:
    if markup["role"]:
        tag = _TAGS[role_kind(markup["role"])]
        return f"<{tag}>{escape(markup['words'].strip())}</{tag}>"
    if not markup["code"] and (shown := _TEXT_ARGUMENT.search(markup[0])):
        return shown[1] or shown[2] or ""
    return markup["code"] or ""
