"""Markdown, reStructuredText, AsciiDoc and plain text."""

import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

KEEL = "A keel runs along the hull."
CODE = "This is code, not prose."

MARKDOWN = f"""---
title: This is the front matter.
---
# Rigging {{#rigging}}

- [This is only a link to a page.](a.md)

A **keel** is a {{term}}`beam <timber>` of `oak`.

```
{CODE}
```

Boom
: A pole under a sail.
"""
RST = f""".. _rigging:


Rigging
=======

* A **keel** is a :term:`beam <timber>` of ``oak``.

Run this::

    {CODE}

.. glossary::

   Boom
      A pole under a sail.
"""


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.md", MARKDOWN, [4, 8, 15]),
        ("a.md", MARKDOWN.replace("\n", " \r\n").encode("utf-8-sig"), [4, 8, 15]),
        ("a.md.txt", MARKDOWN.encode("utf-16"), [4, 8, 15]),
        ("a.rst", RST, [4, 7, 16]),
        ("A.RST.GZ", gzip.compress(RST.encode()), [4, 7, 16]),
    ],
    ids=["markdown", "windows", "utf-16", "rst", "packed"],
)
def test_structure_and_lines(blocks, name, content, lines):
    heading, keel, *_, boom = blocks(name, content)
    assert [heading.line, keel.line, boom.line] == lines
    assert (heading.text, heading.heading) == ("Rigging", 1)
    assert keel.text == "A keel is a beam of oak."
    assert keel.marks == (("keel", "emphasis"), ("beam", "definition"), ("oak", "code"))
    assert (boom.label, boom.text) == ("Boom", "A pole under a sail.")


@pytest.mark.parametrize(
    "text",
    [
        f'!!! note "Hulls"\n\n    {KEEL}\n\n        {CODE}',
        f'???+ tip\n    === "One"\n\n        {KEEL}\n\n        ```\n        {CODE}\n        ```',
        f"/// note | Hulls\n{KEEL}\n///",
        f"(hulls)=\n````{{note}}\n:class: wide\n\n{KEEL}\n```{{code-block}} c\n{CODE}\n```\n````",
        f"```{{warning}} {KEEL}\n```\n% {CODE}",
        f":::tip[Hulls]\n{KEEL}\n:::",
        f"::: {{.callout-note}}\n{KEEL}\n:::\n```{{r}}\n{CODE}\n```",
        f"import Tabs from 't';\n\n<Tabs>\n  <Tab\n   id='a'>\n    {KEEL}\n  </Tab>\n</Tabs>",
        f"> [!NOTE]\n> {KEEL}",
        f"{{{{< note >}}}}\n{KEEL}\n{{{{< /note >}}}}",
        f"{{% hint style='info' %}}\n{KEEL}\n{{: .wide }}\n{{% endhint %}}",
        f"<details>\n<p>{KEEL}</p>\n</details>",
        f"<div markdown>\n    {KEEL}\n</div>",
        f"<!-- Secret. -->\n\n{{/* Secret.\n\nSecret. */}}\n{KEEL} %%Secret.%%",
        f"{{% comment %}}\nSecret.\n{{% endcomment %}}\n{KEEL}",
        f"<div hidden>\n\nSecret.\n\n</div>\n\n{KEEL}",
        f"1. ```\n   {CODE}\n   ```\n\n$$\nx = y\n$$\n\nA keel ~~never~~ runs along the hull.",
        "".join(f"{'  ' * depth}- \n" for depth in range(40)) + f"\n{KEEL}",
    ],
)
def test_the_containers_of_documentation_tools_give_their_prose(shown, text):
    assert shown("a.md", f"Start.\n\n{text}\n\nEnd.") == ["Start.", KEEL, "End."]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"| Term | What it means |\n|-|-|\n| Keel | {KEEL} |"),
        ("a.md", f"```{{glossary}}\nKeel\n  {KEEL}\n```"),
        ("a.rst", "+------+---+\n| Keel | A keel runs |\n|      | along the hull. |\n+------+--+"),
        ("a.rst", f"==== ====\nTerm Use\n==== ====\nKeel {KEEL}\n==== ===="),
        ("a.rst", f".. list-table::\n   :widths: 1 2\n\n   * - Keel\n     - {KEEL}"),
        ("a.rst", f":param Keel: {KEEL}"),
        ("a.adoc", f"Keel:: {KEEL}"),
        ("a.adoc", f"*Keel*::\n  {KEEL}"),
    ],
)
def test_a_term_labels_its_entry(shown, name, text):
    assert shown(name, text) == [f"[Keel] {KEEL}"]


@pytest.mark.parametrize(
    "text",
    [
        f".. note:: {KEEL}",
        f".. tab-set::\n\n   .. tab-item:: One\n      :sync: a\n\n      {KEEL}",
        f".. versionadded:: 2.0\n   {KEEL}",
        f".. figure:: keel.png\n   :alt: This is no caption.\n\n   {KEEL}",
        f".. [1] {KEEL}",
        f".. note::\n\n   {KEEL}",
        f".. Secret.\n   Secret.\n\n   Secret.\n\n.. code-block:: c\n\n   {CODE}\n\n{KEEL}",
    ],
)
def test_directives_give_their_prose(shown, text):
    assert shown("a.rst", f"Start.\n\n{text}\n\nEnd.") == ["Start.", KEEL, "End."]


def test_plain_text_has_its_broken_words_mended(shown):
    assert shown("a.txt", "A keel runs al-\nong the hull.") == [KEEL]


def test_headings_have_levels(shown):
    rst = "=====\nBoats\n=====\n\nHulls\n=====\n\nKeels\n-----\n\nSails\n====="
    assert shown("a.rst", rst) == ["# Boats", "## Hulls", "### Keels", "## Sails"]
    text = "TERMS OF SALE\n\n  0. Definitions.\n\n1. Close the valve."
    assert shown("LICENSE", text) == ["# TERMS OF SALE", "## Definitions.", "Close the valve."]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_the_lines_of_a_glossary_stay_apart(shown, name):
    lines = ["Boom: a spar under a sail", "Keel - the spine of a hull"]
    assert shown(name, "\n".join(lines)) == lines


def test_markdown_keeps_footnotes_and_what_only_looks_like_markup(shown):
    text = "Set <title> to 5%% or `{% x %}`.[^1]\n\n[^1]: A note."
    assert shown("a.md", text) == ["Set <title> to 5%% or {% x %}.", "A note."]


def test_asciidoc(shown):
    text = (
        f"= Boats\n:part: keel\n\n// Secret.\n[source]\n----\n{CODE}\n----\n\n"
        "NOTE: A _{part}_ runs along the <<h,hull>>.\n\n////\nSecret.\n////\n"
    )
    assert shown("a.adoc", text) == ["# Boats", KEEL]


def test_unclosed_brackets_are_plain_text(blocks):
    """A parser that looks ahead from each would not finish."""
    assert [block.text.count("[") for block in blocks("a.md", "[a " * 500_000)] == [500_000]


PIECES = ["\n", "\n\n", "  ", "* ", "- ", "::", ".. note::", "=== ", "`", "<p>", "<br>", "A keel"]
PIECES += [". ", ":", "|", "+--", "!!! a", "```", "{note}", "<Tab>", "%%", "<dt>", "<td>", "<tr>"]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.adoc", "a.html"])
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
def test_any_text_gives_blocks(blocks, name, text):
    text = text.replace("\r", "").replace("\0", "")
    for block in blocks(name, text):
        assert 1 <= block.line <= text.count("\n") + 1
