import pytest

KEEL = "A keel runs along the hull."


def test_a_page_gives_its_structure_and_lines(blocks):
    page = """<title>Boats</title><nav><p>This is the menu of the site.</p></nav>
    <h2>Hulls<a class="headerlink" href="#">¶</a></h2>
    <p>A <dfn>keel</dfn> is a <em>beam</em> of <code>oak</code>,<sup><a href="#n">1</a></sup>
    like a <a href="a.html#term-rib">rib</a> or a <a href="b.html">stem</a>, but lon&shy;ger.</p>
    <pre>This is code.</pre><p><a href="c.html">This is only a link.</a></p>
    <p>The <em class="firstterm">mast</em> is <del>not </del>tall.</p>"""
    heading, keel, mast = blocks("a.html", page)
    assert heading[:3] == ("Hulls", 2, 2)
    assert " ".join(keel.text.split()).endswith("oak, like a rib or a stem, but longer.")
    assert dict(keel.marks) == {
        "keel": "definition",
        "beam": "emphasis",
        "oak": "code",
        "rib": "definition",
        "stem": "link",
    }
    assert mast[:4] == ("The mast is tall.", 6, 0, (("mast", "definition"),))


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "<dl><dt>Boom<dt>Spar:<dd><p>A pole.<p>It swings.<dt>Jib<dd><pre>x</pre></dl><p>End.",
            ["[Boom, Spar] A pole.", "It swings.", "End."],
        ),
        (
            "<table><tr><th>No.<th>Term<th>What it means"
            "<tr><td>1<td><p>Boom<td>A pole under a sail.<td>4 m</table>",
            ["[Boom] A pole under a sail."],
        ),
        (f"<table><tr><td><a href='/'>Home</a><td><p>{KEEL}<p>End.</table>", [KEEL, "End."]),
        ("<p>Boom: a long spar<br>Keel - a beam", ["Boom: a long spar", "Keel - a beam"]),
        (f"<aside class='footnote'>{KEEL}</aside><div class='sidebar'>Menu</div>", [KEEL]),
        ("<p>A <x-term>keel</x-term> runs<br>along the hull.", [KEEL]),
        ("<div>" * 300 + KEEL, [KEEL]),
        (f"<img src='{'x' * 11_000_000}'>{KEEL}", [KEEL]),
        (f"<html><body></body></html><html><body>{KEEL}", [KEEL]),
    ],
    ids=["list", "table", "layout", "lines", "aside", "custom tag", "deep", "image", "two pages"],
)
def test_prose_is_found_wherever_it_stands(shown, page, expected):
    assert shown("a.html", page) == expected


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("<meta charset=windows-1252>", "cp1252"),
        ("<meta http-equiv=content-type content='text/html; charset=iso-8859-1'>", "cp1252"),
        ("<meta charset=macintosh>", "mac-roman"),
        ("", "utf-8"),
        ("", "utf-16"),
    ],
)
def test_a_page_is_decoded_as_a_browser_does(shown, head, encoding):
    text = "The skipper’s café is aft."
    assert shown("a.html", f"{head}<p>{text}".encode(encoding)) == [text]


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>Secret.</p>",
        "<div style='color: red; DISPLAY : none'><p>Secret.</p></div>",
        "<p style='visibility:hidden'>Secret.</p>",
        "<dialog>Secret.</dialog>",
        "<style>.a, .b { display: none }</style><p class='b c'>Secret.</p>",
        "<style>@media screen { #a > * { display: none } }</style><div id=a><p>Secret.</div>",
        "<style>[data-draft] { visibility: hidden }</style><p data-draft>Secret.</p>",
        "<style>.a{display:none} @media print{.a{display:block}}</style><p class=a>Secret.</p>",
        "<style>.a{display:none!important} p.a{display:block}</style><p class=a>Secret.</p>",
        "<link rel=stylesheet href='css/site.css?v=2'><p class=draft>Secret.</p>",
        "<link rel=stylesheet href='/css/site.css'><p class=draft>Secret.</p>",
    ],
)
def test_hidden_text_is_left_out_unless_it_is_asked_for(shown, tmp_path, hidden):
    (tmp_path / "css").mkdir()
    (tmp_path / "css/site.css").write_text("@import url('more.css'); @import 'site.css';")
    (tmp_path / "css/more.css").write_text("p.draft { display: none }")
    assert shown("a.html", f"{hidden}<p>{KEEL}") == [KEEL]
    assert shown("a.html", f"{hidden}<p>{KEEL}", keeps_hidden=True) == ["Secret.", KEEL]


@pytest.mark.parametrize(
    "style",
    [
        "@media print { .a { display: none } }",
        "@media (max-width: 400px) { .a { display: none } }",
        ".a { display: none } @media (min-width: 400px) { .a { display: block } }",
        ".a { display: none } input:checked + .a { display: block }",
        ".a::before { display: none } ul .a { display: none } .a:nonsense { display: none }",
        "body { display: none }",
    ],
)
def test_text_that_a_reader_can_see_is_kept(shown, style):
    links = "<link rel=stylesheet href=gone.css><link rel=stylesheet href='http://['>"
    assert shown("a.html", f"{links}<style>{style}</style><div><input><p class=a>{KEEL}") == [KEEL]
