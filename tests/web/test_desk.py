"""Reviewing and judging through the API."""

import io
import json
import zipfile
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

import polyseme
from polyseme.corpus import CorpusSettings, read_corpus
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.entries import Definition, Entry, Gloss
from polyseme.errors import ModelError
from polyseme.export import Format
from polyseme.model import Model
from polyseme.training import train_model
from polyseme.web import drafter
from polyseme.web.judging import Study

GAP = Entry("mole", (Definition("noun", "a spy", 0.8, (3,)),)).to_dict()


def load(client, text, **params):
    return client.post("/api/review/words", content=text, params=params)


def overview(client):
    return client.get("/api/review").json()


def decide(client, item, action, **wording):
    decision = {"action": action, "revision": item["revision"], **wording}
    return client.post(f"/api/review/senses/{item['id']}", json=decision)


@pytest.fixture
def items(client, until):
    load(client, "bat\nviolin\n")
    until(lambda: not overview(client)["progress"]["waiting"])
    return client.get("/api/review/words/1").json()["word"]["items"]


@pytest.mark.parametrize("format", get_args(Format))
def test_every_format_keeps_the_scopes_apart(client, items, format):
    def holds(scope):
        data = client.get("/api/review/export", params={"format": format, "scope": scope}).content
        if format == "xlsx":
            book = zipfile.ZipFile(io.BytesIO(data))
            data = b"".join(map(book.read, book.namelist()))
        wordings = ("my own words", "edited", "second sense of bat", "third sense of bat")
        return [wording.encode() in data for wording in wordings]

    decide(client, items[0], "edit", text="my own words", pos="verb")
    decide(client, items[1], "reject")
    assert holds("reviewed") == [True, True, False, False]
    assert holds("drafts") == [False, False, False, True]
    assert holds("all") == [True, True, False, True]


def test_a_decision_survives_a_model_with_other_atoms(
    client, items, connect, toy_vectors, tmp_path, until
):
    decide(client, items[0], "accept")
    client.app.state.workbench.batcher.close()
    model = polyseme.build(toy_vectors, atoms_from=np.eye(24)[3::-1], sparsity=4)
    glosses = [Gloss(word, "a new draft") for word in model.space.words]
    rebuilt = connect(
        train_model(model, tmp_path / "new", TrainSettings(definer="ne"), Splits(glosses, []))
    )
    until(lambda: not overview(rebuilt)["progress"]["waiting"])
    bat, violin = map(json.loads, rebuilt.get("/api/review/export?scope=all").text.splitlines())
    assert (bat["definitions"][0]["text"], bat["definitions"][0]["status"]) == (
        "first sense of bat",
        "accepted",
    )
    assert [definition["text"] for definition in violin["definitions"]] == ["a new draft"]
    assert "first sense of bat" in rebuilt.get("/word/bat").text


def test_drafting_keeps_ahead_of_the_reviewer(client, topics, until, monkeypatch):
    def drafted():
        return [word["id"] for word in overview(client)["words"] if word["state"] != "waiting"]

    monkeypatch.setattr(drafter, "LOOKAHEAD_WORDS", 2)
    load(client, "\n".join([*topics["food"], "violn"]))
    assert until(drafted) == [1, 2]
    client.get("/api/review/words/8")
    until(lambda: drafted() == [1, 2, 8, 9])
    refusal = client.get("/api/review/export?scope=drafts")
    assert (refusal.status_code, refusal.json()["error"][:13]) == (409, "9 of 13 words")
    client.post("/api/review/drafting", json={"everything": True})
    until(lambda: len(drafted()) == 13)
    assert len(client.get("/api/review/export?scope=drafts").text.splitlines()) == 13
    assert "did you mean violin?" in client.get("/review/words/13").text


def test_drafting_that_fails_says_why_and_is_tried_again(connect, scripted, until, monkeypatch):
    client, scripted.definer.error = connect(scripted), ModelError("no network")
    load(client, "bat")
    assert until(lambda: overview(client)["trouble"]) == "no network"
    assert "Drafting has stopped. No network." in client.get("/review/words/1").text
    scripted.definer.error = None
    monkeypatch.setattr(drafter, "RETRY_SECONDS", 0)
    until(lambda: overview(client)["progress"]["undecided"] and not overview(client)["trouble"])


@pytest.mark.parametrize("words", [["bat", "jam", "violin"], ["jam"]])
def test_a_word_that_breaks_the_definer_stops_no_other(connect, scripted, until, words):
    def propose(queries, sound=scripted.definer.propose):
        if "jam" in [query.word for query in queries]:
            raise IndexError
        return sound(queries)

    scripted.definer.propose = propose
    client = connect(scripted)
    load(client, "\n".join(words))
    until(lambda: overview(client)["trouble"] or not overview(client)["progress"]["waiting"])
    found = [
        (w["state"], bool(w["problem"]), w["undecided"] > 0) for w in overview(client)["words"]
    ]
    assert found == [("open", word == "jam", word != "jam") for word in words]


def test_a_fault_of_the_whole_definer_is_blamed_on_no_word(connect, scripted, until):
    client, scripted.definer.error = connect(scripted), MemoryError()
    load(client, "bat\nviolin")
    until(lambda: overview(client)["trouble"])
    assert overview(client)["progress"]["waiting"] == 2


def test_new_documents_over_the_same_vectors_bring_new_drafts(open_bench, ne_folder, tmp_path):
    def bench(name, text):
        (tmp_path / "notes.txt").write_text(text)
        model = polyseme.load(ne_folder)
        corpus, _ = read_corpus(tmp_path / "notes.txt", CorpusSettings(field="law"), model.space, 0)
        manifest = replace(model.manifest, has_corpus=True)
        Model(model.space, manifest, model.pipeline.backend.folder, corpus).save(tmp_path / name)
        return open_bench(polyseme.load(tmp_path / name))

    first = bench("first", "The bat flew out of the cave.")
    first.store.add_words(["bat"])
    assert first.drafter.step()
    assert bench("same", "The bat flew out of the cave.").store.word(1).state == "open"
    assert bench("other", "She swung the bat at the ball.").store.word(1).state == "waiting"


@pytest.mark.parametrize(
    ("data", "table"),
    [
        (b"\xef\xbb\xbfbat\r\n\r\n mole \r\nbat", False),
        (b"My list\nTerm;Note\nbat;a, b\n;\nmole;\n", True),
    ],
)
def test_a_list_as_people_save_it(client, data, table):
    assert load(client, data, table=table).json() == {"words": 2, "drafts": 0}
    assert [word["word"] for word in overview(client)["words"]] == ["bat", "mole"]


def test_gaps_come_with_their_drafts(client):
    line = json.dumps(GAP | {"score": 0.5, "nearest": "a digger"})
    load(client, line.replace("noun", "N.").replace("a spy", " a\xa0spy") + "\r\n")
    [item] = client.get("/api/review/words/1").json()["word"]["items"]
    assert (item["pos"], item["text"], item["nearest"]) == ("noun", "a spy", "a digger")
    assert item["draft"]["atoms"] == []


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n", "the list is empty"),
        ("bat".encode("utf-16"), "the list is not UTF-8"),
        (b"bat\tnoun", "the list, line 1: several columns"),
        (b"mole  (gap score 0.50)\n  1. a spy", "gaps --format jsonl"),
        (json.dumps(GAP) + '\n{"word": "bat"}', "line 2: 'definitions' is missing"),
        ("6 possible gaps\n" + json.dumps(GAP), "line 1: not one whole JSON object"),
        (json.dumps([GAP]), "with no list around them"),
        (json.dumps(GAP).replace("0.8", "NaN"), "'confidence' is not a finite number"),
        (json.dumps(GAP).replace("0.8", "8"), "a confidence from 0 to 1"),
        (json.dumps(GAP).replace("machine-written", "added"), "has been reviewed"),
    ],
)
def test_a_bad_list_adds_nothing(client, data, message):
    refusal = load(client, data)
    assert refusal.status_code == 400
    assert message in refusal.json()["error"]
    assert overview(client)["words"] == []


def test_mistakes_get_a_message(client, items):
    answers = [
        decide(client, items[0], "maybe"),
        decide(client, items[0], "edit", text=""),
        decide(client, items[0] | {"revision": 9}, "accept"),
        client.get(f"/api/review/words/{10**30}"),
        client.get("/api/review/words/9"),
        client.get("/api/review/export"),
        client.post("/api/review/terms", json={"limit": 5}),
        client.get("/api/judge/person-1"),
    ]
    assert [answer.status_code for answer in answers] == [422, 400, 409, 422, 404, 409, 400, 404]
    assert all(list(answer.json()) == ["error"] for answer in answers)


def test_no_system_is_named_before_the_last_label(connect, study):
    client = connect(study=Study(study))
    for row in client.get("/api/judge/person-1").json():
        own = f"/judge/person-1/rows/{row['id']}"
        for address in ("/judge", "/judge/person-1", "/judge/person-1/scores", own):
            assert "system-" not in client.get(address).text + client.get(f"/api{address}").text
        saved = client.post(f"/api{own}", json={"label": 4, "revision": row["revision"]})
        assert (saved.json()["row"]["label"], "system-" in saved.text) == (4, False)
    scores = client.get("/api/judge/person-1/scores").json()
    assert list(scores["systems"]) == ["system-one", "system-two"]
