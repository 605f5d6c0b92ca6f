"""Atoms and codes in files that other tools read and write."""

from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polyseme.atoms.space import Space
from polyseme.entries import Floats
from polyseme.errors import InputError
from polyseme.files.tables import read_text
from polyseme.files.unpacking import DECOMPRESSION_ERRORS, check_zip
from polyseme.files.writing import whole_file

MAX_ARCHIVE_BYTES = 4 << 30


def export_atoms(space: Space, path: Path) -> None:
    """Write the atoms and every word's code as a numpy archive. An existing file is an error."""
    with whole_file(path, overwrite=False) as partial, partial.open("wb") as file:
        np.savez_compressed(
            file,
            atoms=space.atoms,
            coherent=space.coherent,
            mean=space.mean,
            words=np.frombuffer("\n".join(space.words).encode(), np.uint8),
            norms=space.norms,
            code_atoms=space.code_atoms,
            code_weights=space.code_weights,
        )


def read_atoms(source: str | Path | ArrayLike) -> Floats:
    """[atom, dimension], from an array, a `.npy`, an exported `.npz` or rows of numbers as text."""
    is_path = isinstance(source, str | Path)
    try:
        values = _load(Path(str(source))) if is_path else np.asarray(source)
        if values.dtype.kind not in "fiub":
            raise ValueError(f"its values are {values.dtype}")
        with np.errstate(over="ignore"):  # such an atom becomes infinite, and is refused by name
            return np.array(values, np.float32)
    except (
        *DECOMPRESSION_ERRORS,
        ValueError,
        KeyError,
        TypeError,
        RuntimeError,
        SyntaxError,
        TokenError,
    ) as error:
        cause = str(error).partition(". ")[0].partition("; ")[0].rstrip(".")
        raise InputError(
            f"{source if is_path else 'the array'} does not hold one atom a row ({cause}); "
            "pass a .npy, an .npz with the array 'atoms', or text with only numbers"
        ) from error


def _load(path: Path) -> NDArray[Any]:
    if not path.is_file():
        raise InputError(f"{path} is not a file; pass the atoms as .npy, .npz or text")
    if path.suffix.lower() == ".npy":
        return np.lib.format.open_memmap(path, "r")  # which believes no header that the file belies
    if path.suffix.lower() == ".npz":
        with path.open("rb") as file:
            check_zip(file, str(path), MAX_ARCHIVE_BYTES)
            file.seek(0)
            return np.load(file)["atoms"]
    if not (text := read_text(path).strip()):
        raise ValueError("it is empty")
    # With one separator, an empty cell or a decimal comma is an error and not a shifted row.
    separator = next((mark for mark in ";," if mark in text), None)
    lines = (line.rstrip(f"{separator or ''} \t") for line in text.split("\n"))
    return np.loadtxt(lines, delimiter=separator, comments=None, quotechar='"', ndmin=2)
