"""The language model and the sentence encoder, running on CTranslate2 at int8."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from polyseme.atoms.space import unit
from polyseme.entries import Floats
from polyseme.errors import InputError, ModelError
from polyseme.progress import log

T = TypeVar("T")

SCORED_TOKENS = 300  # each holds a float for the whole vocabulary
BATCH_TOKENS = 1700
"""Each decoding step repacks all the weights, so batches are as large as 1.5 GB allows."""


def _start(kind: Any, folder: Path, trial: Callable[[Any], object]) -> Any:
    """Load a model on the device that `POLYSEME_DEVICE` names, or on CUDA if that works."""
    # Batches vary in size, so buffers kept for reuse add 300 MB to the peak and save no time.
    os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "0")
    device = os.environ.get("POLYSEME_DEVICE", "auto")
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"POLYSEME_DEVICE is {device!r}; set it to auto, cpu or cuda")
    if device == "cuda" or (device == "auto" and ctranslate2.get_cuda_device_count()):
        try:
            model = kind(str(folder), "cuda", compute_type="auto")
            trial(model)  # a missing cuBLAS shows only at the first product
        except (RuntimeError, ValueError) as error:
            if device == "cuda":
                raise ModelError(f"CUDA fails ({error}); set POLYSEME_DEVICE=cpu") from error
            log.warning("CUDA fails (%s), so the processor is used", error)
        else:
            return model
    try:
        return kind(str(folder), "cpu", compute_type="int8", intra_threads=_threads())
    except RuntimeError as error:
        raise ModelError(f"{folder} is damaged ({error}); delete it and run again") from error


def _threads() -> int:
    if "OMP_NUM_THREADS" in os.environ:
        return 0  # which makes CTranslate2 obey it
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Generator:
    def __init__(self, folder: Path) -> None:
        self._model = _start(ctranslate2.Generator, folder, lambda m: m.forward_batch([[0]]))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        first = json.loads((folder / "config.json").read_bytes())["bos_token"]
        (self._first,) = self._ids(first)

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _forward(self, ids: Mapping[T, list[int]]) -> Iterator[tuple[T, Floats]]:
        """Each key with [token, vocabulary]: the log-probabilities of what follows each token."""
        for batch in _by_length(ids, SCORED_TOKENS):
            inputs = [[self._first, *ids[key]] for key in batch]
            odds = _array(self._model.forward_batch(inputs, return_log_probs=True))
            yield from (
                (key, row[: len(ids[key]) + 1]) for key, row in zip(batch, odds, strict=True)
            )

    def choose(self, prompts: Sequence[str], choices: Sequence[str]) -> Floats:
        """[prompt, choice]: the probability that each one-token choice comes next."""
        wanted = [self._ids(choice)[0] for choice in choices]
        chances = np.empty((len(prompts), len(choices)), np.float32)
        for row, odds in self._forward(dict(enumerate(map(self._ids, prompts)))):
            chances[row] = np.exp(odds[-1, wanted] - odds[-1, wanted].max())
        return chances / chances.sum(axis=1, keepdims=True)

    def complete(
        self,
        prompts: Sequence[str],
        end: str,
        max_tokens: int,
        beams: int = 1,
        banned: Iterable[str] = (),
    ) -> list[list[tuple[str, float]]]:
        """For each prompt, the likeliest texts that reach `end`, with their likelihood."""
        (last,) = self._ids(end)
        ids = {row: [self._first, *self._ids(prompt)] for row, prompt in enumerate(prompts)}
        spellings = [list(map(self._tokenizer.id_to_token, self._ids(f" {w}"))) for w in banned]
        found = {}
        for batch in _by_length(ids, BATCH_TOKENS // beams, growth=max_tokens // 2):
            results = self._model.generate_batch(
                [list(map(self._tokenizer.id_to_token, ids[row])) for row in batch],
                include_prompt_in_result=False,
                max_length=max_tokens,
                beam_size=beams,
                num_hypotheses=beams,
                end_token=[last],
                suppress_sequences=spellings or None,
                return_end_token=True,
                return_scores=True,
            )
            for row, result in zip(batch, results, strict=True):
                found[row] = [
                    (self._tokenizer.decode(written[:-1]).strip(), score)
                    for written, score in zip(result.sequences_ids, result.scores, strict=True)
                    if written[-1:] == [last]
                ]
        return [found[row] for row in ids]

    def score(self, texts: Sequence[tuple[str, ...]]) -> tuple[Floats, Floats]:
        """Log-probabilities: [text, piece] of each piece given those before it, and
        [text, vocabulary] of what could have followed the first piece.
        """
        pieces = {text: [self._ids(piece) for piece in text] for text in texts}
        ids = {text: list(chain(*parts)) for text, parts in pieces.items()}
        sums, following = {}, {}
        for text, odds in self._forward({text: tokens[:-1] for text, tokens in ids.items()}):
            starts = np.cumsum([0, *map(len, pieces[text][:-1])])
            sums[text] = np.add.reduceat(odds[np.arange(len(odds)), ids[text]], starts)
            following[text] = odds[starts[1]].copy()
        return np.stack([sums[t] for t in texts]), np.stack([following[t] for t in texts])


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._model = _start(ctranslate2.Encoder, folder, lambda m: m.forward_batch([[0]]))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()

    def embed(self, texts: Sequence[str]) -> Floats:
        """[text, dimension]: the mean of each text's token states, of length 1."""
        ids = {text: self._tokenizer.encode(text).ids for text in texts}
        means: dict[str, Floats] = {}
        for batch in _by_length(ids, SCORED_TOKENS):
            states = _array(self._model.forward_batch([ids[t] for t in batch]).last_hidden_state)
            means |= {t: s[: len(ids[t])].mean(axis=0) for t, s in zip(batch, states, strict=True)}
        return unit(np.stack([means[text] for text in texts]))


def _by_length(ids: Mapping[T, list[int]], tokens: int, growth: int = 0) -> Iterator[list[T]]:
    """The keys in batches of about so many tokens, once each text has grown by `growth`."""
    batch: list[T] = []
    for key in sorted(ids, key=lambda key: len(ids[key])):
        if batch and (len(batch) + 1) * (len(ids[key]) + growth) > tokens:
            yield batch
            batch = []
        batch.append(key)
    if batch:
        yield batch


def _array(view: Any) -> Floats:
    if view.device != "cpu":
        view = view.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
    return np.asarray(view)
