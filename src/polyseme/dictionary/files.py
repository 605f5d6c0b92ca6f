"""Opening a dictionary's file, packed or not, and choosing its reader."""

import io
import re
from pathlib import Path
from typing import IO

from polyseme.dictionary.jsonl import is_jsonl, read_jsonl
from polyseme.dictionary.lmf import read_lmf
from polyseme.dictionary.table import read_glosses
from polyseme.dictionary.tbx import ROOTS, read_tbx
from polyseme.dictionary.workbook import SUFFIXES, read_workbook
from polyseme.dictionary.xml import root_name
from polyseme.entries import Gloss
from polyseme.errors import InputError
from polyseme.files.unpacking import DECOMPRESSION_ERRORS, PACKED_SUFFIXES, unpacked

_XML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!DOCTYPE|LexicalResource|martif\b|tbx\b)", re.IGNORECASE
)
_NOT_READ = {".doc", ".docx", ".htm", ".html", ".md", ".numbers", ".ods", ".pdf", ".xls"}


def read_file(path: Path) -> list[Gloss]:
    """The glosses in a file. Its name, or else its first bytes, give the format."""
    try:
        with path.open("rb") as file:
            return _read(path, unpacked(file, str(path)) if path.is_file() else file)
    except DECOMPRESSION_ERRORS as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
        raise InputError(f"{path} is damaged or cut ({error}); fetch it again") from None


def _read(path: Path, file: IO[bytes]) -> list[Gloss]:
    packed = path.suffix.lower() in PACKED_SUFFIXES
    suffix = (path.with_suffix("") if packed else path).suffix.lower()
    if suffix in _NOT_READ:
        raise InputError(
            f"{path}: {suffix} files are not read; save word and definition as .xlsx or CSV"
        )
    # Bytes taken from a pipe would be missing when the table's reader opens it again.
    start = file.read(256) if path.is_file() else b""
    if start:
        file.seek(0)
    if suffix in SUFFIXES:
        return read_workbook(file, str(path))
    if is_jsonl(suffix, start):
        return read_jsonl(file, str(path))
    if suffix in {".xml", ".lmf", ".tbx", ".tbx2"} or _XML.match(start):
        return _read_xml(file if file.seekable() else io.BytesIO(file.read()), str(path))
    if packed or start.startswith(b"PK\x03\x04"):
        raise InputError(f"{path} is packed; unpack it, or name it .xlsx if it is a workbook")
    return read_glosses(path)


def _read_xml(file: IO[bytes], source: str) -> list[Gloss]:
    if (root := root_name(file, source)) in ROOTS:
        return read_tbx(file, source)
    if root == "LexicalResource":
        return read_lmf(file, source)
    raise InputError(
        f"{source} is <{root}> XML, not WN-LMF or TBX; pass one of those, or word and definition "
        "as CSV"
    )
