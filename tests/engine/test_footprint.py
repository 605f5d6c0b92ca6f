import logging
from types import SimpleNamespace

import pytest

import polyseme
from polyseme.define.large import BASE, FOOTPRINT, LARGE
from polyseme.engine import cache, footprint
from polyseme.engine.adapter import Adapter
from polyseme.engine.loading import load_generator


class DownloadStarted(Exception):
    pass


@pytest.fixture
def load(monkeypatch, tmp_path):
    def download(*_):
        raise DownloadStarted

    def on_machine(memory, disk):
        monkeypatch.setattr(footprint, "total_memory", lambda: memory * 1e9)
        monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=disk * 1e9))
        load_generator(Adapter.load(LARGE), FOOTPRINT)

    monkeypatch.setenv("POLYSEME_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("POLYSEME_MODELS", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(cache, "fetch", download)
    return on_machine


@pytest.mark.parametrize(
    ("memory", "disk", "cause"), [(4, 50, "5 GB of memory"), (8, 9, "9.9 GB of disk")]
)
def test_a_small_machine_is_refused_before_the_download(load, memory, disk, cause):
    with pytest.raises(polyseme.ModelError, match=rf"needs {cause}.*--fast.*--llm"):
        load(memory, disk)


def test_the_size_is_told_before_the_download(load, caplog):
    with caplog.at_level(logging.INFO, "polyseme"), pytest.raises(DownloadStarted):
        load(8, 10)
    assert f"Downloading {BASE}: 6.2 GB" in caplog.text
    assert Adapter.load(LARGE).base == BASE


def test_a_containers_limit_counts(monkeypatch, tmp_path):
    (tmp_path / "none").write_text("max\n")
    (tmp_path / "some").write_text("1000000\n")
    monkeypatch.setattr(footprint, "_CONTAINER_LIMITS", [tmp_path / "none", tmp_path / "some"])
    assert footprint.total_memory() == 1_000_000
