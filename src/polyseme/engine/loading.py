"""Opening the language model, on the device that `POLYSEME_DEVICE` names."""

import os
from dataclasses import replace
from typing import Any

from tokenizers import Tokenizer

from polyseme.engine.adapter import Adapter
from polyseme.engine.cache import converted
from polyseme.engine.convert import check_llama, convert_llama
from polyseme.engine.footprint import Footprint
from polyseme.engine.generator import Generator
from polyseme.engine.hub import fetch
from polyseme.engine.llama import Llama
from polyseme.engine.tree import Network
from polyseme.engine.weights import Weights
from polyseme.errors import InputError, ModelError, require_extra


def load_generator(adapter: Adapter, footprint: Footprint | None = None) -> Generator:
    device = os.environ.get("POLYSEME_DEVICE", "cpu")
    if device not in ("cpu", "cuda"):
        raise InputError(f"POLYSEME_DEVICE is {device!r}; set it to cpu or cuda")
    if footprint:
        footprint.check_memory(adapter.base)
    return (_on_cuda if device == "cuda" else _on_processor)(adapter, footprint)


def _on_processor(adapter: Adapter, footprint: Footprint | None) -> Generator:
    folder = converted(
        adapter.base,
        adapter.revision,
        adapter.digest(),
        lambda base, out: convert_llama(base, adapter, out),
        footprint,
    )
    weights = Weights(folder)
    return _generator(Llama(weights), weights.tokenizer(), weights.config)


def _on_cuda(adapter: Adapter, footprint: Footprint | None) -> Generator:
    require_extra("train", "defining on CUDA")
    from polyseme.engine.cuda import TorchLlama, merged_model
    from polyseme.engine.hardware import fastest_device

    device, dtype = fastest_device()
    if device.type != "cuda":
        raise ModelError("torch finds no GPU; install its CUDA build, or unset POLYSEME_DEVICE")
    if footprint:
        replace(footprint, converted=0).check_disk(adapter.base, adapter.revision)
    base = fetch(adapter.base, adapter.revision)
    check_llama(base)
    network = TorchLlama(merged_model(base, adapter, dtype).to(device))
    return _generator(network, base.tokenizer, base.config)


def _generator(network: Network, tokenizer: Tokenizer, config: dict[str, Any]) -> Generator:
    tokenizer.encode_special_tokens = True  # so that `<|im_end|>` in a sentence stays text
    return Generator(network, tokenizer, config["bos_token_id"], config["vocab_size"])
