"""A converted model's folder: arrays that are mapped into memory, and so shared by processes."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from polyseme.define.lm.hub import Pretrained
from polyseme.kernels.int8 import Matrices
from polyseme.storage import reading

_REMEDY = "delete it and run again"


class Weights:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with reading(self._folder, _REMEDY):
            self.config = json.loads((folder / "config.json").read_bytes())

    def tokenizer(self) -> Tokenizer:
        with reading(self._folder, _REMEDY):
            return Tokenizer.from_buffer((self._folder / "tokenizer.json").read_bytes())

    def array(self, name: str) -> np.ndarray:
        with reading(self._folder, _REMEDY):
            return np.asarray(np.load(self._folder / f"{name}.npy", mmap_mode="r"))

    def matrices(self, name: str) -> Matrices:
        return Matrices(*(self.array(f"{name}.{part}") for part in Matrices._fields))


def save_weights(
    folder: Path,
    base: Pretrained,
    arrays: Mapping[str, np.ndarray],
    matrices: Mapping[str, Sequence[Matrices]],
) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    for name, each in matrices.items():
        for part, pieces in zip(Matrices._fields, zip(*each, strict=True), strict=True):
            np.save(folder / f"{name}.{part}.npy", np.concatenate(pieces))
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(base.folder / name, folder / name)
