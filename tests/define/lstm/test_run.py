import json
import logging
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from polyseme.define import lstm
from polyseme.define.lstm import run
from polyseme.define.lstm.settings import LstmSettings
from polyseme.define.lstm.trainer import Trainer, encode, perplexity
from polyseme.dictionary.splits import Splits
from polyseme.errors import InputError, ModelError


def curves(folder):
    return json.loads((folder / run.CURVES).read_text())


@pytest.mark.parametrize(
    ("perplexities", "stops"),
    [
        ([], False),
        ([50, 60], False),
        ([50, 40, 41], False),
        ([50, 40, 41, 39], False),
        ([50, 40, 41, 39.9], True),
        ([100 * 0.9**epoch for epoch in range(30)], False),
        ([100 * 0.9**epoch for epoch in range(31)], True),  # 0.001 · 0.8³¹ < 1e-6
    ],
)
def test_the_papers_stopping_rule(perplexities, stops):
    assert run.should_stop(LstmSettings(), perplexities) == stops


def test_curves_are_logged_and_the_best_epoch_is_kept(toy, trained):
    rows = curves(trained("random"))
    assert [row["learning_rate"] for row in rows] == pytest.approx(
        [0.01 * 0.8**e for e in range(6)]
    )
    network = lstm.load(trained("random"), toy.space).network
    measured = perplexity(network, encode(network, toy.space, toy.splits.validation))
    assert measured == pytest.approx(min(row["validation_perplexity"] for row in rows), rel=1e-4)


@pytest.mark.parametrize("buckets", [False, True])
def test_a_killed_run_resumes_exactly(toy, train, tmp_path, monkeypatch, caplog, buckets):
    splits = Splits(toy.splits.train[:190], toy.splits.validation)
    options = {"epochs": 2, "splits": splits, "buckets": buckets}
    unbroken = train("gs", **options)
    step, steps = Trainer.step, []

    def dying(*arguments, **keywords):
        steps.append(1)
        if len(steps) == 10:  # the fourth of the second epoch, with the regularizer at work
            raise KeyboardInterrupt
        return step(*arguments, **keywords)

    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Trainer, "step", dying)
    with pytest.raises(KeyboardInterrupt):
        train("gs", work=tmp_path, **options)
    with caplog.at_level(logging.INFO, "polyseme"):
        resumed = train("gs", work=tmp_path, **options)
    assert "resuming in epoch 2, step 3" in caplog.text
    assert len(steps) == 13
    for file in ("network.safetensors", "matching.safetensors"):
        torch.testing.assert_close(load_file(resumed / file), load_file(unbroken / file))


def test_a_damaged_checkpoint_is_named(train, tmp_path):
    (tmp_path / "checkpoint.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match=r"checkpoint\.safetensors is damaged.*remove it"):
        train("w2def", work=tmp_path)


def test_max_minutes_stops_within_the_epoch_and_keeps_a_model(toy, train):
    folder = train("gs", max_minutes=1e-9)
    assert [row["steps"] for row in curves(folder)] == [1]
    assert len(lstm.load(folder, toy.space).propose(toy.queries[:1])[0]) == 2


def test_a_non_finite_loss_stops_training(train, monkeypatch):
    monkeypatch.setattr(run, "learning_rate", lambda *_: 1e30)
    with pytest.raises(ModelError, match="the loss became"):
        train("w2def")


def test_definitions_that_are_all_too_long_are_refused(train):
    with pytest.raises(InputError, match="none of the 700 training definitions has 1 to 2 tokens"):
        train("gs", max_tokens=2)


@pytest.mark.parametrize(
    "change", [{"epochs": 0}, {"dropout": 1.0}, {"decay": 0.0}, {"guidance": float("nan")}]
)
def test_impossible_settings_name_their_flag(change):
    with pytest.raises(InputError, match=f"lstm.{next(iter(change))} must be"):
        replace(LstmSettings(), **change)


def test_random_keeps_the_headwords_and_the_definitions_but_not_the_pairs(toy):
    glosses = toy.splits.train
    shuffled = run.shuffle_definitions(glosses, 0)
    assert [g.word for g in shuffled] == [g.word for g in glosses]
    assert sorted(g.text for g in shuffled) == sorted(g.text for g in glosses)
    assert sum(a == b for a, b in zip(glosses, shuffled, strict=True)) < len(glosses) / 6
