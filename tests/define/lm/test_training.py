from dataclasses import replace

import numpy as np
import pytest

import polyseme
from polyseme.define.lm import prompts, training
from polyseme.define.lm.examples import make_examples
from polyseme.dictionary.splits import Splits
from polyseme.engine.adapter import Adapter
from polyseme.engine.hub import fetch
from polyseme.entries import Gloss
from polyseme.training import train_model


@pytest.mark.parametrize(
    ("topic", "pos", "opening"),
    [
        ("animal", "noun", "a wild"),
        ("food", "verb", "eat with"),
        ("music", "adjective", "sounding"),
    ],
)
def test_training_teaches_the_task(generator, toy_model, topics, topic, pos, opening):
    """Rounding steers a training run, so 9 of a topic's 12 words must come out right, not all."""
    asked = [prompts.evidence(word, toy_model.senses(word)[0].neighbors) for word in topics[topic]]
    labels = [" noun", " verb", " adjective"]
    chosen = generator.choose(asked, labels).argmax(axis=1)
    assert (chosen == labels.index(f" {pos}")).sum() >= 9
    beams = generator.complete([f"{prompt} {pos}:" for prompt in asked], prompts.END, 24)
    written = [draft for beam in beams for draft in beam]
    assert sum(text.startswith(opening) and -4 < score < 0 for text, score in written) >= 9


def test_a_killed_run_resumes_to_the_same_adapter(
    toy_model, toy_glosses, settings, tmp_path, monkeypatch
):
    settings = replace(settings, lm=replace(settings.lm, examples=60))
    splits = Splits(toy_glosses, [])
    whole = train_model(toy_model, tmp_path / "whole", settings, splits)
    step, steps = training._step, []

    def failing(*arguments):
        steps.append(None)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "_step", failing)
    with pytest.raises(KeyboardInterrupt):
        train_model(toy_model, tmp_path / "cut", settings, splits)
    assert (tmp_path / "cut.partial" / "checkpoint.safetensors").exists()
    resumed = train_model(toy_model, tmp_path / "cut", settings, splits)
    assert (
        len({Adapter.load(model.pipeline.backend.folder).digest() for model in (whole, resumed)})
        == 1
    )


def test_going_on_starts_from_the_given_adapter(adapter, tiny_llama, settings, tmp_path):
    still = replace(settings, lm=replace(settings.lm, learning_rate=1e-9, rank=2))
    example = [(" fox; owl,", 0), (" noun", 1)]
    after = training.train_adapter(fetch(str(tiny_llama)), adapter, [example], [], still, tmp_path)
    name = "model.layers.1.mlp.up_proj.lora_B"
    assert np.abs(adapter.matrices[name]).max() > 0.01
    np.testing.assert_allclose(after.matrices[name], adapter.matrices[name], atol=1e-4)


def test_a_dictionary_with_few_shared_words_is_refused(toy_model, toy_glosses, settings, tmp_path):
    glosses = toy_glosses[:3] + [Gloss(f"zz{i}", "nothing much") for i in range(40)]
    with pytest.raises(polyseme.InputError, match="only 3 of the dictionary's 43 headwords"):
        train_model(toy_model, tmp_path / "model", settings, Splits(glosses, []))


def test_a_term_with_no_vector_teaches_its_style_from_its_sentences(toy_model):
    gloss = Gloss("sour dough", "A leaven (wild).", "noun", ("Feed the sour dough.",), "baking")
    example, *_ = make_examples(toy_model.space, [gloss], 10, 0, for_style=True)
    assert "".join(text for text, _ in example) == (
        ' [baking] "Feed the sour dough."; sour dough, noun: A leaven (wild).\n'
    )


def test_examples_pair_senses_with_their_evidence_and_drop_each_kind(
    toy_model, toy_glosses, topics
):
    bat = [
        Gloss("bat", "an owl or fox (of sorts)", "noun"),
        Gloss("bat", "club for a ball or wicket", "noun"),
        Gloss("bat", "hit with a bat", "verb"),
    ]
    examples = make_examples(toy_model.space, [*toy_glosses, *bat], 1000, 0)
    texts = ["".join(text for text, _ in example) for example in examples]
    for meaning, topic in ((": an owl or fox\n", "animal"), (": club for a ball", "sport")):
        taught = [text for text in texts if meaning in text and ";" in text and text[0] != ";"]
        assert taught
        assert all(text.split()[0] in topics[topic] for text in taught)
    assert not any("with a bat" in text for text in texts)
    for mark in ("; _,", '"see the', "[food]", "? yes", "? no"):
        assert 0 < sum(mark in text for text in texts) < len(texts) / 2, mark
