"""Pretrained models, from a folder or from Hugging Face."""

import errno
import json
import logging
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polyseme.errors import ModelError

if TYPE_CHECKING:
    from tokenizers import Tokenizer

ENCODER = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_SETTINGS = ["config.json", "tokenizer.json"]
_FILES = [*_SETTINGS, "model.safetensors", "model-*.safetensors", "*.index.json"]


@dataclass(frozen=True)
class Pretrained:
    name: str
    revision: str
    folder: Path

    @cached_property
    def config(self) -> dict[str, Any]:
        return json.loads((self.folder / "config.json").read_bytes())

    @cached_property
    def tokenizer(self) -> Tokenizer:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self.folder / "tokenizer.json"))


def local_folder(name: str) -> Path | None:
    """The folder that a name is, or that holds the model under `POLYSEME_MODELS`."""
    places = [Path(name)]
    if root := os.environ.get("POLYSEME_MODELS"):
        places.append(Path(root, Path(name).name))
    return next((place for place in places if place.is_dir()), None)


def local_stamp(name: str) -> list[tuple[str, int, int]]:
    """What tells apart the contents of a local folder, which no revision vouches for."""
    files = sorted(folder.iterdir()) if (folder := local_folder(name)) else []
    wanted = (path for path in files if any(map(path.match, _FILES)) and path.is_file())
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in wanted]


def fetch(name: str, revision: str | None = None, weights: bool = True) -> Pretrained:
    """A model's files. `name` is a folder, or a repository that is downloaded once."""
    if folder := local_folder(name):
        found = Pretrained(str(folder.resolve()) if folder == Path(name) else name, "", folder)
    else:
        folder = _download(name, revision or None, _FILES if weights else _SETTINGS)
        found = Pretrained(name, folder.name, folder)
    for pattern in _SETTINGS + ["model*.safetensors"] * weights:
        if not any(found.folder.glob(pattern)):
            raise ModelError(f"{name} has no {pattern}; give a whole model, or download it again")
    return found


def _download(name: str, revision: str | None, files: list[str]) -> Path:
    from huggingface_hub import HfApi, snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    retries = logging.getLogger("huggingface_hub.utils._http")
    retries.disabled = True  # a dozen lines about each attempt would bury the cause
    try:
        if revision and not try_to_load_from_cache(name, "config.json", revision=revision):
            # With no network this fails at once, where listing the files is tried for 25 seconds.
            HfApi().repo_info(name, revision=revision)
        return Path(snapshot_download(name, revision=revision, allow_patterns=files))
    except HFValidationError:  # no repository can have this name, so it was meant as a path
        raise ModelError(f"there is no folder {name}; check the path") from None
    except Exception as error:  # the hub's client, its HTTP library and the disk share no base
        reason = explain_failure(error, "set POLYSEME_MODELS to a folder that holds it")
        raise ModelError(f"{name} is not a folder, and cannot be downloaded {reason}") from error
    finally:
        retries.disabled = False


def explain_failure(error: BaseException, otherwise: str) -> str:
    """A failed download as "(cause); remedy". `otherwise` is a way to do without the network."""
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__  # the wrapper blames the connection, whatever happened
    told = getattr(error, "server_message", None) or getattr(error, "strerror", None) or error
    cause = str(told).strip().partition("\n")[0].partition(". ")[0][:160] or type(error).__name__
    match error:
        case errors.GatedRepoError():
            return (
                "(it is gated); accept its terms on its Hugging Face page, then run: hf auth login"
            )
        case errors.RepositoryNotFoundError():  # the hub does not say which of the two
            return (
                "(Hugging Face has no such repository, or it is private); check the spelling or, "
                "for a private one, run: hf auth login"
            )
        case errors.RevisionNotFoundError() | errors.EntryNotFoundError():
            remedy = "check the name of the file and the revision"
        case errors.HfHubHTTPError() if error.response.status_code in (401, 403):
            remedy = "sign in with a token that may read it: hf auth login"
        case errors.HfHubHTTPError():
            remedy = f"try again later, or {otherwise}"
        case errors.OfflineModeIsEnabled():
            cause, remedy = "HF_HUB_OFFLINE is set", f"unset it once, or {otherwise}"
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EACCES | errno.EROFS):
            remedy = "set HF_HOME to a writable folder with room for it"
        case _:
            remedy = f"check the name and connect to the internet once, or {otherwise}"
    return f"({cause}); {remedy}"
