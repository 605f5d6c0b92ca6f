import bz2
import gzip
import io
import lzma
import pickle
import struct
import tarfile
import zipfile
from compression import zstd
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest

from polyseme.errors import InputError
from polyseme.vectors import read_vectors

TEXT = b"2 2\na 1 2\nb 3 4\n"
BINARY = b"2 2\na " + struct.pack("<2f", 1, 2) + b"b " + struct.pack("<2f", 3, 4)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("vectors.txt"))
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    """A stand-in for the hub, which serves the files of the test's folder."""
    requests = []

    def download(repo, file, repo_type, revision):
        requests.append((repo, file, repo_type, revision))
        if not (tmp_path / file).exists():
            raise OSError("Entry Not Found\nRequest ID: 1")
        return str(tmp_path / file)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    return requests


@pytest.mark.parametrize("content", [TEXT, BINARY], ids=["text", "binary"])
@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        zstd.compress,
        lambda data: b"P*M\x18\4\0\0\0size" + zstd.compress(data[:5]) + zstd.compress(data[5:]),
        lambda data: zipped({"v/": "", "v/a.txt": data, "__MACOSX/v/._a.txt": "x"}),
        lambda data: zipped({"a.gz": gzip.compress(data)}),
    ],
)
def test_packed_files_are_read_whatever_their_name(tmp_path, pack, content):
    (tmp_path / "v").write_bytes(pack(content))
    vectors = read_vectors(str(tmp_path / "v"))
    assert (vectors.words, vectors.values.tolist()) == (["a", "b"], [[1, 2], [3, 4]])


def test_a_zip_of_several_files_asks_which(tmp_path):
    path = tmp_path / "glove.zip"
    path.write_bytes(zipped({"2d.txt": TEXT, "more/3d.txt": "c 1 2 3"}))
    for source in (path, path / "4d.txt"):
        with pytest.raises(InputError, match=r"'2d.txt', 'more/3d.txt'; say which.*zip/2d.txt"):
            read_vectors(source)
    assert read_vectors(path / "more/3d.txt").words == ["c"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n<!DOCTYPE html>\n<html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (struct.pack("<3i", 793712314, 12, 300), "its .vec file"),
        (b"\x93NUMPY\x01\x00", "no words"),
        (TEXT.decode().encode("utf-16"), "UTF-8"),
        (TEXT.replace(b"\n", b"\r"), "CR alone"),
        (tarred(), "tar archive"),
        (zipped({"m/data.pkl": "", "m/version": ""}), "checkpoint"),
        (zipped({}), "empty zip"),
        (b"", "is empty"),
        (gzip.compress(TEXT)[:-12], "damaged or cut"),
        (zipped({"a": TEXT})[:-30], "damaged or cut"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_get_advice(tmp_path, content, message):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v")


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_a_pickle_is_never_loaded(tmp_path, protocol):
    (tmp_path / "v").write_bytes(pickle.dumps({"a": [1.0, 2.0]}, protocol))
    with pytest.raises(InputError, match="a pickle, which is never loaded"):
        read_vectors(tmp_path / "v")


@pytest.mark.parametrize("source", ["owner/repo/vectors.txt", "", "missing.zip/a.txt"])
def test_a_mistyped_path_is_not_downloaded(hub, source):
    with pytest.raises(InputError, match="no file or folder"):
        read_vectors(source)
    assert not hub


def test_files_on_the_hub(tmp_path, hub):
    (tmp_path / "v.txt").write_bytes(TEXT)
    (tmp_path / "v.zip").write_bytes(zipped({"a.txt": TEXT, "c.txt": "c 1 2"}))
    assert read_vectors("hf://owner/repo/v.txt").words == ["a", "b"]
    assert read_vectors("hf://datasets/owner/repo@v2/v.zip/c.txt").words == ["c"]
    assert hub == [("owner/repo", "v.txt", None, None), ("owner/repo", "v.zip", "dataset", "v2")]
    with pytest.raises(InputError, match=r"cannot fetch .* \(Entry Not Found\); check"):
        read_vectors("hf://owner/repo/other.txt")
    with pytest.raises(InputError, match="names no file"):
        read_vectors("hf://owner/repo")


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("order", ["C", "F"])
def test_an_object_is_copied(dtype, order):
    source = SimpleNamespace(index_to_key=["a", 7, "c"], vectors=np.ones((3, 2), dtype, order))
    vectors = read_vectors(source)
    assert vectors.words == ["a", "7", "c"]
    assert vectors.values.dtype == np.float32
    assert vectors.values.flags.c_contiguous
    vectors.values[:] *= 2
    assert (vectors.values.sum(), source.vectors.sum()) == (12, 6)
    assert read_vectors(source, limit=2).values.shape == (2, 2)


def test_unfit_objects_are_refused():
    with pytest.raises(InputError, match=r"1 words and float64 vectors of shape \(2, 2\)"):
        read_vectors(SimpleNamespace(index_to_key=["a"], vectors=np.eye(2)))
    with pytest.raises(InputError, match=r"gensim model's \.wv"):
        read_vectors(SimpleNamespace(wv=None))
