"""The language model and the sentence encoder, running on CTranslate2 at int8."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from polyseme.atoms.space import unit
from polyseme.entries import Floats
from polyseme.errors import InputError, ModelError
from polyseme.progress import log

BATCH = 64  # sequences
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
        self._first = json.loads((folder / "config.json").read_bytes())["bos_token"]

    def _tokens(self, text: str) -> list[str]:
        return self._tokenizer.encode(text, add_special_tokens=False).tokens

    def _generate(self, prompts: Sequence[str], **options: Any) -> list[Any]:
        starts = [[self._first, *self._tokens(prompt)] for prompt in prompts]
        return self._model.generate_batch(starts, include_prompt_in_result=False, **options)

    def choose(self, prompts: Sequence[str], choices: Sequence[str]) -> Floats:
        """[prompt, choice]: the probability that each one-token choice comes next."""
        ids = [self._tokenizer.token_to_id(self._tokens(choice)[0]) for choice in choices]
        logits = np.empty((len(prompts), len(ids)), np.float32)
        lengths = np.array([len(self._tokens(prompt)) for prompt in prompts])
        for length in np.unique(lengths):  # prompts of one length need no decoding steps
            rows = np.flatnonzero(lengths == length)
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
        """For each prompt, the likeliest texts that reach `end`, with a token's mean log-odds."""
        (last,) = self._tokens(end)
        longest = max((len(self._tokens(prompt)) for prompt in prompts), default=0)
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
                if ids and self._tokenizer.id_to_token(ids[-1]) == last
            ]
            for result in results
        ]

    def score(self, texts: Sequence[Sequence[str]]) -> Floats:
        """[text, piece]: the log-probability of each piece, given those before it."""
        pieces = [[self._tokens(piece) for piece in text] for text in texts]
        results = self._model.score_batch(
            [[self._first, *(token for piece in text for token in piece)] for text in pieces],
            max_batch_size=800,
            batch_type="tokens",  # each token holds a float for the whole vocabulary
        )
        starts = [np.cumsum([0, *map(len, text[:-1])]) for text in pieces]
        sums = [np.add.reduceat(r.log_probs, at) for r, at in zip(results, starts, strict=True)]
        return np.array(sums, np.float32)


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._model = _start(ctranslate2.Encoder, folder, lambda m: m.forward_batch([[0]]))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()

    def embed(self, texts: Sequence[str]) -> Floats:
        """[text, dimension]: the mean of each text's token states, of length 1."""
        ids = [self._tokenizer.encode(text).ids for text in texts]
        order = sorted(range(len(ids)), key=lambda row: len(ids[row]))
        means = {}
        for rows in (order[start : start + BATCH] for start in range(0, len(order), BATCH)):
            states = _array(self._model.forward_batch([ids[r] for r in rows]).last_hidden_state)
            means |= {r: s[: len(ids[r])].mean(axis=0) for r, s in zip(rows, states, strict=True)}
        return unit(np.stack([means[row] for row in range(len(ids))]))


def _array(view: Any) -> Floats:
    return np.array(view.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu))
