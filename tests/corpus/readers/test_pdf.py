import re
import sys
import zlib
from collections import Counter

import pytest

from polyseme.corpus.documents import read_documents
from polyseme.corpus.omissions import SkipError
from polyseme.corpus.readers import pdf as reader
from polyseme.corpus.readers.hyphens import mend

KEEL = ["A keel is a beam that runs along the", "bottom of a hull and keeps the boat", "upright."]
MAST = ["The mast is a pole that holds the sail", "high above the deck, and that stands", "alone."]


def text(lines, x=50, y=700, font="R", size=11):
    """One drawing for each line."""
    return [
        f"BT /{font} {size} Tf {x} {y - 14 * n} Td ({line}) Tj ET" for n, line in enumerate(lines)
    ]


def pdf(*pages):
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    names = {"R": "Times-Roman", "B": "Times-Bold", "C": "Courier"}
    fonts = "".join(f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{names[key]}>>" for key in names)
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for drawings in map("\n".join, pages):
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(drawings)}>>\nstream\n{drawings}\nendstream")
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def test_a_sentence_runs_on_past_heads_numbers_and_footnotes(blocks):
    note = text(["This is a footnote."], y=80, size=8)
    bodies = [text(KEEL[:2]) + note, text(KEEL[2:]), text(MAST)]
    heads = ["Hulls", "Hulls", "Rigging"]
    pages = [
        text([head], y=770) + text([f"{n + 7}"], 500, 770) + body + text([f"Page {n} of 3"], y=30)
        for n, (head, body) in enumerate(zip(heads, bodies, strict=True), 1)
    ]
    assert [block[:2] for block in blocks("a.pdf", pdf(*pages))] == [
        (f"{KEEL[0]} {KEEL[1]}\n{KEEL[2]}", 1),
        ("This is a footnote.", 1),
        (" ".join(MAST), 3),
    ]


def test_what_pages_repeat_is_read_once(tmp_path):
    notice = text(MAST, y=500)
    first, second = (
        text([f"{line}."]) + notice + text([f"The {word} ends here."], y=300)
        for line, word in zip(KEEL[:2], ("first", "second"), strict=True)
    )
    (tmp_path / "a.pdf").write_bytes(pdf(first, first, second))
    texts = [block.text for document in read_documents(tmp_path) for block in document.blocks]
    assert len(texts) == 5
    assert texts.count(" ".join(MAST)) == 1


@pytest.mark.parametrize("count", [2, 3])
def test_columns_that_are_drawn_by_row_are_read_in_turn(shown, count):
    title = "A handbook of small boats, of their hulls and of their rigging"
    columns = [KEEL, MAST, [line.replace("keel", "skeg") for line in KEEL]][:count]
    drawn = [text(lines, 50 + 200 * n) for n, lines in enumerate(columns)]
    by_row = [drawing for row in zip(*drawn, strict=True) for drawing in row]
    page = text([title], y=740, size=20) + by_row
    assert shown("a.pdf", pdf(page)) == [f"# {title}", *map(" ".join, columns)]


def test_fonts_and_places_give_the_structure(shown, blocks):
    page = [
        *text(["Boats"], y=770, size=20),
        *text(["Hulls"], y=740, font="B"),
        *text(["Keel"], y=700) + text(KEEL, 150, 700),
        *text(["Mast"], y=658) + text(MAST, 150, 658),
        *text(["Spine"], y=590) + text(KEEL, 80, 576),
        *text(["hoist(sail, mast)"], y=500, font="C"),
        *text(["Sails . . . . . . . . . . 12"], y=460),
        "BT /R 11 Tf 50 400 Td (The ) Tj /B 11 Tf (boom) Tj /R 11 Tf ( swings.) Tj ET",
    ]
    keel, mast = " ".join(KEEL), " ".join(MAST)
    entries = [f"[Keel] {keel}", f"[Mast] {mast}", f"[Spine] {keel}"]
    assert shown("a.pdf", pdf(page)) == ["# Boats", "## Hulls", *entries, "The boom swings."]
    assert blocks("a.pdf", pdf(page))[-1].marks == (("boom", "emphasis"),)


def test_the_wide_spaces_of_justified_lines_part_nothing(shown):
    lines = ["the keel runs", "the mast stands", "the boom swings", "the sail fills"]
    page = ["9 Tw", *text(lines)]
    assert shown("a.pdf", pdf(page)) == [" ".join(lines)]


def test_watermarks_and_invisible_text_are_left_out(shown):
    page = [
        *text(["The crew must always in-", "spect the well-", "known knots."]),
        "BT /R 60 Tf 0.7 0.7 -0.7 0.7 100 300 Tm (DRAFT) Tj ET",
        *text(["Secret."], x=900),
        "BT /R 11 Tf 3 Tr 50 600 Td (Secret.) Tj ET",
    ]
    assert shown("a.pdf", pdf(page)) == ["The crew must always inspect the well-known knots."]


@pytest.mark.parametrize(
    ("broken", "used", "whole"),
    [
        ("sail-\nmaker", "sail-maker", "sail-maker\n"),
        ("main-\nsheet, too", "mainsheet", "mainsheet,\ntoo"),
        ("Kiel-\nschwein", "", "Kielschwein\n"),
        ("non-\nEuropean", "", "non-European\n"),
        ("pre-\nand post-race", "", "pre- and\npost-race"),
    ],
)
def test_a_broken_word_is_spelled_as_the_document_spells_it(broken, used, whole):
    assert mend(broken, Counter([used])) == whole


def test_a_slow_file_is_given_up(blocks, monkeypatch):
    monkeypatch.setattr(reader, "MAX_SECONDS", 0)
    with pytest.raises(SkipError, match="TOO_LARGE"):
        blocks("a.pdf", pdf(text(KEEL)))


@pytest.mark.skipif(sys.platform != "linux", reason="the limit is set only there")
def test_a_file_that_exhausts_memory_ends_only_its_own_process(blocks, monkeypatch):
    monkeypatch.setattr(reader, "MAX_MEMORY", 100 << 20)
    packed = zlib.compress(b" " * (120 << 20), 1)
    head = b"<</Filter/FlateDecode/Length %d>>\nstream\n" % len(packed)
    data = re.sub(rb"<</Length.*ET", lambda _: head + packed, pdf(text(KEEL)), flags=re.DOTALL)
    assert len(blocks("a.pdf", pdf(text(KEEL)))) == 1
    with pytest.raises(SkipError, match="TOO_LARGE"):
        blocks("a.pdf", data)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signal")
def test_a_file_that_crashes_its_reader_is_broken(blocks, tmp_path, monkeypatch):
    crash = tmp_path / "crash.py"
    crash.write_text(
        "import resource, signal; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
        "signal.raise_signal(signal.SIGSEGV)"
    )
    monkeypatch.setattr(reader, "_PROGRAM", crash)
    with pytest.raises(SkipError, match="BROKEN"):
        blocks("a.pdf", pdf(text(KEEL)))
