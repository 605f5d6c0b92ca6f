"""The attributes of words and atoms that might predict a definition's label."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from wordfreq import zipf_frequency

from polyseme.atoms.space import Space
from polyseme.engine.linalg import unit
from polyseme.entries import Floats, Gloss
from polyseme.evaluate.study.labels import ERROR_TYPES, Judgment, Output, grouped
from polyseme.evaluate.study.references import References
from polyseme.evaluate.study.tally import Array
from polyseme.text.words import content_words

WORD_ATTRIBUTES = ("word frequency", "reference count", "reference diversity", "vector norm")
WEIGHT, POS = "atom weight", "part of speech"
ATTRIBUTES = (*WORD_ATTRIBUTES, WEIGHT, POS)

MIN_COVERAGE = 0.8
"""An attribute is used if this share of a system's outputs have it."""


@dataclass(frozen=True)
class Sample:
    """One system's labelled outputs. Each array is [output]."""

    words: NDArray[np.str_]
    attributes: Mapping[str, Array | NDArray[np.str_]]
    scores: Array
    """The mean over judges."""
    errors: Mapping[str, Array]
    """For each type, the share of judges who named it; NaN where none was naming types."""
    notes: Sequence[str]


def word_attributes(references: References, space: Space) -> dict[str, dict[str, float | None]]:
    """Each word's attributes; None where the dictionary or the model lacks the word."""
    table = {}
    for word, glosses in references.items():
        row = space.find(word)
        values = (
            zipf_frequency(word.replace("_", " "), "en"),
            len(glosses) or None,
            diversity(glosses, space),
            None if row is None else float(space.norms[row]),
        )
        table[word] = dict(zip(WORD_ATTRIBUTES, values, strict=True))
    return table


def diversity(glosses: Sequence[Gloss], space: Space) -> float | None:
    """The mean cosine distance between two of the glosses; 0 for a single one."""
    meanings = np.array(list(_meanings(glosses, space)))
    if len(meanings) < 2:
        return 0.0 if len(meanings) else None
    return float(1 - (meanings @ meanings.T)[np.triu_indices(len(meanings), 1)].mean())


def _meanings(glosses: Sequence[Gloss], space: Space) -> Iterator[Floats]:
    for gloss in glosses:
        rows = [row for row in map(space.find, content_words(gloss.text)) if row is not None]
        if rows:
            yield unit(space.vectors[np.array(rows)].mean(0))


def labelled_outputs(judgments: Sequence[Judgment]) -> dict[Output, list[Judgment]]:
    return grouped((j for j in judgments if j.verdict), lambda j: j.output)


def mean_score(judgments: Sequence[Judgment]) -> float:
    return fmean(j.verdict.score for j in judgments if j.verdict)


def sample(
    judgments: Sequence[Judgment],
    words: Mapping[str, Mapping[str, float | None]],
    error_judges: set[str],
) -> Sample:
    """The outputs that have every usable attribute, with a note of whatever is left out."""
    judged = labelled_outputs(judgments)
    rows: dict[Output, dict[str, float | str | None]] = {
        o: {**words[o.word], WEIGHT: o.weight, POS: o.pos} for o in judged
    }
    notes = []
    known = [a for a in ATTRIBUTES if _coverage([r[a] for r in rows.values()]) >= MIN_COVERAGE]
    if unknown := [name for name in ATTRIBUTES if name not in known]:
        notes.append(f"Left out, as too few outputs have it: {', '.join(unknown)}.")
    kept = [o for o, row in rows.items() if all(row[name] is not None for name in known)]
    if len(kept) < len(rows):
        notes.append(f"{len(rows) - len(kept)} outputs lack an attribute and are left out.")
    columns = {name: np.array([rows[o][name] for o in kept]) for name in known}
    if constant := [name for name, column in columns.items() if _is_constant(column)]:
        notes.append(f"Left out, as it does not vary: {', '.join(constant)}.")
    typed = [[j.verdict for j in judged[o] if j.verdict and j.judge in error_judges] for o in kept]
    return Sample(
        words=np.array([o.word for o in kept]),
        attributes={name: column for name, column in columns.items() if name not in constant},
        scores=np.array([mean_score(judged[o]) for o in kept]),
        errors={
            error: np.array(
                [fmean(error in v.errors for v in vs) if vs else np.nan for vs in typed]
            )
            for error in ERROR_TYPES
            if any(typed)
        },
        notes=notes,
    )


def _coverage(values: Sequence[object]) -> float:
    return sum(value is not None for value in values) / max(1, len(values))


def _is_constant(column: Array | NDArray[np.str_]) -> bool:
    if column.dtype.kind == "U" or not len(column):
        return len(set(column)) < 2
    numbers = column.astype(float)
    return bool(np.allclose(numbers, numbers[0], rtol=1e-4))  # as the norms of unit vectors are
