"""The ways in which a decision can fail to be saved."""

from polyseme.errors import InputError


class ConflictError(InputError):
    """What a decision was based on is no longer so."""


class MissingError(InputError):
    """There is no such word, row or page."""


class SaveError(InputError):
    """The file that holds the decisions cannot be read or written."""
