"""The default definer: a small pretrained language model under our adapter."""

from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.errors import InputError, require_extra

if TYPE_CHECKING:
    from polyseme.atoms.space import Space
    from polyseme.define import Definer
    from polyseme.define.settings import TrainSettings
    from polyseme.dictionary.splits import Splits

VALIDATION_EXAMPLES = 200


def load(folder: Path, space: "Space") -> "Definer":
    from polyseme.define.lm.definer import LanguageModelDefiner

    return LanguageModelDefiner.load(folder, space)


def train(
    space: "Space", splits: "Splits", settings: "TrainSettings", folder: Path, work: Path
) -> None:
    require_extra("train", "training")
    from polyseme.define.lm.convert import check_llama
    from polyseme.define.lm.examples import make_examples
    from polyseme.define.lm.hub import fetch
    from polyseme.define.lm.training import train_adapter

    base = fetch(settings.lm.base)
    check_llama(base)
    examples = make_examples(space, splits.train, settings.lm.examples, settings.seed)
    if not examples:
        raise InputError("no definition matches a sense; use a dictionary that fits these vectors")
    count = min(VALIDATION_EXAMPLES, len(examples) // 10)
    validation = make_examples(space, splits.validation, count, settings.seed)
    train_adapter(base, examples, validation, settings, work).save(folder)
