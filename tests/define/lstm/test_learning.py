"""The toy language: what each variant can and cannot learn."""

import numpy as np
import pytest

from polyseme.define import lstm
from polyseme.define.lstm.traces import read_matching
from polyseme.define.lstm.trainer import Trainer, encode
from polyseme.dictionary.splits import Splits
from polyseme.entries import Gloss
from polyseme.paper.measure import repetition


def recall(toy, definer):
    """The share of the test words' senses whose definition is among the outputs."""
    return np.mean(
        [
            toy.meanings[sense.atom] in [candidate.text for candidate in candidates]
            for query, candidates in zip(toy.queries, definer.propose(toy.queries), strict=True)
            for sense in query.senses
        ]
    )


def matching_accuracy(toy, network):
    examples = encode(network, toy.space, toy.splits.test)
    everything = np.arange(len(examples))
    _, logits = network.eval().match(examples.batch(everything, "cpu"), 1.0)
    atoms = examples.atoms[everything, logits.argmax(1)]
    return np.mean([toy.meanings[a] == g.text for a, g in zip(atoms, toy.splits.test, strict=True)])


@pytest.mark.parametrize("name", ["gs", "stgs"])
def test_match_learns_the_planted_senses(toy, trained, name):
    untrained = Trainer.start(toy.space, toy.splits.train, name, toy.settings).network.cpu()
    assert matching_accuracy(toy, untrained) < 0.75
    assert matching_accuracy(toy, lstm.load(trained(name), toy.space).network) > 0.9


@pytest.mark.parametrize("name", ["gs", "stgs"])
def test_each_atom_of_an_unseen_word_gets_its_own_definition(toy, trained, name):
    proposed = lstm.load(trained(name), toy.space).propose(toy.queries)
    assert [len(candidates) for candidates in proposed] == [2] * len(toy.queries)
    right = [c.text == toy.meanings[c.sense.atom] for candidates in proposed for c in candidates]
    assert np.mean(right) > 0.85


def test_w2def_finds_only_one_of_two_senses(toy, trained):
    assert 0.35 < recall(toy, lstm.load(trained("w2def"), toy.space)) <= 0.5


def test_random_learns_the_language_but_not_the_words(toy, trained):
    assert recall(toy, lstm.load(trained("random"), toy.space)) < 0.25


def test_match_weights_concentrate_through_training(toy, trained):
    traces = [
        trace
        for word in toy.space.words[:20]
        for trace in read_matching(trained("gs"), word, toy.queries[0].senses)
    ]
    weights = np.array([trace.weights for trace in traces])  # [definition, epoch, atom]
    assert weights.shape == (40, toy.settings.epochs, 2)
    assert weights.sum(2) == pytest.approx(1, abs=0.01)
    planted = weights[np.arange(40), :, np.arange(40) % 2].mean(0)
    assert planted[-1] > max(0.9, planted[0] + 0.1)


@pytest.mark.parametrize("name", ["gs", "stgs"])
def test_gradients_reach_every_weight_of_match(toy, name):
    trainer = Trainer.start(toy.space, toy.splits.train, name, toy.settings)
    trainer.step(np.arange(32), 1.0, regularize=False)
    for weight in trainer.network.matcher.parameters():
        assert weight.grad.isfinite().all() and weight.grad.any()


def test_the_regularizer_cuts_repetition(toy, train):
    # No definition repeats a letter, which a small LSTM is slow to notice.
    random = np.random.default_rng(0)
    glosses = [
        Gloss(w, " ".join(random.permutation(list("abcdefgh"))[:5])) for w in toy.space.words
    ]
    splits = Splits(glosses[:380], glosses[380:])

    def repeats(regularizer):
        folder = train(
            "heu", splits=splits, regularizer=regularizer, decay=1.0, learning_rate=0.003
        )
        return repetition(lstm.load(folder, toy.space).sample(toy.queries * 15))

    assert repeats(True) < 0.7 * repeats(False)
