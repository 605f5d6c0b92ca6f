"""The commands that describe and make models: `info`, `build`, `atoms` and `train`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import polyseme
from polyseme.atoms.exchange import export_atoms
from polyseme.atoms.settings import BuildSettings
from polyseme.corpus.settings import CorpusSettings
from polyseme.define.settings import TrainSettings
from polyseme.dictionary import read_dictionary
from polyseme.dictionary.splits import split
from polyseme.dictionary.word_list import read_words
from polyseme.progress import log
from polyseme.store import storage
from polyseme.text.controls import spell_controls
from polyseme.training import train_model


def info(*, format: Literal["text", "json"] = "text", model: Path | None = None) -> None:
    """Say what a model holds.

    Parameters
    ----------
    format
        Text to read, or JSON.
    model
        A model's folder. By default the embedded English model.
    """
    facts = polyseme.load(model).info()
    lines = (spell_controls(f"{name:<12} {value}") for name, value in facts.items())
    print(json.dumps(facts) if format == "json" else "\n".join(lines))


def build(
    vectors: str | None = None,
    /,
    *,
    out: Path,
    corpus: Path | None = None,
    reading: Annotated[CorpusSettings | None, Parameter(name="*", group="With --corpus")] = None,
    settings: Annotated[BuildSettings | None, Parameter(name="*")] = None,
    atoms_from: Path | None = None,
    dictionary: list[Path] | None = None,
    force: bool = False,
) -> None:
    """Make a model from word vectors, or from documents. It defines words with no training.

    Parameters
    ----------
    vectors
        A word2vec, GloVe or fastText file, a spaCy model's folder, or hf://owner/repo/file.
    out
        The folder to write.
    corpus
        A folder of text, Markdown, HTML, PDF and office files and the like, or one such file.
    atoms_from
        Use these atoms, and learn none: a .npy, an .npz from `polyseme atoms`, or text.
    dictionary
        A dictionary whose parts of speech extend the built-in ones.
    force
        Let --out replace a model.
    """
    storage.check_target(out, force)
    chosen = asdict(settings or BuildSettings()) | (asdict(reading) if reading else {})
    model = polyseme.build(
        vectors, corpus=corpus, atoms_from=atoms_from, dictionary=dictionary, **chosen
    )
    model.save(out, force=force)
    summary = "{words:,} words, {atoms:,} atoms, {unexplained:.0%} unexplained"
    log.info("Wrote %s: %s", out, summary.format(**model.info()))


def atoms(output: Path, /, *, model: Path | None = None) -> None:
    """Export a model's atoms and every word's code as a numpy archive.

    Parameters
    ----------
    output
        The .npz file to create.
    model
        A model's folder. By default the embedded English model.
    """
    export_atoms(polyseme.load(model).space, output)


def train(
    *,
    out: Path,
    settings: Annotated[TrainSettings | None, Parameter(name="*", negative=None)] = None,
    dictionary: list[Path] | None = None,
    exclude: Path | None = None,
    validation: Path | None = None,
    test: Path | None = None,
    model: Path | None = None,
    force: bool = False,
) -> None:
    """Make a model with a newly trained definer. Run it again to resume after a kill.

    Parameters
    ----------
    out
        The folder to write.
    dictionary
        The definitions to learn from; repeat it to combine several. By default, WordNet.
    exclude
        A list of words to keep out of training, with their inflections and shared definitions.
    validation
        A published validation table, in place of a seeded share of the dictionary.
    test
        A published test table, which is kept out of training.
    model
        The model whose vectors and atoms to use. By default the embedded English model.
    force
        Let --out replace a model.
    """
    storage.check_target(out, force)
    source = polyseme.load(model)
    if settings is None:
        settings = TrainSettings(definer="passages" if source.corpus and dictionary else "lm")
    splits = split(
        read_dictionary(dictionary),
        read_words(exclude) if exclude else (),
        settings.seed,
        validation=read_dictionary(validation) if validation else None,
        test=read_dictionary(test) if test else (),
    )
    train_model(source, out, settings, splits, force=force)
    log.info("Wrote %s", out)
