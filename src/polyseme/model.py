"""The facade: load or build a model, then ask it for senses and definitions."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from polyseme import storage
from polyseme.atoms.parts_of_speech import dominant_pos, pos_name
from polyseme.atoms.senses import describe
from polyseme.atoms.settings import BuildSettings
from polyseme.atoms.space import Space, unit
from polyseme.define import KINDS, Definer, Query, definer_module
from polyseme.define.settings import TrainSettings
from polyseme.dictionary import read_dictionary
from polyseme.dictionary.splits import Splits, with_vectors
from polyseme.entries import Entry, Sense
from polyseme.errors import InputError, ModelError, UnknownWordError
from polyseme.progress import log
from polyseme.select import select

ENGLISH = Path(__file__).parent / "english"
_BATCH = {"lm": 4, "lstm": 128, "nearest": 128}  # words
_TRAINED_ON = "trained-on.txt"


class Model:
    """Word vectors, their atoms and a definer. Get one from `load` or `build`."""

    def __init__(self, space: Space, manifest: storage.Manifest, definer_folder: Path | None):
        self.space = space
        self.manifest = manifest
        self._own_definer = definer_folder

    @property
    def definer_folder(self) -> Path:
        """The model's own definer or, if it was never trained, the embedded model's."""
        return self._own_definer or ENGLISH / storage.DEFINER

    @cached_property
    def definer(self) -> Definer:
        name, folder = self.manifest.definer, self.definer_folder
        if KINDS[name] != "lm":  # which reads its evidence as words, and so serves any vectors
            mark = folder / _TRAINED_ON
            if not mark.is_file() or mark.read_text("ascii") != self.space.fingerprint:
                raise ModelError(
                    f"the {name} definer in {folder} was not trained on this model's vectors; "
                    "train it again"
                )
        return definer_module(name).load(folder, self.space)

    def info(self) -> dict[str, Any]:
        """What the model holds."""
        return {
            "format": self.manifest.format,
            "words": len(self.space.words),
            "dimensions": self.space.atoms.shape[1],
            "atoms": len(self.space.atoms),
            "sparsity": self.space.code_atoms.shape[1],
            "unexplained": self.manifest.unexplained,
            "definer": self.manifest.definer,
            "fingerprint": self.space.fingerprint,
        }

    def __repr__(self) -> str:
        return "<Model: {words:,} words, {atoms:,} atoms, {definer}>".format(**self.info())

    def __contains__(self, word: str) -> bool:
        return self.space.find(word) is not None

    def senses(self, word: str) -> tuple[Sense, ...]:
        """A word's atoms and their evidence, heaviest first. This starts no neural network."""
        return self.query(word).senses

    def query(self, word: str, hide_word: bool = False) -> Query:
        """What a definer reads of a word."""
        row = self.space.row(word)
        word, vector = self.space.words[row], self.space.vectors[row]
        senses = describe(self.space, word, vector, *self.space.sense_atoms(row))
        return Query(word, vector, senses, hide_word)

    def define(self, word: str, *, keep_all: bool = False, hide_word: bool = False) -> Entry:
        """A definition for each sense of a word.

        `keep_all` adds the doubtful definitions. `hide_word` keeps the word's spelling from the
        definer, so that the definitions say what the vector holds.
        """
        return self._entries([self.query(word, hide_word)], keep_all)[0]

    def define_many(
        self,
        words: Iterable[str],
        *,
        keep_all: bool = False,
        hide_word: bool = False,
        missing: list[UnknownWordError] | None = None,
    ) -> Iterator[Entry]:
        """The entries of many words, in order, batched and lazy.

        An unknown word does not stop the others. Its error is added to `missing` or, with no such
        list, logged as a warning.
        """
        if isinstance(words, str):
            raise InputError("define_many takes a list of words; for one word, call define")
        queries = self.queries(words, hide_word, missing)
        while batch := list(islice(queries, _BATCH[KINDS[self.manifest.definer]])):
            yield from self._entries(batch, keep_all)

    def queries(
        self, words: Iterable[str], hide_word: bool, missing: list[UnknownWordError] | None
    ) -> Iterator[Query]:
        """The queries of the known words; `missing` is as for `define_many`."""
        for word in words:
            try:
                yield self.query(word, hide_word)
            except UnknownWordError as error:
                log.warning("%s", error) if missing is None else missing.append(error)

    def define_vector(self, vector: ArrayLike, *, keep_all: bool = False) -> Entry:
        """Define any vector of the space that the model was built from, with no word."""
        from polyseme.atoms.pursuit import encode

        space, given = self.space, np.asarray(vector, np.float32)
        if given.shape != space.mean.shape or not np.isfinite(given).all() or not given.any():
            raise InputError(f"a vector must be {len(space.mean)} finite numbers, not all zero")
        centred = unit(unit(given) - space.mean)
        atoms, weights = encode(centred[None], space.atoms, space.code_atoms.shape[1])
        senses = describe(space, None, centred, *space.positive(atoms[0], weights[0]))
        return self._entries([Query(None, centred, senses, hide_word=True)], keep_all)[0]

    def vector(self, word: str) -> np.ndarray:
        """A word's vector as it was before the model normalised and centred it."""
        row = self.space.row(word)
        centred, mean = self.space.vectors[row], self.space.mean
        along = centred @ mean  # solve |mean + t · centred| = 1 for t > 0
        return self.space.norms[row] * (
            mean + (np.sqrt(along**2 + 1 - mean @ mean) - along) * centred
        )

    def _entries(self, queries: list[Query], keep_all: bool) -> list[Entry]:
        kind = KINDS[self.manifest.definer]
        return [
            Entry(query.word, select(kind, query, candidates, keep_all), self._base_form(query))
            for query, candidates in zip(queries, self.definer.propose(queries), strict=True)
        ]

    def _base_form(self, query: Query) -> str | None:
        if query.word is None:
            return None
        base = self.space.base_form(self.space.rows[query.word])
        return None if base == query.word else base

    def save(self, folder: str | Path, *, force: bool = False) -> None:
        """Write the model. `force` lets it replace another model, and never anything else."""
        storage.check_target(Path(folder), force)
        with storage.replacing(Path(folder)) as new:
            storage.write_model(new, self.manifest, self.space)
            if self._own_definer:
                shutil.copytree(self._own_definer, new / storage.DEFINER)

    def train(
        self, out: str | Path, settings: TrainSettings, splits: Splits, *, force: bool = False
    ) -> "Model":
        """Save a copy of this model with a newly trained definer, and return it.

        Checkpoints are kept in `OUT.partial`, so the same call resumes a run that was killed.
        """
        out = Path(out).resolve()
        storage.check_target(out, force)
        module = definer_module(settings.definer)
        splits = with_vectors(splits, self.__contains__)
        run = [self.space.fingerprint, asdict(replace(settings, max_minutes=None)), splits.digest()]
        with storage.work_folder(out, run) as work:
            folder = work / storage.DEFINER
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            module.train(self.space, splits, settings, folder, work)
            (folder / _TRAINED_ON).write_text(self.space.fingerprint, "ascii")
            manifest = replace(self.manifest, definer=settings.definer, training=asdict(settings))
            Model(self.space, manifest, folder).save(out, force=force)
        return load(out)


def load(folder: str | Path | None = None) -> Model:
    """The model in a folder, or the embedded English model."""
    path = ENGLISH if folder is None else Path(folder).expanduser()
    manifest, space = storage.read_model(path)
    if manifest.definer not in KINDS:
        raise ModelError(f"{path} has the unknown definer {manifest.definer!r}; upgrade polyseme")
    own = path.resolve() / storage.DEFINER
    if manifest.training and not own.is_dir():
        raise ModelError(f"{path} has lost its {storage.DEFINER} folder; copy or train it again")
    return Model(space, manifest, own if own.is_dir() else None)


def build(
    source: Any,
    *,
    atoms_from: str | Path | ArrayLike | None = None,
    dictionary: str | Path | None = None,
    **settings: Any,
) -> Model:
    """A model from a file of vectors, or from an object with `index_to_key` and `vectors`.

    `atoms_from` gives the atoms, so that none are learned. `dictionary` extends the table of parts
    of speech. The other arguments are the fields of `BuildSettings`.
    """
    from polyseme.atoms.decompose import decompose
    from polyseme.atoms.exchange import read_atoms
    from polyseme.vectors import read_vectors

    chosen = BuildSettings(**settings)
    if atoms_from is not None and chosen.atoms is not None:
        raise InputError("give either a number of atoms or the atoms themselves, not both")
    atoms = None if atoms_from is None else read_atoms(atoms_from)
    english = load().space
    table = {w: pos for w, c in zip(english.words, english.word_pos, strict=True) if (pos := pos_name(c))}
    if dictionary is not None:
        table |= dominant_pos(read_dictionary(dictionary))
    vectors = read_vectors(source, chosen.limit)
    space, unexplained = decompose(vectors.words, vectors.values, chosen, table, atoms)
    manifest = storage.Manifest(space.fingerprint, round(unexplained, 4), asdict(chosen))
    return Model(space, manifest, None)
