import pytest
from lxml import etree

from polyseme.entries import Definition, Entry


def finder(data, namespace):
    root = etree.fromstring(data)
    return lambda path: root.xpath(path, namespaces={"t": namespace})


def test_tbx(export, entries):
    find = finder(export(entries, "tbx", field="sport"), "urn:iso:std:iso:30042:ed-2")
    assert find("/t:tbx/@*") == ["TBX-Basic", "dca", "en"]
    assert find("t:text/t:body/t:conceptEntry/@id") == ["c1", "c2", "c3", "c4", "c5"]
    assert find("//t:termSec/t:term/text()") == ["bat", "bat", "page table", "zzz", "किताबें"]
    assert find("//t:conceptEntry/t:descrip[@type='subjectField']/text()") == ["sport"] * 5
    assert find("//t:termSec/t:termNote[@type='partOfSpeech']/text()") == ["noun", "verb", "noun"]
    assert find("//t:langSec/t:descripGrp[t:descrip/@type='definition']/t:admin/text()") == [
        "machine-written",
        "machine-written, accepted by a reviewer",
        "machine-written, edited by a reviewer",
        "added by a reviewer",
    ]
    assert find("//t:langSec/t:note/text()")[0] == "confidence: 0.91; near: racket, stick"
    contexts = find("//t:termSec//*[@type='context' or @type='source']/text()")
    assert contexts == ["Swing the bat.", "rules.md:12", "A bat, a | b."]


def test_tei(export, entries):
    data = export(entries, "tei", field="sport", language="en-GB")
    find = finder(data, "http://www.tei-c.org/ns/1.0")
    assert find("/t:TEI/@type") == ["lex-0"]
    assert find("t:teiHeader/t:profileDesc/t:langUsage/t:language/@*") == [
        "en-GB",
        "objectLanguage",
    ]
    assert find("t:teiHeader/t:fileDesc/t:publicationStmt/t:availability/t:licence")
    assert find("//t:entry[@xml:lang]/t:form/t:orth/text()") == [entry.word for entry in entries]
    assert len(set(find("//@xml:id"))) == len(find("//t:entry|//t:sense")) == 8
    assert find("//t:sense/t:note/text()") == ["machine-written", "accepted", "edited", "added"]
    assert find("//t:def/@cert") == ["0.91", "0.50", "0.25", "1.00"]
    assert [(etree.QName(e).localname, e.text) for e in find("(//t:sense)[1]//*[not(*)]")] == [
        ("gram", "noun"),
        ("usg", "sport"),
        ("def", "a club; it is wooden"),
        ("note", "machine-written"),
        ("quote", "Swing the bat."),
        ("bibl", "rules.md:12"),
        ("quote", "A bat, a | b."),
        ("ref", "racket"),
        ("ref", "stick"),
    ]


def test_lmf_passes_the_validator_and_loads_into_wn(tmp_path, monkeypatch, caplog, export, entries):
    wn = pytest.importorskip("wn")
    from wn import lmf, validate

    synonym = Entry("<b>", (Definition("verb", "hit a ball", 0.3),))
    path = tmp_path / "glossary.lmf.xml"
    path.write_bytes(export([*entries, entries[0], synonym], "lmf", field="sport"))
    assert "no definition: zzz" in caplog.text
    (lexicon,) = lmf.load(path, progress_handler=None)["lexicons"]
    report = validate.validate(lexicon, progress_handler=None)
    assert {code: check["items"] for code, check in report.items() if check["items"]} == {}

    monkeypatch.setattr(wn.config, "_data_directory", tmp_path)
    monkeypatch.setattr(wn.config, "_dbpath", tmp_path / "wn.db")
    wn.add(path, progress_handler=None)
    club, hit = wn.senses("bat")
    assert club.metadata() == {
        "status": "machine-written",
        "confidenceScore": "0.91",
        "note": "near: racket, stick",
    }
    assert club.examples(data=True)[0].metadata() == {"source": "rules.md:12"}
    assert (hit.metadata()["status"], hit.synset().lemmas()) == ("accepted", ["bat", "<b>"])
    assert hit.synset().definition(data=True).metadata() == {"status": "machine-written"}
    assert wn.words("page table")[0].pos == "u"
