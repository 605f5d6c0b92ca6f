"""The settings of a run, and the inputs that its parts share."""

import csv
import os
import random
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace
from typing import Annotated

import numpy as np
from cyclopts import Parameter
from cyclopts.types import PositiveInt, ResolvedExistingDirectory, ResolvedExistingPath

import polyseme
from benchmarks.measure import ROOT, apart
from polyseme.dictionary import read_dictionary
from polyseme.vectors import Vectors, read_vectors

WARM = "guitar"
"""The word that loads a model before the clock starts. It is never drawn."""
NO_NETWORKS = {"POLYSEME_CACHE": os.devnull}
"""In this environment a command fails if it loads a neural network, as a missed cache would."""
_REAL = 100_000  # words


@dataclass(frozen=True, kw_only=True)
class Run:
    quick: bool = False
    """Shrink every input, to see that the parts work. The figures then mean nothing."""
    words: PositiveInt = 300
    """How many words `defining` and `words` time."""
    terms: PositiveInt = 100
    """How many terms `glossary` times."""
    best_words: PositiveInt = 8
    """How many words `best` times, of 60."""
    vectors: ResolvedExistingPath | None = None
    """At least 100,000 real vectors, such as en_core_web_lg, for atoms, scale and reading."""
    corpus: ResolvedExistingDirectory | None = None
    """A folder of many documents, for table, corpus and embedding."""
    html: ResolvedExistingDirectory | None = None
    """A manual in HTML, for indexing, glossary and term."""
    small_gguf: tuple[ResolvedExistingPath, ...] = ()
    """The small model, from benchmarks/gguf_file.py. prefill tries each file, words the first."""
    large_gguf: tuple[ResolvedExistingPath, ...] = ()
    """The large model, likewise. prefill tries each file, glossary and term the first."""
    slots: PositiveInt = 16
    """How many requests llama.cpp's server works on at once."""
    release_python: Path | None = None
    """A Python that has polyseme 0.1.0 with its corpus extra, for indexing and known."""
    pdfs: ResolvedExistingDirectory | None = None
    """A folder with PDFs somewhere in it, packed or not, such as /usr/share/doc, for pdf."""
    marked_terms: ResolvedExistingDirectory | None = None
    """For terms: folders that each have docs/, and in gold.tsv the terms that people marked."""
    glossaries: ResolvedExistingDirectory | None = None
    """For terms: folders that each have docs/, and their glossary with a header in gold.tsv."""
    gensim_python: Path | None = None
    """A Python from 3.11 to 3.13 that has gensim, for reading and embedding."""
    model: ResolvedExistingDirectory | None = None
    """The model on whose vocabulary lstm trains. By default the embedded one."""
    seed: int = 0
    """Draws the words."""
    scratch: Annotated[Path, Parameter(parse=False)] = field(default_factory=Path)

    def size[T](self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def path(self, name: str) -> Path:
        """A path that nothing has used."""
        return Path(mkdtemp(dir=self.scratch), name)

    def written(self, name: str, lines: Iterable[str]) -> Path:
        path = self.path(name)
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path

    def tenth_of_corpus(self) -> Path:
        """A copy of every tenth file by size."""
        files = sorted((p.stat().st_size, p) for p in self.corpus.rglob("*") if p.is_file())
        target = self.path("documents")
        for _, path in files[4::10]:
            copy = target / path.relative_to(self.corpus)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        return target

    def draw(self, count: int) -> list[str]:
        """Words in a seeded order, one from each of `count` equal bands of frequency."""
        words, chance = _ordinary_words(), random.Random(self.seed)
        bands = np.array_split(np.arange(len(words)), count)
        return chance.sample([words[chance.choice(band.tolist())] for band in bands], count)

    def glossary(self, words: Sequence[str], each: int | None = None) -> Path:
        """A table of words, with their first WordNet definitions."""
        rows = (f"{word}\t{text}" for word in words for text in wordnet()[word][:each])
        return self.written("glossary.tsv", ["word\tdefinition", *rows])

    def outputs(self, words: Sequence[str], name: str = "outputs") -> Path:
        """A system's table, with three definitions of each word, drawn from all of WordNet's."""
        chance, texts = random.Random(name), sorted(set().union(*wordnet().values()))
        rows = (f"{word}\t{text}" for word in words for text in chance.sample(texts, 3))
        return self.written(f"{name}.tsv", ["word\tdefinition", *rows])

    def defined(self, count: int) -> list[str]:
        """Words drawn at random among those that are WordNet's headwords."""
        words = [word for word in _ordinary_words() if word in wordnet()]
        return random.Random(self.seed).sample(words, count)


def warm_up() -> None:
    """Convert the networks and compile the kernels, which a user waits for only once."""
    model = polyseme.load(cache=False)
    model.define(WARM)
    model.define_vector(model.vector(WARM))
    words, vectors = model.space.words[:500], model.space.vectors[:500]
    polyseme.build(SimpleNamespace(index_to_key=list(words), vectors=np.array(vectors)))


@cache
def _ordinary_words() -> list[str]:
    """The model's lower-case words that WordNet has so, less those of the lists in data/."""
    listed = {WARM}
    for path in (ROOT / "data").glob("*.txt"):
        listed.update(path.read_text("utf-8").split())
    for path in (ROOT / "data").glob("*.tsv"):
        with path.open(encoding="utf-8") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            listed.update(row.get("word") or row["term"] for row in rows)
    space = polyseme.load(cache=False).space
    return [
        word
        for at, word in enumerate(space.words)
        if word.isascii() and word.isalpha() and word.islower() and len(word) > 2
        if (forms := {word, space.base_form(at)}).isdisjoint(listed)
        if any(form in wordnet() for form in forms)
    ]


@cache
def wordnet() -> dict[str, list[str]]:
    """Each word's distinct definitions."""
    texts = defaultdict(dict)
    for gloss in read_dictionary():
        texts[gloss.word][" ".join(gloss.text.split())] = None
    return {word: list(own) for word, own in texts.items()}


def cheap_entries(run: Run, words: Sequence[str], keep_all: bool = False) -> list[polyseme.Entry]:
    """Entries for work that only passes them on: a few real ones, under other headwords."""
    real = _real_entries(run, keep_all)
    return [replace(entry, word=word) for word, entry in zip(words, cycle(real))]


@cache
def _real_entries(run: Run, keep_all: bool) -> list[polyseme.Entry]:
    return apart(_define, run.draw(run.size(8, 2)), keep_all)


def _define(words: list[str], keep_all: bool) -> list[polyseme.Entry]:
    return list(polyseme.load(cache=False).define_many(words, keep_all=keep_all))


@cache
def real_vectors(run: Run) -> Vectors:
    """The first words of `--vectors`."""
    vectors = read_vectors(run.vectors, run.size(_REAL, 2000))
    return Vectors([word.replace(" ", "_") for word in vectors.words], vectors.values)


def _rows(run: Run) -> Iterator[tuple[str, np.ndarray]]:
    """The real vectors, and then compounds of two of them without end."""
    real, chance = real_vectors(run), np.random.default_rng(run.seed)
    yield from zip(real.words, real.values, strict=True)
    seen = set(real.words)
    while True:
        others = chance.permutation(len(real.words))
        mixed = real.values + real.values[others] / 2
        for word, other, row in zip(real.words, others.tolist(), mixed, strict=True):
            if (compound := real.words[other] + word) not in seen:
                seen.add(compound)
                yield compound, row


@cache
def vector_file(run: Run, count: int, binary: bool) -> Path:
    """A word2vec file of so many words."""
    path = run.path("vectors.bin" if binary else "vectors.txt")
    dimensions = real_vectors(run).values.shape[1]
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (count, dimensions))
        for word, row in islice(_rows(run), count):
            body = b" " + row.tobytes() if binary else b" %.6f" * dimensions % tuple(row.tolist())
            file.write(word.encode() + body + b"\n")
    return path
