import pytest

from polyseme.errors import InputError
from polyseme.web.guard import MAX_BODY, Access
from polyseme.web.server import access_for

TOKEN = "a-token-for-the-tests"


def listed(client, **headers):
    return client.get("/api/review", headers=headers).json()["progress"]["words"]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost", 200),
        ("LOCALHOST:9000", 200),
        ("127.0.0.1:8000", 200),
        ("[::1]:8000", 200),
        ("bench.test:8000", 200),
        ("other.test", 400),
        ("localhost.other.test:8000", 400),
        ("localhost@other.test", 400),
        ("[", 400),
        ("", 400),
    ],
)
def test_only_the_servers_own_names_are_answered(connect, host, status):
    client = connect(access=Access(["bench.test"]))
    for address in ("/", "/api/info", "/static/site.css"):
        answer = client.get(address, headers={"host": host})
        assert answer.status_code == status
        assert "default-src 'none'" in answer.headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.test"},
        {"origin": "http://localhost:8001"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"},
    ],
)
def test_another_site_cannot_write(client, headers):
    assert client.post("/api/review/words", content="bat", headers=headers).status_code == 403
    assert listed(client) == 0
    own = {"origin": "http://localhost:8000", "sec-fetch-site": "same-origin"}
    assert client.post("/api/review/words", content="bat", headers=own).status_code == 200
    assert client.delete("/api/review/words", headers=headers).status_code == 403
    assert listed(client) == 1


def test_another_site_may_link_to_a_page_but_not_embed_it(client):
    def status(address, use):
        headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": use}
        return client.get(address, headers=headers).status_code

    assert status("/word/bat", "document") == 200
    assert (status("/word/bat", "image"), status("/api/review/export", "document")) == (403, 403)


def test_requests_past_the_stated_size_are_refused(client):
    assert client.post("/api/review/words", content=b"bat".ljust(MAX_BODY + 1)).status_code == 413
    assert client.get("/word/" + "a" * 20_000).status_code == 414
    assert listed(client) == 0
    assert client.post("/api/review/words", content=b"bat".ljust(MAX_BODY)).json()["words"] == 1


def test_a_token_is_demanded_everywhere(connect):
    client = connect(access=Access(token=TOKEN))
    for address in ("/", "/word/bat", "/api/openapi.json", f"/api/info?token={TOKEN}", "/nothing"):
        assert client.get(address).status_code == 401
    assert client.get("/static/%2e%2e/api/info").status_code == 404
    for wrong in ("Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é".encode()):
        assert client.get("/api/info", headers={"authorization": wrong}).status_code == 401
    assert listed(client, authorization=f"Bearer {TOKEN}") == 0


def test_signing_in_leaves_the_token_nowhere(connect):
    client = connect(access=Access(token=TOKEN))
    assert "That is not the token" in client.post("/sign-in", data={"token": "wrong"}).text
    assert client.post("/sign-in", data={"token": "x" * 5000}).status_code == 413
    assert client.get("/").status_code == 401
    answer = client.post("/sign-in", data={"token": TOKEN}, follow_redirects=False)
    assert TOKEN not in str(answer.headers)
    assert "HttpOnly" in answer.headers["set-cookie"]
    assert "SameSite=strict" in answer.headers["set-cookie"]
    assert listed(client) == 0


@pytest.mark.parametrize(
    ("host", "names", "token"),
    [
        ("0.0.0.0", [], None),
        ("::", [], None),
        ("", [], None),
        ("bench.test", [], None),
        ("127.0.0.1", ["bench.test"], None),
        ("0.0.0.0", [], "short"),
    ],
)
def test_serving_other_machines_needs_a_strong_token(host, names, token):
    with pytest.raises(InputError, match="POLYSEME_TOKEN"):
        access_for(host, names, token)
    assert access_for(host, names, TOKEN).token == TOKEN
