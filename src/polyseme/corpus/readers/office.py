"""What the readers of zipped XML formats share. Each writes its document as plain HTML."""

import posixpath
import re
from collections.abc import Iterable
from html import escape
from itertools import groupby
from operator import itemgetter
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from polyseme.corpus.readers.roles import Element
from polyseme.corpus.readers.tree import LINE

type Run = tuple[str, str]
"""Some text, and the tag of its look, such as `em`, or an empty string."""

NOT_PROSE = re.compile(
    r"\b(?:toc|macro|preformatted|verbatim|table of|index|contents \d)|code\b(?! of)", re.IGNORECASE
)
"""Names of paragraph styles."""
MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|typewriter", re.IGNORECASE)
"""Names of fonts."""


def parse_part(archive: ZipFile, name: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(archive.read(name), parser)


def resolve(part: str, link: str) -> str:
    """The name of the member that one member of an archive links to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link))).lstrip("/")


def relationships(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and name of each part that a part of a Microsoft Office file refers to, by id."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in archive.NameToInfo:
        return {}
    return {
        link.get("Id"): (posixpath.basename(link.get("Type")), resolve(part, link.get("Target")))
        for link in parse_part(archive, listing)
        if link.get("TargetMode") != "External"
    }


def main_part(archive: ZipFile) -> str:
    return dict(relationships(archive, "").values())["officeDocument"]


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str, default: str = "") -> str:
    """An attribute in any namespace, for Office has two sets of them."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.endswith(f"}}{name}")), default)


def paragraph(runs: Iterable[Run], line: int, heading: int = 0) -> str:
    parts = []
    for look, group in groupby(runs, itemgetter(1)):
        text = escape("".join(text for text, _ in group)).replace("\n", "<br>")
        parts.append(f"<{look}>{text}</{look}>" if look else text)
    tag = f"h{min(heading, 6)}" if heading else "p"
    return f'<{tag} {LINE}="{line}">{"".join(parts)}</{tag}>'
