"""The default definer with transformers in place of our kernels: the peer for defining.

Leads, prompts, beams, verification and selection are polyseme's own, so only the engine differs.
As a script, `python -m benchmarks.peer FOLDER BATCH WORD` defines a word with what `save` wrote.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForCausalLM, GenerationConfig

import polyseme
from polyseme.define.lm.definer import LanguageModelDefiner
from polyseme.engine.adapter import Adapter
from polyseme.engine.linalg import unit
from polyseme.entries import Floats

type Ids = tuple[int, ...]

transformers.logging.disable_progress_bar()


def batches(texts: Iterable[Ids], size: int, side: str) -> Iterator[tuple[list[Ids], dict]]:
    """The distinct texts, sorted by length, in even batches, each with its padded tensors."""
    distinct = sorted(dict.fromkeys(texts), key=len)
    count = -(-len(distinct) // size)
    for at in range(count):
        chosen = distinct[at * len(distinct) // count : (at + 1) * len(distinct) // count]
        rows = [torch.tensor(text) for text in chosen]
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, padding_value=-1, padding_side=side)
        yield chosen, {"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long()}


@dataclass(frozen=True)
class Generator:
    """The methods of polyseme's `Generator`, over `generate` and plain forward passes."""

    model: Any
    tokenizer: Tokenizer
    batch: int
    parallel = False  # torch spreads each product over the threads

    def remembering(self) -> Self:
        return self

    def _ids(self, text: str) -> Ids:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def _start(self, text: str) -> Ids:
        return (self.model.config.bos_token_id, *self._ids(text))

    def _states(self, texts: Iterable[Ids]) -> dict[Ids, torch.Tensor]:
        """For each text, [token, hidden]. No token looks right, so this padding needs no mask."""
        found = {}
        for chosen, given in batches(texts, self.batch, "right"):
            states = self.model.model(given["input_ids"], use_cache=False).last_hidden_state
            found |= {text: own[: len(text)] for text, own in zip(chosen, states, strict=True)}
        return found

    @torch.inference_mode()
    def choose(self, prompts: Sequence[str], choices: Sequence[str]) -> Floats:
        texts = [self._start(prompt) for prompt in prompts]
        states = self._states(texts)
        rows = self.model.lm_head.weight[[self._ids(choice)[0] for choice in choices]]
        lasts = torch.stack([states[text][-1] for text in texts])
        return (lasts.float() @ rows.float().T).softmax(dim=1).numpy()

    @torch.inference_mode()
    def complete(
        self,
        prompts: Sequence[str],
        end: str,
        max_tokens: int,
        beams: int = 1,
        banned: Iterable[str] = (),
    ) -> list[list[tuple[str, float]]]:
        (last,) = self._ids(end)
        settings = GenerationConfig(
            max_new_tokens=max_tokens,
            num_beams=beams,
            num_return_sequences=beams,
            early_stopping=True,
            eos_token_id=last,
            pad_token_id=last,
            bad_words_ids=[list(self._ids(f" {word}")) for word in banned] or None,
            return_dict_in_generate=True,
            output_scores=True,  # without which it gives no likelihoods
        )
        texts = [self._start(prompt) for prompt in prompts]
        found: dict[Ids, list[tuple[str, float]]] = {text: [] for text in texts}
        for chosen, given in batches(texts, self.batch, "left"):
            out = self.model.generate(**given, generation_config=settings)
            written = out.sequences[:, given["input_ids"].shape[1] :].tolist()
            for at, (ids, score) in enumerate(zip(written, out.sequences_scores, strict=True)):
                if last in ids:
                    text = self.tokenizer.decode(ids[: ids.index(last)]).strip()
                    found[chosen[at // beams]].append((text, score.item()))
        return [found[text] for text in texts]

    @torch.inference_mode()
    def score(self, texts: Sequence[tuple[str, ...]]) -> tuple[Floats, Floats]:
        pieces = {text: [self._start(text[0]), *map(self._ids, text[1:])] for text in texts}
        wholes = {text: tuple(chain(*parts)) for text, parts in pieces.items()}
        states = self._states(whole[:-1] for whole in wholes.values())
        needed = [states[wholes[text][:-1]][len(pieces[text][0]) - 1 :] for text in pieces]
        log_probs = self.model.lm_head(torch.cat(needed)).float().log_softmax(dim=1)
        sums, following = {}, {}
        for (text, (_, *later)), own in zip(
            pieces.items(), log_probs.split([len(part) for part in needed]), strict=True
        ):
            each = own.numpy()[np.arange(len(own)), list(chain(*later))]
            spans = pairwise(accumulate(map(len, later), initial=0))
            sums[text], following[text] = [each[a:b].sum() for a, b in spans], own[0].numpy()
        return np.array([sums[t] for t in texts]), np.stack([following[t] for t in texts])


@dataclass(frozen=True)
class Encoder:
    model: Any
    tokenizer: Tokenizer
    batch: int

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> Floats:
        ids = [tuple(self.tokenizer.encode(text).ids) for text in texts]
        sums = {}
        for chosen, given in batches(ids, self.batch, "right"):
            states = self.model(**given).last_hidden_state.float()
            summed = (states * given["attention_mask"][..., None]).sum(dim=1)
            sums |= zip(chosen, summed.numpy(), strict=True)
        return unit(np.stack([sums[text] for text in ids]))


def save(folder: Path, precision: str) -> None:
    """Write both networks, with the adapter merged, so that loading has nothing to convert."""
    from polyseme.engine.cuda import merged_model
    from polyseme.engine.hub import ENCODER, fetch

    adapter, dtype = (
        Adapter.load(polyseme.load().pipeline.backend.folder),
        getattr(torch, precision),
    )
    base, encoder = fetch(adapter.base, adapter.revision), fetch(*ENCODER)
    merged_model(base, adapter, dtype).save_pretrained(folder / "generator")
    AutoModel.from_pretrained(encoder.folder, dtype=dtype).save_pretrained(folder / "encoder")
    base.tokenizer.save(str(folder / "generator/tokenizer.json"))
    encoder.tokenizer.no_padding()
    encoder.tokenizer.save(str(folder / "encoder/tokenizer.json"))


def load(folder: Path, batch: int) -> polyseme.Model:
    """The embedded model, defining through the networks that `save` wrote."""

    def opened(kind: Any, name: str) -> tuple[Any, Tokenizer, int]:
        network = kind.from_pretrained(folder / name, dtype="auto", attn_implementation="sdpa")
        return network, Tokenizer.from_file(str(folder / name / "tokenizer.json")), batch

    model = polyseme.load(cache=False)
    model.definer = LanguageModelDefiner(
        Generator(*opened(AutoModelForCausalLM, "generator")),
        Encoder(*opened(AutoModel, "encoder")),
        model.space,
        Adapter.load(model.pipeline.backend.folder).max_tokens,
    )
    return model


if __name__ == "__main__":
    print(load(Path(sys.argv[1]), int(sys.argv[2])).define(sys.argv[3]))
    if "numba" in sys.modules:
        sys.exit("the peer imported numba, which would count against it")
