"""Which files of a folder belong to its corpus."""

import os
from collections.abc import Iterator
from pathlib import Path

from polyseme.corpus.ignoring import Rules, compile_rules, is_ignored, rules_above, rules_in
from polyseme.corpus.omissions import Cause, Report
from polyseme.corpus.settings import CorpusSettings
from polyseme.errors import InputError

_PACKAGE_FOLDERS = frozenset(
    """
    node_modules bower_components jspm_packages site-packages dist-packages __pycache__
    __pypackages__ venv _vendor vendored third_party
    """.split()  # noqa: SIM905
)
_PACKAGE_SIGNS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "Manifest.lock")
_MANIFESTS = ("go.mod", "composer.json", "Gemfile", "Cargo.toml", "package.json", "mix.exs")
"""Beside one of these, `vendor` holds packages. Elsewhere it may well be about suppliers."""
_VERSION_CONTROL = (".git", ".gitignore", ".hg", ".svn")


def find_files(corpus: Path, settings: CorpusSettings, report: Report) -> list[tuple[str, Path]]:
    """The name and path of each file to read. One that is named outright is always among them."""
    if corpus.is_file():
        return [(_decoded(corpus.name), corpus)]
    if not corpus.is_dir():
        problem = "is not a file or a folder" if corpus.exists() else "does not exist"
        raise InputError(f"the corpus {corpus} {problem}; check the path")
    return list(_Walk(corpus.resolve(), settings, report).files())


class _Walk:
    def __init__(self, root: Path, settings: CorpusSettings, report: Report) -> None:
        self._root, self._keep, self._report = root, settings.keep, report
        self._sealed = settings.sealed
        try:
            self._excluded = compile_rules(root, settings.exclude)
        except ValueError as error:
            raise InputError(f"cannot use --exclude ({error}); write it as in .gitignore") from None
        self._followed = {root}

    def files(self) -> Iterator[tuple[str, Path]]:
        heeds_git = "ignored" not in self._keep
        pending = [(self._root, rules_above(self._root) if heeds_git and not self._sealed else [])]
        while pending:
            folder, rules = pending.pop()
            try:
                paths = sorted(folder.iterdir())
                rules = rules + rules_in(folder) if heeds_git else rules
            except OSError:
                self._report.add(self._name(folder) + "/", Cause.UNREADABLE)
                continue
            folders = []
            for path in paths:
                if path.name in _VERSION_CONTROL:
                    continue
                slash = "/" * path.is_dir()
                if cause := self._why_not(path, slash, rules):
                    self._report.add(self._name(path) + slash, cause, _count_files(path))
                elif slash:
                    folders.append((path, rules))
                else:
                    yield self._name(path), path
            pending += reversed(folders)

    def _name(self, path: Path) -> str:
        return _decoded(path.relative_to(self._root).as_posix())

    def _why_not(self, path: Path, slash: str, rules: list[Rules]) -> Cause | None:
        keep, posix = self._keep, path.as_posix() + slash
        if self._excluded.verdict(posix):
            return Cause.EXCLUDED
        if slash and "dependencies" not in keep and _holds_packages(path):
            return Cause.DEPENDENCY
        if is_ignored(posix, rules):
            return Cause.IGNORED
        if "dotfiles" not in keep and path.name.startswith((".", "~$")):  # or Word's lock file
            return Cause.DOTFILE
        if "repeats" not in keep and path.name == "_sources" and _beside(path, "searchindex.js"):
            return Cause.COPY  # Sphinx publishes each page's source with it
        return self._why_not_follow(path) if _is_link(path) else None

    def _why_not_follow(self, link: Path) -> Cause | None:
        if not link.exists():
            return Cause.UNREADABLE
        target = link.resolve()
        if target in self._followed:
            return Cause.COPY
        if self._sealed or "links" not in self._keep:
            # A target within the corpus is read, or not, in its place.
            return Cause.COPY if target.is_relative_to(self._root) else Cause.LINK
        self._followed.add(target)
        return None


def _holds_packages(folder: Path) -> bool:
    if folder.name in _PACKAGE_FOLDERS or folder.suffix in (".egg-info", ".dist-info"):
        return True
    if folder.name in ("vendor", "deps") and _beside(folder, *_MANIFESTS):
        return True
    return any((folder / sign).exists() for sign in _PACKAGE_SIGNS)


def _beside(path: Path, *names: str) -> bool:
    return any(path.with_name(name).exists() for name in names)


def _is_link(path: Path) -> bool:
    return path.is_symlink() or path.is_junction()


def _count_files(path: Path) -> int:
    if _is_link(path) or not path.is_dir():
        return 1
    return sum(len(names) for _, _, names in path.walk())


def _decoded(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "replace")
