"""Jobs on a real Dask scheduler and worker processes, all on 127.0.0.1."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

import polyseme
from polyseme.jobs import Job
from polyseme.store import results

distributed = pytest.importorskip("distributed")
jobs_cluster = pytest.importorskip("polyseme.jobs.cluster")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Run by each worker: it notes what its definer does, and stalls while a word's file exists.
SPY = """
import json, os, pathlib, time
from polyseme.define import nearest

folder = pathlib.Path(os.environ["SPY"])
load, propose = nearest.NearestBackend.load, nearest.NearestDefiner.propose

def note(kind, value):
    with (folder / "notes").open("a") as file:
        file.write(json.dumps([kind, os.getpid(), value]) + "\\n")

def noted_load(*arguments):
    note("load", os.environ["OMP_NUM_THREADS"])
    return load(*arguments)

def noted_propose(self, queries):
    words = [query.word for query in queries]
    note("batch", words)
    while any((folder / word).exists() for word in words):
        time.sleep(0.02)
    return propose(self, queries)

def dask_setup(worker):
    nearest.NearestBackend.load, nearest.NearestDefiner.propose = noted_load, noted_propose
"""


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, {}
        (folder / "notes").touch()
        found = folder / "scheduler.json"
        # Dask then gives a batch up at the first death, not the fourth, which tests our own retry.
        strict = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
        self.scheduler = self._dask("scheduler", "--port=0", "--scheduler-file", found, **strict)
        until(lambda: found.exists() and found.read_text().rstrip().endswith("}"))
        self.address = json.loads(found.read_text())["address"]

    def _dask(self, *arguments, **variables):
        line = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(line, env=os.environ | variables, stdout=log, stderr=log)
        self.processes[process.pid] = process
        return process

    def worker(self, threads=1, preload=SPY, **variables):
        script = self.folder / f"preload{len(self.processes)}.py"
        script.write_text(preload)
        options = ["--no-nanny", "--nthreads", threads, "--memory-limit=0", "--preload", script]
        options += ["--local-directory", self.folder]
        variables |= {"SPY": str(self.folder), "OMP_NUM_THREADS": "1"}
        return self._dask("worker", self.address, *options, **variables)

    def notes(self, wanted):
        lines = (self.folder / "notes").read_text().split("\n")[:-1]
        return [(pid, value) for kind, pid, value in map(json.loads, lines) if kind == wanted]

    def holders(self, word):
        return [pid for pid, words in self.notes("batch") if word in words]

    def hold(self, word):
        (self.folder / word).touch()

    def release(self, word):
        (self.folder / word).unlink()


@pytest.fixture
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    for process in cluster.processes.values():
        process.kill()
        process.wait()


@pytest.fixture
def line(arguments, cluster, tmp_path):
    return [*arguments, "--scheduler", cluster.address, "--output", tmp_path / "out.csv"]


@pytest.fixture
def is_whole(command, arguments, tmp_path):
    command(*arguments, "--output", tmp_path / "local.csv")
    return lambda: (tmp_path / "out.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_late_workers_share_the_words_and_keep_their_order(cluster, spawn, line, is_whole):
    cluster.hold("owl")  # the first word, which so comes back last
    client = spawn(*line)
    assert client.stderr.readline().startswith("Waiting for a worker")
    first = cluster.worker()
    until(lambda: cluster.holders("owl"))
    second = cluster.worker(threads=3)
    assert until(lambda: cluster.holders("cello")) == [second.pid]
    cluster.release("owl")
    assert (client.communicate()[1].count("no vector"), client.returncode) == (2, 1)
    assert is_whole()
    assert cluster.notes("load") == [(first.pid, "1"), (second.pid, "3")]
    batches = [words for _, words in cluster.notes("batch")]
    assert (sum(map(len, batches)), ["cello"] in batches) == (48, True)


def test_the_only_worker_is_killed_again_and_again(cluster, spawn, line, is_whole):
    cluster.hold("soup")
    client = spawn(*line)
    for _ in range(2):
        worker = cluster.worker()
        until(lambda: worker.pid in cluster.holders("soup"))  # noqa: B023
        worker.kill()
        worker.wait()
    cluster.release("soup")
    cluster.worker()
    assert "sending those again" in client.communicate()[1]
    assert (client.returncode, is_whole()) == (1, True)


def test_a_killed_client_goes_on(cluster, command, spawn, line, is_whole, tmp_path):
    cluster.hold("soup")
    cluster.worker()
    client, done = spawn(*line), tmp_path / "out.csv.partial/done.jsonl"
    until(lambda: cluster.holders("soup") and done.read_text().count("\n") >= 13)
    client.kill()
    client.wait()
    cluster.release("soup")
    again = command(*line)
    assert (again.status, "Going on after" in again.err, "guitra" in again.err) == (1, True, True)
    assert (is_whole(), len(cluster.holders("owl"))) == (True, 1)


def test_a_lost_scheduler_is_an_error_that_keeps_the_work(cluster, spawn, line, tmp_path):
    cluster.hold("soup")
    cluster.worker()
    client = spawn(*line, setup="import polyseme.jobs.cluster as c; c.CONNECT_SECONDS = 2")
    done = tmp_path / "out.csv.partial/done.jsonl"
    until(lambda: cluster.holders("soup") and done.read_text())
    cluster.scheduler.kill()
    err = client.communicate()[1]
    assert (client.returncode, "was lost" in err, "Traceback" in err) == (2, True, False), err
    assert "the animal called owl" in done.read_text()


def test_a_word_that_kills_every_worker_ends_the_job(cluster, spawn, line):
    cluster.hold("owl")
    worker = cluster.worker()
    client = spawn(*line, setup="import polyseme.jobs.cluster as c; c.MOST_SENDINGS = 1")
    until(lambda: cluster.holders("owl"))
    worker.kill()
    assert "every worker dies on the words from" in client.communicate()[1]


def test_only_the_client_has_a_cache_and_only_workers_a_definer(cluster, quick_folder, tmp_path):
    worker = cluster.worker(POLYSEME_RESULTS=str(tmp_path))
    model = polyseme.load(quick_folder)
    first = list(Job(model, ["owl", "fox"], scheduler=cluster.address).entries())
    assert [entry.definitions[0].text for entry in first][1] == "the animal called fox"
    worker.kill()
    assert list(Job(model, ["owl", "fox"], scheduler=cluster.address).entries()) == first
    assert "definer" not in vars(model)
    assert (results.results_file().exists(), list(tmp_path.iterdir())) == (True, [])


def test_workers_draft_documents_through_a_chat_server(cluster, chat_server, tmp_path):
    (tmp_path / "pumps.md").write_text("A flange is a flat rim by which one pipe joins another.")
    polyseme.build(corpus=tmp_path / "pumps.md", field="plumbing").save(tmp_path / "model")
    model = polyseme.load(tmp_path / "model", cache=False, llm=chat_server.url)
    cluster.worker()
    (entry,) = Job(model, ["flange"], scheduler=cluster.address).entries()
    assert "definer" not in vars(model.pipeline)
    assert chat_server.requests
    assert "flat rim" in entry.definitions[0].text
    assert entry == model.define("flange")


def test_a_worker_needs_the_same_model(cluster, command, line, quick_folder, is_whole, tmp_path):
    copy = tmp_path / "copy"
    cluster.worker(POLYSEME_WORKER_MODEL=str(copy))
    assert f"there is no model {copy}" in command(*line).err
    shutil.copytree(quick_folder, copy)
    (copy / "definer/definitions.json").write_text('{"owl": {"a bird": "noun"}}')
    other = command(*line)
    assert (other.status, f"{copy} is another model" in other.err) == (2, True)
    assert "on the worker tcp://127.0.0.1" in other.err
    shutil.copytree(quick_folder, copy, dirs_exist_ok=True)
    assert (command(*line).status, is_whole()) == (1, True)


def test_a_worker_needs_the_same_language_model(cluster, command, toy_folder, tmp_path):
    (tmp_path / "SmolLM2-360M-Instruct").mkdir()
    (tmp_path / "SmolLM2-360M-Instruct/model.safetensors").write_text("other weights")
    cluster.worker(POLYSEME_MODELS=str(tmp_path))
    result = command("define", "owl", "--model", toy_folder, "--scheduler", cluster.address)
    assert (result.status, "the language model may be another" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("preload", "cause"),
    [
        ("import polyseme.store.hashes as i; i.RESULTS = {}", "polyseme is another version"),
        ("import sys; sys.modules['polyseme'] = None", "a worker lacks polyseme"),
    ],
)
def test_a_worker_needs_the_same_polyseme(cluster, command, line, tmp_path, preload, cause):
    cluster.worker(preload=preload)
    result = command(*line)
    assert (result.status, cause in result.err) == (2, True)
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize(
    "address", ["tcp://127.0.0.1:{}", "http://127.0.0.1:{}", "127.0.0.1:x", ""]
)
def test_an_unreachable_scheduler(command, arguments, monkeypatch, address):
    monkeypatch.setattr(jobs_cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = command(*arguments, "--scheduler", address.format(deaf.getsockname()[1]))
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "dask scheduler" in result.err
