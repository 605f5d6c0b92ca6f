"""A chat model behind an OpenAI-compatible server, such as Ollama, llama.cpp or vLLM."""

import ipaddress
import math
import os
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import cached_property
from itertools import cycle
from typing import Any

import httpx2

from polyseme.engine.chat import SENTENCE_END, Chat, Reply
from polyseme.errors import InputError, ModelError
from polyseme.text.controls import printable

KEY = "POLYSEME_LLM_KEY"
AT_ONCE = 8  # requests
PAUSES = (1, 2, 4, 8, 16, 30)
"""Seconds before each new try at a server that is busy or failing."""
_LONGEST_PAUSE = 120
_TIMEOUT = httpx2.Timeout(900, connect=10)  # a server on a processor may queue our requests
_THINKING_TOKENS = 4096
_THOUGHT = re.compile(r"(?s)\A.*</think>|\A\s*<think>.*")
_SURE = 0.9
"""What a plain Yes counts for, from a server that gives no probabilities."""
# Servers differ in the options that they refuse. Each set is tried in turn.
_OPTIONS: tuple[dict[str, Any], ...] = (
    {"logprobs": True, "temperature": 0, "chat_template_kwargs": {"enable_thinking": False}},
    {"logprobs": True, "temperature": 0},
    {"temperature": 0},
    {},
)


class ChatServer:
    def __init__(self, url: str, model: str | None = None) -> None:
        self.url, self._named = _base_url(url), model
        self._options = 0
        self._stopped = threading.Event()

    @cached_property
    def _client(self) -> httpx2.Client:
        key = os.environ.get(KEY, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{KEY} has characters that no key has; set it again")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        # Text for this machine must not go by way of a proxy that the environment names.
        remote = not _is_loopback(httpx2.URL(self.url).host)
        return httpx2.Client(headers=headers, timeout=_TIMEOUT, trust_env=remote)

    @cached_property
    def model(self) -> str:
        """The model that was named, or else the server's only one."""
        if self._named:
            return self._named
        response = self._send("GET", "models")
        names = self._read(response, lambda body: [str(item["id"]) for item in body["data"]])
        if len(names) != 1:
            listed = printable(", ".join(names[:8])) or "none"
            raise ModelError(f"name one of the models at {self.url} with --llm-model: {listed}")
        return names[0]

    def begin(self, system: str, turns: tuple[str, ...]) -> None:
        """A server finds the shared opening by itself."""

    def reply(self, chats: Sequence[Chat], max_tokens: int) -> list[Reply]:
        def reply(chat: Chat) -> Reply:
            text, cut, log_probs = self._complete(chat, max_tokens)
            first, *rest = SENTENCE_END.split(text)
            own = log_probs[: math.ceil(len(log_probs) * len(first) / max(len(text), 1))]
            likelihood = sum(own) / len(own) if own else None
            return Reply(first.strip(), likelihood, bool(rest) or not cut)

        return self._each(reply, chats)

    def lines(self, chats: Sequence[Chat], max_tokens: int) -> list[list[str]]:
        """The whole lines of each answer."""

        def lines(chat: Chat) -> list[str]:
            text, cut, _ = self._complete(chat, max_tokens)
            return text.splitlines()[: -1 if cut else None]

        return self._each(lines, chats)

    def agree(self, chats: Sequence[Chat]) -> list[float]:
        def agree(chat: Chat) -> float:
            text, _, log_probs = self._complete(chat, 3)
            sure = max(math.exp(log_probs[0]), 0.5) if log_probs else _SURE
            return sure if re.match(r"(?i)\W*(?:yes|oui|ja|s[íi]|sim)\b", text) else 1 - sure

        return self._each(agree, chats)

    def _each[T](self, ask: Callable[[Chat], T], chats: Sequence[Chat]) -> list[T]:
        self._stopped = threading.Event()
        _ = self._client, self.model  # before the threads need them
        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            return list(pool.map(ask, chats))
        finally:
            self._stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _complete(self, chat: Chat, max_tokens: int) -> tuple[str, bool, list[float]]:
        """The answer, whether it was cut short, and its tokens' log-probabilities if any."""
        turns = [("system", chat.system), *zip(cycle(("user", "assistant")), chat.turns)]
        messages = [{"role": role, "content": content} for role, content in turns]
        while True:
            level = self._options
            body = {"model": self.model, "messages": messages, **_OPTIONS[level]}
            body |= {"max_tokens": max_tokens} if _OPTIONS[level] else {}
            response = self._send("POST", "chat/completions", body)
            if response.status_code in (400, 422, 501) and _OPTIONS[level]:
                self._options = max(self._options, level + 1)
                continue
            text, cut, log_probs = self._read(response, _choice)
            if text or not cut or max_tokens == _THINKING_TOKENS:
                # After thoughts, the probabilities are mostly theirs.
                return text, cut, [] if max_tokens == _THINKING_TOKENS else log_probs
            max_tokens = _THINKING_TOKENS  # it spent them all on thinking

    def _send(self, method: str, path: str, body: object = None) -> httpx2.Response:
        """The response, after waiting out a busy server."""
        stopped = self._stopped
        for pause in (*PAUSES, None):
            try:
                response = self._client.request(method, f"{self.url}/{path}", json=body)
            except httpx2.ReadTimeout:
                raise ModelError(
                    f"{self.url} gave no answer in {_TIMEOUT.read:g} seconds; "
                    "use a faster model or server, and run the same command again"
                ) from None
            except httpx2.HTTPError as error:
                dropped = isinstance(error, httpx2.RemoteProtocolError | httpx2.ReadError)
                if pause is None or not dropped:
                    raise ModelError(
                        f"cannot reach {self.url} ({self._shown(error)}); "
                        "start the server, or correct --llm"
                    ) from None
                wait = pause
            else:
                status = response.status_code
                if pause is None or (status != 429 and (status < 500 or status == 501)):
                    break
                asked = response.headers.get("Retry-After", "")
                wait = min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause
            if stopped.wait(wait):
                raise CancelledError
        return response

    def _read[T](self, response: httpx2.Response, parse: Callable[[Any], T]) -> T:
        if not response.is_success:
            remedy = {
                **dict.fromkeys((401, 403), f"put its key in {KEY}"),
                429: "run the same command again later",
            }.get(response.status_code, "check the server, --llm and --llm-model")
            said = self._shown(response.text or response.reason_phrase)
            raise ModelError(f"{self.url} answered {response.status_code} ({said}); {remedy}")
        try:
            return parse(response.json())
        except ValueError, LookupError, TypeError, AttributeError:
            raise ModelError(
                f"{self.url} does not answer as an OpenAI-compatible server does; check --llm"
            ) from None

    def _shown(self, said: object) -> str:
        """A server may repeat the key in its complaint."""
        text, key = str(said) or type(said).__name__, os.environ.get(KEY, "").strip()
        return printable(" ".join((text.replace(key, "…") if key else text).split())[:200])


def _choice(body: Any) -> tuple[str, bool, list[float]]:
    choice = body["choices"][0]
    text = _THOUGHT.sub("", choice["message"].get("content") or "").strip()
    tokens = (choice.get("logprobs") or {}).get("content") or ()
    log_probs = [min(float(t["logprob"]), 0) for t in tokens if t.get("logprob") is not None]
    return text, choice.get("finish_reason") == "length", log_probs


def _base_url(given: str) -> str:
    """`http://host:8080/v1`, from that, from the bare server or from the whole endpoint."""
    try:
        url = httpx2.URL(given)
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError("--llm takes a server's address, such as http://localhost:11434/v1")
    if url.userinfo or url.query:
        raise InputError(f"--llm takes an address with no password or query; put a key in {KEY}")
    path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return str(url.copy_with(path=path, fragment=None))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback or host == "0.0.0.0"
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
