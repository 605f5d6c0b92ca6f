"""Training on a processor: a model's frozen weights in our int8 products, forward and backward."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import torch

from polyseme.engine.adapter import INPUT_SIZES
from polyseme.engine.convert import smoothing
from polyseme.engine.kernels.int8 import Matrices, multiply, pack
from polyseme.engine.kernels.threads import cores, shares, spread

_CHUNK = 96  # rows whose inputs stay in the cache
_SAME_INPUTS = {"k_proj": "q_proj", "v_proj": "q_proj", "up_proj": "gate_proj"}


def freeze_at_int8(model: Any, input_sizes: Mapping[str, np.ndarray]) -> None:
    """Replace each linear layer that is not trained. All else goes to float32."""
    for name, module in list(model.named_modules()):
        if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            parent, dot, own = name.removesuffix(".base_layer").rpartition(".")
            sizes = input_sizes.get(f"{parent}{dot}{_SAME_INPUTS.get(own, own)}.{INPUT_SIZES}")
            model.set_submodule(name, Int8Linear(module.weight.data, sizes, own == "lm_head"))
    model.float()


class Int8Linear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, input_sizes: np.ndarray | None, dither: bool) -> None:
        """`dither` rounds gradients at random, so that many tiny ones do not all become zero."""
        super().__init__()
        self._weight, self.dither = weight, dither
        values = weight.to(torch.float32, copy=True).numpy()
        scale = np.ones(values.shape[1], np.float32)
        if input_sizes is not None:
            squares = np.einsum("oi,oi->i", values, values)
            scale = smoothing(input_sizes.astype(np.float32), squares)
            values *= scale
        self.scale, self.packed = torch.from_numpy(scale), pack(values)
        self.out_features, self.in_features = weight.shape

    @cached_property
    def transposed(self) -> Matrices:
        return pack(self._weight.T.contiguous().float().numpy())

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return _Product.apply(inputs, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, layer: Int8Linear) -> torch.Tensor:
        context.layer = layer
        return _multiply(inputs / layer.scale, layer.packed, layer.out_features)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        (gradient,), layer = gradients, context.layer
        if layer.dither:
            step = gradient.abs().amax(dim=-1, keepdim=True) / 128
            gradient = gradient + (torch.rand_like(gradient) - 0.5) * step
        return _multiply(gradient, layer.transposed, layer.in_features), None


def _multiply(inputs: torch.Tensor, weights: Matrices, outputs: int) -> torch.Tensor:
    rows = inputs.detach().flatten(0, -2).contiguous().numpy()
    out = torch.empty(len(rows), weights.scales.shape[1])
    threads, target = cores(), out.numpy()
    parts = shares(range(len(rows)), threads * -(-len(rows) // (threads * _CHUNK)))
    blocks = [slice(part[0], part[-1] + 1) for part in parts]
    spread(lambda block: multiply(rows[block], weights, 0, target[block]), blocks)
    return out[:, :outputs].unflatten(0, inputs.shape[:-1])
