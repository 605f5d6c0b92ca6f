"""Measure the sizes of the large model's activations, by which its conversion to int8 is smoothed.

    python scripts/measure_activations.py OUT TEXT...

What ships was measured on the definer's own worked examples and on this project's README.
"""

import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM

from polyseme.define.passages.prompts import MAX_TOKENS, opening
from polyseme.engine.activations import input_sizes
from polyseme.engine.adapter import Adapter
from polyseme.engine.hub import fetch

BASE = "HuggingFaceTB/SmolLM3-3B"
TOKENS = 600


def main(out: str, *paths: str) -> None:
    base = fetch(BASE)
    model = AutoModelForCausalLM.from_pretrained(base.folder, dtype=torch.bfloat16)
    system, turns = opening("en")
    texts = ["\n".join([system, *turns]), *(Path(path).read_text("utf-8") for path in paths)]
    batches = [torch.tensor([base.tokenizer.encode(text).ids[:TOKENS]]) for text in texts]
    Path(out).mkdir(exist_ok=True)
    Adapter(base.name, base.revision, MAX_TOKENS, input_sizes(model, model, batches)).save(
        Path(out)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
