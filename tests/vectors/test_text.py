import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.errors import InputError
from polyseme.vectors import read_vectors, text


@pytest.fixture
def read(tmp_path):
    def read(content, limit=None):
        path = tmp_path / "vectors.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        vectors = read_vectors(path, limit)
        return dict(zip(vectors.words, vectors.values.tolist(), strict=True))

    return read


@pytest.mark.parametrize(
    "content",
    [
        "2 2\nthe 1 2\nof 3 4\n",
        "the 1 2\nof 3 4",
        "2 2\r\nthe 1 2 \r\nof 3 4 \r\n",
        "\ufeff2 2\nthe 1 2\nof 3 4\n",
        "\ufeffthe 1 2\nof 3 4\n",
        "the\t1\t2\nof\t3 4\n",
        "\n2 2\n\n  the  1   2\n \nof 3 4\n\n",
        "the +1.0 2e0\nof 3. .4E+1\n",
    ],
)
def test_layouts_give_the_same_vectors(read, caplog, content):
    assert read(content) == {"the": [1, 2], "of": [3, 4]}
    assert not caplog.messages


@pytest.mark.parametrize("word", [". . .", "nan", "1984", '"', "a\xa0b", "a\x85b", "at a@b.org"])
@pytest.mark.parametrize("header", ["", "2 2\n"])
def test_odd_words_stay_whole(read, caplog, header, word):
    assert read(f"{header}a 1 2\n{word} 3 4\n") == {"a": [1, 2], word: [3, 4]}
    assert read(f"{header}{word} 3 4\na 1 2\n") == {"a": [1, 2], word: [3, 4]}
    assert not caplog.messages


def test_a_spare_number_joins_the_word_with_a_warning(read, caplog):
    assert read("top 10 1 2\na 3 4\nb 5 6\n")["top 10"] == [1, 2]
    assert "'top 10'" in caplog.text


@pytest.mark.parametrize("declared", [1, 3, 10**15])
def test_a_wrong_count_is_reported_and_every_row_read(read, caplog, declared):
    assert list(read(f"{declared} 2\na 1 2\nb 3 4\n")) == ["a", "b"]
    assert f"says {declared:,} words, but the file holds 2" in caplog.text


def test_unusable_rows_are_dropped_and_counted(read, caplog):
    content = b"a nan nan\nb 0 0\nc 1 2\nc 3 4\nc 5 6\nd inf 1\n\xff 1 2\ne 1e30 1\nf 7 8\n"
    assert read(content) == {"c": [1, 2], "f": [7, 8]}
    for count in ("3 with NaN", "1 of all zeros", "2 whose word came", "1 whose word is blank"):
        assert count in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 3\na 1 2 3\nb 7", "line 3: only 1 of 3"),
        ("2 3\nb 7\na 1 2 3", "line 2: only 1 of 3"),
        ("a 1 2 3\n\nb\n", "line 3: only 0 of 3"),
        ("a 1 2\nb 3 x4\n", "line 2: 'x4' is not a number"),
        ("a 1 2\nb 3 4\rc 5 6\nd" + " 1" * 40, "line 3: 40 values, not 2"),
        ("2 2\na 0,1 0,2\n", "line 2: '0,1' is not a number"),
        ("2 2\na 1 2 3\nb 4 5 6\n", "says 2 dimensions, but the rows have 3"),
        ("a nan nan\nb 0 0\n", "no usable vectors"),
        ("0 300\n", "no vectors"),
        ("the 120\nof 80\n", "length is 1;"),
        ("1 1000000000\na 1 2\n", "2 to 16,384 dimensions"),
        ("0.1 0.2 0.3\n0.4 0.5 0.6\n", "no words"),
        ("a,1,2\nb,3,4\n", "spaces or tabs"),
        (b"\xe9 1 2\n\xe8 3 4\na 5 6\n", "not UTF-8"),
        pytest.param("a 1 2\nb " + "1" * 2**20, "line 2: over 1,048,576", id="long line"),
        pytest.param("a" * 2**21, "line 1: over 1,048,576", id="long first line"),
    ],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_the_limit_counts_usable_words_and_ignores_what_follows(read, caplog):
    content = "9 2\na 1 2\na 0 1\nb 3 4\nz 0 0\nc 5"
    assert read(content, limit=2) == {"a": [1, 2], "b": [3, 4]}
    assert caplog.messages[0].endswith("rows dropped: 1 whose word came earlier")
    assert len(caplog.messages) == 1
    with pytest.raises(InputError, match="1 or more"):
        read(content, limit=0)


def test_lines_are_counted_across_blocks(read, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 500)
    content = "".join(f"w{i} {i} 1\n" for i in range(100))
    assert read(content) == {f"w{i}": [i, 1] for i in range(100)}
    with pytest.raises(InputError, match="line 101:"):
        read(content + "cut 1")


def test_memory_stays_near_the_size_of_the_array(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 1 << 17)
    path = tmp_path / "vectors.txt"
    path.write_text("".join(f"w{i}{' 0.123456' * 300}\n" for i in range(6000)))
    read_vectors(path, limit=1)  # imports are no part of the measure
    tracemalloc.start()
    values = read_vectors(path).values
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert values.nbytes <= peak < 2 * values.nbytes


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.dictionaries(
        st.from_regex(r"[a-cé語\"',#.]{1,4}( [x-z]{1,2}){0,2}", fullmatch=True),
        st.lists(st.floats(-1024, 1024, width=32), min_size=2, max_size=2).map(lambda v: [*v, 1]),
        min_size=1,
    ),
    st.sampled_from(["\n", " \n", " \r\n"]),
)
def test_what_is_written_is_read(tmp_path_factory, rows, end):
    path = tmp_path_factory.getbasetemp() / "written.txt"
    path.write_bytes("".join(" ".join([w, *map(repr, v)]) + end for w, v in rows.items()).encode())
    vectors = read_vectors(path)
    assert vectors.words == list(rows)
    assert np.array_equal(vectors.values, np.float32(list(rows.values())))
