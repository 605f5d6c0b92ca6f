"""The errors that a user can cause. Each message is one line: the cause, then the remedy."""

from collections.abc import Sequence
from importlib.util import find_spec

_EXTRAS = {
    "train": ("torch", "transformers", "peft"),
    "study": ("jinja2", "matplotlib", "sklearn", "statsmodels"),
    "corpus": ("sentencex", "scipy", "comrak", "cssselect2", "pathspec", "pypdfium2", "w3lib"),
    "serve": ("fastapi", "jinja2", "uvicorn"),
    "cluster": ("distributed",),
    "wn": ("wn",),
}


class PolysemeError(Exception):
    """The base of every error that polyseme raises on purpose."""


class InputError(PolysemeError):
    """A file, a setting or an argument cannot be used."""


class ModelError(PolysemeError):
    """A model cannot be found, fetched, read, trained or written."""


class UnknownWordError(PolysemeError, LookupError):
    """The model has no vector for a word."""

    def __init__(self, word: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(word, suggestions)
        self.word = word
        self.suggestions = tuple(suggestions)

    def __str__(self) -> str:
        return f"no vector for {self.word!r}{self._hint}"

    @property
    def _hint(self) -> str:
        return f"; did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""


class UnknownTermError(UnknownWordError):
    """A model's corpus never uses a term."""

    @property
    def note(self) -> str:
        return f"not in your documents{self._hint}"

    def __str__(self) -> str:
        return f"{self.word!r} is {self.note}"


def require_extra(extra: str, purpose: str) -> None:
    """Give the install line unless the packages of an optional extra are present."""
    if not all(find_spec(package) for package in _EXTRAS[extra]):
        raise PolysemeError(
            f"{purpose} needs the {extra} extra; in polyseme's source folder, "
            f'run: pip install ".[{extra}]"'
        )
