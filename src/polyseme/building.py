"""Making a model from vectors or from text."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from polyseme.atoms.parts_of_speech import dominant_pos, pos_name
from polyseme.atoms.settings import BuildSettings
from polyseme.corpus.omissions import Report
from polyseme.corpus.settings import CorpusSettings
from polyseme.dictionary import read_dictionary
from polyseme.errors import InputError
from polyseme.model import Model, load
from polyseme.progress import log
from polyseme.store.storage import Manifest

if TYPE_CHECKING:
    from polyseme.vectors import Source

ENGLISH_SHARE = 0.4
"""Vectors count as English when this share of their first words has an English part of speech."""


def build(
    source: Source | None = None,
    *,
    corpus: str | Path | None = None,
    atoms_from: str | Path | ArrayLike | None = None,
    dictionary: str | Path | Sequence[str | Path] | None = None,
    report: Report | None = None,
    **settings: Any,
) -> Model:
    """A model from vectors, or from a `corpus` of documents.

    `source` is a path, or any object with `index_to_key` and `vectors`. `atoms_from` gives the
    atoms, so that none are learned. `dictionary` extends the table of parts of speech. `report` is
    given what the corpus leaves out. The other arguments are the fields of `BuildSettings` and
    `CorpusSettings`.
    """
    from polyseme.atoms.decompose import decompose
    from polyseme.atoms.exchange import read_atoms
    from polyseme.vectors import read_vectors

    own = {field.name for field in fields(BuildSettings)}
    chosen = BuildSettings(**{name: settings.pop(name) for name in own & settings.keys()})
    if (source is None) == (corpus is None):
        raise InputError("give either a file of vectors or a corpus (--corpus PATH)")
    if corpus is None and settings:
        raise InputError(f"a build from vectors takes no {', '.join(settings)}; pass --corpus")
    if atoms_from is not None and chosen.atoms is not None:
        raise InputError("give either a number of atoms or the atoms themselves, not both")
    atoms = None if atoms_from is None else read_atoms(atoms_from)
    extra = {} if dictionary is None else dominant_pos(read_dictionary(dictionary))
    english, text, recorded = load(), None, asdict(chosen)
    if source is not None:
        vectors = read_vectors(source, chosen.limit)
    else:
        from polyseme.corpus import read_corpus

        reading = CorpusSettings(**settings)
        text, trained = read_corpus(Path(corpus or ""), reading, english.space, chosen.seed, report)
        if trained is None:  # too little text for vectors of its own
            _warn_of_unused(
                chosen, reading, atoms_from=atoms is not None, dictionary=bool(dictionary)
            )
            manifest = replace(english.manifest, training={}, english=text.english, has_corpus=True)
            return Model(english.space, manifest, corpus=text)
        vectors, recorded = trained, recorded | asdict(reading)
    words, values = vectors.words[: chosen.limit], vectors.values[: chosen.limit]
    codes = zip(english.space.words, english.space.word_pos.tolist(), strict=True)
    table = {word: pos for word, code in codes if (pos := pos_name(code))}
    space, unexplained = decompose(words, values, chosen, table | extra, atoms)
    first = [word.lower() in table for word in words[:2000] if word.isalpha()]
    manifest = Manifest(
        space.fingerprint,
        round(unexplained, 4),
        recorded,
        english=text.english if text else sum(first) >= ENGLISH_SHARE * len(first),
        has_corpus=text is not None,
    )
    return Model(space, manifest, corpus=text)


def _warn_of_unused(chosen: BuildSettings, reading: CorpusSettings, **files: bool) -> None:
    """A corpus with no vectors of its own borrows the embedded model's, with its atoms and tags."""
    usual = asdict(BuildSettings()) | dict.fromkeys(files, False)
    usual |= {name: getattr(CorpusSettings(), name) for name in ("dimensions", "epochs")}
    given = asdict(chosen) | asdict(reading) | files
    unused = [name for name in usual if name != "seed" and given[name] != usual[name]]
    if unused:
        log.warning(
            "Not used, since this corpus has no vectors of its own: %s. For those, lower "
            "--min-words, and perhaps --min-count",
            ", ".join(f"--{name.replace('_', '-')}" for name in unused),
        )
