"""A Llama on a GPU, through transformers."""

from typing import Any

import numpy as np
import torch
from transformers import AutoModelForCausalLM, DynamicCache

from polyseme.engine.adapter import Adapter
from polyseme.engine.hub import Pretrained
from polyseme.entries import Floats, Ints


def merged_model(base: Pretrained, adapter: Adapter, dtype: torch.dtype) -> Any:
    """The base model in transformers, with the adapter added to its weights."""
    model = AutoModelForCausalLM.from_pretrained(base.folder, dtype=dtype)
    for name, module in model.named_modules():
        if f"{name}.lora_A" in adapter.matrices:
            weight = adapter.merge(name, module.weight.data.float().numpy())
            module.weight.data = torch.from_numpy(weight).to(dtype)
    return model.requires_grad_(False).eval()


class TorchLlama:
    """The `Network` that runs wherever its model is. Slots are the places of one long text."""

    parallel = False
    chunk = 2048

    def __init__(self, model: Any) -> None:
        self._model = model

    def allocate_kv_cache(self, slots: int, old: Any, used: int) -> Any:
        return DynamicCache() if old is None else old  # which grows by itself

    def forward(self, tokens: Ints, paths: Ints, kv_cache: Any) -> Floats:
        if forgotten := kv_cache.get_seq_length() - int(paths[0, 1]):
            kv_cache.crop(-forgotten)
        ids, given = (torch.from_numpy(array).to(self._model.device) for array in (tokens, paths))
        counts, own, slots = given[:, :1], given[:, 1:2], given[:, 2:]
        slots = slots.where(torch.arange(slots.shape[1], device=ids.device) < counts, own)
        kind, size = self._model.dtype, (len(ids), int(paths[-1, 1]) + 1)
        mask = ids.new_full(size, -np.inf, dtype=kind).scatter_(1, slots, 0)
        found = self._model.model(
            ids[None], mask[None, None], (counts - 1).T, kv_cache, use_cache=True
        )
        return found.last_hidden_state[0].float().cpu().numpy()

    def logits(self, states: Floats) -> Floats:
        given = torch.from_numpy(states).to(self._model.device, self._model.dtype)
        return self._model.lm_head(given).float().cpu().numpy()
