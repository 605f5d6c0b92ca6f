import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.dictionary import read_dictionary
from polyseme.dictionary.wordnet import parse_gloss, read_wordnet
from polyseme.errors import InputError
from polyseme.text.words import folded

FILES = {
    "data.noun": "  1 The licence is indented.\n"
    "00000001 06 n 02 bat 1 cricket_bat 0 003 @ 00000002 n 0000 ;c 00000003 n 0000 "
    '+ 00000001 v 0101 | a club for a ball; "swing the bat"  \n'
    "00000002 06 n 01 club 0 000 | a heavy stick  \n"
    "00000003 04 n 01 sport 0 000 | a game of skill  \n",
    "data.verb": "00000001 35 v 01 bat 0 000 01 + 08 00 | hit a ball  \n",
    "data.adj": "00000001 00 s 01 large(p) 0 000 | big; of great size  \n",
    "data.adv": "00000001 02 r 01 null 0 000 | to no effect  \n",
    "cntlist.rev": "bat%1:06:01:: 1 7\nlarge%5:00:00:big:00 1 3\n",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "dict").mkdir()
    for name, content in FILES.items():
        (tmp_path / "dict" / name).write_text(content)
    return tmp_path / "dict"


def test_a_gloss_for_each_word_and_part(folder):
    assert [(g.word, g.pos, g.text, g.count) for g in read_wordnet(folder)] == [
        ("bat", "noun", "a club for a ball", 7),
        ("cricket bat", "noun", "a club for a ball", 0),
        ("club", "noun", "a heavy stick", 0),
        ("sport", "noun", "a game of skill", 0),
        ("bat", "verb", "hit a ball", 0),
        ("large", "adjective", "big", 3),
        ("large", "adjective", "of great size", 3),
        ("null", "adverb", "to no effect", 0),
    ]


def test_examples_field_and_related_words(folder):
    bat = read_wordnet(folder)[0]
    assert (bat.examples, bat.field) == (("swing the bat",), "sport")
    assert bat.related == ("cricket bat", "club")


@pytest.mark.parametrize("word", ["bat", "Cricket_bat", "large", "sport", "n", "zebra"])
def test_some_words_glosses_are_those_of_the_whole(folder, word):
    expected = [gloss for gloss in read_wordnet(folder) if gloss.word == folded(word)]
    assert read_dictionary(folder, [word]) == expected


def test_wordnet_is_found_or_its_absence_explained(folder, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(folder))
    assert read_dictionary() == read_dictionary(folder.parent) == read_wordnet(folder)
    monkeypatch.setenv("WNSEARCHDIR", str(folder / "elsewhere"))
    with pytest.raises(InputError, match="wordnet-base"):
        read_dictionary()


def test_damaged_and_missing_files(folder):
    (folder / "data.adv").write_text(FILES["data.adv"] + "00000002 02 r 01 fa")
    with pytest.raises(InputError, match=r"data\.adv, line 2"):
        read_wordnet(folder)
    (folder / "data.verb").unlink()
    with pytest.raises(InputError, match=r"has no data\.verb"):
        read_wordnet(folder)


@pytest.mark.parametrize(
    ("gloss", "texts", "examples"),
    [
        ('calm; quiet; "sit; wait"- Smith', ["calm", "quiet"], ("sit; wait",)),
        ('calm: "sit" or "wait" (old)', ["calm"], ("sit", "wait")),
        ('calm "sit down"', ["calm"], ("sit down",)),
        ('calm; as in e.g. "sit"', ["calm"], ("sit",)),
        ('calm especially in the phrase "sit tight"', ["calm"], ("sit tight",)),
        ('calm (e.g., "sit")', ["calm"], ()),
        ("calm (of seas; of winds); quiet,", ["calm (of seas; of winds)", "quiet"], ()),
        ('calm (as "a" or "b"); "sit"', ['calm (as "a" or "b")'], ("sit",)),
        ('calm; "sit"; "wait', ["calm"], ("sit",)),
        ('calm; sit down"', ["calm"], ("sit down",)),
        ('calm and quiet"', ["calm and quiet"], ()),
    ],
)
def test_glosses(gloss, texts, examples):
    assert parse_gloss(gloss) == (texts, examples)


phrases = st.lists(st.sampled_from(["calm", "sea's", "basin", "(of x; y)"]), min_size=1, max_size=4)
quotations = st.from_regex(r"[x-z]([x-z ;,()]{0,8}[x-z])?", fullmatch=True)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(phrases.map(" ".join), min_size=1, max_size=3),
    st.lists(quotations, max_size=3),
    st.sampled_from(["; ", ": ", ", e.g. ", " "]),
    st.sampled_from(["", "- Author", "--A. Author", " (Author)"]),
)
def test_definitions_and_examples_are_recovered(texts, examples, lead_in, author):
    quoted = "; ".join(f'"{example}"{author}' for example in examples)
    gloss = "; ".join(texts) + (lead_in + quoted if examples else "")
    assert parse_gloss(gloss) == (texts, tuple(examples))
