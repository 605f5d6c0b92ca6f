"""Streaming an XML dictionary, with no entity expanded and nothing fetched."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import IO, Any

from polyseme.errors import InputError
from polyseme.text.words import tidy


def root_name(file: IO[bytes], source: str) -> str:
    """The name of a document's root. The file is left at its start."""
    with _well_formed(source):
        name = local_name(next(_events(file))[1])
    file.seek(0)
    return name


def read_elements(file: IO[bytes], source: str, names: Collection[str]) -> Iterator[Any]:
    """Each element with one of these names, which is emptied once the caller has read it."""
    with _well_formed(source):
        events = _events(file)
        declarations = next(events)[1].getroottree().docinfo.internalDTD
        if declarations is not None and declarations.entities():
            raise InputError(f"{source} declares XML entities; write their text in their place")
        for event, element in events:
            if event == "end" and local_name(element) in names:
                yield element
                element.clear()


def local_name(element: Any) -> str:
    """An element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def text_of(element: Any) -> str:
    return tidy("".join(element.itertext()))


def _events(file: IO[bytes]) -> Iterator[tuple[str, Any]]:
    from lxml import etree

    return etree.iterparse(
        file, ("start", "end"), resolve_entities=False, load_dtd=False, no_network=True
    )


@contextmanager
def _well_formed(source: str) -> Iterator[None]:
    from lxml import etree

    try:
        yield
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{source} is not whole, well-formed XML ({tidy(error.msg)}); "
            "mend it, or fetch it again"
        ) from None
