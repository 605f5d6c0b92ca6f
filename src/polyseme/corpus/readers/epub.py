"""EPUB books. A block's line is the place of its chapter in the book."""

from collections.abc import Iterator

from polyseme.corpus.blocks import Block
from polyseme.corpus.omissions import Cause, SkipError
from polyseme.corpus.readers.html import decoded, page_blocks
from polyseme.corpus.readers.office import parse_part, resolve
from polyseme.corpus.readers.source import Source


def read(source: Source) -> list[Block]:
    return [
        block._replace(text=" ".join(block.text.split()), line=number)
        for number, blocks in enumerate(_chapters(source), 1)
        for block in blocks
    ]


def _chapters(source: Source) -> Iterator[list[Block]]:
    archive = source.archive()
    name = parse_part(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package = parse_part(archive, name)
    files = {item.get("id"): resolve(name, item.get("href")) for item in package.iter("{*}item")}
    chapters = dict.fromkeys(files[entry.get("idref")] for entry in package.iter("{*}itemref"))
    if "META-INF/encryption.xml" in archive.NameToInfo:  # often only for its fonts
        locked = parse_part(archive, "META-INF/encryption.xml").iter("{*}CipherReference")
        if any(resolve("", reference.get("URI")) in chapters for reference in locked):
            raise SkipError(Cause.BROKEN)
    for chapter in chapters:

        def load(link: str, chapter: str = chapter) -> bytes:
            return archive.read(resolve(chapter, link))

        yield page_blocks(decoded(archive.read(chapter)), source, load=load)
