"""`polyseme glossary`: from documents to a drafted glossary."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from polyseme.cli.options import Choice, WordFile, load_to_define
from polyseme.cli.output import report
from polyseme.corpus.settings import CorpusSettings
from polyseme.dictionary import read_dictionary
from polyseme.dictionary.word_list import read_words
from polyseme.errors import InputError
from polyseme.export import Format, format_of
from polyseme.jobs import Job
from polyseme.jobs.documents import ensure_model, model_folder
from polyseme.jobs.journal import Journal
from polyseme.progress import log

LIMIT = 100


def glossary(
    path: Path,
    /,
    *,
    output: Path,
    limit: int | None = None,
    input: WordFile = None,
    dictionary: list[Path] | None = None,
    format: Format | None = None,
    force: bool = False,
    restart: bool = False,
    no_cache: bool = False,
    choice: Choice = None,
    reading: Annotated[CorpusSettings | None, Parameter(name="*", group="Reading")] = None,
) -> int:
    """Read documents, choose their terms, and draft a definition for each.

    If it is stopped, the same command goes on from there. The documents' model is kept beside the
    output, as NAME.model, for the other commands to use.

    Parameters
    ----------
    path
        A folder of documents, or one document.
    output
        The file to write, in the format that its extension names.
    limit
        How many terms to draft. By default 100, or all those of --input.
    input
        Draft these terms, and choose none: a list or a table, or - for standard input.
    dictionary
        Choose no term that this dictionary has. Repeat it to combine several.
    format
        By default the format of --output.
    force
        Let --output replace a file.
    restart
        Discard the unfinished work on --output, and start again.
    no_cache
        Neither read nor fill the cache of terms that were defined before.
    """
    format = format or format_of(output)
    if limit is not None and limit < 1:
        raise InputError(f"the limit is {limit} terms; pass 1 or more")
    if input is not None and dictionary:
        raise InputError("--dictionary is for choosing terms, and --input names them; give one")
    Journal(output, force).check_output()  # before the long build
    listed = None if input is None else read_words(input)
    if listed == []:
        raise InputError(f"there is no term in {input}; put one on each line")
    had = [gloss.word for gloss in read_dictionary(dictionary)] if dictionary else []
    folder = model_folder(output)
    ensure_model(path, folder, asdict(reading or CorpusSettings()), output)
    model = load_to_define(folder, no_cache, choice)
    assert model.corpus is not None
    chosen = listed or [term.headword for term in model.corpus.ranked_terms(limit or LIMIT, had)]
    if not chosen:
        raise InputError(f"no new term stands out in {path}; name the terms with --input FILE")
    job = Job(model, chosen[:limit])
    job.write(output, format, force=force, restart=restart)
    drafted = f"{len(job.words) - len(job.missing) - job.withheld:,} of {len(job.words):,}"
    log.info("Wrote %s, with drafts for %s terms. Their model is %s.", output, drafted, folder)
    return report(job.missing)
