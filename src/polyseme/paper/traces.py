"""The numbers behind the paper's two pictures, from a trained model."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import cast

from polyseme.define import BACKENDS
from polyseme.define.lstm.definer import LstmDefiner
from polyseme.define.lstm.traces import GateTrace, MatchTrace, read_matching
from polyseme.errors import InputError
from polyseme.files.writing import write_file
from polyseme.model import Model


def matching(model: Model, word: str) -> list[MatchTrace]:
    """For each training definition of a word, its weights over the word's atoms by epoch."""
    if (name := model.manifest.definer) not in ("gs", "stgs"):
        raise InputError(f"the {name} definer learns no matching; pass a gs or stgs model")
    headword = model.space.words[model.space.row(word)]
    if not (senses := model.senses(headword)):
        raise InputError(f"{word!r} has no atoms to match; pass another word")
    if not (traces := read_matching(model.pipeline.backend.folder, headword, senses)):
        raise InputError(
            f"the model was not trained on a definition of {word!r}; pass another word"
        )
    return traces


def gates(model: Model, word: str) -> list[GateTrace]:
    """For each definition that the model writes for a word, what each gate input contributed."""
    if BACKENDS[name := model.manifest.definer].kind != "lstm":
        raise InputError(f"the {name} definer has no gate; pass a model with an LSTM, such as gs")
    return cast(LstmDefiner, model.pipeline.definer).gates(model.pipeline.query(word))


def write_traces(traces: Sequence[MatchTrace] | Sequence[GateTrace], path: Path) -> None:
    """A JSON list, with one trace on each line."""
    lines = ",\n".join(json.dumps(asdict(trace), ensure_ascii=False) for trace in traces)
    write_file(path, f"[\n{lines}\n]\n")
