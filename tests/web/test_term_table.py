"""The table of terms: what it lists, and what keeping, dropping and merging do to a review."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

import polyseme
from polyseme.entries import Definition
from polyseme.review.records import Drafted

DOCUMENTS = {
    "hull.md": """# The hull

A keel is a beam that runs along the bottom of a hull. Look over the keel each spring.
Two keels are rare. The keel holds the ballast.

A bilge pump is a pump that empties the hull. Test the bilge pump. The bilge pump needs a fuse.

The sea-cock is a valve in the hull. Close the sea-cock at night. A sea-cock can seize.
""",
    "rig.md": """# The rig

A halyard is a rope that raises a sail. Coil the halyard. The halyard runs up the mast.

The hoisting line wears at the <b>sheave</b>. Wash the hoisting line. A hoisting line can jam.

The mast is a pole that stands on the keel. Climb the mast with care. The mast bends.
""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("boats")
    (root / "docs").mkdir()
    for name, text in DOCUMENTS.items():
        (root / "docs" / name).write_text(text)
    polyseme.build(corpus=root / "docs").save(root / "model")
    return root / "model"


@pytest.fixture(autouse=True)
def _no_drafting(monkeypatch):
    monkeypatch.setattr("polyseme.web.drafter.Drafter.step", lambda _: False)


@pytest.fixture
def load(folder):
    return lambda: polyseme.load(folder, cache=False, fast=True)


@pytest.fixture
def client(connect, load):
    return connect(load())


def rows(client, **query):
    return {row["term"]: row for row in client.get("/api/terms", params=query).json()["rows"]}


def mark(client, terms, mark):
    return client.post("/api/terms/marks", json={"terms": terms, "mark": mark}).json()


def merge(client, terms, headword):
    return client.post("/api/terms/merge", json={"terms": terms, "headword": headword})


def listed(client):
    return [word["word"] for word in client.get("/api/review").json()["words"]]


def test_rows_are_sorted_and_filtered(client):
    keel = rows(client)["keel"]
    assert (keel["count"], keel["files"], keel["variants"]) == (5, 2, ["keels"])
    assert keel["example"]["text"].startswith("A keel is a beam")
    assert list(rows(client, sort="term")) == sorted(rows(client), key=str.casefold)
    counts = [row["count"] for row in rows(client, sort="count", reverse=True).values()]
    assert counts == sorted(counts) != sorted(counts, reverse=True)
    assert list(rows(client, q=" KEELS", least="")) == ["keel"]
    assert {row["count"] for row in rows(client, least=3, most=3).values()} == {3}
    assert "keel" in client.get("/terms?offset=5000").text
    assert "No term matches" in client.get("/terms?q=%22%00").text


def test_a_dropped_term_stays_dropped(client, connect, load, monkeypatch):
    assert mark(client, {"q": "keel"}, "dropped")["before"] == {"undecided": ["keel"]}
    client.post("/api/review/terms", json={"limit": 100})
    assert "halyard" in listed(client)
    assert "keel" not in listed(client)

    rebuilt = load()  # in which the plural has become the headword
    termbase = rebuilt.corpus._termbase
    own, ranked = termbase.own_term, termbase.ranked

    def plural(term):
        is_keel = term and term.headword == "keel"
        return replace(term, headword="keels", variants=("keel",)) if is_keel else term

    monkeypatch.setattr(termbase, "own_term", lambda word: plural(own(word)))
    monkeypatch.setattr(termbase, "ranked", lambda *given: list(map(plural, ranked(*given))))
    again = connect(rebuilt)
    again.post("/api/review/terms", json={"limit": 100})
    assert list(rows(again, mark="dropped")) == ["keels"]
    assert not {"keel", "keels"} & set(listed(again))


def test_a_term_with_decisions_is_not_dropped_with_the_rest(client):
    mark(client, ["keel", "mast"], "kept")
    client.post(f"/api/review/words/{rows(client)['keel']['word']}/senses", json={"text": "a beam"})
    for other in ("dropped", "undecided"):
        assert mark(client, {}, other)["decided"] == ["keel"]
        assert listed(client) == ["keel"]
    assert "not in the table" in mark(client, ["tiller"], "kept")["error"]


def test_a_word_that_was_typed_in_is_in_the_table_and_outlasts_a_reset(client):
    client.post("/api/review/words", content="tiller")
    mark(client, {}, "undecided")
    assert (rows(client)["tiller"]["count"], listed(client)) == (0, ["tiller"])


def test_merged_terms_share_their_passages_and_decisions(client, connect, load):
    pair = ["halyard", "hoisting line"]
    mark(client, pair, "kept")
    for term in pair:
        address = f"/api/review/words/{rows(client)[term]['word']}/senses"
        client.post(address, json={"text": f"of {term}"})
    assert merge(client, pair, "Halliard").status_code == 200

    again = connect(load())
    bench = again.app.state.workbench
    assert not set(pair) & rows(again).keys()
    assert rows(again)["Halliard"]["count"] == 6
    assert len(bench.model.corpus.sample("Halliard")) == 6
    assert bench.query("hoisting lines").headword == "Halliard"
    [entry] = bench.store.entries()
    assert (entry.word, entry.variants) == ("Halliard", tuple(pair))
    assert [sense.text for sense in entry.definitions] == ["of halyard", "of hoisting line"]

    assert again.post("/api/terms/separate", json={"term": "Halliard"}).json()["terms"] == pair
    assert listed(again) == pair
    assert bench.query("hoisting line").headword == "hoisting line"
    [entry] = bench.store.entries()
    assert (entry.word, entry.variants, len(entry.definitions)) == ("halyard", (), 2)


def test_respelling(client):
    store = client.app.state.workbench.store
    mark(client, ["sea-cock"], "kept")
    store.fill([Drafted("sea-cock", [Definition("noun", "a valve", 0.9)])])
    for spelling in ("seacock", "Sea cock"):
        merge(client, listed(client), spelling)
        assert listed(client) == [spelling]
        assert rows(client)[spelling]["made_of"] == ["sea-cock"]
    assert store.words()[0].state == "waiting"
    assert "'keel' is another term" in merge(client, ["mast"], "keels").json()["error"]
    for bad in (" ", "a" * 101, "a\x1b"):
        assert merge(client, ["mast"], bad).status_code == 400
    mark(client, ["mast"], "dropped")
    merge(client, ["mast"], "spar")
    assert list(rows(client, mark="dropped")) == ["spar"]


def test_the_table_in_a_browser(page, serve, load, monkeypatch):
    def said(text):
        expect(page.locator("#status")).to_contain_text(text)

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    monkeypatch.setattr("polyseme.web.terms.PAGE", 3)
    server = serve(load())
    page.goto(f"{server.url}/terms")
    page.get_by_label("Select the terms on this page").check()
    page.get_by_role("button", name="Select all").click()
    press("Drop")
    said("Dropped")
    expect(page.locator("#summary")).to_contain_text("0 undecided · 0 kept")
    press("Undo")
    said("Undid")
    assert server.store.dropped() == []

    page.get_by_role("link", name="Term", exact=True).click()
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Term")
    page.locator("#tick-1").check()
    page.locator("#tick-3").click(modifiers=["Shift"])
    press("Keep")
    said("Kept 3 terms")

    for term in ("halyard", "hoisting line"):
        page.get_by_label("Containing").fill(term)
        expect(page.locator("tbody th bdi").first).to_have_text(term)
        page.get_by_label(f"Select {term}", exact=True).check()
    press("Merge")
    page.get_by_label("Headword").fill("keel")
    press("Save")
    expect(page.locator("#refusal")).to_contain_text("another term")
    page.get_by_label("Headword").fill("<i>rope</i>")
    press("Save")
    said("Merged 2 terms")
    expect(page.locator("tbody th bdi").first).to_have_text("<i>rope</i>")
    press("Separate")
    said("“halyard”, “hoisting line” again")
