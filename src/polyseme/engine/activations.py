"""Measuring the activations of a model in transformers, for `convert_llama` to smooth."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import torch

from polyseme.engine.adapter import INPUT_SIZES


def input_sizes[T](
    model: Any, run: Callable[[T], object], batches: Iterable[T]
) -> dict[str, np.ndarray]:
    """The root mean square of each input channel of the smoothed modules, as the model is run."""
    squares = defaultdict(list)

    def record(name: str, _: object, inputs: tuple[torch.Tensor]) -> None:
        # The first token's states are huge and the same in every text.
        states = inputs[0][:, 1:].flatten(0, 1) if inputs[0].ndim == 3 else inputs[0]
        squares[name].append(states.float().square().mean(0))

    with torch.no_grad(), ExitStack() as hooks:
        for name, module in model.named_modules():
            if name.endswith(("q_proj", "gate_proj", "down_proj", "lm_head")):
                hooks.enter_context(module.register_forward_pre_hook(partial(record, name)))
        for batch in batches:
            run(batch)
    return {
        f"{name}.{INPUT_SIZES}": torch.stack(found).mean(0).sqrt().half().cpu().numpy()
        for name, found in squares.items()
    }
