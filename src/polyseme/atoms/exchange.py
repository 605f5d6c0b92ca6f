"""Atoms and codes in files that other tools read and write."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import ArrayLike

from polyseme.atoms.space import Space
from polyseme.entries import Floats
from polyseme.errors import InputError


def export_atoms(space: Space, path: Path) -> None:
    """Write the atoms and every word's code as a numpy archive. An existing file is an error."""
    with path.open("xb") as file:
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
    if not isinstance(source, str | Path):
        return np.array(source, np.float32)
    path = Path(source)
    if not path.is_file():
        raise InputError(f"{path} is not a file; pass the atoms as .npy, .npz or text")
    try:
        if path.suffix.lower() == ".npz":
            with np.load(path) as archive:
                return archive["atoms"].astype(np.float32)
        if path.suffix.lower() == ".npy":
            return np.load(path).astype(np.float32)
        lines = path.read_text("utf-8-sig").replace(",", " ").replace(";", " ").splitlines()
        return np.loadtxt(lines, np.float32, comments=None, quotechar='"', ndmin=2)
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        cause = str(error).partition(". ")[0].partition("; ")[0].rstrip(".")
        raise InputError(
            f"{path} does not hold one atom a row ({cause}); pass a .npy, an .npz with the array "
            "'atoms', or text with only numbers"
        ) from error
