import socket
import threading

import httpx2
import pytest

import polyseme
from polyseme.engine.chat import Chat, Reply
from polyseme.engine.chat_server import AT_ONCE, KEY, ChatServer

CHAT = Chat("Define.", ("Manual: Pumps\n- It moves water.\nTerm: pump",))
TEXT = "pump (noun): It moves water."
CHECK = CHAT.then(TEXT, "Yes or No?")


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_any_form_of_the_address_serves(chat_server, path):
    (reply,) = ChatServer(chat_server.url + path).reply([CHAT], 20)
    assert reply == Reply(TEXT, pytest.approx(-0.15))
    (sent,) = chat_server.requests
    assert (sent["path"], sent["model"], sent["key"]) == ("/v1/chat/completions", "tiny", None)


@pytest.mark.parametrize(
    "url", ["localhost:8080", "", "ftp://localhost", "http://u:hush@localhost"]
)
def test_a_wrong_address_is_refused_and_not_repeated(url):
    with pytest.raises(polyseme.InputError, match="--llm takes") as error:
        ChatServer(url)
    assert "hush" not in str(error.value)


def test_one_of_several_models_must_be_named(chat_server):
    chat_server.models = ["one", "two"]
    with pytest.raises(polyseme.ModelError, match="--llm-model: one, two"):
        ChatServer(chat_server.url).reply([CHAT], 20)
    ChatServer(chat_server.url, "two").reply([CHAT], 20)
    assert chat_server.requests[0]["model"] == "two"


@pytest.mark.parametrize(
    "refused", ["logprobs", "chat_template_kwargs", "temperature", "max_tokens"]
)
def test_a_refused_option_is_dropped_for_good(chat_server, refused):
    chat_server.fault = lambda _, body: refused in body and (400, "unknown option")
    server = ChatServer(chat_server.url)
    assert server.reply([CHAT], 20)[0].text == TEXT
    chat_server.requests.clear()
    assert server.agree([CHECK])[0] > 0.5
    assert len(chat_server.requests) == 1


def test_a_server_without_probabilities_still_says_yes_or_no(chat_server):
    chat_server.log_probs, server = False, ChatServer(chat_server.url)
    assert server.reply([CHAT], 20) == [Reply(TEXT, None)]
    chat_server.verdict = "**No.**"
    assert server.agree([CHECK])[0] < 0.5


def test_a_model_that_thinks_gets_room_and_its_thoughts_are_dropped(chat_server):
    thinking = {"choices": [{"message": {"content": "<think>Hmm"}, "finish_reason": "length"}]}
    chat_server.fault = lambda _, body: body["max_tokens"] == 20 and (200, thinking)
    chat_server.answer = lambda *_: "<think>Hmm.\nWell.</think>\nA machine. More words."
    assert ChatServer(chat_server.url).reply([CHAT], 20) == [Reply("A machine.", None)]


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_busy_server_is_tried_again_but_not_forever(chat_server, status):
    chat_server.fault = lambda number, _: number != 3 and (status, "busy")
    server = ChatServer(chat_server.url)
    assert server.reply([CHAT], 20)[0].text == TEXT
    with pytest.raises(polyseme.ModelError, match=f"answered {status}.*busy"):
        server.reply([CHAT], 20)
    assert len(chat_server.requests) == 6


def test_requests_go_side_by_side(chat_server):
    together = threading.Barrier(AT_ONCE, timeout=30)
    chat_server.fault = lambda *_: together.wait() and None
    assert len(ChatServer(chat_server.url).reply([CHAT] * AT_ONCE, 20)) == AT_ONCE


def test_the_key_is_sent_and_never_shown(chat_server, monkeypatch):
    monkeypatch.setenv(KEY, "hush-123")
    chat_server.fault = lambda *_: (401, "bad key hush-123")
    with pytest.raises(polyseme.ModelError, match=KEY) as error:
        ChatServer(chat_server.url).reply([CHAT], 20)
    assert chat_server.requests[0]["key"] == "Bearer hush-123"
    assert "hush" not in str(error.value)


def test_text_for_this_machine_passes_no_proxy(chat_server, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}"
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", nowhere)
        assert ChatServer(chat_server.url).reply([CHAT], 20)[0].text == TEXT
        with pytest.raises(polyseme.ModelError, match=r"cannot reach.*start the server"):
            ChatServer(nowhere).reply([CHAT], 20)


def test_a_server_that_is_too_slow_is_not_called_unreachable(monkeypatch):
    monkeypatch.setattr("polyseme.engine.chat_server._TIMEOUT", httpx2.Timeout(0.05, connect=10))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server = ChatServer(f"http://127.0.0.1:{silent.getsockname()[1]}", "tiny")
        with pytest.raises(polyseme.ModelError, match="gave no answer"):
            server.reply([CHAT], 20)


def test_another_kind_of_server_is_named(chat_server):
    chat_server.fault = lambda *_: (200, "<html>")
    with pytest.raises(polyseme.ModelError, match="OpenAI-compatible"):
        ChatServer(chat_server.url).reply([CHAT], 20)
