"""The default definer: a small pretrained language model under our adapter."""

from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.define.lm.settings import AdapterSettings
from polyseme.errors import InputError
from polyseme.storage import DEFINER, ENGLISH

if TYPE_CHECKING:
    from polyseme.atoms.space import Space
    from polyseme.define import Definer
    from polyseme.define.settings import TrainSettings
    from polyseme.dictionary.splits import Splits

VALIDATION_EXAMPLES = 200


def load(folder: Path, space: "Space") -> "Definer":
    from polyseme.define.lm.adapter import Adapter
    from polyseme.define.lm.definer import LanguageModelDefiner
    from polyseme.define.lm.encoder import load_encoder
    from polyseme.define.lm.loading import load_generator

    adapter = Adapter.load(folder)
    return LanguageModelDefiner(load_generator(adapter), load_encoder(), space, adapter.max_tokens)


def train(
    space: "Space", splits: "Splits", settings: "TrainSettings", folder: Path, work: Path
) -> None:
    from polyseme.define.lm.adapter import Adapter
    from polyseme.define.lm.convert import check_llama
    from polyseme.define.lm.examples import make_examples
    from polyseme.define.lm.hub import fetch
    from polyseme.define.lm.training import train_adapter

    start = None
    if not settings.lm.fresh and settings.lm.base == AdapterSettings().base:
        start = Adapter.load(ENGLISH / DEFINER)
    base = fetch(settings.lm.base, start.revision if start else None)
    check_llama(base)
    examples = make_examples(space, splits.train, settings.lm.examples, settings.seed, bool(start))
    if not examples:
        raise InputError("no definition matches a sense; use a dictionary that fits these vectors")
    count = min(VALIDATION_EXAMPLES, len(examples) // 10, len(splits.validation))
    validation = make_examples(space, splits.validation, count, settings.seed, bool(start))
    train_adapter(base, start, examples, validation, settings, work).save(folder)
