import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest

import polyseme
from polyseme.cli import main
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.entries import Gloss
from polyseme.training import train_model

TOPICS = {
    "animal": "owl fox squirrel mole badger rabbit otter weasel hedgehog raccoon beaver ferret",
    "sport": "ball glove pitcher inning umpire wicket racket helmet stadium referee goal league",
    "food": "bread butter cheese honey soup pastry sauce salad noodle biscuit gravy yogurt",
    "music": "guitar drum piano violin chorus melody rhythm trumpet concert flute banjo cello",
}
MIXED = {"bat": ("animal", "sport"), "bats": ("animal", "sport"), "jam": ("food", "music")}


@pytest.fixture(scope="session", autouse=True)
def _results_apart_from_the_users(tmp_path_factory):
    """For wider fixtures. Converted models stay in the user's cache: they take long to make."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLYSEME_RESULTS", str(tmp_path_factory.mktemp("results")))
        yield


@pytest.fixture(autouse=True)
def _empty_results(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("POLYSEME_RESULTS", str(tmp_path_factory.mktemp("results")))


@pytest.fixture(scope="session")
def topics():
    return {topic: words.split() for topic, words in TOPICS.items()}


@pytest.fixture(scope="session")
def toy_vectors(topics):
    """Words on four topics, and three that mix two of them."""
    random = np.random.default_rng(0)
    axes = dict(zip(topics, np.eye(24), strict=False))
    rows = {word: axes[topic] for topic, words in topics.items() for word in words}
    rows |= {word: 1.2 * axes[one] + axes[other] for word, (one, other) in MIXED.items()}
    vectors = np.stack(list(rows.values())) + 0.04 * random.standard_normal((len(rows), 24))
    return SimpleNamespace(index_to_key=list(rows), vectors=(3 * vectors).astype(np.float32))


@pytest.fixture(scope="session")
def toy_model(toy_vectors):
    """A model whose atoms are the four topics."""
    return polyseme.build(toy_vectors, atoms_from=np.eye(24)[:4], sparsity=4)


@pytest.fixture
def toy_folder(toy_model, tmp_path):
    toy_model.save(tmp_path / "toy")
    return tmp_path / "toy"


@pytest.fixture(scope="session")
def quick_folder(toy_model, topics, tmp_path_factory):
    """The toy model with a definer that needs no network: `owl` is "the animal called owl"."""
    glosses = [Gloss(w, f"the {t} called {w}", "noun") for t, ws in topics.items() for w in ws]
    folder = tmp_path_factory.mktemp("quick") / "model"
    train_model(toy_model, folder, TrainSettings(definer="ne"), Splits(glosses, []))
    return folder


@pytest.fixture
def toy_file(toy_vectors, tmp_path):
    rows = zip(toy_vectors.index_to_key, toy_vectors.vectors, strict=True)
    path = tmp_path / "vectors.txt"
    path.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows))
    return path


@pytest.fixture
def command(capsys):
    """Runs polyseme with some arguments, and gives its status and both its outputs."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:  # which is how cyclopts answers Ctrl-C
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture(scope="session", autouse=True)
def _no_large_model():
    """A test that reaches the large model fails, and does not download 6 GB."""

    def chat_model(backend):
        return backend.server or pytest.fail("pass fast=True, or use the chat_server fixture")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("polyseme.define.passages.PassageBackend.chat_model", chat_model)
        patch.setattr("polyseme.define.best.load_large", lambda: pytest.fail("script the model"))
        yield


@pytest.fixture
def chat_server(monkeypatch):
    """An OpenAI-compatible server on loopback. Set its `answer` or its `fault`.

    `answer(term, passages)` is the definition. `fault(number, body)` may give a status and a text.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send(200, {"data": [{"id": name} for name in served.models]})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            served.requests.append(body | {"path": self.path, "key": self.headers["Authorization"]})
            if fault := served.fault(len(served.requests), body):
                return self.send(*fault)
            *lines, last = body["messages"][-1]["content"].split("\n")
            term, passages = last.removeprefix("Term: "), [line[2:] for line in lines[1:]]
            text = served.answer(term, passages) if lines else served.verdict
            choice = {"message": {"content": text}, "finish_reason": "stop"}
            if served.log_probs and body.get("logprobs"):
                choice["logprobs"] = {"content": [{"logprob": -0.15}] * len(text.split())}
            return self.send(200, {"choices": [choice]})

        def send(self, status, body):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    def first_passage(term, passages):
        return f"{term} (noun): {passages[0].rpartition('] ')[2] if passages else 'Unknown thing.'}"

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    server = Server(("127.0.0.1", 0), Handler)
    served = SimpleNamespace(
        url=f"http://127.0.0.1:{server.server_port}",
        models=["tiny"],
        requests=[],
        answer=first_passage,
        verdict="Yes",
        log_probs=True,
        fault=lambda number, body: None,
    )
    monkeypatch.setattr("polyseme.engine.chat_server.PAUSES", (0.01, 0.01))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield served
    server.shutdown()
    server.server_close()
