"""Finding a vector file, on disk or on Hugging Face, and decompressing it."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from polyseme.engine.hub import explain_failure
from polyseme.errors import InputError
from polyseme.files.unpacking import DECOMPRESSION_ERRORS, starts_with, unpacked
from polyseme.progress import progress
from polyseme.vectors.collect import Block
from polyseme.vectors.formats import stream_blocks

_HUB_ADDRESS = re.compile(
    r"hf://(?P<dataset>datasets/)?(?P<repo>[^/@]+/[^/@]+)(?:@(?P<revision>[^/]+))?/(?P<file>.+)"
)
_ZIP_MEMBER = re.compile(r"(.+?\.zip)[/\\](.+)", re.IGNORECASE)


def locate(source: str) -> tuple[Path, str | None]:
    """The file or folder that a source names, and the member that it names in a zip."""
    inside = _ZIP_MEMBER.fullmatch(source)
    outer, member = (inside[1], inside[2].replace("\\", "/")) if inside else (source, None)
    if source.startswith("hf://"):
        return _download(outer), member
    if re.match(r"(?:https?|ftp|s3|gs)://", source):
        raise InputError(f"{source} is an address; download the file and pass its path")
    if source and (path := Path(source).expanduser()).exists():
        return path, None
    if (path := Path(outer).expanduser()).is_file():
        return path, member
    raise InputError(
        f"no file or folder {source!r}; check the path, "
        "or write hf://owner/repo/file for a file on Hugging Face"
    )


def _download(address: str) -> Path:
    if not (parts := _HUB_ADDRESS.fullmatch(address)):
        raise InputError(f"{address} names no file; write hf://owner/repo/file")
    import huggingface_hub

    try:
        path = huggingface_hub.hf_hub_download(
            parts["repo"],
            parts["file"],
            repo_type="dataset" if parts["dataset"] else None,
            revision=parts["revision"],
        )
    except Exception as error:  # the hub, its HTTP client and its storage client share no base
        reason = explain_failure(error, "download the file and pass its path")
        raise InputError(f"cannot fetch {address} {reason}") from error
    return Path(path)


def file_blocks(path: Path, member: str | None, name: str) -> Iterator[Block]:
    """The rows of a file, plain or packed, with a progress bar."""
    if not path.is_file():
        raise InputError(f"{name} is a pipe or a device; save the vectors to a file")
    with ExitStack() as stack:
        raw = stack.enter_context(path.open("rb"))
        try:
            blocks = stream_blocks(
                unpacked(raw, name, _open_member(raw, member, name, stack)), name
            )
            advance = stack.enter_context(progress("Reading vectors", path.stat().st_size))
            done = 0
            for block in blocks:
                advance(raw.tell() - done)
                done = raw.tell()
                yield block
        except DECOMPRESSION_ERRORS as error:
            raise InputError(f"{name} is damaged or cut ({error}); fetch it again") from None


def _open_member(
    file: IO[bytes], member: str | None, name: str, stack: ExitStack
) -> IO[bytes] | None:
    if not member and not starts_with(file, rb"PK\x03\x04|PK\x05\x06"):
        return None
    try:
        archive = stack.enter_context(zipfile.ZipFile(file))
        return stack.enter_context(archive.open(_choose_member(archive, member, name)))
    except (RuntimeError, ValueError) as error:  # a password, an unknown method, a bad offset
        raise InputError(f"cannot unzip {name} ({error}); unpack it yourself") from None


def _choose_member(archive: zipfile.ZipFile, member: str | None, name: str) -> str:
    members = [
        found
        for found in archive.namelist()
        if not re.search(r"^__MACOSX/|/$|\.DS_Store$", found)  # folders, and what macOS adds
    ]
    if member in members or (member is None and len(members) == 1):
        return member or members[0]
    if not members:
        raise InputError(f"{name} is an empty zip; fetch it again")
    if any(found.endswith(("data.pkl", ".npy", "workbook.xml", "key2row")) for found in members):
        raise InputError(
            f"{name} is a checkpoint, arrays, a workbook or a packed model; "
            "pass a file in word2vec's format, or an unpacked spaCy model"
        )
    listed = ", ".join(map(repr, members[:10])) + (", …" if len(members) > 10 else "")
    outer = name[: -len(member) - 1] if member else name
    raise InputError(f"{outer} holds {listed}; say which, as {f'{outer}/{members[0]}'!r}")
