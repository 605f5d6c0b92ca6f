import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.corpus import CorpusSettings
from polyseme.corpus.blocks import Block
from polyseme.corpus.languages import LANGUAGES, detect
from polyseme.corpus.sentences import MAX_CHARACTERS, sentences
from polyseme.corpus.titles import common_title
from polyseme.errors import InputError

TEXTS = {
    "en": ("Dr. Hale ties the ropes, e.g. Manila ones, to the mast.", "They are not in the way."),
    "fr": ("M. Roux attache les cordes au mât de l’avant.", "Elles ne sont pas dans l’eau."),
    "de": ("Am 3. Mai bindet er z. B. die Seile an den Mast.", "Sie sind nicht im Weg."),
    "es": ("El Sr. Ruiz ata las cuerdas al mástil del barco.", "¿No están en el agua?"),
    "it": ("Il sig. Neri lega le corde all’albero della nave.", "Non sono nell’acqua."),
    "pt": ("O Sr. Lima amarra as cordas ao mastro do barco.", "Elas não estão na água."),
    "nl": ("Dhr. Smit bindt de touwen aan de mast van het schip.", "Ze zijn niet in de weg."),
}
ROPES = {"en": "ropes rope", "fr": "cordes corde", "de": "Seile seil", "es": "barcos barco"}
ROPES |= {"it": "corde corda", "pt": "cordas corda", "nl": "touwen touw"}


@pytest.mark.parametrize("tag", LANGUAGES)
def test_each_language_is_detected_cut_and_lemmatised(read, tag):
    corpus, _ = read({"a.txt": " ".join(TEXTS[tag])})
    plural, singular = ROPES[tag].split()
    (passage,) = corpus.passages(TEXTS[tag][1].split()[-1].strip(".?").split("’")[-1])
    assert (corpus.language, passage.before, passage.text) == (tag, *TEXTS[tag])
    assert LANGUAGES[tag].lemma(plural) == singular


@pytest.mark.parametrize(
    "text",
    [
        "Liny są przywiązane do masztu i nie leżą w wodzie, a to jest na statku bardzo ważne.",
        "Repen är bundna vid masten och de ligger inte i vattnet, vilket är viktigt på en båt.",
        "Köydet on sidottu mastoon eivätkä ne ole vedessä, koska se olisi laivassa vaarallista "
        "kaikille matkustajille sekä miehistölle kovalla tuulella, etenkin öisin avomerellä.",
    ],
)
def test_another_language_is_none_of_ours(text):
    assert detect(text) not in LANGUAGES


def test_a_given_language_is_kept_in_its_standard_form(read):
    assert read({"a.txt": " ".join(TEXTS["es"])}, language="PT_br")[0].language == "pt-BR"


@pytest.mark.parametrize("tag", ["", "French", "xx", 'en"><', "en\n"])
def test_what_is_no_language_tag_is_refused(tag):
    with pytest.raises(InputError, match="no language tag"):
        CorpusSettings(language=tag)


def test_a_translation_comes_after_the_main_language(read):
    english = "We hoist the spinnaker when the wind is from behind, and we take it in at night."
    french = "Un spinnaker est une voile que l’on hisse dans le vent arrière."
    corpus, _ = read({"en.txt": english, "fr.txt": french})
    assert [passage.text for passage in corpus.passages("spinnaker")] == [english, french]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("Aaé1 .?!\n\r\t\xa0\"'(«।", max_size=60), st.sampled_from([*LANGUAGES, "und"]))
def test_cutting_loses_no_text(text, tag):
    found = list(sentences([Block(f"A{text}", 1)], tag))
    assert "".join(s.text for s in found).replace(" ", "") == "".join(f"A{text}".split())
    assert all(1 <= s.line <= 1 + text.count("\n") for s in found)


def test_a_dot_inside_a_name_ends_no_sentence():
    text = "Load it into a pd.Series with .NET or remote.<name>.Fetch."
    assert [found.text for found in sentences([Block(f"{text} Go.", 1)])] == [text, "Go."]


def test_text_with_no_full_stop_is_cut_into_pieces():
    found = [sentence.text for sentence in sentences([Block("rope " * 1000, 1)])]
    assert max(map(len, found)) <= MAX_CHARACTERS
    assert " ".join(found).split() == ["rope"] * 1000


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        ({"a.md": "Knots"}, "Knots"),
        ({"a.md": "Knots", "README.md": "Rigging", "x/index.md": "Sails"}, "Rigging"),
        ({f"{name}.md": f"rig-{name}(1)" for name in "abc"}, "rig"),
        ({f"{name}.md": f"The {name}" for name in "abc"}, None),
        ({"a.md": "Knots", "b.md": "Sails"}, None),
        ({}, None),
    ],
)
def test_a_title_for_the_documents(titles, expected):
    assert common_title(titles) == expected
