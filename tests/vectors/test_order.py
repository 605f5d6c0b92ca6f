from types import SimpleNamespace

import numpy as np
import pytest
from wordfreq import top_n_list, word_frequency

from polyseme.vectors import read_vectors
from polyseme.vectors.order import is_alphabetical


def source(words):
    return SimpleNamespace(index_to_key=words, vectors=np.array([[1, len(w)] for w in words], "f4"))


@pytest.mark.parametrize(("language", "limit"), [("en", None), ("fr", 300)])
def test_an_alphabetical_source_is_put_in_order_of_frequency(language, limit):
    words = [word for word in top_n_list(language, 1500) if word.isalpha()]
    capitals = [word.title() for word in words[:50]]
    vectors = read_vectors(source(sorted(words + capitals)), limit)
    assert len(vectors.words) == (limit or len(words) + 50)
    found = [word for word in vectors.words if word not in capitals]
    frequencies = [[word_frequency(word, language) for word in own] for own in (found, words)]
    assert frequencies[0] == frequencies[1][: len(found)]
    assert vectors.words[:20] == found[:20]
    assert vectors.values[:, 1].tolist() == list(map(len, vectors.words))


def test_only_a_sorted_vocabulary_counts_as_one():
    words = top_n_list("en", 3000)  # whose words of equal frequency are in alphabetical order
    assert is_alphabetical(sorted(words)) and is_alphabetical(sorted(words, key=str.upper))
    assert not is_alphabetical(words)
    assert not is_alphabetical(words[:1000] + sorted(words[1000:]))
    assert not is_alphabetical([f"w{number:04}" for number in range(3000)])


def test_words_of_no_known_language_keep_their_order(caplog):
    words = sorted(f"{word}qzx" for word in top_n_list("en", 100))
    assert read_vectors(source(words)).words == words
    assert "sort it by frequency" in caplog.text
