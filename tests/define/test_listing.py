"""`--llm` for words, against a server on loopback."""

import json

import pytest

import polyseme

LISTED = """Here are the senses:
1 noun: a small mammal that burrows.
2. **Noun**: a unit of amount of a substance
2. **Noun**: a unit of amount of a substance
- Lead 3, 4 (noun) - a spy within an organisation
99 verb: do a thing that it doubts
5 noun: a mole on the skin
6 noun: a sauce of chillies and choc"""


@pytest.fixture
def server(chat_server):
    def fault(_, body):
        said, asked = (message["content"] for message in body["messages"][-2:])
        if asked.startswith("Word:"):
            return 200, {"choices": [{"message": {"content": LISTED}, "finish_reason": "length"}]}
        return 200, {"choices": [{"message": {"content": "No" if "doubts" in said else "Yes"}}]}

    chat_server.fault = fault
    return chat_server


def question(server):
    return server.requests[0]["messages"][-1]["content"]


def test_one_request_has_all_the_leads_and_each_line_is_checked(server):
    model = polyseme.load(llm=server.url)
    entry = model.define("mole")
    assert [each.text for each in entry.definitions] == [
        "a small mammal that burrows",
        "a unit of amount of a substance",
        "a spy within an organisation",
    ]
    word, *leads = question(server).splitlines()
    assert (word, len(server.requests)) == ("Word: mole", 5)
    assert len(leads) > len(model.senses("mole"))
    assert f"3. {' '.join(entry.definitions[2].neighbors)}" == leads[2]
    doubtful = model.define("mole", keep_all=True).definitions[-1]
    assert (doubtful.pos, doubtful.atoms) == ("verb", ())
    assert doubtful.confidence < 0.5


def test_a_hidden_word_is_not_sent(server):
    assert polyseme.load(llm=server.url).define("mole", hide_word=True).definitions
    assert "mole" not in question(server).split()


def test_a_context_gets_one_sense(server, command):
    sentence = "The mole dug under the lawn."
    ran = command("define", "mole", "--context", sentence, "--llm", server.url, "--format", "jsonl")
    (definition,) = json.loads(ran.out)["definitions"]
    assert definition["usages"][0]["text"] == sentence
    assert question(server).endswith(f"Sentence: {sentence}")
