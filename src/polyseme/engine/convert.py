"""Hugging Face weights to our layout at int8."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from polyseme.engine.adapter import Adapter
from polyseme.engine.hub import Pretrained
from polyseme.engine.kernels.int8 import pack
from polyseme.engine.weights import save_weights
from polyseme.entries import Floats
from polyseme.errors import ModelError


def check_llama(base: Pretrained) -> None:
    """Refuse a language model that `Llama` would get wrong."""
    config = base.config
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    size = config.get("hidden_size", 0) / config.get("num_attention_heads", 1)
    if (
        config.get("model_type") != "llama"
        or config.get("hidden_act") != "silu"
        or rope.get("rope_type", rope.get("type", "default")) != "default"
        or any(config.get(key) for key in ("attention_bias", "mlp_bias", "quantization_config"))
        or size % 8
        or config["num_attention_heads"] % config.get("num_key_value_heads", 1)
        or (config.get("head_dim") or size) != size
    ):
        raise ModelError(f"{base.name} is not a plain Llama model; choose one such as SmolLM2")


def convert_llama(base: Pretrained, adapter: Adapter, folder: Path) -> None:
    """Write the language model with its adapter merged in."""
    check_llama(base)
    tensor, gains, matrices = _reader(base), [], defaultdict(list)

    def merged(*modules: str) -> Floats:
        return np.concatenate([adapter.merge(m, tensor(f"{m}.weight")) for m in modules])

    def smoothed(*modules: str) -> tuple[Floats, Floats]:
        # int8 gives a token's inputs one scale, which a few huge channels would use up. So each
        # channel is divided by s, in the layer before, and its weights are multiplied by s.
        weight = merged(*modules)
        inputs, weights = adapter.input_sizes(modules[0]), np.sqrt(np.square(weight).mean(axis=0))
        scale = np.sqrt((inputs / inputs.mean() + 0.01) / (weights / weights.mean() + 0.01))
        return weight * scale, scale

    def after_norm(norm: str, *modules: str) -> Floats:
        weight, scale = smoothed(*modules)
        gains.append(tensor(f"{norm}.weight") / scale)
        return weight

    for number in range(base.config["num_hidden_layers"]):
        at = f"model.layers.{number}"
        qkv = after_norm(f"{at}.input_layernorm", *(f"{at}.self_attn.{p}_proj" for p in "qkv"))
        both = after_norm(
            f"{at}.post_attention_layernorm", f"{at}.mlp.gate_proj", f"{at}.mlp.up_proj"
        )
        down, scale = smoothed(f"{at}.mlp.down_proj")
        both[len(scale) :] /= scale[:, None]
        matrices["attention_in"].append(pack(qkv))
        matrices["attention_out"].append(pack(merged(f"{at}.self_attn.o_proj")))
        matrices["feed_in"].append(pack(both))
        matrices["feed_out"].append(pack(down))
    matrices["output"].append(pack(after_norm("model.norm", "lm_head")))
    embeddings = tensor("model.embed_tokens.weight").astype(np.float16)
    save_weights(folder, base, {"embeddings": embeddings, "gains": np.stack(gains)}, matrices)


def convert_encoder(base: Pretrained, folder: Path) -> None:
    """Write a BERT sentence encoder."""
    tensor, arrays, matrices = _reader(base), defaultdict(list), defaultdict(list)

    def norm(module: str) -> None:
        arrays["norms"].append(np.stack([tensor(f"{module}.weight"), tensor(f"{module}.bias")]))

    def linear(name: str, *modules: str) -> None:
        matrices[name].append(pack(np.concatenate([tensor(f"{m}.weight") for m in modules])))
        arrays[name].append(np.concatenate([tensor(f"{m}.bias") for m in modules]))

    norm("embeddings.LayerNorm")
    for number in range(base.config["num_hidden_layers"]):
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
    save_weights(folder, base, embeddings | {n: np.array(a) for n, a in arrays.items()}, matrices)


def _reader(base: Pretrained) -> Callable[[str], Floats]:
    import ml_dtypes  # noqa: F401  teaches numpy bfloat16

    files = [safe_open(path, "numpy") for path in base.folder.glob("model*.safetensors")]
    holders = {name: file for file in files for name in file.keys()}  # noqa: SIM118

    def tensor(name: str) -> Floats:
        if name == "lm_head.weight" and base.config.get("tie_word_embeddings"):
            name = "model.embed_tokens.weight"
        return holders[name].get_tensor(name).astype(np.float32)

    return tensor
