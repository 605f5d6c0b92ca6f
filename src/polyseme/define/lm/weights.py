"""A converted model's folder: arrays that are mapped into memory, and so shared by processes."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from polyseme.define.lm.hub import Pretrained
from polyseme.errors import ModelError
from polyseme.kernels.int8 import Matrices


class Weights:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with self._reading():
            self.config = json.loads((folder / "config.json").read_bytes())

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # tokenizers raises the base class
            raise ModelError(
                f"{self._folder} is damaged ({error}); delete it and run again"
            ) from error

    def tokenizer(self) -> Tokenizer:
        with self._reading():
            return Tokenizer.from_file(str(self._folder / "tokenizer.json"))

    def array(self, name: str) -> np.ndarray:
        with self._reading():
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
