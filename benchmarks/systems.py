"""The outputs that the blind studies judge: the default definer, its parts, and baselines."""

from dataclasses import replace
from pathlib import Path

import cyclopts

import polyseme
from polyseme.define.lm.definer import Effort
from polyseme.export import write_entries
from polyseme.files.tables import read_records
from polyseme.select.merge import merge_by_bleu
from polyseme.select.rank import load_ranker, mode_of
from polyseme.senses.leads import Lead

DEV_WORDS = Path(__file__).parent.parent / "data/dev-words.tsv"


def _ranked(query, candidates, keep_all):
    return load_ranker(mode_of(query)).select(candidates, keep_all)


def default(definer, queries):
    """What `define` and `define --all` give, and the same without the inflections' candidates."""
    for query, found in zip(queries, definer.propose(queries), strict=True):
        own = [candidate for candidate in found if not candidate.signals["inflection"]]
        yield {
            "lm": _ranked(query, found, False),
            "lm-all": _ranked(query, found, True),
            "no-inflections": _ranked(query, own, False),
        }


def five_atoms(definer, queries):
    """The paper's recipe: a greedy definition for each of a word's atoms, merged by BLEU."""
    leads = [
        [Lead(sense, "atom", definer.space.atoms[sense.atom]) for sense in query.senses]
        for query in queries
    ]
    plain = replace(definer, effort=Effort(least_chance=1, beams=1))
    for query, found in zip(queries, plain.follow(queries, leads), strict=True):
        yield {
            "five-atoms": merge_by_bleu(found),
            "five-atoms-ranked": _ranked(query, found, False),
        }


def no_atoms(definer, queries):
    """The word alone, with a wide beam for each part of speech, and the same selection."""
    leads = [
        [Lead(replace(query.senses[0], neighbors=()), "atom", query.vector)] for query in queries
    ]
    wide = replace(definer, effort=Effort(least_chance=0.02, beams=12))
    for query, found in zip(queries, wide.follow(queries, leads), strict=True):
        yield {"no-atoms": _ranked(query, found, False)}


def hide_word(definer, queries):
    queries = [replace(query, hide_word=True) for query in queries]
    for query, found in zip(queries, definer.propose(queries), strict=True):
        yield {"hide-word": _ranked(query, found, False)}


def main(out: Path, use: str, kind: str, *runs: str) -> None:
    """Write a JSONL file for each system of some RUNS, on the dev words of one USE and KIND."""
    known = {run.__name__: run for run in (default, five_atoms, no_atoms, hide_word)}
    rows = read_records(DEV_WORDS, ("word", "use", "kind"))
    model, entries = polyseme.load(), {}
    queries = [
        model.pipeline.query(row["word"])
        for row in rows
        if (row["use"], row["kind"]) == (use, kind)
    ]
    for run in runs or known:
        for batch in (queries[start : start + 8] for start in range(0, len(queries), 8)):
            for query, systems in zip(batch, known[run](model.definer, batch), strict=True):
                for name, definitions in systems.items():
                    entries.setdefault(name, []).append(polyseme.Entry(query.word, definitions))
    out.mkdir(parents=True, exist_ok=True)
    for name, found in entries.items():
        with (out / f"{name}.jsonl").open("wb") as file:
            write_entries(found, file, "jsonl")


if __name__ == "__main__":
    cyclopts.run(main)
