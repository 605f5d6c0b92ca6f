from polyseme.entries import Definition, Entry, Usage

ENTRY = Entry(
    "<b>s",
    (Definition("noun", "a <i>tag", 0.5, (3,), 0.2, ("x", "y"), (Usage("A <b>.", "a.md", 2),)),),
    base_form="<b>",
)


def test_an_entry_prints_numbered_senses_with_their_evidence():
    assert str(ENTRY).splitlines() == [
        "<b>s (a form of <b>)",
        "  1. (noun) a <i>tag  [0.50]",
        "     near: x, y",
        '     "A <b>." (a.md:2)',
    ]


def test_text_stays_text_in_a_notebook():
    html = ENTRY._repr_html_()
    assert (html.count("<b>"), html.count("<i>")) == (1, 1)
    assert "a &lt;i&gt;tag" in html
