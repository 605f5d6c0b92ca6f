"""The facade: load or build a model, then ask it for senses and definitions."""

import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from polyseme.atoms.space import Space
from polyseme.define import BACKENDS
from polyseme.define.backend import Definer
from polyseme.define.choice import DefinerChoice
from polyseme.entries import Entry, Sense, Usage
from polyseme.errors import InputError, ModelError, UnknownTermError, UnknownWordError
from polyseme.files.stored import DEFINER, ENGLISH
from polyseme.pipeline import Pipeline
from polyseme.senses.queries import Query, vector_query
from polyseme.store import hashes, storage

if TYPE_CHECKING:
    from polyseme.corpus import Corpus


class Model:
    """Word vectors, their atoms and a definer. Get one from `load` or `build`."""

    def __init__(
        self,
        space: Space,
        manifest: storage.Manifest,
        definer_folder: Path | None = None,
        corpus: Corpus | None = None,
        *,
        folder: Path | None = None,
        cache: bool = False,
        unfiltered: bool = False,
        choice: DefinerChoice | None = None,
    ) -> None:
        self.space = space
        self.manifest = manifest
        self.corpus = corpus
        self.folder = folder
        """Where the model was loaded from."""
        self._own_definer, self._cache, self._unfiltered = definer_folder, cache, unfiltered
        self.choice = choice or DefinerChoice()
        self._backend = self.choice.backend(manifest.definer, definer_folder, corpus is not None)

    @cached_property
    def pipeline(self) -> Pipeline:
        """The stages behind `define`."""
        if self.corpus:  # its own vectors hold only the user's words; a small one borrows ours
            screened = self.space.fingerprint == storage.read_manifest(ENGLISH).fingerprint
        else:
            screened = self.manifest.english
        filtered = screened and not self._unfiltered
        return Pipeline(
            self.space, self.corpus, self._backend, self.language, self._cache, filtered
        )

    @property
    def definer(self) -> Definer:
        """What proposes the candidates. Load with `cache=False` to alter or replace it."""
        return self.pipeline.definer

    @definer.setter
    def definer(self, definer: Definer) -> None:
        self.pipeline.definer = definer

    @property
    def field(self) -> str | None:
        """What the model's corpus is about."""
        return self.corpus.field if self.corpus else None

    @property
    def language(self) -> str:
        """The language tag of the model's words."""
        if self.corpus:
            return self.corpus.language
        return "en" if self.manifest.english else "und"

    def info(self) -> dict[str, Any]:
        """What the model holds."""
        return {
            "format": self.manifest.format,
            "words": len(self.space.words),
            "dimensions": self.space.atoms.shape[1],
            "atoms": len(self.space.atoms),
            "sparsity": self.space.code_atoms.shape[1],
            "unexplained": self.manifest.unexplained,
            "definer": self._backend.name,
            "fingerprint": self.space.fingerprint,
        } | ({"field": self.field, "language": self.language} if self.corpus else {})

    def __repr__(self) -> str:
        return "<Model: {words:,} words, {atoms:,} atoms, {definer}>".format(**self.info())

    def __contains__(self, word: str) -> bool:
        """Whether the word has a vector."""
        return self.space.find(word) is not None

    def senses(self, word: str) -> tuple[Sense, ...]:
        """A word's atoms and their evidence, heaviest first. This starts no neural network."""
        return self.query(word).senses

    def query(self, word: str, hide_word: bool = False, context: str | None = None) -> Query:
        """What the definer reads of a word."""
        return self.pipeline.query(word, hide_word, context)

    def cached(self, query: Query, keep_all: bool = False) -> Entry | None:
        """A query's entry if it was defined before. Any thread may ask, and no definer loads."""
        return self.pipeline.cached(query, keep_all)

    def choosing(self, choice: DefinerChoice) -> Model:
        """The same model, with another language model to write."""
        options: dict[str, Any] = {"cache": self._cache, "unfiltered": self._unfiltered}
        parts = self.space, self.manifest, self._own_definer, self.corpus
        return Model(*parts, folder=self.folder, choice=choice, **options)

    def define(
        self,
        word: str,
        *,
        context: str | None = None,
        keep_all: bool = False,
        hide_word: bool = False,
    ) -> Entry:
        """A definition for each sense of a word or, given a `context`, for the sense used there.

        `keep_all` adds the doubtful definitions. `hide_word` keeps the word's spelling from the
        definer, so that the definitions say what the vector holds.
        """
        found = self.pipeline.look_up(word, hide_word, context, keep_all)
        return self.pipeline.complete([found], keep_all)[0]

    def define_many(
        self,
        words: Iterable[str],
        *,
        context: str | None = None,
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
        pipeline = self.pipeline
        found = pipeline.look_up_many(words, hide_word, context, keep_all)
        known: Iterator[Entry | Query] = pipeline.known(found, missing)
        while batch := list(islice(known, pipeline.backend.batch_size)):
            yield from pipeline.complete(batch, keep_all)

    def define_vector(self, vector: ArrayLike, *, keep_all: bool = False) -> Entry:
        """Define any vector of the space that the model was built from, with no word."""
        query = vector_query(self.space, vector, self.pipeline.filtered)
        return self.pipeline.entries([query], keep_all)[0]

    def vector(self, word: str) -> np.ndarray:
        """A word's vector as it was before the model normalised and centred it."""
        row = self.space.row(word)
        centred, mean = self.space.vectors[row], self.space.mean
        along = centred @ mean  # solve |mean + t · centred| = 1 for t > 0
        return self.space.norms[row] * (
            mean + (np.sqrt(along**2 + 1 - mean @ mean) - along) * centred
        )

    def terms(self, limit: int = 200) -> list[str]:
        """The words worth defining: those most particular to the model's corpus."""
        return self.documents().terms(limit)

    def usages(self, word: str, limit: int | None = None) -> list[Usage]:
        """The concordance: every passage of the corpus with a term, the most defining first."""
        corpus = self.documents()
        if limit is not None and limit < 1:
            raise InputError(f"the limit is {limit} passages; pass 1 or more")
        if corpus.term(word) is None:
            raise UnknownTermError(word, corpus.suggestions(word))
        return corpus.concordance(word, limit)

    def documents(self) -> Corpus:
        """The corpus, for what cannot be done without one."""
        if self.corpus is None:
            raise InputError(
                "this model has no corpus; make one with: polyseme build --corpus PATH"
            )
        return self.corpus

    def save(self, folder: str | Path, *, force: bool = False) -> None:
        """Write the model. `force` lets it replace another model, and never anything else."""
        storage.check_target(Path(folder), force)
        with storage.replacing(Path(folder)) as new:
            storage.write_model(new, self.manifest, self.space)
            if self._own_definer:
                shutil.copytree(self._own_definer, new / DEFINER)
            if self.corpus:
                (new / storage.CORPUS).mkdir()
                self.corpus.save(new / storage.CORPUS)


def full_digest(model: Model) -> str:
    """Hash of the model and its corpus."""
    own = hashes.model_digest(model.space, model.pipeline.backend)
    return hashes.digest(own, hashes.corpus_digest(model.corpus, model.folder))


def load(
    folder: str | Path | None = None, *, cache: bool = True, unfiltered: bool = False, **choice: Any
) -> Model:
    """The model in a folder, or the embedded English model.

    With `cache`, a word that was defined before is read from the result cache. `unfiltered` lets
    offensive atoms and near words be evidence for any word, for the study of bias. The other
    arguments are the fields of `DefinerChoice`: `fast`, `best`, `llm` and `llm_model`.
    """
    chosen = DefinerChoice(**choice)
    path = ENGLISH if folder is None else Path(folder).expanduser()
    manifest, space = storage.read_model(path)
    if manifest.definer not in BACKENDS:
        raise ModelError(f"{path} has the unknown definer {manifest.definer!r}; upgrade polyseme")
    own = path.resolve() / DEFINER
    if manifest.training and not own.is_dir():
        raise ModelError(f"{path} has lost its {DEFINER} folder; copy or train it again")
    corpus = None
    if manifest.has_corpus:
        from polyseme.corpus import Corpus

        corpus = Corpus.load(path.resolve() / storage.CORPUS)
    definer = own if own.is_dir() else None
    return Model(
        space,
        manifest,
        definer,
        corpus,
        folder=path.resolve(),
        cache=cache,
        unfiltered=unfiltered,
        choice=chosen,
    )
