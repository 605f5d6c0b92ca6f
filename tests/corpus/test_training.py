import io
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from polyseme.corpus import cooccurrence
from polyseme.corpus.settings import CorpusSettings
from polyseme.corpus.training import train_vectors
from polyseme.engine.linalg import unit


@pytest.fixture
def sentences(topics):
    chance = random.Random(0)
    return [" the ".join(chance.sample(words, 4)) for words in topics.values() for _ in range(200)]


@pytest.fixture
def train(tmp_path):
    def train(sentences, seed=0, **options):
        text = "\n".join(sentences)
        (tmp_path / "text").write_text(text, "utf-8")
        counts = Counter(text.split())
        return train_vectors(tmp_path / "text", counts, CorpusSettings(**options), seed)

    return train


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.sampled_from("abcdx"), max_size=12), max_size=8), st.integers(1, 99))
def test_counts_agree_with_a_plain_loop(lines, block):
    ids, expected = {word: i for i, word in enumerate("abcd")}, np.zeros((4, 4))
    for line in lines:
        known = list(enumerate(ids[word] for word in line if word in ids))
        for i, word in known:
            for j, context in known:
                expected[word, context] += max(0, 6 - abs(i - j)) * (i != j)
    text = io.StringIO("\n".join(map(" ".join, lines)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cooccurrence, "_BLOCK", block)
        assert (cooccurrence.count_cooccurrences(text, ids).toarray() == expected).all()


def test_ppmi_follows_its_equation():
    counts = np.array([[0, 15, 1], [15, 2, 64], [1, 64, 16]], np.float32)
    contexts = np.array([8, 27, 27]) / 62  # 16, 81 and 81, to the power of 0.75
    expected = np.log(np.maximum(counts / [[16], [81], [81]] / contexts, 1))
    np.testing.assert_allclose(cooccurrence.to_ppmi(csr_array(counts)).toarray(), expected, 1e-4)


def test_factors_agree_with_a_full_svd():
    matrix = np.random.default_rng(0).random((80, 80), np.float32) * 0.9 ** np.arange(80)
    left, singular, _ = np.linalg.svd(matrix)
    found = cooccurrence.factorize(csr_array(matrix, dtype=np.float32), 6, 10, 0, 2)
    np.testing.assert_allclose(abs(found), abs(left * np.sqrt(singular))[:, :6], atol=1e-3)


@pytest.mark.parametrize("dimensions", [8, 100])
def test_a_words_nearest_share_its_topic(train, sentences, topics, dimensions):
    vectors = train(sentences, dimensions=dimensions)
    assert vectors.values.shape == (49, dimensions)
    values = unit(vectors.values)
    for words in topics.values():
        nearest = np.argsort(-values @ values[vectors.words.index(words[0])])[:8]
        assert {vectors.words[row] for row in nearest} <= set(words)


def test_the_seed_decides_the_vectors_and_the_workers_do_not(train, sentences):
    one, *others = (train(sentences, dimensions=8, workers=n).values for n in (1, 2, 7, 64))
    assert all(np.array_equal(one, other) for other in others)
    assert not np.array_equal(one, train(sentences, seed=1, dimensions=8).values)


def test_a_word_found_only_in_terms_gets_the_mean_of_their_vectors(train, sentences):
    vectors = train([*sentences, *["owl barn_door fox", "soup barn_dance"] * 5], dimensions=8)
    of = dict(zip(vectors.words, vectors.values, strict=True))
    np.testing.assert_allclose(of["barn"], (of["barn_door"] + of["barn_dance"]) / 2, atol=1e-6)


def test_words_that_always_stand_alone_get_no_vector(train, sentences):
    alone = [f"heading{number}" for number in range(30)] * 5
    assert len(train(sentences + alone).words) == 49
    assert train(alone) is None
