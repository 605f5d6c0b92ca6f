import csv
import json

import pytest

from polyseme.evaluate.study.reading import read_labels

OURS = {
    "bat": [
        ("noun", "A flying mammal.", 0.9),
        ("noun", "a small mammal", 0.6),
        ("verb", "strike a ball", 0.8),
    ],
    "jam": [("noun", "a fruit spread", 0.7), ("noun", "=1+1", 0.1)],
    "null": [],
}
THEIRS = "word,definition\nbat,to strike a ball .\nbat,a hat\njam,a food\nnull,having no force\n"
VERDICTS = {
    "(noun) a flying mammal": ["1", "animal", ""],
    "(noun) a small mammal": ["2", "Animal", "under-specified"],
    "(verb) strike a ball": ["2", "hit", "close;modifier"],
    "(noun) a fruit spread": ["1", "food", ""],
    "(noun) =1+1": ["4", "", ""],
    "(noun) a hat": ["4", "", ""],
    "(noun) a food": ["3", "food", ""],
    "(adjective) having no force": ["1", "void", ""],
}


@pytest.fixture
def new(tmp_path, command, monkeypatch):
    """Runs `study new` on two small systems, from the folder that holds their files."""
    monkeypatch.chdir(tmp_path)
    entries = [
        {
            "word": word,
            "definitions": [
                {"pos": pos, "text": text, "confidence": sure, "atoms": [7, 8], "weight": sure / 2}
                for pos, text, sure in definitions
            ],
        }
        for word, definitions in OURS.items()
    ]
    (tmp_path / "ours.jsonl").write_text("\n".join(map(json.dumps, entries)))
    (tmp_path / "other.csv").write_text(THEIRS)
    (tmp_path / "words.csv").write_text("word,senses_total\nbat,4\njam,2\nnull,1\n")
    (tmp_path / "dictionary.csv").write_text(
        "word,pos,definition\nbat,n,a club\nbat,n,a night flier\nbat,v,hit\njam,n,-ish preserve\n"
    )
    systems = ["ours.jsonl", "theirs=other.csv", "--dictionary", "dictionary.csv"]
    return lambda *more, out="study": command("study", "new", *systems, "--out", out, *more)


@pytest.fixture
def read_csv():
    def read(path):
        with open(path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
            return list(csv.DictReader(file))

    return read


@pytest.fixture
def filled(new, read_csv):
    """A new study's one sheet as a judge would fill it: its header, then its rows."""
    new("--words", "words.csv", "--models", 1)
    rows = read_csv("study/sheets/model-1.csv")
    return [["id", "word", "definition", "label", "sense", "errors"]] + [
        [row["id"], row["word"], row["definition"], *VERDICTS[row["definition"]]] for row in rows
    ]


@pytest.fixture
def table(tmp_path):
    """Labels from rows whose cells are divided by bars."""

    def read(*rows, header="system|word|definition|judge|label|errors|sense|senses_total"):
        path = tmp_path / "labels.tsv"
        path.write_text("\n".join([header, *rows]).replace("|", "\t"))
        return read_labels([path])

    return read
