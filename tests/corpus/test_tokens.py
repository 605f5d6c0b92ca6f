import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.corpus.tokens import tokenized


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("An inode (index node) has 256 bytes.", "an inode ( index node ) has 256 bytes ."),
        ("The baker’s “sour-dough”, e.g. rye", "the baker sour-dough , eg . rye"),
        ("I/O on x86, read/write", "i/o on x86 , read , write"),
        ("See https://example.org/a or /etc/fstab or f(x) or 0x1F", "see # or # or # or #"),
        ("Vitamin B12 and 5-HT—both", "vitamin b12 and 5-ht , both"),
        ("C++, C# or .NET (401(k)); ISO 9001.", "c++ , c# or .net ( 401(k) ) . iso 9001 ."),
        (
            "pg_dump, __init__, a.conf, open() or tar(1)",
            "pg_dump , __init__ , a.conf , open or tar",
        ),
        ("L’arbre qu'il voit, d' ici", "l' arbre qu' il voit , d' ici"),
        ("Cafe\u0301 Straße", "café straße"),
        ("हिन्दी भाषा।", "हिन्दी भाषा ."),
        ("Ядро — это программа", "ядро : это программа"),
    ],
)
def test_tokens(text, tokens):
    assert tokenized(text) == tokens


@given(st.text())
@settings(derandomize=True, max_examples=300, deadline=None)
def test_no_token_holds_a_character_that_a_later_step_gives_a_meaning(text):
    assert not set(tokenized(text)) & set('"^$@~|<>\n\0')
