"""Hugging Face weights to CTranslate2's format at int8, with numpy alone."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  teaches numpy bfloat16
import numpy as np
from safetensors import safe_open

from polyseme.define.lm.adapter import Adapter
from polyseme.define.lm.hub import Pretrained
from polyseme.entries import Floats
from polyseme.errors import ModelError


def check_llama(base: Pretrained) -> None:
    """Refuse a language model that `convert_generator` would get wrong."""
    config = base.config
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if (
        config.get("model_type") != "llama"
        or config.get("hidden_act") != "silu"
        or rope.get("rope_type", rope.get("type", "default")) != "default"
        or any(config.get(key) for key in ("attention_bias", "mlp_bias", "quantization_config"))
    ):
        raise ModelError(f"{base.name} is not a plain Llama model; choose one such as SmolLM2")


def convert_generator(base: Pretrained, adapter: Adapter, folder: Path) -> None:
    """Write the language model with its adapter merged in."""
    from ctranslate2 import specs  # which imports torch, if that is installed

    check_llama(base)
    config, tensor = base.config, _reader(base)

    def merged(*modules: str) -> Floats:
        return np.concatenate([adapter.merge(m, tensor(f"{m}.weight")) for m in modules])

    def smoothed(*modules: str) -> tuple[np.ndarray, Floats]:
        # int8 gives a token's inputs one scale, which a few huge channels would use up. So each
        # channel is divided by s, in the layer before, and its weights are multiplied by s.
        weight = merged(*modules)
        inputs, weights = adapter.input_sizes(modules[0]), np.sqrt(np.square(weight).mean(axis=0))
        scale = np.sqrt((inputs / inputs.mean() + 0.01) / (weights / weights.mean() + 0.01))
        return (weight * scale).astype(np.float16), scale  # half the memory until it is quantised

    heads = config["num_attention_heads"]
    shared_heads = config.get("num_key_value_heads", heads)
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        heads,
        activation=specs.Activation.SWISH,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,  # all of each head
        rotary_interleave=False,
        rotary_base=(config.get("rope_parameters") or config).get("rope_theta", 10_000),
        num_heads_kv=None if shared_heads == heads else shared_heads,
    )
    decoder = spec.decoder
    decoder.scale_embeddings = False
    decoder.embeddings.weight = tensor("model.embed_tokens.weight").astype(np.float16)
    decoder.projection.weight, scale = smoothed("lm_head")
    decoder.layer_norm.gamma = tensor("model.norm.weight") / scale
    for number, layer in enumerate(decoder.layer):
        at = f"model.layers.{number}"
        attention, ffn = layer.self_attention, layer.ffn
        attention.linear[0].weight, scale = smoothed(*(f"{at}.self_attn.{p}_proj" for p in "qkv"))
        attention.layer_norm.gamma = tensor(f"{at}.input_layernorm.weight") / scale
        attention.linear[1].weight = merged(f"{at}.self_attn.o_proj").astype(np.float16)
        both, scale = smoothed(f"{at}.mlp.gate_proj", f"{at}.mlp.up_proj")
        ffn.layer_norm.gamma = tensor(f"{at}.post_attention_layernorm.weight") / scale
        ffn.linear_0.weight, up = np.split(both, 2)
        ffn.linear_1.weight, scale = smoothed(f"{at}.mlp.down_proj")
        ffn.linear_0_noact.weight = (up / scale[:, None]).astype(np.float16)
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.config.bos_token = base.tokenizer.id_to_token(config["bos_token_id"])
    _save(spec, base, folder)


def convert_encoder(base: Pretrained, folder: Path) -> None:
    """Write a BERT sentence encoder."""
    from ctranslate2 import specs

    config, tensor = base.config, _reader(base)

    def fill(part: Any, *modules: str) -> None:
        names = ("gamma", "beta") if hasattr(part, "gamma") else ("weight", "bias")
        for name, kind in zip(names, ("weight", "bias"), strict=True):
            setattr(part, name, np.concatenate([tensor(f"{module}.{kind}") for module in modules]))

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = tensor("embeddings.word_embeddings.weight")
    # Every token is of the first type, so that type's embedding can join those of the positions.
    encoder.position_encodings.encodings = (
        tensor("embeddings.position_embeddings.weight")
        + tensor("embeddings.token_type_embeddings.weight")[0]
    )
    fill(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        attention, ffn = layer.self_attention, layer.ffn
        fill(attention.linear[0], *(f"{at}.attention.self.{p}" for p in ("query", "key", "value")))
        fill(attention.linear[1], f"{at}.attention.output.dense")
        fill(attention.layer_norm, f"{at}.attention.output.LayerNorm")
        fill(ffn.linear_0, f"{at}.intermediate.dense")
        fill(ffn.linear_1, f"{at}.output.dense")
        fill(ffn.layer_norm, f"{at}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    _save(spec, base, folder)


def _reader(base: Pretrained) -> Callable[[str], Floats]:
    files = [safe_open(path, "numpy") for path in base.folder.glob("model*.safetensors")]
    holders = {name: file for file in files for name in file.keys()}  # noqa: SIM118

    def tensor(name: str) -> Floats:
        if name == "lm_head.weight" and base.config.get("tie_word_embeddings"):
            name = "model.embed_tokens.weight"
        return holders[name].get_tensor(name).astype(np.float32)

    return tensor


def _save(spec: Any, base: Pretrained, folder: Path) -> None:
    tokens = [base.tokenizer.id_to_token(i) or f"<{i}>" for i in range(base.config["vocab_size"])]
    spec.config.unk_token = tokens[0]  # never used: the tokens that we pass are all known
    spec.register_vocabulary(tokens)
    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(folder))
    shutil.copyfile(base.folder / "tokenizer.json", folder / "tokenizer.json")
