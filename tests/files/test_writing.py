import os

import pytest

from polyseme.errors import InputError
from polyseme.files.writing import whole_file, write_file


def test_two_writers_do_not_share_a_partial_file(tmp_path):
    path = tmp_path / "out.txt"
    with whole_file(path) as slow:
        slow.write_text("slow")
        write_file(path, "quick")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("slow", [path])


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "out.txt"
    path.touch(0o600)
    mode = path.stat().st_mode
    write_file(path, "new")
    assert path.stat().st_mode == mode


def test_what_does_not_reach_the_disk_replaces_nothing(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.txt"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_file(path, "new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
