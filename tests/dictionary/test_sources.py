import gzip
import lzma
from compression import zstd

import pytest

from polyseme.dictionary import read_dictionary
from polyseme.entries import Gloss
from polyseme.errors import InputError

LINE = b'{"word": "bat", "definition": "a club"}\n'


def test_sources_are_combined_without_repeats(tmp_path):
    table, lines = tmp_path / "a.csv", tmp_path / "b.jsonl"
    table.write_text("word,pos,definition,field\nbat,,a club,sport\nbat,n,a club,\n")
    lines.write_bytes(LINE + LINE.replace(b"club", b"mammal"))
    assert read_dictionary([table, str(lines), table]) == [
        Gloss("bat", "a club", field="sport"),
        Gloss("bat", "a club", "noun"),
        Gloss("bat", "a mammal"),
    ]
    assert read_dictionary([table]) == read_dictionary(table)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.JSONL.GZ", gzip.compress(LINE)),
        ("a.json.xz", lzma.compress(LINE)),
        ("a.jsonl.zst", zstd.compress(LINE)),
        ("a.gz", gzip.compress(LINE)),
        ("unpacked-by-a-browser.jsonl.gz", LINE),
        ("a.txt", b"\xef\xbb\xbf" + LINE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_packed_and_misnamed_files(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_dictionary(tmp_path / name) == [Gloss("bat", "a club")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl.gz", gzip.compress(LINE * 99)[:-9], "damaged or cut"),
        ("a.xml.gz", b"\x1f\x8b<LexicalResource/>", "damaged or cut"),
        ("a.csv.gz", gzip.compress(b"bat,a club"), "unpack it"),
        ("a.zip", b"PK\x03\x04", "unpack it"),
        ("a.xls", b"", r"\.xls files are not read"),
        ("a.xlsx", b"bat,a club", "not a whole .xlsx workbook"),
        ("a.csv", b"<!doctype html><p>Not found, sorry", "not whole, well-formed XML"),
        ("a.jsonl", None, "cannot read .* check the path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_no_dictionary(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_dictionary(tmp_path / name)


def test_any_script_is_kept_whole(tmp_path):
    pairs = [("किताब", "पढ़ने की वस्तु"), ("می‌روم", "رفتن"), ("蝙蝠", "夜に飛ぶ動物"), ("ёж", "зверь")]
    path = tmp_path / "a.tsv"
    path.write_text("".join(f"{word}\t{text}\n" for word, text in pairs), encoding="utf-8")
    assert read_dictionary(path) == [Gloss(*pair) for pair in pairs]


def test_lists_in_cells(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        'Term,Meaning,Examples,Synonyms,Concept ID\nbat,a club,"a, b\nc","stick, willow; wood",7\n'
    )
    related = ("stick", "willow", "wood")
    assert read_dictionary(path) == [
        Gloss("bat", "a club", examples=("a, b", "c"), related=related, concept="7")
    ]
