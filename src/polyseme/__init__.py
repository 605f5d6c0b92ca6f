"""Find the senses that are folded into a word's vector, and write a definition for each."""

from polyseme.entries import Definition, Entry, Sense
from polyseme.errors import InputError, ModelError, PolysemeError, UnknownWordError
from polyseme.model import Model, build, load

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
