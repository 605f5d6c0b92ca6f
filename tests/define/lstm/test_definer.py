import shutil
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from polyseme.define import lstm
from polyseme.define.lstm.examples import Batch
from polyseme.define.lstm.lexicon import END, UNKNOWN, Lexicon
from polyseme.define.lstm.network import Network
from polyseme.define.lstm.search import beam_search, sample
from polyseme.define.lstm.settings import LstmSettings
from polyseme.errors import ModelError

PLAIN = LstmSettings(units=8, max_tokens=2, characters=False, guidance=0, repeat_words=True)


@pytest.fixture
def tiny():
    """An untrained network over three words, with the inputs for one word."""
    torch.manual_seed(0)
    network = Network("w2def", PLAIN, Lexicon(["</s>", "?", "a", "b", "c"], ""), 8).eval()
    network.initialise(torch.randn(5, 8) / 3, torch.ones(5))
    word = torch.randn(1, 8) / 3
    return network, word, network.scale * word


def log_probability(network, word, tokens):
    targets = torch.tensor([*tokens, END])[:, None]
    gated, _ = network(Batch(word, torch.zeros(1, 1, 8), torch.zeros(1), torch.zeros(1), targets))
    return network.logits(gated).log_softmax(1).gather(1, targets).sum().item()


def test_a_wide_beam_ranks_every_text_as_the_training_path_does(tiny):
    network, word, v = tiny
    texts = [list(text) for length in (1, 2) for text in product([2, 3, 4], repeat=length)]
    texts.sort(key=lambda text: -log_probability(network, word, text))
    (found,) = beam_search(network, word, v, [[]], 20)
    assert [text.tokens for text in found] == texts
    assert found[0].log_probability == pytest.approx(log_probability(network, word, texts[0]), 1e-5)


def test_samples_follow_the_networks_distribution(tiny):
    network, word, v = tiny
    drawn = sample(network, word.expand(4000, -1), v.expand(4000, -1)).T.tolist()
    for text in ([], [2], [UNKNOWN], [4]):
        share = drawn.count(text + [END] * (3 - len(text))) / 4000
        assert share == pytest.approx(np.exp(log_probability(network, word, text)), abs=0.02)


def test_decoding_bars_the_unknown_token_banned_tokens_and_repeated_content_words():
    lexicon = Lexicon([f"w{index}" for index in range(20)], "")
    network = Network("w2def", replace(PLAIN, max_tokens=4, repeat_words=False), lexicon, 8).eval()
    with torch.no_grad():
        network.output.bias[[UNKNOWN, 19, 18, 17, 5]] = torch.tensor([50.0, 40, 30, 20, 10])
    word = torch.zeros(2, 8)
    first, second = beam_search(network, word, word, [[], [19]])
    assert (first[0].tokens, second[0].tokens) == ([19, 18, 17, 5], [18, 17, 5, 5])


def test_a_batch_gives_what_single_queries_give(toy, trained):
    definer = lstm.load(trained("gs"), toy.space)
    together = [c for candidates in definer.propose(toy.queries[:5]) for c in candidates]
    apart = [c for query in toy.queries[:5] for c in definer.propose([query])[0]]
    assert [(c.text, c.sense, c.pos) for c in together] == [
        (c.text, c.sense, "noun") for c in apart
    ]
    assert [c.likelihood for c in together] == pytest.approx(
        [c.likelihood for c in apart], abs=1e-4
    )
    assert definer.propose([]) == []


def test_a_hidden_word_is_a_bare_vector(toy, train):
    definer = lstm.load(train("heu", characters=True, max_minutes=1e-9), toy.space)
    query = toy.queries[0]
    shown, hidden, bare = (
        definer.propose([variant])[0]
        for variant in (query, replace(query, hide_word=True), replace(query, word=None))
    )
    assert hidden == bare != shown


def test_a_word_with_no_sense_gets_one_definition(toy, trained):
    (candidates,) = lstm.load(trained("gs"), toy.space).propose(
        [replace(toy.queries[0], senses=())]
    )
    assert [candidate.sense for candidate in candidates] == [None]


def test_w2def_star_gives_three_different_texts(toy, trained):
    (three,) = lstm.load(trained("w2def"), toy.space).propose(toy.queries[:1], beam=3)
    assert len({candidate.text for candidate in three}) == 3


def test_the_atom_chooses_the_first_word(toy, trained):
    definer = lstm.load(trained("gs"), toy.space)
    traces = [trace for query in toy.queries[:10] for trace in definer.gates(query)]
    assert traces[0].tokens == [*definer.propose(toy.queries[:1])[0][0].text.split(), "</s>"]
    first = {name: np.mean([t.contributions[name][0] for t in traces]) for name in ("atom", "word")}
    assert first["atom"] > max(0.3, first["word"])


@pytest.mark.parametrize("file", ["network.json", "network.safetensors"])
def test_a_damaged_file_is_one_line(toy, trained, tmp_path, file):
    folder = shutil.copytree(trained("w2def"), tmp_path / "copy")
    (folder / file).write_bytes((folder / file).read_bytes()[:100])
    with pytest.raises(ModelError, match=r"^[^\n]* is damaged [^\n]*train the model again$"):
        lstm.load(folder, toy.space)
