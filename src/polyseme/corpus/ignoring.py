"""Git's rules for ignoring files, applied as a folder is walked."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec


class Rules(NamedTuple):
    """The patterns of one ignore file."""

    base: str
    """The folder that they start from, with a slash at its end."""
    spec: GitIgnoreSpec

    def verdict(self, path: str) -> bool | None:
        """Whether they ignore a path, or None if they are silent. A folder's ends in a slash."""
        return self.spec.check_file(path.removeprefix(self.base)).include


def compile_rules(folder: Path, patterns: Iterable[str]) -> Rules:
    return Rules(folder.as_posix().rstrip("/") + "/", GitIgnoreSpec.from_lines(patterns))


def is_ignored(path: str, rules: list[Rules]) -> bool:
    """The deepest file that names a path decides."""
    for own in reversed(rules):
        verdict = own.verdict(path)
        # To bring a folder back with `!` says nothing of its files.
        if verdict or (verdict is False and own.verdict(_parent(path)) is not False):
            return verdict
    return False


def rules_in(folder: Path) -> list[Rules]:
    files = (folder / ".git/info/exclude", folder / ".gitignore")
    return [compile_rules(folder, lines) for file in files if (lines := _patterns(file))]


def rules_above(corpus: Path) -> list[Rules]:
    """Those of the folders above a corpus, up to its repository's top, and the user's own."""
    folders = [corpus, *corpus.parents]
    top = next((folder for folder in folders if os.path.lexists(folder / ".git")), None)
    files = [(top, _global_file(top))] if top else []
    for folder in reversed(folders[1 : folders.index(top) + 1 if top else None]):
        files += [(folder, folder / ".git/info/exclude"), (folder, folder / ".gitignore")]
    # Whoever names an ignored folder, such as a manual's build, wants it read.
    named = f"{corpus.as_posix()}/"
    return [
        compile_rules(
            folder,
            (p for p in _patterns(file) if not compile_rules(folder, [p]).verdict(named)),
        )
        for folder, file in files
    ]


def _parent(path: str) -> str:
    return path.rstrip("/").rpartition("/")[0] + "/"


def _patterns(file: Path) -> list[str]:
    if not os.path.isfile(file):  # noqa: PTH113
        return []
    patterns = []
    for line in file.read_text("utf-8-sig", "surrogateescape").splitlines():
        with suppress(ValueError):  # git passes over a malformed pattern
            GitIgnoreSpec.from_lines([line])
            patterns.append(line)
    return patterns


def _global_file(repository: Path) -> Path:
    settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")  # noqa: PTH111
    if git := shutil.which("git"):
        command = [git, "config", "--path", "core.excludesFile"]
        if name := subprocess.run(command, cwd=repository, capture_output=True).stdout.strip():
            return repository / os.fsdecode(name)
    return Path(settings, "git/ignore")
