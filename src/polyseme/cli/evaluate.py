"""The `evaluate` command."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from polyseme.dictionary import read_dictionary
from polyseme.errors import InputError
from polyseme.evaluate.outputs import read_outputs
from polyseme.evaluate.scores import METRICS, Scores, ScoreSettings, compare
from polyseme.text.words import clean

_TITLES = ("BLEU", "rBLEU", "fBLEU")


def evaluate(
    outputs: list[Path],
    /,
    *,
    dictionary: list[Path] | None = None,
    format: Literal["text", "json"] = "text",
    settings: Annotated[ScoreSettings | None, Parameter(name="*")] = None,
) -> None:
    """Score definitions against a dictionary by BLEU, rBLEU and fBLEU.

    Parameters
    ----------
    outputs
        A file for each system: the JSONL that `define` writes, or a table of word and definition.
        Further systems are compared with the first.
    dictionary
        The reference definitions; repeat it to combine several. By default, WordNet.
    format
        A table to read, or JSON.
    """
    systems = {name: read_outputs(path) for name, path in _named(outputs).items()}
    words = {clean(entry.word or "") for entries in systems.values() for entry in entries}
    results = compare(systems, read_dictionary(dictionary, words), settings)
    print(_json(results) if format == "json" else _text(results))


def _named(paths: Sequence[Path]) -> dict[str, Path]:
    """Each file under its stem, or under its whole path where stems would collide."""
    for name in (lambda path: path.stem, str):
        if len(named := {name(path): path for path in paths}) == len(paths):
            return named
    raise InputError("a file of outputs is given twice; name each once")


def _json(results: Mapping[str, Scores]) -> str:
    systems = {name: asdict(scores) for name, scores in results.items()}
    baseline = next(iter(systems))
    several = {"baseline": baseline, "systems": systems}
    return json.dumps(several if len(systems) > 1 else systems[baseline])


def _text(results: Mapping[str, Scores]) -> str:
    (baseline, first), *others = results.items()
    rows = [["system", *_TITLES, "outputs per word"]]
    for name, scores in results.items():
        cells = [_estimate(getattr(scores, m), scores.intervals[m], ".1f") for m in METRICS]
        rows.append([name, *cells, f"{scores.outputs_per_word:.1f}"])
    blocks = [_aligned(rows)]
    if others:
        rows = [[f"less {baseline}", *_TITLES]]
        for name, scores in others:
            gaps = scores.differences.values()
            cells = [f"{_estimate(gap.value, gap.interval, '+.1f')} p={gap.p:.2g}" for gap in gaps]
            rows.append([name, *cells])
        blocks.append(_aligned(rows))
    blocks.append(
        f"words: {first.words:,} (95% intervals in brackets)\nsignature: {first.signature}"
    )
    return "\n\n".join(blocks)


def _estimate(value: float, interval: tuple[float, float], style: str) -> str:
    return f"{value:{style}} [{interval[0]:{style}}, {interval[1]:{style}}]"


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in rows)
