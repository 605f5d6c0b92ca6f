"""The command, and the process that it starts."""

import signal
import socket
from http.client import HTTPConnection

import pytest

from polyseme.web.guard import MAX_BODY
from polyseme.web.server import store_for


def test_the_default_review_is_beside_its_model(toy_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert store_for(toy_folder, None) == tmp_path / "toy.review.sqlite"
    assert store_for(None, None) == tmp_path / "english.review.sqlite"


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--store", "toy/review.sqlite", "inside a model"),
        ("--store", "nowhere/review.sqlite", "a folder that exists"),
        ("--store", "vectors.txt", "not a database"),
        ("--study", "nowhere", "cannot read nowhere"),
        ("--host", "0.0.0.0", "POLYSEME_TOKEN is needed"),
    ],
)
def test_a_bad_start_gets_one_line(
    command, toy_folder, toy_file, monkeypatch, option, value, message
):
    monkeypatch.chdir(toy_file.parent)
    monkeypatch.delenv("POLYSEME_TOKEN", raising=False)
    result = command("serve", "--model", toy_folder, "--port", 0, option, value)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert message in result.err


def test_a_port_in_use(command, toy_folder):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        result = command("serve", "--model", toy_folder, "--port", port)
    assert result.status == 2
    assert f"port {port} is in use" in result.err


def test_a_real_server_counts_a_chunked_body_and_stops_on_ctrl_c(launch, tmp_path):
    token = "a-token-for-the-tests"
    server = launch(POLYSEME_TOKEN=token)
    assert str(tmp_path / "review.sqlite") in server.said
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {"authorization": f"Bearer {token}", "transfer-encoding": "chunked"}
    connection.request("POST", "/api/review/words", headers=headers)
    connection.send(b"%x\r\n" % (MAX_BODY + 1) + b"bat".ljust(MAX_BODY + 1))  # and it never ends
    assert connection.getresponse().status == 413
    server.process.send_signal(signal.SIGINT)
    said = server.said + server.process.stderr.read()
    assert server.process.wait(60) == 130
    assert "Traceback" not in said
    assert token not in said
    assert not (tmp_path / "review.sqlite").exists()
