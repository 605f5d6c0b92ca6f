"""Sending our own requests, as tokens, to llama.cpp's server."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx2

from benchmarks.measure import require, server
from polyseme.engine.kernels.threads import cores
from polyseme.engine.tree import Text

_GREEDY = {"samplers": ["top_k"], "top_k": 1, "ignore_eos": True}


class Request(NamedTuple):
    prompt: Text
    written: int = 1
    """How many tokens to write. The server writes as many as we did, whatever they say."""


type Chain = Sequence[Request]
"""Requests that go to one slot in turn, since each starts as the one before it does."""


@dataclass(frozen=True)
class Server:
    client: httpx2.Client
    slots: int

    def share(self, opening: Text) -> None:
        """Read the start of all prompts once, and copy it to the other slots."""
        self._chain(0, [Request(opening)])
        file = {"filename": "opening"}
        self._post("/slots/0?action=save", file)
        for slot in range(1, self.slots):
            self._post(f"/slots/{slot}?action=restore", file)

    def replay(self, chains: Sequence[Chain]) -> int:
        """Keep the slots busy until all is done. Returns the tokens that went through the model."""
        free = SimpleQueue()
        for slot in range(self.slots):
            free.put(slot)

        def work(chain: Chain) -> int:
            slot = free.get()
            try:
                return self._chain(slot, chain)
            finally:
                free.put(slot)

        with ThreadPoolExecutor(self.slots) as pool:
            return sum(pool.map(work, chains))

    def _chain(self, slot: int, chain: Chain) -> int:
        tokens, before, held = 0, (), ()
        for prompt, written in chain:
            # A prompt that goes on from our answer goes on from the server's, which it has cached.
            goes_on = prompt[: len(before)] == before and len(prompt) > len(held)
            sent = (*held, *prompt[len(held) :]) if goes_on else prompt
            body = {"prompt": sent, "n_predict": written, "id_slot": slot, "return_tokens": True}
            body["response_fields"] = ["tokens", "timings"]
            answer = self._post("/completion", body | _GREEDY)
            require(len(answer["tokens"]) == written, f"asked for {written} tokens, got {answer}")
            tokens += answer["timings"]["prompt_n"] + written - 1
            before, held = prompt, (*sent, *answer["tokens"][:-1])
        return tokens

    def _post(self, path: str, body: dict[str, Any]) -> Any:
        response = self.client.post(path, json=body)
        require(response.is_success, f"llama.cpp refused {path}: {response.text}")
        return response.json()


@contextmanager
def llama_server(gguf: Path, slots: int, unified: bool = False) -> Iterator[Server]:
    """A new server, with as many threads as we use. A unified KV cache suits short prompts."""
    flags, ready = ["unified"] * unified, r"listening at (\S+)\n"
    with (
        TemporaryDirectory() as folder,
        server("benchmarks.llama_cpp", gguf, slots, cores(), folder, *flags, ready=ready) as (
            _,
            url,
        ),
        httpx2.Client(base_url=url, timeout=None, trust_env=False) as client,
    ):
        yield Server(client, slots)
