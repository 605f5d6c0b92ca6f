"""Writing entries in the formats that people and their tools read."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, Literal, get_args

from polyseme.entries import Entry
from polyseme.errors import InputError
from polyseme.export.glossary import Glossary, printable_entry
from polyseme.export.html import write_html
from polyseme.export.jsonl import write_jsonl
from polyseme.export.lmf import write_lmf
from polyseme.export.prose import write_markdown, write_text
from polyseme.export.sheets import write_csv, write_tsv, write_xlsx
from polyseme.export.tbx import write_tbx, write_tbx2
from polyseme.export.tei import write_tei
from polyseme.text.controls import printable

__all__ = ["Format", "check_format", "format_of", "write_entries"]

Format = Literal["text", "jsonl", "csv", "tsv", "xlsx", "md", "tbx", "tei", "lmf", "tbx2", "html"]

_WRITERS: dict[Format, Callable[[Glossary, BinaryIO], None]] = {
    "text": write_text,
    "jsonl": write_jsonl,
    "csv": write_csv,
    "tsv": write_tsv,
    "xlsx": write_xlsx,
    "md": write_markdown,
    "tbx": write_tbx,
    "tei": write_tei,
    "lmf": write_lmf,
    "tbx2": write_tbx2,
    "html": write_html,
}
_EXTENSIONS: dict[str, Format] = {
    ".txt" if format == "text" else f".{format}": format for format in _WRITERS
}
_XML_EXTENSIONS: dict[str, Format] = {".tbx.xml": "tbx", ".tei.xml": "tei", ".lmf.xml": "lmf"}


def write_entries(
    entries: Iterable[Entry],
    file: BinaryIO,
    format: Format,
    *,
    field: str | None = None,
    language: str = "en",
) -> None:
    """Write entries to a file that is open for bytes, and leave it open.

    text, jsonl, csv, tsv and md are flushed after each entry; no format holds them in memory.
    `field` is the subject of the entries, and `language` is their BCP 47 tag.
    """
    check_format(format)
    if format != "jsonl":  # which has its own way to spell any character
        entries, field = map(printable_entry, entries), field and printable(field)
    _WRITERS[format](Glossary(entries, field or None, language), file)
    file.flush()


def check_format(format: Format) -> Format:
    if format not in _WRITERS:
        raise InputError(f"no format {format!r}; choose from {', '.join(get_args(Format))}")
    return format


def format_of(path: str | Path) -> Format:
    """The format that a file's extension stands for."""
    name = Path(path).name.lower()
    for extension, format in (_EXTENSIONS | _XML_EXTENSIONS).items():
        if name.endswith(extension):
            return format
    choices = _XML_EXTENSIONS if name.endswith(".xml") else _EXTENSIONS
    raise InputError(
        f"cannot tell the format of {path} from its name; "
        f"end it with one of {', '.join(choices)}, or pass --format"
    )
