"""The paper's LSTM definers: `gs`, `stgs`, `heu`, `w2def` and `random`.

Torch is imported only inside the functions, because the settings are imported by every command.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polyseme.atoms.space import Space
    from polyseme.define.lstm.definer import LstmDefiner
    from polyseme.define.settings import TrainSettings
    from polyseme.dictionary.splits import Splits


def load(folder: Path, space: "Space") -> "LstmDefiner":
    from polyseme.define.lstm.definer import LstmDefiner
    from polyseme.define.lstm.files import read_network

    return LstmDefiner(read_network(folder), space)


def train(
    space: "Space", splits: "Splits", settings: "TrainSettings", folder: Path, work: Path
) -> None:
    from polyseme.define.lstm.run import train_network

    train_network(space, splits, settings, folder, work)
