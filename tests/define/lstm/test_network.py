"""The fast paths against the paper's equations."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from polyseme.define.lstm.examples import NO_ATOM, Examples
from polyseme.define.lstm.layers import FREQUENT_TOKENS, CharCnn, Gate, StackedLstm
from polyseme.define.lstm.lexicon import END, MAX_LETTERS, PAD, UNKNOWN, Lexicon, definition_tokens
from polyseme.define.lstm.matcher import gumbel_softmax, temperature
from polyseme.define.lstm.network import Network
from polyseme.define.lstm.regularizer import Regularizer, count_repeats
from polyseme.define.lstm.settings import LstmSettings
from polyseme.define.lstm.softmax import sample_tokens, sampled_log_probabilities
from polyseme.define.lstm.trainer import Trainer, perplexity
from polyseme.entries import Gloss


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_the_gate_is_the_papers():
    gate, h, v = Gate({"word": 3, "atom": 2}, 4), torch.randn(6, 2, 4), torch.randn(2, 5)
    wz, wr = torch.cat([gate.from_inputs.weight, gate.from_state.weight], 1).split([4, 5])
    bz, br = gate.from_inputs.bias.split([4, 5])
    wh = torch.cat([gate.gated_to_candidate.weight, gate.state_to_candidate.weight], 1)
    both = torch.cat([v.expand(6, 2, 5), h], 2)
    z, r = (both @ wz.T + bz).sigmoid(), (both @ wr.T + br).sigmoid()
    c = (torch.cat([r * v, h], 2) @ wh.T + gate.gated_to_candidate.bias).tanh()
    torch.testing.assert_close(gate(h, v, gate.from_inputs(v)), (1 - z) * h + z * c)
    assert gate.ablate(torch.ones(1, 5), "atom").tolist() == [[1, 1, 1, 0, 0]]


def test_the_character_cnn_is_a_convolution_over_embeddings():
    cnn, spelling = CharCnn(9, 20), torch.randint(1, 9, (3, MAX_LETTERS))
    letters = cnn.embedding(spelling).transpose(1, 2)
    plain = torch.cat([scan(letters).amax(2) for scan in cnn.filters], 1).tanh()
    torch.testing.assert_close(cnn(spelling), plain)


@pytest.mark.parametrize("longest_first", [True, False])
def test_dropping_ended_rows_changes_no_state(longest_first):
    stack, steps = StackedLstm(3, 4, 0.5).eval(), torch.randn(25, 200, 3)
    lengths = torch.arange(200, 0, -1) ** 3 // 340_000 + 1
    needed = torch.arange(25)[:, None] < (lengths if longest_first else lengths.flip(0))
    states = stack(steps, needed)
    torch.testing.assert_close(states[needed], stack.advance(steps)[0][needed])
    assert states[20, -1].any() != longest_first


@pytest.mark.parametrize(
    ("name", "switches", "inputs", "matches"),
    [
        ("gs", {}, {"word": 50, "atom": 50, "part of speech": 300, "characters": 160}, True),
        ("stgs", {"pos": False}, {"word": 50, "atom": 50, "characters": 160}, True),
        ("heu", {"characters": False}, {"word": 50, "atom": 50, "part of speech": 300}, False),
        ("w2def", {}, {"word": 50, "characters": 160}, False),
    ],
)
def test_variants_are_one_network_with_parts_left_out(name, switches, inputs, matches):
    network = Network(name, LstmSettings(**switches), Lexicon(["</s>", "?", "a"], "ab"), 50)
    assert network.gate.inputs == inputs
    assert (network.matcher is not None) == matches
    assert [layer.hidden_size for layer in network.lstm.layers] == [300, 300]


def test_temperature_anneals_to_its_floor():
    assert [temperature(e) for e in (0, 1, 2, 12, 50)] == pytest.approx([1, 0.9, 0.81, 0.3, 0.3])


def test_gumbel_softmax_draws_by_the_logits_and_never_an_empty_slot():
    logits = torch.tensor([0.7, 0.3, 0]).log().clamp(min=-1e4).expand(20_000, 3)
    hard = gumbel_softmax(logits, 0.3, straight_through=True)
    assert set(hard.unique().tolist()) == {0, 1}
    assert hard.mean(0).tolist() == pytest.approx([0.7, 0.3, 0], abs=0.015)
    soft = gumbel_softmax(logits.bfloat16(), 1.0, straight_through=False)
    assert soft.isfinite().all() and not soft[:, 2].any()
    assert 0.5 < soft.max(1).values.mean() < 0.9


def test_sampled_tokens_give_an_unbiased_sum():
    frequency, terms = 1 / torch.arange(1.0, 6001), torch.rand(6000)
    needed, sums = torch.tensor([5, 3000, 5999]), []
    for _ in range(100):
        tokens, chance = sample_tokens(frequency, needed)
        assert tokens[:FREQUENT_TOKENS].tolist() == list(range(FREQUENT_TOKENS))
        assert chance[torch.isin(tokens, needed)].tolist() == [1, 1, 1]
        sums.append((terms[tokens] / chance).sum())
    assert len(tokens) < 2000
    assert np.mean(sums) == pytest.approx(terms.sum().item(), rel=0.01)


def test_the_sampled_softmax_is_close_to_the_full_one():
    lexicon = Lexicon([str(i) for i in range(5000)], "")
    network = Network("w2def", LstmSettings(units=16), lexicon, 16)
    network.initialise(torch.randn(5000, 16) / 4, 20_000 // torch.arange(1, 5001))
    gated, targets = torch.randn(24, 16) / 4, torch.randint(5000, (24,))
    sampled, columns = sampled_log_probabilities(network, gated, targets)
    full = network.logits(gated).log_softmax(1).gather(1, targets[:, None])
    assert sampled.shape[1] < 2000
    torch.testing.assert_close(sampled.gather(1, columns[:, None]), full, atol=0.03, rtol=0)


def test_the_regularizer_is_its_formula():
    truth = torch.tensor([[2, 3, 4, END], [3, 2, END, END]] * 50).T
    drawn = torch.tensor([[2, 2, 2, END], [3, 2, 3, END]] * 50).T
    assert count_repeats(drawn).tolist() == [[100, 100], [0, 100], [0, 0]]
    regularizer = Regularizer(truth, 5)
    regularizer.refresh(drawn)
    assert regularizer.repeat_ratios[:, 1].tolist() == [2, 2, 0]  # clipped
    # In the samples, 200 tokens follow token 2; by the dictionary, 100 of them would be 3.
    assert regularizer.bigram_ratios[2, 3] == pytest.approx(np.log((50 + 3) / (100 + 3)))

    texts = [[2, 3, 4, END], [3, 2, END]]
    places = [(step, text) for step in range(4) for text in texts if step < len(text)]
    log_p, expected = torch.randn(len(places), 5).log_softmax(1), []
    for (step, text), p in zip(places, log_p.exp(), strict=True):
        ratios = regularizer.bigram_ratios[text[step - 1] if step else END, :5].clone()
        for distance in range(1, step + 1):
            ratios[text[step - distance]] += regularizer.repeat_ratios[distance - 1, 1]
        expected.append(p @ ratios)
    columns = torch.tensor([text[step] for step, text in places])
    torch.testing.assert_close(regularizer(log_p, truth[:, :2], columns), torch.stack(expected))


def test_padding_changes_nothing(toy):
    glosses = [Gloss(toy.space.words[0], "ζώο"), Gloss(toy.space.words[1], "φως από κερί που πετά")]
    trainer = Trainer.start(toy.space, glosses, "gs", replace(toy.settings, characters=True))
    network, examples = trainer.network.eval(), trainer.examples
    alone, padded = (network(examples.batch(np.arange(n), trainer.device)) for n in (1, 2))
    torch.testing.assert_close(alone[0], padded[0][[0, 2]])
    torch.testing.assert_close(alone[1][0], padded[1][0])
    each = [perplexity(network, trainer.encode([gloss])) for gloss in glosses]
    assert perplexity(network, examples) == pytest.approx((each[0] ** 2 * each[1] ** 6) ** (1 / 8))


def test_a_word_with_no_atom_trains_in_bf16_too(toy):
    space = replace(toy.space, coherent=np.zeros_like(toy.space.coherent))
    trainer = Trainer.start(space, toy.splits.train, "gs", replace(toy.settings, bf16=True))
    assert (trainer.examples.atoms == NO_ATOM).all()
    losses = [trainer.step(np.arange(32), 0.3, regularize=True)[0] for _ in range(10)]
    assert losses[-1] < 0.8 * losses[0]


def test_heu_keeps_the_atom_nearest_to_the_definition(toy):
    space = toy.space
    first, second = space.code_atoms[0]
    near = [
        space.words[row]
        for row, code in enumerate(space.code_atoms)
        if code[0] == second and first not in code
    ]
    glosses = [Gloss(space.words[0], f"the {near[0]} of {near[1]}"), Gloss(space.words[0], "ζώο")]
    examples = Examples.encode(space, glosses, Lexicon(["</s>", "?"], ""), heuristic=True)
    assert examples.atoms.tolist() == [[second, NO_ATOM], [first, NO_ATOM]]


def test_batches_mix_lengths_and_buckets_do_not(toy):
    random = np.random.default_rng(0)
    glosses = [Gloss(word, "a " * random.integers(1, 11)) for word in toy.space.words]
    examples = Examples.encode(toy.space, glosses, Lexicon(["</s>", "?", "a"], ""))
    batches, buckets = examples.batches(8, random), examples.buckets(8, random)
    for epoch in (batches, buckets):
        assert sorted(np.concatenate(epoch)) == list(range(len(glosses)))
    lengths = examples.lengths[np.stack(batches)]
    assert (np.diff(lengths) <= 0).all() and np.ptp(lengths.mean(1)) < 1.5
    longest = np.array([examples.lengths[bucket].max() for bucket in buckets])
    assert 8 * longest.sum() < 1.03 * examples.lengths.sum()
    assert np.ptp(longest.reshape(-1, 5).mean(1)) < 3  # short and long batches alternate


def test_lexicon():
    texts = [definition_tokens(t) for t in ("(Zoo) A bat, (rare) flying", "a bat", "(only this)")]
    assert texts == [["a", "bat", ",", "flying"], ["a", "bat"], ["(", "only", "this", ")"]]
    lexicon = Lexicon.collect(texts, ["Abc"], 4)
    assert lexicon.encode(["a", "only"]) == [2, UNKNOWN]
    assert lexicon.decode(lexicon.encode(texts[0])) == "a bat, flying"
    assert lexicon.forms("Bats") == lexicon.encode(["bat"])
    assert lexicon.spell(None) == [PAD] * MAX_LETTERS
    assert lexicon.spell("a" * 7 + "b" * 30 + "c" * 7) == lexicon.spell("a" * 7 + "c" * 7)
