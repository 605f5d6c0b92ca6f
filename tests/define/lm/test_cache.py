import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest
from tokenizers.normalizers import Prepend

import polyseme
from polyseme.define.lm.prompts import check_base
from polyseme.engine.cache import converted
from polyseme.engine.hub import fetch
from polyseme.engine.loading import load_generator


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("POLYSEME_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("Network is unreachable.\nMore detail")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    monkeypatch.setattr(huggingface_hub.HfApi, "repo_info", refuse)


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


def test_an_interrupted_run_leaves_a_usable_cache(tiny_llama, cache):
    def interrupted(_, folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        converted(str(tiny_llama), "", "", interrupted)
    assert not list(cache.glob("*.partial"))
    assert [path.name for path in converted(str(tiny_llama), "", "", mark).iterdir()] == ["done"]


def test_a_local_folder_serves_offline_and_never_passes_for_the_pinned_model(
    tiny_llama, tmp_path, monkeypatch, offline
):
    with pytest.raises(polyseme.ModelError, match=r"unreachable.*connect.*POLYSEME_MODELS"):
        converted("owner/tiny", "abc", "", mark)
    shutil.copytree(tiny_llama, tmp_path / "models" / "tiny")
    monkeypatch.setenv("POLYSEME_MODELS", str(tmp_path / "models"))
    folder = converted("owner/tiny", "abc", "", mark)
    assert (folder / "done").read_text() == "tiny"
    assert converted("owner/tiny", "abc", "", mark) == folder
    (tmp_path / "models" / "tiny" / "config.json").write_text("{}")
    assert converted("owner/tiny", "abc", "", mark) != folder
    monkeypatch.delenv("POLYSEME_MODELS")
    with pytest.raises(polyseme.ModelError, match="unreachable"):
        converted("owner/tiny", "abc", "", mark)


def test_an_unwritable_cache_gives_the_remedy(tiny_llama, cache):
    cache.write_text("a file")
    with pytest.raises(polyseme.ModelError, match="set POLYSEME_CACHE"):
        converted(str(tiny_llama), "", "", mark)


@pytest.mark.parametrize(
    "damage",
    ["vocab_size", "intermediate_size", "num_key_value_heads", "gains.npy", "tokenizer.json"],
)
def test_a_damaged_conversion_never_reaches_the_kernels(adapter, cache, damage):
    load_generator(adapter)
    (config,) = cache.glob("*/config.json")
    if "." in damage:
        config.with_name(damage).write_bytes(b"")
    else:
        settings = json.loads(config.read_text())
        config.write_text(json.dumps(settings | {damage: 2 * settings[damage]}))
    with pytest.raises(polyseme.ModelError, match=r"damaged.*delete it"):
        load_generator(adapter)


def test_a_base_whose_line_end_is_two_tokens_is_refused_before_training(tiny_llama):
    base = fetch(str(tiny_llama))
    base.tokenizer.normalizer = Prepend("▁")
    with pytest.raises(polyseme.ModelError, match="single tokens"):
        check_base(base)
