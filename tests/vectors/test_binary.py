import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.errors import InputError
from polyseme.vectors import binary, read_vectors

# As bytes, these numbers hold spaces and line ends.
VALUES = np.frombuffer(b" \n ?\n \n?" * 2 + b"\0\0\x80?\0\0\0@", "<f4").reshape(3, 2)


def write(folder, words, values=VALUES, end=b"\n", count=None):
    path = folder / "vectors.bin"
    records = [word + b" " + row.tobytes() + end for word, row in zip(words, values, strict=True)]
    path.write_bytes(b"%d %d\n" % (count or len(words), values.shape[1]) + b"".join(records))
    return path


@pytest.mark.parametrize("end", [b"", b"\n"])
@pytest.mark.parametrize("block", [1, 7, 1 << 20])
def test_records_with_and_without_line_ends(tmp_path, monkeypatch, caplog, end, block):
    monkeypatch.setattr(binary, "BLOCK_BYTES", block)
    vectors = read_vectors(write(tmp_path, [b"</s>", "café".encode(), b"New_York"], end=end))
    assert vectors.words == ["</s>", "café", "New_York"]
    assert np.array_equal(vectors.values, VALUES)
    assert vectors.values.flags.writeable
    assert not caplog.messages


def test_a_word_cut_inside_a_character_is_skipped(tmp_path, caplog):
    vectors = read_vectors(write(tmp_path, [b"a", b"ab\xd0", b"c"]))
    assert vectors.words == ["a", "c"]
    assert np.array_equal(vectors.values, VALUES[[0, 2]])
    assert "1 whose word is blank or not UTF-8" in caplog.text


@pytest.mark.parametrize("count", [2, 4])
def test_a_wrong_count_is_reported(tmp_path, caplog, count):
    assert read_vectors(write(tmp_path, [b"a", b"b", b"c"], count=count)).words == ["a", "b", "c"]
    assert f"says {count} words, but the file holds 3" in caplog.text


def test_a_cut_file_is_refused_unless_the_limit_comes_first(tmp_path):
    path = write(tmp_path, [b"a", b"b", b"c"])
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(InputError, match="ends inside record 3"):
        read_vectors(path)
    assert read_vectors(path, limit=2).words == ["a", "b"]


def test_an_endless_word_is_refused(tmp_path):
    with pytest.raises(InputError, match="record 3: a word of over 4,096 bytes"):
        read_vectors(write(tmp_path, [b"a", b"b", b"c" * 5000], VALUES[::-1]))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, 2**32), st.integers(2, 5), st.integers(2, 9), st.sampled_from([b"", b"\n"]))
def test_random_values_are_read_exactly(tmp_path_factory, seed, count, dimensions, end):
    values = np.random.default_rng(seed).standard_normal((count, dimensions), np.float32)
    path = write(tmp_path_factory.getbasetemp(), [b"w%d" % i for i in range(count)], values, end)
    assert np.array_equal(read_vectors(path).values, values)
