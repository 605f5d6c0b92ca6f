"""The peer of the large model: llama.cpp's server, from xllamacpp.

python -m benchmarks.llama_cpp convert FILE.gguf     writes SmolLM3-3B at bfloat16
llama-quantize FILE.gguf Q4_0.gguf Q4_0              from llama.cpp
python -m benchmarks.llama_cpp serve Q4_0.gguf       prints its address, on loopback
"""

import json
import socket
import threading
from pathlib import Path

from cyclopts import App

from polyseme.define.large import LARGE
from polyseme.engine.adapter import Adapter
from polyseme.engine.hub import fetch
from polyseme.engine.kernels.threads import cores

app = App()
SLOTS = 16


@app.command
def convert(target: Path) -> None:
    import gguf
    import ml_dtypes  # noqa: F401  teaches numpy bfloat16
    import numpy as np
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    adapter = Adapter.load(LARGE)
    base = fetch(adapter.base, adapter.revision)
    config, writer = base.config, gguf.GGUFWriter(target, "smollm3")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    tokenizer = json.loads((base.folder / "tokenizer.json").read_bytes())
    tokens = [base.tokenizer.id_to_token(number) for number in range(config["vocab_size"])]
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType["CONTROL" if added["special"] else "USER_DEFINED"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = hf_hub_download(adapter.base, "chat_template.jinja", revision=adapter.revision)
    writer.add_chat_template(Path(template).read_text("utf-8"))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    for shard in sorted(base.folder.glob("model*.safetensors")):
        for name, values in load_file(shard).items():
            if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbouring pairs
                values = (
                    values.reshape(-1, 2, half, values.shape[1])
                    .swapaxes(1, 2)
                    .reshape(values.shape)
                )
            own = names.get_name(name, try_suffixes=(".weight",))
            if values.ndim == 1:
                writer.add_tensor(own, values.astype(np.float32))
            else:
                writer.add_tensor(
                    own, values.view(np.uint8), raw_dtype=gguf.GGMLQuantizationType.BF16
                )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@app.command
def serve(model: Path) -> None:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path, params.hostnames = str(model), ["127.0.0.1"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        params.port = free.getsockname()[1]
    params.n_parallel, params.n_ctx = SLOTS, 1024 * SLOTS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores()
    server = xllamacpp.Server(params)
    print(f"listening at {server.listening_address}", flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    app()
