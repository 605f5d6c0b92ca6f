import json
import re
from itertools import combinations

import lxml.html
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyseme
from polyseme.define.lstm.settings import LstmSettings
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.entries import Candidate, Definition, Entry, Gloss
from polyseme.errors import ModelError
from polyseme.training import train_model
from polyseme.web.pages import split_at_term, word_url
from polyseme.web.views import Point
from polyseme.web.wordmap import layout_labels


def texts(response, path):
    found = lxml.html.fromstring(response.text).xpath(path)
    return [" ".join(element.text_content().split()) for element in found]


def test_define_gives_the_commands_line(client, command, ne_folder):
    line = command("define", "Bats", "--model", ne_folder, "--format", "jsonl").out
    assert client.get("/api/define/Bats").text == line
    assert json.loads(line)["base_form"] == "bat"
    assert "a form of bat" in texts(client.get("/word/Bats"), "//p")


def test_senses_come_without_the_definer(connect, scripted):
    client = connect(scripted)
    view = client.get("/api/word/bat").json()
    main = [sense["atom"] for sense in view["senses"]][:2]
    assert sorted(main) == [0, 1]
    vector = scripted.space.vectors[scripted.space.row("bat")]
    for sense, part in zip(view["senses"], view["split"], strict=True):
        assert part["share"] <= sense["weight"] * vector[sense["atom"]] + 0.001
    assert view["split"][0]["share"] > view["split"][1]["share"] > 0
    across = [np.mean([p["x"] for p in view["map"] if p["atom"] == atom]) for atom in main]
    assert across[1] - across[0] > 0.5
    page = client.get("/word/bat")
    assert len(texts(page, "//svg[@class='map']/a")) == len(view["map"])
    assert "aria-busy" in page.text
    assert scripted.definer.batches == []
    written = texts(client.get("/word/bat?wait=true"), "//p[@class='wording']")
    assert written[0] == f"noun like {view['senses'][0]['neighbors'][0]}"


def test_a_definition_from_a_fainter_atom_marks_the_rest_of_the_bar(connect, scripted):
    own = scripted.senses("bat")[0].atom
    drafts = tuple(Definition("noun", "a flier", 0.9, atoms) for atoms in ((99,), (own, 99)))
    scripted.pipeline.entries = lambda queries, keep_all: [Entry("bat", drafts)]
    page = connect(scripted).get("/word/bat?wait=true")
    assert [len(texts(page, f"//li[{n}]//rect[@class='deeper']")) for n in (1, 2)] == [1, 0]


def test_an_atom_lists_its_words(client, topics):
    view = client.get("/api/atom/3").json()
    assert {word["word"] for word in view["nearest"][:12]} == set(topics["music"])
    assert "jam" in [word["word"] for word in view["users"]]
    assert sorted(other["atom"] for other in view["related"]) == [0, 1, 2]
    assert "violin" in texts(client.get("/atom/3"), "//th/a")
    assert [client.get(f"/atom/{n}").status_code for n in (4, -1, "x")] == [404, 404, 404]


def test_odd_words_have_pages_and_stay_text(client, odd_words):
    for word in odd_words:
        if word == "%2F":  # which this client decodes twice; the browser's tests have it
            continue
        page = client.get("/search", params={"q": word})
        assert texts(page, "//h1") == [word.replace("_", " ")]
        assert texts(page, "//script[not(@src)]") == []
        if word != "..":
            assert client.get(f"/api/define{word_url(word)[5:]}").json()["word"] == word


def test_an_unknown_word_offers_near_spellings(client):
    page, twin = client.get("/word/violn"), client.get("/api/define/violn")
    assert (page.status_code, texts(page, "//p[@class='examples']/a")) == (404, ["violin"])
    assert (twin.status_code, twin.json()["suggestions"]) == (404, ["violin"])
    assert texts(client.get(word_url('"><img src=x>')), "//img") == []


def test_completion(client):
    def complete(start):
        return client.get("/api/complete", params={"q": start, "limit": 3}).json()

    assert complete("Ba") == ["badger", "ball", "banjo"]
    assert complete("bat") == ["bat", "bats"]
    assert (complete("ice c"), complete("zz"), complete(" ")) == (["ice cream"], [], [])


def test_a_model_that_cannot_load_leaves_the_senses(connect, scripted):
    client, scripted.definer.error = connect(scripted), ModelError("no network; connect")
    refusal = client.get("/api/define/bat")
    assert (refusal.status_code, refusal.json()) == (503, {"error": "no network; connect"})
    assert client.get("/word/bat").status_code == 200


def test_a_corpus_gives_sentences_and_terms(connect, topics, tmp_path):
    lines = [
        f"The {a} will often follow the {b} home." for a, b in combinations(topics["animal"], 2)
    ]
    (tmp_path / "notes.txt").write_text("\n\n".join([*lines, "A lone stoat hunts in the wood."]))
    tiny = {"min_words": 1, "min_count": 2, "dimensions": 8, "workers": 1, "atoms": 4}
    model = polyseme.build(corpus=tmp_path / "notes.txt", field="wildlife", **tiny)
    client = connect(model)
    page = client.get("/word/stoat")
    assert texts(page, "//blockquote/b") == ["stoat"]
    assert "has no vector" in page.text
    assert client.get("/api/word/zorilla?context=A zorilla ran.").json()["has_vector"] is False
    assert client.get("/word/otter", params={"context": "x" * 1001}).status_code == 400
    client.app.state.workbench.batcher.close()  # or the language model would start drafting
    assert client.post("/api/review/terms", json={"limit": 3}).json() == {"words": 3}
    assert [word["word"] for word in client.get("/api/review").json()["words"]] == model.terms(3)


def test_an_lstm_shows_its_gates(connect, client, toy_model, topics, tmp_path):
    glosses = [Gloss(w, f"some {topic}", "noun") for topic in topics for w in topics[topic]]
    small = LstmSettings(epochs=1, units=8, characters=False, bf16=False, regularizer=False)
    settings = TrainSettings(definer="gs", lstm=small)
    model = train_model(toy_model, tmp_path / "gs", settings, Splits(glosses[2:], glosses[:2]))
    model.cache = False
    lstm = connect(model)
    atom = lstm.get("/api/define/bat").json()["definitions"][0]["atoms"][0]
    [trace] = [t for t in lstm.get("/api/gates/bat").json() if t["sense"]["atom"] == atom]
    cells = texts(lstm.get("/word/bat?wait=true"), "//details[@open]//tr[th='atom']/td")
    assert cells == [f"{fall:z.2f}" for fall in trace["contributions"]["atom"]] != []
    assert client.get("/api/gates/bat").status_code == 400


def test_the_documentation_covers_the_schema_and_no_page_names_another_site(client):
    schema = client.get("/api/openapi.json").json()
    assert {"/api/define/{word}", "/api/atom/{number}", "/api/review/export"} <= set(
        schema["paths"]
    )
    assert set(schema["paths"]) <= set(texts(client.get("/api"), "//h3/code"))
    for address in ("/", "/docs", "/word/bat", "/atom/0", "/review", "/judge"):
        for _, _, link, _ in lxml.html.fromstring(client.get(address).text).iterlinks():
            assert re.match(r"[#?]|/(?!/)", link)
            assert not link.startswith("/static/") or client.get(link).status_code == 200


def test_a_sentence_marks_its_word():
    assert split_at_term("Page-tables hold a page table.", "page_table")[1::2] == [
        "Page-tables",
        "page table",
    ]
    assert split_at_term("C++ is not combat", "c++") == ["", "C++", " is not combat"]
    assert split_at_term("combat", "bat") == ["combat"]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 12), st.floats(0, 1), st.floats(0, 1)), max_size=30))
def test_the_map_shows_every_word_and_none_covers_another(words):
    layout = layout_labels([Point("m" * letters, 0, x, y) for letters, x, y in words])
    assert len(layout.labels) == len(words)
    spans = sorted(
        (label.y, label.x, label.x + 18 + 7 * len(label.text)) for label in layout.labels
    )
    assert all(end <= layout.width and y < layout.height for y, _, end in spans)
    assert all(a[0] != b[0] or a[2] <= b[1] for a, b in combinations(spans, 2))


@pytest.mark.parametrize("address", ["/word/", "/search?q=+"])
def test_an_empty_search_goes_home(client, address):
    assert client.get(address).url.path == "/"


def test_atom_pages_and_completions_offend_only_when_asked_to(connect):
    raw = polyseme.load(cache=False, unfiltered=True)
    (atom,) = (sense.atom for sense in raw.senses("teacher") if "slut" in sense.neighbors)
    for model, shown in ((raw, True), (polyseme.load(cache=False), False)):
        client = connect(model)
        for path in (f"/atom/{atom}", "/word/teacher", "/api/complete?q=slu&limit=20"):
            assert ("slut" in client.get(path).text) == shown
        assert client.get("/api/complete?q=slut").json()[0] == "slut"


def test_a_usage_label_is_shown(connect, scripted):
    draft = Candidate("a derogatory term for a player", "noun", None, -1.0)
    scripted.definer.propose = lambda queries: [[draft] for _ in queries]
    page = connect(scripted).get("/word/bat?wait=1")
    assert texts(page, "//p[@class='wording']") == [f"noun offensive {draft.text}"]
