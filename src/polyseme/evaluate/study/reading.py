"""Reading labels from filled sheets and from label tables."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from polyseme.errors import InputError
from polyseme.evaluate.study.columns import (
    TABLE_COLUMNS,
    fold,
    parse_output,
    parse_verdict,
    read_key,
    row_error,
)
from polyseme.evaluate.study.labels import JudgeKind, Judgment, Labels, Output, Verdict, grouped
from polyseme.evaluate.study.sheets import KEY_FILE, SHEETS_FOLDER
from polyseme.files.tables import Record, find_records, read_rows

_KINDS: dict[str, JudgeKind] = {"person": "person", "model": "model"}
_TABLE_HEADER = ("system", "word", "definition", "label")


def read_labels(
    paths: Sequence[Path], key: Path | None = None, judge_kind: JudgeKind | None = None
) -> Labels:
    """The labels in sheets, label tables and study folders.

    `key` is needed for sheets that have left their study's folder. `judge_kind` describes the
    judges whose kind the files do not state.
    """
    if not paths:
        raise InputError("no labels are given; pass sheets, a study's folder or a label table")
    sheets: dict[Path, list[Record]] = {}
    sources: dict[Path, list[Judgment]] = {}
    stated: dict[str, JudgeKind] = {}
    for path in {file.resolve(): file for file in _files(paths)}.values():
        rows = read_rows(path)
        if (records := find_records(rows, _TABLE_HEADER, TABLE_COLUMNS)) is not None:
            sources[path] = [_table_judgment(path, record) for record in records]
        elif (records := find_records(rows, ("id", "label"), TABLE_COLUMNS)) is not None:
            sheets[path] = records
        else:
            raise InputError(
                f"{path} has no header of labels; a sheet needs the columns id, label and sense, "
                f"and a label table {', '.join(_TABLE_HEADER)} and sense"
            )
        stated |= _stated_kinds(path, records)
    if sheets:
        key = key or _find_key(list(sheets))
        sources[key] = _join(sheets, key)
    judgments = _merge(sources)
    if not any(judgment.verdict for judgment in judgments):
        raise InputError(f"no row has a label in {', '.join(map(str, paths))}; fill a sheet first")
    judges = {
        judge: stated.get(judge) or _KINDS.get(re.split(r"[\W_]", judge)[0]) or judge_kind
        for judge in sorted({judgment.judge for judgment in judgments})
    }
    for alike in grouped(judges, fold).values():
        if len(alike) > 1:
            names = " and ".join(map(repr, alike))
            raise InputError(f"the judges {names} differ only in spelling; use one name for each")
    return Labels(judgments, judges)


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        folder = path / SHEETS_FOLDER if (path / SHEETS_FOLDER).is_dir() else path
        found = [
            file
            for file in sorted(folder.iterdir())
            if file.suffix.lower() in (".csv", ".tsv")
            and file.name != KEY_FILE
            and not file.name.startswith((".", "~"))  # what an open spreadsheet leaves beside it
        ]
        if not found:
            raise InputError(f"{folder} holds no sheet; save the filled sheets there as CSV")
        yield from found


def _judge(path: Path, record: Record) -> str:
    """The judge's column, or else the file's name without its part number and later additions."""
    own = re.search(r"\b(person|model)-\d+", path.name.lower())
    return record["judge"] or (own[0] if own else path.name.split(".")[0])


def _stated_kinds(path: Path, records: Sequence[Record]) -> dict[str, JudgeKind]:
    kinds = {}
    for record in records:
        if kind := record["judge_kind"].lower():
            if kind not in _KINDS:
                raise row_error(path, record, f"judge_kind is {kind!r}; use person or model")
            kinds[_judge(path, record)] = _KINDS[kind]
    return kinds


def _table_judgment(path: Path, record: Record) -> Judgment:
    output, verdict = parse_output(path, record), parse_verdict(path, record)
    if verdict and not output.definition:
        raise row_error(path, record, "a label with no definition; fill it or clear the label")
    return Judgment(output, _judge(path, record), verdict)


def _find_key(sheets: Sequence[Path]) -> Path:
    keys = {
        key
        for sheet in sheets
        for folder in sheet.resolve().parents[:2]
        if (key := folder / KEY_FILE).is_file()
    }
    if len(keys) != 1:
        problem = "belong to several studies" if keys else f"have no {KEY_FILE} near them"
        raise InputError(f"the sheets {problem}; pass one study's sheets, and its key with --key")
    return keys.pop()


def _join(sheets: dict[Path, list[Record]], key: Path) -> list[Judgment]:
    """A judgment for each judge and each row of the key, whether or not the sheets have it."""
    outputs = read_key(key)
    definitions = {output.id: output.definition for output in outputs if output.id}
    texts = set(definitions.values())
    verdicts: dict[str, dict[str, Verdict]] = {}
    for path, records in sheets.items():
        for record in records:
            row, verdict = record["id"].lower(), parse_verdict(path, record)
            if row not in definitions and not verdict:  # a remark, or a code fence
                continue
            given = verdicts.setdefault(_judge(path, record), {})
            if row not in definitions:
                raise row_error(path, record, f"no such id in {key}; restore it or pass --key")
            if record["definition"] in texts and record["definition"] != definitions[row]:
                raise row_error(path, record, "the id is another row's; sort all columns together")
            if verdict and given.setdefault(row, verdict) != verdict:
                raise row_error(path, record, "this judge has labelled the row otherwise; keep one")
    return [
        Judgment(output, judge, given.get(output.id))
        for judge, given in verdicts.items()
        for output in outputs
    ]


def _merge(sources: dict[Path, list[Judgment]]) -> tuple[Judgment, ...]:
    """All the judgments in one fixed order, so that the order of rows never moves a figure."""
    owners: dict[tuple[str, str, str], Path] = {}
    for path, judgments in sources.items():
        for judgment in judgments:
            judge, system, word = cell = (judgment.judge, *_order(judgment.output)[:2])
            if owners.setdefault(cell, path) != path:
                raise InputError(
                    f"{owners[cell]} and {path} both hold judge {judge}'s labels of {system} on "
                    f"{word!r}; pass one of them, or rename the judge in one"
                )
    merged = (judgment for judgments in sources.values() for judgment in judgments)
    return tuple(sorted(merged, key=lambda j: (*_order(j.output), j.judge)))


def _order(output: Output) -> tuple[str, str, int, str]:
    return output.system, output.word, output.rank or 0, output.definition
