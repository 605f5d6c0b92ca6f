"""Networks with no weights, whose output is a hash of their input: any change to a prompt shows."""

import re
import zlib
from types import SimpleNamespace

import numpy as np

from polyseme.engine.chat import Reply
from polyseme.engine.generator import Generator
from polyseme.engine.linalg import unit
from polyseme.engine.local_chat import LocalChat

_WRITTEN = "a the of small animal machine water that moves spy skin language snake pump mole"
WORDS = ["\n", *_WRITTEN.split()]
VOCABULARY = 512
"""The tokens after `WORDS` stand for all other text, and are read but seldom written."""


def noise(seed, size):
    """The legacy generator's stream is the same in every version of numpy."""
    return np.random.RandomState(zlib.crc32(seed)).standard_normal(size).astype(np.float32)


class Tokenizer:
    def encode(self, text, **_):
        return SimpleNamespace(ids=list(map(self._id, re.findall(r" ?\w+|\W", text))))

    def token_to_id(self, token):
        return self._id(token)

    def _id(self, piece):
        if (word := piece.removeprefix(" ")) in WORDS:
            return WORDS.index(word)
        return len(WORDS) + zlib.crc32(piece.encode()) % (VOCABULARY - len(WORDS))

    def decode(self, ids, **_):
        return " ".join(WORDS[token % len(WORDS)] for token in ids)


class Network:
    """A token's state is the logits that follow it. The cache holds each slot's token."""

    parallel, chunk = False, 96

    def adapted(self, adapter):
        return self

    def allocate_kv_cache(self, slots, old, used):
        return {} if old is None else old

    def forward(self, tokens, paths, kv_cache):
        kv_cache.update(zip(paths[:, 1].tolist(), tokens.tolist(), strict=True))
        texts = [[kv_cache[slot] for slot in path[2 : 2 + path[0]]] for path in paths.tolist()]
        states = np.stack([noise(repr(text).encode(), VOCABULARY) for text in texts])
        states[:, : len(WORDS)] += 6
        for state, text in zip(states, texts, strict=True):
            state[0] += 2 if max(text[-3:]) < len(WORDS) else -6  # end after three words or so
        return states

    def logits(self, states):
        return states.copy()


class Encoder:
    def embed(self, texts):
        sums = [sum(noise(word.encode(), 16) for word in text.split(" ")) for text in texts]
        return unit(np.array(sums, np.float32))


def generator():
    return Generator(Network(), Tokenizer(), VOCABULARY - 1, VOCABULARY)


class ChatModel:
    """It repeats the last passage. Its numbers are a hash of the chat as our engine reads it."""

    def __init__(self, *_):
        self._encode = LocalChat(generator()).encode

    def begin(self, system, turns):
        pass

    def _number(self, chat):
        return abs(float(noise(repr(self._encode(chat)).encode(), 1)[0]))

    def reply(self, chats, max_tokens):
        texts = (f"x (noun): {chat.turns[-1].splitlines()[-2][2:max_tokens]}" for chat in chats)
        return [Reply(t, -self._number(chat) / 3) for t, chat in zip(texts, chats, strict=True)]

    def lines(self, chats, max_tokens):
        """A sense for each of the first leads, in its words."""
        return [
            [line.replace(".", " noun:", 1) for line in chat.turns[-1].splitlines()[1:4]]
            for chat in chats
        ]

    def agree(self, chats):
        return [1 - self._number(chat) / 10 for chat in chats]
