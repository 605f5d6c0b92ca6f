import io
import sys

import openpyxl
import pytest

from polyseme.dictionary import read_dictionary
from polyseme.dictionary.pos import part_of_speech
from polyseme.dictionary.table import read_glosses
from polyseme.dictionary.word_list import read_words
from polyseme.entries import Gloss
from polyseme.errors import InputError


@pytest.fixture
def write(tmp_path):
    def write(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize(
    "content",
    [
        'word,definition\nbat,"a small, winged mammal"\nnull,having no force\n',
        "bat\ta small, winged mammal\nnull\thaving no force",
        "\tbat\ta small, winged mammal\t\n\tnull\thaving no force\t\n",
        "My glossary\n\nbat\ta small, winged mammal\nnull\thaving no force",
        "\ufeffMy glossary;\r\n;\r\nTerm;Meaning\r\nbat;a small, winged mammal\r\n;\r\n"
        " null ;having  no force\r\n",
        'ID,GLOSS,Head word\n1,"a small,\nwinged mammal",bat\n2,having no force,null\n',
        "lemma\tword\tdefinition\nx\tbat\ta small, winged mammal\ny\tnull\thaving no force\n",
    ],
)
def test_layouts_of_word_and_definition(write, content):
    expected = [Gloss("bat", "a small, winged mammal"), Gloss("null", "having no force")]
    assert read_dictionary(write(content)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "Term,Part of speech,Meaning\nbat,Noun,a club\nbat,v. t.,hit a ball\nof,,belonging to\n",
        "bat\tn.\ta club\nbat\tVERB\thit a ball\nof\tprep.\tbelonging to\n",
        "bat\ta club\tn\nbat\thit a ball\tv\nof\tbelonging to\n",
        "bat\tn. pl.\tweb\ta club\nbat\tv. t. & i.\tweb\thit a ball\nof\t\tweb\tbelonging to\n",
        "sep=|\nword|pos|text\nbat|n. sing. & pl.|a club\nbat|v|hit a ball\nof||belonging to\n",
        "bat\tn\twordnet\ta club\nbat\tv\tgcide\thit a ball\nof\t\tgcide\tbelonging to\n",
    ],
)
def test_layouts_with_a_part_of_speech(write, caplog, content):
    assert read_glosses(write(content)) == [
        Gloss("bat", "a club", "noun"),
        Gloss("bat", "hit a ball", "verb"),
        Gloss("of", "belonging to"),
    ]
    assert not caplog.messages


def test_headwords_that_look_like_values_or_headers_are_words(write):
    words = ["word", "null", "nan", "NA", "none", "true", "N/A", "term"]
    path = write("".join(f"{word},what it stands for\n" for word in words))
    assert [gloss.word for gloss in read_glosses(path)] == words


def test_examples_and_fields_are_kept(write):
    path = write("word,definition,Example,Domain\nbat,a club,swing the bat,sport\n")
    assert read_glosses(path) == [Gloss("bat", "a club", None, ("swing the bat",), "sport")]


@pytest.mark.parametrize(
    ("pos", "spellings"),
    [
        ("noun", ["n", "n.", "Noun", "NOUN", "proper noun", "NNS", "n. pl."]),
        ("verb", ["v", "v. i.", "transitive verb", "VB"]),
        ("adjective", ["a", "s", "adj", "Adj."]),
        ("adverb", ["r", "adv.", "ADVERB"]),
        (None, ["", "pronoun", "Substantiv"]),
    ],
)
def test_spellings_of_parts_of_speech(pos, spellings):
    assert {part_of_speech(spelling) for spelling in spellings} == {pos}


def test_what_is_not_read_is_reported(write, caplog):
    path = write("by,me\nword,pos,definition\nbat,Subst,a club\nmole,n,\n")
    assert read_glosses(path) == [Gloss("bat", "a club")]
    for message in ("line 1 is above the header", "no definition: 1", "'Subst'"):
        assert message in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,definition\nbat,a small, winged mammal\n", "line 2: more cells"),
        ("mole,a spy\nbat,a small, winged mammal\n", "line 2: more cells"),
        ("word,definition\nbat,a club\n,a mammal\n", "line 3: a definition with no word"),
        ("term,meaning,description\nbat,a club,wooden\n", "could both hold the definition"),
        ("Word,Bedeutung\nbat,a club\n", "line 1: .* looks like a header"),
        ("Wort,Bedeutung\nbat,a club\n", "line 1: .* looks like a header"),
        ("bat\ta club\tswing the bat\n", "cannot tell what its 3 columns"),
        ("a club for a ball\tbat\n", "cannot tell"),
        ("bat\t120\nmole\t80\n", "cannot tell"),
        ("bat\nmole\n", "no row with both"),
        ("word,definition\n", "no definitions"),
        ("", "no row with both"),
    ],
)
def test_unclear_tables_get_a_message(write, content, message):
    with pytest.raises(InputError, match=message):
        read_glosses(write(content))


def test_word_lists(write, monkeypatch):
    content = "\ufeffbat\r\n\r\n ice cream \r\ncafe\u0301\r\nnull"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert read_words(write(content)) == read_words("-") == ["bat", "ice cream", "café", "null"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("bat\nmole\t3\n", "line 2: several columns"), ("a " * 300, "over 500"), (b"\xe9", "UTF-8")],
)
def test_what_is_no_word_list(write, monkeypatch, content, message):
    path = write(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    for source in (path, "-"):
        with pytest.raises(InputError, match=message):
            read_words(source)


@pytest.mark.parametrize(
    "content",
    [
        '"bat"\n"Paris, Texas"\n',
        'Word,\nbat,\n"Paris, Texas",\n',
        'sep=,\r\nword\r\nbat\r\n"Paris, Texas"\r\n',
        '\ufeff"sep=;"\nbat\nParis, Texas\n',
        'My list\n2nd draft\n\nTerm\nbat\n"Paris, Texas"\n',
        "My list\n\nNo.;Term\n1;bat\n2;Paris, Texas\n",
    ],
)
def test_a_list_saved_by_a_spreadsheet(write, content):
    assert read_words(write(content)) == ["bat", "Paris, Texas"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("My list\nTerm\nbat\n", "line 2: 'Term' could be a header below a title"),
        ("mole\n\nword\nbat\n", "line 3: 'word' could be a header"),
        ("Paris\n\nword\n\nbat\n", "line 3: 'word' could be a header"),
        ("bat\nword\nmole\n", "line 2: 'word' could be a header"),
        ("bat,9\nname,5\nmole,2\n", "line 2: 'name' could be a header"),
        ("word\nbat\nTotal\n", "line 3: 'Total' could be the table's sum"),
        ("word,uses\nbat,9\nGRAND TOTAL:,9\n", "line 3: 'GRAND TOTAL:' could be"),
    ],
)
def test_a_row_that_may_not_be_a_word_is_neither_lost_nor_kept(write, content, message):
    with pytest.raises(InputError, match=message):
        read_words(write(content))


@pytest.mark.parametrize(
    "content",
    [
        "word\nTotal\nword\ntotal\n",
        "word,\nTotal,a firm\nword,\ntotal,\n",
        "word,uses\nTotal,1\nword,2\nword,uses\ntotal,3\n",
    ],
)
def test_word_and_total_are_words(write, content):
    assert read_words(write(content)) == ["Total", "word", "total"]


def test_a_closing_sum_is_no_gloss(write):
    table = "word,definition\nbat,a club\nTotal,"
    assert read_glosses(write(table + "the sum"))[-1] == Gloss("Total", "the sum")
    assert read_words(write(table + "the sum")) == ["bat", "Total"]
    for cell, keep_empty in (("1", False), ("", True)):
        with pytest.raises(InputError, match="line 3: 'Total' could be the table's sum"):
            read_glosses(write(table + cell), keep_empty=keep_empty)


def test_a_plain_list_keeps_its_commas_and_has_no_header(tmp_path):
    (tmp_path / "words.txt").write_text("word\nParis, Texas\n")
    assert read_words(tmp_path / "words.txt") == ["word", "Paris, Texas"]


def test_a_list_as_a_workbook_or_json_lines(tmp_path):
    book = openpyxl.Workbook()
    for row in (["term", "count", "example"], ["C#", 3, "Use C#."], [404, 2, "A 404."]):
        book.active.append(row)
    book.save(tmp_path / "terms.xlsx")
    (tmp_path / "terms").write_text('{"term": "C#", "count": 3}\n\n{"word": "404"}\n')
    assert read_words(tmp_path / "terms.xlsx") == read_words(tmp_path / "terms") == ["C#", "404"]
    book.create_sheet().append(["notes"])
    book.save(tmp_path / "terms.xlsx")
    (tmp_path / "terms").write_text('{"count": 3}')
    for name, message in (("terms.xlsx", "2 filled"), ("terms", "no word"), ("a.xlsx", "the path")):
        with pytest.raises(InputError, match=message):
            read_words(tmp_path / name)


def test_an_empty_list_gets_a_message(command, write):
    result = command("define", "--input", write("word\n\n"))
    assert (result.status, "no word to define in" in result.err) == (2, True)
