"""The part of a job that runs in a Dask worker."""

import json
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

from distributed import get_worker

from polyseme.entries import Entry
from polyseme.errors import ModelError, PolysemeError
from polyseme.model import Model, load
from polyseme.store import hashes

# A worker's threads take turns at the one model, which spreads each batch over as many cores.
_DEFINING = ThreadPoolExecutor(1, "polyseme")


def define_batch(
    code: str, folder: str | None, digest: str, networks: str, choice: str, request: bytes
) -> tuple[str, list[Entry]]:
    """The model's `scope` here, and the entries of some queries.

    The request stays pickled until this polyseme is known to give the client's results.
    """
    worker = get_worker()
    if os.environ.get("OMP_NUM_THREADS", "1") == "1":  # which Dask's nanny sets unasked
        os.environ["OMP_NUM_THREADS"] = str(worker.state.nthreads)
    folder = os.environ.get("POLYSEME_WORKER_MODEL") or folder

    def define() -> tuple[str, list[Entry]]:
        model = _checked_model(code, folder, digest, networks, choice)
        return model.pipeline.cache.scope, model.pipeline.entries(*pickle.loads(request))

    try:
        return _DEFINING.submit(define).result()
    except PolysemeError as error:
        raise ModelError(f"on the worker {worker.address}, {error}") from None


@lru_cache(maxsize=2)  # so that two jobs can share a cluster
def _checked_model(code: str, folder: str | None, digest: str, networks: str, choice: str) -> Model:
    # The definer is imported late, so the files count as well as what is already running.
    if not code == hashes.digest(hashes.RESULTS) == hashes.digest(hashes.results_digests()):
        raise ModelError("polyseme is another version; install the client's and restart the worker")
    remedy = "copy the client's model there, or name a copy in the worker's POLYSEME_WORKER_MODEL"
    if folder is not None and not Path(folder).is_dir():
        raise ModelError(f"there is no model {folder}; {remedy}")
    # The client has the cache, since SQLite is not safe over NFS.
    model = load(folder, cache=False, **json.loads(choice))
    if hashes.model_digest(model.space, model.pipeline.backend) != digest:
        raise ModelError(f"{folder or 'the embedded model'} is another model; {remedy}")
    if hashes.networks_digest(model.pipeline.backend) != networks:
        raise ModelError(
            "the language model may be another than the client's; give both the same files in "
            "POLYSEME_MODELS, or unset it on both"
        )
    return model
