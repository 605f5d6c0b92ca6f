"""A Llama on a GPU, through transformers."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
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
    merge_into(model, adapter)
    return model.requires_grad_(False).eval()


def merge_into(model: Any, adapter: Adapter) -> None:
    for name, module in model.named_modules():
        if f"{name}.lora_A" in adapter.matrices:
            weight = adapter.merge(name, module.weight.data.float().cpu().numpy())
            module.weight.data = torch.from_numpy(weight).to(module.weight)


class TorchLlama:
    """The `Network` that runs wherever its model is. Slots are the places of one long text."""

    parallel = False
    chunk = 2048

    def __init__(self, model: Any, corrections: Mapping[str, torch.Tensor] | None = None) -> None:
        self._model, self._corrections = model, corrections or {}

    def adapted(self, adapter: Adapter) -> TorchLlama:
        place = self._model.device, self._model.dtype
        found = {name: torch.from_numpy(m).to(*place) for name, m in adapter.matrices.items()}
        return TorchLlama(self._model, found)

    @contextmanager
    def _corrected(self) -> Iterator[None]:
        def add(name: str, _: object, inputs: tuple[torch.Tensor], out: torch.Tensor) -> Any:
            a, b = (self._corrections[f"{name}.lora_{part}"] for part in "AB")
            return out + inputs[0] @ a.T @ b.T

        with ExitStack() as hooks:
            for name in (n.removesuffix(".lora_A") for n in self._corrections if n[-1] == "A"):
                module = self._model.get_submodule(name)
                hooks.enter_context(module.register_forward_hook(partial(add, name)))
            yield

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
        with self._corrected():
            found = self._model.model(
                ids[None], mask[None, None], (counts - 1).T, kv_cache, use_cache=True
            )
        return found.last_hidden_state[0].float().cpu().numpy()

    def logits(self, states: Floats) -> Floats:
        given = torch.from_numpy(states).to(self._model.device, self._model.dtype)
        return self._model.lm_head(given).float().cpu().numpy()
