"""DEFINE: senses in, scored candidates out."""

from pathlib import Path

from polyseme.define.backend import Backend
from polyseme.define.lm import LanguageModelBackend
from polyseme.define.lstm import LstmBackend
from polyseme.define.nearest import NearestBackend
from polyseme.define.passages import PassageBackend

BACKENDS: dict[str, type[Backend]] = {
    "lm": LanguageModelBackend,
    **dict.fromkeys(("gs", "stgs", "heu", "w2def", "random"), LstmBackend),
    "ne": NearestBackend,
    "passages": PassageBackend,
}


def backend_for(name: str, folder: Path) -> Backend:
    """The definer of this name whose files are in a folder."""
    return BACKENDS[name](name, folder)
