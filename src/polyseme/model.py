"""The facade: load or build a model, then ask it for senses and definitions."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields, replace
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from polyseme import identity, results, storage
from polyseme.atoms.space import Space
from polyseme.atoms.usages import credited
from polyseme.define import KINDS, Definer, Query, definer_module
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits, with_vectors
from polyseme.entries import Entry, Gloss, Sense
from polyseme.errors import InputError, ModelError, UnknownWordError
from polyseme.kernels.threads import cores
from polyseme.progress import log
from polyseme.queries import unknown_word, vector_query, word_query
from polyseme.select import select

if TYPE_CHECKING:
    from polyseme.corpus import Corpus

_TRAINED_ON = "trained-on.txt"


class Model:
    """Word vectors, their atoms and a definer. Get one from `load` or `build`."""

    def __init__(
        self,
        space: Space,
        manifest: storage.Manifest,
        definer_folder: Path | None = None,
        corpus: "Corpus | None" = None,
        *,
        folder: Path | None = None,
        cache: bool = False,
    ) -> None:
        self.space = space
        self.manifest = manifest
        self.corpus = corpus
        self.folder = folder
        """Where the model was loaded from."""
        self.cache = cache
        """Whether entries are read from the result cache, and added to it."""
        self._own_definer = definer_folder

    @property
    def definer_folder(self) -> Path:
        """The model's own definer or, if it was never trained, the embedded model's."""
        return self._own_definer or storage.ENGLISH / storage.DEFINER

    @cached_property
    def definer(self) -> Definer:
        name, folder = self.manifest.definer, self.definer_folder
        if KINDS[name] != "lm":  # which reads its evidence as words, and so serves any vectors
            mark = folder / _TRAINED_ON
            if not mark.is_file() or mark.read_text("ascii") != self.space.seal():
                raise ModelError(
                    f"the {name} definer in {folder} was not trained on this model's vectors; "
                    "train it again"
                )
        elif not self.manifest.english:
            log.warning(
                "This model's words are not English, and the lm definer knows only English: its "
                "definitions will be poor. Train another on a dictionary: train --definer gs"
            )
        scope = self.scope if self.cache else None
        definer = definer_module(name).load(folder, self.space)
        if scope and scope != self._current_scope(identity.code_digest()):
            self.cache = False  # files were replaced under a running process, so no key fits it
        return definer

    @property
    def batch_size(self) -> int:
        """How many words the definer is best given at once."""
        if KINDS[self.manifest.definer] != "lm":
            return 128
        return min(max(8, 4 * cores()), 32)  # a word in hand takes about 25 MB

    @property
    def field(self) -> str | None:
        """What the model's corpus is about."""
        return self.corpus.field if self.corpus else None

    @property
    def language(self) -> str:
        """The language tag of the model's words."""
        return "en" if self.manifest.english else "und"

    def digest(self) -> str:
        """A hash of the space and the definer, the same for a copy on another machine."""
        files = identity.files_digest(self.definer_folder)
        return identity.digest(identity.space_digest(self.space), self.manifest.definer, files)

    def full_digest(self) -> str:
        """`digest` with the corpus, for what keeps a word's entry without its query."""
        corpus: object = None
        if self.corpus and self.folder:
            corpus = identity.files_digest(self.folder / storage.CORPUS)
        elif self.corpus:  # built in this process, so it has no file
            corpus = self.corpus.field, self.corpus.size, self.corpus.terms()
        return identity.digest(self.digest(), corpus)

    def _current_scope(self, code: str) -> str:
        machine = identity.machine_digest(self.manifest.definer, self.definer_folder)
        return identity.digest(self.digest(), code, machine)

    @cached_property
    def scope(self) -> str:
        """What every key in the result cache has in common."""
        return self._current_scope(identity.CODE)

    def _key(self, query: Query, keep_all: bool) -> str:
        held = (getattr(query, field.name) for field in fields(query))
        return identity.digest(self.scope, keep_all, *held)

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
        } | ({"field": self.field} if self.corpus else {})

    def __repr__(self) -> str:
        return "<Model: {words:,} words, {atoms:,} atoms, {definer}>".format(**self.info())

    def __contains__(self, word: str) -> bool:
        """Whether the word has a vector."""
        return self.space.find(word) is not None

    def senses(self, word: str) -> tuple[Sense, ...]:
        """A word's atoms and their evidence, heaviest first. This starts no neural network."""
        return self.query(word).senses

    def query(self, word: str, hide_word: bool = False, context: str | None = None) -> Query:
        """What a definer reads of a word."""
        if (query := self.find_query(word, hide_word, context)) is None:
            raise unknown_word(self.space, word)
        return query

    def find_query(
        self, word: str, hide_word: bool = False, context: str | None = None
    ) -> Query | None:
        """Like `query`, but None for an unknown word."""
        if KINDS[self.manifest.definer] != "lm" and word not in self:
            return None  # only lm can do without a vector
        return word_query(self.space, self.corpus, word, hide_word, context)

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
        return self.entries([self.query(word, hide_word, context)], keep_all)[0]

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
        queries = self.queries(words, hide_word, context, missing)
        while batch := list(islice(queries, self.batch_size)):
            yield from self.entries(batch, keep_all)

    def queries(
        self,
        words: Iterable[str],
        hide_word: bool = False,
        context: str | None = None,
        missing: list[UnknownWordError] | None = None,
    ) -> Iterator[Query]:
        """The queries of the known words; `missing` is as for `define_many`."""
        misses = count()
        for word in words:
            if (query := self.find_query(word, hide_word, context)) is not None:
                yield query
            elif missing is None:
                log.warning("%s", unknown_word(self.space, word, next(misses)))
            else:
                missing.append(unknown_word(self.space, word, next(misses)))

    def define_vector(self, vector: ArrayLike, *, keep_all: bool = False) -> Entry:
        """Define any vector of the space that the model was built from, with no word."""
        return self.entries([vector_query(self.space, vector)], keep_all)[0]

    def vector(self, word: str) -> np.ndarray:
        """A word's vector as it was before the model normalised and centred it."""
        row = self.space.row(word)
        centred, mean = self.space.vectors[row], self.space.mean
        along = centred @ mean  # solve |mean + t · centred| = 1 for t > 0
        return self.space.norms[row] * (
            mean + (np.sqrt(along**2 + 1 - mean @ mean) - along) * centred
        )

    def entries(self, queries: Sequence[Query], keep_all: bool = False) -> list[Entry]:
        """The entries of one batch of queries. This is for one thread at a time."""
        found = self._recall(queries, keep_all)
        new = [query for query, entry in zip(queries, found, strict=True) if entry is None]
        made = self._make(new, keep_all) if new else []
        self.keep(new, keep_all, made)
        rest = iter(made)
        return [entry or next(rest) for entry in found]

    def cached(self, query: Query, keep_all: bool = False) -> Entry | None:
        """A query's entry if it was defined before. Any thread may ask, and no definer loads."""
        return self._recall([query], keep_all)[0]

    def _recall(self, queries: Sequence[Query], keep_all: bool) -> list[Entry | None]:
        if not self.cache:
            return [None] * len(queries)
        return results.recall([self._key(query, keep_all) for query in queries])

    def keep(self, queries: Sequence[Query], keep_all: bool, entries: Sequence[Entry]) -> None:
        """Add the entries of some queries to the result cache."""
        if self.cache and queries:
            keys = (self._key(query, keep_all) for query in queries)
            results.keep(dict(zip(keys, entries, strict=True)))

    def _make(self, queries: Sequence[Query], keep_all: bool) -> list[Entry]:
        kind, entries = KINDS[self.manifest.definer], []
        for query, candidates in zip(queries, self.definer.propose(queries), strict=True):
            chosen = select(kind, query, candidates, keep_all)
            if kind == "lm" and query.word and query.one_sense:
                chosen = tuple(credited(self.space, query.word, each) for each in chosen)
            entries.append(Entry(query.word, chosen, self.base_form(query)))
        return entries

    def base_form(self, query: Query) -> str | None:
        """The other word that a query's word can be an inflection of."""
        if query.word not in self.space.rows:
            return None
        base = self.space.base_form(self.space.rows[query.word])
        return None if base == query.word else base

    def terms(self, limit: int = 200) -> list[str]:
        """The words worth defining: those most particular to the model's corpus."""
        if self.corpus is None:
            raise InputError(
                "this model has no corpus; make one with: polyseme build --corpus PATH"
            )
        return self.corpus.terms(limit)

    def save(self, folder: str | Path, *, force: bool = False) -> None:
        """Write the model. `force` lets it replace another model, and never anything else."""
        storage.check_target(Path(folder), force)
        with storage.replacing(Path(folder)) as new:
            storage.write_model(new, self.manifest, self.space)
            if self._own_definer:
                shutil.copytree(self._own_definer, new / storage.DEFINER)
            if self.corpus:
                (new / storage.CORPUS).mkdir()
                self.corpus.save(new / storage.CORPUS)

    def train(
        self, out: str | Path, settings: TrainSettings, splits: Splits, *, force: bool = False
    ) -> "Model":
        """Save a copy of this model with a newly trained definer, and return it.

        Checkpoints are kept in `OUT.partial`, so the same call resumes a run that was killed.
        """
        out = Path(out).resolve()
        storage.check_target(out, force)
        module = definer_module(settings.definer, to_train=True)
        if self.corpus and KINDS[settings.definer] == "lm":  # for which sentences can do instead
            uses = self.corpus.count
            splits = with_vectors(splits, lambda word: word in self or uses(word) > 0)
        else:
            splits = with_vectors(splits, self.__contains__)
        if self.corpus:
            splits = replace(splits, train=[_illustrated(g, self.corpus) for g in splits.train])
        run = [self.space.fingerprint, asdict(replace(settings, max_minutes=None)), splits.digest()]
        with storage.work_folder(out, run) as work:
            folder = work / storage.DEFINER
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            module.train(self.space, splits, settings, folder, work)
            (folder / _TRAINED_ON).write_text(self.space.seal(), "ascii")
            manifest = replace(self.manifest, definer=settings.definer, training=asdict(settings))
            Model(self.space, manifest, folder, self.corpus).save(out, force=force)
        return load(out)


def _illustrated(gloss: Gloss, corpus: "Corpus") -> Gloss:
    """A gloss with the evidence that a definer will have from the corpus."""
    examples = gloss.examples or tuple(usage.text for usage in corpus.usages(gloss.word)[:3])
    return replace(gloss, examples=examples, field=gloss.field or corpus.field)


def load(folder: str | Path | None = None, *, cache: bool = True) -> Model:
    """The model in a folder, or the embedded English model.

    With `cache`, a word that was defined before is read from the result cache.
    """
    path = storage.ENGLISH if folder is None else Path(folder).expanduser()
    manifest, space = storage.read_model(path)
    if manifest.definer not in KINDS:
        raise ModelError(f"{path} has the unknown definer {manifest.definer!r}; upgrade polyseme")
    own = path.resolve() / storage.DEFINER
    if manifest.training and not own.is_dir():
        raise ModelError(f"{path} has lost its {storage.DEFINER} folder; copy or train it again")
    corpus = None
    if manifest.has_corpus:
        from polyseme.corpus import Corpus

        corpus = Corpus.load(path.resolve() / storage.CORPUS)
    definer = own if own.is_dir() else None
    return Model(space, manifest, definer, corpus, folder=path.resolve(), cache=cache)
