"""Find the senses that are folded into a word's vector, and write a definition for each."""

from importlib import import_module
from typing import TYPE_CHECKING

from polyseme.errors import InputError, ModelError, PolysemeError, UnknownWordError

if TYPE_CHECKING:
    from polyseme.building import build
    from polyseme.entries import Definition, Entry, Sense
    from polyseme.model import Model, load

__all__ = [
    "Definition",
    "Entry",
    "InputError",
    "Model",
    "ModelError",
    "PolysemeError",
    "Sense",
    "UnknownWordError",
    "build",
    "load",
]
_HOMES = {"build": "building", "Model": "model", "load": "model"}


def __getattr__(name: str) -> object:
    """Import on first use, so that the command heeds Ctrl-C before anything slow is loaded."""
    if name not in __all__:
        raise AttributeError(f"module 'polyseme' has no attribute {name!r}")
    return getattr(import_module(f"polyseme.{_HOMES.get(name, 'entries')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
