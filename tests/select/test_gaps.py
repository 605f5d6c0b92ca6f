from types import SimpleNamespace

import numpy as np
import pytest

import polyseme
from polyseme.entries import Definition, Entry, Gloss
from polyseme.select.gaps import find_gaps

TEXTS = ["the known sense", "a new sense"]
DRAFTS = tuple(Definition("noun", text, 0.9) for text in TEXTS)


@pytest.fixture(autouse=True)
def _encoder(monkeypatch):
    encoder = SimpleNamespace(embed=lambda texts: np.eye(2)[list(map(TEXTS.index, texts))])
    monkeypatch.setattr("polyseme.engine.encoder.load_encoder", lambda: encoder)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    (folder / "a.md").write_text(
        "A savepoint marks a place. Release the savepoint soon. Read the write-ahead log (WAL).\n"
        "The write-ahead log is long. The WAL is on disk. A commit ends it. Ask the committer.\n"
    )
    return polyseme.build(corpus=folder, field="databases").corpus


@pytest.mark.parametrize(
    ("word", "listed", "same"),
    [
        ("savepoint", "Savepoints", True),
        ("write-ahead log", "write ahead logs", True),
        ("write-ahead log", "WAL", True),
        ("commit", "commitment", False),
    ],
)
def test_a_term_is_compared_with_any_form_in_the_dictionary(corpus, word, listed, same):
    term = corpus.term(word)
    entry = Entry(term.headword, DRAFTS, None, term.variants, term.abbreviations)
    gaps = find_gaps([entry], [Gloss(listed, TEXTS[0])], corpus)
    assert [gap.draft.text for gap in gaps] == TEXTS[same:]
    assert gaps[0].entry.abbreviations == term.abbreviations


@pytest.mark.parametrize(
    ("entry", "listed", "same"),
    [
        (Entry("valve", DRAFTS), "Valves", True),
        (Entry("battery", DRAFTS), "batteries", True),
        (Entry("mice", DRAFTS, "mouse"), "mouse", True),
        (Entry("commit", DRAFTS), "commitment", False),
    ],
)
def test_a_word_is_compared_with_its_plural_or_its_base(entry, listed, same):
    assert [gap.draft.text for gap in find_gaps([entry], [Gloss(listed, TEXTS[0])])] == TEXTS[same:]
