"""Training the LoRA adapter."""

import math
import random
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from torch.nn import functional
from transformers import AutoModelForCausalLM

from polyseme.define.lm.examples import Example, Unread
from polyseme.define.settings import TrainSettings
from polyseme.engine.activations import input_sizes
from polyseme.engine.adapter import INPUT_SIZES, PROJECTIONS, Adapter
from polyseme.engine.cuda import merge_into
from polyseme.engine.frozen import freeze_at_int8
from polyseme.engine.hardware import fastest_device
from polyseme.engine.hub import Pretrained
from polyseme.errors import ModelError
from polyseme.progress import log, progress

type Encoded = tuple[list[int], list[int], list[float]]
"""The tokens that are read, the token that should follow each, and its weight in the loss."""

WARMUP = 0.02
CHECKPOINT_SECONDS = 120
MAX_TOKENS = 400
CALIBRATION_BATCHES = 6
SHORTEST_LIMIT = 24  # tokens
_PEFT_SUFFIX = ".default.weight"


def train_adapter(
    base: Pretrained,
    start: Adapter | None,
    examples: Sequence[Example],
    validation: Sequence[Example],
    settings: TrainSettings,
    work: Path,
    on_top: bool = False,
) -> Adapter:
    """Train a fresh adapter, or go on from `start`, or train a further one `on_top` of it."""
    torch.manual_seed(settings.seed)
    model = _adapted(base, start, settings, on_top)
    weights = {name: p for name, p in model.named_parameters() if p.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), weight_decay=0, fused=True)
    batches = _batches(base, examples, settings)
    if start:
        sizes = {name: v for name, v in start.matrices.items() if name.endswith(INPUT_SIZES)}
    else:
        sizes = input_sizes(model, partial(_loss, model), batches[:CALIBRATION_BATCHES])
    if model.device.type == "cpu":
        freeze_at_int8(model, sizes)
    checkpoint = work / "checkpoint.safetensors"
    first, spent = _restore(checkpoint, weights, optimizer)
    started, saved = time.monotonic() - spent, time.monotonic()
    budget = math.inf if settings.max_minutes is None else 60 * settings.max_minutes
    losses = []
    with progress("Training the adapter", len(batches)) as advance:
        advance(first)
        for step in range(first, len(batches)):
            spent = time.monotonic() - started
            # The schedule follows whichever ends first, so a run cut short still cools down.
            done = max((step + 0.5) / len(batches), spent / budget)
            if done >= 1 and step:
                break
            rate = settings.lm.learning_rate * max(0, min(done / WARMUP, 1 - done))
            torch.manual_seed(settings.seed + step)  # so that a resumed run dithers alike
            losses.append(_step(model, optimizer, batches[step], rate))
            advance(1)
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                _save(checkpoint, weights, optimizer, step + 1, spent)
                log.info("step %d of %d: loss %.3f", step + 1, len(batches), _mean(losses))
                losses, saved = [], time.monotonic()
    with torch.no_grad():
        losses = [_loss(model, batch).item() for batch in _batches(base, validation, settings)]
    if losses:
        log.info("validation loss %.3f", _mean(losses))
    matrices = {
        name.removesuffix(_PEFT_SUFFIX): weight.detach().half().cpu().numpy()
        for name, weight in weights.items()
    }
    lengths = [np.count_nonzero(weights) for batch in batches for _, _, weights in batch]
    longest = max(SHORTEST_LIMIT, int(np.quantile(lengths, 0.97)))
    return Adapter(base.name, base.revision, longest, matrices if on_top else matrices | sizes)


def _mean(losses: Sequence[float]) -> float:
    return sum(losses) / len(losses)


def _adapted(base: Pretrained, start: Adapter | None, settings: TrainSettings, on_top: bool) -> Any:
    device, fastest = fastest_device()
    dtype = "auto" if device.type == "cpu" else fastest  # they will be rounded to int8
    # The fused attention kernel is the slower one on sequences this short.
    model = AutoModelForCausalLM.from_pretrained(
        base.folder, dtype=dtype, attn_implementation="eager"
    ).to(device)
    depth = model.config.num_hidden_layers
    if start and on_top:
        merge_into(model, start)
    trained = None if on_top else start
    rank, layers = trained.shape if trained else (settings.lm.rank, settings.lm.layers)
    config = LoraConfig(
        r=rank,
        lora_alpha=rank,  # a scale of 1, so that merging is W + BA
        target_modules=list(PROJECTIONS),
        layers_to_transform=list(range(max(0, depth - layers), depth)),
    )
    inject_adapter_in_model(config, model)
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            parameter.data = parameter.data.float()  # small updates vanish in bfloat16
            if trained:
                found = trained.matrices[name.removesuffix(_PEFT_SUFFIX)]
                parameter.data.copy_(torch.tensor(found))
    for module in model.modules():
        module.cast_input_dtype_enabled = False  # autocast does it, without a float32 copy
    return model if start or device.type != "cpu" else model.float()  # to measure its inputs


def _batches(
    base: Pretrained, examples: Sequence[Example], settings: TrainSettings
) -> list[list[Encoded]]:
    """Batches of about equal length, in a seeded order."""
    encoded = [_encode(base, example) for example in examples]
    encoded = [item for item in encoded if len(item[0]) <= MAX_TOKENS]
    batches: list[list[Encoded]] = []
    for item in sorted(encoded, key=lambda item: len(item[0])):
        if not batches or (len(batches[-1]) + 1) * len(item[0]) > settings.lm.batch_tokens:
            batches.append([])
        batches[-1].append(item)
    random.Random(settings.seed).shuffle(batches)
    return batches


def _encode(base: Pretrained, example: Example) -> Encoded:
    tokens, scored = [base.config["bos_token_id"]], {}
    for text, weight in example:
        for token in base.tokenizer.encode(text, add_special_tokens=False).ids:
            if weight:
                scored[len(tokens) - 1] = token, weight
            if isinstance(text, Unread):
                break
            tokens.append(token)
    pairs = [scored.get(place, (0, 0.0)) for place in range(max(scored) + 1)]
    return tokens[: len(pairs)], [token for token, _ in pairs], [weight for _, weight in pairs]


def _loss(model: Any, batch: list[Encoded]) -> torch.Tensor:
    width = max(len(tokens) for tokens, _, _ in batch)
    # Padding comes last and has no weight, so causal attention needs no mask.
    tokens, targets, weights = (
        torch.tensor([row + [0] * (width - len(row)) for row in rows], device=model.device)
        for rows in zip(*batch, strict=True)
    )
    scored = weights > 0  # [example, token]
    with torch.autocast(model.device.type, torch.bfloat16, model.dtype == torch.bfloat16):
        states = model.model(tokens, use_cache=False).last_hidden_state
        logits = model.lm_head(states[scored])  # [scored token, vocabulary]
    losses = functional.cross_entropy(logits.float(), targets[scored], reduction="none")
    return (losses * weights[scored]).sum() / weights.sum()


def _step(model: Any, optimizer: torch.optim.Optimizer, batch: list[Encoded], rate: float) -> float:
    loss = _loss(model, batch)
    if not loss.isfinite():
        raise ModelError("the loss is not finite; lower --lm.learning-rate")
    loss.backward()
    (group,) = optimizer.param_groups
    group["lr"] = rate
    torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
    optimizer.step()
    optimizer.zero_grad()
    return loss.item()


def _save(
    path: Path, weights: dict[str, Any], optimizer: torch.optim.Optimizer, step: int, spent: float
) -> None:
    tensors = {"position": torch.tensor([step, spent], dtype=torch.float64)}
    for name, weight in weights.items():
        tensors[name] = weight.detach()
        tensors |= {f"{name}/{key}": value for key, value in optimizer.state[weight].items()}
    save_file(tensors, path.with_suffix(".new"))
    path.with_suffix(".new").replace(path)


def _restore(
    path: Path, weights: dict[str, Any], optimizer: torch.optim.Optimizer
) -> tuple[int, float]:
    """Load a checkpoint if there is one. Return the steps done and the seconds spent."""
    if not path.exists():
        return 0, 0.0
    tensors = load_file(path)
    for name, weight in weights.items():
        weight.data.copy_(tensors[name])
        optimizer.state[weight] = {
            key: tensors[f"{name}/{key}"].to(weight.device)
            for key in ("step", "exp_avg", "exp_avg_sq")
        }
    step, spent = tensors["position"].tolist()
    log.info("resuming at step %d", step)
    return int(step), spent
