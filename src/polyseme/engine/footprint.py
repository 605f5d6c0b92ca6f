"""What a large model needs of a machine, checked before anything is downloaded."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from polyseme.engine.hub import local_folder
from polyseme.errors import ModelError
from polyseme.files.stored import cache_folder
from polyseme.progress import log

GB = 1e9
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True)
class Footprint:
    """In GB."""

    download: float
    converted: float
    memory: float
    otherwise: str
    """What a user can do without the model."""

    def check_memory(self, name: str) -> None:
        if (memory := total_memory() / GB) < self.memory:
            raise ModelError(
                f"{name} needs {self.memory:g} GB of memory, and there are {memory:.1f}; "
                f"{self.otherwise}"
            )

    def check_disk(self, name: str, revision: str) -> None:
        """Refuse if the model will not fit, and else say what is about to be downloaded."""
        from huggingface_hub import constants
        from huggingface_hub.file_download import repo_folder_name

        hub = Path(constants.HF_HUB_CACHE)
        blobs = hub / repo_folder_name(repo_id=name, repo_type="model") / "snapshots" / revision
        had = sum(path.stat().st_size for path in blobs.glob("*") if path.is_file()) / GB
        download = 0 if local_folder(name) else max(round(self.download - had, 1), 0)
        needs = {_existing(cache_folder()): self.converted}
        same = (p for p in needs if p.stat().st_dev == _existing(hub).stat().st_dev)
        place = next(same, _existing(hub))
        needs[place] = needs.get(place, 0) + download
        for folder, size in needs.items():
            if (free := shutil.disk_usage(folder).free / GB) < size:
                raise ModelError(
                    f"{name} needs {size:.1f} GB of disk in {folder}, and {free:.1f} are free; "
                    f"make room (HF_HOME and POLYSEME_CACHE choose the folders), {self.otherwise}"
                )
        if download:
            log.info("Downloading %s: %.1f GB, once. Or %s.", name, download, self.otherwise)


def total_memory() -> int:
    """Bytes that this process may use: the machine's, or its container's."""
    import psutil

    limits = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or "max"
            limits.append(int(Path(path).read_text("ascii")))
    return min(limits)


def _existing(path: Path) -> Path:
    return next(place for place in (path.absolute(), *path.absolute().parents) if place.exists())
