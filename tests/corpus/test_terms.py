import pytest

from polyseme.corpus import candidates, encoding
from polyseme.corpus.abbreviations import find_abbreviations

# For each language: some text, a term in it, its plural there, and words that are no terms.
LANGUAGES = {
    "fr": (
        """L'arbre de transmission relie le moteur aux roues, et il tourne dans le carter.
        Les arbres de transmission sont vérifiés chez le garagiste avant la vente.
        Le garagiste remplace l'arbre de transmission quand il vibre dans le carter.""",
        "arbre de transmission",
        "arbres de transmission",
        "dans sont chez vérifiés l'arbre",
    ),
    "es": (
        """La bomba centrífuga mueve el agua desde el pozo hasta el depósito de la finca.
        Las bombas centrífugas se revisan cuando el agua sale con poca presión.
        El técnico cambia la bomba centrífuga cuando se oxida en el pozo.""",
        "bomba centrífuga",
        "bombas centrífugas",
        "cuando desde hasta revisan",
    ),
    "it": (
        """La valvola termostatica regola il flusso che arriva nella caldaia della casa.
        Le valvole termostatiche sono controllate quando la caldaia non si accende.
        Il tecnico cambia la valvola termostatica quando non si apre più.""",
        "valvola termostatica",
        "valvole termostatiche",
        "quando sono nella controllate",
    ),
    "pt": (
        """O pistão hidráulico empurra o óleo para dentro do cilindro da prensa.
        Os pistões hidráulicos são trocados quando o óleo escapa para o chão.
        O técnico limpa o pistão hidráulico quando a prensa não está em uso.""",
        "pistão hidráulico",
        "pistões hidráulicos",
        "quando para são trocados",
    ),
    "de": (
        """Die Kurbelwelle überträgt die Kraft von dem Kolben auf das Getriebe.
        Die Kurbelwellen werden in der Werkstatt geprüft, wenn der Kolben klemmt.
        Der Meister tauscht die Kurbelwelle aus, wenn sie nicht mehr rund ist.""",
        "Kurbelwelle",
        "Kurbelwellen",
        "wenn werden nicht überträgt",
    ),
    "nl": (
        """De warmtepomp haalt de warmte uit de lucht en brengt die naar de ketel.
        De warmtepompen worden door de monteur getest als de ketel niet werkt.
        De monteur vervangt de warmtepomp als die te veel lawaai maakt.""",
        "warmtepomp",
        "warmtepompen",
        "worden niet door vervangt",
    ),
}
FILLER = "The keeper checks the {} and the {} in the morning, and notes the day in a book. "


@pytest.mark.parametrize("language", LANGUAGES)
def test_noun_phrases_are_found_in_each_language(read, language):
    text, term, plural, others = LANGUAGES[language]
    corpus, _ = read({"a.txt": " ".join(text.split())})
    assert corpus.language == language
    assert term in corpus.terms(5)
    assert (corpus.term(plural).headword, corpus.count(plural)) == (term, 3)
    assert set(others.split()).isdisjoint(corpus.terms())


@pytest.mark.parametrize(
    "marking",
    [
        "<p>Take the <dfn>{}</dfn> now.</p>",
        "<h2>{}</h2><p>Take it now.</p>",
        "<dl><dt>{}</dt><dd>Take it now.</dd></dl>",
        "<p>Such a thing is called a {}.</p>",
    ],
)
@pytest.mark.parametrize(("marked", "other"), [("weir", "culvert"), ("culvert", "weir")])
def test_a_term_that_the_author_marked_ranks_higher(read, marking, marked, other):
    page = f"<p>{FILLER.format(marked, other)}{FILLER.format(other, marked)}</p>"
    page += f"{marking.format(marked)}<p>Take the {other} later.</p>"
    terms = read({"a.html": page})[0].terms()
    assert terms.index(marked) < terms.index(other)


def test_a_term_that_is_used_once_and_defined_outranks_plain_words(read):
    text = " ".join(FILLER.format(*pair) for pair in [("gate", "wall"), ("door", "roof")])
    text += " The wall of a lock that holds back the water is called a mitre gate."
    assert read({"a.txt": text})[0].terms(1) == ["mitre gate"]


def test_pieces_of_names_and_paths_are_not_listed(read):
    text = """A trigger is written in PL/pgSQL, and PL/pgSQL runs in the server.
    The files are in /usr/local/pgsql/data, or in pgsql/data on the laptop.
    Mail pgsql-bugs about a trigger, as pgsql-bugs is read by all."""
    terms = read({"a.txt": " ".join(text.split())})[0].terms()
    assert "PL/pgSQL" in terms
    assert {"pgsql", "PL"}.isdisjoint(terms)


def test_counts_do_not_depend_on_how_the_text_is_batched(read, monkeypatch):
    pairs = [("sluice gate", f"weir{number}") for number in range(250)]
    files = {f"{name}.txt": " ".join(FILLER.format(a, name + b) for a, b in pairs) for name in "ab"}
    whole = read(files)[0].term("sluice gate")
    monkeypatch.setattr(encoding, "BATCH_TOKENS", 10)
    monkeypatch.setattr(candidates, "MAX_ENTRIES", 150)  # which forgets the rare ones
    corpus, _ = read({})
    assert (whole.count, whole.files) == (500, 2)
    assert corpus.term("sluice gate") == whole
    assert len(corpus.terms()) < 200


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("It keeps a write-ahead log (WAL) on disk.", [("WAL", "write-ahead log")]),
        (
            "It uses MVCC (multiversion concurrency control).",
            [("MVCC", "multiversion concurrency control")],
        ),
        ("Two angles of attack (AoAs, below) differ.", [("AoAs", "angles of attack")]),
        ("l'Office européen des brevets (OEB)", [("OEB", "Office européen des brevets")]),
        ("Open the valve (NB) or the tap (see below).", []),
        ("Use SQL (if you can) in the SQL shell (SQL).", []),
    ],
)
def test_abbreviations(text, pairs):
    assert list(find_abbreviations(text)) == pairs
