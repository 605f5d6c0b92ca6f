"""Dropping documents into a glossary, through the API."""

import mimetypes
import shutil
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from polyseme.define.choice import DefinerChoice
from polyseme.errors import InputError
from polyseme.web.app import create_app
from polyseme.web.glossary import upload
from polyseme.web.glossary.project import Project
from polyseme.web.guard import MAX_BODY, Access

API = "/api/glossary"
KEEL = b"A keel is a beam that runs along the bottom of a hull."


@pytest.fixture
def start(open_bench, tmp_path):
    projects = []

    def run(choice=None, access=None):
        bench = open_bench()
        projects.append(Project(tmp_path / "glossary", bench, choice or DefinerChoice(fast=True)))
        return TestClient(create_app(bench, access, projects[-1]), "http://localhost:8000")

    yield run
    for project in projects:
        project.close().batcher.close()


@pytest.fixture
def unbuilt(start, monkeypatch):
    """A client of a glossary whose builds never begin."""
    monkeypatch.setattr("polyseme.web.glossary.project.Build", lambda *_: None)
    return start()


def offer(client, files):
    listed = [
        {"name": name, "size": len(data), "rules": data.decode() if ".git" in name else None}
        for name, data in files.items()
    ]
    return client.post(f"{API}/uploads", json={"files": listed})


def drop(client, files):
    begun, contents = offer(client, files).json(), list(files.values())
    for number in begun["wanted"]:
        sent = client.put(f"{API}/uploads/{begun['id']}/{number}", content=contents[number])
        assert sent.status_code == 200, sent.text
    return client.post(f"{API}/uploads/{begun['id']}").json()


def stored(tmp_path):
    folder = tmp_path / "glossary/documents"
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def left_out(status):
    return {group["cause"]: group["names"] for group in status["left_out"]}


def test_what_a_build_would_leave_out_is_never_asked_for(unbuilt, tmp_path):
    (tmp_path / ".gitignore").write_text("*.md\n")
    rules = {"d/.gitignore": b"private/\n", "d/.git/info/exclude": b"mine.md\n"}
    names = "a.md s.css private/b.md mine.md node_modules/x/c.md env/pyvenv.cfg env/e.md .env p.png"
    status = drop(unbuilt, rules | {f"d/{name}": KEEL for name in names.split()})
    assert stored(tmp_path) == ["d/a.md", "d/s.css"]
    assert status["documents"] == {"d/": 2}
    assert left_out(status) == {
        "ignored by git": ["d/mine.md", "d/private/"],
        "of installed packages": ["d/env/", "d/node_modules/"],
        "named with a dot": ["d/.env"],
        "of unknown type": ["d/p.png"],
    }
    assert "--keep" not in unbuilt.get("/glossary").text


def test_a_file_goes_once_git_ignores_it_or_it_is_removed(unbuilt, tmp_path):
    drop(unbuilt, {"d/a.md": KEEL, "d/b.md": KEEL, "c.md": KEEL})
    drop(unbuilt, {"d/.gitignore": b"b.md", "d/a.md": b"Changed.", "d/b.md": KEEL})
    assert stored(tmp_path) == ["c.md", "d/a.md"]
    assert (tmp_path / "glossary/documents/d/a.md").read_text() == "Changed."
    for name in ("../", "..", "d/a.md", ""):
        assert unbuilt.request("DELETE", f"{API}/documents", json={"name": name}).status_code == 404
    status = unbuilt.request("DELETE", f"{API}/documents", json={"name": "d/"}).json()
    assert (stored(tmp_path), status["left_out"]) == (["c.md"], [])


@pytest.mark.parametrize(
    "name",
    ["../a.md", "d/../../../../a.md", "{tmp}/a.md", "d//a.md", "./a.md", "", "a\0", "a" * 300],
)
def test_a_name_is_never_a_way_out(unbuilt, tmp_path, name):
    refused = offer(unbuilt, {name.format(tmp=tmp_path): KEEL})
    assert refused.status_code == 400
    assert "rename it" in refused.json()["error"]
    assert not list(tmp_path.rglob("a.md"))


def test_a_link_in_the_folder_is_not_written_through(unbuilt, tmp_path):
    drop(unbuilt, {"a.md": KEEL})
    (outside := tmp_path / "outside").mkdir()
    (tmp_path / "glossary/documents/d").symlink_to(outside)
    assert "error" in drop(unbuilt, {"d/b.md": KEEL})
    assert not list(outside.iterdir())


def test_limits_are_met_before_anything_is_sent(unbuilt, monkeypatch):
    def begin(*sizes):
        files = [{"name": f"{n}.pdf", "size": size} for n, size in enumerate(sizes)]
        return unbuilt.post(f"{API}/uploads", json={"files": files}).json()

    assert begin(upload.MAX_FILE + 1, 5)["wanted"] == [1]
    assert "2 GB" in begin(*[upload.MAX_FILE] * 11)["error"]
    assert "30,000 files" in begin(*[1] * (upload.MAX_LISTED + 1))["error"]
    drop(unbuilt, {"a.md": KEEL})
    assert "a file and a folder" in offer(unbuilt, {"a.md/b.md": KEEL}).json()["error"]
    monkeypatch.setattr(upload, "MAX_DOCUMENTS", 2)
    assert "would make 3" in begin(1, 1)["error"]


def test_an_upload_joins_the_documents_whole_or_not_at_all(unbuilt, tmp_path):
    large = b"x" * (MAX_BODY + 1)
    address = f"{API}/uploads/" + offer(unbuilt, {"a.txt": large, "b.md": KEEL}).json()["id"]
    assert unbuilt.put(f"{address}/0", content=large).status_code == 200
    for wrong in (KEEL + b"!", KEEL[:-1]):
        assert unbuilt.put(f"{address}/1", content=wrong).status_code == 400
    assert unbuilt.put(f"{address}/2", content=KEEL).status_code == 404
    assert "'b.md' has not arrived" in unbuilt.post(address).json()["error"]
    assert stored(tmp_path) == []
    drop(unbuilt, {"c.md": KEEL})
    assert unbuilt.put(f"{address}/1", content=KEEL).status_code == 404
    assert stored(tmp_path) == ["c.md"]


def test_sending_needs_the_token(start):
    client = start(access=Access(token="a-token-for-the-tests"))
    assert client.put(f"{API}/uploads/1/0", content=KEEL).status_code == 401


def test_a_folder_has_one_user_and_is_nobody_elses(unbuilt, start, tmp_path):
    assert unbuilt.get("/glossary").status_code == 200
    folder = tmp_path / "glossary"
    assert not folder.exists()
    folder.mkdir()
    (folder / "notes.txt").touch()
    assert "holds other files" in offer(unbuilt, {"a.md": KEEL}).json()["error"]
    (folder / "notes.txt").unlink()
    drop(unbuilt, {"a.md": KEEL})
    assert "another workbench" in offer(start(), {"b.md": KEEL}).json()["error"]
    (folder / "glossary.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="upgrade polyseme"):
        start()


def test_format_1_opens(start, tmp_path):
    (tmp_path / "glossary").mkdir()
    fixture = Path(__file__).parents[1] / "fixtures/glossaries/format-1.json"
    shutil.copy(fixture, tmp_path / "glossary/glossary.json")
    status = start().get(API).json()
    assert (status["builds"], status["read"]) == (1, 123)
    assert left_out(status)["ignored by git"] == ["guide/drafts/"]
    assert left_out(status)["broken or locked"] == ["guide/old-handbook.docx"]


def test_a_failed_build_is_explained_and_the_next_reads_only_the_upload(start, until, tmp_path):
    def built():
        return until(lambda: not (status := client.get(API).json())["step"] and status)

    client = start()
    drop(client, {"broken.pdf": b"%PDF-1.4 and no more"})
    assert "no file has text" in built()["problem"]
    assert left_out(built()) == {"broken or locked": ["broken.pdf"]}
    assert "Build again" in client.get("/glossary").text

    (tmp_path / "outside.css").write_text(".a { display: none }")
    sheets = ["../../outside.css", "/outside.css", "own.css"]
    links = "".join(f'<link rel="stylesheet" href="{sheet}">' for sheet in sheets)
    html = f'{links}<p class="a">{KEEL.decode()}</p><p class="b">The rudder steers the boat.</p>'
    drop(client, {"a.html": html.encode(), "own.css": b".b { display: none }"})
    assert (built()["problem"], built()["open"]) == (None, True)
    corpus = client.app.state.workbench.model.corpus
    assert corpus.term("keel")
    assert not corpus.term("rudder")

    client.post("/api/review/drafting", json={"everything": True})
    client.post(f"{API}/build")
    assert built()["builds"] == 2
    assert client.get("/api/review").json()["drafting_all"]
    assert [path.name for path in tmp_path.glob("glossary/model-*")] == ["model-2"]

    client.post(f"{API}/open", json={"open": False})
    assert client.get("/api/word/bat").status_code == 200
    assert client.get("/api/terms").status_code == 404
    client.post(f"{API}/open", json={"open": True})
    assert client.get("/api/terms").status_code == 200


def test_the_page_says_what_the_large_model_needs(start, monkeypatch):
    client = start(DefinerChoice())
    monkeypatch.setattr("polyseme.engine.footprint.total_memory", lambda: 16e9)
    assert "6.2 GB" in (text := client.get("/glossary").text)
    assert "No drafts" not in text
    monkeypatch.setattr("polyseme.engine.footprint.total_memory", lambda: 2e9)
    assert "of memory, and there are 2.0" in client.get("/glossary").text


def test_a_named_model_takes_no_documents(client):
    assert "omit --model" in client.get(API).json()["error"]
    assert "/glossary" not in client.get("/").text.replace("/glossary.css", "")


def test_scripts_keep_their_type_whatever_the_system_says(connect):
    mimetypes.add_type("text/plain", ".js")
    assert connect().get("/static/page.js").headers["content-type"].startswith("text/javascript")
