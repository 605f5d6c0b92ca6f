"""The hub's real client, against a local server that answers as Hugging Face does."""

from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import huggingface_hub
import pytest

import polyseme
from polyseme.engine.hub import fetch

ANSWERS = {
    "gated": (403, "GatedRepo", "Access is restricted."),
    "private": (401, "RepoNotFound", "Invalid username or password."),
    "moved": (404, "RevisionNotFound", "Invalid rev id: main"),
    "forbidden": (403, "", "This token may not read repositories."),
    "busy": (400, "", "Down for maintenance."),
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if "unplugged" in self.path:
            return
        status, code, message = next(ANSWERS[name] for name in ANSWERS if name in self.path)
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Error-Message", message)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    download = huggingface_hub.snapshot_download
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        local = {"endpoint": f"http://127.0.0.1:{server.server_port}", "token": False}
        monkeypatch.setattr(
            huggingface_hub,
            "snapshot_download",
            lambda name, **options: download(name, cache_dir=tmp_path, **local, **options),
        )
        server.asked = []
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", local["endpoint"])
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("owner/gated", "gated.*accept its terms.*hf auth login"),
        ("owner/private", "not a folder.*no such repository, or it is private.*spelling"),
        ("owner/moved", "Invalid rev id.*revision"),
        ("owner/forbidden", "may not read repositories.*hf auth login"),
        ("owner/busy", "Down for maintenance.*try again later"),
        ("./models/smoll", "no folder ./models/smoll; check the path"),
        ("/no/such/model", "no folder /no/such/model; check the path"),
    ],
)
def test_a_failed_download_gives_its_own_cause_and_remedy(name, message):
    with pytest.raises(polyseme.ModelError, match=message) as raised:
        fetch(name)
    assert "internet" not in str(raised.value)
    assert "\n" not in str(raised.value)


def test_with_no_network_a_pinned_model_is_asked_for_once(hub):
    with pytest.raises(polyseme.ModelError, match="connect to the internet once"):
        fetch("owner/unplugged", "a" * 40)
    assert len(hub.asked) == 1


def test_a_base_that_cannot_be_run_is_refused_before_its_weights_come(
    monkeypatch, tmp_path, command, topics
):
    def download(name, revision, allow_patterns):
        assert not any("safetensors" in pattern for pattern in allow_patterns)
        (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
        (tmp_path / "tokenizer.json").write_text("{}")
        return tmp_path

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    rows = (f"{word},a kind of {topic}\n" for topic, words in topics.items() for word in words)
    (tmp_path / "words.csv").write_text("word,definition\n" + "".join(rows))
    options = "--lm.base", "owner/other", "--dictionary", tmp_path / "words.csv"
    assert "plain Llama" in command("train", *options, "--out", tmp_path / "out").err


def test_offline_mode_is_named(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(polyseme.ModelError, match=r"HF_HUB_OFFLINE is set.*POLYSEME_MODELS"):
        fetch("owner/busy")
