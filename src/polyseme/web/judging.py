"""Labelling a study's sheets in place. The key is read only to score a finished judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from filelock import FileLock, Timeout

from polyseme.errors import InputError
from polyseme.evaluate.study.columns import fold
from polyseme.evaluate.study.labels import ERROR_TYPES, WRONG, grouped
from polyseme.evaluate.study.reading import read_labels
from polyseme.evaluate.study.scores import Scores, score
from polyseme.evaluate.study.sheets import INSTRUCTIONS_FILE, KEY_FILE, SHEETS_FOLDER
from polyseme.files.tables import read_text
from polyseme.progress import log
from polyseme.review.database import LOCK_TIMEOUT
from polyseme.review.errors import ConflictError, MissingError, SaveError
from polyseme.web.sheet import SheetFile, SheetRow, revision_of

MAX_TAG = 100  # characters


class UnscoredError(MissingError):
    """A sheet is finished, but its study's key is not at hand."""


@dataclass(frozen=True)
class Scheme:
    """When each label and each error type is given, in the words of the judges' instructions."""

    labels: dict[int, str]
    errors: dict[str, str]


@cache
def scheme() -> Scheme:
    text = files("polyseme.evaluate.study").joinpath(INSTRUCTIONS_FILE).read_text("utf-8")
    labels = re.findall(r"(?m)^\| (\d) \| (.+) \|$", text)
    errors = re.findall(r"(?m)^\| \w+ \| `(.+)` \| (.+) \|$", text)
    return Scheme({int(label): when for label, when in labels}, dict(errors))


class Study:
    """The sheets that people are to fill: those in a study's folder, or a single one.

    They are read as they are on the disk now, and a fault in one judge's stops no other judge.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._read: dict[Path, SheetFile] = {}
        self._parts: dict[str, list[Path]] = {}
        """The files that each judge's sheet had when it was last sound."""
        if not self.judges:
            raise InputError(f"{path} has no sheet for a person; run study new with --people 1")
        for judge in self.judges:
            try:
                self.rows(judge)
            except InputError as error:
                if not path.is_dir():
                    raise
                log.warning("%s", error)

    @property
    def judges(self) -> dict[str, list[Path]]:
        """The files of each judge. One whose sheet has gone has none."""
        sheets = _sheets(self.path) if self.path.is_dir() else [self.path]
        # Labels on a model's sheet would be reported as a model's.
        own = [sheet for sheet in sheets if not re.search(r"\bmodel-\d", sheet.name.lower())]
        found = grouped(own, lambda sheet: sheet.name.split(".")[0])
        return {judge: found.get(judge, []) for judge in [*self._parts, *found]}

    def rows(self, judge: str) -> list[SheetRow]:
        """The rows of all the parts of a judge's sheet."""
        return [row for sheet in self._files(judge) for row in sheet.rows.values()]

    def label(
        self, judge: str, id: str, revision: int, label: int, sense: str, errors: Sequence[str]
    ) -> None:
        """Write a label into the sheet, unless the row has changed since `revision`."""
        for path in [sheet.path for sheet in self._files(judge)]:
            try:
                with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_TIMEOUT):
                    sheet = self._file(path)
                    for line, row in sheet.rows.items():
                        if row.id == id:
                            answers = _answers(row, label, sense, errors)
                            if _is_news(row, revision, answers):
                                self._read[path] = sheet.labelled(line, answers)
                            return
            except OSError as error:
                cause = "it is locked" if isinstance(error, Timeout) else error.strerror
                raise SaveError(f"cannot write {path}: {cause}; mend that, and try again") from None
        raise MissingError(f"the sheet of {judge} has no row {id!r}; load the page again")

    def scores(self, judge: str) -> Scores:
        """The systems' scores by one judge, who must have finished: they name the systems."""
        if blank := sum(row.label is None for row in self.rows(judge)):
            raise ConflictError(f"{blank:,} rows have no label; the scores come once all have one")
        try:
            return score(read_labels(self._parts[judge], judge_kind="person"))
        except InputError as error:  # whose remedies are options of `study score`
            raise UnscoredError(
                f"the scores need the study's own {KEY_FILE}, and none near this sheet fits it; "
                "hand the sheet back to whoever runs the study"
            ) from error

    def _files(self, judge: str) -> list[SheetFile]:
        if judge not in (judges := self.judges):
            raise MissingError(f"no sheet is named {judge!r}; choose from {', '.join(judges)}")
        parts = judges[judge]
        for earlier in self._parts.setdefault(judge, []):
            if earlier.stem not in [part.stem for part in parts]:
                raise MissingError(f"{earlier} is missing; put it back, or start serve again")
        if not parts:
            raise MissingError(f"the sheet of {judge} is missing from {self.path}; put it back")
        sheets = list(map(self._file, parts))
        _check_distinct(sheets)
        self._parts[judge] = parts
        return sheets

    def _file(self, path: Path) -> SheetFile:
        text, sheet = read_text(path), self._read.get(path)
        if sheet is None or sheet.text != text:
            self._read[path] = sheet = SheetFile.of(path, text)
        return sheet


def _check_distinct(sheets: Sequence[SheetFile]) -> None:
    """A label goes into one row, so a row that stood twice would never be done."""
    places: dict[str, tuple[Path, int]] = {}
    for sheet in sheets:
        for line, row in sheet.rows.items():
            path, first = places.setdefault(row.id, (sheet.path, line))
            if path != sheet.path:
                raise InputError(
                    f"{path} and {sheet.path.name} hold the same rows; "
                    "move one of them out of the folder"
                )
            if first != line:
                raise InputError(f"{path}: lines {first} and {line} have one id; delete either")


def _is_news(row: SheetRow, revision: int, answers: dict[str, str]) -> bool:
    """A label that is sent again, after its answer was lost, is no conflict."""
    if row.revision == revision_of(answers):
        return False
    if row.revision != revision:
        raise ConflictError(
            f"this row of {row.word!r} has since been labelled otherwise; look again"
        )
    return True


def _sheets(folder: Path) -> list[Path]:
    folder = folder / SHEETS_FOLDER if (folder / SHEETS_FOLDER).is_dir() else folder
    found = (p for p in folder.glob("[!.~]*") if p.suffix.lower() in (".csv", ".tsv"))
    return sorted((p for p in found if p.name != KEY_FILE), key=lambda p: (len(p.name), p.name))


def _answers(row: SheetRow, label: int, sense: str, errors: Sequence[str]) -> dict[str, str]:
    # In a sheet, commas part several senses. Here one is asked for, unless the row has several.
    if (sense := fold(sense)) != row.sense:
        sense = " / ".join(filter(None, map(str.strip, re.split("[,;]", sense))))
    if not 1 <= label <= WRONG:
        raise InputError("choose a label from 1 to 4")
    if label != WRONG and not (re.search(r"\w", sense) and sense.isprintable()):
        raise InputError("labels 1 to 3 need a sense; name it with a short word of your choice")
    if len(sense) > MAX_TAG:
        raise InputError(f"name the sense in at most {MAX_TAG} characters")
    if not set(errors) <= set(ERROR_TYPES):
        raise InputError(f"choose error types from {', '.join(ERROR_TYPES)}")
    return {
        "label": str(label),
        "sense": "" if label == WRONG else sense,
        "errors": ";".join(sorted(set(errors))) if 1 < label < WRONG else "",
    }
