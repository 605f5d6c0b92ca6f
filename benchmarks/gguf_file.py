"""Our two language models as GGUF files, for llama.cpp.

python -m benchmarks.gguf_file small small.gguf             or large; this writes bfloat16
llama-quantize --pure small.gguf small-Q4_0.gguf Q4_0       from llama.cpp

`--pure` rounds the output layer like the others, which is faster than the default.
"""

import json
from pathlib import Path
from typing import Literal

import cyclopts
import gguf
import ml_dtypes
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from polyseme.define.large import LARGE
from polyseme.engine.adapter import Adapter
from polyseme.engine.hub import Pretrained, fetch
from polyseme.files.stored import DEFINER, ENGLISH


def _add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer: gguf.GGUFWriter, base: Pretrained, splitter: str) -> None:
    tokenizer = json.loads((base.folder / "tokenizer.json").read_bytes())
    tokens = [base.tokenizer.id_to_token(number) for number in range(base.config["vocab_size"])]
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType["CONTROL" if added["special"] else "USER_DEFINED"]
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_eos_token_id(base.config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_weights(writer: gguf.GGUFWriter, base: Pretrained, adapter: Adapter) -> None:
    config = base.config
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    for shard in sorted(base.folder.glob("model*.safetensors")):
        for name, stored in load_file(shard).items():
            values = adapter.merge(name.removesuffix(".weight"), stored)
            if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbouring pairs
                pairs = values.reshape(-1, 2, half, values.shape[1]).swapaxes(1, 2)
                values = pairs.reshape(values.shape)
            own = names.get_name(name, try_suffixes=(".weight",))
            if values.ndim == 1:
                writer.add_tensor(own, values.astype(np.float32))
            else:
                raw = values.astype(ml_dtypes.bfloat16, copy=False).view(np.uint8)
                writer.add_tensor(own, raw, raw_dtype=gguf.GGMLQuantizationType.BF16)


def convert(size: Literal["small", "large"], target: Path) -> None:
    """Write the small model with its adapter merged, or the large one."""
    adapter = Adapter.load(LARGE if size == "large" else ENGLISH / DEFINER)
    base = fetch(adapter.base, adapter.revision)
    writer = gguf.GGUFWriter(target, base.config["model_type"])
    _add_shape(writer, base.config)
    _add_tokenizer(writer, base, "smaug-bpe" if size == "large" else "smollm")
    if size == "large":  # so that it can also serve `--llm`
        template = hf_hub_download(adapter.base, "chat_template.jinja", revision=adapter.revision)
        writer.add_chat_template(Path(template).read_text("utf-8"))
    _add_weights(writer, base, adapter)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    cyclopts.run(convert)
