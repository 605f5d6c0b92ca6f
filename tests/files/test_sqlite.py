import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

from polyseme.files.sqlite import sqlite_uri


def test_a_windows_path_has_no_authority():
    assert (
        sqlite_uri(PureWindowsPath(r"\\host\share\a b"), "mode=ro")
        == "file:////host/share/a%20b?mode=ro"
    )
    assert sqlite_uri(PureWindowsPath(r"C:\a"), "mode=ro") == "file:///C:/a?mode=ro"


def test_sqlite_opens_a_path_with_two_slashes_and_odd_characters(tmp_path):
    path = tmp_path / "é ?#%.sqlite"
    address = sqlite_uri(PurePosixPath(f"/{path}"), "mode=rwc")
    with closing(sqlite3.connect(address, uri=True)) as database:
        database.execute("CREATE TABLE t (a)")
    assert list(tmp_path.iterdir()) == [path]
