"""A full disk, a closed pipe, no memory and Ctrl-C lose nothing and leave nothing behind."""

import ctypes
import os
import resource
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

import polyseme
from polyseme.files import writing


@contextmanager
def full_disk():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1500, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def desk(toy_folder, toy_file, topics, tmp_path, monkeypatch):
    """The working folder, with a model, vectors and a dictionary."""
    words = [word for words in topics.values() for word in words]
    (tmp_path / "d.tsv").write_text("".join(f"{w}\tthe thing that is called {w}\n" for w in words))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "arguments",
    [
        "atoms a.npz --model toy",
        "study new d.tsv --no-references --out study",
        "train --definer ne --dictionary d.tsv --model toy --out toy --force",
        "train --definer w2def --dictionary d.tsv --model toy --out new --lstm.units 4",
    ],
)
def test_a_full_disk(command, desk, arguments):
    before = contents(desk)
    with full_disk():
        result = command(*arguments.split())
    assert (result.status, contents(desk)) == (2, before)
    assert result.err.splitlines()[-1].startswith("polyseme: cannot write")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    writing.write_file(tmp_path / "report.html", "old")
    with pytest.raises(polyseme.InputError, match="cannot write"), full_disk():
        writing.write_file(tmp_path / "report.html", "new" * 1000)
    assert contents(tmp_path) == {tmp_path / "report.html": b"old"}


def test_a_read_only_target_is_refused_before_any_work(command, desk, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root can write anywhere
    result = command("build", "not-even-read.txt", "--out", "a/b")
    assert result.err == f"polyseme: cannot write a/b: {desk} is read-only; choose another folder\n"


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't allocate memory: 9 bytes")])
def test_no_memory(command, desk, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("polyseme.vectors.read_vectors", fail)
    result = command("build", "vectors.txt", "--out", "m")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "out of memory" in result.err


@pytest.mark.parametrize("waits", [3000, 0])
def test_ctrl_c_in_a_callback_from_c_is_not_lost(command, desk, monkeypatch, waits):
    def interrupted():
        raise KeyboardInterrupt

    def compile_and_go_on(*_):
        ctypes.CFUNCTYPE(None)(interrupted)()
        for _ in range(waits):
            time.sleep(0.01)
        failures.append(waits)
        raise RuntimeError("no compiled object yet")

    failures = []
    monkeypatch.setattr("polyseme.vectors.read_vectors", compile_and_go_on)
    result = command("build", "vectors.txt", "--out", "m")
    assert (result.status, result.err) == (130, "")
    assert 3000 not in failures


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_standard_output_that_takes_nothing(desk):
    def run(output):
        arguments = [sys.executable, "-m", "polyseme", "info", "--model", "toy"]
        done = subprocess.run(arguments, stdout=output, stderr=subprocess.PIPE, text=True)
        os.close(output)
        return done.returncode, done.stderr

    reader, writer = os.pipe()
    os.close(reader)
    assert run(writer) == (0, "")
    full = os.open("/dev/full", os.O_WRONLY)
    assert run(full) == (2, "polyseme: cannot go on: No space left on device\n")
