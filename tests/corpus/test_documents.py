import gzip
import shutil
import subprocess

import pytest

from polyseme.corpus import CorpusSettings
from polyseme.corpus.documents import read_documents
from polyseme.corpus.omissions import Report
from polyseme.corpus.readers import source
from polyseme.errors import InputError

KEEL = "A keel is a beam that runs along the hull."
MAST = "The mast holds the sail high above the deck."


@pytest.fixture
def write(tmp_path):
    """Writes files. One with no content is given a sentence of its own."""

    def run(*names, **contents):
        for name, content in (dict.fromkeys(names) | contents).items():
            content = f"This is {name.encode().hex()}." if content is None else content
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)

    return run


def survey(path, **settings):
    """The texts of each file that is read, and the cause and count of each omission."""
    report = Report()
    documents = read_documents(path, CorpusSettings(**settings), report)
    texts = {document.name: [block.text for block in document.blocks] for document in documents}
    return texts, {name: (cause.name, files) for name, cause, files in report.omissions}


def test_files_that_cannot_be_read_are_named_with_their_causes(tmp_path, write, monkeypatch):
    monkeypatch.setattr(source, "MAX_MARKUP", 1000)
    files = {
        "a.png": (b"\x89PNG\0\0", "BINARY"),
        "late.txt": (f"{MAST}\n\n".encode() * 500 + "café".encode("latin-1"), "ENCODING"),
        "code.py": (b"pass", "UNKNOWN"),
        "cut.pdf": (b"%PDF-1.4", "BROKEN"),
        "cut.docx": (b"PK", "BROKEN"),
        "cut.txt.gz": (gzip.compress(MAST.encode())[:-20], "BROKEN"),
        "blank.md": (b"", "EMPTY"),
        "long.md": (MAST * 100, "TOO_LARGE"),
        "deep.html": (f"<p>{MAST}" + "<div>" * 3000, "TOO_LARGE"),
        "dense.txt.gz": (gzip.compress(MAST.encode() + b" " * (1 << 25)), "TOO_LARGE"),
    }
    write("good.txt", **{name: content for name, (content, _) in files.items()})
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nothing")
    texts, omitted = survey(tmp_path)
    assert list(texts) == ["good.txt"]
    causes = {name: (cause, 1) for name, (_, cause) in files.items()}
    assert omitted == causes | {"gone.txt": ("UNREADABLE", 1)}


def test_a_file_that_fails_halfway_does_not_stop_the_others(tmp_path, write):
    write("b.txt", **{"a.txt": f"{KEEL}\n\n" * 10_000})
    report = Report()
    for document in read_documents(tmp_path, report=report):
        (tmp_path / "a.txt").write_bytes(b"\xff" * 1_000_000)
        assert list(document.blocks)
    assert (report.read, report.lines()) == (2, ["1 not UTF-8 (a.txt); save as UTF-8"])


def test_the_report_is_logged_with_its_remedies_and_no_escapes(tmp_path, write, caplog):
    write("a.txt", "venv/a", "venv/b", **{"\x1b[2J\n.docx": ""})
    survey(tmp_path)
    assert caplog.messages == [
        f"{tmp_path}: files read: 1; left out:",
        "  2 of installed packages (venv/); --keep dependencies",
        "  1 broken or locked (\\u001b[2J .docx); save again, with no password",
    ]


def test_an_empty_corpus_names_the_cause(tmp_path, write):
    with pytest.raises(InputError, match="does not exist"):
        survey(tmp_path / "nothing")
    with pytest.raises(InputError, match="has no files"):
        survey(tmp_path)
    write(**{"a.txt": b"\0"})
    with pytest.raises(InputError, match=r"1 binary \(a.txt\)"):
        survey(tmp_path)


def test_a_file_that_is_named_outright_is_read(tmp_path, write):
    write(**{"notes.de.utf-8": KEEL, ".gitignore": "*"})
    assert survey(tmp_path / "notes.de.utf-8") == ({"notes.de.utf-8": [KEEL]}, {})


@pytest.mark.parametrize(
    ("name", "beside", "omitted", "cause", "kind"),
    [
        ("credentials", {".gitignore": "\ufeffcred*\r\n!\n"}, "credentials", "IGNORED", "ignored"),
        ("a/node_modules/b/LICENSE", {}, "a/node_modules/", "DEPENDENCY", "dependencies"),
        ("py/LICENSE", {"py/pyvenv.cfg": ""}, "py/", "DEPENDENCY", "dependencies"),
        ("vendor/LICENSE", {"go.mod": ""}, "vendor/", "DEPENDENCY", "dependencies"),
        (".notes/a.md", {}, ".notes/", "DOTFILE", "dotfiles"),
        ("a.log", {}, "a.log", "UNKNOWN", "unknown"),
        ("_sources/a.rst.txt", {"searchindex.js": ""}, "_sources/", "COPY", "repeats"),
    ],
)
def test_each_kind_stays_out_until_it_is_kept(tmp_path, write, name, beside, omitted, cause, kind):
    write("good.txt", "suppliers/vendor/terms.txt", name, **beside)
    texts, omissions = survey(tmp_path)
    assert list(texts) == ["good.txt", "suppliers/vendor/terms.txt"]
    assert omissions[omitted][0] == cause
    assert name in survey(tmp_path, keep=kind)[0]


@pytest.mark.skipif(not shutil.which("git"), reason="git is the peer")
def test_the_ignored_files_are_those_that_git_ignores(tmp_path, write, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    subprocess.run(["git", "init", "-q", tmp_path / "top"], check=True)
    folders = ["", "a/", "a/b/", "a/out/", "out/"]
    names = ["key", "x.md", "y.md", "z.txt", "own", "local", "fine"]
    rules = {
        ".gitignore": "fine",  # outside the repository
        "config": f"[core]\nexcludesFile = {(tmp_path / 'mine').as_posix()}",
        "mine": "own",
        "top/.git/info/exclude": "local",
        "top/.gitignore": "key\n*.md\n/docs/out/",
        "top/docs/.gitignore": "!x.md\n/z.txt\n!b/",
        "top/docs/a/.gitignore": "out/\n!out/x.md\nb/x.md",
    }
    write(*(f"top/docs/{folder}{name}" for folder in folders for name in names), **rules)
    command = ["git", "ls-files", "--others", "--exclude-standard", "--exclude=.gitignore"]
    listed = subprocess.check_output(command, cwd=tmp_path / "top/docs", text=True).split()
    assert sorted(survey(tmp_path / "top/docs")[0]) == sorted(listed)


def test_an_ignored_folder_that_is_named_is_read_under_the_other_rules(tmp_path, write):
    write("build/html/a.txt", "build/html/key", **{".gitignore": "build/\nkey"})
    assert list(survey(tmp_path / "build/html")[0]) == ["a.txt"]


def test_patterns_exclude_files(tmp_path, write):
    write("a.md", "b.md", "old/a.txt", "old/b.txt", "c.txt")
    texts, omitted = survey(tmp_path, exclude=["*.md", "!b.md", "old/"])
    assert list(texts) == ["b.md", "c.txt"]
    assert omitted == {"a.md": ("EXCLUDED", 1), "old/": ("EXCLUDED", 2)}
    with pytest.raises(InputError, match="cannot use --exclude"):
        survey(tmp_path, exclude="!")
    with pytest.raises(InputError, match="cannot keep 'all'"):
        survey(tmp_path, keep="all")


def test_links_are_followed_only_on_request(tmp_path, write):
    write("docs/a.txt", "docs/key", "away/b.txt", "c.txt", **{"docs/.gitignore": "key"})
    targets = {"folder": "away", "file.txt": "c.txt", "loop": "docs", "alias.txt": "docs/key"}
    for name, target in targets.items():
        (tmp_path / "docs" / name).symlink_to(tmp_path / target)
    texts, omitted = survey(tmp_path / "docs")
    assert list(texts) == ["a.txt"]
    assert omitted["folder/"] == omitted["file.txt"] == ("LINK", 1)
    assert {"folder/b.txt", "file.txt"} < set(survey(tmp_path / "docs", keep="links")[0])


def test_copies_and_boilerplate_count_once(tmp_path, write):
    notice = "The club's rules apply."
    write(
        **{
            "a.md": f"# Boats\n\n{KEEL}\n\n{notice}",
            "b.html": f"<h1>Boats</h1><p>{KEEL}<p>The club’s\nrules apply.<p hidden>{MAST}",
            "c.md": f"# Boats\n\n{notice}\n\n{MAST}\n\n{MAST}",
        }
    )
    texts, omitted = survey(tmp_path)
    assert texts == {"a.md": ["Boats", KEEL, notice], "c.md": ["Boats", MAST, MAST]}
    assert omitted == {"b.html": ("HIDDEN", 1), "c.md": ("REPEATS", 1)}
    assert len(survey(tmp_path, keep=["repeats", "hidden"])[0]["b.html"]) == 4
