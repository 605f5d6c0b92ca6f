import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.errors import InputError
from polyseme.files.tables import find_records, format_table, read_records, read_rows, write_table


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def cells(path):
    return [row.cells for row in read_rows(path)]


@pytest.mark.parametrize(
    "content",
    [
        'word,short_text\nnull,"none, nil; zero"\ncafé,a bar\n',
        '\ufeffWord;Short Text\r\nnull;"none, nil; zero"\r\n;\r\ncafé;a bar',
        "Terms, 2nd draft\n\nWORD\tshort-text\nnull\tnone, nil; zero\n\t\ncafé\ta bar\n",
        'word, short_text\rnull, "none, nil; zero"\rword, short_text\rcafé , a bar\r',
        'n,short_text,word,\n1,"none, nil; zero",null,\n2,a bar,café,\n',
    ],
)
def test_every_way_of_saving_gives_the_same_records(saved, content):
    records = read_records(saved(content), ["word", "short_text"])
    assert [(r["word"], r["short_text"]) for r in records] == [
        ("null", "none, nil; zero"),
        ("café", "a bar"),
    ]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("bat;a club, of wood", "a club, of wood"),
        ("bat,a club; a stick", "a club; a stick"),
        ('bat,"club;stick"', "club;stick"),
        ("bat\tclub,stick;rod", "club,stick;rod"),
    ],
)
def test_punctuation_is_not_the_separator_of_a_table_with_no_header(saved, content, text):
    assert cells(saved(content)) == [("bat", text)]


def test_rows_carry_the_line_on_which_they_start(saved):
    rows = read_rows(saved('a,b\n\nc,"two\nlines"\nd,e\n'))
    assert [row.line for row in rows] == [1, 3, 5]


@pytest.mark.parametrize("last", ['wait"', "wait", '"wait" here'])
def test_stray_quotes_between_tabs_swallow_no_row(saved, last):
    path = saved(f'calm\t"sit still\nbat\ta club\nstay\t{last}\n')
    assert cells(path) == [("calm", '"sit still'), ("bat", "a club"), ("stay", last)]


def test_a_spreadsheets_quotes_between_tabs_are_undone(saved):
    assert cells(saved('calm\t"say ""hush""\nsoftly"\n')) == [("calm", 'say "hush"\nsoftly')]


def test_an_open_quote_between_commas_names_its_line(saved):
    with pytest.raises(InputError, match="line 2: a cell is wrongly quoted"):
        read_rows(saved('a,b\nc,"open\nd,e\n'))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused(saved, encoding):
    text = "café,bar" if encoding == "cp1252" else "cafe,bar"
    with pytest.raises(InputError, match="not UTF-8"):
        read_rows(saved(text.encode(encoding)))


def test_a_missing_file_or_header_is_named(saved, tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent"):
        read_rows(tmp_path / "absent")
    with pytest.raises(InputError, match="needs the columns word, text"):
        read_records(saved("bat,a club"), ["word", "text"])


def test_aliases_short_rows_and_spilt_cells(saved):
    rows = read_rows(saved("Term,Meaning,text\nbat\nbox,x,a case,of wood\n"))
    bat, box = find_records(rows, ["word", "text"], ["pos"], {"term": "word", "meaning": "text"})
    assert (bat.cells, bat["pos"]) == ({"word": "bat", "text": ""}, "")
    assert (box["text"], box.extra_cells) == ("a case", ("of wood",))


def test_formulas_are_guarded_and_numbers_are_not():
    row = ["=1+1", "-ish", " @x", "'=y", "'tis", -0.5, None]
    assert format_table([row]) == "'=1+1,'-ish,' @x,''=y,'tis,-0.5,\r\n"


def test_a_file_can_be_kept_from_being_overwritten(saved):
    path = saved("precious")
    with pytest.raises(InputError, match="cannot write"):
        write_table(path, [["a"]], overwrite=False)
    assert path.read_text() == "precious"


TEXT = st.text("ab é,;\"'=-@", min_size=1, max_size=8).map(str.strip).filter(bool)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(TEXT, TEXT), max_size=5), st.sampled_from(["t.csv", "t.tsv"]))
def test_what_is_written_is_read_back(tmp_path_factory, rows, name):
    path = tmp_path_factory.getbasetemp() / name
    write_table(path, [("x", "y"), *rows])
    assert cells(path) == [("x", "y"), *rows]
