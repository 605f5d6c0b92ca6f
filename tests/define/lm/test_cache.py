import shutil
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest

import polyseme
from polyseme.define.lm.cache import converted


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("POLYSEME_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("Network is unreachable.\nMore detail")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)


def mark(base, folder):
    (folder / "done").write_text(base.folder.name)


def test_concurrent_first_runs_convert_once(tiny_llama):
    calls = []

    def convert(base, folder):
        calls.append(None)
        mark(base, folder)

    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: converted(str(tiny_llama), "", "a", convert), range(4)))
    assert (len(calls), len(folders)) == (1, 1)
    assert converted(str(tiny_llama), "", "another adapter", mark) not in folders


def test_an_interrupted_run_leaves_a_usable_cache(tiny_llama):
    def interrupted(_, folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        converted(str(tiny_llama), "", "", interrupted)
    assert [path.name for path in converted(str(tiny_llama), "", "", mark).iterdir()] == ["done"]


def test_offline_needs_a_folder_only_once(tiny_llama, tmp_path, monkeypatch, offline):
    with pytest.raises(polyseme.ModelError, match=r"unreachable.*connect.*POLYSEME_MODELS"):
        converted("owner/tiny", "abc", "", mark)
    shutil.copytree(tiny_llama, tmp_path / "models" / "tiny")
    monkeypatch.setenv("POLYSEME_MODELS", str(tmp_path / "models"))
    folder = converted("owner/tiny", "abc", "", mark)
    monkeypatch.delenv("POLYSEME_MODELS")
    assert converted("owner/tiny", "abc", "", mark) == folder
    assert (folder / "done").read_text() == "tiny"


def test_an_unwritable_cache_gives_the_remedy(tiny_llama, cache):
    cache.write_text("a file")
    with pytest.raises(polyseme.ModelError, match="set POLYSEME_CACHE"):
        converted(str(tiny_llama), "", "", mark)
