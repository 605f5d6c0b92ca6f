"""Find the senses that are folded into a word's vector, and write a definition for each."""

from polyseme.building import build
from polyseme.entries import Definition, Entry, Sense
from polyseme.errors import InputError, ModelError, PolysemeError, UnknownWordError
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
