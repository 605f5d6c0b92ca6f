"""The paper's LSTM definers: `gs`, `stgs`, `heu`, `w2def` and `random`.

Torch is imported only inside the functions, because the settings are imported by every command.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.define.backend import Backend, Definer
from polyseme.entries import Candidate, Definition
from polyseme.errors import require_extra
from polyseme.select import merge
from polyseme.senses.queries import Query

if TYPE_CHECKING:
    from polyseme.atoms.space import Space
    from polyseme.define.lstm.definer import LstmDefiner
    from polyseme.define.settings import TrainSettings
    from polyseme.dictionary.splits import Splits


def load(folder: Path, space: Space) -> LstmDefiner:
    from polyseme.define.lstm.definer import LstmDefiner
    from polyseme.define.lstm.files import read_network

    return LstmDefiner(read_network(folder), space)


def train(space: Space, splits: Splits, settings: TrainSettings, folder: Path, work: Path) -> None:
    from polyseme.define.lstm.run import train_network

    train_network(space, splits, settings, folder, work)


class LstmBackend(Backend):
    kind = "lstm"
    libraries = ("numpy", "simplemma", "PyStemmer", "sacrebleu", "torch")

    def load(self, space: Space) -> Definer:
        self.check_trained_on(space)
        require_extra("train", f"the {self.name} definer")
        return load(self.folder, space)

    def select(
        self, space: Space, query: Query, candidates: Sequence[Candidate], keep_all: bool
    ) -> list[Definition]:
        return merge.merge_by_bleu(candidates)

    def check_trainable(self) -> None:
        require_extra("train", f"training the {self.name} definer")

    def train(self, space: Space, splits: Splits, settings: TrainSettings, work: Path) -> None:
        train(space, splits, settings, self.folder, work)
