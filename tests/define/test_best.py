"""Pooling and judging, with the real small model and a scripted large one."""

import numpy as np
import pytest

import polyseme
from polyseme.define.best import prompts

SENSES = {
    "spy": "an agent who works in secret inside an enemy group",
    "skin": "a small dark raised spot on the skin",
}
WRONG = "a kind of cheerful marching song"


class Large:
    """It guesses `mole`, and believes only its own two senses."""

    parallel = False

    def __init__(self):
        self.prompts = []

    def adapted(self, adapter):
        return self

    def remembering(self):
        return self

    def choose(self, asked, choices):
        return np.tile(np.eye(len(choices))[0] * 0.94 + 0.01, (len(asked), 1))

    def complete(self, asked, *_):
        self.prompts += asked
        if asked and asked[0].endswith("all near:"):
            return [[("mole", -0.1)]]
        texts = (next((t for cue, t in SENSES.items() if cue in p), WRONG) for p in asked)
        return [[(text, -0.4)] for text in texts]

    def score(self, texts):
        self.verified = texts
        right = np.array([any(sense in text for sense in SENSES.values()) for text, *_ in texts])
        scores = np.where(right[:, None], [-0.1, -0.01], [-14, -7]).astype(np.float32)
        guesses = np.random.default_rng(0).normal(-9, 3, (len(texts), 400)).astype(np.float32)
        return scores, np.minimum(guesses, -0.1)

    def choose_along(self, texts, choices):
        self.judged = texts
        new = np.eye(len(choices))[choices.index(prompts.RIGHT)]
        return [np.tile(new, (len(text) - 1, 1)) for text in texts]


@pytest.fixture
def large(monkeypatch):
    scripted = Large()
    monkeypatch.setattr("polyseme.define.best.load_large", lambda: scripted)
    return scripted


def test_both_models_drafts_are_judged_once_and_the_verdicts_decide(large):
    model = polyseme.load(best=True)
    entry = model.define("mole")
    assert {each.text for each in entry.definitions} == set(SENSES.values())
    assert len(large.verified) == len(set(large.verified)) > 5
    assert model.info()["definer"] == "best"
    assert polyseme.load().pipeline.cached(model.pipeline.query("mole")) is None


def test_a_hidden_word_is_guessed_from_its_leads_and_never_read(large):
    assert polyseme.load(best=True).define("python", hide_word=True).word == "python"
    assert large.judged[0][0] == prompts.judging("mole")
    assert not any("python" in text for text in (*large.prompts, *large.judged[0]))


def test_a_context_gets_the_one_sense_that_is_written_from_it(large):
    sentence = "The mole was a spy for years."
    (definition,) = polyseme.load(best=True).define("mole", context=sentence).definitions
    assert definition.text == SENSES["spy"]
    assert all(sentence in prompt for prompt in large.prompts)
