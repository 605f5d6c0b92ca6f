"""`polyseme serve`: the workbench in the browser."""

import os
import sys
from pathlib import Path

from polyseme.cli.options import Choice, load_to_define
from polyseme.define.choice import DefinerChoice
from polyseme.errors import InputError, require_extra
from polyseme.progress import log


def serve(
    *,
    model: Path | None = None,
    store: Path | None = None,
    glossary: Path | None = None,
    study: Path | None = None,
    port: int = 8000,
    host: str = "127.0.0.1",
    allow_host: list[str] | None = None,
    no_cache: bool = False,
    unfiltered: bool = False,
    choice: Choice = None,
) -> None:
    """Make a glossary, explore a model, review its drafts and judge a study, in the browser.

    Parameters
    ----------
    model
        A model's folder. By default the embedded English model, and documents can be dropped in.
    store
        The file that keeps the review. By default MODEL.review.sqlite beside the model's folder,
        or english.review.sqlite in the current one.
    glossary
        The folder of a glossary that is started in the browser, with its documents, model and
        review. By default polyseme-glossary in the current one.
    study
        A folder that `study new` wrote, or one of its sheets, to label.
    port
        The port to listen on; 0 takes any free one.
    host
        The address to listen on. Any but loopback needs a token in POLYSEME_TOKEN.
    allow_host
        A name by which other machines reach this one. It needs the token too, and may be repeated.
    no_cache
        Define each word afresh, and keep no results.
    unfiltered
        Show offensive atoms and near words for any word, to study the vectors' bias.
    """
    require_extra("serve", "serve")
    from polyseme.web import server
    from polyseme.web.glossary.project import Project
    from polyseme.web.judging import Study
    from polyseme.web.workbench import Workbench

    access = server.access_for(host, allow_host or [], os.environ.get(server.TOKEN) or None)
    if model and glossary:
        raise InputError("a glossary has a model of its own; pass only one of --model, --glossary")
    choice = choice or DefinerChoice()
    source = load_to_define(model, no_cache, choice, unfiltered)
    review = server.store_for(model, store)
    with server.listen(host, port) as listener:
        usual = shown = Workbench(source, review, Study(study) if study else None)
        project = None
        if model is None:
            project = Project(glossary or Path("polyseme-glossary"), usual, choice, not no_cache)
            if store is None:  # whoever names a review wants to see that one
                project.resume()
            shown = project.bench
        words = len(shown.store.words())
        size = f"words: {words:,}" if words else "new"
        log.info("The review is kept in %s (%s).", shown.store.path, size)
        log.info("The workbench is at %s (Ctrl-C stops it).", server.url_of(listener))
        sys.setswitchinterval(0.001)  # a request waits this long for the drafter after each query
        server.Server(usual, access, project).run([listener])
