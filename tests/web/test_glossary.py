"""From a folder of documents to an exported glossary, with no command but `serve`."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

KEEL = "A keel is a beam that runs along the bottom of a hull."
HULL = [KEEL, "Look over the keel each spring.", "The keel holds the ballast of the boat."]
RIG = [
    "A halyard is a rope that raises a sail.",
    "Coil the halyard when the sail is up.",
    "The halyard runs inside the mast.",
    "The mast is a pole that stands on the deck.",
    "Climb the mast with care.",
]
SECRET = "The keel of the prototype is made of unobtainium."
OFFICE = "http://schemas.openxmlformats.org"


def write_docx(path, paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="a" '
            f'Type="{OFFICE}/officeDocument/2006/relationships/officeDocument" '
            'Target="word/document.xml"/></Relationships>',
        )
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main"><w:body>{body}</w:body>'
            "</w:document>",
        )


@pytest.fixture
def manual(page, tmp_path):
    folder = tmp_path / "manual"
    for name in ("private", "node_modules"):
        (folder / name).mkdir(parents=True)
        write_docx(folder / name / "notes.docx", [SECRET])
    (folder / ".gitignore").write_text("private/\n")
    (tmp_path / ".gitignore").write_text("*.pdf\n*.docx\n")  # above the server's own copies
    (folder / "torn.docx").write_bytes(b"PK")
    write_docx(folder / "rig.docx", RIG)
    page.set_content("".join(f"<p>{text}</p>" for text in HULL))
    page.pdf(path=folder / "hull.pdf")
    return folder


def drag(page, path):
    box = page.locator("#drop").bounding_box()
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        session.send("Input.dispatchDragEvent", event)


def test_documents_become_a_glossary_through_kills(page, launch, chat_server, manual, tmp_path):
    def restart(server):
        server.process.kill()
        server.process.wait()
        return launch("--llm", chat_server.url, port=server.port, bare=True)

    def follow(name):
        page.get_by_role("link", name=name).first.click()

    def built(documents):
        expect(page.locator("#stage")).to_contain_text(
            f"{documents} documents read", timeout=120_000
        )
        expect(page.locator("#left-out ~ details").last).to_contain_text("manual/torn.docx")
        page.wait_for_load_state()

    server = launch("--llm", chat_server.url, bare=True)
    assert page.request.get(f"{server.url}/api/word/guitar").ok
    page.goto(server.url)
    follow("Start a glossary")
    page.wait_for_load_state()
    drag(page, manual)
    expect(page.locator("#stage progress")).to_be_visible()
    server = restart(server)  # in the midst of the build
    built(2)
    for name in ("manual/private/", "manual/node_modules/"):
        expect(page.get_by_text(name)).to_be_visible()

    follow("Choose the terms")
    page.wait_for_load_state()
    for name in ("Keep keel", "Keep halyard", "Drop mast"):
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.get_by_role("button", name=name, exact=True, pressed=True)).to_be_visible()
    page.get_by_role("link", name="keel", exact=True).click()
    expect(page.locator(".senses .wording").first).to_contain_text("beam", timeout=120_000)
    page.wait_for_load_state()
    page.keyboard.press("a")
    expect(page.locator(".senses .tag").first).to_contain_text("accepted")

    server = restart(server)
    page.goto(f"{server.url}/glossary")
    write_docx(manual / "helm.docx", ["A tiller is a lever that turns the rudder."])
    page.get_by_label("Choose a folder").set_input_files(manual)
    built(3)
    page.goto(f"{server.url}/terms?mark=dropped")
    expect(page.locator("tbody th > bdi")).to_have_text(["mast"])

    page.goto(f"{server.url}/review")
    page.get_by_label("Format").select_option("jsonl")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    [entry] = map(json.loads, download.value.path().read_text().splitlines())
    [sense] = entry["definitions"]
    assert (entry["word"], sense["status"]) == ("keel", "accepted")
    assert (sense["usages"][0]["text"], sense["usages"][0]["file"]) == (KEEL, "manual/hull.pdf")

    kept = [path for path in (tmp_path / "polyseme-glossary").rglob("*") if path.is_file()]
    assert not any(b"unobtainium" in path.read_bytes() for path in kept)
    assert chat_server.requests
    assert "unobtainium" not in json.dumps(chat_server.requests)
    assert not (tmp_path / "english.review.sqlite").exists()
