"""The `terms` command: what is worth defining in a corpus."""

import sys
from pathlib import Path

import polyseme
from polyseme.dictionary import read_dictionary
from polyseme.errors import InputError
from polyseme.export.term_list import TermFormat, term_format_of, write_term_list
from polyseme.files.writing import whole_file
from polyseme.progress import log


def terms(
    *,
    model: Path | None = None,
    limit: int = 200,
    dictionary: list[Path] | None = None,
    output: Path | None = None,
    format: TermFormat | None = None,
    force: bool = False,
) -> None:
    """List the terms of a model's corpus, the best first, for `define --input`.

    Parameters
    ----------
    model
        A folder that `build --corpus` wrote.
    limit
        How many terms to list, from 1. A corpus keeps up to 20,000.
    dictionary
        Leave out the terms that this dictionary has, in any form. Repeat it to combine several.
    output
        Write to this file, in the format that its extension names.
    format
        By default one term a line. The others add counts, files, variants and an example.
    force
        Let --output replace a file.
    """
    format = format or (term_format_of(output) if output else "text")
    if format == "xlsx" and output is None and sys.stdout.isatty():
        raise InputError("a workbook cannot go to the terminal; pass --output FILE.xlsx")
    if output is not None and output.exists() and not force:
        raise InputError(f"{output} exists; choose another path, or pass --force")
    corpus = polyseme.load(model).documents()
    had = [gloss.word for gloss in read_dictionary(dictionary)] if dictionary else []
    if not (found := corpus.ranked_terms(limit, without=had)):
        log.warning(
            "The documents have no %s", "terms that the dictionary lacks" if had else "terms"
        )
    if output is None:
        write_term_list(found, corpus, sys.stdout.buffer, format)
        return
    with whole_file(output) as partial, partial.open("wb") as file:
        write_term_list(found, corpus, file, format)
