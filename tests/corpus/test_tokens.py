import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.corpus.encoding import END
from polyseme.corpus.tokens import split_tokens


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("An inode (index node) has 256 bytes.", "An inode ( index node ) has 256 bytes ."),
        ("The baker’s “sour-dough”, e.g. rye", 'The baker \'s " sour-dough " , eg . rye'),
        ("I/O on x86, TCP/IP, read/write", "I/O on x86 , TCP/IP , read / write"),
        ("See https://example.org/a or /etc/fstab or f(x) or 0x1F", "See # or # or # or #"),
        ("Vitamin B12 and 5-HT—both", "Vitamin B12 and 5-HT , both"),
        ("C++, C# or .NET (401(k)), R&D", "C++ , C# or .NET ( 401(k) ) , R&D"),
        ("pg_dump, __init__, a.conf, open() _now_", 'pg_dump , __init__ , a.conf , open " " now "'),
        ("L’arbre qu'il voit, d' ici", "L' arbre qu' il voit , d' ici"),
        ("Cafe\u0301 Straße", "Café Straße"),
        ("हिन्दी भाषा।", "हिन्दी भाषा ."),
        ("Ядро — это программа", "Ядро : это программа"),
    ],
)
def test_tokens(text, tokens):
    assert split_tokens(text) == tokens.split()


@given(st.text() | st.text("aCl1s'.-_/#+() "))
@settings(derandomize=True, max_examples=500, deadline=None)
def test_no_token_is_blank_or_holds_what_a_later_step_gives_a_meaning(text):
    for token in split_tokens(text):
        assert token.split() == [token]
        assert END not in token
