"""Making a model with a newly trained definer."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.define import backend_for
from polyseme.define.backend import TRAINED_ON
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits, with_vectors
from polyseme.entries import Gloss
from polyseme.files.stored import DEFINER
from polyseme.model import Model, load
from polyseme.store import storage

if TYPE_CHECKING:
    from polyseme.corpus import Corpus


def train_model(
    model: Model, out: str | Path, settings: TrainSettings, splits: Splits, *, force: bool = False
) -> Model:
    """Save a copy of a model with a newly trained definer, and return it.

    Checkpoints are kept in `OUT.partial`, so the same call resumes a run that was killed.
    """
    out, space, corpus = Path(out).resolve(), model.space, model.corpus
    storage.check_target(out, force)
    backend = backend_for(settings.definer, storage.partial_folder(out) / DEFINER)
    backend.check_trainable()
    if corpus and not backend.needs_vector:
        splits = with_vectors(splits, lambda word: word in model or corpus.count(word) > 0)
    else:
        splits = with_vectors(splits, model.__contains__)
    if corpus:
        splits = replace(splits, train=[_illustrated(gloss, corpus) for gloss in splits.train])
    run = [space.fingerprint, asdict(replace(settings, max_minutes=None)), splits.digest()]
    with storage.work_folder(out, run) as work:
        shutil.rmtree(backend.folder, ignore_errors=True)
        backend.folder.mkdir()
        backend.train(space, splits, settings, work)
        (backend.folder / TRAINED_ON).write_text(space.checksum(), "ascii")
        manifest = replace(model.manifest, definer=settings.definer, training=asdict(settings))
        Model(space, manifest, backend.folder, corpus).save(out, force=force)
    return load(out)


def _illustrated(gloss: Gloss, corpus: Corpus) -> Gloss:
    """A gloss with the evidence that a definer will have from the corpus."""
    examples = gloss.examples or tuple(usage.text for usage in corpus.usages(gloss.word)[:3])
    return replace(gloss, examples=examples, field=gloss.field or corpus.field)
