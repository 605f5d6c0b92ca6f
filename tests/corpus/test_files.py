import gzip
import io
import re
import sys
import zlib

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.corpus import documents as files
from polyseme.corpus.readers import html, office
from polyseme.corpus.readers.markdown import markdown_blocks
from polyseme.corpus.readers.plain import plain_blocks
from polyseme.corpus.sentences import is_clean, sentences
from polyseme.errors import InputError

KEEL = "A keel is a beam that runs along the hull."
MAST = "The mast holds the sail high above the deck."
BOOM = "Boom: a spar along the foot of a sail."

TEXT = """Rigging
A keel is a beam that runs
along the hull. The mast holds the sail high above the deck.

Boom: a spar along the foot of a sail.
"""
RST = """.. _rigging:

Rigging notes
=============

* A **keel** is a :term:`beam <timber>` that runs along the ``hull``.

.. note:: The mast holds the `sail <https://example.org>`_ high above the deck.

Run this::

    This sentence stands in a block of code.

.. code-block:: text

   This sentence stands in a directive of code.

+------------------------------------------+
| This sentence stands in a ruled table.   |
+------------------------------------------+

.. glossary::

   Boom
      a spar along the foot of a sail.
"""
MARKDOWN = """---
title: This sentence stands in the front matter.
---
- [This sentence is only a link to a page.](a.md)

A **keel** is a [beam](b.md) that runs along the `hull`.
The mast holds the sail high above the deck.

```
This sentence stands in a block of code.
```

| This sentence stands in a ruled table. |
|---|

**Boom**: a spar along the foot of a sail.
"""
HTML = """<html><head><title>This sentence is the title of the page.</title></head><body>
<nav><p>This sentence stands in the site's menu.</p></nav>
<p>A <b>keel</b> is a <a href="b">beam</a> that runs along the hull.
The mast holds&nbsp;the sail high above the deck.</p>
<pre>This sentence stands in a block of code.</pre>
<table><tr><td>12</td></tr></table>
<dl><dt>Boom</dt><dd><p>a spar along the foot of a sail.</p></dd></dl>
"""


def html_blocks(file):
    return html.html_blocks(file.read().encode())


def read_documents(path):
    return [(d.name, s) for d in files.read_documents(path) for s in sentences(d.blocks)]


def pdf(*pages):
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(text)}>>\nstream\n{text}\nendstream")
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def word_document():
    document = docx.Document()
    document.add_paragraph(f"{KEEL} {MAST}")
    document.add_paragraph("This sentence stands in a block of code.", style="macro")
    document.add_table(1, 1).cell(0, 0).text = "This sentence stands in a ruled table."
    document.add_paragraph(BOOM)
    document.save(data := io.BytesIO())
    return data.getvalue()


def clean_sentences(text, reader=plain_blocks):
    return [s.text for s in sentences(reader(io.StringIO(text))) if is_clean(s.text)]


PAGES = (["Rigging", "A keel is a beam that runs along the", f"hull. {MAST}"], [BOOM])


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.txt", TEXT.encode(), [2, 3, 5]),
        ("A.TXT", TEXT.replace("\n", "\r\n").encode("utf-8-sig"), [2, 3, 5]),
        ("README.gz", gzip.compress(TEXT.encode()), [2, 3, 5]),
        ("a.rst.txt", RST.encode(), [6, 8, 24]),
        ("a.md", MARKDOWN.encode(), [6, 7, 16]),
        ("spaces.md", MARKDOWN.replace("\n", " \n").encode(), [6, 7, 16]),
        ("a.html", HTML.encode(), [3, 4, 7]),
        ("a.pdf", pdf(*PAGES), [1, 1, 2]),
        ("a.docx", word_document(), [1, 1, 3]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format_gives_its_prose_and_where_it_stands(tmp_path, name, content, lines):
    (tmp_path / name).write_bytes(content)
    found = [
        (file, s.text, s.line) for file, s in read_documents(tmp_path / name) if is_clean(s.text)
    ]
    assert found == [(name, *pair) for pair in zip((KEEL, MAST, BOOM), lines, strict=True)]


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (plain_blocks, "Boom: a spar under a sail\nKeel - the spine of a hull"),
        (markdown_blocks, "Boom: a spar under a sail\nKeel - the spine of a hull"),
        (html_blocks, "<p>Boom: a spar under a sail<br>Keel - the spine of a hull</p>"),
    ],
)
def test_the_lines_of_a_glossary_stay_apart(reader, text):
    expected = ["Boom: a spar under a sail", "Keel - the spine of a hull"]
    assert clean_sentences(text, reader) == expected


def test_abbreviations_end_no_sentence_and_fragments_are_not_clean():
    whole = "Small boats, e.g. Lasers, were drawn by Dr. Hull in Fig. 3."
    text = f"{whole} Too short. This one has no end\n\nand this one has no start at all."
    assert clean_sentences(text) == [whole]


def test_skipped_files_are_counted_by_cause(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(files, "MAX_MARKUP", 100)
    contents = {
        "good.txt": KEEL.encode(),
        ".hidden.txt": MAST.encode(),
        "a.png": b"\x89PNG\0\0",
        "b.txt": b"\0\1\2",
        "late.txt": f"{MAST}\n\n".encode() * 500 + "café".encode("latin-1"),
        "wide.txt": MAST.encode("utf-16"),
        "code.py": b"pass",
        "cut.pdf": b"%PDF-1.4",
        "cut.docx": b"PK",
        "cut.txt.gz": gzip.compress(TEXT.encode())[:-20],
        "scan.pdf": pdf([]),
        "long.md": MARKDOWN.encode(),
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "twin.txt").symlink_to(tmp_path / "good.txt")
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nothing")
    assert [(file, s.text) for file, s in read_documents(tmp_path)] == [("good.txt", KEEL)]
    assert caplog.messages == [
        f"{tmp_path}: files read: 1; skipped: 3 broken or locked (cut.docx, ...), "
        "2 binary (a.png, ...), 2 not UTF-8 (late.txt, ...), 1 of unknown type (code.py), "
        "1 unreadable (gone.txt), 1 too large (long.md), 1 with no prose (scan.pdf)"
    ]


def test_an_empty_corpus_names_the_cause(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        list(read_documents(tmp_path / "nothing"))
    with pytest.raises(InputError, match="has no files"):
        list(read_documents(tmp_path))
    (tmp_path / "a.txt").write_bytes(b"\0")
    with pytest.raises(InputError, match=r"files skipped: 1 binary \(a.txt\)"):
        list(read_documents(tmp_path))


PIECES = [
    "\n",
    "\n\n",
    "  ",
    "* ",
    "::",
    ".. note::",
    "===",
    "`",
    "<p>",
    "<br>",
    "A keel",
    ". ",
    ":",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
@settings(derandomize=True, max_examples=150, deadline=None)
def test_any_text_gives_sentences_within_its_lines(text):
    text = text.replace("\r", "")
    for reader in (plain_blocks, markdown_blocks, html_blocks):
        for sentence in sentences(reader(io.StringIO(text))):
            assert 1 <= sentence.line <= text.count("\n") + 1
            assert sentence.text == " ".join(sentence.text.split())


@pytest.mark.parametrize(
    ("reader", "before"),
    [
        (html_blocks, "<div>" * 300),
        (html_blocks, f"<img src='{'x' * 11_000_000}'>"),
        (html_blocks, "<html><body></body></html><html><body>"),
        (markdown_blocks, "".join(f"{'  ' * depth}- item\n" for depth in range(40)) + "\n"),
    ],
    ids=["unclosed tags", "a large image", "joined pages", "a deep list"],
)
def test_no_text_is_lost_after_awkward_markup(reader, before):
    assert clean_sentences(before + KEEL, reader) == [KEEL]


def test_documents_past_a_limit_are_skipped_whole(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(office, "MAX_PDF_SECONDS", 0)
    (tmp_path / "good.txt").write_text("The cafe\u0301 is on the deck of the boat.", "utf-8")
    (tmp_path / "deep.html").write_text(f"<p>{KEEL}" + "<div>" * 3000)
    (tmp_path / "deep.md").write_text(f"{KEEL}\n\n{'> ' * 200}{MAST}")
    (tmp_path / "dense.txt.gz").write_bytes(gzip.compress(KEEL.encode() + b" " * (1 << 25)))
    (tmp_path / "slow.pdf").write_bytes(pdf([KEEL]))
    assert [s.text for _, s in read_documents(tmp_path)] == ["The café is on the deck of the boat."]
    assert "skipped: 4 too large" in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="the limit is set only there")
def test_a_pdf_that_exhausts_memory_ends_only_its_own_process(monkeypatch):
    monkeypatch.setattr(office, "MAX_PDF_MEMORY", 100 << 20)
    packed = zlib.compress(b" " * (120 << 20), 1)
    head = b"<</Filter/FlateDecode/Length %d>>\nstream\n" % len(packed)
    data = re.sub(rb"<</Length.*ET", lambda _: head + packed, pdf([KEEL]), flags=re.DOTALL)
    assert [block.text for block in office.pdf_blocks(pdf([KEEL]))] == [KEEL]
    with pytest.raises(InputError, match="out of memory"):
        list(office.pdf_blocks(data))


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signal")
def test_a_pdf_that_crashes_its_reader_is_broken(tmp_path, monkeypatch):
    crash = tmp_path / "crash.py"
    crash.write_text(
        "import resource, signal; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
        "signal.raise_signal(signal.SIGSEGV)"
    )
    monkeypatch.setattr(office.pdf_text, "__file__", str(crash))
    (tmp_path / "odd.pdf").write_bytes(pdf([KEEL]))
    with pytest.raises(InputError, match="1 broken or locked"):
        list(read_documents(tmp_path / "odd.pdf"))
