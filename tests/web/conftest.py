import os
import re
import shutil
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

import polyseme
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.entries import Candidate, Gloss
from polyseme.evaluate.study.labels import Output
from polyseme.evaluate.study.sheets import SheetSettings, write_study
from polyseme.training import train_model
from polyseme.web import server
from polyseme.web.app import create_app
from polyseme.web.guard import Access
from polyseme.web.workbench import Workbench

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
ODD_WORDS = [
    "and/or",
    "what?",
    "100%",
    "%2F",
    "a#b",
    "..",
    "<script>alert(1)</script>",
    "ice_cream",
]


@pytest.fixture(scope="session")
def odd_words():
    return ODD_WORDS


@pytest.fixture(scope="session")
def ne_folder(toy_vectors, tmp_path_factory):
    """A toy model that also knows some odd words, and gives each word three definitions."""
    noise = np.random.default_rng(1).normal(0, 0.1, (len(ODD_WORDS), 24))
    vectors = SimpleNamespace(
        index_to_key=toy_vectors.index_to_key + ODD_WORDS,
        vectors=np.vstack([toy_vectors.vectors, toy_vectors.vectors[: len(noise)] + noise]),
    )
    model = polyseme.build(vectors, atoms_from=np.eye(24)[:4], sparsity=4)
    glosses = [
        Gloss(word, f"{order} sense of {word}", "noun")
        for word in model.space.words
        for order in ("first", "second", "third")
    ]
    folder = tmp_path_factory.mktemp("web") / "model"
    train_model(model, folder, TrainSettings(definer="ne"), Splits(glosses, []))
    return folder


@pytest.fixture
def study(tmp_path):
    key = [
        Output("system-one", "bat", "(noun) a flier", id="b"),
        Output("system-one", "bat", "(noun) a small flier", id="c"),
        Output("system-two", "bat", "(noun) <b>a hat</b>", id="d"),
    ]
    references = {"bat": [Gloss("bat", "a club", "noun"), Gloss("bat", "hit", "verb")]}
    write_study(tmp_path / "study", key, SheetSettings(), references)
    return tmp_path / "study"


class Scripted:
    """A definer that records its batches, and can be held up or made to fail."""

    def __init__(self):
        self.batches, self.error = [], None
        self.free = threading.Event()
        self.free.set()

    def propose(self, queries):
        self.batches.append([query.word for query in queries])
        assert self.free.wait(60)
        if self.error:
            raise self.error
        return [
            [Candidate(f"like {s.neighbors[0]}", "noun", s, 0) for s in query.senses]
            for query in queries
        ]


@pytest.fixture
def scripted(ne_folder):
    model = polyseme.load(ne_folder, cache=False)
    model.definer = Scripted()
    yield model
    model.definer.free.set()


@pytest.fixture
def open_bench(ne_folder, tmp_path):
    benches = []

    def start(model=None, study=None):
        model = model or polyseme.load(ne_folder, cache=False)
        benches.append(Workbench(model, tmp_path / "review.sqlite", study))
        return benches[-1]

    yield start
    for bench in benches:
        bench.batcher.close()


@pytest.fixture
def connect(open_bench):
    """Gives a client that calls an application in this process."""

    def start(model=None, study=None, access=None):
        return TestClient(create_app(open_bench(model, study), access), "http://localhost:8000")

    return start


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never came true"
            time.sleep(0.01)
        return result

    return wait


@pytest.fixture
def launch(ne_folder, tmp_path):
    """Starts `polyseme serve` as a process of its own, on loopback. A `bare` one has no model."""
    processes = []

    def start(*arguments, port=0, store=tmp_path / "review.sqlite", bare=False, **variables):
        # A shell's background job ignores SIGINT, and its children would too.
        code = (
            "import signal, sys; from polyseme.cli import main; "
            "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
        )
        options = ["--port", port, *([] if bare else ["--model", ne_folder, "--store", store])]
        process = subprocess.Popen(
            [sys.executable, "-c", code, "serve", "--no-cache", *map(str, [*options, *arguments])],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | variables,
            cwd=tmp_path,
        )
        processes.append(process)
        said = ""
        for line in process.stderr:
            said += line
            if found := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                return SimpleNamespace(process=process, url=found[0], port=int(found[1]), said=said)
        pytest.fail(said)

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def serve(open_bench):
    """Starts a server in this process, on loopback, which is quicker than `launch`."""
    started = []

    def stop(running, thread, listener):
        running.should_exit = True
        thread.join()
        listener.close()

    def start(model=None, study=None, token=None, port=0):
        if port:
            stop(*started.pop())
        bench, listener = open_bench(model, study), server.listen("127.0.0.1", port)
        running = server.Server(bench, Access(token=token))
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        started.append((running, thread, listener))
        url, port = server.url_of(listener).rstrip("/"), listener.getsockname()[1]
        return SimpleNamespace(url=url, port=port, bench=bench, store=bench.store)

    yield start
    for each in started:
        stop(*each)


expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        reason = "the browser tests need chromium on PATH; on Debian: apt-get install chromium"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=FLAGS,
            ignore_default_args=["--disable-back-forward-cache"],  # which people's browsers have
        )


@pytest.fixture
def page(browser):
    """A tab. Any script's error, alert or breach of the content policy fails the test."""
    faults = []

    def dismiss(dialog):
        if dialog.type != "confirm":
            faults.append(dialog.message)
        dialog.dismiss()

    with browser.new_context() as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", dismiss)
        context.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        yield context.new_page()
    assert faults == []
