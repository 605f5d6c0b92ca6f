"""Making a model with a newly trained definer."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path

from polyseme.define import backend_for
from polyseme.define.backend import TRAINED_ON
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.files.stored import DEFINER
from polyseme.model import Model, load
from polyseme.store import storage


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
    splits = backend.training_data(space, corpus, splits)
    run = [space.fingerprint, asdict(replace(settings, max_minutes=None)), splits.digest()]
    with storage.work_folder(out, run) as work:
        shutil.rmtree(backend.folder, ignore_errors=True)
        backend.folder.mkdir()
        backend.train(space, splits, settings, work)
        (backend.folder / TRAINED_ON).write_text(space.checksum(), "ascii")
        manifest = replace(model.manifest, definer=settings.definer, training=asdict(settings))
        Model(space, manifest, backend.folder, corpus).save(out, force=force)
    return load(out)
