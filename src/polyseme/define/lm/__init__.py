"""The default definer for words: a small pretrained language model under our adapter."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.atoms.space import Space
from polyseme.define.backend import Backend, Definer
from polyseme.define.lm.settings import AdapterSettings
from polyseme.dictionary.splits import Splits
from polyseme.engine.hub import ENCODER, fetch
from polyseme.engine.kernels.threads import cores, without_blas_threads
from polyseme.entries import Candidate, Definition
from polyseme.errors import InputError, require_extra
from polyseme.files.stored import DEFINER, ENGLISH, reading
from polyseme.files.writing import write_file
from polyseme.progress import log
from polyseme.select import rank
from polyseme.senses.queries import Query
from polyseme.senses.usages import credited

if TYPE_CHECKING:
    from polyseme.define.lm.definer import LanguageModelDefiner
    from polyseme.define.settings import TrainSettings

VALIDATION_EXAMPLES = 200
UNSEEN = "unseen-words.txt"


def unseen_words(folder: Path) -> set[str]:
    """The words that were kept out of all of an adapter's training, as far as that is recorded."""
    with reading(path := folder / UNSEEN):
        return set(path.read_text("utf-8").splitlines()) if path.exists() else set()


def for_usages(space: Space, query: Query, chosen: list[Definition]) -> list[Definition]:
    """Definitions in the order, and with the atoms, that a query's sentences call for."""
    if query.usages:  # whose confidence is that this is the sense which the sentences use
        chosen = sorted(chosen, key=lambda definition: -definition.confidence)
    if query.word and query.one_sense:
        return [credited(space, query.word, each, query.filter(space)) for each in chosen]
    return chosen


class LanguageModelBackend(Backend):
    """It reads its evidence as words, and so serves any vectors."""

    kind = "lm"
    libraries = ("numpy", "simplemma", "PyStemmer", "numba", "tokenizers")
    needs_vector = False
    ranker_weights = rank.WEIGHTS

    @property
    def batch_size(self) -> int:
        return min(max(8, 4 * cores()), 32)  # a word in hand takes about 25 MB

    def networks(self) -> list[str]:
        try:
            base = json.loads((self.folder / "adapter.json").read_bytes())["base"]
            return [os.fspath(base), ENCODER[0]]
        except OSError, ValueError, KeyError, TypeError:  # which `load` reports
            return []

    def check_language(self, language: str) -> None:
        if language.partition("-")[0] != "en":
            log.warning(
                "This model's words are not English, and the lm definer knows only English: its "
                "definitions will be poor. Train another on a dictionary: train --definer gs"
            )

    def load(self, space: Space) -> Definer:
        return self.load_small(space)

    def load_small(self, space: Space) -> LanguageModelDefiner:
        from polyseme.define.lm.definer import LanguageModelDefiner
        from polyseme.engine.adapter import Adapter
        from polyseme.engine.encoder import load_encoder
        from polyseme.engine.loading import load_generator

        adapter = Adapter.load(self.folder)
        generator = load_generator(adapter)
        return LanguageModelDefiner(generator, load_encoder(), space, adapter.max_tokens)

    def select(
        self, space: Space, query: Query, candidates: Sequence[Candidate], keep_all: bool
    ) -> list[Definition]:
        with without_blas_threads():
            ranker = rank.load_ranker(rank.mode_of(query), self.ranker_weights)
            return for_usages(space, query, ranker.select(candidates, keep_all))

    def check_trainable(self) -> None:
        require_extra("train", f"training the {self.name} definer")

    def train(self, space: Space, splits: Splits, settings: TrainSettings, work: Path) -> None:
        from polyseme.define.lm.examples import make_examples
        from polyseme.define.lm.prompts import check_base
        from polyseme.define.lm.training import train_adapter
        from polyseme.engine.adapter import Adapter

        start, seed = None, settings.seed
        if not settings.lm.fresh and settings.lm.base == AdapterSettings().base:
            start = Adapter.load(ENGLISH / DEFINER)
        named = fetch(settings.lm.base, start.revision if start else None, weights=False)
        check_base(named)
        base = fetch(settings.lm.base, named.revision)
        examples = make_examples(space, splits.train, settings.lm.examples, seed, bool(start))
        if not examples:
            raise InputError(
                "no definition matches a sense; use a dictionary that fits these vectors"
            )
        count = min(VALIDATION_EXAMPLES, len(examples) // 10, len(splits.validation))
        validation = make_examples(space, splits.validation, count, seed, bool(start))
        train_adapter(base, start, examples, validation, settings, work).save(self.folder)
        unseen = {g.word.lower() for g in splits.test} - {g.word.lower() for g in splits.train}
        if start:
            unseen &= unseen_words(ENGLISH / DEFINER)
        write_file(self.folder / UNSEEN, "".join(f"{word}\n" for word in sorted(unseen)))
