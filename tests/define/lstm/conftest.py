"""A toy language with planted senses: each word mixes two atoms, and has the definition of each."""

from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from polyseme.atoms.space import Space
from polyseme.define import lstm
from polyseme.define.lstm.settings import LstmSettings
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.engine.linalg import unit
from polyseme.entries import Gloss, Sense
from polyseme.senses.queries import Query

MEANINGS = [
    "ζώο που πετά",
    "ξύλο για παιχνίδι",
    "όχθη ενός ποταμού",
    "μέρος με χρήματα",
    "φως από κερί",
    "γλυκό του βάζου",
    "ρούχο για βροχή",
    "πλοίο με πανιά",
    "δέντρο του βουνού",
    "εργαλείο που κόβει",
    "ήχος από καμπάνα",
    "χορός ενός νησιού",
]
SMALL = LstmSettings(epochs=6, units=32, batch=32, learning_rate=0.01, characters=False, bf16=False)


def planted(words=400, dimensions=80):
    """No word of a definition has a vector, so only training can link it to an atom."""
    random = np.random.default_rng(0)
    atoms = np.linalg.qr(random.standard_normal((dimensions, len(MEANINGS))))[0].T
    codes = np.array([random.permutation(len(atoms))[:2] for _ in range(words)])
    weights = -np.sort(-random.uniform(0.5, 1, codes.shape))
    noise = 0.02 * random.standard_normal((words, dimensions))
    return Space(
        words=["".join(random.choice(list("αβγδεζηθικ"), 7)) for _ in range(words)],
        vectors=unit((weights[..., None] * atoms[codes]).sum(1) + noise).astype(np.float32),
        norms=np.ones(words, np.float32),
        mean=np.zeros(dimensions, np.float32),
        atoms=atoms.astype(np.float32),
        code_atoms=codes,
        code_weights=weights.astype(np.float32),
        coherent=np.ones(len(atoms), bool),
        word_pos=np.zeros(words, int),
        atom_pos=np.zeros(len(atoms), int),
        bases=np.arange(words),
        fingerprint="toy",
    )


@pytest.fixture(scope="session")
def toy():
    space = planted()
    glosses = [
        Gloss(word, MEANINGS[atom], "noun")
        for word, code in zip(space.words, space.code_atoms, strict=True)
        for atom in code
    ]
    queries = [
        Query(word, vector, tuple(Sense(int(atom), 1.0, "noun", ()) for atom in code))
        for word, vector, code in zip(space.words, space.vectors, space.code_atoms, strict=True)
    ]
    return SimpleNamespace(
        space=space,
        meanings=MEANINGS,
        settings=SMALL,
        splits=Splits(glosses[:700], glosses[700:740], glosses[740:]),
        queries=queries[370:],  # of the test words
    )


@pytest.fixture(scope="session")
def train(toy, tmp_path_factory):
    """Trains on the toy language, and gives the definer's folder."""

    def run(name, *, splits=None, work=None, max_minutes=None, seed=0, **changes):
        folder = tmp_path_factory.mktemp(name)
        settings = TrainSettings(
            definer=name, seed=seed, max_minutes=max_minutes, lstm=replace(SMALL, **changes)
        )
        work = work or tmp_path_factory.mktemp("work")
        lstm.train(toy.space, splits or toy.splits, settings, folder, work)
        return folder

    return run


@pytest.fixture(scope="session")
def trained(train):
    """Like `train` with the usual settings, once for each definer."""
    return cache(train)
