"""A LoRA adapter on disk: low-rank corrections to the projections of a base model."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

from polyseme.entries import Floats
from polyseme.errors import ModelError
from polyseme.files.stored import reading

PROJECTIONS = ("q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj")
INPUT_SIZES = "input_sizes"
_WEIGHTS = "adapter.safetensors"
_SETTINGS = "adapter.json"


@dataclass(frozen=True)
class Adapter:
    base: str
    """The base model's name on Hugging Face, or its folder."""
    revision: str
    max_tokens: int
    """How long a definition may grow: as long as nearly all of those in training."""
    matrices: dict[str, np.ndarray]

    @property
    def shape(self) -> tuple[int, int]:
        """The rank, and the number of layers."""
        firsts = [a for name, a in self.matrices.items() if name.endswith("q_proj.lora_A")]
        return len(firsts[0]), len(firsts)

    def merge(self, module: str, weight: Floats) -> Floats:
        """W + BA, for a module that is adapted."""
        if f"{module}.lora_A" not in self.matrices:
            return weight
        a, b = (self.matrices[f"{module}.lora_{part}"].astype(np.float32) for part in "AB")
        if weight.shape != (len(b), a.shape[1]):
            raise ModelError(f"the adapter does not fit this language model; it needs {self.base}")
        return weight + b @ a

    def input_sizes(self, module: str) -> Floats:
        """[channel]: the root mean square of a module's inputs, on text like that of training."""
        return self.matrices[f"{module}.{INPUT_SIZES}"].astype(np.float32)

    def digest(self) -> str:
        digest = hashlib.sha256()
        for name in sorted(self.matrices):
            digest.update(name.encode() + self.matrices[name].tobytes())
        return digest.hexdigest()

    def save(self, folder: Path) -> None:
        save_file(self.matrices, folder / _WEIGHTS)
        settings = {"base": self.base, "revision": self.revision, "max_tokens": self.max_tokens}
        (folder / _SETTINGS).write_text(json.dumps(settings, indent=2) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading(folder):
            settings = json.loads((folder / _SETTINGS).read_bytes())
            return cls(**settings, matrices=load_file(folder / _WEIGHTS))
