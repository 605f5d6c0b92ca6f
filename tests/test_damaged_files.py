"""A good file of each kind, damaged at random, gives a result or a one-line message."""

import gzip
import io
import lzma
import shutil
import zipfile
from compression import zstd
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyseme
from polyseme.atoms.exchange import read_atoms
from polyseme.corpus.documents import read_documents
from polyseme.dictionary import read_dictionary
from polyseme.dictionary.word_list import read_words
from polyseme.evaluate.outputs import read_outputs
from polyseme.evaluate.study import design, scores
from polyseme.evaluate.study.reading import read_labels
from polyseme.vectors import read_vectors

MODEL = Path(__file__).parent / "fixtures" / "models" / "format-1" / "ne"
VECTORS = b"3 2\nowl 1 2\nice cream 3 4\nfox -1e-2 .5\n"
BINARY = b"2 2\n" + b"".join(w + np.float32([0.1, 2]).tobytes() for w in (b"owl ", b"\nfox "))
TABLE = b'word,pos,definition\r\nowl,n,"a bird, or a ""sage"""\r\nfox,v,to trick\r\n'
ENTRY = (
    b'{"word": "owl", "definitions": [{"pos": "noun", "text": "a bird", "confidence": 0.9, '
    b'"atoms": [1], "weight": 0.2, "usages": [{"text": "an owl", "line": 1}]}]}\n'
)
WIKTEXTRACT = b'{"word": "owl", "lang_code": "en", "senses": [{"glosses": ["a"], "tags": ["b"]}]}\n'
LMF = (
    b'<LexicalResource><Lexicon><LexicalEntry id="e"><Lemma writtenForm="owl" partOfSpeech="n"/>'
    b'<Sense synset="s"><Count>2</Count></Sense></LexicalEntry><Synset id="s" members="e">'
    b'<Definition>a bird</Definition><SynsetRelation relType="similar" target="s"/></Synset>'
    b"</Lexicon></LexicalResource>"
)
SYNSET = b'00000001 05 n 02 owl 0 hooter(p) 1 001 @ 00000001 n 0000 | a bird; "an owl"- Me\n'
LABELS = (
    b"system,word,definition,judge,label,sense,errors,senses_total,rank,weight\n"
    b"a,owl,(noun) a bird,x,1,bird,,2,1,0.5\nb,owl,(noun) a cat,x,3,cat,close,2,1,0.1\n"
    b"a,owl,(noun) a bird,y,2,bird,,2,1,0.5\nb,fox,,y,,,,1,,\n"
)
PROSE = b"An owl is a bird that hunts at night."
PIECES = [bytes([mark]) for mark in b"\0\t\n\r \"',;:|[]{}<>()&#*`-.019\x80\xff"] + [
    *(b"\xef\xbb\xbf", b"\xe2\x80\xa8", b"\xc2\x85", b"\\ud800", b"null", b"[]", b"NaN", b"1e999"),
    *(b"9" * 30, b"9" * 400, b"9" * 5000),
]
EDITS = st.lists(
    st.tuples(st.integers(0, 10_000), st.integers(0, 6), st.sampled_from([b"", *PIECES])),
    min_size=1,
    max_size=3,
)


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(buffer):
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("v.txt"), VECTORS, zipfile.ZIP_DEFLATED)


def workbook(buffer):
    book = openpyxl.Workbook()
    book.active.append(["owl", "a bird"])
    book.save(buffer)


def wordnet(path):
    for name in ("verb", "adj", "adv"):
        path.with_suffix(f".{name}").touch()
    return read_dictionary(path.parent)


def documents(path):
    return [list(document.blocks) for document in read_documents(path)]


def model(path):
    folder = shutil.copytree(MODEL, path.with_name("model"), dirs_exist_ok=True)
    shutil.copy(path, next(folder.rglob(path.name)))
    return polyseme.load(folder, cache=False).define("bat")


FILES = {
    "v.txt": (VECTORS, read_vectors),
    "v.bin": (BINARY, read_vectors),
    "v.gz": (gzip.compress(VECTORS, mtime=0), read_vectors),
    "v.zst": (zstd.compress(VECTORS), read_vectors),
    "v.zip": (saved(zipped), read_vectors),
    "d.csv": (TABLE, read_dictionary),
    "d.tsv": (b"owl\tn\twordnet\ta bird\nfox\tv\twordnet\tto trick\n", read_dictionary),
    "d.jsonl": (ENTRY, read_dictionary),
    "d.jsonl.xz": (lzma.compress(ENTRY, preset=0), read_dictionary),
    "wiktextract.jsonl": (WIKTEXTRACT, read_dictionary),
    "d.xml": (LMF, read_dictionary),
    "d.xlsx": (saved(workbook), read_dictionary),
    "data.noun": (SYNSET, wordnet),
    "words.txt": (b"owl\nice cream\n", read_words),
    "words.csv": (TABLE, read_words),
    "study-words.csv": (LABELS, design.read_words),
    "outputs.jsonl": (ENTRY, lambda path: design.make_key({"a": read_outputs(path)})),
    "labels.csv": (LABELS, lambda path: scores.score(read_labels([path]))),
    "control.csv": (LABELS, lambda path: design.read_control(path, "a")),
    "atoms.csv": (b"1,0.5\n-2,3\n", read_atoms),
    "atoms.npy": (saved(lambda file: np.save(file, np.eye(2))), read_atoms),
    "atoms.npz": (saved(lambda file: np.savez(file, atoms=np.eye(2))), read_atoms),
    "a.rst": (b"Owls\n====\n\n.. note:: *Owl*: a :term:`bird`.\n\n- " + PROSE, documents),
    "a.md": (b"---\na: b\n---\n# Owls\n\n- [Owl](x): a bird\n\n> " + PROSE, documents),
    "a.html": (b"<h1>Owls</h1><dl><dt>Owl<dd>a<br><a href=x>bird</a></dl><p>" + PROSE, documents),
    **{
        path.name: (path.read_bytes(), model)
        for path in sorted(MODEL.rglob("*.*"))
        if path.suffix in (".json", ".safetensors")
    },
}


@pytest.mark.filterwarnings("ignore:.*(value encountered|overflow encountered|on Python 2)")
@pytest.mark.parametrize("name", FILES)
def test_a_result_or_one_line(name, tmp_path):
    good, read = FILES[name]
    path = tmp_path / name
    path.write_bytes(good)
    assert read(path) is not None

    @settings(derandomize=True, deadline=None, max_examples=50)
    @given(EDITS)
    def damaged(edits):
        data = good
        for place, length, piece in edits:
            start = place % (len(data) + 1)
            data = data[:start] + piece + data[start + length :]
        path.write_bytes(data)
        try:
            read(path)
        except polyseme.PolysemeError as error:
            assert "\n" not in str(error)

    damaged()
