import openpyxl
import pytest

from polyseme.dictionary import read_dictionary
from polyseme.entries import Gloss
from polyseme.errors import InputError

HEADER = ["Term", "Meaning"]


@pytest.fixture
def read(tmp_path):
    def read(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "Book.XLSX")
        return read_dictionary(tmp_path / "Book.XLSX")

    return read


def test_a_title_gaps_and_typed_cells(read):
    rows = [[True, "not false"], [], [404, "not found", "check this"], [" NA ", "no_x000D_\nvalue"]]
    assert read(a=[["My glossary"], [], *([None, *row] for row in [HEADER, *rows])]) == [
        Gloss("true", "not false"),
        Gloss("404", "not found"),
        Gloss("NA", "no value"),
    ]


def test_no_header(read):
    assert read(a=[["bat", "n.", "mine", "a wooden club"]]) == [
        Gloss("bat", "a wooden club", "noun")
    ]


def test_every_visible_sheet_with_a_header_is_read(read, caplog):
    glosses = read(
        About=[["Version", "the second"]],
        A=[HEADER, ["ant", "an insect"]],
        hidden=[HEADER, ["old", "dropped"]],
        B=[HEADER, ["bat", "a club"]],
        C=[HEADER],
    )
    assert glosses == [Gloss("ant", "an insect"), Gloss("bat", "a club")]
    assert "'About', 'C'" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[], HEADER, ["bat", "a club"], [None, "a mammal"]], "sheet 'a', line 4: .* no word"),
        ([["bat", "a club", "swing the bat"]], "cannot tell what its 3 columns"),
        ([HEADER], "no definitions"),
        ([], "no filled sheet"),
    ],
)
def test_unclear_sheets_get_a_message(read, rows, message):
    with pytest.raises(InputError, match=message):
        read(a=rows)
