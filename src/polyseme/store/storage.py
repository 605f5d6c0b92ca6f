"""A model on disk: one folder of JSON and safetensors files, replaced whole or not at all."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from polyseme.atoms.packing import PackedVectors
from polyseme.atoms.space import Space
from polyseme.entries import PARTS_OF_SPEECH
from polyseme.errors import ModelError
from polyseme.files.scratch import scratch_folder
from polyseme.files.stored import DEFINER, reading
from polyseme.files.writing import why_unwritable, write_file

FORMAT = 2
MANIFEST = "polyseme.json"
CORPUS = "corpus"
_WORDS = "words.json"
_ARRAYS = "space.safetensors"
_VECTORS = "vectors.safetensors"
_CONTENTS = {MANIFEST, DEFINER, CORPUS, _WORDS, _ARRAYS, _VECTORS}
_REMEDY = "copy or build the model again"
_HALVED = ("atoms", "code_weights", "norms")  # float16 in a model with packed vectors
_FIELDS = [f.name for f in fields(Space) if f.name not in ("words", "vectors", "fingerprint")]


@dataclass(frozen=True)
class Manifest:
    fingerprint: str
    unexplained: float
    build: dict[str, Any]
    """The settings of the build."""
    definer: str = "lm"
    training: dict[str, Any] = field(default_factory=dict)
    """The settings that the definer was trained with."""
    english: bool = True
    """Whether the words look English, which is all that the `lm` definer knows."""
    has_corpus: bool = False
    format: int = FORMAT


def read_model(folder: Path) -> tuple[Manifest, Space]:
    manifest = read_manifest(folder)
    with reading(folder, _REMEDY):
        return manifest, _read_space(folder, manifest.fingerprint)


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        problem = f"holds no {MANIFEST}" if folder.exists() else "does not exist"
        raise ModelError(f"{folder} {problem}; pass a folder that `polyseme build` wrote")
    with reading(folder, _REMEDY):
        settings = json.loads((folder / MANIFEST).read_bytes())
        if settings["format"] > FORMAT:
            raise ModelError(
                f"{folder} has model format {settings['format']}, and this polyseme reads up to "
                f"{FORMAT}; upgrade polyseme"
            )
        manifest = Manifest(**settings)
        if not isinstance(manifest.definer, str):
            raise ValueError("it names no definer")
        return manifest


def _read_space(folder: Path, fingerprint: str) -> Space:
    words = json.loads((folder / _WORDS).read_bytes())
    with safe_open(folder / _ARRAYS, "numpy") as file:
        arrays = {name: file.get_tensor(name) for name in _FIELDS}
        levels = file.get_tensor("levels") if "levels" in file.keys() else None  # noqa: SIM118
    arrays |= {name: arrays[name].astype(np.float32, copy=False) for name in _HALVED}
    mapped = _map(folder / _VECTORS, np.dtype(np.float32 if levels is None else np.uint8))
    vectors = mapped if levels is None else PackedVectors(mapped, levels)
    space = Space(words=words, vectors=vectors, fingerprint=fingerprint, **arrays)
    _check_space(space)
    return space


def _check_space(space: Space) -> None:
    """Refuse files that are each whole, but come from different models or were edited."""
    if not isinstance(space.words, list) or set(map(type, space.words)) != {str}:
        raise ValueError(f"{_WORDS} is not a list of words")
    words, (atoms, dimensions) = len(space.words), space.atoms.shape
    code = words, space.code_atoms.shape[1]
    shapes = {
        "vectors": (words, dimensions),
        "mean": (dimensions,),
        **dict.fromkeys(("norms", "word_pos", "bases"), (words,)),
        **dict.fromkeys(("code_atoms", "code_weights"), code),
        **dict.fromkeys(("coherent", "atom_pos"), (atoms,)),
    }
    for name, shape in shapes.items():
        if getattr(space, name).shape != shape:
            raise ValueError(f"its {name} do not fit its {words:,} words and {atoms:,} atoms")
    ranges = {"code_atoms": (0, atoms), "bases": (0, words)}
    ranges |= dict.fromkeys(("word_pos", "atom_pos"), (-1, len(PARTS_OF_SPEECH)))
    for name, (least, past) in ranges.items():
        if not least <= getattr(space, name).min() <= getattr(space, name).max() < past:
            raise ValueError(f"its {name} are out of range")


def _map(path: Path, dtype: np.dtype[Any]) -> Any:
    """The one tensor of a safetensors file, which ends the file, left on disk until it is used."""
    with safe_open(path, "numpy") as file:
        stored = file.get_slice("vectors")
        rows, columns = stored.get_shape()
        if stored.get_dtype() != f"{dtype.kind.upper()}{8 * dtype.itemsize}":
            raise ValueError(f"its vectors are not {dtype}")
    offset = path.stat().st_size - rows * columns * dtype.itemsize
    return np.asarray(np.memmap(path, dtype, "r", offset, (rows, columns)))


def write_model(folder: Path, manifest: Manifest, space: Space) -> None:
    """Write everything but the definer and the corpus."""
    arrays = {name: getattr(space, name) for name in _FIELDS}
    if isinstance(space.vectors, PackedVectors):
        arrays |= {name: arrays[name].astype(np.float16) for name in _HALVED}
        arrays["levels"] = space.vectors.levels
        save_file({"vectors": space.vectors.codes}, folder / _VECTORS)
    else:
        save_file({"vectors": space.vectors}, folder / _VECTORS)
    save_file(arrays, folder / _ARRAYS)
    words = json.dumps(list(space.words), ensure_ascii=False, separators=(",", ":"))
    (folder / _WORDS).write_text(words, "utf-8")
    settings = asdict(manifest) | {"format": FORMAT}  # whichever format it was read from
    (folder / MANIFEST).write_text(json.dumps(settings, indent=2) + "\n", "utf-8")


def check_target(target: Path, force: bool) -> None:
    """Refuse to replace a model unless forced, and to replace anything else at all."""
    if problem := why_unwritable(target.resolve().parent) or (
        target.is_dir() and why_unwritable(target)
    ):
        raise ModelError(f"cannot write {target}: {problem}; choose another folder")
    if target.resolve().is_mount():
        raise ModelError(f"cannot replace the mount point {target}; choose a folder inside it")
    if not target.exists() or (target.is_dir() and not any(target.iterdir())):
        return
    if not (target / MANIFEST).is_file():
        raise ModelError(f"{target} exists and is not a model; choose another folder")
    if others := sorted(path.name for path in target.iterdir() if path.name not in _CONTENTS):
        raise ModelError(
            f"{target} holds {others[0]}, which is no part of a model; "
            "move it, or choose another folder"
        )
    if not force:
        raise ModelError(f"{target} already holds a model; pass --force to replace it")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield an empty folder beside the target, and rename it into place if all goes well."""
    target = target.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(target.parent) as scratch:
            new, old = scratch / "new", scratch / "old"
            new.mkdir()
            yield new
            for path in new.rglob("*.safetensors"):  # which that library makes private
                path.chmod(new.stat().st_mode & 0o666)
            try:
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                if old.exists() and not target.exists():
                    shutil.move(old, target)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"cannot write {target}: {error}") from error


def partial_folder(target: Path) -> Path:
    return target.with_name(f"{target.name}.partial")


@contextmanager
def work_folder(target: Path, run: object) -> Iterator[Path]:
    """Yield the folder of a run's checkpoints, and remove it once the run has finished.

    `run` is whatever JSON tells this run from another, whose checkpoints it must not resume.
    The definer is written there too, and is no checkpoint.
    """
    work = partial_folder(target)
    mark, described = work / "run.json", json.dumps(run, sort_keys=True)

    def begun() -> bool:
        files = (path for path in work.rglob("*") if path.is_file())
        return any(path != mark and work / DEFINER not in path.parents for path in files)

    if begun() and not (mark.is_file() and mark.read_text("utf-8") == described):
        raise ModelError(
            f"{work} is from a run with other vectors, definitions or settings; "
            "repeat that run, or remove the folder"
        )
    work.mkdir(parents=True, exist_ok=True)
    try:
        if not begun():
            write_file(mark, described)
        yield work
        shutil.rmtree(work)
    except SafetensorError as error:  # which is how that library reports a full disk
        raise ModelError(f"cannot write in {work} ({error}); make room and run it again") from error
    finally:
        if not begun():  # a run that failed before its first checkpoint
            shutil.rmtree(work, ignore_errors=True)
