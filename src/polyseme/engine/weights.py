"""A converted model's folder: arrays that are mapped into memory, and so shared by processes."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from polyseme.engine.hub import Pretrained
from polyseme.engine.kernels.int8 import Matrices
from polyseme.engine.kernels.tile import GROUP, PANEL, RUN, STEP
from polyseme.files.stored import reading

_SIZES = (
    "num_hidden_layers",
    "num_attention_heads",
    "hidden_size",
    "intermediate_size",
    "vocab_size",
)
_REMEDY = "delete it and run again"


class Weights:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with reading(self._folder, _REMEDY):
            self.config = json.loads((folder / "config.json").read_bytes())

    def tokenizer(self) -> Tokenizer:
        with reading(self._folder, _REMEDY):
            return Tokenizer.from_buffer((self._folder / "tokenizer.json").read_bytes())

    def array(self, name: str, kind: type, *shape: int) -> np.ndarray:
        """An array that must be as described, since the kernels check no bounds."""
        with reading(self._folder, _REMEDY):
            found = np.asarray(np.load(self._folder / f"{name}.npy", mmap_mode="r"))
            if found.dtype != kind or found.shape != shape or not found.flags.c_contiguous:
                raise ValueError(f"{name} does not fit config.json")
        return found

    def matrices(self, name: str, count: int, outputs: int, inputs: int) -> Matrices:
        panels, groups = -(-outputs // PANEL), RUN * -(-inputs // STEP)
        return Matrices(
            self.array(f"{name}.panels", np.int8, count, panels, groups, PANEL * GROUP),
            self.array(f"{name}.totals", np.int32, count, panels * PANEL),
            self.array(f"{name}.scales", np.float32, count, panels * PANEL),
        )

    def sizes(self) -> list[int]:
        """The layers, the heads, the width, the inner width and the vocabulary."""
        with reading(self._folder, _REMEDY):
            return [int(self.config[name]) for name in _SIZES]


def append_rows(folder: Path, name: str, rows: np.ndarray, total: int) -> None:
    """Add to an array's file, which is whole once it has `total` rows."""
    with (folder / f"{name}.npy").open("ab") as file:
        if not file.tell():
            header = {"descr": rows.dtype.str, "fortran_order": False}
            np.lib.format.write_array_header_1_0(file, header | {"shape": (total, *rows.shape[1:])})
        file.write(np.ascontiguousarray(rows).data)


def append_matrices(folder: Path, name: str, matrices: Matrices, total: int) -> None:
    for part, rows in matrices._asdict().items():
        append_rows(folder, f"{name}.{part}", rows, total)


def save_weights(folder: Path, base: Pretrained, arrays: Mapping[str, np.ndarray]) -> None:
    """Write a model's remaining arrays, its settings and its tokenizer."""
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(base.folder / name, folder / name)
