"""Options that several commands share."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from polyseme.define.choice import DefinerChoice
from polyseme.model import Model, load

WordFile = Annotated[str | None, Parameter(allow_leading_hyphen=True)]
Choice = Annotated[DefinerChoice | None, Parameter(name="*", group="The language model")]


def load_to_define(
    folder: Path | None, no_cache: bool, choice: DefinerChoice | None, unfiltered: bool = False
) -> Model:
    return load(
        folder, cache=not no_cache, unfiltered=unfiltered, **asdict(choice or DefinerChoice())
    )
