"""DOCX, PPTX, ODT and EPUB."""

import pytest

from polyseme.corpus.omissions import SkipError

KEEL = "A keel runs along the hull."
OFFICE = "http://schemas.openxmlformats.org"
SPACES = " ".join(
    f'xmlns:{prefix}="{OFFICE}/{name}"'
    for prefix, name in {
        "w": "wordprocessingml/2006/main",
        "p": "presentationml/2006/main",
        "a": "drawingml/2006/main",
        "r": "officeDocument/2006/relationships",
        "mc": "markup-compatibility/2006",
    }.items()
)
STYLES = """
<w:style w:styleId="H"><w:name w:val="heading 2"/></w:style>
<w:style w:styleId="Own"><w:name w:val="Own"/><w:basedOn w:val="H"/></w:style>
<w:style w:styleId="Hid"><w:basedOn w:val="Draft"/><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Draft"><w:basedOn w:val="Hid"/></w:style>
<w:style w:styleId="Toc"><w:name w:val="toc 1"/></w:style>
<w:style w:styleId="Code"><w:name w:val="Source Code"/></w:style>"""


def part(tag, content):
    return f"<{tag} {SPACES}>{content}</{tag}>"


def links(**targets):
    listed = (f'<Relationship Id="{k}" Type="x/{k}" Target="{t}"/>' for k, t in targets.items())
    return f"<Relationships>{''.join(listed)}</Relationships>"


def r(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def p(*runs, style="", end=""):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/><w:rPr>{end}</w:rPr></w:pPr>'
    return f"<w:p>{properties}{''.join(runs)}</w:p>"


def row(*cells, properties=""):
    content = "".join(f"<w:tc>{p(r(cell))}</w:tc>" for cell in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{content}</w:tr>"


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def docx(body, header=""):
    note = f'<w:footnote w:id="2">{p(r(KEEL))}</w:footnote>'
    return {
        "_rels/.rels": links(officeDocument="/word/main.xml"),
        "word/_rels/main.xml.rels": links(
            styles="s.xml", footnotes="f.xml", header="h.xml", diagramData="d.xml"
        ),
        "word/main.xml": part("w:document", f"<w:body>{body}</w:body>"),
        "word/s.xml": part("w:styles", STYLES),
        "word/f.xml": part("w:footnotes", note),
        "word/h.xml": part("w:hdr", p(r("Boat handbook, page 1")) + header),
        "word/d.xml": part("a:data", f"<a:p><a:r><a:t>{KEEL}</a:t></a:r></a:p>"),
    }


START, REST, NO = r("A keel "), r("runs along the hull."), r("never ")
BOX = f"<w:drawing><w:txbxContent>{p(r(KEEL))}</w:txbxContent></w:drawing>"
NOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'
WORD = {
    "changes": p(f"<w:ins>{START}</w:ins><w:del>{NO}{NOTE}</w:del>", REST),
    "a move": p(START, f"<w:moveFrom>{NO}</w:moveFrom><w:moveTo>{REST}</w:moveTo>"),
    "joined paragraphs": p(START, end="<w:del/>") + p(REST),
    "a deleted row": f"<w:tbl>{row('It is gone now.', properties='<w:del/>')}{row(KEEL)}</w:tbl>",
    "struck": p(START, r("never ", "<w:strike/>"), REST),
    "a text box": p(
        f"<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
        f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>"
    ),
    "a footnote": p(NOTE),
    "a diagram": p('<w:r><w:drawing><a:relIds r:dm="diagramData"/></w:drawing></w:r>'),
    "controls": f"<w:sdt><w:sdtContent>{p(START, f'<w:hyperlink>{REST}</w:hyperlink>')}"
    f"</w:sdtContent></w:sdt><w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{p(NO)}</w:sdt>",
    "a field": p(field("begin"), NO, field("separate"), START, field("end"), REST),
    "contents and code": p(NO, style="Toc") + p(NO, style="Code") + p(START, REST),
    "shown again": p(r(KEEL, '<w:vanish w:val="0"/>'), style="Hid"),
}


@pytest.mark.parametrize("form", WORD)
def test_word_is_read_as_it_is_shown_with_all_changes_accepted(shown, form):
    assert shown("a.docx", docx(WORD[form])) == [KEEL]


def test_a_sentence_in_the_head_of_a_page_is_read_once(shown):
    assert shown("a.docx", docx("", header=p(r(KEEL)) * 2)) == [KEEL]


@pytest.mark.parametrize(
    "hidden",
    [
        p(r("Secret.", "<w:vanish/>")),
        p(r("Secret.", '<w:rStyle w:val="Hid"/>')),
        p(r("Secret."), style="Draft"),
    ],
    ids=["by hand", "character style", "inherited style"],
)
def test_words_hidden_text_is_left_out_unless_it_is_asked_for(shown, hidden):
    document = docx(hidden + p(START, REST))
    assert shown("a.docx", document) == [KEEL]
    assert shown("a.docx", document, keeps_hidden=True) == ["Secret.", KEEL]


def test_word_gives_its_structure(blocks):
    table = f"<w:tbl>{row('Term', 'Meaning')}{row('Keel', KEEL)}</w:tbl>"
    marked = p(r("A "), r("ke", "<w:b/>"), r("el", "<w:i/>"), r(" &lt;b&gt;"))
    assert blocks("a.docx", docx(p(r("Hulls"), style="Own") + marked + table)) == [
        ("Hulls", 1, 2, (), None),
        ("A keel <b>", 2, 0, (("keel", "emphasis"),), None),
        (KEEL, 6, 0, (), "Keel"),
    ]


def test_slides_come_in_their_order_without_what_the_audience_never_sees(blocks):
    def shape(text, kind="body"):
        placeholder = f'<p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr>'
        return f"<p:sp>{placeholder}<a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:sp>"

    order = "".join(f'<p:sldId id="1" r:id="{name}"/>' for name in "cba")
    deck = {
        "_rels/.rels": links(officeDocument="deck.xml"),
        "_rels/deck.xml.rels": links(a="a.xml", b="b.xml", c="c.xml"),
        "deck.xml": part("p:presentation", f"<p:sldIdLst>{order}</p:sldIdLst>"),
        "a.xml": part("p:sld", shape(KEEL) + shape("Boat club", "ftr")),
        "_rels/a.xml.rels": links(notesSlide="n.xml"),
        "n.xml": part("p:notes", shape("Secret.")),
        "b.xml": f'<p:sld {SPACES} show="0">{shape("Secret.")}</p:sld>',
        "c.xml": part("p:sld", shape("Hulls", "title")),
    }
    assert [block[:3] for block in blocks("a.pptx", deck)] == [("Hulls", 1, 2), (KEEL, 3, 0)]


def test_opendocument(shown):
    names = ("office", "text", "style", "table", "drawing")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    content = f"""<office:document-content {spaces}>
    <style:style style:name="Hid"><style:text-properties text:display="none"/></style:style>
    <style:style style:name="P1" style:parent-style-name="Hid"/>
    <office:body><text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes>
    <text:h text:outline-level="2">Hulls</text:h>
    <text:p text:style-name="P1">Secret.</text:p>
    <text:section text:display="none"><text:p>Secret.</text:p></text:section>
    <text:p>A<text:s/>mast <text:span text:style-name="Hid">never </text:span>stands.<text:note>
    <text:note-citation>1</text:note-citation><text:p>A note.</text:p></text:note>
    <office:annotation><text:p>A comment.</text:p></office:annotation>
    <drawing:frame><text:p>A box.</text:p></drawing:frame></text:p>
    <table:table><table:table-row><table:table-cell><text:p>Keel</text:p></table:table-cell>
    <table:table-cell><text:p>{KEEL}</text:p></table:table-cell></table:table-row></table:table>
    </office:body></office:document-content>"""
    expected = ["## Hulls", "A mast stands.", "A box.", f"[Keel] {KEEL}", "A note."]
    assert shown("a.odt", {"content.xml": content}) == expected


def test_a_book_is_read_in_the_order_of_its_spine_unless_it_is_locked(blocks):
    items = '<item id="a" href="text/a%20b.xhtml"/><item id="b" href="b.xhtml"/>'
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="o/p.opf"/></container>',
        "o/p.opf": f'<package>{items}<itemref idref="b"/><itemref idref="a"/></package>',
        "o/b.xhtml": '<?xml version="1.0"?><html><head><title/></head><body><h1>Hulls</h1>',
        "o/text/a b.xhtml": f'<link rel="stylesheet" href="../s.css"/><p>{KEEL}</p><h6>Secret</h6>',
        "o/s.css": "h6 { display: none }",
    }
    assert [block[:3] for block in blocks("a.epub", book)] == [("Hulls", 1, 1), (KEEL, 2, 0)]
    book["META-INF/encryption.xml"] = '<a><CipherReference URI="o/b.xhtml"/></a>'
    with pytest.raises(SkipError, match="BROKEN"):
        blocks("a.epub", book)
