"""Our engine, against transformers."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModel

import polyseme
from polyseme.define.lm import prompts
from polyseme.engine.cuda import TorchLlama, merged_model
from polyseme.engine.encoder import load_encoder
from polyseme.engine.hub import ENCODER, fetch
from polyseme.engine.loading import load_generator

NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
TEXTS = [
    (" fox owl; mole,", " noun:", " a wild creature", " like a otter\n"),
    (" fox owl; mole,", " noun:", " a wild", " game\n"),
    (" fox", " owl", "; mole, verb:", " eat with"),
    (" piano; drum,", " adjective:", " sounding", " like a piano or a drum\n"),
]


@pytest.fixture(scope="module")
def plain(adapter, tiny_llama):
    return merged_model(fetch(str(tiny_llama)), adapter, torch.float32)


@pytest.fixture(scope="module")
def exact(generator, plain):
    """The same tree and search, with no rounding."""
    return replace(generator, network=TorchLlama(plain))


@pytest.fixture(scope="module")
def asked(topics):
    return [
        f"{prompts.evidence(words[i], words[i + 1 : 7])} {pos}:"
        for words in (topics["animal"], topics["food"], topics["music"])
        for i, pos in enumerate(["noun", "verb", "adjective"])
    ]


def plain_scores(plain, tokenizer):
    for pieces in TEXTS:
        ids = [tokenizer.encode(piece).ids for piece in pieces]
        tokens = torch.tensor([0, *(token for piece in ids for token in piece)])
        odds = plain(tokens[None]).logits[0, :-1].log_softmax(-1).gather(1, tokens[1:, None])
        yield [part.sum().item() for part in odds.split([len(piece) for piece in ids])[1:]]


def test_scores_agree_with_transformers(generator, exact, plain):
    expected = list(plain_scores(plain, generator.tokenizer))
    np.testing.assert_allclose(exact.score(TEXTS)[0], expected, atol=1e-3)
    scores, following = generator.score(TEXTS)
    np.testing.assert_allclose(scores, expected, atol=0.5)
    np.testing.assert_allclose(np.exp(following), np.exp(exact.score(TEXTS)[1]), atol=0.03)


@NO_GPU
def test_the_gpu_agrees_with_transformers(adapter, plain, exact, asked, monkeypatch):
    monkeypatch.setenv("POLYSEME_DEVICE", "cuda")
    gpu = load_generator(adapter)
    assert not gpu.parallel
    np.testing.assert_allclose(
        gpu.score(TEXTS)[0], list(plain_scores(plain, gpu.tokenizer)), atol=0.25
    )
    ours, theirs = (g.complete(asked[4:5], prompts.END, 24, 2)[0][0] for g in (gpu, exact))
    assert ours[0].split()[:2] == theirs[0].split()[:2]


def test_a_device_that_cannot_be_used_is_named(adapter, monkeypatch):
    monkeypatch.setenv("POLYSEME_DEVICE", "gpu")
    with pytest.raises(polyseme.InputError, match="cpu or cuda"):
        load_generator(adapter)
    monkeypatch.setenv("POLYSEME_DEVICE", "cuda")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(polyseme.ModelError, match="finds no GPU"):
        load_generator(adapter)


@pytest.mark.parametrize("beams", [2, 3])
def test_beam_search_agrees_with_transformers(exact, plain, asked, beams):
    (end,) = exact.tokenizer.encode(prompts.END).ids
    compared = 0
    for prompt, found in zip(asked, exact.complete(asked, prompts.END, 24, beams), strict=True):
        ids = torch.tensor([[0, *exact.tokenizer.encode(prompt).ids]])
        theirs = plain.generate(
            ids,
            max_new_tokens=24,
            num_beams=beams,
            num_return_sequences=beams,
            early_stopping=True,
            eos_token_id=end,
            pad_token_id=end,
            output_scores=True,
            return_dict_in_generate=True,
        )
        written = theirs.sequences[:, ids.shape[1] :]
        if not (written == end).any(dim=1).all():
            continue  # transformers also returns the texts that it cut short
        texts, compared = exact.tokenizer.decode_batch(written.tolist()), compared + 1
        assert [text for text, _ in found] == [text.strip() for text in texts]
        np.testing.assert_allclose([s for _, s in found], theirs.sequences_scores, atol=1e-3)
    assert compared > len(asked) / 2


def test_a_special_token_in_a_prompt_stays_text(generator):
    assert generator.first not in generator.ids("a <s> b")


def test_a_banned_word_is_not_written(generator, asked):
    (((text, _),),) = generator.complete(asked[4:5], prompts.END, 24)
    (found,) = generator.complete(asked[4:5], prompts.END, 24, 2, [text.split()[0]])
    assert found
    assert all(text.split()[0] not in other.split() for other, _ in found)


def test_a_result_depends_on_neither_the_batch_nor_the_threads(generator, asked, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = [generator.complete([prompt], prompts.END, 24, 2)[0] for prompt in asked]
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    monkeypatch.setattr(generator.network, "chunk", 7)
    assert generator.complete(asked, prompts.END, 24, 2) == alone


def test_what_was_read_survives_the_growth_of_the_memory(generator):
    remembering, choices = generator.remembering(), [" noun", " verb"]
    for prompt in (" fox", " fox" + " owl mole" * 9):
        assert (remembering.choose([prompt], choices) == generator.choose([prompt], choices)).all()


def test_a_shared_prefix_is_read_once(generator, monkeypatch):
    read, counts = generator.network.forward, []
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setattr(
        generator.network, "forward", lambda ids, *rest: counts.append(len(ids)) or read(ids, *rest)
    )
    remembering = generator.remembering()
    remembering.choose([" fox owl mole", " fox owl otter"], [" noun", " verb"])
    remembering.choose([" fox owl otter fox", " fox"], [" noun", " verb"])
    assert counts == [5, 1]


def test_the_encoder_agrees_with_transformers():
    base = fetch(*ENCODER)
    plain = AutoModel.from_pretrained(base.folder)
    base.tokenizer.no_padding()
    texts = ["bat", "a small burrowing mammal", "a spy " * 200, "bat"]
    for text, ours in zip(texts, load_encoder().embed(texts), strict=True):
        states = plain(torch.tensor([base.tokenizer.encode(text).ids])).last_hidden_state
        theirs = states[0].mean(0).detach().numpy()
        assert ours @ theirs / np.linalg.norm(theirs) > 0.98
