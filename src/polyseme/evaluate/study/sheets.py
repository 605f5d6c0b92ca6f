"""Writing a study's folder: the sheets and their instructions, with the key kept apart."""

import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from polyseme.errors import InputError
from polyseme.evaluate.study.columns import write_key
from polyseme.evaluate.study.labels import Output, grouped
from polyseme.evaluate.study.references import References, format_references
from polyseme.files.tables import write_table
from polyseme.files.writing import why_unwritable, write_file

KEY_FILE = "key.csv"
SHEETS_FOLDER = "sheets"
INSTRUCTIONS_FILE = "instructions.md"
MAX_JUDGES = 100


@dataclass(frozen=True)
class SheetSettings:
    people: int = 0
    """How many people will judge. If no judge is asked for, one person does. At most 100."""
    models: int = 0
    """How many models will judge. At most 100."""
    max_rows: int | None = None
    """Split each judge's sheet into files of at most this many rows. A word is never split."""
    seed: int = 0
    """The seed of the shuffle, and of the choice of the control's words."""

    def __post_init__(self) -> None:
        if not (0 <= self.people <= MAX_JUDGES and 0 <= self.models <= MAX_JUDGES):
            raise InputError(f"--people and --models take a number from 0 to {MAX_JUDGES}")
        if self.max_rows is not None and self.max_rows < 1:
            raise InputError("--max-rows takes a number from 1 up")

    @property
    def judges(self) -> list[str]:
        names = [f"person-{n + 1}" for n in range(self.people)]
        return names + [f"model-{n + 1}" for n in range(self.models)] or ["person-1"]


def write_study(
    folder: Path,
    key: Sequence[Output],
    settings: SheetSettings,
    references: References | None = None,
) -> list[Path]:
    """Write a study into a new or empty folder, and return the paths of its sheets."""
    if problem := why_unwritable(folder):
        raise InputError(f"cannot write {folder}: {problem}; choose another folder")
    is_new = not folder.exists()
    if not is_new and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty and may hold labels; choose a new folder")
    sheets = folder / SHEETS_FOLDER
    sheets.mkdir(parents=True)
    try:
        paths = _write_sheets(sheets, key, settings, references)
        write_key(folder / KEY_FILE, key)
    except BaseException:  # half a study would be judged in vain, and would bar the next try
        shutil.rmtree(folder if is_new else sheets)
        raise
    return paths


def _write_sheets(
    sheets: Path, key: Sequence[Output], settings: SheetSettings, references: References | None
) -> list[Path]:
    instructions = files(__package__).joinpath(INSTRUCTIONS_FILE).read_bytes()
    write_file(sheets / INSTRUCTIONS_FILE, instructions)
    paths = []
    for judge in settings.judges:
        parts = _split(_shuffle(key, f"{settings.seed} {judge}"), settings.max_rows)
        for number, part in enumerate(parts, 1):
            path = sheets / (f"{judge}.part{number}.csv" if len(parts) > 1 else f"{judge}.csv")
            write_table(path, _rows(part, references))
            paths.append(path)
    return paths


def _shuffle(key: Sequence[Output], seed: str) -> list[list[Output]]:
    """Each word's distinct rows. The words are shuffled, and so are the rows under each."""
    distinct = sorted({o.id: o for o in key if o.id}.values(), key=lambda output: output.id)
    blocks = list(grouped(distinct, lambda output: output.word).values())
    generator = random.Random(seed)
    generator.shuffle(blocks)
    for block in blocks:
        generator.shuffle(block)
    return blocks


def _split(blocks: list[list[Output]], max_rows: int | None) -> list[list[Output]]:
    parts: list[list[Output]] = [[]]
    for block in blocks:
        if max_rows and parts[-1] and len(parts[-1]) + len(block) > max_rows:
            parts.append([])
        parts[-1] += block
    return parts


def _rows(outputs: Sequence[Output], references: References | None) -> list[list[str]]:
    header = ["id", "word", "definition", "label", "sense", "errors"]
    rows = [header if references is None else [*header, "references"]]
    for word, block in grouped(outputs, lambda output: output.word).items():
        for place, output in enumerate(block):
            rows.append([output.id, word, output.definition, "", "", ""])
            if references is not None:
                rows[-1].append("" if place else format_references(references.get(word, ())))
    return rows
