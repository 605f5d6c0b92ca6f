"""Reviewing beside the passages, with a stand-in for the chat model."""

import threading

import pytest
from playwright.sync_api import expect

import polyseme
from polyseme.entries import Definition, Entry, Usage
from polyseme.review.records import Drafted
from polyseme.web import drafter
from polyseme.web.routes import passages

FLANGE = "A flange is a flat rim by which one pipe is bolted to another."
SUMP = "The sump is the pit where leaked water collects under the floor."
GASKET = "A gasket is a ring of rubber that seals a joint."
OTHERS = [
    "Each flange has eight holes for its bolts.",
    "Paint the flange against rust before winter.",
    "A cracked flange must be replaced by the crew at once.",
]


def build(folder, *paragraphs):
    (folder / "pumps.md").write_text("\n\n".join(["# Pumps", *paragraphs]), "utf-8")
    polyseme.build(corpus=folder / "pumps.md", field="plumbing").save(folder / "model")
    return folder / "model"


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    return build(tmp_path_factory.mktemp("manual"), FLANGE, *OTHERS, SUMP, GASKET)


@pytest.fixture(scope="module")
def revised(tmp_path_factory):
    reworded = SUMP.replace("leaked", "spilled")
    paragraphs = "Read this first.", FLANGE, *OTHERS, reworded, "Order each gasket early."
    return build(tmp_path_factory.mktemp("revised"), *paragraphs)


@pytest.fixture
def model(manual, chat_server):
    chat_server.answer = lambda term, passages: "a flat rim by which pipes are bolted"
    return polyseme.load(manual, llm=chat_server.url, cache=False)


def cited(word, text, line, confidence=0.9):
    usages = (Usage(text, "pumps.md", line, "Pumps"),)
    return Drafted(word, [Definition("noun", f"what a {word} is", confidence, usages=usages)])


def drafted(store):
    store.add_words(["flange", "sump", "gasket"])
    store.fill(
        [cited("flange", FLANGE, 3), cited("sump", SUMP, 11, 0.5), cited("gasket", GASKET, 13, 0.7)]
    )


def prompts(chat_server):
    return [" ".join(turn["content"] for turn in r["messages"]) for r in chat_server.requests]


def test_passages_are_read_drafted_from_and_taken(page, serve, model, chat_server, monkeypatch):
    monkeypatch.setattr(passages, "PAGE", 3)
    server, wordings = serve(model), page.locator(".senses .wording span")
    drafted(server.store)
    page.goto(f"{server.url}/review/words/1")
    expect(page.locator(".cited b")).to_have_text("flange")
    draft, passage = (page.locator(part).bounding_box() for part in (".wording", ".cited"))
    assert draft["x"] + draft["width"] <= passage["x"]

    page.keyboard.type("cjjj")
    expect(page.locator("#passages blockquote")).to_have_count(4)
    page.locator("#passages li", has_text="eight holes").get_by_role("checkbox").focus()
    free = threading.Event()
    chat_server.answer = lambda term, passages: (
        free.wait(60) and "a part with eight holes for bolts"
    )
    page.keyboard.type("xdr")  # the decision does not wait for the draft
    expect(page.locator(".senses .tag")).to_contain_text("rejected")
    expect(page.get_by_text("Drafting again")).to_be_visible()
    free.set()
    expect(wordings).to_have_text(["what a flange is", "A part with eight holes for bolts."])
    assert not any("cracked" in prompt for prompt in prompts(chat_server))
    expect(page.locator(".current .cited")).to_contain_text("eight holes")

    page.keyboard.type("ct")
    expect(wordings.last).to_have_text(FLANGE)
    [taken] = server.store.entries()[0].definitions
    assert (taken.basis, taken.usages[0].location) == ("quoted", "pumps.md:3")
    page.keyboard.press("u")
    expect(wordings).to_have_count(2)


def test_the_least_sure_come_first_on_request(page, serve, model):
    server = serve(model)
    drafted(server.store)
    page.goto(f"{server.url}/review")
    page.get_by_role("link", name="Least sure first").click()
    expect(page.locator(".list bdi")).to_have_text(["sump", "gasket", "flange"])
    with page.expect_navigation():
        page.get_by_role("link", name="Start reviewing").click()
    for word in ("sump", "gasket", "flange"):
        expect(page.locator("h1")).to_have_text(word)
        page.keyboard.type("an")
    expect(page.locator(".progress")).to_have_text("3 of 3 words done")


def test_a_rebuild_keeps_decisions_and_marks_changed_passages(
    page, serve, open_bench, model, revised, chat_server
):
    store = open_bench(model).store
    drafted(store)
    for sense in (1, 2, 3):
        store.decide(sense, 0, "accept")
    rebuilt = polyseme.load(revised, llm=chat_server.url)
    server = serve(rebuilt)
    page.goto(f"{server.url}/review")
    expect(page.locator(".list small")).to_contain_text(["1 kept", *["passages changed"] * 2])
    assert [entry.definitions[0].usages[0].line for entry in store.entries()] == [5, 11, 13]
    with page.expect_navigation():
        page.get_by_role("link", name="Look at the first").click()
    expect(page.locator(".cited")).to_contain_text("It now reads: " + SUMP[:26] + "spilled")
    page.keyboard.type("an")
    expect(page.locator(".cited")).to_contain_text("no longer in the documents")
    assert [word.outdated for word in open_bench(rebuilt).store.words()] == [0, 0, 1]
    page.keyboard.press("u")
    expect(page.locator(".outdated .wording")).to_contain_text("sump")
    assert [word.outdated for word in open_bench(model).store.words()] == [0, 0, 0]


def test_a_citation_of_a_label_or_of_two_sentences_is_found(tmp_path):
    corpus = polyseme.load(build(tmp_path, f"{FLANGE} {OTHERS[0]}", f"Pit\n: {SUMP}")).corpus
    for text in (f"{FLANGE} {OTHERS[0]}", f"Pit: {SUMP}"):
        assert corpus.locate(Usage(text, "moved.md", 90)).file == "pumps.md"
    assert corpus.locate(Usage(f"{FLANGE} {GASKET}", "moved.md")) is None


def test_kept_senses_set_the_style_which_seldom_changes(
    open_bench, model, chat_server, monkeypatch
):
    monkeypatch.setattr(drafter, "STYLE_FROM", (2, 4))
    bench = open_bench(model)
    bench.store.add_words(["flange"])
    bench.store.quote(1, Usage(OTHERS[1]))
    shown = []
    for number, word in enumerate(["sump", "gasket", "pipe", "crew"]):
        bench.store.add(1, f"My wording {number}.")
        bench.store.add_words([word])
        chat_server.requests.clear()
        assert bench.drafter.step()
        shown += [n for n in range(4) if f"My wording {n}." in prompts(chat_server)[0]] or [None]
    assert shown == [None, 1, 1, 3]


def test_the_small_model_drafts_again_from_the_chosen_sentences(connect, manual, until):
    def entries(queries, keep_all):
        return [Entry("flange", (Definition(None, q.usages[0].text.upper(), 1),)) for q in queries]

    model = polyseme.load(manual, fast=True)
    model.pipeline.entries = entries
    client = connect(model)
    drafted(client.app.state.workbench.store)
    word = "/api/review/words/1"
    assert client.post(f"{word}/drafts", json={"passages": [{"text": "Mine."}]}).status_code == 409
    for outcome in ("drafted again", "those passages gave no new draft"):
        client.post(f"{word}/drafts", json={"passages": [{"text": OTHERS[1]}]})
        assert until(lambda: client.get(word).json()["redrafted"]).startswith(outcome)
    assert client.get(word).json()["word"]["items"][-1]["text"] == OTHERS[1].upper()
