"""llama.cpp's server, from xllamacpp, on loopback. Its start is timed, so it imports little.

python -m benchmarks.llama_cpp FILE.gguf SLOTS THREADS FOLDER [unified]

FOLDER is for saved slots. `unified` gives the slots one KV cache.
"""

import socket
import sys
import threading

import xllamacpp

CONTEXT = 1536  # tokens in a slot


def serve(model: str, slots: int, threads: int, folder: str, unified: bool) -> None:
    params = xllamacpp.CommonParams()
    params.model.path, params.hostnames = model, ["127.0.0.1"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        params.port = free.getsockname()[1]
    params.n_parallel, params.n_ctx, params.slot_save_path = slots, CONTEXT * slots, f"{folder}/"
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    # Each request names its slot, so copies of old prompts would only cost time.
    params.cache_ram_mib, params.cache_idle_slots, params.n_ctx_checkpoints = 0, False, 0
    params.kv_unified = unified
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_ENABLED
    params.warmup = params.fit_params = False
    params.verbosity = 1  # errors
    server = xllamacpp.Server(params)
    print(f"listening at {server.listening_address}", flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4], "unified" in sys.argv[5:])
