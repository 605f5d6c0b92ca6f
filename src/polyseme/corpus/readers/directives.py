"""The directives and roles that reStructuredText and MyST share."""

import re

from polyseme.corpus.blocks import MarkKind

_NO_PROSE = re.compile(
    r"code(?:-[\w-]+)?|sourcecode|parsed-literal|literalinclude|include|raw|math|toctree|contents"
    r"|image|index|meta|highlight|role|replace|unicode|csv-table|autosummary|productionlist|todo"
    r"|doctest|test\w+|plot|ipython\w*|jupyter-\w+|mermaid|graphviz|(?:di)?graph|uml|kernel-\w+"
    r"|prompt|eval-rst|bibliography|comment|sectnum|default-role|c:macro-code"
)
OPENS_WITH_PROSE = frozenset(
    "attention caution danger error hint important note seealso tip warning".split()  # noqa: SIM905
)
"""What follows the name of one of these is its text. For any other it is a title or a path."""


def holds_prose(directive: str) -> bool:
    return not _NO_PROSE.fullmatch(directive)


def role_kind(role: str) -> MarkKind:
    """How a role, such as `term` in :term:`keel`, sets its words apart."""
    if role in ("term", "dfn", "std:term"):
        return "definition"
    if role in ("ref", "doc", "numref", "download", "any"):
        return "link"
    return "emphasis" if role in ("", "emphasis", "strong", "abbr", "guilabel") else "code"
