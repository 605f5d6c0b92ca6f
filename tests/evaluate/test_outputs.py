import json

import pytest

from polyseme.entries import Definition, Entry, Usage
from polyseme.errors import InputError
from polyseme.evaluate.outputs import read_outputs


def test_entries_survive_jsonl(tmp_path):
    full = Definition(
        "noun", "a\u2028mammal", 0.9, (8, 2), 0.25, ("owl",), (Usage("bats fly", "a.md", 3),)
    )
    entries = [Entry("bats", (full,), "bat"), Entry(None, (full,)), Entry("mole", ())]
    lines = [json.dumps(entry.to_dict(), ensure_ascii=False) for entry in entries]
    (tmp_path / "out").write_bytes(("\ufeff" + "\r\n\r\n".join(lines)).encode())
    assert read_outputs(tmp_path / "out") == entries


def test_jsonl_needs_only_words_and_texts(tmp_path):
    (tmp_path / "out").write_text('{"word": "bat", "definitions": [{"text": "a club", "x": 1}]}')
    assert read_outputs(tmp_path / "out") == [Entry("bat", (Definition(None, "a club", 0),))]


def test_a_table_is_grouped_by_word_and_keeps_empty_outputs(tmp_path):
    (tmp_path / "out").write_text("nan\t\nbat\ta club\nmole\ta spy\nbat\ta mammal\n")
    found = {e.word: [d.text for d in e.definitions] for e in read_outputs(tmp_path / "out")}
    assert found == {"nan": [""], "bat": ["a club", "a mammal"], "mole": ["a spy"]}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"word": "bat", "defin', "not one whole JSON object"),
        ('{"word": "bat", "senses": []}', "'definitions' is missing"),
        ('{"definitions": []}', "'word' is missing"),
        ('{"word": "bat", "definitions": ["a club"]}', "expected an object with 'text'"),
        ('{"word": "bat", "definitions": [{"text": null}]}', "'text' is missing"),
        ('{"word": "bat", "definitions": [{"text": "", "atoms": ["x"]}]}', "'atoms' has an item"),
        ('{"word": "bat", "definitions": [{"text": "", "atoms": [-1]}]}', "'atoms' has an item"),
        ('{"word": "bat", "definitions": [{"text": "", "weight": NaN}]}', "'weight' is not a fin"),
    ],
)
def test_faults_name_their_line(tmp_path, line, message):
    (tmp_path / "out").write_text('{"word": "a", "definitions": []}\n' + line)
    with pytest.raises(InputError, match=f"line 2: {message}"):
        read_outputs(tmp_path / "out")
