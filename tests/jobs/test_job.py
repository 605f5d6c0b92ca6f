import io
import json
import os
import shutil
import signal
import sys
import zipfile
from pathlib import Path
from typing import get_args

import pytest

import polyseme
from polyseme.atoms.space import Space
from polyseme.define.backend import Backend
from polyseme.define.lm import LanguageModelBackend
from polyseme.define.nearest import NearestDefiner
from polyseme.define.passages import PassageBackend
from polyseme.export import Format
from polyseme.jobs import Job, journal
from polyseme.pipeline import Pipeline
from polyseme.senses import queries
from polyseme.store import hashes

UNKNOWN = (
    "polyseme: no vector for 'guitra'; did you mean guitar?\npolyseme: no vector for 'zzzzzz'\n"
)
AT_THIRD_BATCH = """
import os, signal
from polyseme.define.nearest import NearestDefiner
signal.signal(signal.SIGINT, signal.default_int_handler)
propose, calls = NearestDefiner.propose, []
def interrupted(self, queries):
    calls.append(queries)
    if len(calls) == 3:
        {}
    return propose(self, queries)
NearestDefiner.propose = interrupted
"""
SMALL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))"


@pytest.fixture
def asked(monkeypatch):
    """The words that reach the definer. It is interrupted at the word `asked.stop`."""

    class Asked(list):
        stop = None

    words, propose = Asked(), NearestDefiner.propose

    def spy(self, batch):
        if words.stop in [query.word for query in batch]:
            words.stop = None
            raise KeyboardInterrupt
        words.extend(query.word for query in batch)
        return propose(self, batch)

    monkeypatch.setattr(NearestDefiner, "propose", spy)
    monkeypatch.setattr(Backend, "batch_size", 4)
    return words


@pytest.fixture
def stopped(command, arguments, asked, tmp_path):
    """The command of a job that was stopped after 13 of its 50 words."""
    asked.stop = "ball"
    line = [*arguments, "--output", tmp_path / "out.jsonl"]
    assert command(*line).status == 130
    return line


def content(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as book:  # which notes the time at which it was saved
        return {name: book.read(name) for name in book.namelist() if name != "docProps/core.xml"}


def headwords(text):
    return [json.loads(line)["word"] for line in text.splitlines()]


@pytest.mark.parametrize("format", get_args(Format))
def test_a_stopped_job_ends_as_a_whole_one(command, arguments, asked, tmp_path, format):
    line = [*arguments, "--format", format, "--output"]
    assert command(*line, tmp_path / "whole").err == UNKNOWN
    once, asked[:], asked.stop = list(asked), [], "ball"
    first = command(*line, tmp_path / "out")
    assert (first.status, (tmp_path / "out").exists()) == (130, False)
    assert "Stopped after 13 of 50 words" in first.err
    second = command(*line, tmp_path / "out")
    assert (second.status, second.err) == (1, "Going on after 13 of 50 words\n" + UNKNOWN)
    assert asked == once
    assert content(tmp_path / "out") == content(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "whole", "words.txt"]


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_signal_costs_one_batch(command, spawn, arguments, tmp_path, name):
    line = [*arguments, "--output", tmp_path / "out.jsonl"]
    first = spawn(*line, setup=AT_THIRD_BATCH.format(f"os.kill(os.getpid(), signal.{name})"))
    assert "Traceback" not in first.communicate()[1]
    assert first.returncode == (130 if name == "SIGINT" else -getattr(signal, name))
    second = command(*line)
    assert (second.status, second.err) == (1, "Going on after 9 of 50 words\n" + UNKNOWN)
    assert (tmp_path / "out.jsonl").read_text() == command(*arguments, "--format=jsonl").out


@pytest.mark.parametrize(("format", "room"), [("jsonl", 3000), ("lmf", 14_000), ("xlsx", 14_000)])
def test_a_full_disk_loses_nothing(command, spawn, arguments, tmp_path, format, room):
    line = [*arguments, "--format", format, "--output"]
    first = spawn(*line, tmp_path / "out", setup=SMALL_DISK.format(room))
    message = first.communicate()[1]
    assert message.count("\n") == 1, message
    assert (first.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "the same command goes on" in message
    assert "Going on after" in command(*line, tmp_path / "out").err
    command(*line, tmp_path / "whole")
    assert content(tmp_path / "out") == content(tmp_path / "whole")


@pytest.mark.parametrize(("cut", "junk"), [(1, b""), (30, b""), (30, b"\0" * 99 + b"\n{}\n")])
def test_a_torn_line_is_done_again(command, arguments, stopped, tmp_path, cut, junk):
    lines = tmp_path / "out.jsonl.partial/done.jsonl"
    lines.write_bytes(lines.read_bytes()[:-cut] + junk)
    assert "Going on after 12 of 50" in command(*stopped).err
    assert (tmp_path / "out.jsonl").read_text() == command(*arguments, "--format=jsonl").out


def test_a_kill_just_after_the_rename(command, stopped, monkeypatch):
    def killed(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(journal.Journal, "discard", killed)
        command(*stopped)
    assert command(*stopped).err == "Going on after 50 of 50 words\n" + UNKNOWN


@pytest.mark.parametrize(
    ("more", "named"),
    [
        (["--all"], "another setting of --all"),
        (["--hide-word", "--force"], "another setting of --hide-word"),
        (["--context", "A sentence."], "another --context"),
        (["bat", "--all"], "another word list and another setting of --all"),
    ],
)
def test_other_settings_are_refused_and_the_work_is_kept(command, stopped, more, named):
    refused = command(*stopped, *more)
    assert refused.status == 2
    assert f"was begun with {named} (words done: 13)" in refused.err
    assert "--restart" in refused.err
    assert "Going on after 13" in command(*stopped).err


def test_another_model_or_polyseme_is_refused(command, stopped, tmp_path, monkeypatch):
    stopped[2] = shutil.copytree(stopped[2], tmp_path / "copy")
    with monkeypatch.context() as patch:
        patch.setitem(hashes.RESULTS, "nearest", "later")
        assert "begun with another version of polyseme (" in command(*stopped).err
    (tmp_path / "copy/definer/definitions.json").write_text('{"owl": {"a bird": "noun"}}')
    assert "begun with another model (" in command(*stopped).err
    assert command(*stopped, "--restart").err == UNKNOWN
    assert (tmp_path / "out.jsonl").read_text().count("a bird") == 48


def test_other_retrieval_stops_only_a_job_on_a_corpus(command, stopped, tmp_path, monkeypatch):
    model = polyseme.load(Path(__file__).parents[1] / "fixtures/models/format-1/corpus")
    with monkeypatch.context() as patch:
        interrupt_at(patch, "owl")
        with pytest.raises(KeyboardInterrupt):
            Job(model, ["mole", "owl"]).write(tmp_path / "terms.csv")
    monkeypatch.setitem(hashes.RESULTS, "corpus", "later")
    with pytest.raises(polyseme.InputError, match="another version of polyseme"):
        Job(model, ["mole", "owl"]).write(tmp_path / "terms.csv")
    assert "Going on after 13" in command(*stopped).err


def interrupt_at(monkeypatch, word):
    """Define a word at a time, with no network, and press Ctrl-C on this one."""

    def make(self, batch, keep_all):
        if batch[0].word == word:
            raise KeyboardInterrupt
        return [polyseme.Entry(query.word, ()) for query in batch]

    monkeypatch.setattr(Pipeline, "entries", make)
    for backend in (LanguageModelBackend, PassageBackend):
        monkeypatch.setattr(backend, "batch_size", 1)


@pytest.mark.parametrize("network", ["SmolLM2-360M-Instruct", "all-MiniLM-L6-v2"])
def test_another_local_language_model_is_refused(
    command, toy_folder, tmp_path, monkeypatch, network
):
    interrupt_at(monkeypatch, "fox")
    line = ["define", "owl", "fox", "--model", toy_folder, "--output", tmp_path / "a.csv"]
    for place, weights, message in (
        ("here", "first", "Stopped after 1"),
        ("here", "other", "with another language model ("),
        ("copy", "first", "Going on after 1"),
    ):
        (tmp_path / place / network).mkdir(parents=True, exist_ok=True)
        (tmp_path / place / network / "model.safetensors").write_text(weights)
        monkeypatch.setenv("POLYSEME_MODELS", str(tmp_path / place))
        assert message in command(*line).err


def test_another_corpus_is_another_model(command, tmp_path, monkeypatch):
    interrupt_at(monkeypatch, "dough")
    line = ["define", "levain", "dough", "--model", tmp_path / "m", "--output", tmp_path / "a.csv"]
    for when, message in (("evening", "Stopped after 1"), ("morning", "with another model (")):
        (tmp_path / "a.md").write_text(f"Feed the levain in the {when} before you mix the dough.")
        polyseme.build(corpus=tmp_path / "a.md").save(tmp_path / "m", force=True)
        assert message in command(*line).err


def test_one_process_writes_an_output(command, spawn, arguments, tmp_path):
    line = [*arguments, "--output", tmp_path / "out.jsonl"]
    first = spawn(*line, setup=AT_THIRD_BATCH.format("input('held\\n')"), stdin=-1)
    assert first.stdout.readline() == "held\n"
    (tmp_path / "link.jsonl").symlink_to("out.jsonl")
    for rival in (line, [*line, "--restart"], [*line[:-1], tmp_path / "link.jsonl"]):
        assert "another process is writing" in command(*rival).err
    first.communicate("\n")
    assert len(headwords((tmp_path / "out.jsonl").read_text())) == 48


def test_a_file_is_replaced_only_by_force(command, stopped, tmp_path, monkeypatch):
    out, add = tmp_path / "out.jsonl", journal.Journal.add
    with monkeypatch.context() as patch:  # it appears while the job runs
        patch.setattr(journal.Journal, "add", lambda *given: (add(*given), out.touch(0o600)))
        assert "pass --force" in command(*stopped).err
    assert out.read_text() == ""
    assert "Going on after 50" in command(*stopped, "--force").err
    assert out.stat().st_mode & 0o777 == 0o600
    assert "pass --force" in command(*stopped).err


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("folder", "name a file"),
        ("taken", "is not the work of define"),
        ("words.txt/a", "there is no folder"),
        ("a" * 250, "File name too long"),
    ],
)
def test_an_unwritable_output_is_refused_first(command, arguments, asked, tmp_path, name, cause):
    (tmp_path / "folder").mkdir()
    (tmp_path / "taken.partial").mkdir()
    (tmp_path / "taken.partial/notes.txt").touch()
    result = command(*arguments, "--format=csv", "--force", "--output", tmp_path / name)
    assert (result.status, asked) == (2, [])
    assert cause in result.err


def test_standard_input_resumes_like_a_file(command, stopped, word_list, monkeypatch):
    stopped[4] = "-"
    for data, message in ((b"", "no word to define"), (word_list.read_bytes(), "Going on")):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert message in command(*stopped).err


def test_a_repeated_word_is_defined_once(command, quick_folder):
    words = ["owl", "zzzzzz", "fox", "Owl", "zzzzzz"]
    result = command("define", *words, "--model", quick_folder, "--format=jsonl")
    assert headwords(result.out) == ["owl", "fox"]
    assert (result.err.count("zzzzzz"), "repeats left out: 2" in result.err) == (1, True)


def test_the_whole_vocabulary(command, quick_folder, toy_vectors):
    result = command("define", "--vocabulary", "--model", quick_folder, "--format=jsonl")
    assert (result.status, headwords(result.out)) == (0, toy_vectors.index_to_key)


def test_the_library_runs_the_same_job(quick_folder, asked, tmp_path):
    model = polyseme.load(quick_folder)
    model.define("fox")
    job = Job(model, iter(["owl", "guitra", "fox", "soup"]))
    job.write(tmp_path / "out.jsonl")
    assert headwords((tmp_path / "out.jsonl").read_text()) == ["owl", "fox", "soup"]
    assert [(error.word, error.suggestions) for error in job.missing] == [("guitra", ("guitar",))]
    assert asked == ["fox", "owl", "soup"]


@pytest.mark.parametrize("name", ["define", "senses"])
def test_only_the_first_unknown_words_cost_a_search(command, quick_folder, monkeypatch, name):
    searched, row = [], Space.row
    monkeypatch.setattr(Space, "row", lambda space, word: searched.append(word) or row(space, word))
    result = command(name, *(f"owl{n}" for n in range(300)), "--model", quick_folder)
    assert (result.err.count("no vector"), len(searched)) == (300, queries.SUGGESTED)


@pytest.mark.parametrize("format", ["text", "xlsx"])
def test_a_closed_pipe_is_no_error(spawn, arguments, format):
    reader, writer = os.pipe()
    os.close(reader)
    process = spawn(*arguments, "--format", format, stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 0)
