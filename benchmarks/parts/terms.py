"""Ranking a corpus's terms: its share of a build, and its speed and quality beside YAKE's."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import polyseme
from benchmarks.inputs import Run
from benchmarks.measure import Cost, apart, command, require, timed
from benchmarks.report import at_least, at_most, comparisons, duration, memory, row
from polyseme.corpus import Corpus, CorpusSettings
from polyseme.corpus.documents import read_documents
from polyseme.corpus.index import Index
from polyseme.corpus.indexing import IndexWriter
from polyseme.corpus.languages import language_of
from polyseme.corpus.vocabulary import write_vocabulary

_KEPT = 3000
_F1_TARGETS = {"en": 0.42, "fr": 0.35}
_RECALL_TARGETS = {200: 0.5, 1000: 0.85}
_NO_VECTORS = CorpusSettings(min_words=10**12)


class Rankings(NamedTuple):
    language: str
    text: str
    ours: Cost
    yake: Cost


def main(run: Run) -> None:
    require(
        run.corpus or run.marked_terms or run.glossaries,
        "pass --corpus, --marked-terms or --glossaries",
    )
    comparisons()
    if run.corpus:
        _time(run, run.size(run.corpus, tenth := run.tenth_of_corpus()), tenth)
    scores = defaultdict(list)
    for folder in _with_gold(run.marked_terms):
        found = _rank_both(folder / "docs")
        gold = set(_keys(_first_column(folder / "gold.tsv"), found.language))
        pair = [_f1(_keys(side.result, found.language), gold) for side in found[2:]]
        scores[found.language].append(pair)
        row(f"F1 on {folder.name}; beside YAKE", *(f"{f1:.3f}" for f1 in pair), "", "")
    for language, pairs in scores.items():
        _mean_row(f"mean F1 in {language}", pairs, _F1_TARGETS.get(language))
    recalls = defaultdict(list)
    for folder in _with_gold(run.glossaries):
        found = _rank_both(folder / "docs")
        terms = (re.sub(r"\s*\(.*?\)", "", t) for t in _first_column(folder / "gold.tsv")[1:])
        gold = set(_keys((term for term in terms if _occurs(term, found.text)), found.language))
        for size in _RECALL_TARGETS:
            firsts = (_keys(side.result[:size], found.language) for side in found[2:])
            pair = [len(gold.intersection(first)) / len(gold) for first in firsts]
            if found.language == "en":
                recalls[size].append(pair)
            work = f"of {len(gold)} terms of {folder.name}'s glossary, those in the first {size:,}"
            row(work, *(f"{share:.3f}" for share in pair), "", "")
    for size, pairs in recalls.items():
        _mean_row(f"mean share in the first {size:,}, in English", pairs, _RECALL_TARGETS[size])


def _time(run: Run, folder: Path, tenth: Path) -> None:
    ranking = apart(_rank, folder)
    build = command("build", "--corpus", folder, "--min-words", 1, "--out", run.path("model"))
    rest = build.seconds - ranking.seconds
    work = "ranking the terms; beside the rest of the build"
    row(work, duration(ranking.seconds), duration(rest), *at_most(ranking.seconds / rest, 0.5))
    _, _, ours, yake = _rank_both(tenth)
    row(
        "ranking a tenth of the files; beside YAKE",
        ours,
        yake,
        f"{yake.seconds / ours.seconds:.2f}",
        "",
    )
    peaks = memory(ranking.megabytes), memory(ours.megabytes)
    row("peak memory; beside a tenth", *peaks, *at_most(ranking.megabytes / ours.megabytes, 2))


def _mean_row(work: str, pairs: list[list[float]], target: float | None) -> None:
    ours, yake = map(statistics.mean, zip(*pairs, strict=True))
    verdict = at_least(ours, target)[1] if target else ""
    row(work, f"{ours:.3f}", f"{yake:.3f}", f"{ours / yake:.2f}" if yake else "", verdict)


def _rank_both(folder: Path) -> Rankings:
    """Each ranks the same sentences in a process of its own, and loads its own word lists."""
    index = _index(folder)
    sentences = (sentence for stretch in index.stretches() for sentence in stretch.sentences)
    text = "\n".join(part for s in sentences for part in (s.place == 0 and s.label, s.text) if part)
    return Rankings(
        index.language, text, apart(_rank, folder), apart(timed, _yake, text, index.language)
    )


def _index(folder: Path) -> Index:
    writer = IndexWriter()
    for document in read_documents(folder, _NO_VECTORS):
        writer.add(document)
    return writer.finish()


def _rank(folder: Path) -> Cost:
    index, english = _index(folder), polyseme.load(cache=False).space
    cost = timed(write_vocabulary, index, _NO_VECTORS, english, Path())
    return cost._replace(result=Corpus(index).terms(_KEPT))


def _yake(text: str, language: str) -> list[str]:
    from yake import KeywordExtractor

    # Its removal of near-duplicates takes quadratic time, so it is off.
    extractor = KeywordExtractor(lan=language, top=_KEPT, dedup_lim=1)
    return [term for term, _ in extractor.extract_keywords(text)]


def _with_gold(parent: Path | None) -> list[Path]:
    return sorted(gold.parent for gold in parent.glob("*/gold.tsv")) if parent else []


def _first_column(path: Path) -> list[str]:
    return [line.partition("\t")[0] for line in path.read_text("utf-8").splitlines()]


def _words(text: str) -> list[str]:
    return text.lower().replace("-", " ").replace("’", "'").split()


def _keys(terms: Iterable[str], language: str) -> list[tuple[str, ...]]:
    """Distinct terms in order, as their words' lemmas."""
    lemma = language_of(language).lemma
    return list(dict.fromkeys(tuple(map(lemma, _words(term))) for term in terms if _words(term)))


def _occurs(term: str, text: str) -> bool:
    words = r"[\s-]".join(map(re.escape, _words(term))).replace("'", "['’]")
    return bool(re.search(rf"(?<!\w){words}(?!\w)", text, re.IGNORECASE))


def _f1(ranked: list[tuple[str, ...]], gold: set[tuple[str, ...]]) -> float:
    """Of as many terms as the gold has."""
    first = ranked[: len(gold)]
    return 2 * len(gold.intersection(first)) / (len(first) + len(gold))
