"""The language model and the sentence encoder, running on CTranslate2 at int8."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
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

BATCH = 64  # sequences
SCORED_TOKENS = 400  # each holds a float for the whole vocabulary
BATCH_TOKENS = 5000
"""Each decoding step repacks all the weights, so batches are as large as memory allows."""


def _start(kind: Any, folder: Path, trial: Callable[[Any], object]) -> Any:
    """Load a model on the device that `POLYSEME_DEVICE` names, or on CUDA if that works."""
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

    def _generate(self, prompts: Sequence[str], **options: Any) -> list[Any]:
        ids = ([self._first, *self._ids(prompt)] for prompt in prompts)
        starts = [list(map(self._tokenizer.id_to_token, row)) for row in ids]
        return self._model.generate_batch(starts, include_prompt_in_result=False, **options)

    def choose(self, prompts: Sequence[str], choices: Sequence[str]) -> Floats:
        """[prompt, choice]: the probability that each one-token choice comes next."""
        ids = [self._ids(choice)[0] for choice in choices]
        logits = np.empty((len(prompts), len(ids)), np.float32)
        lengths = np.array([len(self._ids(prompt)) for prompt in prompts])
        for length in np.unique(lengths):  # prompts of one length need no decoding steps
            rows = np.flatnonzero(lengths == length).tolist()
            results = self._generate(
                [prompts[row] for row in rows],
                max_length=1,
                max_batch_size=BATCH,
                return_logits_vocab=True,
            )
            logits[rows] = [_array(result.logits[0][0]).ravel()[ids] for result in results]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def complete(
        self, prompts: Sequence[str], end: str, max_tokens: int, beams: int = 1
    ) -> list[list[tuple[str, float]]]:
        """For each prompt, the likeliest texts that reach `end`, with their likelihood."""
        (last,) = self._ids(end)
        longest = max((len(self._ids(prompt)) for prompt in prompts), default=0)
        results = self._generate(
            prompts,
            max_length=max_tokens,
            max_batch_size=max(1, BATCH_TOKENS // beams // (max_tokens + longest)),
            beam_size=beams,
            num_hypotheses=beams,
            end_token=[last],
            return_end_token=True,
            return_scores=True,
        )
        return [
            [
                (self._tokenizer.decode(ids[:-1]).strip(), score)
                for ids, score in zip(result.sequences_ids, result.scores, strict=True)
                if ids and ids[-1] == last
            ]
            for result in results
        ]

    def score(self, texts: Sequence[tuple[str, ...]]) -> tuple[Floats, Floats]:
        """Log-probabilities: [text, piece] of each piece given those before it, and
        [text, vocabulary] of what could have followed the first piece.
        """
        pieces = {text: [self._ids(piece) for piece in text] for text in texts}
        ids = {text: [self._first, *chain(*parts)] for text, parts in pieces.items()}
        sums, following = {}, {}
        for batch in _by_length(ids, SCORED_TOKENS):
            inputs = [ids[text][:-1] for text in batch]
            states = _array(self._model.forward_batch(inputs, return_log_probs=True))
            for text, odds in zip(batch, states, strict=True):  # odds: [token, vocabulary]
                starts = np.cumsum([0, *map(len, pieces[text][:-1])])
                taken = odds[np.arange(len(ids[text]) - 1), ids[text][1:]]
                sums[text], following[text] = np.add.reduceat(taken, starts), odds[starts[1]].copy()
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


def _by_length(ids: Mapping[T, list[int]], tokens: int) -> Iterator[list[T]]:
    """The keys in batches of about so many tokens, with little padding."""
    batch: list[T] = []
    for key in sorted(ids, key=lambda key: len(ids[key])):
        if batch and (len(batch) + 1) * len(ids[key]) > tokens:
            yield batch
            batch = []
        batch.append(key)
    yield batch


def _array(view: Any) -> Floats:
    if view.device != "cpu":
        view = view.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
    return np.asarray(view)
