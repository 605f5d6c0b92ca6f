import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from polyseme.corpus import Corpus, CorpusSettings
from polyseme.corpus.index import FILE, Index
from polyseme.engine.linalg import unit
from polyseme.entries import Usage
from polyseme.errors import InputError, ModelError

MEMORY = {
    "a.txt": """
The kernel walks the page table, for example, when it can be locked.
A page table is a tree that maps the addresses of a process.
For example, the page tables can be shared by all the threads.
For example, the kernel frees a page when it can be spared.
Such a large block of memory is called a hugepage.
Most of the hugepages are reserved when the kernel starts.
""",
    "notes/b.txt": """
Each of the threads in the kernel has a page table of its own.
The kernel frees a page when it can be spared, says Torben.
A page is a block of memory that the kernel manages as one unit.
Readers under RCU never wait for the writers of a list.
The kernel protects its lists with Read-Copy Update (RCU) in many places.
The kernel writes the pages to the disk, as Torben asked.
The kernel writes the pages to the disk, as Torben asked.
""",
}


@pytest.fixture
def corpus(read):
    corpus, vectors = read(MEMORY)
    assert vectors is None
    return corpus


def test_the_sentence_that_defines_a_term_comes_first(corpus):
    text = "A page is a block of memory that the kernel manages as one unit."
    assert corpus.usages("page")[0] == Usage(text, "notes/b.txt", 4)
    assert corpus.usages("page table")[0].text.startswith("A page table is a tree")
    assert "called a hugepage" in corpus.usages("hugepage")[0].text
    assert "(RCU)" in corpus.usages("rcu")[0].text


def test_usages_are_distinct_and_those_of_a_longer_term_come_last(corpus):
    inside = ["page table" in usage.text for usage in corpus.usages("page")]
    assert inside == [False] * 4 + [True] * 4


@pytest.mark.parametrize("typed", ["Page Table", "page_table", " page  tables ", "PAGE_TABLES"])
def test_a_term_is_found_as_a_person_types_it(corpus, typed):
    assert (corpus.term(typed).headword, corpus.count(typed)) == ("page table", 4)
    assert corpus.usages(typed) == corpus.usages("page table")


def test_plurals_count_with_their_singular(corpus):
    assert [corpus.count(word) for word in ("page", "hugepage", "hugepages")] == [9, 2, 2]


@pytest.mark.parametrize("word", ["zebra", "", '"', "=1+1", "a OR", "page*zebra", "%", "\0"])
def test_what_is_absent_has_no_usages(corpus, word):
    assert (corpus.count(word), corpus.usages(word)) == (0, [])


def test_terms_are_base_forms_with_no_names_or_everyday_phrases(corpus):
    terms = corpus.terms(50)
    assert "kernel" in terms[:5]
    assert {"page table", "hugepage", "Read-Copy Update", "page"} <= set(terms)
    assert not {"Torben", "pages", "for example", "can be", "the", "spared"} & set(terms)
    assert corpus.terms(2) == terms[:2]


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ("cooking", "broth skillet onion garlic marinade batter saucepan"),
        ("law", "tort defendant appeal injunction testimony jurisdiction verdict"),
        ("medicine", "fever lesion biopsy infection prognosis therapy tumor"),
        ("computing", "kernel driver compiler buffer directory pointer byte"),
        ("sailing", "keel jib rudder halyard tack mooring helm"),
    ],
)
def test_the_field_is_inferred_unless_it_is_given(read, field, words):
    text = " ".join(f"This is the {word} and that is the {word}." for word in words.split())
    assert read({"a.txt": text})[0].field == field
    assert read({"a.txt": text}, field="naval history")[0].field == "naval history"


def test_another_language_is_told_apart_and_kept_whole(read):
    hindi = "हिन्दी भारत की एक प्रमुख भाषा है।"
    corpus, _ = read({"hi.txt": f"{hindi} यह भाषा बहुत से लोग रोज़ बोलते हैं।"})
    assert (corpus.english, corpus.field, corpus.terms(5)) == (False, "general", ["भाषा"])
    assert corpus.usages("हिन्दी") == [Usage(hindi, "hi.txt", 1)]
    corpus, _ = read(MEMORY)  # now beside the Hindi file
    assert corpus.english
    assert "भाषा" not in corpus.terms()


def test_a_saved_corpus_answers_alike(corpus, tmp_path):
    corpus.save(tmp_path / "my model?")
    loaded = Corpus.load(tmp_path / "my model?")
    loaded.save(tmp_path / "my model?")
    assert (loaded.field, loaded.english, loaded.size) == (corpus.field, True, corpus.size)
    assert loaded.usages("page") == corpus.usages("page")
    assert loaded.terms() == corpus.terms()


def test_threads_take_turns_at_the_connection(corpus, tmp_path):
    inside, crowds = [], []

    class Watched(sqlite3.Connection):
        def execute(self, *arguments):
            inside.append(None)
            time.sleep(0.002)
            crowds.append(len(inside))
            inside.pop()
            return super().execute(*arguments)

    corpus.save(tmp_path)
    own = sqlite3.connect(tmp_path / FILE, factory=Watched, check_same_thread=False)
    with closing(own), ThreadPoolExecutor(4) as pool:
        counts = set(pool.map(Corpus(Index(own)).count, ["page table"] * 8))
    assert (counts, max(crowds)) == ({4}, 1)


@pytest.mark.parametrize("keep", [0, 50, 9000])
def test_a_damaged_or_missing_index_is_a_model_error(corpus, tmp_path, keep):
    with pytest.raises(ModelError, match="cannot open"):
        Corpus.load(tmp_path)
    corpus.save(tmp_path)
    path = tmp_path / "corpus.sqlite"
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(ModelError, match="damaged"):
        Corpus.load(tmp_path).usages("page")


def test_vectors_hold_terms_and_their_parts_and_tell_topics_apart(read, topics):
    draw = random.Random(0)
    lines = [
        "The {} and the {} are with the {} in 1984 at max_size.".format(*draw.sample(words, 3))
        for words in list(topics.values()) * 400
    ]
    lines += ["The owl sits by the Page Table.", "The fox has the page tables."] * 20
    draw.shuffle(lines)
    options = {"min_words": 1000, "dimensions": 16, "workers": 1}
    _, vectors = read({"a.txt": "\n".join(lines)}, **options)
    assert vectors.words[0] == "the"
    others = set(vectors.words).difference(*topics.values())
    assert others == {*"the and are with in at sits by has page table page_table".split()}  # noqa: SIM905
    row = dict(zip(vectors.words, unit(vectors.values - vectors.values.mean(0)), strict=True))
    assert row["guitar"] @ row["drum"] > row["guitar"] @ row["soup"] + 0.3
    assert np.array_equal(read({}, **options)[1].values, vectors.values)


@pytest.mark.parametrize(
    "bad", [{"epochs": 0}, {"dimensions": 1}, {"field": " "}, {"field": "x" * 101}, {"workers": 0}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        CorpusSettings(**bad)
