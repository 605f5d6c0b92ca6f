"""Input at a limit is read, and input past it is refused. Large limits are lowered here."""

import bz2
import gzip
import io
import lzma
import zipfile
from compression import zstd
from importlib import import_module

import numpy as np
import openpyxl
import pytest

from polyseme import InputError
from polyseme.atoms.exchange import read_atoms
from polyseme.dictionary import lmf, read_dictionary, workbook
from polyseme.dictionary.word_list import read_words
from polyseme.entries import Definition, Entry, Gloss
from polyseme.evaluate import scores
from polyseme.files import tables, unpacking
from polyseme.vectors import read_vectors


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("member", data)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "pack", "read"),
    [
        ("v.gz", gzip.compress, read_vectors),
        ("v.bz2", bz2.compress, read_vectors),
        ("v.zst", zstd.compress, read_vectors),
        ("v.zip", zipped, read_vectors),
        ("d.jsonl.xz", lzma.compress, read_dictionary),
        ("d.xlsx", zipped, read_dictionary),
        ("a.npz", zipped, read_atoms),
    ],
)
def test_what_unpacks_to_far_more_is_refused(tmp_path, monkeypatch, name, pack, read):
    monkeypatch.setattr(unpacking, "FREE_BYTES", 1000)
    (tmp_path / name).write_bytes(pack(b" " * 300_000))
    with pytest.raises(InputError, match="unpacks to over 200 times its size"):
        read(tmp_path / name)


def test_real_data_unpacks_at_any_size(toy_file, monkeypatch):
    monkeypatch.setattr(unpacking, "FREE_BYTES", 0)
    toy_file.write_bytes(gzip.compress(toy_file.read_bytes()))
    assert len(read_vectors(toy_file).words) == 51


def test_the_number_of_words(toy_file, monkeypatch):
    monkeypatch.setattr(import_module("polyseme.vectors.collect"), "MAX_WORDS", 50)
    assert len(read_vectors(toy_file, limit=50).words) == 50
    with pytest.raises(InputError, match="over 50 words; keep the first with --limit"):
        read_vectors(toy_file)


def test_the_size_of_a_list(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_TEXT_BYTES", 8)
    (tmp_path / "words").write_text("owl\nfox\n")
    assert read_words(tmp_path / "words") == ["owl", "fox"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"owl\nmole\n")))
    with pytest.raises(InputError, match="standard input is over 8 bytes"):
        read_words("-")


def test_the_rows_of_a_sheet(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A9"], book.active["B9"], book.active["XFD9"] = "owl", "a bird", "far away"
    book.save(tmp_path / "d.xlsx")
    monkeypatch.setattr(workbook, "MAX_ROWS", 9)
    assert read_dictionary(tmp_path / "d.xlsx") == [Gloss("owl", "a bird")]
    monkeypatch.setattr(workbook, "MAX_ROWS", 8)
    with pytest.raises(InputError, match=r"not a whole \.xlsx"):
        read_dictionary(tmp_path / "d.xlsx")


def test_the_words_of_a_synset(tmp_path):
    entry = '<LexicalEntry><Lemma writtenForm="w{}"/><Sense synset="s"/></LexicalEntry>'
    entries = "".join(map(entry.format, range(lmf.MAX_RELATED + 1)))
    synset = '<Synset id="s"><Definition>a thing</Definition></Synset>'
    (tmp_path / "d.xml").write_text(f"<LexicalResource>{entries}{synset}</LexicalResource>")
    with pytest.raises(InputError, match="'s' has over 1,000 words"):
        read_dictionary(tmp_path / "d.xml")


def test_the_pairs_of_one_word():
    glosses = [Gloss("noun", f"thing {number}") for number in range(1001)]
    entry = Entry("noun", tuple(Definition(None, gloss.text, 0) for gloss in glosses))
    with pytest.raises(InputError, match="check the column of words"):
        scores.score([entry], glosses)


@pytest.mark.parametrize(
    ("text", "cause"), [("1;0,5\n2;3", "'0,5'"), ("1,,2\n,3,4", "''"), ("\n", "it is empty")]
)
def test_atoms_are_never_shifted(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_atoms(tmp_path / "a.csv")


def test_an_array_is_no_larger_than_its_file(tmp_path):
    header = {"descr": "<f4", "fortran_order": False, "shape": (10**9, 300)}
    with (tmp_path / "a.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match="one atom a row"):
        read_atoms(tmp_path / "a.npy")


@pytest.mark.parametrize(
    "arguments",
    [
        "build v --rounds 1001",
        "build v --seed 9223372036854775808",
        "build --corpus docs --workers 257",
        "train --lstm.units 4097",
        "train --lstm.learning-rate inf",
    ],
)
def test_options(command, tmp_path, arguments):
    result = command(*arguments.split(), "--out", tmp_path / "m")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "and at most" in result.err


@pytest.mark.parametrize(
    ("name", "span"),
    [("build", "k-SVD. From 1 to 1,000."), ("train", "From 0 to 0.99."), ("evaluate", "From 100")],
)
def test_help_gives_the_ranges(command, name, span):
    assert span in " ".join(command(name, "--help").out.replace("│", " ").split())
