import pytest

PLANT = """
A programmable logic controller (PLC) opens each valve of the brewery.
The PLC weighs the malt, and two PLCs watch the kettle.
A second programmable-logic controller stands by in the cellar.
The UV filter is cleaned daily, since a dirty UV filter fails.
The pH of the mash is logged, and a high pH dulls the beer.
An alarm goes to HMI each time, and the HMI screen turns red.
The 3D plan shows the kettle, and the 3D plan is on the wall.
"""
CODE = """
The server is written in C++, and its tests are in C++ too.
The client is written in C# on .NET, because C# suits .NET well.
The driver is plain C, as any driver in C must be.
Staff pay into a 401(k), and the 401(k) is matched.
The firm holds ISO 9001, and is audited for ISO 9001 each year.
Run pg_dump at night; pg_dump reads postgresql.conf, so keep postgresql.conf tidy.
The WAL receiver feeds the system catalog, and the WAL receiver locks the system catalog.
"""
CASES = """
The US sent the aid to us, and the WHO thanked the US for it.
The nurse who treats AIDS works for the WHO, and the report on AIDS is hers.
Such aids are handed out by the nurse, who keeps each aid in a box.
You must NOT reuse a needle, and must NOT share a needle.
"""
FORMS = """
# Balance Sheets

Savepoints mark a place in the work. A savepoint can be released, and each savepoint has a name.
The balance sheet lists the debts, and all balance sheets are filed with the chart of accounts.
A foreign-data wrapper reads a remote table. Each foreign data wrapper has a handler.
The foreign-data wrapper is loaded with the chart of accounts, as soon as possible.
"""


def test_short_names_are_listed_as_written(read):
    corpus, _ = read({"a.txt": PLANT})
    assert {"UV", "UV filter", "pH", "3D", "HMI"} <= set(corpus.terms())
    assert [corpus.term(word).headword for word in ("uv", "PH", "3d")] == ["UV", "pH", "3D"]


def test_an_abbreviation_and_its_long_form_are_one_term(read):
    corpus, _ = read({"a.txt": PLANT})
    term = corpus.term("programmable logic controller")
    assert (term.headword, term.abbreviations) == ("programmable logic controller", ("PLC",))
    assert "programmable-logic controller" in term.variants
    assert (term.count, term.files) == (5, 1)
    assert {corpus.term(word) for word in ("PLC", "plc", "PLCs")} == {term}
    assert len(corpus.concordance("PLC")) == 3


def test_an_abbreviation_that_is_the_usual_name_is_the_headword(read):
    text = "The write-ahead log (WAL) is a file. " + " ".join(
        f"The WAL is {state} by the server." for state in ("read", "kept", "sent", "cut", "made")
    )
    term = read({"a.txt": text})[0].term("write ahead logs")
    assert (term.headword, term.variants) == ("WAL", ("write-ahead log",))


@pytest.mark.parametrize(
    ("short", "text", "count"),
    [
        (
            "CoW",
            "A page is copy-on-write (CoW). "
            + " ".join(f"The cow eats {n} bales." for n in range(9)),
            10,
        ),
        ("PF", "It logs a page fault (PF). It has a physical function (PF). The PF is there.", 3),
    ],
)
def test_a_doubtful_abbreviation_is_not_merged(read, short, text, count):
    term = read({"a.txt": text})[0].term(short)
    assert term.count == count
    assert {spelling.lower() for spelling in term.spellings} == {short.lower()}


def test_an_abbreviation_does_not_take_over_the_word_with_its_letters(read):
    text = "It uses a secure electronic transaction (SET). "
    corpus, _ = read({"a.txt": text + " ".join(f"The set has {n} cups." for n in range(20))})
    assert (corpus.term("SET").headword, corpus.count("SET")) == (
        "secure electronic transaction",
        2,
    )
    assert (corpus.count("set"), len(corpus.concordance("SET"))) == (20, 1)


def test_an_acronym_may_open_every_sentence_that_it_is_in(read):
    corpus, _ = read({"a.txt": "WHO runs the clinic for us. WHO pays the nurse who is in it."})
    assert (corpus.count("WHO"), corpus.count("who"), "WHO" in corpus.terms()) == (2, 1, True)


def test_names_with_signs_and_numbers_are_listed(read):
    corpus, _ = read({"a.txt": CODE})
    names = {"C++", "C#", ".NET", "401(k)", "ISO 9001", "pg_dump", "postgresql.conf"}
    assert names | {"WAL receiver", "system catalog"} <= set(corpus.terms())
    assert all(corpus.term(name.lower()).headword == name for name in names)
    lines = [[usage.line for usage in corpus.concordance(name)] for name in ("C++", "C#", "C")]
    assert lines == [[2], [3], [4]]


def test_case_tells_words_apart_where_the_documents_do(read):
    corpus, _ = read({"a.txt": CASES})
    asked = ("US", "us", "AIDS", "aids", "WHO", "who")
    found = [(corpus.term(word).headword, corpus.count(word)) for word in asked]
    assert found == [("US", 2), ("us", 1), ("AIDS", 2), ("aid", 3), ("WHO", 2), ("who", 2)]
    assert [usage.line for usage in corpus.concordance("AIDS")] == [3]
    assert sorted(usage.line for usage in corpus.concordance("aids")) == [2, 4]
    assert "NOT" not in corpus.terms()


def test_an_acronym_is_not_taken_for_the_word_with_its_letters(read):
    corpus, _ = read({"a.txt": "The aids were sent to us, and each aid helps the nurse."})
    assert [corpus.term(word) for word in ("AIDS", "US")] == [None, None]
    assert corpus.term("NURSE").headword == "nurse"


@pytest.mark.parametrize(
    ("headword", "typed"),
    [
        ("savepoint", ["savepoints", "Savepoint", "save point", "SAVEPOINTS"]),
        ("balance sheet", ["Balance Sheets", "balance_sheet", " balance  sheet, "]),
        ("foreign-data wrapper", ["foreign data wrapper", "Foreign-Data Wrappers"]),
        ("chart of accounts", ["Charts of Accounts"]),
        ("as soon as possible", ["As soon as possible"]),
    ],
)
def test_any_form_leads_to_the_one_term(read, headword, typed):
    corpus, _ = read({"a.md": FORMS})
    assert corpus.term(headword).headword == headword
    assert {corpus.term(word) for word in typed} == {corpus.term(headword)}


def test_an_option_is_not_the_word_in_it(read):
    corpus, _ = read({"a.txt": "Pass --force to the tool. The force of the blow bends the rod."})
    assert (corpus.term("--force").headword, corpus.count("--force")) == ("--force", 1)
    assert corpus.term("--rod") is None


def test_a_misspelled_term_gets_suggestions(read):
    corpus, _ = read({"a.md": FORMS})
    assert corpus.term("balanse sheet") is None
    assert corpus.suggestions("balanse sheet") == ["balance sheet"]
    assert corpus.suggestions("zeppelin") == []


def test_the_terms_that_a_dictionary_has_in_any_form_are_left_out(read):
    corpus, _ = read({"a.md": FORMS})
    rest = [term for term in corpus.terms() if term not in ("savepoint", "balance sheet")]
    left = corpus.ranked_terms(3, without=["Savepoints", "balance-sheet", "zeppelin"])
    assert [term.headword for term in left] == rest[:3]


def test_every_listed_term_leads_to_itself_and_has_a_passage(read):
    corpus, _ = read({"a.txt": PLANT + CODE + CASES, "b.md": FORMS})
    for term in corpus.ranked_terms():
        assert {corpus.term(spelling) for spelling in term.spellings} == {term}
        assert corpus.concordance(term.headword), term
