"""Rebuild the embedded English model from its sources. docs/code.md says how to get them."""

import logging
import re
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import cyclopts
from labelled import DATA, listed

import polyseme
from polyseme.atoms.decompose import decompose
from polyseme.atoms.packing import PackedVectors
from polyseme.atoms.parts_of_speech import dominant_pos
from polyseme.atoms.settings import BuildSettings
from polyseme.define.lm import UNSEEN
from polyseme.define.lm.settings import AdapterSettings
from polyseme.define.settings import TrainSettings
from polyseme.dictionary import read_dictionary
from polyseme.dictionary.splits import split
from polyseme.files.stored import DEFINER, ENGLISH
from polyseme.store import storage
from polyseme.training import train_model
from polyseme.vectors import read_vectors

WORDS = 80_000
FREQUENT = 55_000  # beyond these, most words that no dictionary lists are names and misspellings
SPELLING = re.compile(r"[a-z]+(?:-[a-z]+)*")


def build_space(spacy_folder: Path, out: Path) -> None:
    glosses = read_dictionary()
    headwords = {gloss.word for gloss in glosses}
    source = read_vectors(spacy_folder)
    rows = [row for row, word in enumerate(source.words) if SPELLING.fullmatch(word)]
    rare = sorted(rows[FREQUENT:], key=lambda row: source.words[row] not in headwords)
    rows = rows[:FREQUENT] + sorted(rare[: WORDS - FREQUENT])
    known = split(glosses, listed("held-out-words.txt"))
    settings = BuildSettings(atoms=4000, learn_words=60_000)
    space, unexplained = decompose(
        [source.words[row] for row in rows],
        source.values[rows],
        settings,
        dominant_pos([*known.train, *known.validation]),
    )
    manifest = storage.Manifest(space.fingerprint, round(unexplained, 4), asdict(settings))
    polyseme.Model(space, manifest, None).save(out)


def main(spacy_folder: Path, work: Path) -> None:
    """Write the embedded model. Run it again to resume.

    Parameters
    ----------
    spacy_folder
        The folder of en_core_web_lg 3.8.0.
    work
        Receives `english-full`, the model with unquantised vectors, and `english-trained`.
    """
    full, trained = work / "english-full", work / "english-trained"
    if not full.exists():
        build_space(spacy_folder, full)
    if not trained.exists():
        held_out = listed("held-out-words.txt") + listed("ranker-words.txt")
        settings = TrainSettings(lm=AdapterSettings(fresh=True, examples=36_000))
        train_model(polyseme.load(full), trained, settings, split(read_dictionary(), held_out))
    model = polyseme.load(trained)
    packed = replace(model.space, vectors=PackedVectors.pack(model.space.vectors[:]))
    with storage.replacing(ENGLISH) as new:
        storage.write_model(new, model.manifest, packed)
        shutil.copytree(model.pipeline.backend.folder, new / DEFINER)
        shutil.copy(DATA / "held-out-words.txt", new / DEFINER / UNSEEN)  # less the ranker's words
        for name in ("README.md", "WORDNET-LICENSE"):
            shutil.copy(ENGLISH / name, new)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    cyclopts.run(main)
