import json

import numpy as np
import pytest

import polyseme
from polyseme.store import storage


def test_a_saved_model_is_the_same_and_maps_its_vectors(toy_model, toy_folder):
    model = polyseme.load(toy_folder)
    assert model.info() == toy_model.info()
    assert model.senses("jam") == toy_model.senses("jam")
    assert np.array_equal(model.space.vectors, toy_model.space.vectors)
    assert isinstance(model.space.vectors.base, np.memmap)


def test_only_force_replaces_a_model(toy_vectors, toy_folder):
    other = polyseme.build(toy_vectors, atoms=7)
    with pytest.raises(polyseme.ModelError, match="--force"):
        other.save(toy_folder)
    assert polyseme.load(toy_folder).info()["atoms"] == 4
    other.save(toy_folder, force=True)
    assert polyseme.load(toy_folder).info()["atoms"] == 7
    assert [path.name for path in toy_folder.parent.iterdir()] == ["toy"]


@pytest.mark.parametrize(
    ("target", "mine"), [("a", "a"), ("b", "b/notes.txt"), ("toy", "toy/notes.txt")]
)
def test_force_replaces_nothing_else(toy_model, toy_folder, target, mine):
    mine = toy_folder.parent / mine
    mine.parent.mkdir(exist_ok=True)
    mine.write_text("mine")
    with pytest.raises(polyseme.ModelError, match="another folder"):
        toy_model.save(toy_folder.parent / target, force=True)
    assert mine.read_text() == "mine"


def test_a_failed_write_leaves_the_old_model(toy_model, toy_folder, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(storage, "save_file", full)
    with pytest.raises(polyseme.ModelError, match="No space left"):
        toy_model.save(toy_folder, force=True)
    assert polyseme.load(toy_folder).info() == toy_model.info()


def test_a_newer_format_asks_for_an_upgrade(toy_folder):
    (toy_folder / storage.MANIFEST).write_text(json.dumps({"format": storage.FORMAT + 1}))
    with pytest.raises(polyseme.ModelError, match="upgrade polyseme"):
        polyseme.load(toy_folder)


@pytest.mark.parametrize(
    "name", ["polyseme.json", "words.json", "space.safetensors", "vectors.safetensors"]
)
def test_a_cut_file_is_reported(toy_folder, name):
    path = toy_folder / name
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(polyseme.ModelError, match="damaged"):
        polyseme.load(toy_folder)


def test_checkpoints_of_another_run_are_not_resumed(tmp_path):
    with pytest.raises(KeyboardInterrupt), storage.work_folder(tmp_path / "m", [1]) as work:
        (work / "checkpoint").touch()
        raise KeyboardInterrupt
    with (
        pytest.raises(polyseme.ModelError, match="other vectors"),
        storage.work_folder(tmp_path / "m", [2]),
    ):
        pass
    with storage.work_folder(tmp_path / "m", [1]) as work:
        assert (work / "checkpoint").exists()
    assert not work.exists()
