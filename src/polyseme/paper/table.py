"""The comparison's tables, as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean, stdev

from polyseme.dictionary.splits import Splits
from polyseme.entries import Gloss
from polyseme.paper.measure import Measures, repetition
from polyseme.text.words import tokenize

_COLUMNS = {
    "perplexity": "perplexity",
    "outputs_per_word": "outputs per word",
    "bleu": "BLEU",
    "rbleu": "rBLEU",
    "fbleu": "fBLEU",
    "repetition": "repetition, %",
    "sample_repetition": "in samples, %",
}


@dataclass(frozen=True)
class Result:
    """One system with one seed."""

    label: str
    seed: int
    measures: Measures
    curves: list[dict[str, float]] = field(default_factory=list)
    """A row for each epoch of training."""
    source: str | None = None
    """A hash of the model and the words, for a model that the comparison did not train."""


def markdown(splits: Splits, results: Sequence[Result]) -> str:
    """The corpus statistics, then a row for each system, whose results must be adjacent."""
    parts = {"training": splits.train, "validation": splits.validation, "test": splits.test}
    systems = [list(runs) for _, runs in groupby(results, key=lambda result: result.label)]
    tests = len({gloss.word for gloss in splits.test})
    signatures = {result.measures.words: result.measures.signature for result in results}
    notes = [f"- Signature on {words:,} words: `{text}`" for words, text in signatures.items()]
    if any(words < tests for words in signatures):
        notes.append(
            f"- A row with fewer than {tests:,} words has a seeded sample that lm never saw."
        )
    if any(len(runs) > 1 for runs in systems):
        notes.append("- With several seeds, a cell is the mean ± the standard deviation.")
    blocks = [
        "# The paper's comparison\n\nWritten by `polyseme paper compare`.",
        _table(
            ["split", "words", "definitions", "tokens", "tokens per definition", "repetition, %"],
            (_statistics(name, glosses) for name, glosses in parts.items()),
        ),
        _table(
            ["system", "seeds", "epochs", "words", *_COLUMNS.values()], map(_system_row, systems)
        ),
        "\n".join(notes),
    ]
    return "\n\n".join(blocks) + "\n"


def _statistics(name: str, glosses: Sequence[Gloss]) -> list[str]:
    tokens = sum(len(tokenize(gloss.text)) for gloss in glosses)
    counts = len({gloss.word for gloss in glosses}), len(glosses), tokens
    rates = tokens / max(1, len(glosses)), repetition(gloss.text for gloss in glosses)
    return [name, *(f"{count:,}" for count in counts), *(f"{rate:.1f}" for rate in rates)]


def _system_row(runs: Sequence[Result]) -> list[str]:
    epochs = fmean(len(run.curves) for run in runs)
    return [
        runs[0].label.replace("*", r"\*"),
        str(len(runs)),
        f"{epochs:.3g}" if epochs else "",
        f"{runs[0].measures.words:,}",
        *(_cell([getattr(run.measures, name) for run in runs]) for name in _COLUMNS),
    ]


def _cell(values: Sequence[float | None]) -> str:
    known = [value for value in values if value is not None]
    if not known:
        return ""
    return f"{fmean(known):.1f}" + (f" ± {stdev(known):.1f}" if len(known) > 1 else "")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
