import json
import shutil
import subprocess
import sys

import pytest

import polyseme
from polyseme.define.passages import PassageBackend

FLANGE = "A flat rim by which one pipe is bolted to another."


def entries(path):
    return {entry["word"]: entry for entry in map(json.loads, path.read_text().splitlines())}


@pytest.fixture
def glossary(command, documents, chat_server, tmp_path):
    docs = shutil.copytree(documents, tmp_path / "docs")
    (tmp_path / "terms.txt").write_text("flange\ndry run\nheader\n")

    def run(*more, output=tmp_path / "out.jsonl", listed=("--input", tmp_path / "terms.txt")):
        return command(
            "glossary", docs, "--output", output, *listed, "--llm", chat_server.url, *more
        )

    return run


def test_documents_become_a_glossary_in_one_command(glossary, tmp_path):
    ran = glossary("--limit", 3, listed=())
    assert ran.status == 0
    assert list(entries(tmp_path / "out.jsonl")) == polyseme.load(tmp_path / "out.model").terms(3)
    assert "of 3 terms" in ran.err
    assert "pass --force" in glossary().err


def test_a_refusal_gets_one_line_and_the_job_goes_on_later(
    glossary, chat_server, tmp_path, monkeypatch
):
    monkeypatch.setattr(PassageBackend, "batch_size", 1)
    monkeypatch.setenv("POLYSEME_LLM_KEY", "hush-123")
    chat_server.fault = lambda _, body: "Term: header" in str(body) and (403, "no")
    stopped = glossary("--no-cache")
    assert stopped.status == 2
    assert "answered 403" in stopped.err.splitlines()[-1]
    assert not any(b"hush-123" in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())
    chat_server.fault, chat_server.requests = lambda *_: None, []
    monkeypatch.setattr("polyseme.jobs.documents.build", None)  # nothing is built again
    assert glossary("--no-cache").status == 0
    assert all("Term: header" in str(sent) for sent in chat_server.requests)
    assert entries(tmp_path / "out.jsonl")["flange"]["definitions"][0]["text"] == FLANGE


def test_changed_documents_are_read_again_but_never_the_output(glossary, tmp_path):
    output = tmp_path / "docs" / "my [new] glossary.md"
    assert glossary(output=output).status == 0
    assert "built again" not in glossary("--force", output=output).err
    (tmp_path / "docs" / "more.txt").write_text("Each flange has eight bolts around its edge.")
    assert "built again" in glossary("--force", output=output).err
    files = {usage.file for usage in polyseme.load(output.with_suffix(".model")).usages("flange")}
    assert files == {"terms.md", "more.txt"}


def test_a_model_that_the_user_made_is_never_replaced(glossary, manual, tmp_path):
    shutil.copytree(manual, tmp_path / "out.model")
    assert "in the way" in glossary("--force").err


def test_each_model_has_its_default_and_the_flags_override_it(manual, quick_folder):
    def definer(folder, **choice):
        return polyseme.load(folder, **choice).info()["definer"]

    assert (definer(None), definer(manual), definer(quick_folder)) == ("lm", "passages", "ne")
    assert (definer(manual, fast=True), definer(manual, best=True)) == ("lm", "passages")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--fast", "--best"], "only one of"),
        (["--llm-model", "x"], "pass --llm URL too"),
    ],
)
def test_flags_that_cannot_be_followed_are_refused(command, flags, message):
    ran = command("define", "pump", *flags)
    assert (ran.status, message in ran.err) == (2, True)


def test_another_servers_entries_are_not_taken_from_the_cache(manual, chat_server):
    for name in ("one", "one", "two"):
        polyseme.load(manual, llm=chat_server.url, llm_model=name).define("flange")
    asked = [sent["model"] for sent in chat_server.requests]
    assert asked.count("one") == asked.count("two") > 0


def test_a_dictionary_teaches_its_style_without_torch(manual, chat_server, tmp_path):
    (tmp_path / "house.csv").write_text(
        "word,definition\ngasket,a ring that seals a joint\nweir,a low dam across a stream\n"
    )
    script = "import sys, polyseme.cli as c; sys.exit(c.main() or 'torch' in sys.modules)"
    options = "--model", manual, "--dictionary", tmp_path / "house.csv", "--out", tmp_path / "m"
    subprocess.run([sys.executable, "-c", script, "train", *options], check=True)
    (found,) = polyseme.load(tmp_path / "m", llm=chat_server.url).define("flange").definitions
    assert found.text == "a flat rim by which one pipe is bolted to another"
    assert "weir (noun): a low dam across a stream" in str(chat_server.requests[0])
