"""Telling a user which language model will draft their documents, and at what cost."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from polyseme.define.choice import DefinerChoice
from polyseme.define.large import BASE, FOOTPRINT
from polyseme.errors import ModelError


@dataclass(frozen=True)
class Writer:
    description: str
    refusal: str | None = None
    """Why this machine cannot run it."""


def writer_of(choice: DefinerChoice) -> Writer:
    if choice.llm is not None:
        host = urlsplit(choice.llm).hostname or "--llm"
        return Writer(f"The chat server at {host} writes the drafts, and is sent your passages.")
    if choice.fast:
        return Writer("The small model writes the drafts, on the workbench's machine.")
    name = BASE.rpartition("/")[2]
    description = (
        f"{name} writes the drafts on the workbench's machine, and takes some seconds a term. "
        f"The first draft downloads it: {FOOTPRINT.download:g} GB, once."
    )
    try:
        FOOTPRINT.check_memory(name)
    except ModelError as error:
        return Writer(description, str(error))
    return Writer(description)
