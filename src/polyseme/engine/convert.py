"""Hugging Face weights to our layout at int8."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from polyseme.engine.adapter import Adapter
from polyseme.engine.hub import Pretrained
from polyseme.engine.kernels.int8 import Matrices, pack
from polyseme.engine.weights import append_matrices, append_rows, save_weights
from polyseme.entries import Floats
from polyseme.errors import ModelError

_ROWS = 8192


def check_llama(base: Pretrained) -> None:
    """Refuse a language model that `Llama` would get wrong."""
    config = base.config
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    size = config.get("hidden_size", 0) / config.get("num_attention_heads", 1)
    if (
        config.get("model_type") not in ("llama", "smollm3")
        or config.get("use_sliding_window")
        or config.get("hidden_act") != "silu"
        or rope.get("rope_type", rope.get("type", "default")) != "default"
        or any(config.get(key) for key in ("attention_bias", "mlp_bias", "quantization_config"))
        or size % 8
        or config["num_attention_heads"] % (config.get("num_key_value_heads") or 1)
        or (config.get("head_dim") or size) != size
    ):
        raise ModelError(
            f"{base.name} is not a plain Llama model (one with SiLU, and no biases, scaled rotary "
            "positions, sliding window or rounded weights); choose one such as SmolLM2"
        )


def convert_llama(base: Pretrained, adapter: Adapter, folder: Path) -> None:
    """Write the language model with its adapter merged in."""
    check_llama(base)
    tensor, count = _reader(base), base.config["num_hidden_layers"]
    gains, norm_scales, inner_scales = [], [], []

    def merged(*modules: str) -> Floats:
        return np.concatenate([adapter.merge(m, tensor(f"{m}.weight")) for m in modules])

    def smoothed(*modules: str) -> tuple[Floats, Floats]:
        weight = merged(*modules)
        scale = smoothing(adapter.input_sizes(modules[0]), np.einsum("oi,oi->i", weight, weight))
        weight *= scale
        return weight, scale

    def after_norm(norm: str, *modules: str) -> Floats:
        weight, scale = smoothed(*modules)
        gains.append(tensor(f"{norm}.weight") / scale)
        norm_scales.append(scale)
        return weight

    for number in range(count):
        at = f"model.layers.{number}"
        qkv = after_norm(f"{at}.input_layernorm", *(f"{at}.self_attn.{p}_proj" for p in "qkv"))
        both = after_norm(
            f"{at}.post_attention_layernorm", f"{at}.mlp.gate_proj", f"{at}.mlp.up_proj"
        )
        down, scale = smoothed(f"{at}.mlp.down_proj")
        both[len(scale) :] /= scale[:, None]
        inner_scales.append(scale)
        own = {"attention_in": qkv, "attention_out": merged(f"{at}.self_attn.o_proj")}
        for name, weight in (own | {"feed_in": both, "feed_out": down}).items():
            append_matrices(folder, name, pack(weight), count)
    # The vocabulary's matrices are the largest by far, so they are read in blocks of rows.
    words = base.config["vocab_size"]
    blocks = [slice(start, min(start + _ROWS, words)) for start in range(0, words, _ROWS)]
    squares = sum(np.square(tensor("lm_head.weight", rows)).sum(axis=0) for rows in blocks)
    scale = smoothing(adapter.input_sizes("lm_head"), squares)
    gains.append(tensor("model.norm.weight") / scale)
    packed = [pack(tensor("lm_head.weight", rows) * scale) for rows in blocks]
    append_matrices(folder, "output", Matrices(*map(np.hstack, zip(*packed, strict=True))), 1)
    for rows in blocks:
        embeddings = tensor("model.embed_tokens.weight", rows).astype(np.float16)
        append_rows(folder, "embeddings", embeddings, words)
    kept = {"gains": gains, "norm_scales": norm_scales, "inner_scales": inner_scales}
    save_weights(folder, base, {name: np.stack(rows) for name, rows in kept.items()})


def smoothing(input_sizes: Floats, weight_squares: Any) -> Floats:
    """[channel]: SmoothQuant's scales s.

    int8 gives a token's inputs one scale, which a few huge channels would use up. So each channel
    is divided by s, in the layer before, and its weights are multiplied by s.
    """
    weights = np.sqrt(weight_squares)
    return np.sqrt((input_sizes / input_sizes.mean() + 0.01) / (weights / weights.mean() + 0.01))


def convert_encoder(base: Pretrained, folder: Path) -> None:
    """Write a BERT sentence encoder."""
    tensor, arrays, count = _reader(base), defaultdict(list), base.config["num_hidden_layers"]

    def norm(module: str) -> None:
        arrays["norms"].append(np.stack([tensor(f"{module}.weight"), tensor(f"{module}.bias")]))

    def linear(name: str, *modules: str) -> None:
        weight = np.concatenate([tensor(f"{m}.weight") for m in modules])
        append_matrices(folder, name, pack(weight), count)
        arrays[name].append(np.concatenate([tensor(f"{m}.bias") for m in modules]))

    norm("embeddings.LayerNorm")
    for number in range(count):
        at = f"encoder.layer.{number}"
        linear("attention_in", *(f"{at}.attention.self.{p}" for p in ("query", "key", "value")))
        linear("attention_out", f"{at}.attention.output.dense")
        norm(f"{at}.attention.output.LayerNorm")
        linear("feed_in", f"{at}.intermediate.dense")
        linear("feed_out", f"{at}.output.dense")
        norm(f"{at}.output.LayerNorm")
    embeddings = {
        "words": tensor("embeddings.word_embeddings.weight").astype(np.float16),
        # Every token is of the first type, so that type's embedding can join the positions'.
        "positions": tensor("embeddings.position_embeddings.weight")
        + tensor("embeddings.token_type_embeddings.weight")[0],
    }
    save_weights(folder, base, embeddings | {n: np.array(a) for n, a in arrays.items()})


def _reader(base: Pretrained) -> Callable[..., Floats]:
    import ml_dtypes  # noqa: F401  teaches numpy bfloat16

    shards = base.folder.glob("model*.safetensors")
    holders = {name: path for path in shards for name in safe_open(path, "numpy").keys()}  # noqa: SIM118

    def tensor(name: str, rows: slice | None = None) -> Floats:
        if name == "lm_head.weight" and base.config.get("tie_word_embeddings"):
            name = "model.embed_tokens.weight"
        # A shard is opened anew each time, or all that was read of it would stay in memory.
        with safe_open(holders[name], "numpy") as file:
            found = file.get_tensor(name) if rows is None else file.get_slice(name)[rows]
        return found.astype(np.float32)

    return tensor
