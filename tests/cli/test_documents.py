import json

from polyseme.cli import main

ESCAPE = "\x1b[2J\x9b"
TEXT = "A keel is a beam that runs along the hull of a boat. The keel keeps the boat upright."


def test_no_command_prints_the_escapes_of_a_file_name_or_field(tmp_path, capsys):
    docs, model = tmp_path / f"docs{ESCAPE}", tmp_path / f"model{ESCAPE}"
    docs.mkdir()
    (docs / f"a{ESCAPE}.txt").write_text(TEXT)
    (docs / f"b{ESCAPE}.png").write_bytes(b"\0")
    for command in (
        ["build", "--corpus", docs, "--field", f"boats{ESCAPE}", "--out", model],
        ["build", "--corpus", docs / "none", "--out", docs / "model"],
        ["info", "--model", model],
        ["senses", "keel", "--model", model],
        ["senses", "keel", "--model", model, "--format", "jsonl"],
        ["usages", "keel", "--model", model],
        ["usages", "keel", "--model", model, "--format", "jsonl"],
    ):
        main(list(map(str, command)))
        printed = "".join(capsys.readouterr())
        assert "\\u001b[2J\\u009b" in printed, command
        assert not {"\x1b", "\x9b"} & set(printed), command


def test_options_say_what_stays_out_and_what_comes_back(tmp_path, capsys):
    docs, model = tmp_path / "docs", str(tmp_path / "model")
    docs.mkdir()
    for name in ("a.txt", "b c.txt", "d.txt", "e.log"):
        (docs / name).write_text(f"The keel is named in {name} too. {TEXT}")
    options = ["--exclude", "b c.txt", "--exclude", "d.*", "--keep", "unknown"]
    assert main(["build", "--corpus", str(docs), "--out", model, *options]) == 0
    assert "2 excluded (b c.txt, d.txt)" in capsys.readouterr().err
    main(["usages", "keel", "--model", model, "--format", "jsonl"])
    files = {json.loads(line)["file"] for line in capsys.readouterr().out.splitlines()}
    assert files == {"a.txt", "e.log"}
