"""The large language model, which documents and `--best` share."""

from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.engine.footprint import Footprint

if TYPE_CHECKING:
    from polyseme.engine.generator import Generator

LARGE = Path(__file__).with_name("passages") / "large"
"""The large model's name, and what its conversion needs. As a definer's folder, it has no style."""
BASE = "HuggingFaceTB/SmolLM3-3B"
FOOTPRINT = Footprint(6.2, 3.7, 5, "pass --fast for the small model, or --llm URL for a server")


def load_large() -> Generator:
    from polyseme.engine.adapter import Adapter
    from polyseme.engine.loading import load_generator

    return load_generator(Adapter.load(LARGE), FOOTPRINT)
