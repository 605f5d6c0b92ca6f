import numpy as np
import pytest

from polyseme.corpus import concordance, reranking
from polyseme.corpus.cues import cues_of
from polyseme.corpus.matching import Forms
from polyseme.corpus.roles import roles
from polyseme.engine import encoder
from polyseme.errors import ModelError

MANUAL = """<h1>Rigging manual</h1>
<p>Check the vang before you leave. The crew eases the vang in a gust. Nobody oils a kicker.</p>
<h2>Boom</h2><p>This spar holds the foot of the sail. It swings across the deck.</p>
<h2>Parts</h2>
<p>Many lines lead aft. A <em>vang</em> is a tackle that holds the boom down. It has two blocks.</p>
<dl><dt>Cleat</dt><dd>A fitting on which a rope is made fast.</dd>
<dt>--vang</dt><dd>Print the load on that tackle.</dd></dl>
<h2>Release notes</h2><p>A vang is a new feature of this version.</p>"""


def texts(found):
    return [item.text for item in found]


def test_a_passage_keeps_its_place_and_its_neighbours(read):
    corpus, _ = read({"rig.html": MANUAL})
    best = corpus.passages("vang")[0]
    assert best.text == "A vang is a tackle that holds the boom down."
    assert (best.before, best.after) == ("Many lines lead aft.", "It has two blocks.")
    assert (best.file, best.line, best.headings) == ("rig.html", 5, ("Rigging manual", "Parts"))
    assert (best.marked, best.defines, corpus.title) == (True, True, "Rigging manual")


def test_what_stands_under_a_term_is_a_passage_for_it(read):
    corpus, _ = read({"rig.html": MANUAL})
    (cleat,) = corpus.passages("cleat")
    assert (cleat.label, cleat.defines, cleat.after) == ("Cleat", True, "")
    assert texts(corpus.concordance("cleat")) == ["Cleat: A fitting on which a rope is made fast."]
    boom = corpus.passages("boom")[0]
    assert (boom.text, boom.before) == ("This spar holds the foot of the sail.", "")
    assert corpus.usages("boom")[0].text == "Boom: This spar holds the foot of the sail."


def test_options_do_not_define_and_change_logs_come_last(read):
    corpus, _ = read({"rig.html": MANUAL, "CHANGELOG.md": "The term vang means a kicker here."})
    found = corpus.passages("vang")
    assert [passage.defines for passage in found] == [True] + [False] * 4
    assert {passage.usage.heading for passage in found[-2:]} == {"Release notes", None}
    assert texts(corpus.concordance("vang")) == texts(found)


def test_a_document_about_a_term_speaks_for_it(read):
    page = "<h1>rig-reef(1)</h1><h2>Name</h2><p>Shorten the sail in a strong wind.</p>"
    corpus, _ = read({"a.html": page, "b.md": "You may reef now.\n\nThey did not reef at all."})
    assert corpus.passages("reef")[0].text == "Shorten the sail in a strong wind."


def test_a_long_definition_with_quotation_marks_is_found_but_is_no_clean_usage(read):
    long = 'To "lade" a ship means ' + "to put goods, stores or ballast on it, " * 8 + "at a quay."
    corpus, _ = read({"a.txt": f"You may lade it at any hour of the day.\n\n{long}"})
    best = corpus.passages("lade")[0]
    assert (best.text, best.defines) == (long, True)
    assert long not in texts(corpus.usages("lade"))


def test_a_frequent_term_gives_its_definition_a_sample_and_every_use(read, monkeypatch):
    monkeypatch.setattr(concordance, "_QUOTA", 5)
    lines = [f"On day {n} we saw that the winch turned {n} times." for n in range(300)]
    lines[177] = "Such a drum for hauling rope is called a winch."
    corpus, _ = read({"log.txt": "\n\n".join(lines)})
    assert texts(corpus.passages("winch"))[0] == lines[177]
    assert len(corpus.passages("winch")) == 2  # the others say the same
    assert sorted(texts(corpus.concordance("winch"))) == sorted(lines)
    assert corpus.concordance("winch", 50) == corpus.concordance("winch")[:50]
    sample = corpus.sample("winch", 30)
    assert sample == corpus.sample("winch", 30)
    assert np.bincount([passage.line // 200 for passage in sample]).tolist() == pytest.approx(
        [10, 10, 10], abs=3
    )


@pytest.mark.parametrize(
    ("language", "defining", "other"),
    [
        ("en", "A zorp is a tool for splicing.", "The zorp is a problem today."),
        ("en", "Zorps are tools that splice rope.", "Zorps are kept in boxes of wood."),
        ("en", "In this Act, “zorp” means any rope.", "If a zorp is a rope, cut it."),
        ("en", "Such a tool is often called a zorp.", "Open the file called zorp."),
        ("en", "A zorp (or fid) is the spike of a rigger.", "A zorp is a good idea."),
        ("en", "The term zorp refers to a spike.", "A huge zorp is a spike."),
        ("en", 'A "zorp" is either (1) a spike or (2) a fid.', "It is called the zorp's tip."),
        ("fr", "Le zorp est un outil de gréeur.", "Le zorp est rangé dans la cale."),
        ("fr", "Cet outil s’appelle un « zorp ».", "Si le zorp est un outil, prenez-le."),
        ("de", "Unter einem Zorp versteht man ein Werkzeug.", "Der Zorp liegt im Schrank."),
        ("de", "Dieses Werkzeug wird Zorp genannt.", "Wir kaufen einen Zorp."),
        ("es", "Un zorp es una herramienta de cabos.", "El zorp es muy caro."),
        ("it", "Questo attrezzo si chiama zorp.", "Lo zorp è nella stiva."),
        ("pt", "O termo zorp designa uma ferramenta.", "O zorp é um bom presente."),
        ("nl", "Een zorp is een stuk gereedschap.", "De zorp is in het ruim."),
    ],
)
def test_a_definition_is_told_from_a_mention(language, defining, other):
    forms, cues = Forms(("zorp", "zorps")), cues_of(language)
    assert "defines" in roles(defining, forms, cues)
    assert "defines" not in roles(other, forms, cues)


def test_forms_match_whole_words_and_keep_the_case_that_matters():
    pattern = Forms(("C", "tree object"), exact=frozenset({"C"})).pattern
    text = 'C, c, C++, C#, C_1, a "tree" object, Tree-Object, subtree object'
    assert pattern.findall(text) == ["C", 'tree" object', "Tree-Object"]


@pytest.fixture
def no_embedder():
    reranking._embedder.cache_clear()
    yield
    reranking._embedder.cache_clear()


def test_the_encoder_lowers_the_passage_that_agrees_with_no_other(read, monkeypatch):
    lines = [f"We put the fid in the {place}." for place in ("red box", "wet bag", "old tin")]
    corpus, _ = read({"a.txt": "\n\n".join(lines)})
    for odd in ("box", "tin"):

        def embed(texts, odd=odd):
            assert not any("fid" in text for text in texts)
            return np.array([[0.0, 1.0] if odd in text else [1.0, 0.0] for text in texts])

        monkeypatch.setattr(reranking, "_embedder", lambda embed=embed: embed)
        assert odd not in corpus.passages("fid")[0].text


def test_without_the_encoder_passages_are_still_ranked(read, monkeypatch, caplog, no_embedder):
    def offline():
        raise ModelError("it cannot be downloaded")

    monkeypatch.setattr(encoder, "load_encoder", offline)
    corpus, _ = read({"rig.html": MANUAL})
    assert corpus.passages("vang")[0].defines
    assert corpus.concordance("vang")
    assert caplog.text.count("without the sentence encoder: it cannot be downloaded") == 1
