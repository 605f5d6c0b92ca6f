"""OpenDocument text, as shown with all changes accepted. A block's line is its paragraph."""

from collections.abc import Iterator
from functools import cache

from polyseme.corpus.blocks import Block
from polyseme.corpus.readers import office
from polyseme.corpus.readers.html import page_blocks
from polyseme.corpus.readers.office import Run, attribute, local_name
from polyseme.corpus.readers.roles import Element
from polyseme.corpus.readers.source import Source

_PASSED_OVER = frozenset(
    """
    alphabetical-index annotation binary-data desc illustration-index note-citation number
    ruby-text table-index table-of-content title tracked-changes
    """.split()  # noqa: SIM905
)
_SIGNS = {"s": " ", "tab": " ", "line-break": "\n"}
_TABLE_TAGS = {"table": "table", "table-row": "tr", "table-cell": "td"}


def read(source: Source) -> list[Block]:
    return page_blocks(_Document(source).html(), source, converted=True)


class _Document:
    def __init__(self, source: Source) -> None:
        archive = source.archive()
        self._source, self._content = source, office.parse_part(archive, "content.xml")
        parts = [office.parse_part(archive, n) for n in {"styles.xml"} & archive.NameToInfo.keys()]
        styles = (style for part in [*parts, self._content] for style in part.iter("{*}style"))
        self._styles = {attribute(style, "name"): style for style in styles}
        self._style = cache(self._inherit)
        self._line = 0
        self._boxes: list[Element] = []
        self._notes: list[tuple[int, Element]] = []

    def html(self) -> str:
        parts = list(self._blocks(self._content.find("{*}body")))
        for line, note in self._notes:
            self._line = line
            parts += self._blocks(note, step=0)
        return "".join(parts)

    def _inherit(self, name: str) -> dict[str, str]:
        chain: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = attribute(style, "parent-style-name")
        found = {"names": " ".join(attribute(s, "name") for s in chain[:2]).replace("_20_", " ")}
        for style in reversed(chain):
            for properties in style.iterchildren("{*}text-properties"):
                found |= {key.rpartition("}")[2]: value for key, value in properties.items()}
        return found

    def _blocks(self, parent: Element, step: int = 1) -> Iterator[str]:
        for child in parent:
            name = local_name(child)
            if name in ("p", "h"):
                self._line += step
                yield from self._paragraph(child, name)
            elif tag := _TABLE_TAGS.get(name):
                yield from (f"<{tag}>", *self._blocks(child, step), f"</{tag}>")
            elif name not in _PASSED_OVER and not self._is_hidden(child):
                yield from self._blocks(child, step)

    def _paragraph(self, element: Element, name: str) -> Iterator[str]:
        style = self._style(attribute(element, "style-name"))
        if office.NOT_PROSE.search(style["names"]):
            return
        fields = element.iter("{*}hidden-paragraph")
        if any(attribute(field, "is-hidden") == "true" for field in fields):
            style = style | {"display": "none"}
        level = int(attribute(element, "outline-level", "1")) if name == "h" else 0
        around = {"display": style.get("display", "")}
        runs = list(self._runs(element, around))
        yield office.paragraph(runs, self._line, level or int("Title" in style["names"].split()))
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            yield from self._blocks(box, step=0)

    def _runs(self, parent: Element, style: dict[str, str]) -> Iterator[Run]:
        struck = style.get("text-line-through-style", "none") != "none"
        hidden = style.get("display") == "none" and self._source.hides("".join(parent.itertext()))
        shown, look = not struck and not hidden, _look(style)
        if shown and parent.text:
            yield parent.text.replace("\n", " "), look
        for child in parent:
            name = local_name(child)
            if name in _SIGNS:
                yield _SIGNS[name], look
            elif name == "note" and shown:
                self._notes.append((self._line, child))
            elif "drawing" in child.tag and shown:
                self._boxes.append(child)
            elif name not in _PASSED_OVER and not self._is_hidden(child):
                yield from self._runs(child, style | self._style(attribute(child, "style-name")))
            if shown and child.tail:
                yield child.tail.replace("\n", " "), look

    def _is_hidden(self, element: Element) -> bool:
        """Whether it is a hidden section or field."""
        hidden = attribute(element, "display") == "none"
        hidden |= attribute(element, "is-hidden") == "true"
        return hidden and self._source.hides("".join(element.itertext()))


def _look(style: dict[str, str]) -> str:
    if office.MONOSPACED.search(style.get("font-name", "")):
        return "code"
    return "em" if style.get("font-weight") == "bold" or style.get("font-style") == "italic" else ""
